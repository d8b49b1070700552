// The time to the first flip, or the Lyapunov exponent, for every pair of start angles.

import type { System } from "dpend";
import { byId, wrap } from "./dom";
import type { Spot } from "./dom";
import { FIELDS, START_FLAGS } from "./fields";
import { measureOf } from "./measures";
import type { Measure } from "./measures";
import { Plane } from "./plane";
import {
  anglesAsSettings,
  modelOf,
  numberOf,
  textOf,
  toDegrees,
  toRadians,
  toTyped,
} from "./settings";
import type { Settings } from "./settings";
import { hasCart } from "./setup";
import { stopsOf, turnsToFit } from "./stops";
import type { Stops } from "./stops";
import { EDGE, Tiles } from "./tiles";
import type { Value } from "./tiles";

const TURN = [-EDGE, EDGE] as const;
const RAMP = ["#fff3b0", "#fdae4b", "#e8554e", "#a62d82", "#502a8c", "#22296b"];
const NEVER = "#101728";
const FAILED = "#3fb59b";
const BARRED = "#4b5468";

/** 256 colours along the ramp, the wildest first; then NEVER, FAILED and BARRED. */
function createPalette(): Uint32Array {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const gradient = pen.createLinearGradient(0, 0, 256, 0);
  RAMP.forEach((colour, index) => gradient.addColorStop(index / (RAMP.length - 1), colour));
  [gradient, NEVER, FAILED, BARRED].forEach((fill, index) => {
    pen.fillStyle = fill;
    pen.fillRect(index && 255 + index, 0, 256, 1);
  });
  return new Uint32Array(pen.getImageData(0, 0, 259, 1).data.buffer);
}

export class FlipMap {
  readonly #palette = createPalette();
  readonly #plane: Plane;
  readonly #tiles: Tiles;
  #subject?: string;
  #model?: { measure: Measure; stops: Stops };

  constructor(module: WebAssembly.Module, play: (start: Settings) => void) {
    this.#plane = new Plane("flipmap", [TURN, TURN], {
      draw: (pen) => this.#tiles.draw(pen),
      describe: (angles) => this.#describe(angles),
      choose: (angles) => {
        const start = this.#startAt(angles);
        if (start) play(start);
      },
      look: () => this.#tiles.look(),
    });
    this.#tiles = new Tiles(module, this.#plane);
    byId("ramp").style.background = `linear-gradient(to right, ${RAMP.join()})`;
    byId("never").style.background = NEVER;
    byId("barred").style.background = BARRED;
  }

  markStart(settings: Settings): void {
    const [theta1, theta2] = (["theta1", "theta2"] as const)
      .map((flag) => toDegrees(numberOf(settings, flag)))
      .map((degrees) => (Math.abs(degrees) <= 180 ? degrees : wrap(degrees)));
    this.#plane.markStart([theta1, theta2]);
  }

  /** Draws the map afresh if anything that it depends on has changed. */
  start(settings: Settings, system: System): void {
    const measure = measureOf(settings);
    const others = START_FLAGS.slice(2, hasCart(system) ? 6 : 4);
    const rates = others.map((flag) => numberOf(settings, flag));
    const subject = [modelOf(settings), measure.kind, measure.duration, ...rates].join();
    if (subject === this.#subject) return;
    this.#subject = subject;
    const stops = stopsOf(system);
    this.#model = { measure, stops };
    const moving = others
      .filter((_, index) => rates[index] !== 0)
      .map((flag) => {
        const { label, unit } = FIELDS[flag];
        return `${label} = ${toTyped(flag, textOf(settings, flag))} ${unit}`;
      });
    byId("map-start").textContent = moving.length
      ? `Every start has this run's start rates: ${moving.join(", ")}.`
      : "Every start has this run's start rates, which are 0.";
    byId("map-card").dataset.kind = measure.kind;
    byId("barred-key").hidden = !stops.flat().some(Number.isFinite);
    [byId("ramp-start").textContent, byId("ramp-end").textContent] = measure.ends;
    this.#tiles.start({ settings, measure, colourOf: (value) => this.#colourOf(measure, value) });
  }

  #colourOf(measure: Measure, value: Value): number {
    if (value === null) return this.#palette[258];
    if (!Number.isFinite(value)) return this.#palette[Number.isNaN(value) ? 257 : 256];
    return this.#palette[Math.round(255 * Math.min(Math.max(measure.shadeOf(value), 0), 1))];
  }

  #startAt([theta1, theta2]: Spot): Settings | undefined {
    const turns =
      this.#model && turnsToFit(this.#model.stops, toRadians(theta1), toRadians(theta2));
    return turns && anglesAsSettings(theta1 + 360 * turns[0], theta2 + 360 * turns[1]);
  }

  #describe(angles: Spot): string {
    const value = this.#tiles.valueAt(angles);
    let outcome = "not computed yet";
    if (value === null) outcome = "beyond a stop";
    else if (Number.isNaN(value)) outcome = "not resolved";
    else if (value !== undefined && this.#model) outcome = this.#model.measure.describe(value);
    return `θ₁ = ${angles[0]}°, θ₂ = ${angles[1]}°: ${outcome}`;
  }
}
