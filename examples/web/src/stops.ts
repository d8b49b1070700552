// The angles that a model's stops allow. Joint 0 is the pivot, and joint 1 the elbow.

import type { State, System } from "dpend";
import type { Range } from "./plane";

const TURN = 2 * Math.PI;
const STOP_NAMES = ["min1", "max1", "min2", "max2"];

export type Stops = readonly [pivot: Range, elbow: Range];

export function stopsOf(system: System): Stops {
  const [min1, max1, min2, max2] = STOP_NAMES.map((name) => system.getParameter(name));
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

/** The pose, moved onto any stop that it is past. */
export function confine(system: System, pose: State, stops = stopsOf(system)): State {
  const starts = Float64Array.of(pose.theta1, pose.theta2, ...system.rows.get().slice(2));
  const [theta1, theta2] = system.ensemble.confine({
    starts,
    width: starts.length,
    varied: STOP_NAMES,
    values: Float64Array.from(stops.flat()),
  });
  return { ...pose, theta1, theta2 };
}

/** How far a move from the pose `from` to `to` gets, keeping `margin` (rad) from every stop. A
 * joint whose whole turns matter, to a stop, a spring or a formula, goes the short way round. */
export function moveWithin(system: System, from: State, to: State, margin: number): State {
  const stops = stopsOf(system);
  const turns = (joint: number, change: number): number => {
    const isSprung = system.getParameter(`spring${joint + 1}`) !== 0;
    const matters = isSprung || stops[joint].some(Number.isFinite) || system.formula !== "";
    return matters ? TURN * Math.round(change / TURN) : 0;
  };
  const theta1 = to.theta1 + turns(0, from.theta1 - to.theta1);
  const theta2 = to.theta2 + turns(1, from.theta2 - from.theta1 - (to.theta2 - theta1));
  const [pivot, elbow] = stops.map(([min, max]): Range => {
    const inset = Math.min(margin, (max - min) / 2);
    return [min + inset, Math.max(max - inset, min + inset)];
  });
  // Link 2 keeps its direction when link 1 meets a stop.
  const first = confine(system, { ...to, theta1, theta2 }, [pivot, elbow]).theta1;
  return confine(system, { ...to, theta1: first, theta2 }, [pivot, elbow]);
}

/** Which way each link turns from one of the fan's members to the next. */
const WAYS = [
  { turns: [1, 0], remark: "" },
  { turns: [-1, 0], remark: "θ₁ goes the other way, away from a stop." },
  { turns: [1, 1], remark: "Both links turn, because of a stop." },
  { turns: [-1, -1], remark: "Both links turn the other way, because of a stop." },
  { turns: [0, 1], remark: "θ₂ differs instead, because of a stop." },
  { turns: [0, -1], remark: "θ₂ differs instead, because of a stop." },
];

/** The first way in which the start can turn by `angle`, or else the one with the most room. */
export function wayToSpread(system: System, angle: number): (typeof WAYS)[number] {
  const [{ theta1, theta2 }, stops] = [system.state, stopsOf(system)];
  const shares = WAYS.map(({ turns: [first, second] }) => {
    const moves = [first * angle, (second - first) * angle];
    const rooms = [theta1, theta2 - theta1].map((now, joint) =>
      moves[joint] ? (stops[joint][Number(moves[joint] > 0)] - now) / moves[joint] : 1,
    );
    return Math.min(1, ...rooms);
  });
  return WAYS[shares.indexOf(Math.max(...shares))];
}
