// What is in sight, on each kind of screen and in each theme.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isInSight, reveal, settled, unfold, visit } from "./browser.js";

const PHONE = { viewport: { width: 375, height: 600 }, hasTouch: true };
const SIDEWAYS = { viewport: { width: 667, height: 330 }, hasTouch: true };

test("the first screen has the pendulum and a few controls", async (t) => {
  const page = await visit(t, "", { viewport: { width: 1280, height: 800 } });
  assert.ok(await isInSight(page, ".stage"));
  assert.equal(await page.locator(".controls .field:visible").count(), 5);
  assert.ok(!(await isInSight(page, "#angles")));
});

test("on a phone, no bar covers the field being edited or its message", async (t) => {
  const page = await visit(t, "duration=1", PHONE);
  await unfold(page, "m1");
  await page.$eval("#m1", (box) => box.scrollIntoView({ block: "end" }));
  await page.fill("#m1", "-1");
  await page.waitForSelector("body[data-state=refused]");
  await settled(page);
  for (const id of ["#m1", "#m1-message", "#status"]) assert.ok(await isInSight(page, id), id);
});

for (const [name, screen] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  test(`on a phone held ${name}, the stage is whole and a tap on the map plays in sight`, async (t) => {
    const page = await visit(t, "duration=1", screen);
    for (const id of [".stage", "#play", "#download"]) assert.ok(await isInSight(page, id), id);
    await reveal(page, "flipmap");
    await page.$eval("#flipmap", (map) => map.scrollIntoView({ block: "end" }));
    await page.tap("#flipmap", { position: { x: 40, y: 80 } });
    await page.waitForURL(/theta1=-/);
    const stage = ".card:has(#flipmap) .inset canvas";
    assert.ok(await isInSight(page, stage));
    const first = await page.$eval(stage, (canvas) => canvas.toDataURL());
    await page.waitForFunction(
      ([id, old]) => document.querySelector(id).toDataURL() !== old,
      [stage, first],
    );
  });
}

test("two fingers zoom the map", async (t) => {
  const page = await visit(t, "duration=0.1", PHONE);
  const { x, y } = await reveal(page, "flipmap");
  const screen = await page.context().newCDPSession(page);
  for (const gap of [20, 40, 60, 80]) {
    const touchPoints = [-gap, gap].map((offset) => ({ x: x + 150 + offset, y: y + 150 }));
    const type = gap === 20 ? "touchStart" : "touchMove";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForSelector("#flipmap.zoomed");
  assert.ok(page.url().endsWith("?duration=0.1"));
});

test("tabbing through the form leaves the results where they are", async (t) => {
  const page = await visit(t, "duration=1");
  await page.$$eval(".controls details", (groups) =>
    groups.forEach((group) => (group.open = true)),
  );
  const before = await page.locator(".stage").boundingBox();
  await page.focus("#theta1");
  const last = page.locator(".controls input").last();
  while (await last.evaluate((box) => box !== document.activeElement))
    await page.keyboard.press("Tab");
  assert.deepEqual(await page.locator(".stage").boundingBox(), before);
});

test("the theme follows the system, in the charts too", async (t) => {
  const page = await visit(t, "duration=1", { colorScheme: "light" });
  const look = () =>
    page.$eval("#angles canvas", (chart) => {
      const red = (colour) => Number(/\d+/.exec(colour));
      const { color, backgroundColor } = getComputedStyle(chart.closest(".card"));
      return { ink: red(color), card: red(backgroundColor), picture: chart.toDataURL() };
    });
  const light = await look();
  await page.emulateMedia({ colorScheme: "dark" });
  await settled(page);
  await settled(page);
  const dark = await look();
  assert.ok(light.card - light.ink > 150 && dark.ink - dark.card > 150);
  assert.ok(dark.picture !== light.picture);
});
