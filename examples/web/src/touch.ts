// A finger that scrolls the page must not move the slider on which it happened to land.

/** How far a finger goes before its direction counts, px. */
const SLOP = 8;

interface Press {
  slider: HTMLInputElement;
  start: Touch;
  value: string;
  /** Where the finger would have put the slider. */
  held?: string;
  meaning?: "slide" | "scroll";
}

/** Holds back a touched slider's input, until the finger goes sideways or lifts where it landed. */
export function calmSliders(): void {
  let press: Press | undefined;
  const options = { capture: true, passive: true };
  const listen = <Name extends keyof WindowEventMap>(
    name: Name,
    listener: (event: WindowEventMap[Name]) => void,
  ): void => addEventListener(name, listener, options);

  listen("touchstart", ({ target, touches }) => {
    const isSlider = target instanceof HTMLInputElement && target.type === "range";
    press = isSlider ? { slider: target, start: touches[0], value: target.value } : undefined;
  });
  listen("touchmove", ({ touches: [{ clientX, clientY }] }) => {
    if (!press || press.meaning) return;
    const across = Math.abs(clientX - press.start.clientX);
    const down = Math.abs(clientY - press.start.clientY);
    if (Math.max(across, down) > SLOP) press.meaning = across > down ? "slide" : "scroll";
  });
  listen("input", (event) => {
    if (event.target !== press?.slider || press.meaning === "slide") return;
    event.stopImmediatePropagation();
    press.held = press.slider.value;
    press.slider.value = press.value;
  });
  listen("touchcancel", () => (press = undefined));
  listen("touchend", () => {
    const tap = press;
    press = undefined;
    if (tap?.held === undefined || tap.meaning) return;
    tap.slider.value = tap.held;
    for (const name of ["input", "change"]) tap.slider.dispatchEvent(new Event(name));
  });
}
