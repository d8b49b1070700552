// Link 2's angle and rate, once a period of the drive. A point is (θ₂ in °, ω₂ in °/s).

import type { Library } from "dpend";
import { brief, byId, wrap } from "./dom";
import type { Spot } from "./dom";
import type { Plane, Range } from "./plane";
import { Runner } from "./runner";
import { modelOf, numberOf, toDegrees, toRadians } from "./settings";
import type { Settings } from "./settings";
import { settlingOf } from "./settling";
import { createSystem } from "./setup";
import { stopsOf, turnsToFit } from "./stops";
import type { Stops } from "./stops";

const MAX_OTHERS = 12;

function paddedRange(values: number[]): Range {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max(0.08 * (max - min), 1);
  return [min - margin, max + margin];
}

export class DriveSection {
  readonly outline: Spot[] = [];
  /** Where this run has settled: a dot for each period of its cycle, if it has one. */
  own?: Spot[];
  /** Its dots before that. */
  transient: Spot[] = [];
  isPeriodic = false;
  /** Earlier runs of the same model. */
  others: Spot[][] = [];

  readonly #library: Library;
  readonly #plane: Plane;
  readonly #runner: Runner<"strobe">;
  #subject?: string;
  #model?: { stops: Stops; theta1: number };

  constructor(library: Library, module: WebAssembly.Module, plane: Plane) {
    this.#library = library;
    this.#plane = plane;
    this.#runner = new Runner(module, "strobe");
  }

  dropOwn(): void {
    this.#runner.stop();
    if (this.own) this.others = [...this.others, this.own].slice(-MAX_OTHERS);
    this.own = undefined;
    this.transient = [];
    byId("section-settled").textContent = "";
  }

  forget(): void {
    this.#subject = undefined;
  }

  start(settings: Settings, period: number): void {
    const subject = `${modelOf(settings)} ${period}`;
    if (subject !== this.#subject) this.others = [];
    this.#subject = subject;
    const system = createSystem(this.#library, settings);
    this.#model = { stops: stopsOf(system), theta1: numberOf(settings, "theta1") };
    system.destroy();
    byId("section-period").textContent = `${brief(period, 6)} s`;
    byId("section-warning").textContent = "";
    this.#plane.setBusy(true, "…");
    this.#plane.redraw();
    const fail = ({ message }: Error): void => {
      byId("section-warning").textContent = message;
      this.#plane.setBusy(false, "");
    };
    this.#runner.start(
      settings,
      { update: (states) => this.#show(states, period), fail },
      { period },
    );
  }

  /** The first point is the start. A link that goes round is wrapped. */
  #show(states: number[][], period: number): void {
    const points = states.map((state): Spot => [toDegrees(state[1]), toDegrees(state[3])]);
    const { from, cycle } = settlingOf(states);
    const periods = (count: number): string => `${count} period${count === 1 ? "" : "s"}`;
    byId("section-settled").textContent = cycle
      ? `${from ? `After ${periods(from)}, this` : "This"} run repeats every ${cycle > 1 ? periods(cycle) : "period"}: ${brief(cycle * period, 6)} s.`
      : `This run does not repeat within ${periods(states.length - 1)}.`;
    this.isPeriodic = cycle !== undefined;
    const all = [...points, ...this.others.flat()];
    const [left, right] = paddedRange(all.map(([theta2]) => theta2));
    const goesRound = right - left > 360;
    const place = ([theta2, omega2]: Spot): Spot => [goesRound ? wrap(theta2) : theta2, omega2];
    this.own = points.slice(cycle ? -cycle : from).map(place);
    this.transient = points.slice(0, from).map(place);
    this.others = this.others.map((orbit) => orbit.map(place));
    const rates = paddedRange(all.map(([, omega2]) => omega2));
    this.#plane.setBounds([goesRound ? [-180, 180] : [left, right], rates]);
    this.#plane.markStart(place(points[0]));
    this.#plane.setBusy(false, "");
    this.#plane.redraw();
  }

  /** Link 1 keeps its start. */
  startAt([theta2, omega2]: Spot): Settings | undefined {
    const turns =
      this.#model && turnsToFit(this.#model.stops, this.#model.theta1, toRadians(theta2));
    return turns && { theta2: `${theta2 + 360 * turns[1]}deg`, omega2: `${omega2}deg` };
  }

  describe(point: Spot): string {
    return `θ₂ = ${point[0]}°, ω₂ = ${point[1]}°/s${this.startAt(point) ? "" : ": beyond a stop"}`;
  }
}
