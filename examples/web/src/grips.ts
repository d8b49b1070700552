// Where the links can be taken hold of, and the pose that brings a grip to the pointer.

import type { Library, Point, Points, State, System } from "dpend";
import { wrap } from "./dom";
import type { Spot } from "./dom";
import { toDegrees, toRadians } from "./settings";
import { moveWithin } from "./stops";

/** A dragged angle is rounded to 0.1°, which must not take it past a stop. */
const STOP_MARGIN = toRadians(0.1);
const TIE_BREAK = 1e-3;

/** How far along a link its grip is, m: at its bob, or at its end if the bob cannot turn it. */
function reachOf(system: System, link: number): number {
  const centre = system.shape === "rods" ? 0 : system.getParameter(link ? "c2" : "c1");
  const length = system.getParameter(link ? "l2" : "l1");
  return Math.abs(centre) > 0.05 * length ? centre : length;
}

export function gripOf(system: System, points: Points, link: number): Point {
  const isAtEnd = reachOf(system, link) === system.getParameter(link ? "l2" : "l1");
  if (link === 0) return isAtEnd ? points.elbow : points.centre1;
  return isAtEnd ? points.tip : points.centre2;
}

/** The poses that have a link's grip at, or towards, (x, y) in metres, whatever the stops. */
function freePoses(
  library: Library,
  system: System,
  link: number,
  pose: State,
  [x, y]: Spot,
): State[] {
  const reach = reachOf(system, link);
  const halfTurn = reach < 0 ? Math.PI : 0;
  if (link === 0) return [{ ...pose, theta1: Math.atan2(x, -y) + halfTurn }];
  const arm = library.createSystem();
  try {
    arm.setParameters({ l1: system.getParameter("l1"), l2: Math.abs(reach) });
    return arm.solveTip(x, y).poses.map((each) => ({ ...each, theta2: each.theta2 + halfTurn }));
  } finally {
    arm.destroy();
  }
}

/** The pose after `pose` that brings a link's grip as near to `target` as the stops allow. */
export function poseForGrip(
  library: Library,
  system: System,
  link: number,
  pose: State,
  target: Spot,
): State {
  const wrapped = (angle: number): number => toRadians(wrap(toDegrees(angle)));
  const allowed = ({ theta1, theta2 }: State, turn = 0): State => {
    const free = { ...pose, theta1: wrapped(theta1 + turn), theta2: wrapped(theta2 + turn) };
    return moveWithin(system, pose, free, STOP_MARGIN);
  };
  const gripAt = (each: State): Point => gripOf(system, system.pointsOf(each), link);
  const bearing = (x: number, y: number): number => Math.atan2(x, -y);
  const candidates = freePoses(library, system, link, pose, target).map((free) => {
    // With its elbow on a stop, the whole arm can still point at the target.
    const bent = allowed(free);
    const turn = bearing(...target) - bearing(gripAt(bent).x, gripAt(bent).y);
    const aimed = link === 0 ? bent : allowed(bent, turn);
    const { x, y } = gripAt(aimed);
    const miss = Math.hypot(x - target[0], y - target[1]) / system.getParameter("l1");
    // Of two ways to bend the elbow that do as well, keep the one that moves it less.
    return { aimed, cost: miss - TIE_BREAK * Math.cos(aimed.theta1 - pose.theta1) };
  });
  return candidates.sort((a, b) => a.cost - b.cost)[0].aimed;
}
