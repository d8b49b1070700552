// Many pendulums at once, on typed arrays. A state is a row of `width` numbers, by default four.

import { DIRECTIONS, LENGTHS, MEMBERS, STATUSES } from "./abi.js";
import type { Direction, Functions } from "./abi.js";
import { NULL, doubles, input, inputArray, outputArray, updatedArray } from "./arguments.js";
import type { Argument, Pointer } from "./arguments.js";
import { idOf, int32, nameOf, size } from "./ctypes.js";
import type { AfterHandle, Handle } from "./handle.js";
import { countOf, inputSchedule, rowsIn, widthOf } from "./members.js";
import type { Crowd, Members, Schedule } from "./members.js";
import { parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";
import { stateIds } from "./rows.js";
import { DpendError } from "./runtime.js";
import type { AsArguments, Result } from "./runtime.js";
import { inputSurfaces, outputTouches, touchesIn } from "./surfaces.js";
import type { Surface, Touch } from "./surfaces.js";

/** How the members fared. One that fails does not spoil the others. */
export interface EnsembleReport {
  /** Whether every member reached the end. */
  complete: boolean;
  /** One value of `STATUSES` a member. */
  statuses: Int32Array;
  /** Why the first failed member failed. */
  cause?: string;
  /** The same as a record, with that member's index and own status. */
  failure?: DpendError;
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
  /** [A B] for each interval of each member: `width` x (`width` + `byCount`). */
  matrices: Float64Array;
  knotCount: number;
  byCount: number;
  /** The default is 4. */
  width?: number;
}

type EnsembleFunction = keyof Functions & `dp_ensemble_${string}`;
/** The arguments between the members and the statuses. */
type Between<Name extends EnsembleFunction> =
  Parameters<Functions[Name]> extends [number, number, ...infer Rest, number]
    ? AsArguments<Rest>
    : never;

type CountedCrowd = Crowd & { count: number };

function isCrowd(members: Members | CountedCrowd): members is CountedCrowd {
  return "count" in members && "carried" in members;
}

/** Each member runs as the system would from `startTime`, with its own start and parameters. */
export class Ensemble {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  #run<Name extends EnsembleFunction>(
    name: Name,
    members: Members | CountedCrowd,
    ...rest: Between<Name>
  ): EnsembleReport {
    const statuses = new Int32Array(isCrowd(members) ? members.count : countOf(members));
    const { status, cause } = this.#call(name, members, ...rest, outputArray(statuses));
    const failure = cause && new DpendError(nameOf(STATUSES, cause.status), cause);
    return { complete: status === STATUSES.ok, statuses, cause: cause?.text, failure };
  }

  #call<Name extends EnsembleFunction>(
    name: Name,
    members: Members | CountedCrowd,
    ...rest: Argument[]
  ): Result {
    const { varied = [], values = new Float64Array(), startTime = 0, progress } = members;
    const count = isCrowd(members) ? members.count : countOf(members);
    const ids = parameterIds(this.#handle, varied);
    doubles("values", values, count * ids.length);
    return this.#handle.lend(
      (finished) => void progress?.(finished),
      (user) => {
        const list: Pointer = (scratch) =>
          input(MEMBERS, {
            size: MEMBERS.size,
            count,
            starts: isCrowd(members) ? NULL : inputArray(members.starts)(scratch),
            varied_count: ids.length,
            varied: inputArray(ids)(scratch),
            values: inputArray(values)(scratch),
            progress: progress ? this.#handle.runtime.trampoline("dp_progress_fn") : NULL,
            user,
            start_time: startTime,
            width: isCrowd(members) ? 4 : widthOf(members),
            reserved: 0,
          })(scratch);
        const all = [list, ...rest] as AfterHandle<Name>;
        return this.#handle.attempt("error_member", name, ...all);
      },
    );
  }

  /** Advances by `duration` (s). `ends` may be the starts. A member that fails keeps its start. */
  advance(
    members: Members,
    duration: number,
    ends: Float64Array = new Float64Array(widthOf(members) * countOf(members)),
  ): EnsembleReport & { ends: Float64Array } {
    const out = outputArray(
      doubles("ends", ends, LENGTHS.dp_ensemble_advance(countOf(members), widthOf(members)).ends),
    );
    return { ...this.#run("dp_ensemble_advance", members, duration, out), ends };
  }

  /** Gives one row of states a member, at `times` (s). States that it does not reach are NaN. */
  sample(members: Members, times: ArrayLike<number>): EnsembleReport & { samples: Float64Array } {
    const lengths = LENGTHS.dp_ensemble_sample(times.length, countOf(members), widthOf(members));
    const samples = new Float64Array(lengths.samples);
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
    const lengths = LENGTHS.dp_ensemble_section(
      countOf(members),
      size("capacity", capacity),
      widthOf(members),
    );
    const [times, states] = [new Float64Array(lengths.times), new Float64Array(lengths.states)];
    const plane = [int32("link", link), angle, idOf(DIRECTIONS, direction)] as const;
    const rest = [duration, capacity, outputArray(times), outputArray(states)] as const;
    return { ...this.#run("dp_ensemble_section", members, ...plane, ...rest), times, states };
  }

  /** Each member at the end of `count` periods (s), after `skip` in which it settles. */
  strobe(
    members: Members,
    period: number | Float64Array,
    count: number,
    skip = 0,
  ): EnsembleReport & { states: Float64Array } {
    const lengths = LENGTHS.dp_ensemble_strobe(
      countOf(members),
      size("count", count),
      widthOf(members),
    );
    const periods =
      typeof period === "number" ? new Float64Array(lengths.periods).fill(period) : period;
    const states = new Float64Array(lengths.states);
    const when = [
      inputArray(doubles("period", periods, lengths.periods)),
      size("skip", skip),
      count,
    ] as const;
    return { ...this.#run("dp_ensemble_strobe", members, ...when, outputArray(states)), states };
  }

  /** Each start, moved onto any stop that it is past by at most `rounding` times its angles. */
  confine(members: Members, rounding = Infinity): Float64Array {
    const states = new Float64Array(
      LENGTHS.dp_ensemble_confine(countOf(members), widthOf(members)).states,
    );
    this.#call("dp_ensemble_confine", members, rounding, outputArray(states));
    return states;
  }

  /** Each member's largest finite-time Lyapunov exponent (1/s) and mean MEGNO; NaN if it failed. */
  indicators(
    members: Members,
    duration: number,
  ): EnsembleReport & { exponents: Float64Array; megno: Float64Array } {
    const pairs = new Float64Array(LENGTHS.dp_ensemble_indicators(countOf(members)).indicators);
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
    const lengths = LENGTHS.dp_ensemble_carry(count);
    const moves = crowd.moves ? inputArray(doubles("moves", crowd.moves, lengths.moves)) : NULL;
    points = doubles("points", points ?? new Float64Array(lengths.points), lengths.points);
    const rest = [duration, moves, updatedArray(crowd.carried), updatedArray(points)] as const;
    return { ...this.#run("dp_ensemble_carry", { ...crowd, count }, ...rest), points };
  }

  /** As `carry`, with a list of surfaces and a turn (rad) of the torso for each member. Vary those of
   * min1, max1 and rest1 that are in use, and add the turns to them after the frame. */
  carryAmong(
    crowd: Crowd & { turns?: Float64Array },
    duration: number,
    surfaces: readonly (readonly Surface[])[],
  ): EnsembleReport & { points: Float64Array; touches: Touch[][]; pivotImpulses: Float64Array } {
    const count = rowsIn("carried", crowd.carried, 6);
    if (surfaces.length !== count) {
      throw new RangeError(`surfaces has ${surfaces.length} lists, but needs ${count}`);
    }
    const width = surfaces.reduce((most, row) => Math.max(most, row.length), 0);
    const lengths = LENGTHS.dp_ensemble_carry_among(count, width);
    const points = new Float64Array(lengths.points);
    const pivotImpulses = new Float64Array(lengths.pivot_impulses);
    const touches = outputTouches(count, width);
    const report = this.#run(
      "dp_ensemble_carry_among",
      { ...crowd, count },
      duration,
      crowd.moves ? inputArray(doubles("moves", crowd.moves, lengths.moves)) : NULL,
      crowd.turns ? inputArray(doubles("turns", crowd.turns, lengths.turns)) : NULL,
      width,
      inputSurfaces(surfaces, width),
      updatedArray(crowd.carried),
      outputArray(points),
      touches,
      outputArray(pivotImpulses),
    );
    return { ...report, points, touches: touches.value.map(touchesIn), pivotImpulses };
  }

  /** Takes each member through its own inputs, and gives its state at every knot. */
  rollout(members: Members, schedule: Schedule): EnsembleReport & { states: Float64Array } {
    const plan = inputSchedule(this.#handle, countOf(members), schedule);
    const states = new Float64Array(
      LENGTHS.dp_ensemble_rollout(countOf(members), schedule.knots.length, widthOf(members)).states,
    );
    return { ...this.#run("dp_ensemble_rollout", members, plan, outputArray(states)), states };
  }

  /** As `sample`, with a matrix of exact derivatives for each sample: by states or parameters. */
  sensitivities(
    members: Members,
    times: ArrayLike<number>,
    by: readonly ParameterName[],
  ): EnsembleReport & { samples: Float64Array; derivatives: Float64Array } {
    const ids = parameterIds(this.#handle, by, stateIds(this.#handle));
    const lengths = LENGTHS.dp_ensemble_sensitivities(
      times.length,
      ids.length,
      countOf(members),
      widthOf(members),
    );
    const samples = new Float64Array(lengths.samples);
    const derivatives = new Float64Array(lengths.derivatives);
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
    const lengths = LENGTHS.dp_ensemble_linearise(byCount, count, knotCount, widthOf(members));
    const states = new Float64Array(lengths.states);
    const matrices = new Float64Array(lengths.matrices);
    const rest = [plan, byCount, ids, outputArray(states), outputArray(matrices)] as const;
    const report = this.#run("dp_ensemble_linearise", members, ...rest);
    return { ...report, states, matrices, knotCount, byCount, width: widthOf(members) };
  }

  /** The chain rule. From the derivatives of a cost by each of the `states`, it gives those by each
   * start, and one row of `byCount` for each interval of each member. */
  backpropagate(
    { matrices, knotCount, byCount, width = 4 }: Linearised,
    byStates: Float64Array,
  ): { byStarts: Float64Array; byParameters: Float64Array } {
    const count = rowsIn("byStates", byStates, widthOf({ width }) * size("knotCount", knotCount));
    const lengths = LENGTHS.dp_backpropagate_rows(
      count,
      knotCount,
      width,
      size("byCount", byCount),
    );
    doubles("matrices", matrices, lengths.matrices);
    const byStarts = new Float64Array(lengths.by_starts);
    const byParameters = new Float64Array(lengths.by_parameters);
    const given = [
      count,
      knotCount,
      width,
      byCount,
      inputArray(matrices),
      inputArray(byStates),
    ] as const;
    const wanted = [outputArray(byStarts), outputArray(byParameters)] as const;
    this.#handle.runtime.call("dp_backpropagate_rows", ...given, ...wanted);
    return { byStarts, byParameters };
  }
}
