"""Renders abi.ts, in the form that Prettier would give it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from headers import INCLUDE, NOTICE, Enum, Function, Headers, Struct, Variable, pascal_case
from public_api import evaluate

WIDTH = 100
SCALARS = {
    "double": "DOUBLE",
    "int32_t": "INT32",
    "dp_status": "INT32",
    "uint32_t": "WORD",
    "size_t": "WORD",
}


def documented(comment: str, code: str) -> Iterator[str]:
    if comment:
        yield from textwrap.wrap(
            f"/** {comment} */", WIDTH, initial_indent="  ", subsequent_indent="   * "
        )
    yield f"  {code}"


def enum_lines(enum: Enum) -> Iterator[str]:
    table = enum.name.upper() + ("ES" if enum.name.endswith("s") else "S")
    yield f"export const {table} = {{"
    yield from (f"  {member.name.lower()}: {member.value}," for member in enum.members)
    yield "} as const;"
    yield f"export type {pascal_case(enum.name)} = keyof typeof {table};\n"


def codec(field: Variable) -> str:
    if field.is_pointer:
        name = "WORD"
    else:
        name = SCALARS.get(field.base) or field.base.removeprefix("dp_").upper()
    for size in reversed(field.shape):
        name = f"array({name}, {size})"
    return name


def struct_lines(struct: Struct, layout: Iterator[int]) -> Iterator[str]:
    name = pascal_case(struct.name)
    yield f"export interface {name} {{"
    for field in struct.fields:
        is_number = field.is_pointer or field.base in SCALARS
        item = "number" if is_number else pascal_case(field.base)
        yield from documented(field.comment, f"{field.name}: {item}{'[]' * len(field.shape)};")
    yield "}"
    yield f"export const {struct.name[3:].upper()} = struct<{name}>({next(layout)}, {{"
    yield from (f"  {field.name}: [{next(layout)}, {codec(field)}]," for field in struct.fields)
    yield "});\n"


def wasm_type(value: Variable) -> str:
    wide = {"double": "f64", "uint64_t": "i64", "int64_t": "i64"}
    return "i32" if value.is_pointer else wide.get(value.base, "i32")


def typescript_type(value: Variable) -> str:
    return "bigint" if wasm_type(value) == "i64" else "number"


def signature(function: Function) -> str:
    arguments = [
        f"{each.name.replace('function', 'callback')}: {typescript_type(each)}"
        for each in function.arguments
    ]
    start, end = f"  {function.name}: (", f") => {typescript_type(function.result)};"
    line = start + ", ".join(arguments) + end
    if len(line) <= WIDTH:
        return line
    return "\n".join([start, *(f"    {each}," for each in arguments), f"  {end}"])


def render(headers: Headers) -> str:
    questions = []
    for struct in headers.structs:
        questions.append(f"sizeof({struct.name})")
        questions += [f"offsetof({struct.name}, {field.name})" for field in struct.fields]
    layout = iter(evaluate(INCLUDE, "wasm32", questions))

    lines = [
        f"// {NOTICE}\n",
        'import { DOUBLE, INT32, WORD, array, struct } from "./ctypes.js";\n',
    ]
    lines += [f"export const {each.name} = {each.value};" for each in headers.constants]
    lines.append("")
    for enum in headers.enums:
        lines += enum_lines(enum)
    for struct in headers.structs:
        lines += struct_lines(struct, layout)
    lines.append("/** The arguments of each type of callback. All return an i32. */")
    lines.append("export const CALLBACKS = {")
    for each in headers.callbacks:
        types = ", ".join(f'"{wasm_type(argument)}"' for argument in each.arguments)
        lines.append(f"  {each.name}: [{types}],")
    lines += ["} as const;\n", "export interface Functions {", *map(signature, headers.functions)]
    return "\n".join([*lines, "}\n"])
