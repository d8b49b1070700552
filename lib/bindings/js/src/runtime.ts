// One instance of dpend.wasm: its memory, its calls and callbacks, and statuses as exceptions.

import { FAILURE, STATUSES } from "./abi.js";
import type { Failure, Functions, Status } from "./abi.js";
import type { Argument, Scratch } from "./arguments.js";
import { nameOf } from "./ctypes.js";
import type { CType } from "./ctypes.js";
import { addFunction } from "./trampolines.js";
import type { CallbackType } from "./trampolines.js";

/** A call that the library refused. `message` is the library's own, and may change: act on the
 * other properties, which are missing where they do not apply. */
export class DpendError extends Error {
  override readonly name = "DpendError";
  /** The parameter, option, state variable or argument that is at fault, such as "m2". */
  readonly field?: string;
  /** The index of the ensemble's member that failed. */
  readonly member?: number;
  /** The time (s) at which the motion failed. */
  readonly t?: number;
  /** The place in the formula, counting from 1. */
  readonly place?: { line: number; column: number };

  constructor(
    readonly status: Status,
    cause: string | Failure,
  ) {
    super(typeof cause === "string" ? cause : cause.text);
    if (typeof cause === "string") return;
    const { field, member, t, line, column } = cause;
    if (field) this.field = field;
    if (member >= 0) this.member = member;
    if (!Number.isNaN(t)) this.t = t;
    if (line > 0) this.place = { line, column };
  }
}

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  __indirect_function_table?: WebAssembly.Table;
  malloc(size: number): number;
  free(at: number): void;
  _initialize(): void;
}

export type FunctionName = keyof Functions;
export type AsArguments<List> = { [Index in keyof List]: Argument } & Argument[];

/** Takes a C callback's arguments, and may return a status. */
export type Callback = (...values: number[]) => number | void;

export interface CallOptions {
  /** Finds a callback by its user pointer. */
  callback?: (user: number) => Callback | undefined;
  /** The cause of a failure that the reporter did not hear. */
  recorded?: () => Failure;
  /** A failure that is an answer, and so is not thrown. */
  allow?: Status;
}

export interface Result {
  status: number;
  /** What the reporter heard. */
  cause?: Failure;
}

interface RunningCall extends Result {
  options: CallOptions;
  /** What a callback threw. It must not unwind the C stack, so it waits here. */
  thrown?: { error: unknown };
}

export class Runtime {
  readonly c: Exports;
  readonly #trampolines = new Map<string, number>();
  #view: DataView;
  #running?: RunningCall;

  constructor(instance: WebAssembly.Instance) {
    this.c = instance.exports as unknown as Exports;
    this.c._initialize();
    this.#view = new DataView(this.c.memory.buffer);
  }

  readonly #memory = (): DataView => {
    const { buffer } = this.c.memory;
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  };

  read<Value>(type: CType<Value>, at: number): Value {
    return type.read(this.#memory(), at >>> 0);
  }

  write<Value>(type: CType<Value>, at: number, value: Value): void {
    type.write(this.#memory(), at >>> 0, value);
  }

  text(pointer: number): string {
    const bytes = new Uint8Array(this.c.memory.buffer, pointer >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** The function pointer to pass for every callback of this type. Where two functions share a
   * user pointer, `variant` tells them apart: the callback gets it in that pointer's place. */
  trampoline(type: CallbackType, variant = 0): number {
    const key = `${type} ${variant}`;
    let address = this.#trampolines.get(key);
    if (address === undefined) {
      const table = this.c.__indirect_function_table;
      if (!table) throw new TypeError("dpend.wasm is older than this package: use the one in it");
      address = addFunction(table, type, (...values) => this.#dispatch(type, variant, values));
      this.#trampolines.set(key, address);
    }
    return address;
  }

  #dispatch(type: CallbackType, variant: number, values: number[]): number {
    const call = this.#running;
    if (!call || call.thrown) return 1;
    try {
      if (type === "dp_failure_fn") {
        call.cause = this.read(FAILURE, values[0]);
        return 0;
      }
      const callback = call.options.callback?.(values.pop() ?? 0);
      return callback ? (callback(...values, variant) ?? 0) : 1;
    } catch (error) {
      call.thrown = { error };
      return 1;
    }
  }

  /** Calls a function that takes no handle. Inside a callback, it reaches the caller's callbacks. */
  call<Name extends FunctionName>(
    name: Name,
    ...values: AsArguments<Parameters<Functions[Name]>>
  ): void {
    this.invoke(name, values, { callback: this.#running?.options.callback });
  }

  invoke(name: FunctionName, values: Argument[], options: CallOptions): Result {
    const blocks: number[] = [];
    const collectors: (() => void)[] = [];
    const scratch: Scratch = {
      memory: this.#memory,
      afterwards: (collect) => collectors.push(collect),
      reserve: (size) => {
        const at = size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) >>> 0 : 0;
        if (at === 0) throw new DpendError("error_memory", `no memory for ${size} bytes`);
        blocks.push(at);
        return at;
      },
    };
    const outer = this.#running;
    const call: RunningCall = { status: 0, options };
    try {
      const numbers = values.map((value) => (typeof value === "function" ? value(scratch) : value));
      this.#running = call;
      call.status = (this.c[name] as (...numbers: (number | bigint)[]) => number)(...numbers);
      this.#check(call);
      for (const collect of collectors) collect();
      return call;
    } finally {
      this.#running = outer;
      for (const at of blocks) this.c.free(at);
    }
  }

  #check({ status, cause, thrown, options }: RunningCall): void {
    if (thrown) throw thrown.error;
    if (status >= 0 || (options.allow && status === STATUSES[options.allow])) return;
    const found = cause ?? options.recorded?.() ?? this.text(this.c.dp_status_text(status));
    throw new DpendError(nameOf(STATUSES, status), found);
  }
}
