// What the page says is so: of periods, horizons, stops, the cart and the true motion.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertSameRows,
  centreOf,
  downloadCsv,
  enter,
  filled,
  numberIn,
  pick,
  pixelsOf,
  retype,
  settled,
  visit,
} from "./browser.js";
import { simulate } from "./support.js";

const WHITE = 0xffffffff;
const STOP = 0xff7a5cff;
const TRUE_BOB = 0xffbbe07f;

test("a settled drive is as many dots as its period has", async (t) => {
  const query = "theta1=0&theta2=0&friction1=0.5&friction2=0.3&formula=torque1=6.2*sin(2*t)";
  const page = await visit(t, query);
  await filled(page, "section");
  const verdict = await page.textContent("#section-settled");
  const cycle = Number(/repeats every (\d+ )?period/.exec(verdict)[1] ?? 1);
  const rows = simulate(`${query}&duration=${2000 * Math.PI}&interval=${Math.PI}`).slice(-30);
  assert.equal(new Set(rows.map(({ omega2 }) => omega2.toFixed(3))).size, cycle);
  const { length } = await pixelsOf(page, "section", WHITE);
  assert.ok(length >= 4 * cycle && length <= 9 * cycle);
  await pick(page, "Driven chaos");
  await page.locator("#section-settled", { hasText: "does not repeat" }).waitFor();
});

test("the drive's period is the library's, or is asked for", async (t) => {
  const page = await visit(t, "duration=1&drag2=1&formula=a=100;w=0.5;torque1=a*sign(sin(w*t))/50");
  await filled(page, "section");
  assert.equal(await page.textContent("#section-period"), "12.5664 s");
  await retype(page, "formula", "torque1 = sin(t^2/50)");
  await page.locator("#section-warning", { hasText: "Drive period" }).waitFor();
});

test("a horizon is what was watched, and the verdict agrees with it", async (t) => {
  const page = await visit(t, "theta1=30deg&theta2=-30deg&duration=1");
  await filled(page, "verdict");
  assert.equal(await page.textContent("#verdict"), "regular");
  assert.ok(Math.abs((await numberIn(page, "#horizon")) - 485) < 2);
  assert.equal(await page.textContent("#rounding-horizon"), "over 1000 s");
  const damped = await visit(t, "theta1=150deg&theta2=90deg&drag1=0.1&drag2=0.1");
  await filled(damped, "verdict");
  assert.match(await damped.textContent("#verdict"), /at first/);
  assert.equal(await damped.textContent("#horizon"), "3.79 s");
});

test("while a run is solving, the results say that they are the previous one's", async (t) => {
  const page = await visit(t, "method=gauss8&duration=1");
  const labels = () =>
    page.$$eval(".results .card", (cards) =>
      cards.map((card) => getComputedStyle(card, "::after").content),
    );
  await retype(page, "dt", "1e-9");
  await page.locator("#status", { hasText: "%" }).waitFor();
  assert.ok((await labels()).every((label) => label === '"Previous run"'));
  await page.click("#revert");
  await page.waitForSelector("body[data-state=ready]");
  assert.ok((await labels()).every((label) => label === "none"));
});

test("a lone stop is not drawn where the link passes a turn away", async (t) => {
  const page = await visit(t, "theta1=60deg&theta2=0&duration=1&min1=0");
  assert.ok((await pixelsOf(page, "animation", STOP)).length > 0);
  await enter(page, "theta1", "350");
  assert.deepEqual(await pixelsOf(page, "animation", STOP), []);
});

test("a fan opens away from a stop, and the map names its start rates", async (t) => {
  const page = await visit(t, "theta1=100deg&omega2=90deg&duration=1&max1=100deg&spread=1deg");
  await filled(page, "fan");
  assert.match(await page.textContent("#fan-note"), /away from a stop/);
  const tips = await pixelsOf(page, "fan", 0);
  await enter(page, "spread", "0.001");
  await filled(page, "fan");
  assert.ok((await pixelsOf(page, "fan", 0)).length > tips.length + 1000);
  assert.match(await page.textContent("#map-start"), /Rate ω₂ = 90 °\/s/);
});

