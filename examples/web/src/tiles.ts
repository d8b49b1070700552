// A value for every pair of start angles, in square tiles on ever finer grids. Workers fill in
// those in view, coarse to fine, and a pan or zoom keeps the ones already known.

import type { Spot } from "./dom";
import { cellOf, centreOf, stepOf } from "./grid";
import type { Measure } from "./measures";
import type { Box, Plane } from "./plane";
import { Runner } from "./runner";
import { toRadians } from "./settings";
import type { Settings } from "./settings";

/** Half a turn, and half a cell more, so that the cells at ±180° are whole. */
export const EDGE = 180.5;
/** Cells along a tile's side. */
const SIDE = 20;
/** The passes, as levels above the finest. */
const PASSES = [4, 2, 0];
const MAX_KEPT = 4000;

/** Of a start: null beyond a stop, and NaN if it failed. */
export type Value = number | null;

export interface Subject {
  settings: Settings;
  measure: Measure;
  /** As the four bytes of a pixel. */
  colourOf(value: Value): number;
}

interface Place {
  level: number;
  column: number;
  row: number;
}

interface Tile extends Place {
  values: Value[];
  image: OffscreenCanvas;
}

function keyOf({ level, column, row }: Place): string {
  return `${level} ${column} ${row}`;
}

function tileAt(degrees: number, level: number): number {
  return Math.floor(cellOf(degrees, level) / SIDE);
}

/** From the middle outward. */
function placesIn([[left, right], [bottom, top]]: Box, level: number): Place[] {
  const places: Place[] = [];
  for (let row = tileAt(bottom, level); row <= tileAt(top, level); row++) {
    for (let column = tileAt(left, level); column <= tileAt(right, level); column++) {
      places.push({ level, column, row });
    }
  }
  const [x, y] = [tileAt((left + right) / 2, level), tileAt((bottom + top) / 2, level)];
  const distance = ({ column, row }: Place): number => Math.hypot(column - x, row - y);
  return places.sort((a, b) => distance(a) - distance(b));
}

/** The start angles of a tile's cells, in the order of an image's pixels. NaN off the map. */
function startsOf({ level, column, row }: Place): { theta1: Float64Array; theta2: Float64Array } {
  const angles = (cell: (index: number) => number): Float64Array =>
    new Float64Array(SIDE * SIDE).map((_, index) => {
      const degrees = centreOf(cell(index), level);
      return Math.abs(degrees) > EDGE + stepOf(level) ? NaN : toRadians(degrees);
    });
  return {
    theta1: angles((index) => column * SIDE + (index % SIDE)),
    theta2: angles((index) => (row + 1) * SIDE - 1 - Math.floor(index / SIDE)),
  };
}

export class Tiles {
  readonly #module: WebAssembly.Module;
  readonly #plane: Plane;
  readonly #known = new Map<string, Tile>();
  /** Each worker, and the key of the tile that it has in hand. */
  readonly #workers = new Map<Runner<"map">, string | undefined>();
  #subject?: Subject;
  /** Why the library will not compute this subject. */
  #refusal?: string;
  #wanted: Place[] = [];
  /** The known tiles that the canvas lacks, or nothing if it must be drawn afresh. */
  #undrawn?: Tile[];
  readonly #picture = new OffscreenCanvas(1, 1);

  constructor(module: WebAssembly.Module, plane: Plane) {
    this.#module = module;
    this.#plane = plane;
  }

  start(subject: Subject): void {
    this.#subject = subject;
    this.#refusal = undefined;
    this.#known.clear();
    for (const runner of this.#workers.keys()) {
      runner.stop();
      this.#workers.set(runner, undefined);
    }
    this.look();
  }

