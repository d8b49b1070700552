# Checks the low-level layer against a C compiler and the built library.
# Usage: julia layouts.jl PREFIX, where PREFIX holds the installed headers.

using DPend
using Test

const C = DPend.LibDPend
const INCLUDE = joinpath(only(ARGS), "include")
const CC = get(ENV, "CC", "cc")

c_name(type) = "dp" * lowercase(replace(String(nameof(type)), r"[A-Z]" => s"_\0"))
found(pattern, text) = Set(found[1] for found in eachmatch(pattern, text))

const OWN_NAMES = filter(
    name -> isdefined(C, name) && !startswith(String(name), "#"),
    names(C; all = true),
)
const STRUCTS = [
    type
    for type in getfield.(Ref(C), OWN_NAMES)
    if type isa DataType && isstructtype(type)
]
const CONSTANTS = filter(startswith("DP_"), String.(OWN_NAMES))
const FUNCTIONS = filter(startswith("dp_"), String.(OWN_NAMES))

"C's assertions of what Julia believes."
function assertions()
    claims = ["$name == $(getfield(C, Symbol(name)))" for name in CONSTANTS]
    for type in STRUCTS
        name = c_name(type)
        push!(claims, "sizeof($name) == $(sizeof(type))")
        push!(claims, "_Alignof($name) == $(Base.datatype_alignment(type))")
        for (index, field) in enumerate(fieldnames(type))
            push!(claims, "offsetof($name, $field) == $(fieldoffset(type, index))")
            push!(claims, "sizeof((($name *)0)->$field) == $(sizeof(fieldtype(type, index)))")
        end
    end
    return join("_Static_assert($claim, \"$claim\");\n" for claim in claims)
end

@testset "the low-level layer" begin
    header = read(`$CC -E -P -I$INCLUDE $INCLUDE/dpend/dpend.h`, String)
    @test found(r"\b(dp_\w+)\(", header) == Set(FUNCTIONS)
    @test found(r"\b(DP_\w+) =", header) == Set(CONSTANTS)
    @test found(r"struct (dp_\w+) \{", header) == Set(c_name.(STRUCTS))

    source = IOBuffer("#include <dpend/dpend.h>\n" * assertions())
    @test success(pipeline(`$CC -std=c11 -fsyntax-only -I$INCLUDE -x c -`; stdin = source, stderr))

    files = filter(!endswith("LibDPend.jl"), readdir(dirname(pathof(DPend)); join = true))
    # The failure record holds the message.
    unused = ["dp_get_message", "dp_lyapunov_get_message", "dp_set_reporter"]
    # A call on rows does the work of each of these.
    push!(unused, "dp_sample", "dp_derivative_of", "dp_backpropagate")
    @test found(r"\bC\.(dp_\w+)", join(read.(files, String))) == setdiff(Set(FUNCTIONS), unused)
    errors = filter(startswith("DP_ERROR_"), CONSTANTS)
    @test issubset(getfield.(Ref(C), Symbol.(errors)), DPend.STATUSES)
end
