// examples/web/build, in a folder that already has files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { BUILT, ROOT } from "./support.js";

function folderWith(t, name) {
  const folder = mkdtempSync(join(tmpdir(), "dpend site "));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), "mine");
  return folder;
}

function build(cwd, ...words) {
  return spawnSync(join(ROOT, "examples/web/build"), words, { cwd, encoding: "utf8" });
}

test("a rebuild replaces the playground, and keeps other files", (t) => {
  const folder = folderWith(t, "notes.txt");
  cpSync(join(BUILT, "site"), folder, { recursive: true });
  writeFileSync(join(folder, "worker.js"), "stale");
  assert.equal(build(folder, ".").status, 0);
  assert.equal(readFileSync(join(folder, "notes.txt"), "utf8"), "mine");
  assert.ok(
    readFileSync(join(folder, "worker.js")).equals(readFileSync(join(BUILT, "site/worker.js"))),
  );
});

test("someone else's index.html is not overwritten", (t) => {
  const folder = folderWith(t, "index.html");
  const { status, stderr } = build(folder, folder);
  assert.equal(status, 1);
  assert.match(stderr, /index.html is not the playground's/);
  assert.deepEqual(readdirSync(folder), ["index.html"]);
  assert.equal(readFileSync(join(folder, "index.html"), "utf8"), "mine");
});

test("it needs a folder", () => {
  const { status, stderr } = build(ROOT);
  assert.equal(status, 2);
  assert.match(stderr, /usage/);
});
