// The address and the CSV: a link gives dp-simulate's bits, now and in later versions.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressBecomes,
  assertSameRows,
  choose,
  downloadCsv,
  enter,
  pick,
  settled,
  visit,
} from "./browser.js";
import { referenceTable, simulate } from "./support.js";

// Made by version 1.0. Never edit these: people have saved links like them.
const FROZEN_LINK =
  "theta1=100deg&theta2=-0.25&omega1=30deg&omega2=-1&duration=3&model=rods&l1=1.2&l2=0.8&m1=1.5" +
  "&m2=2&c1=0.7&c2=0.3&i1=0.2&i2=0.1&gravity=9.81&drag1=0.05&drag2=0.02&wind-force=1.5" +
  "&wind-angle=20deg&bz=0.5&charge1=1&charge2=-2&friction1=0.01&friction2=0.03&torque1=0.2" +
  "&torque2=-0.1&pivot-ax=0.3&pivot-ay=-0.4&method=rk4&formulation=hamiltonian&tol=1e-9&dt=0.002" +
  "&damping-factor=0.9999&crawl-limit=1e5&interval=0.05";
const FROZEN_FAN = "members=5&spread=1e-6";
const FROZEN_DEFAULTS =
  "theta1=120deg&theta2=-30deg&omega1=0&omega2=0&duration=10&model=point-masses&l1=1&l2=1&m1=1" +
  "&m2=1&gravity=9.80665&drag1=0&drag2=0&wind-force=0&wind-angle=0&bz=0&charge1=0&charge2=0" +
  "&friction1=0&friction2=0&torque1=0&torque2=0&pivot-ax=0&pivot-ay=0&method=auto" +
  "&formulation=lagrangian&tol=2.2e-16&dt=0.001&damping-factor=1&crawl-limit=2e6&interval=0.01";

// Made by version 1.1. Never edit these either.
const FROZEN_JOINTS =
  "theta1=50deg&theta2=0.25&duration=3&pivot-vx=1&pivot-vy=-0.5&drag2=0.1&spring1=6&spring2=2.5" +
  "&rest1=20deg&rest2=-0.7&armature1=0.37&armature2=0.36&armature12=-0.06&dry1=0.4&dry2=0.2" +
  "&min1=-30deg&min2=-1.2&max1=2&max2=40deg&restitution=0.4";
const FROZEN_FORMULA =
  "formula=a+%3D+4%3B+w+%3D+2+%23+%CE%B8%0Atorque1+%3D+a*sin%28w*t+%2B+1e%2B0%29";
const FROZEN_VIEWS = "period=1.5&map=lyapunov";

// Made by version 1.2. Never edit these either.
const FROZEN_CART =
  "duration=3&cart-mass=2&cart-force=0.5&cart-friction=0.3&cart-spring=1.5&cart-dry=0.4" +
  "&cart-min=-0.3&cart-max=0.2&restitution=0.6&cart-x=-0.1&cart-v=0.3";
const FROZEN_STATES =
  "formula=f%27+%3D+5*%28cos%28t%29+-+f%29%3B+cart_force+%3D+f%3B+potential+%3D+theta2%5E2&v=2";

test("a 1.2 link with every new key still replays", async (t) => {
  const page = await visit(t, `${FROZEN_CART}&${FROZEN_STATES}`);
  const formula = "f' = 5*(cos(t) - f); cart_force = f; potential = theta2^2";
  assert.equal(await page.textContent("#notice"), "");
  assertSameRows(await downloadCsv(page), simulate(FROZEN_CART, "--formula", formula));
});

test("a 1.1 link with every new key still replays", async (t) => {
  const page = await visit(t, `${FROZEN_JOINTS}&${FROZEN_FORMULA}&${FROZEN_VIEWS}`);
  const formula = "a = 4; w = 2 # θ\ntorque1 = a*sin(w*t + 1e+0)";
  assert.equal(await page.textContent("#notice"), "");
  const shown = await Promise.all(["#formula", "#period", "#map"].map((id) => page.inputValue(id)));
  assert.deepEqual(shown, [formula, "1.5", "lyapunov"]);
  assertSameRows(await downloadCsv(page), simulate(FROZEN_JOINTS, "--formula", formula));
});

test("a 1.0 link with every key still replays", async (t) => {
  const page = await visit(t, `v=1&${FROZEN_LINK}&${FROZEN_FAN}`);
  assert.equal(await page.textContent("#notice"), "");
  assert.equal(await page.inputValue("#members"), "5");
  assertSameRows(await downloadCsv(page), simulate(FROZEN_LINK));
});

