// The long computations. Each is a generator that yields after a little work, so that its worker
// can drop it for a newer one. What it yields, if anything, goes to the page.

import type { Spectrum, State, System } from "dpend";
import { numberOf } from "./settings";
import type { Settings } from "./settings";
import { fanOf, rowTimes } from "./setup";
import { createTrajectory } from "./trajectory";
import type { Angles, Trajectory } from "./trajectory";

/** Steps between yields: a few milliseconds of the slowest method. */
const STEPS_PER_CHUNK = 1000;
const ROWS_PER_CHUNK = 500;
const MAX_FAN_STATES = 2_000_000;
const MAX_STEPS_PER_PIXEL = 100_000;
/** Each ends at a crossing, or after STEPS_PER_CHUNK. */
const MAX_CHUNKS_PER_ORBIT = 2500;
const LYAPUNOV_DURATIONS = [100, 250, 500, 1000, 2000, 5000, 10_000];
/** An error of this size, rad, means that a prediction has failed. */
const LOST = 1;

type Job<Update> = Generator<Update | undefined, void>;

function* simulate(system: System, settings: Settings): Job<number | Trajectory> {
  const times = rowTimes(settings);
  const run = createTrajectory(times.count);
  const duration = times.at(times.count - 1);
  system.setLedger(true);
  system.setOption("budget", STEPS_PER_CHUNK);
  for (let row = 0; row < times.count; row++) {
    const t = times.at(row);
    while (!system.advanceTo(t)) yield system.time / duration;
    const { state, canonical, points, energy, ledger } = system;
    run.t[row] = t;
    run.theta1[row] = state.theta1;
    run.theta2[row] = state.theta2;
    run.omega1[row] = state.omega1;
    run.omega2[row] = state.omega2;
    run.p1[row] = canonical.p1;
    run.p2[row] = canonical.p2;
    run.x1[row] = points.elbow.x;
    run.y1[row] = points.elbow.y;
    run.x2[row] = points.tip.x;
    run.y2[row] = points.tip.y;
    run.kinetic[row] = energy.kinetic;
    run.potential[row] = energy.potential;
    run.energy[row] = energy.total;
    run.variation[row] = ledger.variation;
    run.dissipation[row] = ledger.dissipation;
    run.drive[row] = ledger.drive;
    run.error[row] = ledger.error;
    if (row % 16 === 0) yield row / times.count;
  }
  yield run;
}

/** Member k starts at theta1 + k spread, as in dp-ensemble. The members run one by one, because
 * only a system can be paused in mid-run. */
function* fan(system: System, settings: Settings): Job<Angles[]> {
  const { members, spread } = fanOf(settings);
  const times = rowTimes(settings);
  const rows = Math.min(times.count, Math.floor(MAX_FAN_STATES / members));
  const moments = Array.from({ length: rows }, (_, row) => times.at(row));
  const start = system.state;
  const paths: Angles[] = [];
  system.setOption("budget", STEPS_PER_CHUNK);
  for (let member = 0; member < members; member++) {
    const path = { theta1: new Float64Array(rows), theta2: new Float64Array(rows) };
    system.time = 0;
    system.state = { ...start, theta1: start.theta1 + member * spread };
    for (let row = 0; row < rows;) {
      for (const { theta1, theta2 } of system.sample(moments.slice(row, row + ROWS_PER_CHUNK))) {
        path.theta1[row] = theta1;
        path.theta2[row++] = theta2;
      }
      yield;
    }
    paths.push(path);
  }
  yield paths;
}

export interface Diagnosis extends Spectrum {
  /** For the fan's spread and for rounding alone, s. Missing while undecided. */
  horizons?: { spread: number; rounding: number };
  finished: boolean;
}

/** Runs for 2000 s, and on to 10,000 s while it is undecided. */
function* lyapunov(system: System, settings: Settings): Job<Diagnosis> {
  const spread = Math.min(Math.abs(numberOf(settings, "spread")), LOST);
  system.setOption("budget", STEPS_PER_CHUNK);
  const estimate = system.createLyapunov();
  try {
    for (const duration of LYAPUNOV_DURATIONS) {
      while (!estimate.advanceTo(duration)) yield;
      const { spectrum } = estimate;
      const decided = spectrum.verdict !== "undecided";
      const finished = (decided && duration >= 2000) || duration === LYAPUNOV_DURATIONS.at(-1);
      const horizons = decided
        ? { spread: estimate.horizon(spread, LOST), rounding: estimate.horizon(0, LOST) }
        : undefined;
      yield { ...spectrum, horizons, finished };
      if (finished) return;
    }
  } finally {
    estimate.destroy();
  }
}

export interface FlipRequest {
  theta1: Float64Array;
  theta2: Float64Array;
  duration: number;
}

function* flips(system: System, _: Settings, request: FlipRequest): Job<number[]> {
  const { theta1, theta2, duration } = request;
  const { omega1, omega2 } = system.state;
  const starts = Array.from(theta1, (_, k) => ({
    theta1: theta1[k],
    theta2: theta2[k],
    omega1,
    omega2,
  }));
  // Only Taylor gains from a batch, where its members share the vector lanes.
  const batch = system.method === "taylor" ? 16 : 1;
  const times: number[] = [];
  system.setOption("budget", MAX_STEPS_PER_PIXEL);
  for (let first = 0; first < starts.length; first += batch) {
    times.push(...system.firstFlips(starts.slice(first, first + batch), duration));
    yield;
  }
  yield times;
}

export interface Crossings {
  points: [theta2: number, p2: number][];
  endEnergy: number;
}

/** Where an orbit passes theta1 = 0 with omega1 > 0, as in dp-poincare. */
function* crossings(
  system: System,
  _: Settings,
  { start, duration }: { start: State; duration: number },
): Job<Crossings> {
  const points: Crossings["points"] = [];
  system.state = start;
  system.addAngleEvent(1, 0, { direction: "rising" });
  system.setOption("budget", STEPS_PER_CHUNK);
  for (let chunk = 0; chunk < MAX_CHUNKS_PER_ORBIT && !system.advanceTo(duration); chunk++) {
    if (system.outcome === "stopped_at_event")
      points.push([system.state.theta2, system.canonical.p2]);
    yield;
  }
  yield { points, endEnergy: system.energy.total };
}

export const JOBS = { simulate, fan, lyapunov, flips, crossings };

export type JobName = keyof typeof JOBS;
export type InputOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[2];
export type UpdateOf<Name extends JobName> =
  ReturnType<(typeof JOBS)[Name]> extends Job<infer Update> ? Update : never;
