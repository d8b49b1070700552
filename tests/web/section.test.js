// The Poincaré section, against the native dp-poincare.

import assert from "node:assert/strict";
import { test } from "node:test";
import { centreOf, downloadCsv, enter, filled, visit } from "./browser.js";
import { runProgram, simulate } from "./support.js";

const GENTLE = "theta1=30deg&theta2=0&duration=1";

/** Where a value falls on the screen, going by the first and last numbers of an axis. */
async function scaleOf(page, axis, coordinate) {
  const labels = [0, -1].map((index) => `#section ~ .${axis} span >> nth=${index}`);
  const [a, b] = await Promise.all(labels.map(async (id) => Number(await page.textContent(id))));
  const [from, to] = await Promise.all(labels.map((id) => centreOf(page, id)));
  return (value) =>
    from[coordinate] + ((to[coordinate] - from[coordinate]) * (value - a)) / (b - a);
}

test("a click starts an orbit of the run's energy, whose crossings are drawn", async (t) => {
  const page = await visit(t, GENTLE);
  const box = await filled(page, "section");
  const [xOf, yOf] = [await scaleOf(page, "across", "x"), await scaleOf(page, "up", "y")];

  await page.mouse.click(box.x + 5, box.y + 5);
  assert.match(await page.textContent("#section-reading"), /needs more energy/);
  assert.ok(page.url().endsWith(GENTLE));

  await page.mouse.click(xOf(10), yOf(1));
  await filled(page, "section");
  const [start] = await downloadCsv(page);
  assert.ok(Math.abs(start.energy - simulate(GENTLE)[0].energy) < 1e-12);
  assert.ok(start.theta1 === 0 && start.omega1 > 0);
  assert.ok(Math.abs(start.theta2 - Math.PI / 18) < 0.02 && Math.abs(start.p2 - 1) < 0.03);

  const query = new URL(page.url()).search.replace("duration=1", "duration=100");
  const spots = runProgram("dp-poincare", query).map(({ theta2, p2 }) => [
    xOf((theta2 * 180) / Math.PI) - box.x,
    yOf(p2) - box.y,
  ]);
  const missed = await page.$eval(
    "#section",
    (canvas, spots) =>
      spots.filter(([x, y]) => {
        const { data } = canvas.getContext("2d").getImageData(x - 1, y - 1, 3, 3);
        return !new Uint32Array(data.buffer).includes(0xffffffff);
      }),
    spots,
  );
  assert.ok(spots.length > 20);
  assert.deepEqual(missed, []);
  assert.equal(await page.textContent("#section-warning"), "");
});

test("the section says when it is empty, or when the energy does not last", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0&duration=0.1");
  await filled(page, "section");
  assert.match(await page.textContent("#section-warning"), /too little energy/);
  await enter(page, "drag1", "1");
  await enter(page, "theta1", "20");
  await page.locator("#section-warning", { hasText: "energy changes" }).waitFor();
});