test("missing keys still mean the 1.0 defaults, whatever was visited before", async (t) => {
  const page = await visit(t, FROZEN_LINK);
  await page.goto(page.url().split("?")[0]);
  await settled(page);
  const rows = await downloadCsv(page);
  assertSameRows(rows, simulate(FROZEN_DEFAULTS));
  const reference = referenceTable("trajectories.csv").find((row) => row.t === 5);
  assert.ok(Math.abs(rows[500].theta2 - reference.theta2) <= reference.tol_theta);
});

for (const query of [
  "theta1=60deg&theta2=0&m2=2",
  "theta1=179.3°&theta2=-33.3deg&omega2=77.7deg&duration=60&interval=0.7",
  "model=rods&l2=0.6&i1=0.3&method=dop853&formulation=hamiltonian&tol=1e-10&drag2=0.1",
  "method=gauss4&bz=2&charge2=1&wind-force=1&duration=0.07",
  "Theta1=−75º&omega1=45deg/s&wind_force=2&model=Rods&duration=2.5s&interval=30ms",
  "duration=-2.005",
  "duration=0",
]) {
  test(`the CSV equals dp-simulate's: ${query}`, async (t) => {
    assertSameRows(await downloadCsv(await visit(t, query)), simulate(query));
  });
}

test("edits go into the address, which replays them", async (t) => {
  const page = await visit(t, "theta2=2.0000000001");
  assert.equal(await page.inputValue("#theta2"), "114.5916");
  await enter(page, "theta1", " −61.5° ");
  await enter(page, "omega1", "2 rad/s");
  await enter(page, "m2", "2e+0");
  await choose(page, "method", "gauss8");
  const query = "theta1=-61.5deg&theta2=2.0000000001&omega1=2&m2=2e%2B0&method=gauss8";
  await addressBecomes(page, query);
  const rows = await downloadCsv(page);
  assertSameRows(rows, simulate(query));
  await page.goto(page.url().replace("%2B", "+"));
  await settled(page);
  assertSameRows(await downloadCsv(page), rows);
});

test("each preset is a link that dp-simulate agrees with", async (t) => {
  const page = await visit(t);
  const links = await page.locator("#presets a").all();
  assert.ok(links.length >= 4);
  for (const link of links) {
    const query = (await link.getAttribute("href")).slice(1);
    await pick(page, await link.textContent());
    await settled(page);
    await addressBecomes(page, query);
    assert.equal(await link.getAttribute("aria-current"), "true");
    assertSameRows(await downloadCsv(page), simulate(query));
  }
});

test("text from the address stays text", async (t) => {
  const markup = "<b id=injected>x</b>";
  const text = encodeURIComponent(markup);
  const page = await visit(t, `m1=${text}&method=${text}&model=${text}&${text}=1&constructor=1`);
  assert.equal(await page.inputValue("#m1"), markup);
  for (const selector of ["#m1-message", "#model-message", "#notice", "#status"]) {
    assert.ok((await page.textContent(selector)).includes(markup), selector);
  }
  assert.match(await page.textContent("#notice"), /"constructor"/);
  assert.equal(await page.locator("#injected").count(), 0);
});

test("a link from a later format is not misread", async (t) => {
  const page = await visit(t, "v=3&m2=5");
  assert.match(await page.textContent("#notice"), /format "3"/);
  assert.equal(await page.inputValue("#m2"), "1");
  assert.ok(page.url().endsWith("?v=3&m2=5"));
});

test("the cart's words are plain names in a link of format 1", async (t) => {
  const text = (x, force) =>
    `formula=${encodeURIComponent(`${x} = sin(t); ${force} = 2*${x}; torque1 = ${force}`)}`;
  const page = await visit(t, text("cart_x", "cart_force"));
  assertSameRows(await downloadCsv(page), simulate(text("a", "b")));
});

test("potential is a plain name in a link of format 1, and a force in format 2", async (t) => {
  const text = (name) => `formula=${encodeURIComponent(`${name} = 3*theta1^2; torque2 = t/9`)}`;
  const old = await visit(t, text("potential"));
  assertSameRows(await downloadCsv(old), simulate(text("own_value")));
  const page = await visit(t, `${text("potential")}&v=2`);
  assertSameRows(await downloadCsv(page), simulate(text("potential")));
  assert.match(page.url(), /v=2/);
});
