// What is fitted to the joints, as the stage draws it: stops and springs.

import type { State, System } from "dpend";
import { line } from "./dom";
import type { Spot } from "./dom";
import { stopsOf } from "./stops";

const STOP_COLOUR = "#ff5c7a";
const SPRING_COLOUR = "#7fe0bb";
/** The shade on a stop's far side, rad. */
const STOP_DEPTH = 0.5;
/** A stop fades from half a turn away, and is gone from this far, rad. */
const FADED = 1.5 * Math.PI;
const SPRING_TURNS = 3;

function along([x, y]: Spot, angle: number, distance: number): Spot {
  return [x + distance * Math.sin(angle), y + distance * Math.cos(angle)];
}

/** `joints` are the pivot, the elbow and the tip. */
export function drawFittings(
  pen: CanvasRenderingContext2D,
  system: System,
  pose: State,
  joints: Spot[],
  boldness: number,
): void {
  stopsOf(system).forEach(([min, max], joint) => {
    const [centre, end] = joints.slice(joint);
    const radius = 0.45 * Math.hypot(end[0] - centre[0], end[1] - centre[1]);
    const [base, angle] = joint ? [pose.theta1, pose.theta2] : [0, pose.theta1];
    for (const [stop, side] of [
      [min, -1],
      [max, 1],
    ]) {
      // A joint that has turned far from a stop meets it only a turn later, and not from behind.
      const away = side * (stop - (angle - base));
      pen.globalAlpha = Math.min(Math.max((FADED - away) / (FADED - Math.PI), 0), 1);
      if (pen.globalAlpha === 0) continue;
      const from = Math.PI / 2 - (base + stop);
      pen.beginPath();
      pen.moveTo(...centre);
      pen.arc(...centre, radius, from, from - side * STOP_DEPTH, side > 0);
      pen.fillStyle = `${STOP_COLOUR}48`;
      pen.fill();
      line(pen, [centre, along(centre, base + stop, radius)], 3 * boldness, STOP_COLOUR);
    }
    pen.globalAlpha = 1;
    if (system.getParameter(`spring${joint + 1}`) === 0) return;
    const coil = Array.from({ length: 73 }, (_, n) =>
      along(centre, angle + (2 * Math.PI * SPRING_TURNS * n) / 72, boldness * (10 + n / 4)),
    );
    line(pen, coil, 1.5 * boldness, SPRING_COLOUR);
  });
}
