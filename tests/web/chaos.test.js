// The fan, the Lyapunov verdict and the flip map.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addressBecomes, enter, numberIn, settled, visit } from "./browser.js";
import { referenceTable, simulate } from "./support.js";

const NEVER = [0x10, 0x17, 0x28, 0xff];

function mapColour(page, theta1, theta2) {
  return page.$eval(
    "#flipmap",
    (map, [x, y]) => [...map.getContext("2d").getImageData(x, y, 1, 1).data],
    [theta1 + 179, 179 - theta2],
  );
}

test("the verdict, exponent and horizons follow the start", async (t) => {
  const page = await visit(t, "spread=1e-6&duration=1");
  await page.waitForSelector("#verdict[aria-busy=false]");
  const { largest } = referenceTable("lyapunov.csv").find((row) => row.case === "default");
  const exponent = await numberIn(page, "#exponent");
  assert.equal(await page.textContent("#verdict"), "chaotic");
  // The table's allowance is for 10,000 s. Five times less averaging scatters sqrt(5) times more.
  assert.ok(Math.abs(exponent - largest) < 0.05 * Math.sqrt(5));
  assert.ok(Math.abs((await numberIn(page, "#horizon")) * exponent - Math.log(1e6)) < 0.15);
  assert.ok((await numberIn(page, "#rounding-horizon")) > 30);

  await enter(page, "theta1", "0");
  await enter(page, "theta2", "120");
  await page.waitForSelector("#verdict[aria-busy=false]");
  assert.equal(await page.textContent("#verdict"), "regular");
  assert.equal(await page.textContent("#horizon"), "no limit");
});

test("the fan opens for a chaotic start, and stays shut for a gentle one", async (t) => {
  const page = await visit(t, "duration=15&spread=0.01deg");
  const inkAtEnd = async () => {
    await page.waitForSelector("#fan[aria-busy=false]");
    await page.fill("#scrub", "1500");
    return page.$eval("#fan", (fan) => {
      const { data } = fan.getContext("2d").getImageData(0, 0, fan.width, fan.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel !== 0).length;
    });
  };
  const chaotic = await inkAtEnd();
  await enter(page, "theta1", "10");
  assert.ok(chaotic > 5 * (await inkAtEnd()));
});

test("the map fills in by stages, and a click plays that pixel's trajectory", async (t) => {
  const page = await visit(t, "duration=3");
  await page.locator("#flipmap").scrollIntoViewIfNeeded();
  await page.waitForSelector("#flipmap[aria-busy=false]");
  const flip = referenceTable("events.csv").find(({ event }) => event === "flip");
  assert.match(await page.textContent("#map-reading"), new RegExp(`at ${flip.t.toFixed(3)} s`));
  assert.deepEqual(await mapColour(page, 20, 30), NEVER);
  assert.notDeepEqual(await mapColour(page, 120, -30), NEVER);

  const { width } = await page.locator("#flipmap").boundingBox();
  await page.click("#flipmap", { position: { x: width / 6, y: (5 / 12) * width } });
  await settled(page);
  await page.waitForURL(/theta1=-1(19|20|21)deg&theta2=(29|30|31)deg&duration=3$/);
  const query = new URL(page.url()).search.slice(1);
  const time = simulate(query, "--stop-at-flip").at(-1).t;
  assert.ok(time < 3);
  assert.ok((await page.textContent("#map-reading")).endsWith(`${Number(time.toPrecision(4))} s`));
  assert.equal(await page.textContent("#play"), "Pause");
  assert.equal(await page.getAttribute("#flipmap", "aria-busy"), "false");

  await page.$eval("#map-progress", (progress) => {
    window.stages = new Set();
    const note = () => window.stages.add(progress.textContent);
    new MutationObserver(note).observe(progress, { childList: true });
  });
  await enter(page, "gravity", "0");
  await addressBecomes(page, `${query}&gravity=0`);
  await page.locator("#flipmap").scrollIntoViewIfNeeded();
  await page.waitForSelector("#flipmap[aria-busy=false]");
  assert.deepEqual(await mapColour(page, 120, -30), NEVER);
  assert.ok((await page.evaluate(() => window.stages.size)) > 20);
});