test("the energy is given from both zeros, on one line each", async (t) => {
  const page = await visit(t, "m2=100", { viewport: { width: 320, height: 640 } });
  const apart = (await numberIn(page, "#above-rest")) - (await numberIn(page, "#total-energy"));
  assert.ok(Math.abs(apart - 201 * 9.80665) < 1e-5);
  const fits = (all) =>
    all.every((each) => each.clientHeight < 25 && each.scrollWidth <= each.clientWidth);
  assert.ok(await page.$$eval(".readout dd", fits));
});

test("Kapitza's pivot shakes by its amplitude", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0&duration=1&formula=pivot_ay=-0.1*pi^2*cos(pi*t)");
  const [elbow, tip] = [await centreOf(page, "#bob1"), await centreOf(page, "#bob2")];
  await page.press("#scrub", "End");
  const later = await centreOf(page, "#bob1");
  assert.ok(Math.abs((later.y - elbow.y) / (tip.y - elbow.y) - 0.2) < 0.005);
});

test("the cart balances, and again after a push", async (t) => {
  const page = await visit(t, "", { viewport: { width: 375, height: 600 }, hasTouch: true });
  assert.ok(await page.isHidden("#pushes"));
  await pick(page, "Balancing");
  const isUpright = ({ y2, cart_x }) => y2 > 1.1999 && Math.abs(cart_x) < 1e-3;
  assert.ok(isUpright((await downloadCsv(page)).at(-1)));
  await page.press("#scrub", "End");
  await page.tap("#push-right");
  const rows = await downloadCsv(page);
  assert.ok(rows[0].cart_v > 0.1 && isUpright(rows.at(-1)));
  assertSameRows(rows, simulate(new URL(page.url()).search));
  await filled(page, "verdict");
  assert.match(await page.textContent("#meaning"), /does not take a cart/);
  await filled(page, "section");
  assert.match(await page.textContent("#section-warning"), /With a cart/);
});

test("each further state has a plot, and the map and the fan take them", async (t) => {
  const page = await visit(t, "duration=1&cart-mass=1&formula=z'=cart_x");
  const titles = () => page.locator("#traces figcaption b:visible").allTextContents();
  assert.deepEqual(await titles(), ["Angles", "Energy", "cart_x", "cart_v", "z"]);
  await filled(page, "fan");
  assert.equal(await page.textContent("#fan-note"), "");
  await enter(page, "duration", "0.1");
  await filled(page, "flipmap");
  assert.match(await page.textContent("#flipmap-reading"), /no flip in 0.1 s/);
  await pick(page, "Classic");
  await settled(page);
  assert.deepEqual(await titles(), ["Angles", "Energy"]);
});

test("the magnets have their section", async (t) => {
  const page = await visit(t);
  await pick(page, "Two magnets");
  await filled(page, "section");
  assert.equal(await page.textContent("#section-warning"), "");
  assert.ok((await pixelsOf(page, "section", WHITE)).length > 300);
});

test("the true motion, and the moment at which the computed one leaves it", async (t) => {
  const query = "duration=15&method=rk4&dt=0.02";
  const page = await visit(t, query);
  await page.getByLabel("Show the true motion").check();
  await page.click("#truth-moment");
  const truth = simulate(query, "--exact");
  const isOff = (row, n) =>
    ["theta1", "theta2"].some((name) => Math.abs(row[name] - truth[n][name]) > 0.1);
  assert.equal(await page.textContent("#time"), `${simulate(query).find(isOff).t.toFixed(2)} s`);
  assert.ok((await pixelsOf(page, "animation", TRUE_BOB)).length > 100);
  await enter(page, "dry1", "1");
  await page.locator("#truth-note", { hasText: /none to show.*dry friction/ }).waitFor();
  assert.deepEqual(await pixelsOf(page, "animation", TRUE_BOB), []);
});
