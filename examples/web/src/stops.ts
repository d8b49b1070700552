// The angles that a model's stops allow. Joint 0 is the pivot, and joint 1 the elbow.

import type { State, System } from "dpend";
import type { Range } from "./plane";

const TURN = 2 * Math.PI;

export type Stops = readonly [pivot: Range, elbow: Range];

export function stopsOf(system: System): Stops {
  const [min1, max1, min2, max2] = ["min1", "max1", "min2", "max2"].map((name) =>
    system.getParameter(name),
  );
  // prettier-ignore
  return [[min1, max1], [min2, max2]];
}

/** The fewest whole turns that bring a joint between its stops, if any do. One stop alone is
 * not gone round, or it would bar nothing. */
function turnsInto([min, max]: Range, angle: number): number {
  if ((angle >= min && angle <= max) || max - min === Infinity) return 0;
  return angle < min ? Math.ceil((min - angle) / TURN) : Math.floor((max - angle) / TURN);
}

/** The turns to add to each link's angle to lie within the stops. Nothing if none would do. */
export function turnsToFit(stops: Stops, theta1: number, theta2: number): number[] | undefined {
  const turns1 = turnsInto(stops[0], theta1);
  const elbow = theta2 - (theta1 + turns1 * TURN);
  const turns2 = turnsInto(stops[1], elbow);
  const fits = [theta1 + turns1 * TURN, elbow + turns2 * TURN].every(
    (angle, joint) => angle >= stops[joint][0] && angle <= stops[joint][1],
  );
  return fits ? [turns1, turns2] : undefined;
}

/** How far a move from the pose `from` to `to` gets, keeping `margin` (rad) from every stop. A
 * joint with a stop goes the short way round. */
export function moveWithin(stops: Stops, from: State, to: State, margin = 0): State {
  const shift = ([min, max]: Range, before: number, angle: number): number => {
    if (min === -Infinity && max === Infinity) return 0;
    const inset = Math.min(margin, (max - min) / 2);
    const near = angle + TURN * Math.round((before - angle) / TURN);
    return Math.min(Math.max(near, min + inset), max - inset) - angle;
  };
  const theta1 = to.theta1 + shift(stops[0], from.theta1, to.theta1);
  const theta2 = to.theta2 + shift(stops[1], from.theta2 - from.theta1, to.theta2 - theta1);
  return { ...to, theta1, theta2 };
}
