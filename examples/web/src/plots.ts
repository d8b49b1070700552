// The plots of one run, and its energies as text.

import { Traces, envelope } from "./charts";
import { brief, byId, wrap } from "./dom";
import { Projection } from "./projection";
import type { Path } from "./projection";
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
    const elapsed = envelope(run.t).map(Math.abs);
    const angles = [run.theta1, run.theta2].map((column) => envelope(column).map(toDegrees));
    const energies = [run.kinetic, run.potential, run.energy].map(envelope);
    const work = [run.dissipation, run.drive, run.variation].map(envelope);
    this.#angles.show(elapsed, angles);
    this.#energies.show(elapsed, energies);
    this.#work.show(elapsed, work, 1e-3 * Math.max(...energies[0]));
    this.#error.show(elapsed, [envelope(run.error)]);

    const wrapped = (theta: Float64Array, row: number): number => wrap(toDegrees(theta[row]));
    const wraps = (theta: Float64Array, row: number): boolean =>
      Math.abs(wrapped(theta, row) - wrapped(theta, row - 1)) > 180;
    const phase = (theta: Float64Array, omega: Float64Array): Path => ({
      at: (row) => [wrapped(theta, row), toDegrees(omega[row])],
      breaks: (row) => wraps(theta, row),
    });
    this.#phase.show(run.t.length, [phase(run.theta1, run.omega1), phase(run.theta2, run.omega2)]);
    this.#configuration.show(run.t.length, [
      {
        at: (row) => [wrapped(run.theta1, row), wrapped(run.theta2, row)],
        breaks: (row) => wraps(run.theta1, row) || wraps(run.theta2, row),
      },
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
