// The long computations. Each is a generator that yields after a little work, so that its worker
// can drop it for a newer one. What it yields, if anything, goes to the page.

import type { State, System } from "dpend";
import { diagnose } from "./diagnosis";
import type { Measure } from "./measures";
import type { Settings } from "./settings";
import { fanOf, rowTimes } from "./setup";
import { confine, stopsOf, turnsToFit, wayToSpread } from "./stops";
import { columnsFor, createTrajectory } from "./trajectory";
import type { Angles, Trajectory } from "./trajectory";

/** Steps between yields: a few milliseconds of the slowest method. */
const STEPS_PER_CHUNK = 1000;
const ROWS_PER_CHUNK = 500;
const MAX_FAN_STATES = 2_000_000;
const MAX_STEPS_PER_PIXEL = 100_000;
/** An exponent is a statistic, and its colour needs few digits. */
const EXPONENT_TOLERANCE = 1e-8;
/** Each ends at a crossing, or after STEPS_PER_CHUNK. */
const MAX_CHUNKS_PER_ORBIT = 2500;
const MAX_PERIODS = 2000;
const MAX_STEPS_PER_STROBE = 2_500_000;
/** The cost of the true motion grows as the cube of its length, s. */
const LONGEST_TRUTH = 120;
const MAX_TRUE_ROWS = 12_001;

type Job<Update> = Generator<Update | undefined, void>;

function* simulate(system: System, settings: Settings): Job<number | Trajectory> {
  const times = rowTimes(settings);
  const run = createTrajectory(times.count, system.rows.names.slice(4));
  const further = [...run.further.values()];
  const duration = times.at(times.count - 1);
  system.setLedger(true);
  system.setOption("budget", STEPS_PER_CHUNK);
  for (let row = 0; row < times.count; row++) {
    const t = times.at(row);
    while (!system.advanceTo(t)) yield system.time / duration;
    const { state, points, energy, ledger } = system;
    const [, , p1, p2] = system.rows.get("hamiltonian");
    if (further.length > 0) {
      system.rows
        .get()
        .slice(4)
        .forEach((value, index) => (further[index][row] = value));
    }
    run.t[row] = t;
    run.theta1[row] = state.theta1;
    run.theta2[row] = state.theta2;
    run.omega1[row] = state.omega1;
    run.omega2[row] = state.omega2;
    run.p1[row] = p1;
    run.p2[row] = p2;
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

export interface Fanned {
  paths: Angles[];
  /** How the members differ, if a stop forbids the usual way. */
  remark: string;
}

/** Member k starts at theta1 + k spread, as in dp-ensemble, unless a stop is in the way. The members
 * run one by one, because only a system can be paused in mid-run. */
function* fan(system: System, settings: Settings): Job<Fanned> {
  const { members, spread } = fanOf(settings);
  const times = rowTimes(settings);
  const rows = Math.min(times.count, Math.floor(MAX_FAN_STATES / members));
  const moments = Array.from({ length: rows }, (_, row) => times.at(row));
  const [start, whole] = [system.state, system.rows.get()];
  const { turns, remark } = wayToSpread(system, (members - 1) * spread);
  const drawn = system.rows.names.filter((name) => name === "cart_x");
  const paths: Angles[] = [];
  system.setOption("budget", STEPS_PER_CHUNK);
  for (let member = 0; member < members; member++) {
    const [theta1, theta2] = [new Float64Array(rows), new Float64Array(rows)];
    const further = columnsFor(drawn, rows);
    system.time = 0;
    system.rows.set(whole);
    system.state = confine(system, {
      ...start,
      theta1: start.theta1 + turns[0] * member * spread,
      theta2: start.theta2 + turns[1] * member * spread,
    });
    for (let row = 0; row < rows;) {
      for (const state of system.rows.sample(moments.slice(row, row + ROWS_PER_CHUNK))) {
        for (const cart of further.values()) cart[row] = state[4];
        [theta1[row], theta2[row]] = state;
        row++;
      }
      yield;
    }
    paths.push({ theta1, theta2, further });
  }
  yield { paths, remark };
}

/** The true angles at the run's first times. This is one call, which cannot pause. */
function* truth(system: System, settings: Settings): Job<Angles> {
  const times = rowTimes(settings);
  const length = Math.min(times.count, MAX_TRUE_ROWS);
  const moments = Array.from({ length }, (_, row) => times.at(row));
  const states = system.analysis.exact(moments.filter((t) => Math.abs(t) <= LONGEST_TRUTH));
  yield {
    theta1: Float64Array.from(states, ({ theta1 }) => theta1),
    theta2: Float64Array.from(states, ({ theta2 }) => theta2),
    further: new Map(),
  };
}

export interface MapRequest extends Pick<Measure, "kind" | "duration"> {
  theta1: Float64Array;
  theta2: Float64Array;
}

/** Each start's value: null beyond a stop or off the map, and NaN if it failed. */
function* map(system: System, _: Settings, request: MapRequest): Job<(number | null)[]> {
  const { theta1, theta2, kind, duration } = request;
  const [{ ensemble }, others] = [system, system.rows.get().slice(2)];
  const stops = stopsOf(system);
  const values = Array.from(theta1, (): number | null => null);
  const members = values.flatMap((_, cell) => {
    const turns = turnsToFit(stops, theta1[cell], theta2[cell]);
    if (!turns) return [];
    const angles = [theta1, theta2].map((column, link) => column[cell] + 2 * Math.PI * turns[link]);
    return { cell, start: [...angles, ...others] };
  });
  // Only Taylor gains from a batch, where its members share the vector lanes.
  const size = system.method === "taylor" || kind === "lyapunov" ? 16 : 1;
  system.setOption("budget", MAX_STEPS_PER_PIXEL);
  if (kind === "lyapunov") system.setOption("tolerance", EXPONENT_TOLERANCE);
  for (let first = 0; first < members.length; first += size) {
    const batch = members.slice(first, first + size);
    const starts = Float64Array.from(batch.flatMap(({ start }) => start));
    const width = 2 + others.length;
    const found =
      kind === "flip"
        ? ensemble.firstFlips({ starts, width }, duration).times
        : ensemble.indicators({ starts, width }, duration).exponents;
    batch.forEach(({ cell }, member) => (values[cell] = found[member]));
    yield;
  }
  yield values;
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

/** The whole state at the start, and after each period. */
function* strobe(system: System, _: Settings, { period }: { period: number }): Job<number[][]> {
  const states: number[][] = [];
  system.setOption("budget", STEPS_PER_CHUNK);
  while (states.length <= MAX_PERIODS && system.getCount("steps") < MAX_STEPS_PER_STROBE) {
    if (system.advanceTo(states.length * period)) states.push(system.rows.get());
    yield;
  }
  yield states;
}

export const JOBS = { simulate, fan, truth, diagnose, map, crossings, strobe };

export type JobName = keyof typeof JOBS;
export type InputOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[2];
export type UpdateOf<Name extends JobName> =
  ReturnType<(typeof JOBS)[Name]> extends Job<infer Update> ? Update : never;
