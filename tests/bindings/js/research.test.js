// Rollouts, derivatives, sections, indicators and orbits, against the reference tables.

import assert from "node:assert/strict";
import { test } from "node:test";
import { referenceTable } from "../../web/support.js";
import { STATE_NAMES, assertClose, library, systemOf } from "./support.js";

const alone = (system) => ({ starts: Float64Array.from(Object.values(system.state)) });
const stateOf = ([theta1, theta2, omega1, omega2]) => ({ theta1, theta2, omega1, omega2 });

test("every row of gradients.csv", () => {
  for (const row of referenceTable("gradients.csv")) {
    const system = systemOf(row);
    const { derivatives } = system.ensemble.sensitivities(alone(system), [row.t], ["l1", row.by]);
    STATE_NAMES.forEach((name, at) =>
      assertClose(derivatives[2 * at + 1], row[name], row.allowed, `${row.case} by ${row.by}`),
    );
    system.destroy();
  }
});

test("a rollout follows its inputs, and its gradient is that of differences", () => {
  const system = library.createSystem();
  const { ensemble } = system;
  const members = { starts: Float64Array.of(0.5, 0, 0, 0, 1, -1, 0, 0) };
  const values = Float64Array.of(1, -2, 0.5, 3);
  const schedule = { knots: [0, 0.25, 0.75], inputs: ["torque2"], values };
  const lastAngle = (inputs) =>
    ensemble.rollout(members, { ...schedule, values: inputs }).states[21];
  system.state = stateOf(members.starts.subarray(4));
  for (const interval of [0, 1]) {
    system.setParameter("torque2", values[2 + interval]);
    system.advanceTo(schedule.knots[interval + 1]);
  }
  assertClose(lastAngle(values), system.state.theta2, 1e-12);

  const linearised = ensemble.linearise(members, schedule);
  const byStates = linearised.states.map((_, at) => Number(at === 21));
  const { byStarts, byParameters } = ensemble.backpropagate(linearised, byStates);
  values.forEach((value, at) => {
    const [above, below] = [1e-5, -1e-5].map((nudge) => lastAngle(values.with(at, value + nudge)));
    assertClose(byParameters[at], (above - below) / 2e-5, 1e-8);
  });
  assert.deepEqual([...byStarts].map(Boolean), [0, 0, 0, 0, 1, 1, 1, 1].map(Boolean));
  assert.throws(() => ensemble.rollout(members, { ...schedule, knots: [0, 1] }), /needs 2/);
  assert.throws(() => ensemble.rollout(members, { knots: [] }), /at least one knot/);
  assert.throws(() => ensemble.backpropagate(linearised, byStates.subarray(12)), /matrices has/);
});

test("a section has the table's crossings", () => {
  const rows = referenceTable("events.csv").filter(
    (row) => row.case === "default" && row.event !== "flip",
  );
  const system = library.createSystem();
  const { times, states } = system.ensemble.section(alone(system), 10, { capacity: 20 });
  rows.forEach(({ t }, at) => {
    assertClose(times[at], t, 1e-9);
    assertClose(Math.sin(states[4 * at]), 0, 1e-9);
  });
  assert.ok(rows.length > 1 && Number.isNaN(times[rows.length]));
  assert.throws(() => system.ensemble.section(alone(system), 1, { capacity: -1 }), /capacity = -1/);
});

test("indicators and the measured horizon tell chaos from order", () => {
  const { largest } = referenceTable("lyapunov.csv").find((row) => row.case === "default");
  const system = library.createSystem();
  const starts = Float64Array.of(...alone(system).starts, 0.1, 0.1, 0, 0);
  const { exponents, megno } = system.ensemble.indicators({ starts }, 10_000);
  assertClose(exponents[0], largest, 0.05);
  assert.ok(exponents[1] < 0.01 && megno[1] < 2.5 && megno[0] > 100);
  const horizon = system.analysis.measureHorizon(1e-9, 1, 100);
  assertClose(Math.log2((horizon * largest) / Math.log(1e9)), 0, 1);

  system.setOption("budget", 1);
  assert.throws(() => system.analysis.measureHorizon(1e-9, 1, 100), { status: "budget_spent" });
  system.setOption("budget", Infinity);

  system.setParameters({ drag1: 0.01, drag2: 0.01 });
  const estimate = system.createLyapunov();
  estimate.advanceTo(2000);
  assert.ok(estimate.transient > 10 && estimate.transient < 1000);
  system.state = stateOf(starts.subarray(4));
  assert.equal(system.analysis.measureHorizon(1e-9, 1, 100), Infinity);
});

test("starts have the energy asked for", () => {
  const system = library.createSystem();
  const { analysis } = system;
  const [random, filling] = [analysis.surfaceStarts(-20, 3, 7), analysis.sectionStarts(-20, 20, 3)];
  for (const at of [0, 4, 8]) {
    for (const starts of [random, filling]) {
      assertClose(system.energyOf(stateOf(starts.subarray(at))).total, -20, 1e-12);
    }
    assert.equal(filling[at], 0);
  }
  assert.deepEqual(analysis.surfaceStarts(-20, 3, 7n), random);
  assert.notDeepEqual(analysis.surfaceStarts(-20, 3, 7n + 2n ** 63n), random);
  assert.throws(() => analysis.surfaceStarts(-20, 3, 0.5), /seed = 0.5/);
  assert.throws(() => analysis.surfaceStarts(-99, 3), { status: "error_no_solution" });
});

test("every row of orbits.csv", () => {
  for (const row of referenceTable("orbits.csv")) {
    const system = systemOf(row);
    const guess = { ...system.state, theta2: row.theta2_0 + 1e-4 };
    const options = row.formula ? {} : { energy: system.energy.total, turns: [0, 0] };
    const { period, monodromy, stable } = system.orbits.find(guess, row.period, options);
    assertClose(period, row.period, 1e-9, row.case);
    const trace = monodromy.reduce((sum, entries, at) => sum + entries[at], 0);
    assertClose(trace, row.trace, 1e-6 * row.largest_multiplier, row.case);
    assert.equal(stable, row.largest_multiplier <= 1);
  }
});

test("a family ends at the slow normal mode, or at its capacity", () => {
  const [row] = referenceTable("orbits.csv");
  const system = systemOf(row);
  const { orbits } = system;
  const start = orbits.find(system.state, row.period);
  const options = { by: "energy", limit: -3 * 9.80665 + 1e-3, step: 0.5 };
  const family = orbits.follow(start, options);
  assert.equal(family.outcome, "ok");
  assertClose(
    family.orbits.at(-1).period,
    (2 * Math.PI) / Math.sqrt(9.80665 * (2 - Math.SQRT2)),
    1e-3,
  );
  const short = orbits.follow(start, { ...options, by: "m2", limit: 2, step: 0.01, capacity: 2 });
  assert.deepEqual([short.outcome, short.orbits.length], ["budget_spent", 2]);
});

test("the true motion matches exact.csv", () => {
  for (const row of referenceTable("exact.csv").filter(({ t }) => t <= 50)) {
    const [state] = systemOf(row).analysis.exact([row.t]);
    assert.deepEqual(state, stateOf(STATE_NAMES.map((name) => row[name])));
  }
});
