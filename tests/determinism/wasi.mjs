// Runs a WASI program: node wasi.mjs PROGRAM [ARGUMENTS]
import { readFile } from "node:fs/promises";
import { argv } from "node:process";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", args: argv.slice(2), returnOnExit: false });
const { instance } = await WebAssembly.instantiate(await readFile(argv[2]), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
wasi.start(instance);
