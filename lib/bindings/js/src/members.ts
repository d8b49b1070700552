// What goes into an ensemble. A state is four numbers: theta1, theta2, omega1, omega2.

import { SCHEDULE } from "./abi.js";
import { doubles, input, inputArray } from "./arguments.js";
import type { Pointer } from "./arguments.js";
import { size } from "./ctypes.js";
import type { Handle } from "./handle.js";
import { parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";

export interface Members {
  /** One state a member. */
  starts: Float64Array;
  /** The numbers in each state, here and in the results: `rows.names.length`. The default is 4. */
  width?: number;
  /** The parameters that differ between members. */
  varied?: readonly ParameterName[];
  /** One row of `varied.length` values a member. */
  values?: Float64Array;
  /** The time (s) at which every member starts. The default is 0. */
  startTime?: number;
  /** Hears how many members are finished, every few milliseconds. Throw to cancel. */
  progress?: (finished: number) => void;
}

export interface Crowd extends Omit<Members, "starts" | "width"> {
  /** Six numbers a member: its state, and its pivot's velocity (m/s). A copy of it rolls back. */
  carried: Float64Array;
  /** How far each pivot moves in this frame: dx and dy (m). The default is not at all. */
  moves?: Float64Array;
}

/** Inputs that are held between knots. */
export interface Schedule {
  /** Their times (s), in order. The first replaces `startTime`. */
  knots: ArrayLike<number>;
  inputs?: readonly ParameterName[];
  /** For each member, one row of `inputs.length` values an interval. */
  values?: Float64Array;
}

export function rowsIn(name: string, values: Float64Array, width: number): number {
  if (doubles(name, values).length % width !== 0) {
    const needed = width === 4 ? "four" : width;
    throw new RangeError(`${name} has ${values.length} numbers, but needs ${needed} a member`);
  }
  return values.length / width;
}

export function widthOf({ width = 4 }: Pick<Members, "width">): number {
  if (size("width", width) < 4) throw new RangeError(`width is ${width}, but must be at least 4`);
  return width;
}

export function countOf(members: Members): number {
  return rowsIn("starts", members.starts, widthOf(members));
}

export function inputSchedule(handle: Handle, count: number, schedule: Schedule): Pointer {
  const { knots, inputs = [], values = new Float64Array() } = schedule;
  if (!(knots.length > 0)) throw new RangeError("a schedule needs at least one knot");
  const ids = parameterIds(handle, inputs);
  doubles("the schedule's values", values, count * (knots.length - 1) * ids.length);
  return (scratch) =>
    input(SCHEDULE, {
      size: SCHEDULE.size,
      knot_count: knots.length,
      knots: inputArray(Float64Array.from(knots))(scratch),
      input_count: ids.length,
      inputs: inputArray(ids)(scratch),
      values: inputArray(values)(scratch),
    })(scratch);
}
