// The plots and the stage show the motion truly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { centreOf, enter, visit } from "./browser.js";

/** Of a chart's coloured pixels: their share of it, of its rows, and the part of its height they span. */
function inkOf(page, id) {
  return page.$eval(`#${id} canvas`, (canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const rows = new Set();
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue, alpha] = data.subarray(at, at + 4);
      if (alpha < 64 || Math.max(red, green, blue) - Math.min(red, green, blue) < 90) continue;
      rows.add(Math.floor(at / 4 / width));
      count++;
    }
    return {
      area: count / (width * height),
      rows: rows.size / height,
      span: (Math.max(...rows) - Math.min(...rows)) / height,
    };
  });
}

test("the phase plot of a long run holds its short, wild start", async (t) => {
  const page = await visit(t, "duration=2000&drag1=0.5&drag2=0.5&members=2");
  const markedRows = await page.evaluate(() => {
    const [scrub, canvas] = ["#scrub", "#phase .overlay"].map((id) => document.querySelector(id));
    const { width, height } = canvas;
    const isClear = (y) =>
      canvas
        .getContext("2d")
        .getImageData(0, y, width, 1)
        .data.every((byte) => !byte);
    let inside = 0;
    for (let row = 0; row < 400; row += 2) {
      scrub.value = row;
      scrub.dispatchEvent(new Event("input"));
      if (isClear(0) && isClear(height - 1)) inside++;
    }
    return inside;
  });
  assert.equal(markedRows, 200);
  assert.ok((await inkOf(page, "phase")).span > 0.7);
});

test("rows far apart are dots, and not chords across the orbit", async (t) => {
  const page = await visit(t, "theta1=10deg&theta2=14.142deg&duration=300&interval=1&members=2");
  // Two ellipses of dots; filled, they would cover a third of the chart.
  const { area } = await inkOf(page, "phase");
  assert.ok(area > 0.005 && area < 0.08, String(area));
});

test("the energies of a gentle swing fill their plot", async (t) => {
  const page = await visit(t, "theta1=0&theta2=20deg&duration=40&m1=10&m2=0.2");
  assert.ok((await inkOf(page, "energies")).rows > 0.6);
});

test("a bob inside its link is dragged by mouse and by touch", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0&c2=0.3&duration=1", { hasTouch: true });
  const [pivot, elbow] = [await centreOf(page, "#animation"), await centreOf(page, "#bob1")];
  const reach = 0.3 * (elbow.y - pivot.y);
  const assertAngles = async (theta2) => {
    assert.ok(Math.abs(await page.inputValue("#theta1")) < 2);
    assert.ok(Math.abs((await page.inputValue("#theta2")) - theta2) < 4);
  };
  const round = [0, 0.25, 0.5, 0.75, 1].map((share) => (share * Math.PI) / 2);
  const at = (angle) => ({
    x: elbow.x + reach * Math.sin(angle),
    y: elbow.y + reach * Math.cos(angle),
  });
  await page.mouse.move(at(0).x, at(0).y);
  await page.mouse.down();
  for (const { x, y } of round.map(at)) await page.mouse.move(x, y);
  await page.mouse.up();
  await assertAngles(90);

  await enter(page, "theta2", "0");
  const screen = await page.context().newCDPSession(page);
  for (const [index, angle] of round.entries()) {
    const type = index ? "touchMove" : "touchStart";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints: [at(-angle)] });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await assertAngles(-90);
});
