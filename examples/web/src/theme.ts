// The style sheet's colours, for canvases.

export type Hue =
  "ink" | "muted" | "grid" | "card" | "blue" | "orange" | "purple" | "green" | "red";

const colours = new Map<Hue, string>();
const scheme = matchMedia("(prefers-color-scheme: dark)");

/** As #rrggbb. */
export function colourOf(hue: Hue): string {
  const colour =
    colours.get(hue) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${hue}`);
  colours.set(hue, colour);
  return colour;
}

export function onThemeChange(redraw: () => void): void {
  scheme.addEventListener("change", redraw);
}

onThemeChange(() => colours.clear());
