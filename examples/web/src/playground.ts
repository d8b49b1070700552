// Ties the page together. Edits go to the session, and the views follow it.

import type { Library, System } from "dpend";
import { Controls } from "./controls";
import { byId, create } from "./dom";
import { Fan } from "./fan";
import { FIELDS, FLAGS, START_FLAGS } from "./fields";
import { FlipMap } from "./flipmap";
import { FormulaPanel } from "./formula";
import { AddressHistory } from "./history";
import type { Gesture } from "./history";
import { PresetMenu } from "./menu";
import { Player } from "./player";
import { Plots } from "./plots";
import { pushed } from "./push";
import { restore } from "./review";
import { Section } from "./section";
import { Session } from "./session";
import { readAddress, textOf, turned, writeAddress } from "./settings";
import type { Settings } from "./settings";
import { createSystem, hasCart } from "./setup";
import { shakingOf } from "./shaking";
import { Stage } from "./stage";
import type { Film } from "./stage";
import { onThemeChange } from "./theme";
import { toCsv } from "./trajectory";
import type { Trajectory } from "./trajectory";
import { Truth } from "./truth";
import { Verdict } from "./verdict";

export class Playground {
  readonly #library: Library;
  readonly #session: Session;
  readonly #history = new AddressHistory((query) => this.#open(query));
  readonly #controls = new Controls((changes, gesture) => this.#edit(changes, gesture));
  readonly #player = new Player((position) => this.#draw(position));
  readonly #plots = new Plots((elapsed) => this.#player.scrubTo(elapsed));
  readonly #presets = new PresetMenu((query) => {
    this.#controls.commit();
    this.#play(readAddress(query).settings);
    this.#controls.unfoldChanged();
  });
  readonly #formula: FormulaPanel;
  readonly #truth: Truth;
  readonly #stage: Stage;
  readonly #fan: Fan;
  readonly #verdict: Verdict;
  readonly #map: FlipMap;
  readonly #section: Section;
  /** Of the latest request; a link has none, and keeps its address. */
  #gesture?: Gesture;
  /** The usable settings of the latest request, with the system at its start. */
  #asked?: { settings: Settings; system: System };
  /** The usable settings before the latest gesture. */
  #before: Settings = {};
  #shown?: Film & { settings: Settings };
  #row = 0;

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
    const seek = (elapsed: number): void => this.#player.scrubTo(elapsed);
    const redraw = (): void => this.#player.redraw();
    this.#formula = new FormulaPanel(
      library,
      (formula, gesture) => this.#edit({ formula }, gesture),
      () => this.#controls.commit(),
    );
    this.#stage = new Stage(library, {
      hold: () => this.#player.hold(),
      place,
      turn: (flag, degrees, gesture) =>
        place({ [flag]: turned(this.#session.review.usable, flag, degrees) }, gesture),
    });
    this.#fan = new Fan(module, seek, redraw);
    this.#truth = new Truth(module, seek, redraw);
    this.#verdict = new Verdict(module);
    this.#map = new FlipMap(module, play);
    this.#section = new Section(library, module, play);
    for (const [id, side] of Object.entries({ "push-left": -1, "push-right": 1 })) {
      byId(id).onclick = () => {
        if (!this.#shown || this.#player.isWaiting) return;
        play(pushed(library, this.#shown.system, this.#shown.run, this.#row, side));
      };
    }
    byId("download").onclick = () => void this.#download();
    byId("revert").onclick = () => this.#undo();
    new ResizeObserver(redraw).observe(byId("animation"));
    onThemeChange(redraw);

    this.#open(location.search);
    this.#player.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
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
    const { usable } = this.#session.review;
    if (gesture !== this.#gesture) this.#before = usable;
    this.#gesture = gesture;
    // A refused number gives way to the one before it was typed, and not to its first digits.
    const numbers = FLAGS.filter((flag) => !FIELDS[flag].isText);
    this.#session.request(settings, restore(usable, numbers, this.#before));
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
    else this.#history.undo();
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
    this.#presets.mark(writeAddress(usable));
    byId("results").ariaBusy = String(progress !== undefined);
    if (progress !== undefined) showStatus("busy", `Solving… ${Math.floor(100 * progress)}%`);
    else if (errors.length === 0) showStatus("ready", "");
    else {
      const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
      showStatus("refused", `Not applied${more}: ${errors[0].message}`);
    }
    this.#controls.show(wanted, errors, this.#asked.system);
    const fault = errors.find(({ suspects }) => suspects[0] === "formula");
    this.#formula.show(textOf(wanted, "formula"), fault?.place);
  }

  #showRun(settings: Settings, run: Trajectory): void {
    const before = this.#shown;
    const system = createSystem(this.#library, settings);
    this.#shown = { settings, system, run, shaking: shakingOf(this.#library, system) };
    byId("pushes").hidden = !hasCart(system);
    this.#truth.start(settings, run);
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
    this.#row = Math.floor(position);
    this.#stage.draw({ ...this.#shown, truth: this.#truth.path }, position);
    this.#fan.draw(system, run, position);
    this.#plots.mark(run, this.#row, this.#truth.partedAt);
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
