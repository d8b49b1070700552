// The calls of version 1.0, against the reference tables and the native library.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { referenceTable, simulate } from "../../web/support.js";
import { DpendError, PACKAGE, assertClose, library, systemOf } from "./support.js";

test("the version is the package's", () => {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json")));
  assert.equal(library.version, version);
});

test("every reference trajectory holds", () => {
  const rows = referenceTable("trajectories.csv");
  assert.ok(rows.length > 20);
  for (const row of rows) {
    const system = systemOf(row);
    assert.ok(system.advanceTo(row.t));
    for (const [name, value] of Object.entries(system.state)) {
      assertClose(value, row[name], row[`tol_${name.slice(0, -1)}`], `${row.case} ${name}`);
    }
    system.destroy();
  }
});

test("every method gives the native bits, also in chunks", () => {
  assert.ok(library.methods.includes("gauss8"));
  for (const method of library.methods) {
    const system = library.createSystem();
    system.method = method;
    system.setOption("budget", 7);
    let pauses = 0;
    for (let done = system.advanceTo(20); !done; done = system.resume()) pauses++;
    const { theta1, theta2, omega1, omega2 } = simulate(`method=${method}&duration=20`).at(-1);
    assert.ok(pauses > 10);
    assert.deepEqual(system.state, { theta1, theta2, omega1, omega2 }, method);
  }
});

test("sample gives the native rows, and stops short when the budget is spent", () => {
  const rows = simulate("interval=0.5");
  const system = library.createSystem();
  system.setOption("budget", 20);
  const states = system.sample(rows.map(({ t }) => t));
  assert.ok(states.length < rows.length);
  while (states.length < rows.length) {
    states.push(...system.sample(rows.slice(states.length).map(({ t }) => t)));
  }
  assert.deepEqual(
    states,
    rows.map(({ theta1, theta2, omega1, omega2 }) => ({ theta1, theta2, omega1, omega2 })),
  );
});

test("settings read back", () => {
  const system = library.createSystem();
  assert.equal(system.method, "taylor");
  system.shape = "rods";
  system.setParameters({ l2: 3, m2: 2 });
  system.formulation = "hamiltonian";
  system.setOption("dt", 0.25);
  system.time = 4;
  system.advanceBy(0.5);
  assert.deepEqual(
    [system.shape, system.getParameter("i2"), system.formulation, system.getOption("dt")],
    ["rods", 1.5, "hamiltonian", 0.25],
  );
  assert.equal(system.time, 4.5);
});

test("a refusal carries the library's message, and changes nothing", () => {
  const system = library.createSystem();
  assert.throws(
    () => system.setParameters({ l1: 2, m2: -1 }),
    (error) =>
      error instanceof DpendError &&
      error.status === "error_parameter" &&
      error.message.startsWith("m2 = -1"),
  );
  assert.equal(system.getParameter("l1"), 1);
  assert.throws(() => (system.method = "eulér"), /eulér/);
  assert.throws(() => (system.state = { theta1: 1, omega1: 0, omega2: 0 }), /theta2/);
  assert.throws(() => system.ledger, { status: "error_unsupported" });
  assert.throws(() => system.setParameters({ mass: 1 }), /"mass" is not one of l1, l2/);
  assert.throws(() => (system.shape = "toString"), RangeError);
});

test("a destroyed system cannot be used", () => {
  const system = library.createSystem();
  const estimate = system.createLyapunov();
  for (const handle of [system, system, estimate, estimate]) handle.destroy();
  assert.throws(() => system.advanceTo(1), /destroyed/);
  assert.throws(() => estimate.spectrum, /destroyed/);
});

test("the ledger books drag as dissipation", () => {
  const system = library.createSystem();
  system.setParameters({ drag1: 0.1, drag2: 0.1 });
  system.setLedger(true);
  const before = system.energy.total;
  system.advanceTo(10);
  assertClose(before, 9.80665 * (1 - Math.sqrt(3) / 2), 1e-14);
  assertClose(system.ledger.dissipation, system.energy.total - before, 1e-10);
  assert.ok(system.ledger.dissipation < -10);
});

test("solveTip finds both elbows, and says when the point is out of reach", () => {
  const system = library.createSystem();
  const { poses, reached } = system.solveTip(1, 1);
  const elbows = poses.map((pose) => system.pointsOf(pose).elbow.x).sort((a, b) => a - b);
  assert.ok(reached);
  assertClose(elbows[0], 0, 1e-14);
  assertClose(elbows[1], 1, 1e-14);
  const far = system.solveTip(5, 0);
  assert.equal(far.reached, false);
  assertClose(system.pointsOf(far.poses[0]).tip.x, 2, 1e-14);
});

test("first flips match the reference, also when the memory has to grow", () => {
  const row = referenceTable("events.csv").find(({ event }) => event === "flip");
  const system = systemOf(row);
  const rest = { theta1: 0, theta2: 0, omega1: 0, omega2: 0 };
  const starts = [system.state, { ...rest, theta1: NaN }, ...Array(200_000).fill(rest)];
  const times = system.firstFlips(starts, 10);
  assertClose(times[0], row.t, 1e-9);
  assert.deepEqual([times[1], times[2], times.at(-1)], [NaN, Infinity, Infinity]);
  assert.deepEqual(system.firstFlips([], 10), []);
});

test("Lyapunov exponents and verdicts match the reference", () => {
  for (const row of referenceTable("lyapunov.csv")) {
    const estimate = systemOf(row).createLyapunov();
    assert.throws(() => estimate.horizon(1e-6, 1), { status: "error_no_solution" });
    assert.ok(estimate.advanceTo(row.duration));
    const { exponents, verdict } = estimate.spectrum;
    assertClose(exponents[0], row.largest, row.tolerance, row.case);
    assert.equal(verdict, row.largest > 0 ? "chaotic" : "regular");
    if (row.largest > 0) assertClose(estimate.horizon(1e-6, 1) * exponents[0], 13.8155, 1e-4);
    else assert.equal(estimate.horizon(1e-6, 1), Infinity);
  }
});
