// Each case of tests/bindings/common/reference.c, which must give the same bits here.

import assert from "node:assert/strict";
import { test } from "node:test";
import { REFERENCE, assertSameAsC, library } from "./support.js";

const PROBE = { theta1: 0.5, theta2: -1.25, omega1: 2, omega2: -0.75 };

function forced() {
  const system = library.createSystem();
  system.shape = "rods";
  system.setParameters({ l2: 0.75, m1: 2, drag2: 0.125, wind_force: 0.5 });
  system.setParameters({ charge2: 1.5, bz: 0.25 });
  system.setParameter("torque1", -0.375);
  return system;
}

function finish(name, system, t) {
  assert.ok(system.advanceTo(t));
  assertSameAsC(name, system.state);
  system.destroy();
}

test("every method", () => {
  for (const method of library.methods) {
    const system = Object.assign(forced(), { method, formulation: "hamiltonian" });
    system.setOption("dt", 0.002);
    finish(method, system, 3);
  }
});

test("a force, an integrator and an impulse", () => {
  const [pushed, custom, struck] = [forced(), forced(), forced()];
  pushed.addForce((t, { theta1 }) => ({ q1: -0.5 * theta1, fx2: 0.25 * t, at2: 0.5 }));
  finish("force", pushed, 3);
  custom.setIntegrator({
    attempt(step) {
      const { t, h, y } = step;
      const middle = step.derivative(t, y).map((slope, v) => y[v] + (h / 2) * slope);
      step.change = step.derivative(t + h / 2, middle).map((slope) => h * slope);
    },
  });
  finish("integrator", custom, 1.0005);
  struck.applyImpulse(2, 0.5, 1, -2);
  finish("impulse", struck, -1);
});

test("events", () => {
  const [system, hits, action] = [library.createSystem(), [], "continue"];
  system.addAngleEvent(1, 0.25, { direction: "rising", action });
  system.addFlipEvent({ action });
  system.addFunctionEvent((_, s) => s.omega1 - s.omega2, { direction: "falling", action });
  system.setListener((hit) => hits.push([hit.t, hit.link, hit.direction === "rising" ? 1 : -1]));
  assert.ok(system.advanceTo(20));
  assertSameAsC("hits", hits);
});

test("observables", () => {
  const system = forced();
  system.setLedger(true);
  assertSameAsC("sample", system.sample(Float64Array.of(0.5, 1, 2)));
  for (const name of ["canonical", "energy", "momentum", "points", "ledger", "reactions"]) {
    assertSameAsC(name, system[name]);
  }
  assertSameAsC("poses", system.solveTip(0.5, -1).poses);
  assert.equal(system.energyVariation, REFERENCE.ledger[0]);
});

test("a snapshot saved in C continues here, and one saved here has the same bytes", () => {
  const [restored, saved] = [library.createSystem(), forced()];
  restored.restore(Uint8Array.from(REFERENCE.snapshot));
  finish("restored", restored, 5);
  saved.advanceTo(1);
  assertSameAsC("snapshot", saved.save());
});

test("chaos", () => {
  const { analysis } = forced();
  assertSameAsC("derivative", analysis.derivative(0, Object.values(PROBE), "hamiltonian"));
  assertSameAsC("jacobian", analysis.jacobian(0, Object.values(PROBE)));
  const { matrix, end } = analysis.transition(1, "hamiltonian");
  assertSameAsC("transition", matrix);
  assertSameAsC("transition_end", end);

  const plain = library.createSystem();
  const estimate = plain.createLyapunov();
  estimate.advanceTo(500);
  const { exponents, uncertainty, duration } = estimate.spectrum;
  assertSameAsC("spectrum", [exponents, uncertainty, duration]);
  assertSameAsC("horizon", estimate.horizon(1e-9, 0.125));
  assertSameAsC("section_start", plain.analysis.sectionStart(-10, 0.25, 0.5));
  assertSameAsC("section_bounds", plain.analysis.sectionBounds(-20));
});

test("control", () => {
  const { analysis } = forced();
  const { a, b } = analysis.linearisation(0, PROBE, [1.5, -0.5]);
  const { omega_squared, shapes, stable } = analysis.normalModes("down_up");
  assertSameAsC("mass", analysis.massMatrix(PROBE));
  assertSameAsC("bias", analysis.bias(0, PROBE));
  assertSameAsC("torques", analysis.inverseDynamics(0, PROBE, [1.5, -0.5]));
  assertSameAsC("a", a);
  assertSameAsC("b", b);
  assertSameAsC("modes", [omega_squared, shapes]);
  assert.equal(stable, false);
});

test("ensembles, also in place in part of a larger array", () => {
  const { ensemble } = library.createSystem();
  const starts = Float64Array.of(7, 0.25, 0, 0, 0, 2.5, 3, 0, 0, 3, -2, 1, 0).subarray(1);
  const values = Float64Array.of(0.5, 9, 1.5, 10, 2.5, 11);
  const members = { starts, varied: ["m2", "gravity"], values };
  assertSameAsC("ensemble_sample", ensemble.sample(members, [1, 2]).samples);
  assertSameAsC("ensemble_first_flip", ensemble.firstFlips(members, 20).times);
  assert.ok(ensemble.advance(members, 5, starts).complete);
  assertSameAsC("ensemble_advance", starts);
});
