// The wrapper's copy of the headers' constants and layouts, checked by the C compiler.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILT, ROOT, importBuilt } from "./support.js";

const abi = await importBuilt("abi.js");
const wasm = new WebAssembly.Module(readFileSync(join(BUILT, "package/dpend.wasm")));

/** The compiler's complaints about C conditions that should hold on wasm32. */
function complaints(conditions) {
  const asserts = conditions.map((text) => `_Static_assert(${text}, "${text}");`);
  const input = ["#include <dpend/dpend.h>", ...asserts].join("\n");
  const flags = ["--target=wasm32-wasi", "-fsyntax-only", `-I${ROOT}/include`, "-xc", "-"];
  const { stderr, error } = spawnSync(process.env.WASM_CC ?? "clang", flags, { input });
  assert.ifError(error);
  return stderr.toString();
}

test("the compiler objects to a false condition", () => {
  assert.match(complaints(["DP_M2 == 2"]), /DP_M2 == 2/);
});

test("constants equal the headers'", () => {
  const prefixes = {
    STATUSES: "DP_",
    PARAMETERS: "DP_",
    OPTIONS: "DP_OPTION_",
    SHAPES: "DP_SHAPE_",
    FORMULATIONS: "DP_",
    VERDICTS: "DP_",
  };
  const conditions = Object.entries(prefixes).flatMap(([table, prefix]) =>
    Object.entries(abi[table]).map(([name, id]) => `${prefix}${name.toUpperCase()} == ${id}`),
  );
  assert.equal(complaints([...conditions, `DP_MESSAGE_SIZE == ${abi.MESSAGE_SIZE}`]), "");
});

test("no status, parameter, option or shape is missing", () => {
  for (const [table, header, first] of [
    ["STATUSES", "base.h", "DP_OK"],
    ["PARAMETERS", "model.h", "DP_L1"],
    ["SHAPES", "model.h", "DP_SHAPE_POINT_MASSES"],
    ["OPTIONS", "stepping.h", "DP_OPTION_TOLERANCE"],
  ]) {
    const text = readFileSync(join(ROOT, "include/dpend", header), "utf8");
    const [body] = text.match(new RegExp(`${first} = [^]*?\\n};`));
    assert.equal(Object.keys(abi[table]).length, body.match(/\bDP_\w+ = /g).length, table);
  }
});

test("structs have the headers' sizes, offsets and types", () => {
  const conditions = Object.entries(abi.STRUCTS).flatMap(([struct, { size, fields }]) => [
    `sizeof(dp_${struct}) == ${size}`,
    ...fields.flatMap(({ name, type, offset }) => {
      const member = `((dp_${struct} *)0)->${name}`;
      const kind = [abi.DOUBLE, abi.INT32].indexOf(type);
      return [
        `offsetof(dp_${struct}, ${name}) == ${offset}`,
        `sizeof(${member}) == ${type.size}`,
        `_Generic(${member}, double: 0, int32_t: 1, default: -1) == ${kind}`,
      ];
    }),
  ]);
  assert.equal(complaints(conditions), "");
});

test("functions are exported, and take the arguments that the wrapper passes", () => {
  const imports = {};
  for (const { module, name } of WebAssembly.Module.imports(wasm)) {
    (imports[module] ??= {})[name] = () => 0;
  }
  const { exports } = new WebAssembly.Instance(wasm, imports);
  for (const [name, count] of Object.entries(abi.FUNCTIONS)) {
    assert.equal(exports[name]?.length, count, name);
  }
});
