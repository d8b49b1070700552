// Programs that import "dpend" from the installed tarball.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { BUILT, ROOT, simulate } from "../../web/support.js";
import { PROJECT, REFERENCE, importFile } from "./support.js";

const TOOLS = join(BUILT, "tools/node_modules");
const MANUAL = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");

function blocks(language) {
  return [...MANUAL.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map((m) => m[1]);
}

function run(input) {
  return String(execFileSync("node", ["--input-type=module"], { cwd: PROJECT, input })).trim();
}

test("the program of version 1.0's manual still runs", () => {
  const printed = run(readFileSync(new URL("frozen/manual.mjs", import.meta.url)));
  const { theta1, energy } = simulate("model=rods&m2=2").at(-1);
  assert.deepEqual(printed.split(" ").map(Number), [theta1, energy]);
});

test("the manual's programs run, and pass TypeScript's strict checks", () => {
  const programs = blocks("js");
  const printed = programs.map(run);
  assert.equal(Number(printed[0]), REFERENCE.readme[0]);
  assert.doesNotMatch(printed.join(), /NaN|undefined|false/);
  const files = programs.map((_, n) => `manual${n}.mts`);
  files.forEach((file, n) => writeFileSync(join(PROJECT, file), programs[n]));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  execFileSync(join(TOOLS, ".bin/tsc"), [...flags, ...files], { cwd: PROJECT, stdio: "inherit" });
});

test("the manual's page loads in one line in a browser", async (t) => {
  writeFileSync(join(PROJECT, "index.html"), blocks("html")[0]);
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(PROJECT, url)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(url)] ?? "text/plain" });
    response.end(body);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");

  const { chromium } = await importFile(join(TOOLS, "playwright-core/index.mjs"));
  const executablePath = String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  assert.equal(Number(await page.getByText(/^0\.4/).textContent()), REFERENCE.readme[0]);
});