  /** Turns the workers to the plane's view. */
  look(): void {
    const { view, levels, isInSight } = this.#plane;
    this.#wanted = PASSES.flatMap((above) => placesIn(view, levels[0] + above));
    this.#undrawn = undefined;
    const inView = new Set(this.#wanted.map(keyOf));
    for (const key of this.#known.keys()) {
      if (this.#known.size > MAX_KEPT && !inView.has(key)) this.#known.delete(key);
    }
    while (isInSight && this.#workers.size < (navigator.hardwareConcurrency || 2)) {
      this.#workers.set(new Runner(this.#module, "map"), undefined);
    }
    this.#feed();
  }

  #feed(): void {
    if (this.#refusal) return this.#plane.redraw();
    const missing = this.#wanted.filter((place) => !this.#known.has(keyOf(place)));
    const percent = Math.floor(100 * (1 - missing.length / this.#wanted.length));
    this.#plane.setBusy(missing.length > 0, missing.length > 0 ? `${percent}%` : "");
    this.#plane.redraw();
    // Out of sight the workers rest, which spares a battery.
    if (!this.#subject || !this.#plane.isInSight) return;
    for (const [runner, key] of this.#workers) {
      if (key !== undefined) continue;
      const inHand = new Set(this.#workers.values());
      const place = missing.find((place) => !inHand.has(keyOf(place)));
      if (place) this.#compute(runner, place, this.#subject);
    }
  }

  #compute(runner: Runner<"map">, place: Place, subject: Subject): void {
    const update = (values: Value[]): void => {
      const pixels = new ImageData(SIDE, SIDE);
      new Uint32Array(pixels.data.buffer).set(values.map((value) => subject.colourOf(value)));
      const tile = { ...place, values, image: new OffscreenCanvas(SIDE, SIDE) };
      tile.image.getContext("2d")?.putImageData(pixels, 0, 0);
      this.#known.set(keyOf(place), tile);
      // Anything but the finest pass has to go beneath other tiles.
      if (place.level === this.#plane.levels[0]) this.#undrawn?.push(tile);
      else this.#undrawn = undefined;
      this.#workers.set(runner, undefined);
      this.#feed();
    };
    const fail = ({ message }: Error): void =>
      this.#plane.setBusy(false, (this.#refusal = message));
    const {
      settings,
      measure: { kind, duration },
    } = subject;
    this.#workers.set(runner, keyOf(place));
    runner.start(settings, { update, fail }, { ...startsOf(place), kind, duration });
  }

  /** The value at a point of the plane's grid, if it is known. */
  valueAt([x, y]: Spot): Value | undefined {
    const [level] = this.#plane.levels;
    const [column, row] = [tileAt(x, level), tileAt(y, level)];
    const across = cellOf(x, level) - column * SIDE;
    const down = (row + 1) * SIDE - 1 - cellOf(y, level);
    return this.#known.get(keyOf({ level, column, row }))?.values[down * SIDE + across];
  }

  /** Whatever is unknown stays clear. */
  draw(pen: CanvasRenderingContext2D): void {
    const { width, height } = pen.canvas;
    if (width === 0 || height === 0) return;
    if (!this.#undrawn || this.#picture.width !== width) {
      Object.assign(this.#picture, { width, height });
      const { view, levels } = this.#plane;
      this.#undrawn = [6, 5, 4, 3, 2, 1, 0]
        .flatMap((above) => placesIn(view, levels[0] + above))
        .flatMap((place) => this.#known.get(keyOf(place)) ?? []);
    }
    for (const tile of this.#undrawn.splice(0)) this.#paint(tile);
    pen.resetTransform();
    pen.drawImage(this.#picture, 0, 0);
  }

  #paint({ level, column, row, image }: Tile): void {
    const pen = this.#picture.getContext("2d") as OffscreenCanvasRenderingContext2D;
    const edge = (tile: number): number => (tile * SIDE - 0.5) * stepOf(level);
    // Whole pixels leave no seams.
    const corner = (x: number, y: number): number[] =>
      this.#plane.toPixels([edge(x), edge(y)]).map((at) => Math.round(at * devicePixelRatio));
    const [[left, top], [right, bottom]] = [corner(column, row + 1), corner(column + 1, row)];
    pen.imageSmoothingEnabled = false;
    pen.drawImage(image, left, top, right - left, bottom - top);
  }
}
