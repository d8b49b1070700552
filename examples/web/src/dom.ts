export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** A new element. Strings among its children become text, never markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function watchSight(element: Element, change: (isInSight: boolean) => void): void {
  new IntersectionObserver((entries) => change(entries.at(-1)?.isIntersecting ?? true)).observe(
    element,
  );
}

/** Clears a canvas and matches it to the screen's pixels. The context then takes CSS pixels. */
export function prepare(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

export type Spot = readonly [x: number, y: number];

export function disc(pen: CanvasRenderingContext2D, at: Spot, radius: number, fill: string): void {
  pen.beginPath();
  pen.arc(...at, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

export function line(
  pen: CanvasRenderingContext2D,
  spots: Spot[],
  width: number,
  stroke: string,
): void {
  pen.beginPath();
  for (const spot of spots) pen.lineTo(...spot);
  pen.lineWidth = width;
  pen.strokeStyle = stroke;
  pen.stroke();
}

/** The direction of an arrow key, with y up. */
export const ARROWS: Partial<Record<string, Spot>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** A number for reading: `digits` significant digits, with an exponent when it is far from 1. */
export function brief(value: number, digits = 3): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  const far = size !== 0 && (size < 1e-3 || size >= 1e6);
  return far ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** An angle in degrees, brought into [-180, 180). */
export function wrap(degrees: number): number {
  return degrees - 360 * Math.floor((degrees + 180) / 360);
}
