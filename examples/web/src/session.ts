// What the user last asked for, and the run that answers it.

import type { Library } from "dpend";
import { review } from "./review";
import type { Review } from "./review";
import { Runner } from "./runner";
import { writeAddress } from "./settings";
import type { Settings } from "./settings";
import type { Trajectory } from "./trajectory";

interface Observer {
  /** The settings, the errors or the progress have changed. */
  change(): void;
  solved(settings: Settings, run: Trajectory): void;
}

export class Session {
  /** What the form holds, bad values included. */
  wanted: Settings = {};
  review: Review = { usable: {}, errors: [] };
  /** From 0 to 1 while the usable settings are being solved. */
  progress?: number;

  readonly #library: Library;
  readonly #runner: Runner<"simulate">;
  readonly #observer: Observer;
  #solved?: { settings: Settings; run: Trajectory };
  #waiting: ((run: Trajectory | undefined) => void)[] = [];

  constructor(library: Library, module: WebAssembly.Module, observer: Observer) {
    this.#library = library;
    this.#runner = new Runner(module, "simulate");
    this.#observer = observer;
  }

  /** A bad value gives way to its value in `good`, which by default is the one before it. */
  request(settings: Settings, good = this.review.usable): void {
    this.wanted = settings;
    this.#solve(review(this.#library, settings, good));
  }

  /** The run of the latest request, once it is solved. Nothing if it fails on the way. */
  latestRun(): Promise<Trajectory | undefined> {
    if (this.progress === undefined) return Promise.resolve(this.#solved?.run);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #solve(reviewed: Review): void {
    const { usable, errors } = (this.review = reviewed);
    if (this.#solved && writeAddress(usable) === writeAddress(this.#solved.settings)) {
      this.#runner.stop();
      return this.#finish(this.#solved.run);
    }
    this.#report(0);
    this.#runner.start(usable, {
      update: (update) => {
        if (typeof update === "number") return this.#report(update);
        this.#solved = { settings: usable, run: update };
        this.#observer.solved(usable, update);
        this.#finish(update);
      },
      fail: (error) => {
        const mended = review(this.#library, usable, this.#solved?.settings ?? {}, error);
        this.review = { usable: mended.usable, errors: [...errors, ...mended.errors] };
        if (writeAddress(mended.usable) === writeAddress(usable)) return this.#finish(undefined);
        this.#release(undefined);
        this.#solve(this.review);
      },
    });
  }

  #report(progress: number | undefined): void {
    this.progress = progress;
    this.#observer.change();
  }

  #finish(run: Trajectory | undefined): void {
    this.#report(undefined);
    this.#release(run);
  }

  #release(run: Trajectory | undefined): void {
    for (const resolve of this.#waiting.splice(0)) resolve(run);
  }
}
