// C's types and enums, as wasm32 stores them.

/** A C type: its size, and how a value crosses into and out of the module's memory. */
export interface CType<Value> {
  readonly size: number;
  read(memory: DataView, at: number): Value;
  write(memory: DataView, at: number, value: Value): void;
}

export const DOUBLE: CType<number> = {
  size: 8,
  read: (memory, at) => memory.getFloat64(at, true),
  write: (memory, at, value) => memory.setFloat64(at, value, true),
};

export const INT32: CType<number> = {
  size: 4,
  read: (memory, at) => memory.getInt32(at, true),
  write: (memory, at, value) => memory.setInt32(at, value, true),
};

/** A pointer or a size_t. */
export const WORD: CType<number> = {
  size: 4,
  read: (memory, at) => memory.getUint32(at, true),
  write: (memory, at, value) => memory.setUint32(at, value, true),
};

export const UINT64: CType<number> = {
  size: 8,
  read: (memory, at) => Number(memory.getBigUint64(at, true)),
  write: (memory, at, value) => memory.setBigUint64(at, BigInt(value), true),
};

export const INT64: CType<number> = {
  size: 8,
  read: (memory, at) => Number(memory.getBigInt64(at, true)),
  write: (memory, at, value) => memory.setBigInt64(at, BigInt(value), true),
};

/** A C string in an array of `size` bytes. */
export function text(size: number): CType<string> {
  return {
    size,
    read(memory, at) {
      const bytes = new Uint8Array(memory.buffer, at, size);
      return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
    },
    write(memory, at, value) {
      new TextEncoder().encodeInto(`${value}\0`, new Uint8Array(memory.buffer, at, size));
    },
  };
}

export function array<Value>(item: CType<Value>, count: number): CType<Value[]> {
  return {
    size: item.size * count,
    read(memory, at) {
      const values: Value[] = [];
      for (let index = 0; index < count; index++) {
        values.push(item.read(memory, at + index * item.size));
      }
      return values;
    },
    write(memory, at, values) {
      if (values.length !== count) {
        throw new RangeError(`expected an array of ${count}, but its length is ${values.length}`);
      }
      for (let index = 0; index < count; index++) {
        item.write(memory, at + index * item.size, values[index]);
      }
    },
  };
}

export function struct<Value>(
  size: number,
  layout: { [Name in keyof Value]: [offset: number, type: CType<Value[Name]>] },
): CType<Value> {
  const fields = (Object.keys(layout) as (keyof Value)[]).map((name) => {
    const [offset, type] = layout[name];
    return { name, offset, type };
  });
  return {
    size,
    read(memory, at) {
      const value = {} as Value;
      for (const { name, type, offset } of fields) value[name] = type.read(memory, at + offset);
      return value;
    },
    write(memory, at, value) {
      for (const { name, type, offset } of fields) type.write(memory, at + offset, value[name]);
    },
  };
}

/** The id of `name` in one of the enums. */
export function idOf<Name extends string>(table: Record<Name, number>, name: Name): number {
  if (!Object.hasOwn(table, name)) {
    throw new RangeError(`"${name}" is not one of ${Object.keys(table).join(", ")}`);
  }
  return table[name];
}

/** The union of the named flags. */
export function flagsOf<Name extends string>(
  table: Record<Name, number>,
  names: readonly Name[],
): number {
  return names.reduce((flags, name) => flags | idOf(table, name), 0);
}

/** The name of `id` in one of the enums. */
export function nameOf<Name extends string>(table: Record<Name, number>, id: number): Name {
  const name = (Object.keys(table) as Name[]).find((key) => table[key] === id);
  if (name === undefined) throw new RangeError(`dpend.wasm gave the unknown id ${id}`);
  return name;
}

/** WebAssembly would silently turn 1.5, or 2^32 + 1, into 1. */
export function int32(name: string, value: number): number {
  if ((value | 0) !== value) throw new RangeError(`${name} = ${value}: must be a small integer`);
  return value;
}

export function size(name: string, value: number): number {
  if (int32(name, value) < 0) throw new RangeError(`${name} = ${value}: must not be negative`);
  return value;
}

export function uint64(name: string, value: number | bigint): bigint {
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  if (!isWhole || value < 0 || value >= 2 ** 64) {
    throw new RangeError(`${name} = ${value}: must be an integer from 0 to 2^64 - 1`);
  }
  return BigInt(value);
}
