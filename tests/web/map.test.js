// The flip map: its pixels, its zoom and its axes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { centreOf, enter, filled, reveal, settled, visit } from "./browser.js";
import { referenceTable, simulate } from "./support.js";

const NEVER = [0x10, 0x17, 0x28, 0xff];

/** In the whole map, whose 361 cells run from -180° to 180°. */
function colourAt(page, theta1, theta2) {
  return page.$eval(
    "#flipmap",
    (map, [x, y]) => [
      ...map.getContext("2d").getImageData(x * map.width, y * map.height, 1, 1).data,
    ],
    [(180.5 + theta1) / 361, (180.5 - theta2) / 361],
  );
}

async function reading(page) {
  const [, ...angles] = /= (\S+)°.*= (\S+)°/.exec(await page.textContent("#flipmap-reading"));
  return angles.map(Number);
}

async function assertReadsFlipOfRun(page) {
  const time = simulate(new URL(page.url()).search, "--stop-at-flip").at(-1).t;
  const text = await page.textContent("#flipmap-reading");
  assert.ok(text.endsWith(`flips at ${Number(time.toPrecision(4))} s`), text);
}

test("the map fills in by stages, and a click plays that pixel's trajectory", async (t) => {
  const page = await visit(t, "duration=3");
  assert.equal((await colourAt(page, 20, 30))[3], 0, "an unknown pixel is clear");
  assert.match(await page.textContent("#flipmap-reading"), /not computed yet/);
  await page.$eval("#flipmap-note", (progress) => {
    window.stages = new Set();
    const note = () => window.stages.add(progress.textContent);
    new MutationObserver(note).observe(progress, { childList: true });
  });
  const { width } = await filled(page, "flipmap");
  assert.ok((await page.evaluate(() => window.stages.size)) > 20);
  const flip = referenceTable("events.csv").find(({ event }) => event === "flip");
  assert.match(await page.textContent("#flipmap-reading"), new RegExp(`at ${flip.t.toFixed(3)} s`));
  assert.deepEqual(await colourAt(page, 20, 30), NEVER);
  assert.notDeepEqual(await colourAt(page, 120, -30), NEVER);

  await page.click("#flipmap", { position: { x: width / 6, y: (5 / 12) * width } });
  await settled(page);
  await page.waitForURL(/theta1=-1(19|20|21)deg&theta2=(29|30|31)deg&duration=3$/);
  await assertReadsFlipOfRun(page);
  assert.equal(await page.textContent("#play"), "Pause");
  assert.equal(await page.getAttribute("#flipmap", "aria-busy"), "false");

  await enter(page, "gravity", "0");
  await filled(page, "flipmap");
  assert.deepEqual(await colourAt(page, 120, -30), NEVER);
});

test("the map zooms and pans, and its axes name what is under them", async (t) => {
  const page = await visit(t, "theta1=-60deg&theta2=170deg&duration=0.8");
  const { width } = await reveal(page, "flipmap");
  for (let click = 0; click < 10; click++) await page.click("#flipmap-in");
  await settled(page);
  const span = 361 / 2 ** 10;
  const middle = await centreOf(page, "#flipmap");
  await page.mouse.move(middle.x, middle.y);
  const before = await reading(page);
  await page.mouse.down();
  await page.mouse.move(middle.x + width / 4, middle.y, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(middle.x, middle.y);
  const after = await reading(page);
  assert.ok(Math.abs(before[0] - after[0] - span / 4) < span / 100);
  assert.equal(after[1], before[1]);
  assert.equal(await page.inputValue("#theta1"), "-60", "a pan chooses nothing");

  await settled(page);
  for (const [axis, name] of ["across", "up"].entries()) {
    const label = `#flipmap ~ .${name} span >> nth=1`;
    const { x, y } = await centreOf(page, label);
    await page.mouse.move(axis ? middle.x : x, axis ? y : middle.y);
    const value = Number(await page.textContent(label));
    assert.ok(Math.abs((await reading(page))[axis] - value) < span / 100);
  }
  await page.mouse.click(middle.x + 11, middle.y + 7);
  await page.waitForURL(/theta1=-\d+\.\d{1,3}deg/);
  await page.locator("#flipmap-reading", { hasText: "flips" }).waitFor();
  await assertReadsFlipOfRun(page);

  await page.mouse.wheel(0, 30_000);
  await page.waitForSelector("#flipmap:not(.zoomed)");
});

test("the map has a worker for each core, once it is in sight", async (t) => {
  const page = await visit(t, "duration=0.1");
  const count = page.workers().length;
  await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 7 }));
  await filled(page, "flipmap");
  assert.ok(page.workers().length >= count + 7);
});

test("a start at 180° is marked on the map", async (t) => {
  const page = await visit(t, "theta1=180deg&theta2=-180deg&duration=0.1");
  const { x, y, width } = await reveal(page, "flipmap");
  const marker = await centreOf(page, "#flipmap ~ .start");
  for (const offset of [marker.x - x, marker.y - y])
    assert.ok(offset > width - 2 && offset < width);
  assert.deepEqual(await reading(page), [180, -180]);
});
