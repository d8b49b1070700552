// A plane of starts that zooms and pans, with numbered axes and a cursor for choosing one.

import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { ticks } from "./charts";
import { ARROWS, brief, byId, create, prepare, watchSight } from "./dom";
import type { Spot } from "./dom";
import { levelFor, snap, stepOf } from "./grid";

const MAX_ZOOM = 1e9;
/** A press that moves further than this is a pan, px. */
const CLICK_SLIP = 4;

export type Range = readonly [min: number, max: number];
export type Box = readonly [x: Range, y: Range];

interface Content {
  draw(pen: CanvasRenderingContext2D): void;
  /** The reading for a point. */
  describe(point: Spot): string;
  choose(point: Spot): void;
  /** The view has moved, or has come into sight or left it. */
  look(): void;
}

export class Plane {
  readonly canvas: HTMLCanvasElement;
  isInSight = false;

  readonly #content: Content;
  readonly #reading: HTMLElement;
  readonly #axes = ["across", "up"].map((name) => create("div", { className: `axis ${name}` }));
  readonly #markers = ["start", "cursor"].map((name) =>
    create("span", { className: `marker ${name}` }),
  );
  readonly #zoom = zoom<HTMLCanvasElement, unknown>();
  #bounds: Box;
  /** The canvas's side that the zoom's transform is measured in, px. */
  #side = 1;
  #start?: Spot;
  /** While it is unset, the cursor rests on the start. */
  #pointed?: Spot;
  #isFrameDue = false;

  constructor(id: string, bounds: Box, content: Content) {
    this.canvas = byId(id);
    this.#reading = byId(`${id}-reading`);
    this.#bounds = bounds;
    this.#content = content;
    this.canvas.after(...this.#axes, ...this.#markers);
    this.#listenToZoom(id);
    this.#listenToPointer();
    this.canvas.onkeydown = (event) => this.#press(event);
    watchSight(this.canvas, (isInSight) => {
      this.isInSight = isInSight;
      content.look();
    });
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
  }

  #listenToZoom(id: string): void {
    // The wheel and one finger scroll the page, until the user has taken up the plane.
    const isMeant = (event: Event): boolean => {
      if (event instanceof WheelEvent)
        return event.ctrlKey || event.target === document.activeElement;
      if (event instanceof MouseEvent) return event.button === 0;
      return (event as TouchEvent).touches.length > 1 || zoomTransform(this.canvas).k > 1;
    };
    this.#zoom.scaleExtent([1, MAX_ZOOM]).filter(isMeant);
    this.#zoom.on("zoom", () => {
      this.canvas.classList.toggle("zoomed", zoomTransform(this.canvas).k > 1);
      this.#showAxes();
      this.#content.look();
      this.redraw();
    });
    select(this.canvas).call(this.#zoom).on("dblclick.zoom", null);
    byId(`${id}-in`).onclick = () => this.#zoomBy(2);
    byId(`${id}-out`).onclick = () => this.#zoomBy(0.5);
    byId(`${id}-whole`).onclick = () => this.#zoomBy(0);
  }

  /** Only pointer events are used: a click's coordinates are rounded, and theirs are not. */
  #listenToPointer(): void {
    const { canvas } = this;
    let press: PointerEvent | undefined;
    canvas.onpointermove = (event) => {
      const slip = press && Math.hypot(event.x - press.x, event.y - press.y);
      if (slip !== undefined && slip <= CLICK_SLIP) return;
      press = undefined;
      this.#point(this.#under(event));
    };
    canvas.onpointerdown = (event) => {
      press = event.isPrimary && event.button === 0 ? event : undefined;
      this.#point(this.#under(event));
      if (event.pointerType === "mouse") canvas.focus({ preventScroll: true });
    };
    canvas.onpointerup = () => press && this.#choose();
    canvas.onpointerleave = canvas.onblur = () => this.#point((press = undefined));
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = { "+": 2, "=": 2, "-": 0.5, "0": 0 }[event.key];
    const arrow = ARROWS[event.key];
    if (event.key === "Enter") this.#choose();
    else if (factor !== undefined) this.#zoomBy(factor);
    else if (arrow) this.#step(arrow, event.shiftKey ? 10 : 1);
    else return;
    event.preventDefault();
  }

  #step(arrow: Spot, cells: number): void {
    const [x, y] = this.#cursor.map(
      (value, axis) => value + arrow[axis] * cells * stepOf(this.levels[axis]),
    );
    const point = this.#snap([x, y]);
    this.#point(point);
    if (this.#holds(point)) return;
    const [left, top] = this.toPixels(point).map((pixels) => this.#side / 2 - pixels);
    const { k } = zoomTransform(this.canvas);
    this.#zoom.translateBy(select(this.canvas), left / k, top / k);
  }

  #zoomBy(factor: number): void {
    const about = this.#holds(this.#cursor) ? this.toPixels(this.#cursor) : undefined;
    this.#zoom.scaleBy(select(this.canvas), factor, about && [...about]);
  }

  #resize(): void {
    const side = this.canvas.getBoundingClientRect().width || 1;
    const { k, x, y } = zoomTransform(this.canvas);
    const growth = side / this.#side;
    this.#side = side;
    // prettier-ignore
    const whole: [[number, number], [number, number]] = [[0, 0], [side, side]];
    const transform = zoomIdentity.translate(x * growth, y * growth).scale(k);
    this.#zoom.extent(whole).translateExtent(whole).transform(select(this.canvas), transform);
  }

  #choose(): void {
    this.#content.choose(this.#cursor);
    // The reading sits beside a small stage, so that the choice plays in sight.
    this.#reading.closest(".inset")?.scrollIntoView({ block: "nearest" });
  }

  get #cursor(): Spot {
    return this.#pointed ?? this.#snap(this.#start ?? this.#toPoint([0.5, 0.5]));
  }

  /** From fractions of the canvas's side, rightward and downward. */
  #toPoint([across, down]: Spot): Spot {
    const { k, x, y } = zoomTransform(this.canvas);
    const [[left, right], [bottom, top]] = this.#bounds;
    return [
      left + ((right - left) * (across - x / this.#side)) / k,
      top - ((top - bottom) * (down - y / this.#side)) / k,
    ];
  }

  #under({ clientX, clientY }: PointerEvent): Spot {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return this.#snap(this.#toPoint([(clientX - left) / width, (clientY - top) / height]));
  }

  #snap(point: Spot): Spot {
    const [x, y] = this.#bounds.map(([min, max], axis) =>
      snap(Math.min(Math.max(point[axis], min), max), this.levels[axis]),
    );
    return [x, y];
  }

  #holds(point: Spot): boolean {
    return this.view.every(([min, max], axis) => point[axis] >= min && point[axis] <= max);
  }

  #point(point: Spot | undefined): void {
    this.#pointed = point;
    this.#showCursor();
  }

  #showCursor(): void {
    [this.#start, this.#cursor].forEach((point, index) => {
      const marker = this.#markers[index];
      marker.hidden = !point || !this.#holds(point);
      if (point) marker.style.translate = `${this.toPixels(point).join("px ")}px`;
    });
    const text = this.#content.describe(this.#cursor);
    if (this.#reading.textContent !== text) this.#reading.textContent = text;
  }

  #showAxes(): void {
    this.view.forEach(([min, max], axis) => {
      const width = brief(snap(min, this.levels[axis]), 15).length;
      const labels = ticks(min, max, this.#side / (16 + 7 * width)).map((tick) => {
        const label = create("span", {}, brief(tick, 14));
        label.style.setProperty("--at", `${(100 * (tick - min)) / (max - min)}%`);
        return label;
      });
      this.#axes[axis].replaceChildren(...labels);
    });
  }

  get view(): Box {
    const [[left, top], [right, bottom]] = [this.#toPoint([0, 0]), this.#toPoint([1, 1])];
    // prettier-ignore
    return [[left, right], [bottom, top]];
  }

  /** The grid that the cursor moves on, along each axis. */
  get levels(): number[] {
    return this.view.map(([min, max]) => levelFor(max - min));
  }

  toPixels([x, y]: Spot): Spot {
    const { k, x: dx, y: dy } = zoomTransform(this.canvas);
    const [[left, right], [bottom, top]] = this.#bounds;
    const side = k * this.#side;
    return [dx + (side * (x - left)) / (right - left), dy + (side * (top - y)) / (top - bottom)];
  }

  /** Shows the whole of new bounds. */
  setBounds(bounds: Box): void {
    this.#bounds = bounds;
    this.#zoomBy(0);
  }

  markStart(start: Spot | undefined): void {
    this.#start = start;
    this.#showCursor();
  }

  setBusy(isBusy: boolean, note: string): void {
    this.canvas.ariaBusy = String(isBusy);
    byId(`${this.canvas.id}-note`).textContent = note;
  }

  redraw(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.#content.draw(prepare(this.canvas));
      this.#showCursor();
    });
  }
}
