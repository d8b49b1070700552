// One instance of dpend.wasm: its functions, its memory, and statuses turned into exceptions.

import { MESSAGE_SIZE, STATUSES, WORD, nameOf } from "./abi.js";
import type { CType, FunctionName, Status } from "./abi.js";

/** A call that the library refused. `message` is the library's own. */
export class DpendError extends Error {
  override readonly name = "DpendError";

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

type Exports = Record<FunctionName | "malloc" | "free", (...values: number[]) => number> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
};

/** Memory that lasts for one call into the library. */
export interface Scratch {
  reserve(size: number): number;
  put<Value>(type: CType<Value>, value: Value): number;
  putText(text: string): number;
}

export class Runtime {
  readonly c: Exports;
  #view: DataView;

  constructor(instance: WebAssembly.Instance) {
    this.c = instance.exports as Exports;
    this.c._initialize();
    this.#view = new DataView(this.c.memory.buffer);
  }

  /** Growing the memory replaces its buffer, so no view of it may be kept across a call. */
  get #memory(): DataView {
    const { buffer } = this.c.memory;
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  }

  read<Value>(type: CType<Value>, at: number): Value {
    return type.read(this.#memory, at);
  }

  text(pointer: number): string {
    const bytes = new Uint8Array(this.c.memory.buffer, pointer >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  withScratch<Result>(use: (scratch: Scratch) => Result): Result {
    const blocks: number[] = [];
    const reserve = (size: number): number => {
      const at = size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) >>> 0 : 0;
      if (at === 0) this.check(STATUSES.error_memory);
      blocks.push(at);
      return at;
    };
    try {
      return use({
        reserve,
        put: (type, value) => {
          const at = reserve(type.size);
          type.write(this.#memory, at, value);
          return at;
        },
        putText: (text) => {
          const bytes = new TextEncoder().encode(`${text}\0`);
          const at = reserve(bytes.length);
          new Uint8Array(this.c.memory.buffer).set(bytes, at);
          return at;
        },
      });
    } finally {
      for (const at of blocks) this.c.free(at);
    }
  }

  /** Makes a call that stores one value at `out`, and returns that value. */
  output<Value>(type: CType<Value>, call: (out: number, scratch: Scratch) => number): Value {
    return this.withScratch((scratch) => {
      const out = scratch.reserve(type.size);
      this.check(call(out, scratch));
      return this.read(type, out);
    });
  }

  /** Throws if `status` is a failure. `message` points to its cause, where the call gives one. */
  check(status: number, message?: () => number): number {
    if (status >= 0) return status;
    const cause = message ? message() : this.c.dp_status_text(status);
    throw new DpendError(nameOf(STATUSES, status), this.text(cause));
  }

  /** Calls one of the `create` functions, and returns the new handle. */
  create(name: "dp_create" | "dp_lyapunov_create", input: number): number {
    return this.output(WORD, (out, scratch) => {
      const message = scratch.reserve(MESSAGE_SIZE);
      return this.check(this.c[name](input, out, MESSAGE_SIZE, message), () => message);
    });
  }
}
