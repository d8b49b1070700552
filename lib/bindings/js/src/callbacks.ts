// The user's functions, and how each is adapted to its C signature.

import {
  ATTEMPT,
  DIRECTIONS,
  HIT,
  LOAD,
  MAX_DEGREE,
  MAX_WIDTH,
  STATE,
  STATUSES,
  WORKSPACE_SIZE,
} from "./abi.js";
import type * as abi from "./abi.js";
import { input, output } from "./arguments.js";
import { DOUBLE, array, nameOf } from "./ctypes.js";
import { DpendError } from "./runtime.js";
import type { Callback, Runtime } from "./runtime.js";

/** Gives the fields of the load that it needs. It is called at trial states, out of time order.
 * `row` is the whole state, with any cart and the formula's states. */
export type Force = (t: number, state: abi.State, row: number[]) => Partial<abi.Load>;

/** Gives a value that changes sign at the event. */
export type EventFunction = (t: number, state: abi.State, row: number[]) => number | boolean;

/** One firing of an event. */
export interface Hit extends Omit<abi.Hit, "direction" | "reserved"> {
  direction: abi.Direction;
}

/** What happened in a joint with dry friction or stops. */
export interface Contact extends Omit<abi.Contact, "kind"> {
  kind: abi.ContactKind;
}

export interface ContactOptions extends Pick<EventOptions, "action"> {
  /** The default is all three. */
  kinds?: readonly abi.ContactKind[];
}

export interface EventOptions {
  /** Which crossings count. The default is "either". */
  direction?: abi.Direction;
  /** With "stop", the default, an advance returns false at the event. */
  action?: abi.EventAction;
}

/** One attempt at a step. The method fills in `change`, and whatever else its control needs. */
export interface Attempt extends Omit<abi.Attempt, `row${string}`> {
  /** The derivative of `y` at time `t`, in the method's variables. */
  derivative(t: number, y: number[]): number[];
}

export interface Integrator {
  attempt: (attempt: Attempt) => void;
  /** Fills in `dense` and `degree` for an accepted step, when they are first needed. */
  interpolate?: (attempt: Attempt) => void;
  /** The default is "fixed_step". */
  control?: abi.StepControl;
  /** The default is "selected". */
  variables?: abi.StepVariable;
  errorOrder?: number;
  minTolerance?: number;
  /** Whether it works on a `y` of any length, as with a cart. */
  takesRows?: boolean;
}

export function publicHit({ t, state, event, link, direction }: abi.Hit): Hit {
  return { t, state, event, link, direction: nameOf(DIRECTIONS, direction) };
}

const PADDED_ROW = array(DOUBLE, MAX_WIDTH);

/** NaN follows the end of the row that a callback sees. */
function rowAt(runtime: Runtime, at: number): number[] {
  return runtime.read(PADDED_ROW, at).filter((value, index) => index < 4 || !Number.isNaN(value));
}

export function adaptForce(runtime: Runtime, force: Force): Callback {
  return (t, state, at) => {
    const given = force(t, runtime.read(STATE, state), rowAt(runtime, state));
    const load = runtime.read(LOAD, at);
    if (typeof given !== "object" || given === null || given instanceof Promise) {
      throw new TypeError("a force must return an object, such as { q1: 2 }");
    }
    for (const name of Object.keys(given)) {
      if (!Object.hasOwn(load, name)) {
        throw new RangeError(`"${name}" is not one of ${Object.keys(load).join(", ")}`);
      }
    }
    runtime.write(LOAD, at, Object.assign(load, given));
  };
}

export function adaptEventFunction(runtime: Runtime, watched: EventFunction): Callback {
  return (t, state, at) =>
    runtime.write(
      DOUBLE,
      at,
      Number(watched(t, runtime.read(STATE, state), rowAt(runtime, state))),
    );
}

export function adaptListener(runtime: Runtime, listener: (hit: Hit) => void): Callback {
  return (hit) => void listener(publicHit(runtime.read(HIT, hit)));
}

/** Does `work` on the dp_attempt at `at`, and returns the status for the library. */
export function runAttempt(runtime: Runtime, work: (attempt: Attempt) => void, at: number): number {
  let running = true;
  let refusal: DpendError | undefined;
  const fields = runtime.read(ATTEMPT, at);
  const row = array(DOUBLE, fields.width);
  const arrays = [
    ["y", fields.row, row],
    ["change", fields.row_change, row],
    ["error", fields.row_error, row],
    ["dense", fields.row_dense, array(row, MAX_DEGREE)],
    ["workspace", fields.row_workspace, array(DOUBLE, (WORKSPACE_SIZE / 4) * fields.width)],
  ] as const;
  const attempt: Attempt = {
    ...fields,
    ...Object.fromEntries(
      arrays.map(([name, from, type]) => [name, runtime.read<unknown>(type, from)]),
    ),
    derivative(t, y) {
      if (!running) throw new TypeError("this attempt is over");
      const slope = output(row);
      try {
        runtime.call("dp_attempt_derivative", at, t, input(row, y), slope);
      } catch (error) {
        if (error instanceof DpendError) refusal = error;
        throw error;
      }
      return slope.value;
    },
  };
  try {
    work(attempt);
  } catch (error) {
    // The library knows why its derivative failed, and says so itself.
    if (refusal && error === refusal) return STATUSES[refusal.status];
    throw error;
  } finally {
    running = false;
  }
  runtime.write(ATTEMPT, at, {
    ...fields,
    h: attempt.h,
    unit: attempt.unit,
    degree: attempt.degree,
  });
  for (const [name, to, type] of arrays.slice(1)) runtime.write<unknown>(type, to, attempt[name]);
  return STATUSES.ok;
}
