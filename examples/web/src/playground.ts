// Ties the page together. Settings go to a worker, and only a run that succeeds reaches the views.

import type { Library, System } from "dpend";
import { Controls } from "./controls";
import { byId, create } from "./dom";
import { Fan } from "./fan";
import { START_FLAGS } from "./fields";
import { FlipMap } from "./flipmap";
import { Player } from "./player";
import { Plots } from "./plots";
import { PRESETS } from "./presets";
import { Runner } from "./runner";
import { fromTyped, readAddress, textOf, writeAddress } from "./settings";
import type { SettingError, Settings } from "./settings";
import { createSystem, findErrors } from "./setup";
import { Stage } from "./stage";
import { toCsv } from "./trajectory";
import type { Trajectory } from "./trajectory";
import { Verdict } from "./verdict";

/** Safari refuses more than 100 changes of address in 30 s, which a drag would exceed. */
const ADDRESS_PAUSE_MS = 350;

export class Playground {
  readonly #library: Library;
  readonly #runner: Runner<"simulate">;
  readonly #controls = new Controls((changes) => this.#edit(changes));
  readonly #player = new Player((position) => this.#draw(position));
  readonly #plots = new Plots((elapsed) => this.#player.scrubTo(elapsed));
  readonly #stage = new Stage({
    hold: () => this.#player.hold(),
    place: (theta1, theta2) => {
      this.#player.scrubTo(0);
      this.#setAngles(theta1, theta2);
    },
  });
  readonly #fan: Fan;
  readonly #verdict: Verdict;
  readonly #map: FlipMap;
  /** What the form holds, which may be bad or still running. */
  #settings: Settings = {};
  /** The last good run. */
  #shown?: { settings: Settings; system: System; run: Trajectory };
  #addressTimer?: number;
  #addressWrittenMs = -Infinity;

  constructor(library: Library, module: WebAssembly.Module) {
    this.#library = library;
    this.#runner = new Runner(module, "simulate");
    this.#fan = new Fan(
      module,
      (elapsed) => this.#player.scrubTo(elapsed),
      () => this.#player.redraw(),
    );
    this.#verdict = new Verdict(module);
    this.#map = new FlipMap(module, (theta1, theta2) => {
      this.#setAngles(theta1, theta2);
      this.#playFromStart();
    });
    this.#addPresets();
    byId("download").onclick = () => void this.#download();
    byId("revert").onclick = () => this.#undo();
    new ResizeObserver(() => this.#player.redraw()).observe(byId("animation"));

    const { settings, notice } = readAddress(location.search);
    byId("notice").textContent = notice;
    this.#request(settings, { keepAddress: true });
    this.#player.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #addPresets(): void {
    for (const [name, query] of Object.entries(PRESETS)) {
      const link = create("a", { href: `?${query}` }, name);
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#request(readAddress(query).settings);
        this.#playFromStart();
      };
      byId("presets").append(link);
    }
  }

  #playFromStart(): void {
    this.#player.scrubTo(0);
    this.#player.setPlaying(true);
  }

  #setAngles(theta1: number, theta2: number): void {
    this.#edit({
      theta1: fromTyped("theta1", String(theta1)),
      theta2: fromTyped("theta2", String(theta2)),
    });
  }

  #edit(changes: Settings): void {
    this.#request({ ...this.#settings, ...changes });
  }

  #request(settings: Settings, { keepAddress = false } = {}): void {
    this.#settings = settings;
    this.#controls.show(settings);
    const errors = findErrors(this.#library, settings);
    if (errors.length > 0) return this.#refuse(errors);
    this.#controls.showErrors([]);
    showStatus("busy", "Solving…");
    this.#runner.start(settings, {
      update: (update) => {
        if (typeof update === "number") {
          return showStatus("busy", `Solving… ${Math.floor(100 * update)}%`);
        }
        this.#show(settings, update);
        if (!keepAddress) this.#writeAddress(settings);
        showStatus("ready", "");
      },
      fail: (error) => this.#refuse([error]),
    });
  }

  #undo(): void {
    if (!this.#shown) return this.#request({});
    this.#runner.stop();
    this.#settings = this.#shown.settings;
    this.#controls.show(this.#settings);
    this.#controls.showErrors([]);
    this.#writeAddress(this.#settings);
    showStatus("ready", "");
  }

  #refuse(errors: SettingError[]): void {
    const kept = this.#shown ? "the last good run" : "the default run";
    this.#runner.stop();
    this.#controls.showErrors(errors);
    showStatus("refused", `Showing ${kept}: ${errors[0].message}`);
    if (this.#shown) return;
    this.#runner.start(
      {},
      {
        update: (update) => typeof update !== "number" && this.#show({}, update),
        fail: ({ message }) => showStatus("refused", message),
      },
    );
  }

  #show(settings: Settings, run: Trajectory): void {
    const before = this.#shown;
    const system = createSystem(this.#library, settings);
    const hasNewStart = START_FLAGS.some(
      (flag) => textOf(settings, flag) !== textOf(before?.settings ?? {}, flag),
    );
    this.#shown = { settings, system, run };
    this.#controls.showImplied(system);
    this.#plots.show(run);
    this.#fan.start(settings, run);
    this.#verdict.start(settings);
    this.#map.start(settings);
    this.#player.load(run.t, hasNewStart || !before);
    before?.system.destroy();
    for (const link of byId("presets").querySelectorAll("a")) {
      link.ariaCurrent = String(link.search.slice(1) === writeAddress(settings));
    }
  }

  #writeAddress(settings: Settings): void {
    const write = (): void => {
      const address = new URL(location.href);
      address.search = writeAddress(settings);
      history.replaceState(null, "", address);
      byId("notice").textContent = "";
      this.#addressWrittenMs = performance.now();
    };
    const waitMs = this.#addressWrittenMs + ADDRESS_PAUSE_MS - performance.now();
    clearTimeout(this.#addressTimer);
    if (waitMs > 0) this.#addressTimer = setTimeout(write, waitMs);
    else write();
  }

  #draw(position: number): void {
    if (!this.#shown) return;
    const { system, run } = this.#shown;
    this.#stage.draw(system, run, position);
    this.#fan.draw(system, run, position);
    this.#plots.mark(run, Math.floor(position));
  }

  async #download(): Promise<void> {
    const button = byId("download");
    if (!this.#shown || button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    const href = URL.createObjectURL(await toCsv(this.#shown.run));
    create("a", { href, download: "dpend.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    button.ariaBusy = "false";
  }
}

export function showStatus(state: "ready" | "busy" | "refused", text: string): void {
  document.body.dataset.state = state;
  byId("status").textContent = text;
}
