"""Renders Native.g.cs. Enums, and structs of plain numbers, are public; the rest is internal."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterator
from html import escape

from names import NOTICE, Enum, lengths_of, named_constants, pascal_case
from public_api import Declaration, PublicApi, Variable

SCALARS = {
    "void": "void",
    "char": "byte",
    "uint8_t": "byte",
    "double": "double",
    "int32_t": "int",
    "dp_status": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "nuint",
}
FIELD_NAMES = {"t": "Time"}
FIELD_TYPES = {"direction": "Direction", "kind": "ContactKind"}
FLAGS = {"convention", "contact_kind"}
CDECL = "CallingConvention.Cdecl"

LIBRARY = """\
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Library = "__Internal";
#else
    const string Library = "dpend";
#endif
"""


def is_plain(struct: Declaration) -> bool:
    return not any(field.is_pointer or field.shape for field in struct.members)


def summary(comment: str, indent: str = "") -> list[str]:
    text = f"<summary>{escape(' '.join(comment.split()), quote=False)}</summary>" if comment else ""
    return [f"{indent}/// {line}" for line in textwrap.wrap(text, 88)]


def enum_lines(enum: Enum) -> Iterator[str]:
    yield from summary(enum.comment)
    if enum.name in FLAGS:
        yield "[Flags]"
    yield f"public enum {pascal_case(enum.name)}\n{{"
    for member in enum.members:
        yield from summary(member.comment, "    ")
        yield f"    {pascal_case(member.name)} = {member.value},"
    yield "}\n"


def handle_lines(handle: str) -> Iterator[str]:
    name = f"{pascal_case(handle)}Handle"
    destroy = "dp_destroy" if handle == "dp_system" else f"{handle}_destroy"
    yield f"sealed class {name} : SafeHandle\n{{"
    yield f"    public {name}() : base(IntPtr.Zero, true) {{ }}"
    yield "    public override bool IsInvalid => handle == IntPtr.Zero;"
    yield f"    protected override bool ReleaseHandle() => Native.{destroy}(handle) == 0;"
    yield "}\n"


def length_check(function: Declaration) -> Iterator[str]:
    counts, lengths = lengths_of(function)
    lengths = {re.sub(r"_(.)", lambda m: m[1].upper(), n): each for n, each in lengths.items()}
    if lengths:
        arguments = [f"long {count}" for count in counts] + [f"long? @{n} = null" for n in lengths]
        yield f"    public static void {function.name}({', '.join(arguments)})\n    {{"
        for name, length in lengths.items():
            yield f'        Failures.RequireLength("{name}", @{name}, checked({length}));'
        yield "    }"


class Renderer:
    def __init__(self, api: PublicApi) -> None:
        self.handles = [each.name for each in api.of_kind("handle")]
        self.types = {
            **SCALARS,
            **{each.name: "IntPtr" for each in api.of_kind("callback")},
            **{
                s.name: pascal_case(s.name) if is_plain(s) else s.name
                for s in api.of_kind("struct")
            },
        }

    def type_of(self, value: Variable) -> str:
        if value.base in self.handles:
            return f"{'out ' * (value.stars - 1)}{pascal_case(value.base)}Handle"
        return self.types[value.base] + "*" * value.stars

    def public_struct(self, struct: Declaration) -> Iterator[str]:
        yield from summary(struct.comment)
        yield "[Serializable, StructLayout(LayoutKind.Sequential)]"
        yield f"public struct {pascal_case(struct.name)}\n{{"
        for field in struct.members:
            c_type = FIELD_TYPES.get(field.name, self.type_of(field))
            if field.name == "reserved":
                yield f"    readonly {c_type} reserved;"
            else:
                yield from summary(field.comment, "    ")
                yield f"    public {c_type} {FIELD_NAMES.get(field.name, pascal_case(field.name))};"
        yield "}\n"

    def internal_struct(self, struct: Declaration) -> Iterator[str]:
        yield f"[StructLayout(LayoutKind.Sequential)]\nunsafe struct {struct.name}\n{{"
        for field in struct.members:
            declared = f"{self.type_of(field)} @{field.name}"
            if field.shape:
                declared = f"fixed {declared}[{math.prod(field.shape)}]"
            yield f"    public {declared};"
        yield "}\n"

    def signature(self, function: Declaration) -> str:
        # A SafeHandle that is being released can no longer be marshalled.
        frees = function.name.endswith("_destroy")
        arguments = [
            f"{'IntPtr' if frees else self.type_of(each)} @{each.name}" for each in function.members
        ]
        return f"{self.type_of(function.result)} {function.name}({', '.join(arguments)});"


def render(api: PublicApi) -> str:
    renderer = Renderer(api)
    enums, constants = named_constants(api)
    body: list[str] = []
    for enum in enums:
        body += enum_lines(enum)
    for struct in api.of_kind("struct"):
        body += (renderer.public_struct if is_plain(struct) else renderer.internal_struct)(struct)
    for handle in renderer.handles:
        body += handle_lines(handle)
    for callback in api.of_kind("callback"):
        body.append(f"[UnmanagedFunctionPointer({CDECL})]")
        body.append(f"unsafe delegate {renderer.signature(callback)}\n")
    body += [
        "/// <summary>Each throws unless the arrays of that function have their lengths.</summary>"
    ]
    body += ["static class Lengths\n{"]
    for function in api.of_kind("function"):
        body += length_check(function)
    body += ["}\n", "static unsafe class Native\n{", LIBRARY]
    body += [f"    public const int DP_{each.name} = {each.value};" for each in constants]
    for function in api.of_kind("function"):
        body.append(f"\n    [DllImport(Library, CallingConvention = {CDECL})]")
        body.append(f"    public static extern {renderer.signature(function)}")
    code = textwrap.indent("\n".join([*body, "}"]), "    ", lambda line: line[0] not in "#\n")
    return (
        f"// <auto-generated>\n// {NOTICE}\n// </auto-generated>\n"
        "#pragma warning disable CS1591 // Some constants speak for themselves.\n"
        f"using System;\nusing System.Runtime.InteropServices;\n\nnamespace DPend\n{{\n{code}\n}}\n"
    )
