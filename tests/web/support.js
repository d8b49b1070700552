// What tests/web/run has built, and the independent answers to compare it with.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILT = process.env.DPEND_WEB ?? join(ROOT, ".cache/web");

export function parseCsv(text) {
  const [columns, ...rows] = text
    .trim()
    .split("\n")
    .map((line) => line.split(line.includes('"') ? /,(?=(?:[^"]*"[^"]*")*[^"]*$)/ : ","));
  const value = (cell) =>
    !cell || Number.isNaN(Number(cell)) ? cell?.replaceAll('"', "") : Number(cell);
  return rows.map((row) => Object.fromEntries(columns.map((name, k) => [name, value(row[k])])));
}

export function referenceTable(name) {
  return parseCsv(readFileSync(join(ROOT, "tests/data", name), "utf8"));
}

/** The rows that a native example program prints, given a query string's settings as flags. */
export function runProgram(name, query, ...more) {
  const settings = [...new URLSearchParams(query)].filter(([key]) => key !== "v");
  const flags = settings.flatMap(([key, value]) => [`--${key}`, value]);
  const options = { encoding: "utf8", maxBuffer: 1e8, stdio: "pipe" };
  return parseCsv(execFileSync(join(BUILT, "native/examples", name), [...flags, ...more], options));
}

export function simulate(query, ...more) {
  return runProgram("dp-simulate", query, ...more);
}
