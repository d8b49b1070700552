// Formulas, contact and the carried pivot, against the reference tables and closed forms.

import assert from "node:assert/strict";
import { test } from "node:test";
import { referenceTable } from "../../web/support.js";
import { STATE_NAMES, STATUSES, assertClose, library, systemOf } from "./support.js";

const GRAVITY = 9.80665;
const HANGING = { theta1: 0, theta2: 0, omega1: 0, omega2: 0 };

for (const table of ["forces.csv", "contact.csv"]) {
  test(`every row of ${table}, by way of a snapshot`, () => {
    for (const row of referenceTable(table)) {
      const [first, second] = [systemOf(row), library.createSystem()];
      first.advanceTo(row.t / 2);
      second.restore(first.save());
      second.advanceTo(row.t);
      assert.equal(second.formula, row.formula);
      for (const name of STATE_NAMES)
        assertClose(second.state[name], row[name], row.allowed, row.case);
    }
  });
}

test("a formula's parameters go by name", () => {
  const row = referenceTable("forces.csv").find((row) => row.case === "driven");
  const system = systemOf({ ...row, formula: "gain = 1; w = 1; torque1 = gain*sin(w*t)" });
  assert.deepEqual(system.formulaParameters, ["gain", "w"]);
  system.setParameters({ w: 2, m1: 1 });
  const starts = Float64Array.from(Object.values(system.state));
  const members = { starts, varied: ["gain"], values: Float64Array.of(4) };
  assertClose(system.ensemble.advance(members, row.t).ends[0], row.theta1, row.allowed);
  system.setParameter("gain", 4);
  assert.equal(system.getParameter("gain"), 4);
  system.advanceTo(row.t / 2);
  const later = { starts: Float64Array.from(Object.values(system.state)), startTime: system.time };
  assertClose(system.ensemble.advance(later, row.t / 2).ends[0], row.theta1, row.allowed);
  assert.throws(() => system.setParameter("gian", 1), /"gian" is not one of l1, .*, gain, w$/);
  system.formula = "";
  assert.deepEqual(system.formulaParameters, []);
});

test("a bad formula names its place, and changes nothing", () => {
  const system = Object.assign(library.createSystem(), { formula: "torque1 = -θ1" });
  assert.throws(() => (system.formula = "a = 1\ntorque1 = thetha1"), {
    status: "error_formula",
    message: /^formula, line 2, column 11: .*theta1/,
  });
  assert.throws(() => (system.formula = undefined), /must be a string/);
  assert.equal(system.formula, "torque1 = -θ1");
});

test("the stack holds the largest formula, with derivatives and contact", () => {
  const system = library.createSystem();
  const members = { starts: Float64Array.from(Object.values(system.state)) };
  const differentiate = () => system.ensemble.sensitivities(members, [0.1], STATE_NAMES);
  const texts = ["torque1 = 0"];
  system.setParameter("dry2", 0.1);
  assert.throws(
    () => {
      for (;;) {
        texts.push(`${texts.at(-1)} + sin(${texts.length + 1}*theta1)/999`);
        system.formula = texts.at(-1);
        system.ensemble.sensitivities(members, [0], STATE_NAMES);
      }
    },
    { status: "error_unsupported" },
  );
  assert.ok(texts.length > 64, `${texts.length}`);
  system.formula = texts.at(-2);
  const { complete, samples } = differentiate();
  system.advanceTo(0.1);
  assert.ok(complete);
  assertClose(samples[0], system.state.theta1, 1e-12);
});

test("contact events tell of impacts and sticking", () => {
  const system = library.createSystem();
  system.setParameters({ gravity: 0, min1: -1, dry2: 1e6, restitution: 0.5 });
  system.state = { ...HANGING, omega1: -2, omega2: -2 };
  assert.equal(system.latestContact, undefined);
  const heard = [];
  system.addContactEvent({ kinds: ["impact"] });
  system.setListener(() => heard.push(system.latestContact));
  assert.equal(system.advanceTo(1), false);
  assertClose(system.time, 0.5, 1e-12);
  assert.deepEqual([heard.length, heard[0].kind, heard[0].joint], [1, "impact", 1]);
  // The elbow cannot hold an impulse, so only the first 1 kg bob is turned, from -2 to 1 rad/s.
  assertClose(heard[0].impulse, 3, 1e-12);
  assert.throws(() => system.addContactEvent({ kinds: ["bump"] }), /impact, stick, release/);

  const held = library.createSystem();
  held.setParameters({ dry1: 100, dry2: 100 });
  held.state = { ...HANGING, theta1: Math.PI / 2, theta2: Math.PI / 2 };
  held.contactTorques.forEach((torque, joint) =>
    assertClose(torque, [3, 1][joint] * GRAVITY, 1e-12),
  );
});

