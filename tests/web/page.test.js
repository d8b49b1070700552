// The controls and views, used as a visitor would.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  SITE,
  addressBecomes,
  assertSameRows,
  browser,
  centreOf,
  choose,
  downloadCsv,
  enter,
  numberIn,
  settled,
  unfold,
  visit,
} from "./browser.js";
import { simulate } from "./support.js";

const VIEWS = "animation angles energies configuration phase work error fan gap".split(" ");

/** A hash of the pixels of each view. */
async function pictures(page) {
  await settled(page);
  return page.evaluate((ids) => {
    const hash = (id) => {
      const canvas = document.querySelector(`canvas#${id}, #${id} canvas`);
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).reduce((sum, pixel) => (sum * 31 + pixel) | 0, 0);
    };
    return Object.fromEntries(ids.map((id) => [id, hash(id)]));
  }, VIEWS);
}

test("changing a control changes every view", async (t) => {
  const page = await visit(t, "drag1=0.05&bz=1&charge2=1&wind-force=1&members=4");
  await page.fill("#scrub", "800");
  let before = await pictures(page);
  assert.deepEqual(await pictures(page), before);

  const edits = {
    ...{ l1: "1.2", l2: "0.7", m1: "2", m2: "1.5", c1: "0.9", c2: "0.5", i1: "0.1", i2: "0.05" },
    ...{ gravity: "12", drag1: "0.1", drag2: "0.1", "wind-force": "2", "wind-angle": "45" },
    ...{ bz: "2", charge2: "-1", friction1: "0.1", friction2: "0.02", torque1: "1" },
    ...{ torque2: "0.5", "pivot-ax": "1", "pivot-ay": "1", theta1: "150", theta2: "10" },
  };
  for (const [flag, text] of Object.entries(edits)) {
    const energy = await page.textContent("#total-energy");
    await enter(page, flag, text);
    const after = await pictures(page);
    for (const view of VIEWS) assert.notEqual(after[view], before[view], `${flag}: ${view}`);
    assert.notEqual(await page.textContent("#total-energy"), energy, flag);
    before = after;
  }
});

test("the energy is text, and its change is split into work and error", async (t) => {
  const page = await visit(t);
  assert.equal(await page.textContent("#total-energy"), "1.313842 J");
  for (const flag of ["drag1", "drag2"]) await enter(page, flag, "0.1");
  await page.fill("#scrub", "1000");
  const change = (rows) => rows.at(-1).energy - rows[0].energy;
  const work = change(simulate("drag1=0.1&drag2=0.1"));
  assert.ok(Math.abs((await numberIn(page, "#real-work")) - work) < 1e-6);
  assert.ok(Math.abs(await numberIn(page, "#numerical-error")) < 1e-10);

  for (const flag of ["drag1", "drag2"]) await enter(page, flag, "0");
  await choose(page, "method", "rk4");
  await enter(page, "dt", "0.01");
  const error = change(simulate("method=rk4&dt=0.01"));
  assert.equal(await numberIn(page, "#real-work"), 0);
  assert.equal(await numberIn(page, "#numerical-error"), Number(error.toPrecision(2)));
});

test("the three models", async (t) => {
  const page = await visit(t, "l2=3");
  await choose(page, "model", "rods");
  assert.equal(await page.getAttribute("#i2", "placeholder"), "0.75");
  await choose(page, "model", "links");
  assert.equal(await page.inputValue("#c2"), "1.5");
  assertSameRows(await downloadCsv(page), simulate("l2=3&model=rods"));
  await choose(page, "model", "point-masses");
  await addressBecomes(page, "l2=3");
  await enter(page, "i1", "0.5");
  assert.equal(await page.inputValue("#model"), "links");
});

test("play, pause, scrub and reset", async (t) => {
  const page = await visit(t, "duration=200", { reducedMotion: "no-preference" });
  await page.waitForFunction(() => document.querySelector("#scrub").valueAsNumber > 10);
  await page.click("text=Pause");
  const paused = await pictures(page);
  assert.deepEqual(await pictures(page), paused);
  await page.fill("#scrub", "250");
  assert.equal(await page.textContent("#time"), "2.50 s");
  const { x2, y2 } = simulate("")[250];
  const [pivot, tip] = [await centreOf(page, "#animation"), await centreOf(page, "#bob2")];
  assert.ok(Math.abs(Math.atan2(pivot.y - tip.y, tip.x - pivot.x) - Math.atan2(y2, x2)) < 0.01);
  await page.click("#angles .seekable");
  assert.ok(Math.abs((await numberIn(page, "#time")) - 100) < 1);
  await page.click("text=Reset");
  assert.equal(await page.textContent("#time"), "0.00 s");
});

test("dragging the bobs sets the start", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0");
  const pivot = await centreOf(page, "#animation");
  const metre = (await centreOf(page, "#bob1")).y - pivot.y;
  const drag = async (bob, x, y) => {
    await page.hover(bob);
    await page.mouse.down();
    await page.mouse.move(pivot.x + x * metre, pivot.y - y * metre, { steps: 4 });
    await page.mouse.up();
    await settled(page);
    return (await downloadCsv(page))[0];
  };
  const first = await drag("#bob1", 1, 0);
  assert.ok(Math.hypot(first.x1 - 1, first.y1, first.theta2) < 0.02);
  const second = await drag("#bob2", 1.5, 0.5);
  assert.ok(Math.hypot(second.x2 - 1.5, second.y2 - 0.5) < 0.02);
  assert.match(page.url(), /theta1=[\d.]+deg/);
});

