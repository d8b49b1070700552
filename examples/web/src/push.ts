// A push on the cart. The page plays whole runs, so a push starts a new one from the pose on show.

import type { Library, System } from "dpend";
import { START_FLAGS } from "./fields";
import type { Settings } from "./settings";
import type { Trajectory } from "./trajectory";

/** The speed that a push gives a bare cart, as a share of that of a swing. */
const STRENGTH = 0.08;

/** The start just after a push at a row of the run. `side` is 1 to the right, and -1 to the left. */
export function pushed(
  library: Library,
  model: System,
  run: Trajectory,
  row: number,
  side: number,
): Settings {
  const [mass, gravity, l1] = ["cart_mass", "gravity", "l1"].map((name) =>
    model.getParameter(name),
  );
  const columns = [run.theta1, run.theta2, run.omega1, run.omega2, ...run.further.values()];
  const system = library.createSystem();
  try {
    system.copyFrom(model);
    system.rows.set(columns.map((column) => column[row]));
    system.applyImpulse(1, 0, side * STRENGTH * mass * (Math.sqrt(Math.abs(gravity) * l1) || 1), 0);
    const start = system.rows.get();
    return Object.fromEntries(START_FLAGS.map((flag, index) => [flag, String(start[index])]));
  } finally {
    system.destroy();
  }
}
