// The form: one control a setting, with room for a message beside it.

import type { System } from "dpend";
import { ARROWS, brief, byId, create } from "./dom";
import { FIELDS, FLAGS, LINK_FLAGS } from "./fields";
import type { Flag } from "./fields";
import { fromTyped, textOf, toTyped } from "./settings";
import type { SettingError, Settings } from "./settings";
import { followsModel } from "./setup";

const TYPING_PAUSE_MS = 700;

interface Control {
  input: HTMLInputElement | HTMLSelectElement;
  slider?: HTMLInputElement;
  message: HTMLElement;
  typing?: number;
}

export class Controls {
  readonly #controls = {} as Record<Flag, Control>;
  readonly #edit: (changes: Settings) => void;
  #settings: Settings = {};
  /** The centres and inertias of the run on show. */
  #links: Settings = {};

  /** Fills each element that has `data-flags` with those settings' controls. */
  constructor(edit: (changes: Settings) => void) {
    this.#edit = edit;
    for (const group of document.querySelectorAll<HTMLElement>("[data-flags]")) {
      const flags = (group.dataset.flags ?? "").split(" ") as Flag[];
      group.append(...flags.map((flag) => this.#createRow(flag)));
    }
    // On a phone the form sits above the plots, so most of it starts folded.
    if (matchMedia("(max-width: 699px)").matches) {
      for (const group of document.querySelectorAll("details + details")) {
        group.removeAttribute("open");
      }
    }
    byId("model").append(new Option("General links", "links"));
  }

  #createRow(flag: Flag): HTMLElement {
    const { label, unit = "", choices, slider: range } = FIELDS[flag];
    const input = choices ? this.#createMenu(flag, choices) : this.#createBox(flag);
    const slider = range && this.#createSlider(flag, range);
    const message = create("p", { id: `${flag}-message`, className: "message", role: "alert" });
    input.id = input.name = flag;
    input.setAttribute("aria-describedby", `${choices ? "" : `${flag}-unit `}${message.id}`);
    this.#controls[flag] = { input, slider, message };
    return create(
      "div",
      { className: "field" },
      create("label", { htmlFor: flag }, label),
      ...(slider ? [slider] : []),
      input,
      ...(choices ? [] : [create("span", { id: `${flag}-unit`, className: "unit" }, unit)]),
      message,
    );
  }

  #createMenu(flag: Flag, choices: Record<string, string>): HTMLSelectElement {
    const options = Object.entries(choices).map(([value, caption]) => new Option(caption, value));
    const menu = create("select", {}, ...options);
    menu.onchange = () => {
      if (flag !== "model") this.#edit({ [flag]: menu.value });
      else if (menu.value === "links") this.#edit({ model: undefined, ...this.#links });
      else this.#edit({ model: menu.value, c1: "", c2: "", i1: "", i2: "" });
    };
    return menu;
  }

  #createBox(flag: Flag): HTMLInputElement {
    // Not type="number", which would hide bad text from us, and so from the message.
    const box = create("input", { type: "text", autocomplete: "off", spellcheck: false });
    const commit = (): void => {
      this.#stopTyping(flag);
      const text = fromTyped(flag, box.value);
      if (text !== textOf(this.#settings, flag)) this.#edit({ [flag]: text });
    };
    box.onchange = commit;
    box.oninput = () => {
      this.#stopTyping(flag);
      this.#controls[flag].typing = setTimeout(commit, TYPING_PAUSE_MS);
    };
    box.onkeydown = (event) => {
      const step = (ARROWS[event.key]?.[1] ?? 0) * (FIELDS[flag].slider?.[2] ?? 0);
      const value = Number(box.value || box.placeholder) + step * (event.shiftKey ? 10 : 1);
      if (step === 0 || Number.isNaN(value)) return;
      event.preventDefault();
      box.value = String(Number(value.toFixed(10)));
      commit();
    };
    return box;
  }

  /** Sliders are for the pointer. By keyboard, the arrows step the box instead. */
  #createSlider(flag: Flag, range: readonly number[]): HTMLInputElement {
    const [min, max, step] = range.map(String);
    const slider = create("input", { type: "range", min, max, step, tabIndex: -1 });
    slider.ariaHidden = "true";
    slider.oninput = () => this.#edit({ [flag]: fromTyped(flag, slider.value) });
    return slider;
  }

  #stopTyping(flag: Flag): void {
    clearTimeout(this.#controls[flag].typing);
    this.#controls[flag].typing = undefined;
  }

  show(settings: Settings): void {
    this.#settings = settings;
    for (const flag of FLAGS) {
      const { input, slider, typing } = this.#controls[flag];
      const text = textOf(settings, flag);
      const isTyped = input === document.activeElement && fromTyped(flag, input.value) === text;
      if (typing === undefined && !isTyped) input.value = toTyped(flag, text);
      if (slider) slider.value = toTyped(flag, text) || (this.#links[flag] ?? "");
    }
    if (!LINK_FLAGS.every((flag) => followsModel(settings, flag))) {
      this.#controls.model.input.value = "links";
    }
  }

  /** Shows what the model implies in the boxes that are left empty. */
  showImplied(system: System): void {
    for (const flag of LINK_FLAGS) {
      const value = system.getParameter(flag);
      this.#links[flag] = String(value);
      byId<HTMLInputElement>(flag).placeholder = brief(value, 4);
    }
    this.show(this.#settings);
  }

  showErrors(errors: SettingError[]): void {
    for (const flag of FLAGS) {
      const { input, message } = this.#controls[flag];
      const text = errors.find((error) => error.flag === flag)?.message ?? "";
      if (message.textContent !== text) message.textContent = text;
      input.ariaInvalid = String(text !== "");
      if (text) input.closest("details")?.setAttribute("open", "");
    }
  }
}
