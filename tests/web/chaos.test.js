// The fan and the Lyapunov verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import { enter, filled, numberIn, visit } from "./browser.js";
import { referenceTable } from "./support.js";

test("the verdict, exponent and horizons follow the start", async (t) => {
  const page = await visit(t, "spread=1e-6&duration=1");
  await filled(page, "verdict");
  const { largest } = referenceTable("lyapunov.csv").find((row) => row.case === "default");
  const exponent = await numberIn(page, "#exponent");
  assert.equal(await page.textContent("#verdict"), "chaotic");
  // The table's allowance is for 10,000 s. Five times less averaging scatters sqrt(5) times more.
  assert.ok(Math.abs(exponent - largest) < 0.05 * Math.sqrt(5));
  assert.ok(Math.abs((await numberIn(page, "#horizon")) * exponent - Math.log(1e6)) < 0.15);
  assert.ok((await numberIn(page, "#rounding-horizon")) > 30);

  await enter(page, "theta1", "0");
  await enter(page, "theta2", "120");
  await filled(page, "verdict");
  assert.equal(await page.textContent("#verdict"), "regular");
  assert.equal(await page.textContent("#horizon"), "over 1000 s");
});

test("the fan opens for a chaotic start, and stays shut for a gentle one", async (t) => {
  const page = await visit(t, "duration=15&spread=0.01deg");
  const inkAtEnd = async () => {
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
