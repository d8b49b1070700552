// The page's side of a worker.

import type { InputOf, JobName, UpdateOf } from "./jobs";
import { SettingError } from "./settings";
import type { Settings } from "./settings";

export interface Request {
  id: number;
  job: JobName;
  settings: Settings;
  input: unknown;
}

export interface Reply {
  id: number;
  update?: unknown;
  failure?: Pick<SettingError, "suspects" | "message" | "place">;
}

interface Listener<Update> {
  update(update: Update): void;
  fail(error: SettingError): void;
}

export class Runner<Name extends JobName> {
  readonly #module: WebAssembly.Module;
  readonly #job: Name;
  /** Made at the first start, since many views are never looked at. */
  #worker?: Worker;
  #id = 0;
  #listener?: Listener<UpdateOf<Name>>;
  #broken?: SettingError;

  constructor(module: WebAssembly.Module, job: Name) {
    this.#module = module;
    this.#job = job;
  }

  #createWorker(): Worker {
    const worker = new Worker("worker.js");
    worker.postMessage(this.#module);
    worker.onmessage = ({ data: { id, update, failure } }: MessageEvent<Reply>) => {
      if (id !== this.#id) return;
      if (failure)
        this.#listener?.fail(new SettingError(failure.suspects, failure.message, failure.place));
      else this.#listener?.update(update as UpdateOf<Name>);
    };
    worker.onerror = () => {
      this.#broken = new SettingError([], "worker.js did not run. Reload the page.");
      this.#listener?.fail(this.#broken);
    };
    return worker;
  }

  /** Starts the job. Nothing more is heard from any earlier start. */
  start(settings: Settings, listener: Listener<UpdateOf<Name>>, input?: InputOf<Name>): void {
    this.#listener = listener;
    if (this.#broken) return listener.fail(this.#broken);
    const request: Request = { id: ++this.#id, job: this.#job, settings, input };
    (this.#worker ??= this.#createWorker()).postMessage(request);
  }

  stop(): void {
    this.#id++;
    this.#worker?.postMessage(undefined);
  }

  /** As `stop`, for a job that never listens. The next one gets a new worker. */
  abort(): void {
    this.#id++;
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
