// Rollback, callbacks, and what happens when they or their arguments go wrong.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, parseCsv, referenceTable } from "../../web/support.js";
import { STATUSES, assertClose, library, load, systemOf } from "./support.js";

const REST = { theta1: 0, theta2: 0, omega1: 0, omega2: 0 };
const spring = (_, { theta1, theta2 }) => ({ q1: theta2 - theta1, q2: theta1 - theta2 });

function play(system, from, to, kick) {
  for (let frame = from; frame < to; frame++) {
    if (frame === kick) system.applyImpulse(2, 1, 3, 0);
    system.advanceBy(1 / 60);
  }
}

test("a rollback ends on the peer's bits, and brings back a removed force", () => {
  const [peer, local, confirmed] = [0, 1, 2].map(() => library.createSystem());
  peer.addForce(spring);
  const id = local.addForce(spring);
  play(peer, 0, 1200, 90);
  play(local, 0, 90);
  confirmed.copyFrom(local);
  local.removeForce(id);
  play(local, 90, 120);
  local.copyFrom(confirmed);
  confirmed.destroy();
  play(local, 90, 1200, 90);
  assert.deepEqual(local.save(), peer.save());
});

test("the snapshots of version 1.0 open whole", () => {
  const folder = join(ROOT, "tests/snapshot/version-1");
  const rows = parseCsv(readFileSync(join(folder, "values.csv"), "utf8"));
  assert.equal(rows.length, 9);
  for (const { file, code, t, theta1, theta2, omega1, omega2, steps } of rows) {
    const system = library.createSystem();
    if (code & 1) system.addForce(spring);
    if (code & 2) system.addFunctionEvent((_, state) => state.omega1);
    if (code & 4) system.setIntegrator({ attempt() {}, errorOrder: 2, minTolerance: 1e-3 });
    system.restore(readFileSync(join(folder, file)));
    assert.deepEqual(system.state, { theta1, theta2, omega1, omega2 }, file);
    assert.deepEqual([system.time, system.getCount("steps")], [t, steps], file);
  }
});

test("an event stops at the reference time, and resume finishes the advance", () => {
  const row = referenceTable("events.csv").find(({ event }) => event === "flip");
  const system = systemOf(row);
  const id = system.addFlipEvent();
  assert.equal(system.latestHit, undefined);
  assert.deepEqual([system.advanceTo(10), system.outcome], [false, "stopped_at_event"]);
  assertClose(system.latestHit.t, row.t, 1e-9);
  assert.equal(system.latestHit.event, id);
  system.removeEvent(id);
  assert.deepEqual([system.resume(), system.outcome, system.time], [true, "ok", 10]);
});

test("max_step bounds a step", () => {
  const system = library.createSystem();
  system.setOption("max_step", 2 ** -10);
  assert.ok(system.step());
  assert.deepEqual([system.time, system.getCount("steps")], [2 ** -10, 1]);
});

test("what a callback throws comes out of the call, and the system goes on", () => {
  const [system, mine] = [library.createSystem(), new Error("mine")];
  const isMine = (error) => error === mine;
  const id = system.addForce(() => {
    throw mine;
  });
  assert.throws(() => system.advanceTo(1), isMine);
  assert.throws(() => system.reactions, isMine);
  assert.throws(() => system.firstFlips([REST], 1), isMine);
  system.removeForce(id);
  assert.ok(system.advanceTo(1));
});

test("a wrong load is named", () => {
  for (const [load, message] of [
    [{ torque: 1 }, /"torque" is not one of q1/],
    [undefined, /must return an object/],
    [{ q1: NaN }, { status: "error_callback" }],
  ]) {
    const system = library.createSystem();
    system.addForce(() => load);
    assert.throws(() => system.advanceTo(1), message);
  }
});

test("a callback may read its system, but not change or destroy it", () => {
  const system = library.createSystem();
  let calls = 0;
  const meddle = () => {
    calls++;
    assert.throws(() => system.destroy(), { status: "error_busy" });
    assert.throws(() => system.setParameter("m1", 2), { status: "error_busy" });
    assert.equal(system.getParameter("m1"), 1);
    return {};
  };
  system.addFlipEvent();
  system.setListener(meddle);
  system.advanceTo(10);
  system.setListener(null);
  system.advanceTo(20);
  system.addForce(meddle);
  assert.ok(system.reactions);
  assert.equal(calls, 2);
});