test("a bad value gets a message beside its field, and the last good run stays", async (t) => {
  const page = await visit(t, "m2=2");
  // The gap plot is left out: it stretches when a message appears in the card beside it.
  const kept = async () => ({ ...(await pictures(page)), gap: null });
  const good = await kept();
  for (const [flag, text, message] of [
    ["m1", "-1", /^Mass m₁ = -1: must be positive$/],
    ["l2", "0", /^Length l₂ = 0: must be/],
    ["c2", "0", /no inertia/],
    ["wind-force", "1e999", /^Wind force = inf/],
    ["theta2", "1e30", /^Angle θ₂ = .* rad: .*at most/],
    ["tol", "0.5", /^Tolerance = 0.5: must be/],
    ["dt", "0", /^Fixed step = 0/],
    ["damping-factor", "0.9", /^Damping factor = 0.9 needs a fixed-step/],
    ["gravity", "9,81", /decimal point/],
    ["gravity", "", /must be a number/],
    ["l1", "3deg", /must be a number/],
    ["duration", "1e9", /at most a million/],
    ["interval", "0", /positive/],
    ["members", "2.5", /whole number/],
  ]) {
    await enter(page, flag, text);
    assert.match(await page.textContent(`#${flag}-message`), message);
    assert.equal(await page.getAttribute(`#${flag}`, "aria-invalid"), "true");
    assert.equal(await page.inputValue(`#${flag}`), text);
    assert.deepEqual(await kept(), good);
    assert.ok(page.url().endsWith("?m2=2"));
    await page.click("#revert");
    await settled(page);
    assert.equal(await page.textContent(`#${flag}-message`), "");
  }
});

test("a run that fails on the way keeps the last good one", async (t) => {
  const page = await visit(t, "method=gauss4");
  await enter(page, "dt", "2");
  assert.match(await page.textContent("#dt-message"), /Fixed step = 2/);
  assertSameRows(await downloadCsv(page), simulate("method=gauss4"));
  await page.goto(`${SITE}?drag2=1e9&crawl-limit=1000`);
  await settled(page);
  assert.match(await page.textContent("#drag2-message"), /stiff/);
});

test("a bad link shows its message, runs its good values, and can be mended", async (t) => {
  const page = await visit(t, "m2=2&friction1=-1");
  assert.ok(await page.isVisible("#friction1-message"));
  assert.match(await page.textContent("#status"), /Not applied: Friction 1 = -1/);
  assertSameRows(await downloadCsv(page), simulate("m2=2"));
  await enter(page, "friction1", "0");
  await addressBecomes(page, "m2=2");
});

test("a run of hours leaves the page working, and a new one supersedes it", async (t) => {
  const page = await visit(t, "method=gauss8&dt=0.01");
  await page.fill("#dt", "1e-8");
  await page.press("#dt", "Enter");
  await page.locator("#status", { hasText: "%" }).waitFor();
  await page.click("#play");
  await page.waitForFunction(() => document.querySelector("#scrub").valueAsNumber > 20);
  assert.equal(await page.getAttribute("body", "data-state"), "busy");
  await enter(page, "dt", "0.005");
  assertSameRows(await downloadCsv(page), simulate("method=gauss8&dt=0.005"));
});

test("a long run is plotted in outline, and downloads in full", async (t) => {
  const page = await visit(t, "duration=300&members=200");
  await page.locator("#fan-note", { hasText: "covers the first 100 s" }).waitFor();
  await page.fill("#scrub", "30000");
  assert.equal(await page.textContent("#time"), "300.00 s");
  const rows = await downloadCsv(page);
  assert.equal(rows.length, 30_001);
  assert.deepEqual(rows.at(-1), simulate("duration=300&interval=300").at(-1));
});

test("it works by keyboard alone", async (t) => {
  const page = await visit(t);
  const press = async (id, key) => {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
      assert.ok(tabs < 60, `Tab never reaches #${id}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key);
    await settled(page);
  };
  await unfold(page, "m2");
  await page.focus("#play");
  await press("play", "Space");
  assert.equal(await page.textContent("#play"), "Pause");
  await press("reset", "Enter");
  await press("scrub", "End");
  assert.equal(await page.textContent("#time"), "10.00 s");
  await press("scrub", "Home");
  await page.focus("#presets summary");
  await press("m2", "ArrowUp");
  await press("bob2", "Shift+ArrowRight");
  await addressBecomes(page, "theta2=-20deg&m2=1.1");
  await press("flipmap", "ArrowLeft");
  await press("flipmap", "Enter");
  await addressBecomes(page, "theta1=119deg&theta2=-20deg&m2=1.1");
  const unnamed = await page.$$eval("input:not([aria-hidden]), select", (inputs) =>
    inputs.filter((input) => !input.labels.length && !input.ariaLabel).map(({ id }) => id),
  );
  assert.deepEqual(unnamed, []);
});

test("it fits a phone", async (t) => {
  const page = await visit(t, "", { viewport: { width: 320, height: 640 }, hasTouch: true });
  await unfold(page, "method");
  assert.equal(await page.$eval(".page", (sheet) => sheet.scrollWidth), 320);
  for (const id of [...VIEWS, "flipmap", "play", "download", "scrub", "theta1", "method"]) {
    const { x, width } = await page.locator(`#${id}`).boundingBox();
    assert.ok(x >= 0 && x + width <= 320 && width > (VIEWS.includes(id) ? 250 : 44), id);
  }
  await page.tap("#play");
  assert.equal(await page.textContent("#play"), "Pause");
});

test("it says so when dpend.wasm is missing", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.route("**/dpend.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(SITE);
  await page.waitForSelector("body[data-state=refused]");
  assert.match(await page.textContent("#status"), /dpend.wasm gave HTTP status 404/);
});
