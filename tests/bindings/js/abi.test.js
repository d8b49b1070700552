// The generated layer, against the module that the compiler built.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, importFile, library } from "./support.js";

const abi = await importFile(join(PACKAGE, "dist/abi.js"));
const wasm = new WebAssembly.Module(readFileSync(join(PACKAGE, "dpend.wasm")));

test("the module's functions are those declared, with as many arguments", () => {
  const imports = {};
  for (const { module, name } of WebAssembly.Module.imports(wasm)) {
    (imports[module] ??= {})[name] = () => 0;
  }
  const exported = Object.entries(new WebAssembly.Instance(wasm, imports).exports)
    .filter(([name]) => name.startsWith("dp_"))
    .map(([name, { length }]) => [name, length]);
  const declarations = readFileSync(join(PACKAGE, "dist/abi.d.ts"), "utf8");
  const declared = [...declarations.matchAll(/(dp_\w+): \((.*)\) =>/g)].map(([, name, list]) => [
    name,
    list.split(":").length - 1,
  ]);
  assert.ok(declared.length > 80);
  assert.deepEqual(Object.fromEntries(declared), Object.fromEntries(exported));
});

test("the library's table has the generated names, and a new system's values", () => {
  const system = library.createSystem();
  assert.deepEqual(
    library.parameters.map(({ name }) => name),
    Object.keys(abi.PARAMETERS),
  );
  for (const { name, initial } of library.parameters) {
    assert.equal(system.getParameter(name), initial, name);
  }
  const { unit, initial, lowest, group, help } = library.parameters[abi.PARAMETERS.m2];
  assert.deepEqual([unit, initial, lowest, group], ["kg", 1, 1e-50, "links"]);
  assert.match(help, /mass/);
});
