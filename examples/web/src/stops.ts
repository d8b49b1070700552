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

/** The fewest whole turns that bring a joint within its stops, or else nearest to one. */
function turnsInto([min, max]: Range, angle: number): number {
  if (angle >= min && angle <= max) return 0;
  const turns = angle < min ? Math.ceil((min - angle) / TURN) : Math.floor((max - angle) / TURN);
  const moved = angle + turns * TURN;
  return moved >= min && moved <= max ? turns : Math.round(((min + max) / 2 - angle) / TURN);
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

/** The nearest pose that keeps `margin` (rad) from every stop. */
export function nearestAllowed(stops: Stops, pose: State, margin = 0): State {
  const shiftInto = ([min, max]: Range, angle: number): number => {
    const inset = Math.min(margin, (max - min) / 2);
    const turned = angle + TURN * turnsInto([min, max], angle);
    return Math.min(Math.max(turned, min + inset), max - inset) - angle;
  };
  const theta1 = pose.theta1 + shiftInto(stops[0], pose.theta1);
  return { ...pose, theta1, theta2: pose.theta2 + shiftInto(stops[1], pose.theta2 - theta1) };
}
