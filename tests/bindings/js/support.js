// The package that tests/bindings/js/run has installed, and what C computed to compare it with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT } from "../../web/support.js";

export const PROJECT = join(BUILT, "project");
export const PACKAGE = join(PROJECT, "node_modules/dpend");

export function importFile(path) {
  return import(pathToFileURL(path));
}

export const { load, DpendError, STATUSES } = await importFile(join(PACKAGE, "dist/node.js"));
export const library = await load();

/** The rows that tests/bindings/common/reference.c printed, by name. */
export const REFERENCE = Object.fromEntries(
  readFileSync(process.env.DPEND_REFERENCE, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" "))
    .map(([name, ...cells]) => [name, cells.map((x) => Number(x.replace("inf", "Infinity")))]),
);

export const STATE_NAMES = ["theta1", "theta2", "omega1", "omega2"];

function numbersIn(value) {
  return typeof value === "number" ? [value] : Object.values(value).flatMap(numbersIn);
}

export function assertSameAsC(name, value) {
  assert.deepEqual(numbersIn(value), REFERENCE[name], name);
}

export function assertClose(actual, expected, tolerance, what = "") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} ${actual} is not ${expected}`);
}

/** The system of a row of a reference table. */
export function systemOf(row) {
  const system = library.createSystem();
  const names = library.parameters.map(({ name }) => name).filter((name) => name in row);
  system.setParameters(Object.fromEntries(names.map((name) => [name, row[name]])));
  const listed = [...(row.model ?? "").matchAll(/(\w+)=(\S+)/g)];
  system.setParameters(Object.fromEntries(listed.map(([, name, value]) => [name, Number(value)])));
  system.formula = row.formula ?? "";
  const { theta1_0: theta1, theta2_0: theta2, omega1_0: omega1 = 0, omega2_0: omega2 = 0 } = row;
  system.state = { theta1, theta2, omega1, omega2 };
  return system;
}
