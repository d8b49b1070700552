// Formulas, springs, dry friction and stops, and what the views make of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressBecomes,
  assertSameRows,
  centreOf,
  choose,
  downloadCsv,
  enter,
  filled,
  numberIn,
  pick,
  pixelsOf,
  reveal,
  settled,
  unfold,
  visit,
} from "./browser.js";
import { referenceTable, simulate } from "./support.js";

const DRIVEN = referenceTable("orbits.csv").find((row) => row.case === "driven");
const KNEE = "theta1=80deg&theta2=0&duration=1&min2=-140deg&max2=0";
const DEGREE = Math.PI / 180;

function linkOf(row, more) {
  const start = ["theta1", "theta2", "omega1", "omega2"].map((name) => [name, row[`${name}_0`]]);
  const rest = new URLSearchParams({ ...Object.fromEntries(start), formula: row.formula, ...more });
  return `${row.model.replaceAll("_", "-").replaceAll(" ", "&")}&${rest}`;
}

async function writeFormula(page, text) {
  await unfold(page, "formula");
  await page.fill("#formula", text);
  await page.locator("#formula").blur();
  await settled(page);
}

function formulaInAddress(page, text) {
  return page.waitForURL((url) => url.searchParams.get("formula") === text);
}

test("links with springs, contact and formulas give the reference motions", async (t) => {
  const rows = [...referenceTable("forces.csv"), ...referenceTable("contact.csv")];
  for (const name of ["everything", "tether", "breaks-away"]) {
    const row = rows.find((row) => row.case === name);
    await t.test(name, async (t) => {
      const page = await visit(t, linkOf(row, { duration: row.t }));
      assert.equal(await page.inputValue("#formula"), row.formula);
      assert.ok(Math.abs((await downloadCsv(page)).at(-1).theta2 - row.theta2) <= row.allowed);
    });
  }
});

test("a formula goes into the link as it is written, and its sliders rewrite it", async (t) => {
  const page = await visit(t, "duration=1");
  const text = (a) =>
    `# <b id=injected>a = 1</b> & 5%\nw = 2; a = ${a} # N m\ntorque2 = 1\ntorque1 = a*sin(w*t+1) + 2`;
  await writeFormula(page, text(4));
  assert.deepEqual(await page.locator("#knobs label").allTextContents(), ["w", "a"]);
  await page.getByLabel("a", { exact: true }).fill("7.5");
  await page.keyboard.press("ArrowRight");
  await formulaInAddress(page, text(7.55));
  await page.reload();
  await settled(page);
  assert.equal(await page.inputValue("#formula"), text(7.55));
  assert.equal(await page.locator("#injected").count(), 0);
  assertSameRows(await downloadCsv(page), simulate("duration=1", "--formula", text(7.55)));
  await page.goBack();
  await page.locator("#knobs output", { hasText: /^4$/ }).waitFor();
});

test("a formula's error marks its column, and the rest of the setup runs", async (t) => {
  const page = await visit(t, "duration=1&m2=2&formula=k=1+2;torque1=k");
  assert.equal(await page.inputValue("#formula"), "k=1+2;torque1=k");
  await writeFormula(page, "k = 1\ntorque1 = θ1 + thetha1");
  assert.match(await page.textContent("#formula-message"), /line 2, column 16: .*theta1/);
  const parts = await page.$eval("#formula-excerpt", (line) =>
    [...line.childNodes].map((node) => node.textContent),
  );
  assert.deepEqual(parts, ["torque1 = θ1 + ", "t", "hetha1"]);
  assert.equal(await page.getAttribute("#formula", "aria-invalid"), "true");
  assertSameRows(await downloadCsv(page), simulate("duration=1&m2=2&torque1=3"));
  await writeFormula(page, "torque1 = sqrt(0.5 - t)");
  assert.notEqual(await page.textContent("#formula-message"), "");
  await page.click("#revert");
  await settled(page);
  assert.ok(await page.isHidden("#formula-excerpt"));
  assert.equal(await page.inputValue("#formula"), "k=1+2;torque1=k");
});

test("a stop is drawn, refuses a start beyond it, and halts a dragged bob", async (t) => {
  const page = await visit(t, "theta1=0&theta2=0&duration=1");
  const stop = () => pixelsOf(page, "animation", 0xff7a5cff);
  assert.deepEqual(await stop(), []);
  await enter(page, "min1", "30");
  assert.match(await page.textContent("#min1-message"), /θ₁ = 0°, below Pivot min = 30°/);
  await enter(page, "theta1", "90");
  await addressBecomes(page, "theta1=90deg&theta2=0&duration=1&min1=30deg");
  const { width, height } = await page.locator("#animation").boundingBox();
  const [x, y] = (await stop()).at(-1);
  assert.ok(Math.abs(Math.atan2((x - 0.5) * width, (y - 0.5) * height) / DEGREE - 30) < 3);

  const [bob, pivot] = [await centreOf(page, "#bob1"), await centreOf(page, "#animation")];
  await page.mouse.move(bob.x, bob.y);
  await page.mouse.down();
  await page.mouse.move(pivot.x, pivot.y + 80, { steps: 2 });
  await page.mouse.up();
  await settled(page);
  assert.equal(await page.inputValue("#theta1"), "30.1");
});

