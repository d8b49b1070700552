// The arguments of a C call that need memory: values and typed arrays, going in or coming out.

import type { CType } from "./ctypes.js";

/** Memory that lasts for one call into the library. */
export interface Scratch {
  /** Growing the memory replaces its buffer, so ask again after each `reserve`. */
  memory(): DataView;
  reserve(size: number): number;
  /** Runs `collect` after the call, unless that throws. */
  afterwards(collect: () => void): void;
}

export type Pointer = (scratch: Scratch) => number;
export type Argument = number | bigint | Pointer;
export type Output<Value> = Pointer & { value: Value };
type TypedArray = Float64Array | Int32Array | Uint8Array;

export const NULL = 0;

export function input<Value>(type: CType<Value>, value: Value): Pointer {
  return (scratch) => {
    const at = scratch.reserve(type.size);
    type.write(scratch.memory(), at, value);
    return at;
  };
}

/** After the call, its `value` is what the library stored. */
export function output<Value>(type: CType<Value>): Output<Value> {
  const pointer = ((scratch) => {
    const at = scratch.reserve(type.size);
    scratch.afterwards(() => (pointer.value = type.read(scratch.memory(), at)));
    return at;
  }) as Output<Value>;
  return pointer;
}

function bytesOf(values: TypedArray): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

export function inputArray(values: TypedArray): Pointer {
  return (scratch) => {
    const at = scratch.reserve(values.byteLength);
    new Uint8Array(scratch.memory().buffer).set(bytesOf(values), at);
    return at;
  };
}

export function outputArray(values: TypedArray): Pointer {
  return (scratch) => {
    const at = scratch.reserve(values.byteLength);
    scratch.afterwards(() =>
      bytesOf(values).set(new Uint8Array(scratch.memory().buffer, at, values.byteLength)),
    );
    return at;
  };
}

/** An array that the library changes in place. */
export function updatedArray(values: TypedArray): Pointer {
  return (scratch) => {
    const at = outputArray(values)(scratch);
    new Uint8Array(scratch.memory().buffer).set(bytesOf(values), at);
    return at;
  };
}

export function inputText(text: string): Pointer {
  if (String(text).includes("\0")) throw new RangeError("the text contains a NUL character");
  return inputArray(new TextEncoder().encode(`${text}\0`));
}

/** Another kind of array would be read as other numbers, and a short one past its end. */
export function doubles(name: string, values: Float64Array, length?: number): Float64Array {
  if (Object.prototype.toString.call(values) !== "[object Float64Array]") {
    throw new TypeError(`${name} must be a Float64Array`);
  }
  if (length !== undefined && values.length !== length) {
    throw new RangeError(`${name} has ${values.length} numbers, but needs ${length}`);
  }
  return values;
}
