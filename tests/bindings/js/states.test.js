// A cart and a formula's states, against the reference table.

import assert from "node:assert/strict";
import { test } from "node:test";
import { referenceTable } from "../../web/support.js";
import { assertClose, library } from "./support.js";

const START = [1, 0.5, 0.1, -0.2, 0.3, 0.4, 0.7];
const numbers = (text) => text.split(" ").map(Number);

function assertAllClose(actual, expected, tolerance, what) {
  assert.equal(actual.length, expected.length, what);
  expected.forEach((value, index) => assertClose(actual[index], value, tolerance, what));
}

function wide(forces = "") {
  const system = library.createSystem();
  system.setParameter("cart_mass", 2);
  system.formula = `z' = theta1 - z; ${forces}`;
  system.rows.set(START);
  return system;
}

test("every row of states.csv", () => {
  for (const row of referenceTable("states.csv")) {
    const system = library.createSystem();
    if (row.case === "cost") system.shape = "links";
    const listed = [...(row.model || "").matchAll(/(\w+)=(\S+)/g)];
    system.setParameters(Object.fromEntries(listed.map(([, name, x]) => [name, Number(x)])));
    system.formula = row.formula || "";
    system.rows.set(numbers(row.start));
    assert.deepEqual(system.rows.names, row.names.split(" "));
    const members = {
      starts: Float64Array.from(system.rows.get()),
      width: system.rows.names.length,
    };
    const found = row.by
      ? system.ensemble.sensitivities(members, [row.t], [row.by]).derivatives
      : system.ensemble.advance(members, row.t).ends;
    assertAllClose(found, numbers(row.values), row.allowed, row.case);
    if (!row.by) assert.deepEqual(system.rows.sample([row.t]), [Array.from(found)]);
  }
});

test("four numbers do not stand in for a row", () => {
  const system = wide();
  assert.throws(() => system.ensemble.advance({ starts: new Float64Array(28) }, 1), /cart/);
  assert.throws(() => system.rows.set([0, 0, 0, 0]), /cart/);
  assert.throws(() => system.energyOf(system.state), /cart/);
  assert.throws(() => system.analysis.derivative(0, [0, 0, 0, 0]), /array of 7/);
});

test("observables and the linearisation", () => {
  const system = wide();
  const { converted, energy, momentum } = system.rows.observe(START);
  assert.deepEqual([energy, converted], [system.energy, system.rows.get("hamiltonian")]);
  assertClose(converted[5], momentum.linear_x, 1e-14);
  const { a, b } = system.rows.linearisation(0, START, ["cart_force"]);
  assert.deepEqual(a[6], [1, 0, 0, 0, 0, 0, -1]);
  const before = system.analysis.derivative(0, START);
  system.setParameter("cart_force", 1);
  const change = system.analysis.derivative(0, START).map((rate, index) => rate - before[index]);
  assertAllClose(b.flat(), change, 1e-13);
});

test("callbacks and a method of one's own see whole rows", () => {
  const system = wide();
  system.addForce((t, state, row) => ({ q1: row[6] - row[4] + 7 - row.length }));
  system.addFunctionEvent((t, state, row) => row[4] - 0.35);
  const attempt = (step) => {
    const slope = step.derivative(step.t, step.y);
    const middle = step.y.map((y, index) => y + (step.h / 2) * slope[index]);
    step.change = step.derivative(step.t + step.h / 2, middle).map((rate) => step.h * rate);
  };
  system.setIntegrator({ attempt });
  assert.throws(() => system.advanceTo(1), /takes_rows/);
  system.setIntegrator({ attempt, takesRows: true });
  assert.equal(system.advanceTo(1), false);
  assertClose(system.rows.get()[4], 0.35, 1e-12);
  assertAllClose(
    system.rows.get(),
    wide("torque1 = z - cart_x").rows.sample([system.time])[0],
    1e-5,
  );
});

test("the chain rule over a rollout", () => {
  const [system, members] = [wide(), { starts: Float64Array.from(START), width: 7 }];
  const path = system.ensemble.linearise(members, { knots: [0, 0.2, 0.5] }, ["cart_force"]);
  const byStates = path.states.map((_, index) => Number(index === 20));
  const { byStarts } = system.ensemble.backpropagate(path, byStates);
  const { derivatives } = system.ensemble.sensitivities(members, [0.5], system.rows.names);
  assertAllClose(byStarts, derivatives.slice(-7), 1e-12);
});