test("the new presets do what their names say", async (t) => {
  const page = await visit(t);
  const rowsOf = async (name) => {
    await pick(page, name);
    return downloadCsv(page);
  };
  const isUp = ({ y1, y2 }) => y1 > 0.25 && y2 > 0.5;
  assert.ok((await rowsOf("Kapitza")).every(isUp));
  const bends = (await rowsOf("Knee")).map(({ theta1, theta2 }) => theta2 - theta1);
  assert.ok(Math.abs(Math.max(...bends)) < 1e-9);
  const stuck = (await rowsOf("Sticking")).at(-1);
  assert.ok(stuck.omega1 === 0 && stuck.omega2 === 0 && stuck.theta2 !== 0);
  const orbit = await rowsOf("Periodic orbit");
  for (const name of ["theta1", "theta2", "omega1", "omega2"]) {
    assert.ok(Math.abs(orbit.at(-1)[name] - orbit[0][name]) < 1e-8, name);
  }
  await pick(page, "Driven chaos");
  await settled(page);
  await reveal(page, "verdict");
  await page.waitForSelector("#verdict[data-verdict=chaotic]");
});

test("under a drive, the section takes a dot each period", async (t) => {
  const page = await visit(t, linkOf(DRIVEN, { duration: 1 }));
  const box = await filled(page, "section");
  assert.equal(await page.textContent("#section-period"), "3.14159 s");
  const dots = await pixelsOf(page, "section", 0xffffffff);
  assert.ok(dots.length > 0 && dots.length <= 9, "a periodic orbit is one dot");
  await page.mouse.move(box.x + dots[0][0] * box.width, box.y + dots[0][1] * box.height);
  const [, angle, rate] = /θ₂ = (\S+)°, ω₂ = (\S+)°/.exec(
    await page.textContent("#section-reading"),
  );
  assert.ok(Math.hypot(angle - DRIVEN.theta2_0 / DEGREE, rate - DRIVEN.omega2_0 / DEGREE) < 0.05);
  await page.mouse.click(box.x + 20, box.y + 20);
  await page.waitForURL(/theta2=-3\.\d+deg.*omega2=37\.\d+deg/);

  const periodBecomes = (hasText) => page.locator("#section-period", { hasText }).waitFor();
  await writeFormula(page, "f = 4; torque1 = sin(2*pi*f*t)^2 + sign(sin(4*pi*f*t))");
  await periodBecomes(/^0.125 s/);
  await enter(page, "period", "0.5");
  await periodBecomes(/^0.5 s/);
  await enter(page, "period", "-1");
  assert.match(await page.textContent("#period-message"), /positive/);
  await enter(page, "period", "");
  await writeFormula(page, "torque1 = -theta1");
  await page.waitForSelector("#section-energy");
});

test("the map switches to the Lyapunov exponent, and the link holds that", async (t) => {
  // The stops leave few starts to compute.
  const page = await visit(t, "theta1=0&theta2=0&duration=1&drag1=2&drag2=2&min1=-3deg&max1=3deg");
  await filled(page, "flipmap");
  await page.selectOption("#map", "lyapunov");
  await page.waitForURL(/map=lyapunov$/);
  await page.locator("#flipmap-reading", { hasText: "exponent" }).waitFor();
  const [, exponent] = /exponent (\S+) \/s over 10 s/.exec(
    await page.textContent("#flipmap-reading"),
  );
  assert.ok(Math.abs(Number(exponent) + 1) < 0.2, "each mode decays at drag / 2m");
  assert.ok(await page.isHidden("#never"));
  await choose(page, "method", "rk4");
  await enter(page, "damping-factor", "0.99");
  await page.locator("#flipmap-note", { hasText: /damping/i }).waitFor();
});

test("chaos that drag ends is called so, with a measured horizon", async (t) => {
  const page = await visit(t, "drag1=0.01&drag2=0.01&duration=30");
  await filled(page, "verdict");
  assert.equal(await page.textContent("#verdict"), "chaotic at first");
  const [a, b] = [120, 120.1].map((start) =>
    simulate(`drag1=0.01&drag2=0.01&duration=30&theta1=${start}deg`),
  );
  const parted = a.find((row, at) =>
    ["theta1", "theta2"].some((name) => Math.abs(row[name] - b[at][name]) > 1),
  );
  const horizon = await numberIn(page, "#horizon");
  assert.ok(horizon > parted.t / 2 && horizon < parted.t + 0.1, `${horizon} and ${parted.t}`);
});

test("with contact, each view says what it can", async (t) => {
  const page = await visit(t, `${KNEE}&dry1=3&dry2=1`);
  await filled(page, "verdict");
  assert.equal(await page.textContent("#verdict"), "predictable");
  assert.match(await page.textContent("#meaning"), /stay together for 100 s.*no exponent/);
  assert.equal(await page.textContent("#horizon"), "over 100 s");
  assert.equal(await page.textContent("#fan-note"), "");

  const { x, y, width } = await filled(page, "flipmap");
  const click = (theta1, theta2) =>
    page.mouse.click(x + (width * (180.5 + theta1)) / 361, y + (width * (180.5 - theta2)) / 361);
  await click(0, 90);
  assert.match(await page.textContent("#flipmap-reading"), /beyond a stop/);
  assert.equal(await page.inputValue("#theta1"), "80");
  await click(-150, 150);
  await page.waitForURL(/theta1=-1\d\ddeg&theta2=-2\d\ddeg/);
  await enter(page, "max1", "-10");
  await filled(page, "section");
  assert.match(await page.textContent("#section-warning"), /A stop keeps link 1/);
});
