// The plots of one run, and its energies as text.

import type { System } from "dpend";
import { Traces, envelope } from "./charts";
import type { Curve } from "./charts";
import { brief, byId, wrap } from "./dom";
import { Projection } from "./projection";
import type { Path } from "./projection";
import { toDegrees } from "./settings";
import { isSmooth } from "./trajectory";
import type { Trajectory } from "./trajectory";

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

  constructor(seek: (elapsed: number) => void) {
    const angles: Curve[] = [
      { label: "θ₁", hue: "blue" },
      { label: "θ₂", hue: "orange" },
    ];
    const energies: Curve[] = [
      { label: "kinetic", hue: "red" },
      { label: "potential", hue: "green" },
      { label: "total", hue: "ink" },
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
    const rest = system.energy.total - system.energy.above_rest;
    const aboveRest = (column: Float64Array): Float64Array =>
      envelope(column).map((energy) => energy - rest);
    const energies = [envelope(run.kinetic), aboveRest(run.potential), aboveRest(run.energy)];
    const work = [run.dissipation, run.drive, run.variation].map(envelope);
    this.#angles.show(elapsed, angles);
    this.#energies.show(elapsed, energies);
    this.#work.show(elapsed, work, 1e-3 * Math.max(...energies[0]));
    this.#error.show(elapsed, [envelope(run.error)]);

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

  mark(run: Trajectory, row: number): void {
    for (const traces of [this.#angles, this.#energies, this.#work, this.#error]) {
      traces.mark(Math.abs(run.t[row]));
    }
    this.#configuration.mark(row);
    this.#phase.mark(row);
    byId("total-energy").textContent = `${run.energy[row].toFixed(6)} J`;
    byId("real-work").textContent = `${(run.dissipation[row] + run.drive[row]).toFixed(6)} J`;
    byId("numerical-error").textContent = `${brief(run.error[row], 2)} J`;
  }
}
