// The page acts on what was last asked for, and never loses a setup. It runs in Firefox too.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressBecomes,
  assertSameRows,
  centreOf,
  downloadCsv,
  enter,
  pick,
  reveal,
  settled,
  type,
  visit,
} from "./browser.js";
import { simulate } from "./support.js";

/** A page whose runs take hours, so that whatever it shows cannot have come from a solution. */
async function visitBusy(t) {
  const page = await visit(t, "method=gauss8&duration=1");
  await type(page, "dt", "1e-9");
  await page.locator("#status", { hasText: "%" }).waitFor();
  return page;
}

async function angleOf(page, bob) {
  return Number(await page.getAttribute(bob, "aria-valuenow"));
}

test("a download holds the run that was just typed", async (t) => {
  const page = await visit(t);
  await page.fill("#duration", "60");
  assertSameRows(await downloadCsv(page), simulate("duration=60"));
});

test("the bobs follow keys, drags and the map before their run is solved", async (t) => {
  const page = await visitBusy(t);
  await page.focus("#bob1");
  for (let press = 0; press < 10; press++) await page.keyboard.press("ArrowRight");
  assert.equal(await page.inputValue("#theta1"), "130");
  assert.equal(await angleOf(page, "#bob1"), 130);

  const [pivot, bob] = [await centreOf(page, "#animation"), await centreOf(page, "#bob1")];
  await page.mouse.move(bob.x, bob.y);
  await page.mouse.down();
  await page.mouse.move(pivot.x - 100, pivot.y, { steps: 3 });
  assert.ok(Math.abs((await angleOf(page, "#bob1")) + 90) < 1);
  await page.mouse.up();

  const { x, y, width } = await reveal(page, "flipmap");
  await page.mouse.click(x + 0.75 * width, y + 0.25 * width);
  for (const id of ["#bob1", "#bob2"]) assert.ok(Math.abs((await angleOf(page, id)) - 90) < 3);
  assert.equal(await page.textContent("#time"), "0.00 s");
  assert.equal(await page.getAttribute("body", "data-state"), "busy");
});

test("Undo cancels a run that takes too long", async (t) => {
  const page = await visitBusy(t);
  await page.click("#revert");
  await page.waitForSelector("body[data-state=ready]");
  assert.equal(await page.inputValue("#dt"), "0.001");
});

test("Back from a preset returns to the typed setup, and Forward to the preset", async (t) => {
  const page = await visit(t);
  await type(page, "m2", "3");
  await page.fill("#theta1", "45");
  await pick(page, "Beats");
  await page.evaluate(() => history.back());
  await addressBecomes(page, "theta1=45deg&m2=3");
  assertSameRows(await downloadCsv(page), simulate("theta1=45deg&m2=3"));
  assert.equal(await page.inputValue("#m2"), "3");
  await page.evaluate(() => history.forward());
  await page
    .locator("#presets [aria-current=true]", { hasText: "Beats" })
    .waitFor({ state: "attached" });
  assert.equal(await page.inputValue("#m1"), "10");
});

test("Undo takes back a bad value alone, whether typed or in a link", async (t) => {
  const good = "theta1=50deg&l1=2&m2=3";
  const page = await visit(t, "m1=4");
  for (const entry of Object.entries({ m1: "-1", theta1: "50", l1: "2", m2: "3" })) {
    await enter(page, ...entry);
  }
  await page.click("#revert");
  assert.equal(await page.inputValue("#m1"), "4");
  assertSameRows(await downloadCsv(page), simulate(`${good}&m1=4`));

  const linked = await visit(t, `${good}&m1=-1`);
  await linked.click("#revert");
  await addressBecomes(linked, good);
  assert.equal(await linked.getAttribute("body", "data-state"), "ready");
});

test("a slip on the empty stage does nothing, and a drag is undone in one step", async (t) => {
  const page = await visit(t, "theta1=0.123456");
  const drag = async ({ x, y }, distance) => {
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + distance, y, { steps: 4 });
    await page.mouse.up();
    await settled(page);
  };
  const stage = await page.locator("#animation").boundingBox();
  await drag({ x: stage.x + 30, y: stage.y + stage.height - 30 }, 8);
  assert.ok(await page.isDisabled("#revert"));
  await drag(await centreOf(page, "#bob1"), 60);
  assert.ok(Number(await page.inputValue("#theta1")) > 20);
  await page.click("#revert");
  await addressBecomes(page, "theta1=0.123456");
  assert.ok(await page.isDisabled("#revert"));
});

test("an arrow in mid-run turns one start angle, and keeps the other's digits", async (t) => {
  const page = await visit(t, "theta2=0.123456");
  await page.fill("#scrub", "300");
  await page.click("#play");
  await page.press("#bob1", "ArrowLeft");
  await addressBecomes(page, "theta1=119deg&theta2=0.123456");
});

test("a click on the map plays the pixel that the reading names", async (t) => {
  const page = await visit(t, "duration=0.1", { viewport: { width: 1280, height: 800 } });
  const { x, y, width } = await reveal(page, "flipmap");
  for (let click = 0; click < 8; click++) {
    await page.mouse.move(x + 0.3 * width + 7.7 * click, y + 0.4 * width + 5.3 * click);
    const [, ...named] = /= (\S+)°.*= (\S+)°/.exec(await page.textContent("#flipmap-reading"));
    await page.mouse.down();
    await page.mouse.up();
    assert.deepEqual([await page.inputValue("#theta1"), await page.inputValue("#theta2")], named);
  }
});
