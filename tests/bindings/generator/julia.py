"""Renders LibDPend.jl. tests/bindings/julia/layouts.jl checks it against a C compiler."""

from __future__ import annotations

from collections.abc import Iterator

from names import NOTICE, constant_values, pascal_case
from public_api import Declaration, PublicApi, Variable

SCALARS = {
    "void": "Cvoid",
    "char": "Cchar",
    "double": "Cdouble",
    "size_t": "Csize_t",
    "uint8_t": "UInt8",
    "int32_t": "Int32",
    "uint32_t": "UInt32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "dp_status": "Int32",
}

PREAMBLE = f"""\
# {NOTICE}

"The C interface, unchanged but for the structs' names. The headers in `include/dpend` document it."
module LibDPend

# DPend.__init__ sets this to the library's path.
libdpend::String = ""\
"""


def type_of(value: Variable) -> str:
    plain = SCALARS.get(value.base) or pascal_case(value.base)
    name = "Ptr{Cvoid}" if value.base.endswith("_fn") else plain
    name = "Ptr{" * value.stars + name + "}" * value.stars
    for size in reversed(value.shape):
        name = f"NTuple{{{size}, {name}}}"
    return name


def lines_of(declaration: Declaration, values: dict[str, int]) -> Iterator[str]:
    name, members = declaration.name, declaration.members
    if declaration.kind == "enum":
        yield ""
        yield from (f"const {each.name} = Int32({values[each.name]})" for each in members)
    elif declaration.kind == "struct":
        yield f"\nstruct {pascal_case(name)} # {name}"
        yield from (f"    {each.name}::{type_of(each)}" for each in members)
        yield "end"
    elif declaration.kind == "handle":
        yield f"\nabstract type {pascal_case(name)} end"
    elif declaration.kind == "function":
        names = [each.name + "_" * (each.name in ("end", "function")) for each in members]
        typed = ", ".join(f"{n}::{type_of(each)}" for n, each in zip(names, members))
        yield f"{name}({', '.join(names)}) ="
        yield f"    @ccall libdpend.{name}({typed})::{type_of(declaration.result)}"


def render(api: PublicApi) -> str:
    values = constant_values(api)
    body = [line for declaration in api.declarations for line in lines_of(declaration, values)]
    return "\n".join([PREAMBLE, *body, "\nend\n"])
