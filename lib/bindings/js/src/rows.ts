// Systems with more than four states. A row has a number for each name in `names`.

import { BY_STATE, ENERGY, FORMULATIONS, MOMENTUM } from "./abi.js";
import type { Energy, Formulation, Momentum } from "./abi.js";
import { NULL, input, inputArray, output } from "./arguments.js";
import type { Pointer } from "./arguments.js";
import { DOUBLE, WORD, array, idOf } from "./ctypes.js";
import type { CType } from "./ctypes.js";
import type { Handle } from "./handle.js";
import { parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";

export function stateNames(handle: Handle): string[] {
  const names: string[] = [];
  for (let at; (at = handle.get(WORD, "dp_get_state_name", names.length)) !== NULL;) {
    names.push(handle.runtime.text(at));
  }
  return names;
}

/** What a derivative may be taken by, besides a parameter. */
export function stateIds(handle: Handle): Record<string, number> {
  return Object.fromEntries(stateNames(handle).map((name, index) => [name, BY_STATE + index]));
}

/** A width and a row, as C takes them. */
function inputRow(row: ArrayLike<number>): [number, Pointer] {
  return [row.length, input(array(DOUBLE, row.length), Array.from(row))];
}

/** The whole state of a system with a cart, or with states in its formula. With "hamiltonian",
 * momenta stand in place of the rates. */
export class Rows {
  readonly #handle: Handle;
  readonly #finished: (status: number) => unknown;

  /** @internal */
  constructor(handle: Handle, finished: (status: number) => unknown) {
    this.#handle = handle;
    this.#finished = finished;
  }

  /** theta1, theta2, omega1, omega2; then cart_x and cart_v with a cart; then the formula's. */
  get names(): string[] {
    return stateNames(this.#handle);
  }

  get #type(): CType<number[]> {
    return array(DOUBLE, this.names.length);
  }

  /** The current row. */
  get(formulation: Formulation = "lagrangian"): number[] {
    const id = idOf(FORMULATIONS, formulation);
    return this.#handle.get(this.#type, "dp_get_row", id, this.names.length);
  }

  /** Starts a new motion. */
  set(row: ArrayLike<number>, formulation: Formulation = "lagrangian"): void {
    this.#handle.change("dp_set_row", idOf(FORMULATIONS, formulation), ...inputRow(row));
  }

  /** Advances through `times` (s), and returns the row at each: fewer after an early stop. */
  sample(times: ArrayLike<number>): number[][] {
    const [rows, filled] = [output(array(this.#type, times.length)), output(WORD)];
    const given = [times.length, inputArray(Float64Array.from(times)), this.names.length] as const;
    this.#finished(this.#handle.change("dp_sample_rows", ...given, rows, filled));
    return rows.value.slice(0, filled.value);
  }

  /** What can be measured on a row. `converted` is the row in the other formulation. */
  observe(
    row: ArrayLike<number>,
    formulation: Formulation = "lagrangian",
  ): { converted: number[]; energy: Energy; momentum: Momentum } {
    const [converted, energy, momentum] = [output(this.#type), output(ENERGY), output(MOMENTUM)];
    const given = [idOf(FORMULATIONS, formulation), 1, ...inputRow(row)] as const;
    this.#handle.query("dp_observe_rows", ...given, converted, energy, momentum);
    return { converted: converted.value, energy: energy.value, momentum: momentum.value };
  }

  /** d(row)/dt = a row + b u about any row, where u holds the parameters `by`. */
  linearisation(
    t: number,
    row: ArrayLike<number>,
    by: readonly ParameterName[] = [],
    formulation: Formulation = "lagrangian",
  ): { a: number[][]; b: number[][] } {
    const both = this.#handle.get(
      array(array(DOUBLE, row.length + by.length), row.length),
      "dp_linearisation_of_row",
      idOf(FORMULATIONS, formulation),
      t,
      ...inputRow(row),
      by.length,
      inputArray(parameterIds(this.#handle, by)),
    );
    return {
      a: both.map((each) => each.slice(0, row.length)),
      b: both.map((each) => each.slice(row.length)),
    };
  }
}
