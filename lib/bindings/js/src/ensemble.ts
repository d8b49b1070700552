// Many pendulums at once, on typed arrays. A state is four numbers: theta1, theta2, omega1, omega2.

import { DIRECTIONS, MEMBERS, STATUSES } from "./abi.js";
import type { Direction, Functions, State } from "./abi.js";
import { NULL, doubles, input, inputArray, outputArray, updatedArray } from "./arguments.js";
import type { Pointer } from "./arguments.js";
import { idOf, int32, size } from "./ctypes.js";
import type { AfterHandle, Handle } from "./handle.js";
import { BY_START, countOf, inputSchedule, rowsIn } from "./members.js";
import type { Crowd, Members, Schedule } from "./members.js";
import { parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";
import type { AsArguments } from "./runtime.js";

/** How the members fared. One that fails does not spoil the others. */
export interface EnsembleReport {
  /** Whether every member reached the end. */
  complete: boolean;
  /** One value of `STATUSES` a member. */
  statuses: Int32Array;
  /** Why the first failed member failed. */
  cause?: string;
}

export interface SectionOptions {
  /** The most crossings to keep of each member. */
  capacity: number;
  /** The default section is link 1 at the angle 0, "rising". */
  link?: number;
  angle?: number;
  direction?: Direction;
}

export interface Linearised {
  /** One row of `knotCount` states a member. */
  states: Float64Array;
  /** [A B] for each interval of each member: 4 x (4 + `byCount`). */
  matrices: Float64Array;
  knotCount: number;
  byCount: number;
}

type EnsembleFunction = keyof Functions & `dp_ensemble_${string}`;
/** The arguments between the members and the statuses. */
type Between<Name extends EnsembleFunction> =
  Parameters<Functions[Name]> extends [number, number, ...infer Rest, number]
    ? AsArguments<Rest>
    : never;

/** Each member runs as the system would from `startTime`, with its own start and parameters. */
export class Ensemble {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  #run<Name extends EnsembleFunction>(
    name: Name,
    members: Members | (Crowd & { count: number }),
    ...rest: Between<Name>
  ): EnsembleReport {
    const { varied = [], values = new Float64Array(), startTime = 0, progress } = members;
    const isCrowd = "count" in members && "carried" in members;
    const count = isCrowd ? members.count : countOf(members);
    const ids = parameterIds(this.#handle, varied);
    doubles("values", values, count * ids.length);
    const statuses = new Int32Array(count);
    const { status, cause } = this.#handle.lend(
      (finished) => void progress?.(finished),
      (user) => {
        const list: Pointer = (scratch) =>
          input(MEMBERS, {
            size: MEMBERS.size,
            count,
            starts: isCrowd ? NULL : inputArray(members.starts)(scratch),
            varied_count: ids.length,
            varied: inputArray(ids)(scratch),
            values: inputArray(values)(scratch),
            progress: progress ? this.#handle.runtime.trampoline("dp_progress_fn") : NULL,
            user,
            start_time: startTime,
          })(scratch);
        const all = [list, ...rest, outputArray(statuses)] as AfterHandle<Name>;
        return this.#handle.attempt("error_member", name, ...all);
      },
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
    return { ...this.#run("dp_ensemble_advance", members, duration, out), ends };
  }

  /** Gives one row of states a member, at `times` (s). States that it does not reach are NaN. */
  sample(members: Members, times: ArrayLike<number>): EnsembleReport & { samples: Float64Array } {
    const samples = new Float64Array(4 * countOf(members) * times.length);
    const rest = [
      times.length,
      inputArray(Float64Array.from(times)),
      outputArray(samples),
    ] as const;
    return { ...this.#run("dp_ensemble_sample", members, ...rest), samples };
  }

  /** The time (s) of each first flip within `duration`: Infinity for none, NaN for a failure. */
  firstFlips(members: Members, duration: number): EnsembleReport & { times: Float64Array } {
    const times = new Float64Array(countOf(members));
    return { ...this.#run("dp_ensemble_first_flip", members, duration, outputArray(times)), times };
  }

  /** Each member's first crossings within `duration` (s): one row of `capacity`, ending in NaN. */
  section(
    members: Members,
    duration: number,
    { capacity, link = 1, angle = 0, direction = "rising" }: SectionOptions,
  ): EnsembleReport & { times: Float64Array; states: Float64Array } {
    const times = new Float64Array(countOf(members) * size("capacity", capacity));
    const states = new Float64Array(4 * times.length);
    const plane = [int32("link", link), angle, idOf(DIRECTIONS, direction)] as const;
    const rest = [duration, capacity, outputArray(times), outputArray(states)] as const;
    return { ...this.#run("dp_ensemble_section", members, ...plane, ...rest), times, states };
  }

  /** Each member's largest finite-time Lyapunov exponent (1/s) and mean MEGNO; NaN if it failed. */
  indicators(
    members: Members,
    duration: number,
  ): EnsembleReport & { exponents: Float64Array; megno: Float64Array } {
    const pairs = new Float64Array(2 * countOf(members));
    const report = this.#run("dp_ensemble_indicators", members, duration, outputArray(pairs));
    const [exponents, megno] = [0, 1].map((field) => pairs.filter((_, at) => at % 2 === field));
    return { ...report, exponents, megno };
  }

  /** One frame of a crowd, in place. `points` has x and y of each elbow and tip, from the pivot. */
  carry(
    crowd: Crowd,
    duration: number,
    points?: Float64Array,
  ): EnsembleReport & { points: Float64Array } {
    const count = rowsIn("carried", crowd.carried, 6);
    const moves = crowd.moves ? inputArray(doubles("moves", crowd.moves, 2 * count)) : NULL;
    points = doubles("points", points ?? new Float64Array(4 * count), 4 * count);
    const rest = [duration, moves, updatedArray(crowd.carried), updatedArray(points)] as const;
    return { ...this.#run("dp_ensemble_carry", { ...crowd, count }, ...rest), points };
  }

  /** Takes each member through its own inputs, and gives its state at every knot. */
  rollout(members: Members, schedule: Schedule): EnsembleReport & { states: Float64Array } {
    const plan = inputSchedule(this.#handle, countOf(members), schedule);
    const states = new Float64Array(4 * countOf(members) * schedule.knots.length);
    return { ...this.#run("dp_ensemble_rollout", members, plan, outputArray(states)), states };
  }

  /** As `sample`, with a 4 x `by.length` matrix of exact derivatives for each sample. */
  sensitivities(
    members: Members,
    times: ArrayLike<number>,
    by: readonly (keyof State | ParameterName)[],
  ): EnsembleReport & { samples: Float64Array; derivatives: Float64Array } {
    const ids = parameterIds(this.#handle, by, BY_START);
    const samples = new Float64Array(4 * countOf(members) * times.length);
    const derivatives = new Float64Array(samples.length * ids.length);
    const when = [times.length, inputArray(Float64Array.from(times))] as const;
    const rest = [
      ids.length,
      inputArray(ids),
      outputArray(samples),
      outputArray(derivatives),
    ] as const;
    const report = this.#run("dp_ensemble_sensitivities", members, ...when, ...rest);
    return { ...report, samples, derivatives };
  }

  /** As `rollout`, with the derivatives of each interval's end by its start and by `by`. */
  linearise(
    members: Members,
    schedule: Schedule,
    by: readonly ParameterName[] = schedule.inputs ?? [],
  ): EnsembleReport & Linearised {
    const [count, knotCount, byCount] = [countOf(members), schedule.knots.length, by.length];
    const plan = inputSchedule(this.#handle, count, schedule);
    const ids = inputArray(parameterIds(this.#handle, by));
    const states = new Float64Array(4 * count * knotCount);
    const matrices = new Float64Array(count * (knotCount - 1) * 4 * (4 + byCount));
    const rest = [plan, byCount, ids, outputArray(states), outputArray(matrices)] as const;
    const report = this.#run("dp_ensemble_linearise", members, ...rest);
    return { ...report, states, matrices, knotCount, byCount };
  }

  /** The chain rule. From the derivatives of a cost by each of the `states`, it gives those by each
   * start, and one row of `byCount` for each interval of each member. */
  backpropagate(
    { matrices, knotCount, byCount }: Linearised,
    byStates: Float64Array,
  ): { byStarts: Float64Array; byParameters: Float64Array } {
    const count = rowsIn("byStates", byStates, 4 * size("knotCount", knotCount));
    const intervals = count * (knotCount - 1);
    doubles("matrices", matrices, intervals * 4 * (4 + size("byCount", byCount)));
    const byStarts = new Float64Array(4 * count);
    const byParameters = new Float64Array(intervals * byCount);
    const given = [count, knotCount, byCount, inputArray(matrices), inputArray(byStates)] as const;
    const wanted = [outputArray(byStarts), outputArray(byParameters)] as const;
    this.#handle.runtime.call("dp_backpropagate", ...given, ...wanted);
    return { byStarts, byParameters };
  }
}
