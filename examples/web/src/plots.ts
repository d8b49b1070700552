// The plots of one run, and its energies as text.

import { Projection, Traces } from "./charts";
import { brief, byId, wrap } from "./dom";
import { toDegrees } from "./settings";
import type { Trajectory } from "./trajectory";

export const BLUE = "#1672d4";
export const ORANGE = "#dd6b0d";
export const PURPLE = "#7c4dcc";
const GREEN = "#12906a";
const RED = "#cf3350";
const INK = "#1b2437";

export class Plots {
  readonly #angles: Traces;
  readonly #energies: Traces;
  readonly #work: Traces;
  readonly #error: Traces;
  readonly #configuration = new Projection("configuration", [{ label: "", colour: PURPLE }]);
  readonly #phase = new Projection("phase", [
    { label: "link 1", colour: BLUE },
    { label: "link 2", colour: ORANGE },
  ]);

  constructor(seek: (elapsed: number) => void) {
    const angles = [
      { label: "θ₁", colour: BLUE },
      { label: "θ₂", colour: ORANGE },
    ];
    const energies = [
      { label: "kinetic", colour: RED },
      { label: "potential", colour: GREEN },
      { label: "total", colour: INK },
    ];
    const work = [
      { label: "friction", colour: RED },
      { label: "drive", colour: GREEN },
      { label: "ΔE", colour: INK, dash: [4, 6] },
    ];
    this.#angles = new Traces("angles", angles, seek);
    this.#energies = new Traces("energies", energies, seek);
    this.#work = new Traces("work", work, seek);
    this.#error = new Traces("error", [{ label: "", colour: PURPLE }], seek);
  }

  show(run: Trajectory): void {
    const elapsed = run.t.map(Math.abs);
    const [theta1, theta2] = [run.theta1.map(toDegrees), run.theta2.map(toDegrees)];
    this.#angles.show(elapsed, [theta1, theta2]);
    this.#energies.show(elapsed, [run.kinetic, run.potential, run.energy]);
    const peak = run.kinetic.reduce((most, kinetic) => Math.max(most, kinetic));
    this.#work.show(elapsed, [run.dissipation, run.drive, run.variation], 1e-3 * peak);
    this.#error.show(elapsed, [run.error]);

    const [x1, x2] = [theta1.map(wrap), theta2.map(wrap)];
    const wraps = (x: Float64Array, row: number): boolean => Math.abs(x[row] - x[row - 1]) > 180;
    this.#configuration.show([{ x: x1, y: x2, breaks: (row) => wraps(x1, row) || wraps(x2, row) }]);
    this.#phase.show([
      { x: x1, y: run.omega1.map(toDegrees), breaks: (row) => wraps(x1, row) },
      { x: x2, y: run.omega2.map(toDegrees), breaks: (row) => wraps(x2, row) },
    ]);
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