test("an estimate keeps its force after the system is gone", () => {
  const system = library.createSystem();
  let latest = 0;
  system.addForce((t) => ((latest = Math.max(latest, t)), {}));
  const estimate = system.createLyapunov();
  system.destroy();
  assert.ok(estimate.advanceTo(1) && latest >= 1);
});

test("an integrator reaches forces, interpolates, and cannot use an attempt that is over", () => {
  const system = library.createSystem();
  let kept;
  system.state = REST;
  system.addForce(() => ({ q1: 1 }));
  system.setOption("dt", 0.5);
  system.setIntegrator({
    attempt(step) {
      kept = step;
      step.change = step.derivative(step.t, step.y).map((slope) => step.h * slope);
    },
    interpolate(step) {
      step.degree = 1;
      step.dense[0] = step.change;
    },
  });
  system.addFunctionEvent((_, { omega1 }) => omega1 - 0.125);
  system.advanceTo(0.5);
  // At rest M = [[2, 1], [1, 1]], so a unit torque gives link 1 an acceleration of 1.
  assertClose(system.time, 0.125, 1e-14);
  assert.throws(() => kept.derivative(0, [0, 0, 0, 0]), /over/);
});

test("a const call names its cause", () => {
  const system = library.createSystem();
  assert.throws(() => system.pointsOf({ ...REST, omega2: NaN }), /omega2/);
  assert.throws(() => system.analysis.sectionBounds(-100), /energy/);
  assert.throws(() => system.ledger, /ledger/);
});

test("a failed member is reported, and spoils no other", () => {
  const { ensemble } = library.createSystem();
  const members = { starts: new Float64Array(8), varied: ["m2"], values: Float64Array.of(1, -1) };
  const { complete, statuses, cause } = ensemble.advance(members, 1);
  assert.deepEqual([complete, ...statuses], [false, STATUSES.ok, STATUSES.error_parameter]);
  assert.match(cause, /m2 = -1/);
});

test("progress can cancel an ensemble, which leaves the ends alone", () => {
  const starts = new Float64Array(4000).fill(2);
  const progress = () => assert.fail("enough");
  const { ensemble } = library.createSystem();
  assert.throws(() => ensemble.advance({ starts, progress }, 1000, starts), /enough/);
  assert.ok(starts.every((x) => x === 2));
});

test("bad arguments are named", async () => {
  const [system, foreign] = [library.createSystem(), (await load()).createSystem()];
  const starts = new Float64Array(8);
  const advance = (members, ends) => () => system.ensemble.advance(members, 1, ends);
  assert.throws(advance({ starts: new Float32Array(8) }), /starts must be a Float64Array/);
  assert.throws(advance({ starts: new Float64Array(7) }), /four a member/);
  assert.throws(advance({ starts, varied: ["m1"] }), /values has 0 numbers, but needs 2/);
  assert.throws(advance({ starts }, new Float64Array(4)), /ends has 4 numbers, but needs 8/);
  assert.throws(() => system.applyImpulse(1.5, 1, 1, 1), /link = 1.5/);
  assert.throws(() => system.analysis.derivative(0, [1, 2]), /array of 4/);
  assert.throws(() => system.restore("DPND"), /Uint8Array/);
  assert.throws(() => system.restore(system.save().slice(0, 99).buffer), /truncated/);
  assert.throws(() => system.copyFrom(foreign), /another load/);
});

test("conversions match their closed forms", () => {
  const system = library.createSystem();
  const spinning = { ...REST, omega1: 1, omega2: 1 };
  assert.deepEqual(system.canonicalOf(spinning), { theta1: 0, theta2: 0, p1: 3, p2: 2 });
  system.canonical = { theta1: 0, theta2: 0, p1: 3, p2: 2 };
  assert.deepEqual([system.state, system.stateOf(system.canonical)], [spinning, spinning]);
  assert.equal(system.energyOf(spinning).kinetic, 2.5);
  assert.equal(system.momentumOf(spinning).angular, 5);
  assert.equal(system.analysis.canFlip(spinning), false);
  assert.equal(library.inertiaAboutJoint(2, 0.5, 1), 1.5);
  assert.equal(library.inertiaAboutCentre(2, 0.5, 1.5), 1);
  const state = library.stateFromConvention(["relative_elbow"], [1, 2, 3, 4]);
  assert.deepEqual(Object.values(state), [1, 3, 3, 7]);
  assert.deepEqual(library.stateToConvention(["relative_elbow"], state), [1, 2, 3, 4]);
  system.instructionSet = "scalar";
  assert.equal(system.instructionSet, "scalar");
});
