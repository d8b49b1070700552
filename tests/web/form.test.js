// What the fields accept, and what they say.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  addressBecomes,
  assertSameRows,
  choose,
  downloadCsv,
  enter,
  reveal,
  visit,
} from "./browser.js";
import { ROOT, simulate } from "./support.js";

test("each parameter of the header has a field, and a key that dp-simulate agrees with", async (t) => {
  const header = readFileSync(join(ROOT, "include/dpend/model.h"), "utf8");
  const [parameters] = /DP_L1 = [^}]*/.exec(header);
  const flags = [...parameters.matchAll(/DP_(\w+) = \d/g)].map(([, name]) =>
    name.toLowerCase().replaceAll("_", "-"),
  );
  // The stops lie wide of the start, and the rotors' coupling is less than either rotor.
  const valueOf = (flag, index) =>
    ({ min: -4, max: 4 })[/min|max/.exec(flag)] ?? (90 - index) / 100;
  const query = `duration=1&${flags.map((flag, index) => `${flag}=${valueOf(flag, index)}`).join("&")}`;
  const page = await visit(t, query);
  assert.ok(flags.length >= 22);
  for (const flag of flags) assert.ok(await page.isVisible(`label[for=${flag}]`), flag);
  assertSameRows(await downloadCsv(page), simulate(query));
});

test("every bad field is marked at once", async (t) => {
  const page = await visit(t, "l1=0&m1=-1&m2=3&drag2=-2&tol=5&interval=x&members=1");
  const marked = await page.$$eval("[aria-invalid=true]", (boxes) => boxes.map(({ id }) => id));
  assert.deepEqual(marked.sort(), ["drag2", "interval", "l1", "m1", "members", "tol"]);
});

test("a value that spoils another is the one marked, and the setup stays", async (t) => {
  const page = await visit(t, "m2=2&method=rk4&damping-factor=0.999");
  await reveal(page, "meaning");
  await page.locator("#meaning", { hasText: /Damping factor = 0.999.*test for chaos/ }).waitFor();
  await choose(page, "method", "taylor");
  assert.match(await page.textContent("#method-message"), /needs a fixed-step/);
  await enter(page, "damping-factor", "1");
  await addressBecomes(page, "m2=2&method=taylor");
});

test("a field takes the unit that stands beside it", async (t) => {
  const page = await visit(t, "duration=1");
  const entries = { l1: "1.5 m", m2: "2 kg", i1: "0.1 kg m^2", gravity: "3 m/s²", torque1: "1 Nm" };
  for (const entry of Object.entries(entries)) await enter(page, ...entry);
  await addressBecomes(page, "duration=1&l1=1.5&m2=2&i1=0.1&gravity=3&torque1=1");
  await enter(page, "l1", "2 kg");
  assert.match(await page.textContent("#l1-message"), /^Length l₁ must be a number, in m,/);
});

test("a setting that does nothing says what it needs", async (t) => {
  const page = await visit(t, "bz=2&duration=1");
  assert.equal(await page.textContent("#bz-message"), "This does nothing without Charge q₂.");
  assert.equal(await page.getAttribute("#bz", "aria-invalid"), "false");
  await enter(page, "charge2", "1");
  assert.equal(await page.textContent("#bz-message"), "");
});
