// Ties the page together. Edits go to the session, and the views follow it.

import type { Library, System } from "dpend";
import { Controls } from "./controls";
import { byId, create } from "./dom";
import { Fan } from "./fan";
import { START_FLAGS } from "./fields";
import { FlipMap } from "./flipmap";
import { FormulaPanel } from "./formula";
import { AddressHistory } from "./history";
import type { Gesture } from "./history";
import { Player } from "./player";
import { Plots } from "./plots";
import { PRESETS } from "./presets";
import { Section } from "./section";
import { Session } from "./session";
import { readAddress, textOf, turned, writeAddress } from "./settings";
import type { Settings } from "./settings";
import { createSystem } from "./setup";
import { Stage } from "./stage";
import { onThemeChange } from "./theme";
import { toCsv } from "./trajectory";
import type { Trajectory } from "./trajectory";
import { Verdict } from "./verdict";

export class Playground {
  readonly #library: Library;
  readonly #session: Session;
  readonly #history = new AddressHistory((query) => this.#open(query));
  readonly #controls = new Controls((changes, gesture) => this.#edit(changes, gesture));
  readonly #player = new Player((position) => this.#draw(position));
  readonly #plots = new Plots((elapsed) => this.#player.scrubTo(elapsed));
  readonly #formula: FormulaPanel;
  readonly #stage: Stage;
  readonly #fan: Fan;
  readonly #verdict: Verdict;
  readonly #map: FlipMap;
  readonly #section: Section;
  /** Of the latest request; a link has none, and keeps its address. */
  #gesture?: Gesture;
  /** The usable settings of the latest request, with the system at its start. */
  #asked?: { settings: Settings; system: System };
  #shown?: { settings: Settings; system: System; run: Trajectory };

  constructor(library: Library, module: WebAssembly.Module) {
    this.#library = library;
    this.#session = new Session(library, module, {
      change: () => this.#showRequest(),
      solved: (settings, run) => this.#showRun(settings, run),
    });
    const place = (changes: Settings, gesture: Gesture): void => {
      this.#player.scrubTo(0);
      this.#edit(changes, gesture);
    };
    const play = (start: Settings): void => this.#play({ ...this.#session.wanted, ...start });
    this.#formula = new FormulaPanel(library, (formula, gesture) =>
      this.#edit({ formula }, gesture),
    );
    this.#stage = new Stage(library, {
      hold: () => this.#player.hold(),
      place,
      turn: (flag, degrees, gesture) =>
        place({ [flag]: turned(this.#session.review.usable, flag, degrees) }, gesture),
    });
    this.#fan = new Fan(
      module,
      (elapsed) => this.#player.scrubTo(elapsed),
      () => this.#player.redraw(),
    );
    this.#verdict = new Verdict(module);
    this.#map = new FlipMap(module, play);
    this.#section = new Section(library, module, play);
    this.#addPresets();
    byId("download").onclick = () => void this.#download();
    byId("revert").onclick = () => this.#undo();
    new ResizeObserver(() => this.#player.redraw()).observe(byId("animation"));
    onThemeChange(() => this.#player.redraw());

    this.#open(location.search);
    this.#player.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #addPresets(): void {
    for (const [name, query] of Object.entries(PRESETS)) {
      const link = create("a", { href: `?${query}` }, name);
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#controls.commit();
        this.#play(readAddress(query).settings);
        this.#controls.unfoldChanged();
      };
      byId("presets").append(link);
    }
  }

  #open(query: string): void {
    const { settings, notice } = readAddress(query);
    byId("notice").textContent = notice;
    this.#gesture = undefined;
    this.#session.request(settings, {});
    this.#controls.unfoldChanged();
  }

  #request(settings: Settings, gesture: Gesture): void {
    byId("notice").textContent = "";
    this.#gesture = gesture;
    this.#session.request(settings);
  }

  #edit(changes: Settings, gesture: Gesture): void {
    this.#request({ ...this.#session.wanted, ...changes }, gesture);
  }

  #play(settings: Settings): void {
    this.#request(settings, {});
    this.#player.scrubTo(0);
    this.#player.setPlaying(true);
  }

  /** Takes back the bad values if there are any, and otherwise the latest gesture. */
  #undo(): void {
    const { usable, errors } = this.#session.review;
    if (errors.length > 0) this.#request(usable, {});
    else history.back();
  }

  #showRequest(): void {
    const { wanted, review, progress } = this.#session;
    const { usable, errors } = review;
    if (usable !== this.#asked?.settings) {
      this.#asked?.system.destroy();
      this.#asked = { settings: usable, system: createSystem(this.#library, usable) };
      this.#map.markStart(usable);
    }
    if (this.#gesture) this.#history.record(writeAddress(usable), this.#gesture);
    this.#player.setWaiting(!this.#shown || !hasSameStart(usable, this.#shown.settings));
    byId<HTMLButtonElement>("revert").disabled = errors.length === 0 && !this.#history.canUndo;
    for (const link of byId("presets").querySelectorAll("a")) {
      link.ariaCurrent = String(link.search.slice(1) === writeAddress(usable));
    }
    if (progress !== undefined) showStatus("busy", `Solving… ${Math.floor(100 * progress)}%`);
    else if (errors.length === 0) showStatus("ready", "");
    else {
      const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
      showStatus("refused", `Not applied${more}: ${errors[0].message}`);
    }
    this.#controls.show(wanted, errors, this.#asked.system);
    const fault = errors.find(({ suspects }) => suspects[0] === "formula");
    this.#formula.show(textOf(wanted, "formula"), fault?.message);
  }

  #showRun(settings: Settings, run: Trajectory): void {
    const before = this.#shown;
    const system = createSystem(this.#library, settings);
    this.#shown = { settings, system, run };
    this.#plots.show(run, system);
    this.#fan.start(settings, run);
    this.#verdict.start(settings);
    this.#map.start(settings, system);
    this.#section.start(settings);
    this.#player.load(run.t, !before || !hasSameStart(settings, before.settings));
    before?.system.destroy();
  }

  #draw(position: number): void {
    if (this.#asked && this.#player.isWaiting) return this.#stage.drawStart(this.#asked.system);
    if (!this.#shown) return;
    const { system, run } = this.#shown;
    this.#stage.draw(system, run, position);
    this.#fan.draw(system, run, position);
    this.#plots.mark(run, Math.floor(position));
  }

  async #download(): Promise<void> {
    const button = byId("download");
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    this.#controls.commit();
    const run = await this.#session.latestRun();
    if (run) {
      const href = URL.createObjectURL(await toCsv(run));
      create("a", { href, download: "dpend.csv" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
    button.ariaBusy = "false";
  }
}

function hasSameStart(a: Settings, b: Settings): boolean {
  return START_FLAGS.every((flag) => textOf(a, flag) === textOf(b, flag));
}

export function showStatus(state: "ready" | "busy" | "refused", text: string): void {
  document.body.dataset.state = state;
  byId("status").textContent = text;
}
