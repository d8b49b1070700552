// The page keeps what the user does, with real keys and real touches.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressBecomes,
  assertSameRows,
  centreOf,
  downloadCsv,
  enter,
  isInSight,
  numberIn,
  pick,
  retype,
  settled,
  swipe,
  unfold,
  visit,
} from "./browser.js";
import { simulate } from "./support.js";

const PHONE = { viewport: { width: 375, height: 600 }, hasTouch: true, isMobile: true };

function marked(page) {
  return page.$$eval("[aria-invalid=true]", (boxes) => boxes.map(({ id }) => id));
}

async function submit(page, flag, text) {
  await retype(page, flag, text);
  await page.keyboard.press("Enter");
  await settled(page);
}

async function drag(page, from, ...path) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  for (const { x, y } of path) await page.mouse.move(x, y, { steps: 4 });
  await page.mouse.up();
  await settled(page);
}

test("a space in the formula is a space", async (t) => {
  const page = await visit(t, "duration=1");
  await retype(page, "formula", "torque1 = 2 * t");
  assert.equal(await page.inputValue("#formula"), "torque1 = 2 * t");
  assert.equal(await page.textContent("#play"), "Play");
});

test("a value that fails while solving stays the only one refused", async (t) => {
  const page = await visit(t);
  await pick(page, "Coarse RK4");
  await settled(page);
  for (const entry of Object.entries({ m2: "50", l1: "1.5", theta1: "100" })) {
    await submit(page, ...entry);
    assert.deepEqual(await marked(page), ["m2"]);
  }
  const good = "theta1=100deg&duration=30&l1=1.5&method=rk4&dt=0.02";
  assertSameRows(await downloadCsv(page), simulate(good));
  await page.click("#revert");
  await addressBecomes(page, good);
  assert.deepEqual([await marked(page), await page.inputValue("#m2")], [[], "1"]);
});

test("a link runs all of its values but those that fail while solving", async (t) => {
  const page = await visit(t, "duration=2&m2=2&l1=1.5&gravity=1e40&torque1=1e50");
  assert.deepEqual((await marked(page)).sort(), ["gravity", "torque1"]);
  assertSameRows(await downloadCsv(page), simulate("duration=2&m2=2&l1=1.5"));
});

test("the first digits of a refused number do not stay applied", async (t) => {
  const page = await visit(t, "duration=1&l1=2");
  await retype(page, "l1", "1");
  await addressBecomes(page, "duration=1");
  await page.keyboard.type(",5");
  await page.waitForSelector("body[data-state=refused]");
  await addressBecomes(page, "duration=1&l1=2");
  assertSameRows(await downloadCsv(page), simulate("duration=1&l1=2"));
});

test("a finger on a slider scrolls the page, or slides it, but never both", async (t) => {
  const page = await visit(t, "duration=1", PHONE);
  const slider = ".field:has(#theta1) [type=range]";
  const stroke = async (across, down) => {
    await page.$eval(slider, (each) => each.scrollIntoView({ block: "center" }));
    const { x, y } = await centreOf(page, slider);
    await swipe(
      page,
      [0, 1, 2, 3, 4].map((n) => ({ x: x - 20 + n * across, y: y + n * down })),
    );
    await settled(page);
    return [await page.inputValue("#theta1"), await page.inputValue(slider)];
  };
  assert.ok(Number((await stroke(-8, 1))[0]) < -90);
  await enter(page, "theta1", "120");
  const before = await centreOf(page, slider);
  assert.deepEqual(await stroke(1, -30), ["120", "120"]);
  assert.ok((await centreOf(page, slider)).y < before.y);
});

test("a tap on a slider sets it", async (t) => {
  const page = await visit(t, "duration=1", PHONE);
  await page.tap(".field:has(#theta1) [type=range]");
  await page.waitForURL(/theta1=-?\d(deg|&)/);
});

test("a double click on Undo stays on the page", async (t) => {
  const page = await visit(t, "duration=1");
  await submit(page, "m2", "3");
  await page.dblclick("#revert");
  await addressBecomes(page, "duration=1");
  await settled(page);
  assert.equal(await page.inputValue("#m2"), "1");
});

test("a drag over the top does not wind a spring", async (t) => {
  const page = await visit(t, "theta1=150deg&theta2=170deg&duration=1&spring2=10");
  const tip = await centreOf(page, "#bob2");
  await drag(page, tip, { x: tip.x - 160, y: tip.y + 10 });
  const [{ theta1, theta2 }] = await downloadCsv(page);
  assert.ok(Math.sin(theta2) < 0 && Math.abs(theta2 - theta1) < 1.5);
  assert.ok((await numberIn(page, "#total-energy")) < 40);
});

for (const side of [-1, 1]) {
  test(`a straight leg's foot follows the pointer inward, on side ${side}`, async (t) => {
    const page = await visit(t, "theta1=0&theta2=0&duration=1&model=rods&min2=-140deg&max2=0");
    const foot = await centreOf(page, "#bob2");
    const target = { x: foot.x + 30 * side, y: foot.y - 50 };
    await drag(page, foot, target);
    const { x, y } = await centreOf(page, "#bob2");
    assert.ok(Math.hypot(x - target.x, y - target.y) < 2);
  });
}

test("a formula's slider comes back from a value that fails", async (t) => {
  const page = await visit(t, "duration=1&formula=T=2;torque1=sin(t/T)");
  const slider = page.getByLabel("T", { exact: true });
  await slider.click();
  await page.keyboard.press("Home");
  await page.waitForSelector("body[data-state=refused]");
  await slider.click();
  await page.waitForURL(/formula=T%3D[23]/);
  await page.waitForSelector("body[data-state=ready]");
});

test("a formula's slider can be grabbed just after typing", async (t) => {
  const page = await visit(t, "duration=1&formula=amplitude_of_drive=2;torque1=amplitude_of_drive");
  const label = await page.$eval("#knobs label", (each) => each.scrollWidth - each.clientWidth);
  assert.equal(label, 0, "its name is whole");
  await page.click("#formula");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("*t");
  const from = await centreOf(page, "#knobs input");
  await drag(page, from, { x: from.x + 200, y: from.y });
  assert.equal(
    await page.inputValue("#formula"),
    "amplitude_of_drive=6;torque1=amplitude_of_drive*t",
  );
});

test("a typo's mark is in sight", async (t) => {
  const page = await visit(t, "duration=1", { viewport: { width: 1280, height: 800 } });
  await retype(page, "formula", "a = 1\nb = 2\ntorque1 = a*b*thetha1");
  await page.waitForSelector("body[data-state=refused]");
  await settled(page);
  assert.ok(await isInSight(page, "#formula-excerpt mark"));
});

test("fields take centimetres and grams, and speak of stops in degrees", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0&duration=1&min1=-20deg");
  await submit(page, "l1", "150 cm");
  await submit(page, "m2", "500 g");
  await addressBecomes(page, "theta1=0&theta2=0&duration=1&l1=1.5&m2=0.5&min1=-20deg");
  await submit(page, "max1", "-30");
  assert.equal(
    await page.textContent("#max1-message"),
    "Pivot min = -20° is above Pivot max = -30°",
  );
  await unfold(page, "min1");
  const order = await page.$$eval("[id^=min][type], [id^=max][type]", (all) =>
    all.map(({ id }) => id),
  );
  assert.deepEqual(order, ["min1", "max1", "min2", "max2"]);
});
