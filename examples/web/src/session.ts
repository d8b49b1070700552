// What the user last asked for, and the run that answers it.

import type { Library } from "dpend";
import type { Flag } from "./fields";
import { changesOf, restore, review } from "./review";
import type { Review } from "./review";
import { Runner } from "./runner";
import { writeAddress } from "./settings";
import type { SettingError, Settings } from "./settings";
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
  /** The fields that were marked before the latest request. */
  #refused: Flag[] = [];
  #waiting: ((run: Trajectory | undefined) => void)[] = [];

  constructor(library: Library, module: WebAssembly.Module, observer: Observer) {
    this.#library = library;
    this.#runner = new Runner(module, "simulate");
    this.#observer = observer;
  }

  /** A bad value gives way to its value in `good`, which by default is the one before it. */
  request(settings: Settings, good = this.review.usable): void {
    this.wanted = settings;
    this.#refused = this.review.errors.flatMap(({ suspects }) => suspects);
    this.#solve(review(this.#library, settings, good), good);
  }

  /** The run of the latest request, once it is solved. Nothing if it fails on the way. */
  latestRun(): Promise<Trajectory | undefined> {
    if (this.progress === undefined) return Promise.resolve(this.#solved?.run);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #solve(reviewed: Review, good: Settings): void {
    const { usable } = (this.review = reviewed);
    this.#try(
      usable,
      (run) => this.#accept(run),
      (error) => {
        this.#release(undefined);
        this.#blame(error, good);
      },
    );
  }

  #try(settings: Settings, done: (run: Trajectory) => void, fail: (e: SettingError) => void): void {
    if (this.#solved && writeAddress(settings) === writeAddress(this.#solved.settings)) {
      this.#runner.stop();
      return done(this.#solved.run);
    }
    this.#report(0);
    this.#runner.start(settings, {
      update: (update) => (typeof update === "number" ? this.#report(update) : done(update)),
      fail,
    });
  }

  #accept(run: Trajectory): void {
    const isNew = run !== this.#solved?.run;
    this.#solved = { settings: this.review.usable, run };
    if (isNew) this.#observer.solved(this.review.usable, run);
    this.#finish(run);
  }

  /** A run fails as a whole, so only further runs can tell which value is to blame. This takes back
   * one change after another until it works, and then keeps all but the last of them. */
  #blame(error: SettingError, good: Settings): void {
    const { usable, errors } = this.review;
    const changed = changesOf(usable, good, [...this.#refused, ...error.suspects]);
    const takeBack = (count: number): void => {
      if (count > changed.length) return this.#blameOlder(error, good);
      const done = (run: Trajectory): void => {
        const culprit = changed[count - 1];
        const rest = review(this.#library, restore(usable, [culprit], good), good);
        this.review = { ...rest, errors: [...errors, error.beside(culprit), ...rest.errors] };
        if (count === 1 && rest.errors.length === 0) this.#accept(run);
        else this.#solve(this.review, good);
      };
      this.#try(restore(usable, changed.slice(0, count), good), done, () => takeBack(count + 1));
    };
    takeBack(1);
  }

  /** `good` had been asked for, but its own run never came to its end. */
  #blameOlder(error: SettingError, good: Settings): void {
    const solved = this.#solved?.settings ?? {};
    if (writeAddress(good) !== writeAddress(solved)) return this.#blame(error, solved);
    this.review = { ...this.review, errors: [...this.review.errors, error] };
    this.#finish(undefined);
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