test("a carried lantern trails, alone and in a crowd that rolls back by a copy", () => {
  const system = library.createSystem();
  system.setParameters({ drag1: 1, drag2: 1 });
  system.state = HANGING;
  const { ensemble } = system;
  const crowd = { carried: new Float64Array(12), moves: Float64Array.of(0.5, 0, -0.2, 0) };
  const points = new Float64Array(8);
  const play = () => {
    for (let frame = 0; frame < 600; frame++)
      assert.ok(ensemble.carry(crowd, 0.1, points).complete);
    return [...crowd.carried];
  };
  ensemble.carry(crowd, 0.1);
  const saved = crowd.carried.slice();
  const first = play();
  crowd.carried.set(saved);
  assert.deepEqual(play(), first);
  [5, -2].forEach((speed, member) => {
    const angle = -Math.atan(speed / GRAVITY);
    assertClose(first[6 * member + 1], angle, 1e-9);
    assertClose(first[6 * member + 4], speed, 1e-12);
    assertClose(points[4 * member + 2], 2 * Math.sin(angle), 1e-9);
  });
  for (let frame = 0; frame < 600; frame++) system.carry(0.5, 0, 0.1);
  assertClose(system.state.theta2, -Math.atan(5 / GRAVITY), 1e-9);

  crowd.carried[0] = NaN;
  const { statuses } = ensemble.carry({ carried: crowd.carried }, 0.1);
  assert.ok(statuses[0] < 0 && statuses[1] === STATUSES.ok);
  assert.throws(() => ensemble.carry({ carried: new Float64Array(4) }, 1), /needs 6 a member/);
  assert.throws(() => ensemble.carry({ ...crowd, moves: points }, 1), /moves has 8 .* needs 4/);
});

test("a robot's inertias give its mass matrix", () => {
  const system = library.createSystem();
  system.setParameters({ c1: 0.5, c2: 0.5 });
  system.setJointInertias(0.4, 0.3);
  const expected = [0.4 + 1, 0.5, 0.5, 0.3];
  system.analysis
    .massMatrix(HANGING)
    .flat()
    .forEach((entry, at) => assertClose(entry, expected[at], 1e-14));
});

test("a failure is a record", () => {
  const system = library.createSystem();
  assert.throws(() => system.setParameters({ m2: -1 }), { field: "m2", t: undefined });
  assert.throws(() => (system.formula = "a = 1\ntorque1 = a*)"), {
    place: { line: 2, column: 13 },
  });
  system.formula = "torque1 = 1/(t - 1.5)";
  const { failure } = system.ensemble.advance({ starts: new Float64Array(4) }, 2);
  assert.equal(failure.member, 0);
  assertClose(failure.t, 1.5, 1e-6);
});

test("a monitor cancels a long call, and stays through a rollback", () => {
  const system = library.createSystem();
  system.setMonitor((done) => assert.ok(done < 0.5, "enough"));
  system.copyFrom(library.createSystem());
  assert.throws(() => system.advanceTo(2000), /enough/);
  assertClose(system.time, 1500, 500);
  system.setMonitor(null);
  assert.ok(system.resume());
});

test("a strobe at the drive's period, and a start past a stop", () => {
  const system = library.createSystem();
  const starts = Float64Array.of(0, 1, 0, 0);
  system.formula = "torque1 = t";
  assert.equal(system.drivePeriod, undefined);
  system.formula = "torque1 = sin(pi*t)";
  assertClose(system.drivePeriod, 2, 1e-15);
  const { ensemble } = system;
  const { samples } = ensemble.sample({ starts }, [4, 6]);
  assert.deepEqual(ensemble.strobe({ starts }, 2, 2, 1).states, samples);
  const moved = ensemble.confine({ starts, varied: ["max2"], values: Float64Array.of(0.3) });
  assert.deepEqual([...moved], [0, 0.3, 0, 0]);
});
