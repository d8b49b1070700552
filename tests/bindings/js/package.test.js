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
const MANUAL = ["docs/javascript.md", "tests/docs/frozen/earlier.md"]
  .map((page) => readFileSync(join(ROOT, page), "utf8"))
  .join("");

function blocks(language) {
  return [...MANUAL.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map((m) => m[1]);
}

function run(input) {
  return String(execFileSync("node", ["--input-type=module"], { cwd: PROJECT, input })).trim();
}

async function assertPageRuns(t, port) {
  const { chromium } = await importFile(join(TOOLS, "playwright-core/index.mjs"));
  const executablePath = String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${port}/index.html`);
  assert.equal(Number(await page.getByText(/^0\.4/).textContent()), REFERENCE.readme[0]);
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

  await assertPageRuns(t, server.address().port);
});

test("the package loads under Vite's dev server", async (t) => {
  const program = `import { load } from "dpend";
    const system = (await load()).createSystem();
    system.advanceTo(10);
    document.body.textContent = system.state.theta1;`;
  writeFileSync(join(PROJECT, "index.html"), `<body><script type="module">${program}</script>`);
  const vite = await importFile(join(TOOLS, "vite/dist/node/index.js"));
  const options = { root: PROJECT, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } };
  const server = await (await vite.createServer(options)).listen();
  t.after(() => server.close());
  await assertPageRuns(t, server.httpServer.address().port);
});
