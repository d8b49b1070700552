import "uplot/dist/uPlot.min.css";
import "./page.css";
import "./views.css";
import "./screens.css";

import { load } from "dpend";
import { byId } from "./dom";
import { defineFields } from "./fields";
import { Playground, showStatus } from "./playground";
import { calmSliders } from "./touch";

async function start(): Promise<void> {
  if (location.protocol === "file:") {
    throw new Error("browsers run workers only from a server. Try: python3 -m http.server");
  }
  // compileStreaming would fail on the many servers that give .wasm the wrong MIME type.
  const response = await fetch("dpend.wasm");
  if (!response.ok) throw new Error(`dpend.wasm gave HTTP status ${response.status}`);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  const library = await load(module);
  defineFields(library.parameters);
  byId("version").textContent = library.version;
  calmSliders();
  new Playground(library, module);
}

start().catch((error: Error) => showStatus("refused", `Could not start: ${error.message}`));
