// What stands under the formula's box: the place of an error, and a slider for each parameter.
// A slider rewrites its number in the text, so the text alone says what the force is.

import { DpendError } from "dpend";
import type { Library } from "dpend";
import { brief, byId, create } from "./dom";
import type { Slider } from "./fields";
import { levelFor, stepOf } from "./grid";
import type { Gesture } from "./history";
import type { SettingError } from "./settings";

/** Characters shown on each side of an error. */
const CONTEXT = 16;
/** A value that no formula is likely to hold already. */
const TRACER = 0.739085133215;

/** A parameter, and where its number stands in the text. */
interface Knob {
  name: string;
  value: number;
  from: number;
  to: number;
}

function rewritten(text: string, { from, to }: Pick<Knob, "from" | "to">, value: number): string {
  return text.slice(0, from) + String(value) + text.slice(to);
}

/** The library reads the language: changing a right-hand side shows which parameter that sets.
 * Nothing if it cannot read this text. */
function knobsOf(library: Library, text: string): Knob[] | undefined {
  const system = library.createSystem();
  const valuesIn = (formula: string): Map<string, number> | undefined => {
    try {
      system.formula = formula;
    } catch (error) {
      if (error instanceof DpendError) return undefined;
      throw error;
    }
    return new Map(system.formulaParameters.map((name) => [name, system.getParameter(name)]));
  };
  const values = valuesIn(text);
  const knobs = [...text.matchAll(/#.*|(=\s*)([^;#\n]*[^;#\s])/g)].flatMap((match) => {
    if (!match[1]) return [];
    const place = { from: match.index + match[1].length, to: match.index + match[0].length };
    const traced = valuesIn(rewritten(text, place, TRACER));
    return [...(values ?? [])]
      .filter(([name]) => traced?.get(name) === TRACER)
      .map(([name, value]) => ({ name, value, ...place }));
  });
  system.destroy();
  return values && knobs;
}

/** To about three times the value, on its side of zero. */
function rangeAbout(value: number): Slider {
  const step = stepOf(levelFor(6 * Math.abs(value) || 20));
  const reach = step * Math.ceil((3 * Math.abs(value) || 10) / step);
  return [value > 0 ? 0 : -reach, value < 0 ? 0 : reach, step];
}

interface Row {
  element: HTMLElement;
  slider: HTMLInputElement;
  reading: HTMLOutputElement;
  value?: number;
}

export class FormulaPanel {
  readonly #library: Library;
  readonly #edit: (text: string, gesture: Gesture) => void;
  #text = "";
  #knobs: Knob[] = [];
  /** By name. A row lasts as long as its parameter does, since a pointer may be holding it. */
  readonly #rows = new Map<string, Row>();
  #made = 0;

  /** `commit` applies whatever is still being typed. */
  constructor(
    library: Library,
    edit: (text: string, gesture: Gesture) => void,
    commit: () => void,
  ) {
    this.#library = library;
    this.#edit = edit;
    byId("knobs").onpointerdown = commit;
  }

  show(text: string, place?: SettingError["place"]): void {
    showPlace(text, place);
    if (text === this.#text) return;
    this.#text = text;
    const knobs = text.includes("\0") ? undefined : knobsOf(this.#library, text);
    byId("knobs").inert = !knobs;
    if (!knobs) return;
    this.#knobs = knobs;
    for (const [name, { element }] of this.#rows) {
      if (knobs.some((knob) => knob.name === name)) continue;
      element.remove();
      this.#rows.delete(name);
    }
    knobs.forEach(({ name, value }, index) => {
      const row = this.#rows.get(name) ?? this.#addRow(name, index);
      if (value !== row.value) {
        const [min, max, step] = rangeAbout(value).map(String);
        Object.assign(row.slider, { min, max, step, value: String(value) });
      }
      row.reading.value = brief((row.value = value), 6);
    });
  }

  #addRow(name: string, index: number): Row {
    const slider = create("input", { id: `knob-${this.#made++}`, type: "range" });
    const [label, reading] = [create("label", { htmlFor: slider.id }, name), create("output")];
    const element = create("div", { className: "field" }, label, slider, reading);
    const row: Row = { element, slider, reading };
    let gesture = {};
    slider.oninput = () => {
      const knob = this.#knobs.find((each) => each.name === name);
      row.value = slider.valueAsNumber;
      if (knob) this.#edit(rewritten(this.#text, knob, row.value), gesture);
    };
    slider.onpointerup = slider.onblur = () => (gesture = {});
    byId("knobs").insertBefore(element, byId("knobs").children.item(index));
    this.#rows.set(name, row);
    return row;
  }
}

/** Quotes the line that a failure names, with its column marked. */
function showPlace(text: string, place: SettingError["place"]): void {
  const excerpt = byId("formula-excerpt");
  const before = excerpt.hidden ? "" : excerpt.textContent;
  excerpt.hidden = !place;
  if (!place) return;
  const characters = [...(text.split("\n")[place.line - 1] ?? "")];
  const at = place.column - 1;
  excerpt.replaceChildren(
    (at > CONTEXT ? "…" : "") + characters.slice(Math.max(at - CONTEXT, 0), at).join(""),
    create("mark", {}, characters[at] ?? " "),
    characters.slice(at + 1).join(""),
  );
  // After the status bar has taken its room, and never from under a slider.
  if (excerpt.textContent !== before && document.activeElement === byId("formula")) {
    requestAnimationFrame(() => excerpt.scrollIntoView({ block: "nearest" }));
  }
}
