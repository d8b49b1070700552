// A C handle, the callbacks that it holds, and typed calls on it.

import { FAILURE, STATUSES } from "./abi.js";
import type { Failure, Functions, Status } from "./abi.js";
import { NULL, output } from "./arguments.js";
import type { Argument } from "./arguments.js";
import { WORD } from "./ctypes.js";
import type { CType } from "./ctypes.js";
import { DpendError } from "./runtime.js";
import type { AsArguments, Callback, FunctionName, Result, Runtime } from "./runtime.js";

export type AfterHandle<Name extends FunctionName> =
  Parameters<Functions[Name]> extends [number, ...infer Rest] ? AsArguments<Rest> : never;
type BeforeOutput<Name extends FunctionName> =
  Parameters<Functions[Name]> extends [number, ...infer Rest, number] ? AsArguments<Rest> : never;

const KINDS = {
  system: { create: "dp_create", destroy: "dp_destroy", failure: "dp_get_failure" },
  estimate: {
    create: "dp_lyapunov_create",
    destroy: "dp_lyapunov_destroy",
    failure: "dp_lyapunov_get_failure",
  },
} as const;

let latestUser = 0;

/** For a call whose output means nothing unless it finishes. */
export function refuseUnfinished(status: number): void {
  if (status === STATUSES.budget_spent) {
    throw new DpendError("budget_spent", 'the "budget" option ran out before there was a result');
  }
}

export class Handle {
  readonly #kind: keyof typeof KINDS;
  #pointer: number;
  /** Const calls cannot mark the C handle as busy, so those under way are counted here. */
  #readers = 0;
  /** By user pointer. A role, such as "force 2" or "listener", has one callback at most. */
  #callbacks = new Map<number, { role: string; callback: Callback }>();

  constructor(
    readonly runtime: Runtime,
    kind: keyof typeof KINDS,
    source?: Handle,
  ) {
    this.#kind = kind;
    if (source) this.#callbacks = new Map(source.#callbacks);
    const created = output(WORD);
    const values = [source?.pointer ?? 0, created, 0, NULL];
    runtime.invoke(KINDS[kind].create, values, { callback: this.#findCallback });
    this.#pointer = created.value;
  }

  readonly #findCallback = (user: number): Callback | undefined =>
    this.#callbacks.get(user)?.callback;

  readonly #recorded = (): Failure => {
    const record = output(FAILURE);
    this.runtime.call(KINDS[this.#kind].failure, this.#pointer, record);
    return record.value;
  };

  get pointer(): number {
    if (this.#pointer === 0) throw new TypeError(`this ${this.#kind} has been destroyed`);
    return this.#pointer;
  }

  #refuseWhileRead(): void {
    if (this.#readers > 0) {
      throw new DpendError(
        "error_busy",
        `a callback may not change the ${this.#kind} that called it`,
      );
    }
  }

  #read(allow: Status, name: FunctionName, values: Argument[]): Result {
    const all = [this.pointer, ...values];
    this.#readers++;
    try {
      return this.runtime.invoke(name, all, { callback: this.#findCallback, allow });
    } finally {
      this.#readers--;
    }
  }

  destroy(): void {
    this.#refuseWhileRead();
    this.runtime.call(KINDS[this.#kind].destroy, this.#pointer);
    this.#pointer = 0;
    this.#callbacks.clear();
  }

  /** Calls a function whose handle is not const, and returns its status. */
  change<Name extends FunctionName>(name: Name, ...values: AfterHandle<Name>): number {
    this.#refuseWhileRead();
    const options = { callback: this.#findCallback, recorded: this.#recorded };
    return this.runtime.invoke(name, [this.pointer, ...values], options).status;
  }

  /** Calls a function whose handle is const. The failure `allow` is returned, and not thrown. */
  attempt<Name extends FunctionName>(
    allow: Status,
    name: Name,
    ...values: AfterHandle<Name>
  ): Result {
    return this.#read(allow, name, values);
  }

  /** Calls a function whose handle is const, and returns its status. */
  query<Name extends FunctionName>(name: Name, ...values: AfterHandle<Name>): number {
    return this.attempt("ok", name, ...values).status;
  }

  /** As `query`, and returns what the function stores in its last argument. */
  get<Name extends FunctionName, Value>(
    type: CType<Value>,
    name: Name,
    ...values: BeforeOutput<Name>
  ): Value {
    const result = output(type);
    refuseUnfinished(this.#read("ok", name, [...values, result]).status);
    return result.value;
  }

  /** Gives `callback` a user pointer, for as long as `use` runs. */
  lend<Value>(callback: Callback, use: (user: number) => Value): Value {
    const user = (latestUser = (latestUser + 1) | 0);
    this.#callbacks.set(user, { role: "", callback });
    try {
      return use(user);
    } finally {
      if (!this.#callbacks.get(user)?.role) this.#callbacks.delete(user);
    }
  }

  /** As `lend`, but keeps `callback` under the role that `register` returns. */
  attach(callback: Callback, register: (user: number) => string): void {
    this.lend(callback, (user) => {
      const role = register(user);
      this.detach(role);
      this.#callbacks.set(user, { role, callback });
    });
  }

  detach(role: string): void {
    for (const [user, entry] of this.#callbacks) {
      if (entry.role === role) this.#callbacks.delete(user);
    }
  }

  /** The library copies user pointers between handles, so their callbacks must follow. But each
   * keeps its own monitor. */
  copyCallbacks(source: Handle): void {
    this.#callbacks = new Map([
      ...[...source.#callbacks].filter(([, { role }]) => role !== "monitor"),
      ...[...this.#callbacks].filter(([, { role }]) => role === "monitor"),
    ]);
  }
}
