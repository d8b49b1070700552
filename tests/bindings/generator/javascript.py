"""Renders abi.ts, in the form that Prettier would give it."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator

from names import INCLUDE, NOTICE, Enum, has_rows, lengths_of, named_constants, pascal_case
from public_api import Declaration, PublicApi, Variable, evaluate

WIDTH = 100
SCALARS = {
    "double": "DOUBLE",
    "int32_t": "INT32",
    "dp_status": "INT32",
    "int64_t": "INT64",
    "uint32_t": "WORD",
    "size_t": "WORD",
}


def documented(comment: str, code: str) -> Iterator[str]:
    if comment:
        yield from textwrap.wrap(
            f"/** {' '.join(comment.split())} */",
            WIDTH,
            initial_indent="  ",
            subsequent_indent="   * ",
        )
    yield f"  {code}"


def enum_lines(enum: Enum) -> Iterator[str]:
    table = enum.name.upper() + ("ES" if enum.name.endswith("s") else "S")
    yield f"export const {table} = {{"
    yield from (f"  {member.name.lower()}: {member.value}," for member in enum.members)
    yield "} as const;"
    yield f"export type {pascal_case(enum.name)} = keyof typeof {table};\n"


def codec(field: Variable) -> str:
    if field.base == "char" and field.shape:
        return f"text({field.shape[0]})"
    if field.is_pointer:
        name = "WORD"
    else:
        name = SCALARS.get(field.base) or field.base.removeprefix("dp_").upper()
    for size in reversed(field.shape):
        name = f"array({name}, {size})"
    return name


def struct_lines(struct: Declaration, layout: Iterator[int]) -> Iterator[str]:
    name = pascal_case(struct.name)
    yield f"export interface {name} {{"
    for field in struct.members:
        is_number = field.is_pointer or field.base in SCALARS
        item = "number" if is_number else pascal_case(field.base)
        kind = "string" if codec(field).startswith("text") else item + "[]" * len(field.shape)
        yield from documented(field.comment, f"{field.name}: {kind};")
    yield "}"
    yield f"export const {struct.name[3:].upper()} = struct<{name}>({next(layout)}, {{"
    yield from (f"  {field.name}: [{next(layout)}, {codec(field)}]," for field in struct.members)
    yield "});\n"


def wasm_type(value: Variable) -> str:
    wide = {"double": "f64", "uint64_t": "i64", "int64_t": "i64"}
    return "i32" if value.is_pointer else wide.get(value.base, "i32")


def typescript_type(value: Variable) -> str:
    return "bigint" if wasm_type(value) == "i64" else "number"


def signature(function: Declaration) -> str:
    arguments = [
        f"{each.name.replace('function', 'callback')}: {typescript_type(each)}"
        for each in function.members
    ]
    start, end = f"  {function.name}: (", f") => {typescript_type(function.result)};"
    line = start + ", ".join(arguments) + end
    if len(line) <= WIDTH:
        return line
    return "\n".join([start, *(f"    {each}," for each in arguments), f"  {end}"])


def numbers_in(api: PublicApi, c_type: str) -> int:
    fields = [f for each in api.of_kind("struct") if each.name == c_type for f in each.members]
    return sum(math.prod(field.shape) * numbers_in(api, field.base) for field in fields) or 1


def length_line(api: PublicApi, function: Declaration) -> str:
    counts, lengths = lengths_of(function)
    widths = {
        each.name: 1 if has_rows(function, each.name) else numbers_in(api, each.base)
        for each in function.members
    }
    sizes = [
        f"{n}: {length}" + f" * {widths[n]}" * (widths[n] > 1) for n, length in lengths.items()
    ]
    names = " | ".join(f'"{name}"' for name in lengths)
    arguments = ", ".join(f"{count}: number" for count in counts)
    return (
        f"  {function.name}: ({arguments}): Record<{names}, number> => ({{ {', '.join(sizes)} }}),"
    )


def render(api: PublicApi) -> str:
    enums, constants = named_constants(api)
    questions = []
    for struct in api.of_kind("struct"):
        questions.append(f"sizeof({struct.name})")
        questions += [f"offsetof({struct.name}, {field.name})" for field in struct.members]
    layout = iter(evaluate(INCLUDE, "wasm32", questions))

    lines = [
        f"// {NOTICE}\n",
        'import { DOUBLE, INT32, INT64, WORD, array, struct, text } from "./ctypes.js";\n',
    ]
    lines += [f"export const {each.name} = {each.value};" for each in constants]
    lines.append("")
    for enum in enums:
        lines += enum_lines(enum)
    for struct in api.of_kind("struct"):
        lines += struct_lines(struct, layout)
    lines.append("/** The arguments of each type of callback. All return an i32. */")
    lines.append("export const CALLBACKS = {")
    for each in api.of_kind("callback"):
        types = ", ".join(f'"{wasm_type(argument)}"' for argument in each.members)
        lines.append(f"  {each.name}: [{types}],")
    functions = api.of_kind("function")
    lines += ["} as const;\n", "/** The length of each array of a function, in numbers. */"]
    lines += ["// prettier-ignore", "export const LENGTHS = {"]
    lines += [length_line(api, each) for each in functions if each.lengths]
    lines += ["};\n", "export interface Functions {", *map(signature, functions)]
    return "\n".join([*lines, "}\n"])
