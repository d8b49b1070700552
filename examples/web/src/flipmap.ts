// The time to the first flip, for every pair of start angles. Workers fill it in, coarse to fine.

import { ARROWS, brief, byId, wrap } from "./dom";
import type { Spot } from "./dom";
import { Runner } from "./runner";
import { numberOf, toDegrees, toRadians, writeAddress } from "./settings";
import type { Settings } from "./settings";

/** A pixel is a whole degree. A start at 180 is upright already, so the map stops short of it. */
const EDGE = 179;
const SIZE = 2 * EDGE + 1;
const BLOCKS = [12, 6, 3, 1];
const PIXELS_PER_REQUEST = 300;
/** Out of sight, a worker rests this long between requests, which spares a battery. */
const REST_MS = 150;
const MAX_DURATION = 60;
const RAMP = ["#fff3b0", "#fdae4b", "#e8554e", "#a62d82", "#502a8c", "#22296b"];
const NEVER = "#101728";
const UNKNOWN = "#8a93a5";

interface Pixel {
  column: number;
  row: number;
  /** The side of the square that it stands for, until a finer pass. */
  block: number;
}

function* coarseToFine(): Generator<Pixel, void> {
  for (const [pass, block] of BLOCKS.entries()) {
    const coarser = BLOCKS[pass - 1];
    for (let row = 0; row < SIZE; row += block) {
      for (let column = 0; column < SIZE; column += block) {
        if (pass === 0 || row % coarser || column % coarser) yield { column, row, block };
      }
    }
  }
}

/** A pixel's start angles in degrees, with theta2 upward. */
function anglesOf(column: number, row: number): Spot {
  return [column - EDGE, EDGE - row];
}

function pixelOf(theta1: number, theta2: number): Spot {
  return [EDGE + Math.round(wrap(theta1)), EDGE - Math.round(wrap(theta2))];
}

/** 256 colours along the ramp, early flips first. */
function createPalette(): Uint32Array {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const gradient = pen.createLinearGradient(0, 0, 256, 0);
  RAMP.forEach((colour, index) => gradient.addColorStop(index / (RAMP.length - 1), colour));
  [gradient, NEVER, UNKNOWN].forEach((fill, index) => {
    pen.fillStyle = fill;
    pen.fillRect(index && 255 + index, 0, 256, 1);
  });
  return new Uint32Array(pen.getImageData(0, 0, 258, 1).data.buffer);
}

export class FlipMap {
  readonly #canvas = byId<HTMLCanvasElement>("flipmap");
  readonly #image = new ImageData(SIZE, SIZE);
  readonly #colours = new Uint32Array(this.#image.data.buffer);
  readonly #palette = createPalette();
  readonly #runners: Runner<"flips">[];
  /** The block size that each pixel was last painted with, since replies come in any order. */
  readonly #blocks = new Uint8Array(SIZE * SIZE);
  readonly #times = new Map<number, number>();
  #subject?: string;
  #queue?: Generator<Pixel, void>;
  #isInSight = false;
  #duration = 0;
  #start: Spot = [0, 0];
  #cursor: Spot = [0, 0];

