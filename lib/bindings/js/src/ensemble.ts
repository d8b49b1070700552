// Many pendulums at once, on typed arrays. A state is four numbers: theta1, theta2, omega1, omega2.

import { MEMBERS, STATUSES } from "./abi.js";
import type { Parameter } from "./abi.js";
import { NULL, doubles, input, inputArray, outputArray } from "./arguments.js";
import type { Pointer } from "./arguments.js";
import type { Handle } from "./handle.js";
import { parameterIds } from "./parameters.js";
import type { Result } from "./runtime.js";

export interface Members {
  /** One state a member. */
  starts: Float64Array;
  /** The parameters that differ between members. */
  varied?: readonly Parameter[];
  /** One row of `varied.length` values a member. */
  values?: Float64Array;
  /** Hears how many members are finished, every few milliseconds. Throw to cancel. */
  progress?: (finished: number) => void;
}

/** How the members fared. One that fails does not spoil the others. */
export interface EnsembleReport {
  /** Whether every member reached the end. */
  complete: boolean;
  /** One value of `STATUSES` a member. */
  statuses: Int32Array;
  /** Why the first failed member failed. */
  cause?: string;
}

function countOf({ starts }: Members): number {
  if (doubles("starts", starts).length % 4 !== 0) {
    throw new RangeError(`starts has ${starts.length} numbers, but needs four a member`);
  }
  return starts.length / 4;
}

/** Each member runs as the system would from time 0, with its own start and parameters. */
export class Ensemble {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  #run(members: Members, call: (members: Pointer, statuses: Pointer) => Result): EnsembleReport {
    const { starts, varied = [], values = new Float64Array(), progress } = members;
    const count = countOf(members);
    const ids = parameterIds(varied);
    doubles("values", values, count * ids.length);
    const statuses = new Int32Array(count);
    const { status, cause } = this.#handle.lend(
      (finished) => void progress?.(finished),
      (user) =>
        call(
          (scratch) =>
            input(MEMBERS, {
              size: MEMBERS.size,
              count,
              starts: inputArray(starts)(scratch),
              varied_count: ids.length,
              varied: inputArray(ids)(scratch),
              values: inputArray(values)(scratch),
              progress: progress ? this.#handle.runtime.trampoline("dp_progress_fn") : NULL,
              user,
            })(scratch),
          outputArray(statuses),
        ),
    );
    return { complete: status === STATUSES.ok, statuses, cause };
  }

  /** Advances by `duration` (s). `ends` may be the starts. A member that fails keeps its start. */
  advance(
    members: Members,
    duration: number,
    ends: Float64Array = new Float64Array(4 * countOf(members)),
  ): EnsembleReport & { ends: Float64Array } {
    const out = outputArray(doubles("ends", ends, 4 * countOf(members)));
    const report = this.#run(members, (list, statuses) =>
      this.#handle.attempt("error_member", "dp_ensemble_advance", list, duration, out, statuses),
    );
    return { ...report, ends };
  }

  /** Gives one row of states a member, at `times` (s). States that it does not reach are NaN. */
  sample(members: Members, times: ArrayLike<number>): EnsembleReport & { samples: Float64Array } {
    const samples = new Float64Array(4 * countOf(members) * times.length);
    const rest = [
      times.length,
      inputArray(Float64Array.from(times)),
      outputArray(samples),
    ] as const;
    const report = this.#run(members, (list, statuses) =>
      this.#handle.attempt("error_member", "dp_ensemble_sample", list, ...rest, statuses),
    );
    return { ...report, samples };
  }

  /** The time (s) of each first flip within `duration`: Infinity for none, NaN for a failure. */
  firstFlips(members: Members, duration: number): EnsembleReport & { times: Float64Array } {
    const times = new Float64Array(countOf(members));
    const out = outputArray(times);
    const report = this.#run(members, (list, statuses) =>
      this.#handle.attempt("error_member", "dp_ensemble_first_flip", list, duration, out, statuses),
    );
    return { ...report, times };
  }
}
