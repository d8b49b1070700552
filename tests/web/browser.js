// A plain file server, a browser, and the things that a visitor does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";
import { BUILT, parseCsv } from "./support.js";

// Like a careless host, it serves from a sub-path and does not know .wasm.
const PREFIX = "/physics/week-3/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pathname === "/favicon.ico") return response.writeHead(204).end();
  try {
    assert.ok(pathname.startsWith(PREFIX));
    const name = pathname.slice(PREFIX.length) || "index.html";
    const body = await readFile(join(BUILT, "site", name));
    response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const SITE = `http://127.0.0.1:${server.address().port}${PREFIX}`;

const IS_FIREFOX = process.env.DPEND_BROWSER === "firefox";

function pathOf(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

// A stock Firefox is driven by WebDriver BiDi, which cannot emulate media features. Playwright
// 1.66 asks it to all the same, and fails, so package.json keeps an earlier one.
const MEDIA = IS_FIREFOX ? {} : { reducedMotion: "reduce" };

export const browser = await (IS_FIREFOX
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: pathOf("firefox-esr || command -v firefox"),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    })
  : chromium.launch({
      executablePath: pathOf("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }));

after(async () => {
  await browser.close();
  server.close();
});

/** A new tab costs three times as much as a visit, so those with the usual options are used again. */
const spareTabs = [];

/** Opens the playground, paused. The test fails on any error, or any request beyond the site. */
export async function visit(t, query = "", options = undefined) {
  const viewport = { width: 1200, height: 640 };
  const spare = options ? undefined : spareTabs.pop();
  const page = spare ?? (await browser.newPage({ viewport, ...MEDIA, ...options }));
  const problems = [];
  const listeners = Object.entries({
    pageerror: (error) => problems.push(error.stack),
    console: (entry) => entry.type() === "error" && problems.push(entry.text()),
    request: (request) => request.url().startsWith(SITE) || problems.push(request.url()),
  });
  page.setDefaultTimeout(Number(process.env.DPEND_PATIENCE_MS ?? 120_000));
  for (const listener of listeners) page.on(...listener);
  t.after(async () => {
    for (const listener of listeners) page.off(...listener);
    if (options) await page.close();
    else {
      await page.mouse.move(0, 0);
      await page.goto(`${SITE}licenses.txt`);
      spareTabs.push(page);
    }
    assert.deepEqual(problems, []);
  });
  await page.goto(`${SITE}?${query}`);
  await page.locator("#total-energy", { hasText: "J" }).waitFor();
  await settled(page);
  return page;
}

/** Waits for all that the page computes unasked: the run, and then its fan, on another worker. */
export async function settled(page) {
  await page.waitForSelector("body:not([data-state=busy]):not(:has(#fan[aria-busy=true]))");
  await drawn(page);
}

export async function drawn(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Opens the group that holds a field. */
export async function unfold(page, flag) {
  if (!(await page.isVisible(`#${flag}`))) await page.click(`details:has(#${flag}) summary`);
}

/** Enters a value, without waiting for its run. */
export async function type(page, flag, text) {
  await unfold(page, flag);
  await page.fill(`#${flag}`, text);
  await page.press(`#${flag}`, "Enter");
}

export async function enter(page, flag, text) {
  await type(page, flag, text);
  await settled(page);
}

export async function choose(page, flag, value) {
  await unfold(page, flag);
  await page.selectOption(`#${flag}`, value);
  await settled(page);
}

/** Replaces a field's text key by key, and leaves the caret there. */
export async function retype(page, flag, text) {
  await unfold(page, flag);
  await page.click(`#${flag}`);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
}

export async function pick(page, preset) {
  const link = page.locator("#presets a").filter({ hasText: new RegExp(`^${preset}$`) });
  await link.locator("../../summary").click();
  await link.click();
}

/** Moves one finger along these points. */
export async function swipe(page, points) {
  const screen = await page.context().newCDPSession(page);
  for (const [index, point] of points.entries()) {
    const type = index ? "touchMove" : "touchStart";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
    await drawn(page);
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await drawn(page);
}

/** Waits until a view that is computed only in sight is complete, and returns its place. */
export async function filled(page, id) {
  await settled(page);
  await reveal(page, id);
  await page.waitForSelector(`#${id}[aria-busy=false]`);
  await drawn(page);
  return page.locator(`#${id}`).boundingBox();
}

/** Where a canvas has exactly this colour, as fractions of its size. */
export function pixelsOf(page, id, colour) {
  return page.$eval(
    `#${id}`,
    (canvas, colour) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
      const spots = [];
      new Uint32Array(data.buffer).forEach((pixel, at) => {
        if (pixel === colour) spots.push([(at % width) / width, Math.floor(at / width) / height]);
      });
      return spots;
    },
    colour,
  );
}

export async function centreOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Brings the card of an element into sight, and returns the element's place. */
export async function reveal(page, id) {
  await page.$eval(`#${id}`, (element) => element.closest(".card").scrollIntoView());
  await drawn(page);
  return page.locator(`#${id}`).boundingBox();
}

/** Whether nothing covers or clips the top and the foot of an element. */
export function isInSight(page, selector) {
  return page.$eval(selector, (element) => {
    const { x, top, bottom, width } = element.getBoundingClientRect();
    const isAt = (y) => element.contains(document.elementFromPoint(x + width / 2, y));
    return isAt(top + 2) && isAt(bottom - 2);
  });
}

export function addressBecomes(page, query) {
  return page.waitForFunction((search) => location.search.slice(1) === search, query);
}

/** BiDi reports no download of a blob, so this reads the one that the page saves. */
async function catchBlob(page) {
  await page.evaluate(() => {
    window.saved = new Promise((resolve) => {
      URL.createObjectURL = (blob) => (resolve(blob.text()), "#");
      HTMLAnchorElement.prototype.click = () => {};
    });
  });
  await page.click("#download");
  return page.evaluate(() => window.saved);
}

export async function downloadCsv(page) {
  if (IS_FIREFOX) return parseCsv(await catchBlob(page));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return parseCsv(await readFile(await download.path(), "utf8"));
}

export async function numberIn(page, selector) {
  return parseFloat(await page.textContent(selector));
}

/** Names the first row that differs, where deepEqual would print thousands. */
export function assertSameRows(actual, expected) {
  assert.equal(actual.length, expected.length);
  assert.deepEqual(Object.keys(actual[0]), Object.keys(expected[0]));
  expected.forEach((row, index) => assert.deepEqual(actual[index], row));
}