  /** `play` receives the start angles of a chosen pixel, in degrees. */
  constructor(module: WebAssembly.Module, play: (theta1: number, theta2: number) => void) {
    const workers = Math.min(Math.max(navigator.hardwareConcurrency - 1, 2), 6);
    this.#runners = Array.from({ length: workers }, () => new Runner(module, "flips"));
    this.#canvas.width = this.#canvas.height = SIZE;
    byId("ramp").style.background = `linear-gradient(to right, ${RAMP.join()})`;
    byId("never").style.background = NEVER;

    new IntersectionObserver(
      (changes) => (this.#isInSight = changes.at(-1)?.isIntersecting ?? true),
    ).observe(this.#canvas);

    const pointAt = ({ offsetX, offsetY }: MouseEvent): void => {
      const pixels = SIZE / this.#canvas.clientWidth;
      this.#moveCursor([Math.floor(offsetX * pixels), Math.floor(offsetY * pixels)]);
    };
    this.#canvas.onpointermove = pointAt;
    this.#canvas.onpointerleave = this.#canvas.onblur = () => this.#moveCursor(this.#start);
    this.#canvas.onclick = (event) => {
      pointAt(event);
      play(...anglesOf(...this.#cursor));
    };
    this.#canvas.onkeydown = (event) => {
      if (event.key === "Enter") play(...anglesOf(...this.#cursor));
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      const step = event.shiftKey ? 10 : 1;
      this.#moveCursor([this.#cursor[0] + arrow[0] * step, this.#cursor[1] - arrow[1] * step]);
    };
  }

  /** Marks the start, and draws the map afresh if anything that it depends on has changed. */
  start(settings: Settings): void {
    const [theta1, theta2] = [numberOf(settings, "theta1"), numberOf(settings, "theta2")];
    const duration = Math.min(
      Math.max(numberOf(settings, "duration"), -MAX_DURATION),
      MAX_DURATION,
    );
    const subject = writeAddress({
      ...settings,
      ...{ theta1: "", theta2: "", interval: "", members: "", spread: "" },
      duration: String(duration),
    });
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#fill(settings, duration);
    }
    this.#start = pixelOf(toDegrees(theta1), toDegrees(theta2));
    place(byId("map-start"), this.#start);
    this.#moveCursor(this.#start);
  }

  /** The colours run on a log scale from this time to the duration. */
  get #earliest(): number {
    return Math.min(this.#duration / 30, 0.3);
  }

  #fill(settings: Settings, duration: number): void {
    this.#duration = Math.abs(duration);
    this.#times.clear();
    this.#blocks.fill(255);
    this.#colours.fill(0);
    this.#showProgress();
    byId("ramp-start").textContent = `${brief(this.#earliest, 2)} s`;
    byId("ramp-end").textContent = `${brief(this.#duration)} s`;

    const queue = (this.#queue = coarseToFine());
    const feed = (runner: Runner<"flips">, count: number): void => {
      if (queue !== this.#queue) return;
      const pixels: Pixel[] = [];
      for (let next; pixels.length < count && !(next = queue.next()).done;) {
        pixels.push(next.value);
      }
      if (pixels.length === 0) return;
      const [theta1, theta2] = [0, 1].map((axis) =>
        Float64Array.from(pixels, ({ column, row }) => toRadians(anglesOf(column, row)[axis])),
      );
      const update = (times: number[]): void => {
        pixels.forEach((pixel, index) => this.#paint(pixel, Math.abs(times[index])));
        this.#showProgress();
        const more = (): void => feed(runner, Math.min(2 * count, PIXELS_PER_REQUEST));
        if (this.#isInSight) more();
        else setTimeout(more, REST_MS);
      };
      const fail = ({ message }: Error): void => {
        byId("map-progress").textContent = message;
        this.#canvas.ariaBusy = "false";
      };
      runner.start(settings, { update, fail }, { theta1, theta2, duration });
    };
    for (const runner of this.#runners) feed(runner, 32);
  }

  #paint({ column, row, block }: Pixel, time: number): void {
    const shade = Math.log(time / this.#earliest) / Math.log(this.#duration / this.#earliest);
    const index = time === Infinity ? 256 : Math.round(255 * Math.max(shade, 0));
    const colour = this.#palette[Number.isNaN(time) ? 257 : index];
    this.#times.set(row * SIZE + column, time);
    for (let y = row; y < Math.min(row + block, SIZE); y++) {
      for (let x = column; x < Math.min(column + block, SIZE); x++) {
        const at = y * SIZE + x;
        if (this.#blocks[at] < block) continue;
        this.#blocks[at] = block;
        this.#colours[at] = colour;
      }
    }
  }

  #showProgress(): void {
    const percent = Math.floor((100 * this.#times.size) / SIZE ** 2);
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    this.#canvas.ariaBusy = String(percent < 100);
    byId("map-progress").textContent = percent < 100 ? `${percent}%` : "";
    this.#describe();
  }

  #moveCursor(pixel: Spot): void {
    const [column, row] = pixel.map((index) => Math.min(Math.max(index, 0), SIZE - 1));
    this.#cursor = [column, row];
    place(byId("map-cursor"), this.#cursor);
    this.#describe();
  }

  #describe(): void {
    const [column, row] = this.#cursor;
    const [theta1, theta2] = anglesOf(column, row);
    const time = this.#times.get(row * SIZE + column);
    let outcome = "…";
    if (time === Infinity) outcome = `no flip in ${brief(this.#duration)} s`;
    else if (Number.isNaN(time)) outcome = "not resolved";
    else if (time !== undefined) outcome = `flips at ${brief(time, 4)} s`;
    const text = `θ₁ = ${theta1}°, θ₂ = ${theta2}°: ${outcome}`;
    if (byId("map-reading").textContent !== text) byId("map-reading").textContent = text;
  }
}

function place(marker: HTMLElement, [column, row]: Spot): void {
  marker.style.left = `${(100 * (column + 0.5)) / SIZE}%`;
  marker.style.top = `${(100 * (row + 0.5)) / SIZE}%`;
}
