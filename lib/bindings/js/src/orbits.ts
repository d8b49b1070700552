// Periodic orbits, and their families.

import { BY_ENERGY, ORBIT, STATE, STATUSES } from "./abi.js";
import type * as abi from "./abi.js";
import { NULL, input, output } from "./arguments.js";
import { DOUBLE, WORD, array, nameOf, size } from "./ctypes.js";
import type { Handle } from "./handle.js";
import { parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";

export interface Orbit extends Omit<abi.Orbit, "monodromy" | "stable" | "bifurcates"> {
  /** The state-transition matrix over a period, in angles and rates. */
  monodromy: number[][];
  /** Whether no multiplier lies outside the unit circle. */
  stable: boolean;
  /** In a family, whether the stability changes at this orbit. */
  bifurcates: boolean;
}

export interface OrbitOptions {
  /** J, for a system that conserves energy. The default is the guess's. */
  energy?: number;
  /** The whole turns of each link in a period. The default is those of the guess's motion. */
  turns?: number[];
}

export interface FamilyOptions {
  /** The parameter that changes, or "energy". */
  by: ParameterName | "energy";
  limit: number;
  /** About the largest gap between two orbits, in `by`. */
  step: number;
  /** The most orbits to return. The default is 1000. */
  capacity?: number;
}

export interface Family {
  /** The start is the first. */
  orbits: Orbit[];
  /** "ok" at the limit, "budget_spent" at the capacity, "error_no_solution" if the family ends. */
  outcome: abi.Status;
}

function publicOrbit(orbit: abi.Orbit): Orbit {
  return {
    ...orbit,
    monodromy: [0, 4, 8, 12].map((first) => orbit.monodromy.slice(first, first + 4)),
    stable: orbit.stable !== 0,
    bifurcates: orbit.bifurcates !== 0,
  };
}

export class Orbits {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** The orbit near `guess`, with about this `period` (s). Under a drive, the period is exact. */
  find(guess: abi.State, period: number, { energy = NaN, turns }: OrbitOptions = {}): Orbit {
    const [start, whole] = [input(STATE, guess), turns ? input(array(DOUBLE, 2), turns) : NULL];
    return publicOrbit(this.#handle.get(ORBIT, "dp_find_orbit", start, period, energy, whole));
  }

  /** Follows the family of `start`, an orbit of this system, round any folds. */
  follow(start: Orbit, { by, limit, step, capacity = 1000 }: FamilyOptions): Family {
    const first = input(ORBIT, {
      ...start,
      monodromy: start.monodromy.flat(),
      stable: Number(start.stable),
      bifurcates: Number(start.bifurcates),
    });
    const [id] = parameterIds(this.#handle, [by], { energy: BY_ENERGY });
    const [family, count] = [output(array(ORBIT, size("capacity", capacity))), output(WORD)];
    const rest = [first, id, limit, step, capacity, family, count] as const;
    const { status } = this.#handle.attempt("error_no_solution", "dp_follow_orbit", ...rest);
    const orbits = family.value.slice(0, count.value).map(publicOrbit);
    return { orbits, outcome: nameOf(STATUSES, status) };
  }
}
