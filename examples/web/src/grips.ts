// Where the links can be taken hold of, and the pose that brings a grip to the pointer.

import type { Library, Point, Points, State, System } from "dpend";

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

/** The pose nearest to `pose` that has a link's grip at, or towards, (x, y) in metres. */
export function poseForGrip(
  library: Library,
  system: System,
  link: number,
  pose: State,
  [x, y]: readonly [number, number],
): State {
  const reach = reachOf(system, link);
  const halfTurn = reach < 0 ? Math.PI : 0;
  if (link === 0) return { ...pose, theta1: Math.atan2(x, -y) + halfTurn };
  const arm = library.createSystem();
  try {
    arm.setParameters({ l1: system.getParameter("l1"), l2: Math.abs(reach) });
    // Of the two ways to bend the elbow, keep the one that moves it less.
    const [a, b] = arm.solveTip(x, y).poses;
    const near = Math.cos(a.theta1 - pose.theta1) >= Math.cos(b.theta1 - pose.theta1) ? a : b;
    return { ...near, theta2: near.theta2 + halfTurn };
  } finally {
    arm.destroy();
  }
}
