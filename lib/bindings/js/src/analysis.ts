// The model as equations: derivatives, sections and control. Matrices are arrays of rows.

import { EQUILIBRIUMS, FORMULATIONS, MODES, SECTION_BOX, STATE, STATUSES } from "./abi.js";
import type { Equilibrium, Formulation, SectionBox, State } from "./abi.js";
import { input, inputArray, output, outputArray } from "./arguments.js";
import { DOUBLE, INT32, array, idOf, size, uint64 } from "./ctypes.js";
import { refuseUnfinished } from "./handle.js";
import type { Handle } from "./handle.js";
import { stateNames } from "./rows.js";

const PAIR = array(DOUBLE, 2);
export const VECTOR = array(DOUBLE, 4);
const MATRIX = array(VECTOR, 4);

/** Small motions about an equilibrium. */
export interface Modes {
  /** Ascending, 1/s^2. A negative one is minus the square of a growth rate. */
  omega_squared: number[];
  /** Each mode's (theta1, theta2), with length 1. */
  shapes: number[][];
  stable: boolean;
}

/** Nothing here changes the system. A time `t` (s) goes to the force callbacks. */
export class Analysis {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** The time derivative of `y`: two angles, two rates or momenta, and any further states. */
  derivative(t: number, y: number[], formulation: Formulation = "lagrangian"): number[] {
    const id = idOf(FORMULATIONS, formulation);
    const { length } = stateNames(this.#handle);
    const row = array(DOUBLE, length);
    return this.#handle.get(row, "dp_derivative_of_row", id, t, length, input(row, y));
  }

  /** With over four states, use `rows.linearisation`. */
  jacobian(t: number, y: number[], formulation: Formulation = "lagrangian"): number[][] {
    const id = idOf(FORMULATIONS, formulation);
    return this.#handle.get(MATRIX, "dp_jacobian_of", id, t, input(VECTOR, y));
  }

  /** d(end) / d(start) over `duration` (s) from now. Undefined if the budget ran out. */
  transition(
    duration: number,
    formulation: Formulation = "lagrangian",
  ): { matrix: number[][]; end: number[] } | undefined {
    const [matrix, end] = [output(MATRIX), output(VECTOR)];
    const id = idOf(FORMULATIONS, formulation);
    const status = this.#handle.query("dp_transition_matrix", id, duration, matrix, end);
    return status === STATUSES.ok ? { matrix: matrix.value, end: end.value } : undefined;
  }

  /** False if `state` lacks the energy ever to bring a link upright. */
  canFlip(state: State): boolean {
    return this.#handle.get(INT32, "dp_can_flip", input(STATE, state)) !== 0;
  }

  /** The state with this energy (J) at a point of the section theta1 = 0, omega1 > 0. */
  sectionStart(energy: number, theta2: number, p2: number): State {
    return this.#handle.get(STATE, "dp_section_start", energy, theta2, p2);
  }

  sectionBounds(energy: number): SectionBox {
    return this.#handle.get(SECTION_BOX, "dp_section_bounds", energy);
  }

  /** `count` starts, four numbers each, that fill the section within `duration` (s). */
  sectionStarts(energy: number, duration: number, count: number): Float64Array {
    const starts = new Float64Array(4 * size("count", count));
    const out = outputArray(starts);
    refuseUnfinished(this.#handle.query("dp_section_starts", energy, duration, count, out));
    return starts;
  }

  /** `count` random starts with this energy (J). A seed gives the same ones everywhere. */
  surfaceStarts(energy: number, count: number, seed: number | bigint = 0): Float64Array {
    const starts = new Float64Array(4 * size("count", count));
    this.#handle.query(
      "dp_surface_starts",
      energy,
      uint64("seed", seed),
      count,
      outputArray(starts),
    );
    return starts;
  }

  /** The time (s) in which `startError` really grows to `allowedError` (rad) from the current state.
   * Infinity if that is longer than `duration` (s). It works with every force. */
  measureHorizon(startError: number, allowedError: number, duration: number): number {
    return this.#handle.get(DOUBLE, "dp_measure_horizon", startError, allowedError, duration);
  }

  /** The true states at `times` (s), each within one unit in its last place, however chaotic the
   * motion. It refuses formulas, force callbacks, dry friction and stops. */
  exact(times: ArrayLike<number>): State[] {
    const wanted = inputArray(Float64Array.from(times));
    return this.#handle.get(array(STATE, times.length), "dp_exact", times.length, wanted);
  }

  massMatrix(state: State): number[][] {
    return this.#handle.get(array(PAIR, 2), "dp_mass_matrix_of", input(STATE, state));
  }

  /** Centripetal terms, gravity and every force but the motors, N m. */
  bias(t: number, state: State): number[] {
    return this.#handle.get(PAIR, "dp_bias_of", t, input(STATE, state));
  }

  /** The motor torques (N m) that give these absolute angular accelerations. */
  inverseDynamics(t: number, state: State, accelerations: number[]): number[] {
    const wanted = input(PAIR, accelerations);
    return this.#handle.get(PAIR, "dp_inverse_dynamics_of", t, input(STATE, state), wanted);
  }

  /** d(state)/dt = a state + b torques, about any state and motor torques. */
  linearisation(t: number, state: State, torques: number[]): { a: number[][]; b: number[][] } {
    const [a, b] = [output(MATRIX), output(array(PAIR, 4))];
    this.#handle.query("dp_linearisation_of", t, input(STATE, state), input(PAIR, torques), a, b);
    return { a: a.value, b: b.value };
  }

  normalModes(equilibrium: Equilibrium): Modes {
    const modes = this.#handle.get(MODES, "dp_normal_modes", idOf(EQUILIBRIUMS, equilibrium));
    return { omega_squared: modes.omega_squared, shapes: modes.shapes, stable: modes.stable !== 0 };
  }
}
