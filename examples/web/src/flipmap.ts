// The time to the first flip, for every pair of start angles.

import { brief, byId, wrap } from "./dom";
import type { Spot } from "./dom";
import { Plane } from "./plane";
import { anglesAsSettings, modelOf, numberOf, toDegrees } from "./settings";
import type { Settings } from "./settings";
import { Tiles } from "./tiles";

/** A whole turn, and half a cell more, so that the cells at ±180° are whole. */
const TURN = [-180.5, 180.5] as const;
const MAX_DURATION = 60;
const RAMP = ["#fff3b0", "#fdae4b", "#e8554e", "#a62d82", "#502a8c", "#22296b"];
const NEVER = "#101728";
const FAILED = "#3fb59b";

/** 256 colours along the ramp, early flips first; then NEVER and FAILED. */
function createPalette(): Uint32Array {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const gradient = pen.createLinearGradient(0, 0, 256, 0);
  RAMP.forEach((colour, index) => gradient.addColorStop(index / (RAMP.length - 1), colour));
  [gradient, NEVER, FAILED].forEach((fill, index) => {
    pen.fillStyle = fill;
    pen.fillRect(index && 255 + index, 0, 256, 1);
  });
  return new Uint32Array(pen.getImageData(0, 0, 258, 1).data.buffer);
}

export class FlipMap {
  readonly #palette = createPalette();
  readonly #plane: Plane;
  readonly #tiles: Tiles;
  #subject?: string;
  #duration = 0;

  constructor(module: WebAssembly.Module, play: (start: Settings) => void) {
    this.#plane = new Plane("flipmap", [TURN, TURN], {
      draw: (pen) => this.#tiles.draw(pen),
      describe: (angles) => this.#describe(angles),
      choose: (angles) => play(anglesAsSettings(...angles)),
      look: () => this.#tiles.look(),
    });
    this.#tiles = new Tiles(module, this.#plane);
    byId("ramp").style.background = `linear-gradient(to right, ${RAMP.join()})`;
    byId("never").style.background = NEVER;
  }

  markStart(settings: Settings): void {
    const [theta1, theta2] = (["theta1", "theta2"] as const)
      .map((flag) => toDegrees(numberOf(settings, flag)))
      .map((degrees) => (Math.abs(degrees) <= 180 ? degrees : wrap(degrees)));
    this.#plane.markStart([theta1, theta2]);
  }

  /** Draws the map afresh if anything that it depends on has changed. */
  start(settings: Settings): void {
    const asked = numberOf(settings, "duration");
    const duration = Math.min(Math.max(asked, -MAX_DURATION), MAX_DURATION);
    const rates = [numberOf(settings, "omega1"), numberOf(settings, "omega2")];
    const subject = [modelOf(settings), duration, ...rates].join();
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#duration = Math.abs(duration);
    byId("ramp-start").textContent = `${brief(this.#earliest, 2)} s`;
    byId("ramp-end").textContent = `${brief(this.#duration)} s`;
    this.#tiles.start({ settings, duration, colourOf: (time) => this.#colourOf(Math.abs(time)) });
  }

  /** The colours run on a log scale from this time to the duration. */
  get #earliest(): number {
    return Math.min(this.#duration / 30, 0.3);
  }

  #colourOf(time: number): number {
    const shade = Math.log(time / this.#earliest) / Math.log(this.#duration / this.#earliest);
    const index = time === Infinity ? 256 : Math.round(255 * Math.max(shade, 0));
    return this.#palette[Number.isNaN(time) ? 257 : index];
  }

  #describe(angles: Spot): string {
    const time = this.#tiles.valueAt(angles);
    let outcome = "not computed yet";
    if (Number.isNaN(time)) outcome = "not resolved";
    else if (time !== undefined) {
      outcome = Number.isFinite(time)
        ? `flips at ${brief(Math.abs(time), 4)} s`
        : `no flip in ${brief(this.#duration)} s`;
    }
    return `θ₁ = ${angles[0]}°, θ₂ = ${angles[1]}°: ${outcome}`;
  }
}
