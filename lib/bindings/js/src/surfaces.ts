// The planes that a carried pendulum can hit, and what a frame among them reports.

import { BOTH_ENDS, NO_LINK, SURFACE, TOUCH } from "./abi.js";
import type * as abi from "./abi.js";
import { input, output } from "./arguments.js";
import type { Output, Pointer } from "./arguments.js";
import { DOUBLE, array, int32 } from "./ctypes.js";
import type { Handle } from "./handle.js";

type Vector = readonly [x: number, y: number];

/** A plane, with everything behind it solid. */
export interface Surface {
  /** A point on it (m), from the pivot at the frame's start. */
  point: Vector;
  /** It points into the open, and has any length. */
  normal: Vector;
  /** Through the world, m/s. This and the rest are 0 by default. */
  velocity?: Vector;
  restitution?: number;
  friction?: number;
  /** Each place that it stops is a ball of this radius, m. */
  radius?: number;
  /** By default it stops the elbow and the tip. This names another place, `at` (m) along a link. */
  place?: { link: 1 | 2; at: number };
}

/** What one surface, by its index, did to one link. */
export interface Touch extends abi.Touch {
  surface: number;
  link: 1 | 2;
}

export interface Frame {
  /** False if the budget of steps ended it early. */
  complete: boolean;
  touches: Touch[];
  /** What the pendulum gave to whatever carries it, along x and y, N s. */
  pivotImpulse: number[];
}

function rawSurface(surface?: Surface): abi.Surface {
  const [x, y] = surface ? surface.point : [0, 0];
  const [normal_x, normal_y] = surface ? surface.normal : [0, 0];
  const { velocity: [vx, vy] = [0, 0], place } = surface ?? {};
  const { restitution = 0, friction = 0, radius = 0 } = surface ?? {};
  const link = surface ? int32("link", place?.link ?? BOTH_ENDS) : NO_LINK;
  const at = place ? place.at : 0;
  return { x, y, normal_x, normal_y, vx, vy, restitution, friction, radius, at, link, reserved: 0 };
}

/** Rows of surfaces, each padded to `width`. */
export function inputSurfaces(rows: readonly (readonly Surface[])[], width: number): Pointer {
  const padded = rows.flatMap((row) => Array.from({ length: width }, (_, n) => rawSurface(row[n])));
  return input(array(SURFACE, padded.length), padded);
}

export function outputTouches(rows: number, width: number): Output<abi.Touch[][]> {
  return output(array(array(TOUCH, 2 * width), rows));
}

/** Those of one member's row that happened. */
export function touchesIn(row: abi.Touch[]): Touch[] {
  return row
    .map((touch, n): Touch => ({ ...touch, surface: n >> 1, link: n % 2 === 0 ? 1 : 2 }))
    .filter(({ impulse_x, impulse_y, depth }) => impulse_x || impulse_y || depth);
}

export function carryAmong(
  handle: Handle,
  move: readonly [dx: number, dy: number, turn: number, duration: number],
  surfaces: readonly Surface[],
): Frame {
  const count = surfaces.length;
  const [touches, impulse] = [outputTouches(1, count), output(array(DOUBLE, 2))];
  const given = inputSurfaces([surfaces], count);
  const status = handle.change("dp_carry_among", ...move, count, given, touches, impulse);
  return {
    complete: status === 0,
    touches: touchesIn(touches.value[0]),
    pivotImpulse: impulse.value,
  };
}
