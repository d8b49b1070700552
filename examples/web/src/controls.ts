// The form: one control a setting, with room for a message beside it.

import type { System } from "dpend";
import { ARROWS, brief, byId, create } from "./dom";
import { FIELDS, FLAGS } from "./fields";
import type { Flag } from "./fields";
import type { Gesture } from "./history";
import { GROUPS, LINK_FLAGS, asWords } from "./parameters";
import { fromTyped, isDefault, textOf, toTyped } from "./settings";
import type { SettingError, Settings } from "./settings";
import { isLeftEmpty } from "./setup";
import { adviceOn } from "./wording";

const TYPING_PAUSE_MS = 700;

interface Control {
  input: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
  slider?: HTMLInputElement;
  message: HTMLElement;
  typing?: number;
  gesture: Gesture;
}

export class Controls {
  readonly #controls = {} as Record<Flag, Control>;
  readonly #edit: (changes: Settings, gesture: Gesture) => void;
  #settings: Settings = {};
  /** The centres and inertias that the settings imply. */
  #links: Settings = {};

  /** Fills each element that has `data-flags`, and adds the library's groups of parameters. */
  constructor(edit: (changes: Settings, gesture: Gesture) => void) {
    this.#edit = edit;
    for (const group of document.querySelectorAll<HTMLElement>("[data-flags]")) {
      const flags = (group.dataset.flags ?? "").split(" ") as Flag[];
      group.append(...flags.map((flag) => this.#createRow(flag)));
    }
    const groups = new Map<string, Flag[]>([["links", ["model"]]]);
    for (const flag of FLAGS) {
      const group = FIELDS[flag].parameter?.group;
      if (group !== undefined) groups.set(group, [...(groups.get(group) ?? []), flag]);
    }
    groups.get("cart")?.splice(1, 0, "cart-x", "cart-v");
    // Each joint's two stops stand together.
    const contact = groups.get("contact") ?? [];
    contact.splice(contact.indexOf("min1"), 4, "min1", "max1", "min2", "max2");
    for (const [name, flags] of groups)
      byId("formula-group").before(this.#createGroup(name, flags));
    byId("model").append(new Option("General links", "links"));
    byId<HTMLInputElement>("period").placeholder = "auto";
  }

  #createGroup(name: string, flags: Flag[]): HTMLElement {
    const { title, hint } = GROUPS[name] ?? { title: asWords(name), hint: "" };
    return create(
      "details",
      {},
      create("summary", {}, title),
      ...flags.map((flag) => this.#createRow(flag)),
      create("p", { className: "hint" }, hint),
    );
  }

  #createRow(flag: Flag): HTMLElement {
    const { label, unit = "", choices, slider: range, parameter, isText } = FIELDS[flag];
    const input = choices ? this.#createMenu(flag, choices) : this.#createBox(flag);
    const hasUnit = !choices && !isText;
    const slider = range && this.#createSlider(flag, range);
    const message = create("p", { id: `${flag}-message`, className: "message", role: "alert" });
    input.id = input.name = flag;
    input.setAttribute("aria-describedby", `${hasUnit ? `${flag}-unit ` : ""}${message.id}`);
    this.#controls[flag] = { input, slider, message, gesture: {} };
    return create(
      "div",
      { className: "field", title: parameter?.help ?? "" },
      create("label", { htmlFor: flag }, label),
      ...(slider ? [slider] : []),
      input,
      ...(hasUnit ? [create("span", { id: `${flag}-unit`, className: "unit" }, unit)] : []),
      message,
    );
  }

  #createMenu(flag: Flag, choices: Record<string, string>): HTMLSelectElement {
    const options = Object.entries(choices).map(([value, caption]) => new Option(caption, value));
    const menu = create("select", {}, ...options);
    menu.onchange = () => {
      if (flag !== "model") this.#edit({ [flag]: menu.value }, {});
      else if (menu.value === "links") this.#edit({ model: undefined, ...this.#links }, {});
      else this.#edit({ model: menu.value, c1: "", c2: "", i1: "", i2: "" }, {});
    };
    return menu;
  }

  #createBox(flag: Flag): HTMLInputElement | HTMLTextAreaElement {
    // Not type="number", which would hide bad text from us, and so from the message.
    const box = FIELDS[flag].isText
      ? create("textarea", { rows: 3, placeholder: "a = 4; w = 2\ntorque1 = a*sin(w*t)" })
      : create("input", { type: "text" });
    Object.assign(box, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    const commit = (): void => this.#commit(flag);
    box.onchange = box.onblur = () => {
      if (this.#controls[flag].typing !== undefined) commit();
      this.#controls[flag].gesture = {};
    };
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
    slider.oninput = () =>
      this.#edit({ [flag]: fromTyped(flag, slider.value) }, this.#controls[flag].gesture);
    slider.onchange = () => (this.#controls[flag].gesture = {});
    return slider;
  }

  #stopTyping(flag: Flag): void {
    clearTimeout(this.#controls[flag].typing);
    this.#controls[flag].typing = undefined;
  }

  #commit(flag: Flag): void {
    const { input, gesture } = this.#controls[flag];
    const text = fromTyped(flag, input.value);
    this.#stopTyping(flag);
    if (text !== textOf(this.#settings, flag)) this.#edit({ [flag]: text }, gesture);
  }

  /** Applies whatever is still being typed. */
  commit(): void {
    for (const flag of FLAGS) if (this.#controls[flag].typing !== undefined) this.#commit(flag);
  }

  /** Opens the groups that hold anything but defaults. */
  unfoldChanged(): void {
    for (const flag of FLAGS) if (!isDefault(this.#settings, flag)) this.#unfold(flag);
  }

  #unfold(flag: Flag): void {
    this.#controls[flag].input.closest("details")?.setAttribute("open", "");
  }

  /** `system` gives what the model implies, for the boxes that are left empty. */
  show(settings: Settings, errors: SettingError[], system: System): void {
    this.#settings = settings;
    for (const flag of LINK_FLAGS) this.#links[flag] = String(system.getParameter(flag));
    for (const flag of FLAGS) {
      this.#showValue(flag, system);
      this.#showMessage(
        flag,
        errors.find(({ suspects }) => suspects[0] === flag),
      );
    }
    if (!LINK_FLAGS.every((flag) => isLeftEmpty(settings, flag))) {
      this.#controls.model.input.value = "links";
    }
  }

  #showValue(flag: Flag, system: System): void {
    const { input, slider, typing } = this.#controls[flag];
    const text = textOf(this.#settings, flag);
    const isTyped = input === document.activeElement && fromTyped(flag, input.value) === text;
    const shown = toTyped(flag, text);
    if (typing === undefined && !isTyped && input.value !== shown) input.value = shown;
    if (slider) slider.value = shown;
    const { parameter, fallback } = FIELDS[flag];
    if (!slider || !parameter || fallback !== "" || shown !== "") return;
    const implied = system.getParameter(parameter.name);
    slider.value = String(Math.min(Math.max(implied, Number(slider.min)), Number(slider.max)));
    byId<HTMLInputElement>(flag).placeholder = Number.isFinite(implied)
      ? brief(implied, 4)
      : "none";
  }

  #showMessage(flag: Flag, error: SettingError | undefined): void {
    const { input, message } = this.#controls[flag];
    const text = error?.message ?? adviceOn(this.#settings, flag);
    input.ariaInvalid = String(error !== undefined);
    if (message.textContent === text) return;
    message.textContent = text;
    if (error) this.#unfold(flag);
    // After the status bar has taken its room.
    if (text && input === document.activeElement) {
      requestAnimationFrame(() => message.parentElement?.scrollIntoView({ block: "nearest" }));
    }
  }
}
