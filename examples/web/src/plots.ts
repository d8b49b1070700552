// The plots of one run, and its energies as text.

import type { System } from "dpend";
import { Traces, envelope } from "./charts";
import type { Curve } from "./charts";
import { brief, byId, create, wrap } from "./dom";
import { Projection } from "./projection";
import type { Path } from "./projection";
import { toDegrees } from "./settings";
import { isSmooth } from "./trajectory";
import type { Trajectory } from "./trajectory";

const UNITS = new Map([
  ["cart_x", "m"],
  ["cart_v", "m/s"],
]);

export class Plots {
  readonly #angles: Traces;
  readonly #energies: Traces;
  readonly #work: Traces;
  readonly #error: Traces;
  readonly #configuration = new Projection("configuration", [{ label: "", hue: "purple" }]);
  readonly #phase = new Projection("phase", [
    { label: "link 1", hue: "blue" },
    { label: "link 2", hue: "orange" },
  ]);

  /** A card for each further state. Those that a run does not need are hidden. */
  readonly #further: { card: HTMLElement; traces: Traces }[] = [];
  readonly #seek: (elapsed: number) => void;
  /** The energy at rest, J. */
  #rest = 0;

  constructor(seek: (elapsed: number) => void) {
    this.#seek = seek;
    const angles: Curve[] = [
      { label: "θ₁", hue: "blue" },
      { label: "θ₂", hue: "orange" },
    ];
    const energies: Curve[] = [
      { label: "kinetic", hue: "red" },
      { label: "potential", hue: "green" },
      { label: "sum", hue: "ink" },
    ];
    const work: Curve[] = [
      { label: "friction", hue: "red" },
      { label: "drive", hue: "green" },
      { label: "ΔE", hue: "ink", dash: [4, 6] },
    ];
    this.#angles = new Traces("angles", angles, seek);
    this.#energies = new Traces("energies", energies, seek);
    this.#work = new Traces("work", work, seek);
    this.#error = new Traces("error", [{ label: "", hue: "purple" }], seek);
  }

  /** `system` is at the start of the run. */
  show(run: Trajectory, system: System): void {
    const elapsed = envelope(run.t).map(Math.abs);
    const angles = [run.theta1, run.theta2].map((column) => envelope(column).map(toDegrees));
    // From the pivot's height, a gentle swing would be lost beside the constant part.
    const rest = (this.#rest = system.energy.total - system.energy.above_rest);
    const aboveRest = (column: Float64Array): Float64Array =>
      envelope(column).map((energy) => energy - rest);
    const energies = [envelope(run.kinetic), aboveRest(run.potential), aboveRest(run.energy)];
    const work = [run.dissipation, run.drive, run.variation].map(envelope);
    this.#angles.show(elapsed, angles);
    this.#energies.show(elapsed, energies);
    this.#work.show(elapsed, work, 1e-3 * Math.max(...energies[0]));
    this.#error.show(elapsed, [envelope(run.error)]);
    this.#showFurther(run, elapsed);

    const [x1, x2] = [run.theta1, run.theta2].map((theta) =>
      theta.map((angle) => wrap(toDegrees(angle))),
    );
    const wraps = (x: Float64Array, row: number): boolean => Math.abs(x[row] - x[row - 1]) > 180;
    const phase = (x: Float64Array, omega: Float64Array): Path => ({
      x,
      y: omega.map(toDegrees),
      breaks: (row) => wraps(x, row),
    });
    const breaks = (row: number): boolean => wraps(x1, row) || wraps(x2, row);
    this.#phase.show([phase(x1, run.omega1), phase(x2, run.omega2)], isSmooth(run));
    this.#configuration.show([{ x: x1, y: x2, breaks }], isSmooth(run));
    for (const label of document.querySelectorAll(".time-axis")) {
      label.textContent = run.t[1] < 0 ? "−t" : "t";
    }
  }

  #showFurther({ further }: Trajectory, elapsed: Float64Array): void {
    for (const { card } of this.#further) card.hidden = true;
    [...further].forEach(([name, column], index) => {
      const { card, traces } = (this.#further[index] ??= this.#addCard(`state-${index}`));
      card.hidden = false;
      card.firstElementChild?.replaceChildren(create("b", {}, name), UNITS.get(name) ?? "");
      traces.show(elapsed, [envelope(column)]);
    });
  }

  #addCard(id: string): { card: HTMLElement; traces: Traces } {
    const chart = create("div", { id, className: "chart" });
    const card = create("figure", { className: "card" }, create("figcaption"), chart);
    byId("traces").append(card);
    return { card, traces: new Traces(id, [{ label: "", hue: "green" }], this.#seek) };
  }

  /** `partedAt` is when the run leaves the true motion. */
  mark(run: Trajectory, row: number, partedAt?: number): void {
    const elapsed = Math.abs(run.t[row]);
    const further = this.#further.map(({ traces }) => traces);
    for (const traces of [this.#energies, this.#work, this.#error, ...further])
      traces.mark(elapsed);
    this.#angles.mark(elapsed, partedAt);
    this.#configuration.mark(row);
    this.#phase.mark(row);
    byId("total-energy").textContent = `${run.energy[row].toFixed(6)} J`;
    byId("above-rest").textContent = `${(run.energy[row] - this.#rest).toFixed(6)} J`;
    byId("real-work").textContent = `${(run.dissipation[row] + run.drive[row]).toFixed(6)} J`;
    byId("numerical-error").textContent = `${brief(run.error[row], 2)} J`;
  }
}
