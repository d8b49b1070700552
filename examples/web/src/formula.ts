// What stands under the formula's box: the place of an error, and a slider for each parameter.
// A slider rewrites its number in the text, so the text alone says what the force is.

import { DpendError } from "dpend";
import type { Library } from "dpend";
import { brief, byId, create } from "./dom";
import type { Slider } from "./fields";
import { levelFor, stepOf } from "./grid";
import type { Gesture } from "./history";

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

/** The library reads the language: changing a right-hand side shows which parameter that sets. */
function knobsOf(library: Library, text: string): Knob[] {
  const system = library.createSystem();
  const valuesIn = (formula: string): Map<string, number> => {
    try {
      system.formula = formula;
    } catch (error) {
      if (error instanceof DpendError) return new Map();
      throw error;
    }
    return new Map(system.formulaParameters.map((name) => [name, system.getParameter(name)]));
  };
  const values = valuesIn(text);
  const knobs = [...text.matchAll(/#.*|(=\s*)([^;#\n]*[^;#\s])/g)].flatMap((match) => {
    if (!match[1]) return [];
    const place = { from: match.index + match[1].length, to: match.index + match[0].length };
    const traced = valuesIn(rewritten(text, place, TRACER));
    return [...values]
      .filter(([name]) => traced.get(name) === TRACER)
      .map(([name, value]) => ({ name, value, ...place }));
  });
  system.destroy();
  return knobs;
}

/** To about three times the value, on its side of zero. */
function rangeAbout(value: number): Slider {
  const step = stepOf(levelFor(6 * Math.abs(value) || 20));
  const reach = step * Math.ceil((3 * Math.abs(value) || 10) / step);
  return [value > 0 ? 0 : -reach, value < 0 ? 0 : reach, step];
}

export class FormulaPanel {
  readonly #library: Library;
  readonly #edit: (text: string, gesture: Gesture) => void;
  #text = "";
  #knobs: Knob[] = [];
  /** What a slider last asked for. That must not rebuild the slider under the pointer. */
  #slid?: string;

  constructor(library: Library, edit: (text: string, gesture: Gesture) => void) {
    this.#library = library;
    this.#edit = edit;
  }

  show(text: string, error = ""): void {
    const isUnreadable = showPlace(text, error);
    byId("knobs").inert = isUnreadable;
    if (isUnreadable || text === this.#text || text.includes("\0")) return;
    this.#text = text;
    this.#knobs = knobsOf(this.#library, text);
    if (text === this.#slid) this.#slid = undefined;
    else byId("knobs").replaceChildren(...this.#knobs.map((knob, n) => this.#createRow(knob, n)));
  }

  #createRow({ name, value }: Knob, index: number): HTMLElement {
    const [min, max, step] = rangeAbout(value).map(String);
    const id = `knob-${index}`;
    const slider = create("input", { id, type: "range", min, max, step, value: String(value) });
    const reading = create("output", {}, brief(value, 6));
    let gesture = {};
    slider.oninput = () => {
      reading.value = brief(slider.valueAsNumber, 6);
      this.#slid = rewritten(this.#text, this.#knobs[index], slider.valueAsNumber);
      this.#edit(this.#slid, gesture);
    };
    slider.onpointerup = slider.onblur = () => (gesture = {});
    const label = create("label", { htmlFor: id }, name);
    return create("div", { className: "field" }, label, slider, reading);
  }
}

/** Quotes the line that a message names, with its column marked. False if it names none. */
function showPlace(text: string, message: string): boolean {
  const place = /^formula, line (\d+), column (\d+)/i.exec(message);
  const excerpt = byId("formula-excerpt");
  excerpt.hidden = !place;
  if (!place) return false;
  const characters = [...(text.split("\n")[Number(place[1]) - 1] ?? "")];
  const at = Number(place[2]) - 1;
  excerpt.replaceChildren(
    (at > CONTEXT ? "…" : "") + characters.slice(Math.max(at - CONTEXT, 0), at).join(""),
    create("mark", {}, characters[at] ?? " "),
    characters.slice(at + 1).join(""),
  );
  return true;
}
