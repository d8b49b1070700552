// "Show the true motion": the library's exact call beside the run, and the moment that they part.

import { brief, byId } from "./dom";
import { Runner } from "./runner";
import type { Settings } from "./settings";
import type { Angles, Trajectory } from "./trajectory";

/** An error that shows on the stage, rad. */
const VISIBLE_ERROR = 0.1;

export class Truth {
  path?: Angles;
  /** When the run leaves it, s from the start. */
  partedAt?: number;

  readonly #box = byId<HTMLInputElement>("truth");
  readonly #note = byId("truth-note");
  readonly #button = byId("truth-moment");
  readonly #runner: Runner<"truth">;
  readonly #redraw: () => void;
  #subject?: { settings: Settings; run: Trajectory };

  constructor(module: WebAssembly.Module, seek: (elapsed: number) => void, redraw: () => void) {
    this.#runner = new Runner(module, "truth");
    this.#redraw = redraw;
    this.#box.onchange = () => this.#compute();
    this.#button.onclick = () => seek(this.partedAt ?? 0);
  }

  start(settings: Settings, run: Trajectory): void {
    this.#subject = { settings, run };
    this.#compute();
  }

  #compute(): void {
    if (this.#note.ariaBusy === "true") this.#runner.abort();
    this.path = this.partedAt = undefined;
    if (!this.#box.checked || !this.#subject) return this.#say("");
    const { settings, run } = this.#subject;
    this.#say("Computing, with as many digits as it takes…", true);
    this.#runner.start(settings, {
      update: (path) => this.#compare((this.path = path), run),
      fail: ({ message }) => this.#say(`There is none to show: ${message}.`),
    });
  }

  #compare({ theta1, theta2 }: Angles, run: Trajectory): void {
    const errors = theta1.map((_, row) =>
      Math.max(Math.abs(theta1[row] - run.theta1[row]), Math.abs(theta2[row] - run.theta2[row])),
    );
    const [parted, end] = [errors.findIndex((error) => error > VISIBLE_ERROR), errors.length - 1];
    const shown = end < run.t.length - 1 ? ` The true one is shown to ${brief(run.t[end])} s.` : "";
    if (parted >= 0) {
      this.partedAt = Math.abs(run.t[parted]);
      this.#say(
        `The computed motion is ${VISIBLE_ERROR} rad off at ${brief(run.t[parted])} s.${shown}`,
      );
    } else {
      const worst = brief(
        errors.reduce((a, b) => Math.max(a, b)),
        1,
      );
      this.#say(`The computed motion is off by at most about ${worst} rad.${shown}`);
    }
  }

  #say(text: string, isBusy = false): void {
    this.#note.textContent = text;
    this.#note.ariaBusy = String(isBusy);
    this.#button.hidden = this.partedAt === undefined;
    this.#redraw();
  }
}
