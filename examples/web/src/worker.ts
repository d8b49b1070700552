// Runs one job at a time, in slices. Between slices it hears of a newer request, and drops the old.

import { load } from "dpend";
import type { Library, System } from "dpend";
import { defineFields } from "./fields";
import { JOBS } from "./jobs";
import type { Reply, Request } from "./runner";
import { createSystem } from "./setup";
import { explain } from "./wording";

const SLICE_MS = 40;

let library: Promise<Library>;
let newest: Request | undefined;

function reply(message: Reply): void {
  // Handing over a trajectory's columns saves the page from copying them.
  const parts: unknown[] = Object.values(message.update ?? {});
  const transfer = parts.filter((part) => part instanceof Float64Array).map((part) => part.buffer);
  postMessage(message, { transfer });
}

async function run(request: Request): Promise<void> {
  const { id, job, settings, input } = request;
  let system: System | undefined;
  try {
    system = createSystem(await library, settings);
    let sliceStart = performance.now();
    let unsent: unknown;
    for (const update of JOBS[job](system, settings, input as never)) {
      unsent = update ?? unsent;
      if (performance.now() - sliceStart < SLICE_MS) continue;
      if (unsent !== undefined) reply({ id, update: unsent });
      unsent = undefined;
      await new Promise((resolve) => setTimeout(resolve));
      if (newest !== request) return;
      sliceStart = performance.now();
    }
    if (unsent !== undefined) reply({ id, update: unsent });
  } catch (error) {
    const { suspects, message, place } = explain(error);
    reply({ id, failure: { suspects, message, place } });
  } finally {
    system?.destroy();
  }
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request | undefined>) => {
  if (data instanceof WebAssembly.Module) {
    library = load(data).then((loaded) => {
      defineFields(loaded.parameters);
      return loaded;
    });
    return;
  }
  newest = data;
  // Requests that queued up during a slice arrive before this timer, so only the last one starts.
  setTimeout(() => {
    if (data && newest === data) void run(data);
  });
};
