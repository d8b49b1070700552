// Whether a driven motion, seen once a period, has settled, and to what.

const LONGEST_CYCLE = 64;
const REPEATS = 8;
/** States are the same within this share of the largest change that the run has had. */
const SAME = 1e-4;

export interface Settling {
  /** The states before this one are the transient. */
  from: number;
  /** How many periods of the drive it takes to repeat. Missing if it does not. */
  cycle?: number;
}

/** The links alone count, since a cart or a formula's state may drift under a motion that repeats. */
function distance(a: number[], b: number[]): number {
  const turn = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));
  return Math.hypot(turn(a[0] - b[0]), turn(a[1] - b[1]), a[2] - b[2], a[3] - b[3]);
}

export function settlingOf(states: number[][]): Settling {
  const last = states.length - 1;
  const size = states.reduce((most, state) => Math.max(most, distance(state, states[0])), 0);
  const allowed = Math.max(SAME * size, 1e-7);
  for (let cycle = 1; cycle <= Math.min(LONGEST_CYCLE, last / REPEATS); cycle++) {
    let from = last + 1;
    const repeats = (n: number): boolean =>
      distance(states[n], states[last - ((last - n) % cycle)]) <= allowed;
    while (from > 0 && repeats(from - 1)) from--;
    // Not for a while only, as in a slow drift or a lull of chaos.
    if (last - from >= Math.max(REPEATS * cycle, last / 10)) return { from, cycle };
  }
  return { from: Math.floor(last / 10) };
}
