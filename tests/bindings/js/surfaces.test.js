// Surfaces for a system and for a crowd, against statics.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, library } from "./support.js";

const [GRAVITY, FRAME, ANGLE] = [9.80665, 1 / 60, 0.6];
const PROPPED = { theta1: Math.PI / 2, theta2: ANGLE, omega1: 0, omega2: 0 };
const FLOOR = { point: [0, -Math.cos(ANGLE)], normal: [0, 1], friction: 1 };
const CEILING = { point: [0, 9], normal: [0, -1] };

test("the floor props up both masses", () => {
  const system = library.createSystem();
  system.state = PROPPED;
  const { complete, touches, pivotImpulse } = system.carryAmong(0, 0, FRAME, [CEILING, FLOOR]);
  assert.deepEqual(
    [complete, touches.length, touches[0].surface, touches[0].link],
    [true, 1, 1, 2],
  );
  assertClose(touches[0].impulse_y, 2 * GRAVITY * FRAME, 1e-12);
  assertClose(pivotImpulse[0], -GRAVITY * Math.tan(ANGLE) * FRAME, 1e-12);
  assert.throws(() => system.carryAmong(0, 0, FRAME, [{ ...FLOOR, normal: [0, 0] }]), /normal/);
  system.destroy();
});

test("a moving surface strikes a ball on a link", () => {
  const system = library.createSystem();
  system.state = { theta1: 0, theta2: 0, omega1: 0, omega2: 0 };
  const bat = { point: [-0.1, 0], normal: [1, 0], velocity: [3, 0], restitution: 0.5, radius: 0.1 };
  system.carryAmong(0, 0, 1e-6, [{ ...bat, place: { link: 2, at: 1 } }]);
  assertClose(system.points.tip.vx, 4.5, 1e-6);
  system.destroy();
});

test("each member has its own list of surfaces", () => {
  const system = library.createSystem();
  const row = [...Object.values(PROPPED), 0, 0];
  const crowd = { carried: Float64Array.of(...row, ...row) };
  const { touches, pivotImpulses } = system.ensemble.carryAmong(crowd, FRAME, [
    [],
    [CEILING, FLOOR],
  ]);
  assert.ok(touches[0].length === 0 && crowd.carried[2] < 0 && crowd.carried[8] === 0);
  assertClose(touches[1][0].impulse_y, 2 * GRAVITY * FRAME, 1e-12);
  assertClose(pivotImpulses[2], touches[1][0].impulse_x, 1e-12);
  assert.throws(() => system.ensemble.carryAmong(crowd, FRAME, [[]]), /needs 2/);
  system.destroy();
});
