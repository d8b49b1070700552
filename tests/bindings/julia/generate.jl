# Prints lib/bindings/julia/src/LibDPend.jl. Usage: julia generate.jl INCLUDE-FOLDER
#
# It reads only the plain C that the public headers use, and stops at any other declaration.
# layouts.jl checks its work against a C compiler.

const SCALARS = Dict(
    "void" => "Cvoid",
    "char" => "Cchar",
    "double" => "Cdouble",
    "size_t" => "Csize_t",
    "uint8_t" => "UInt8",
    "int32_t" => "Int32",
    "uint32_t" => "UInt32",
    "uint64_t" => "UInt64",
    "dp_status" => "Int32",
)

const PREAMBLE = """
# Generated. After changing a header, run `tests/bindings/julia/run --generate`.

"The C interface, unchanged but for the structs' names. The headers in `include/dpend` document it."
module LibDPend

# DPend.__init__ sets this to the library's path.
libdpend::String = ""
"""

struct_name(c_name) = join(uppercasefirst.(split(c_name, '_')[2:end]))

function julia_type(base, pointers)
    type = endswith(base, "_fn") ? "Ptr{Cvoid}" : get(() -> struct_name(base), SCALARS, base)
    return "Ptr{"^pointers * type * "}"^pointers
end

"The name, Julia type and array lengths of a declarator such as `const double y[4]`."
function declarator(text)
    callback = match(r"\(\*(\w+)\)", text)
    callback === nothing || return callback[1], "Ptr{Cvoid}", String[]
    base, stars, name, lengths = match(r"^(?:const )?(\w+) (\**)(\w+)((?:\[\w+\])*)$", strip(text))
    return name, julia_type(base, length(stars)), split(lengths, ['[', ']']; keepempty = false)
end

function print_enum(body)
    println()
    for entry in split(body, ',')
        name, value = strip.(split(entry, '='))
        println("const $name = Int32($value)")
    end
end

function print_struct(c_name, body)
    println("\nstruct $(struct_name(c_name)) # $c_name")
    for field in split(strip(body), ';'; keepempty = false)
        name, type, lengths = declarator(field)
        for count in reverse(lengths)
            type = "NTuple{$(isdigit(count[1]) ? count : "Int($count)"), $type}"
        end
        println("    $name::$type")
    end
    println("end")
end

function print_function(head, parameters)
    name, result, _ = declarator(head)
    arguments = parameters == "void" ? [] : declarator.(split(parameters, ','))
    names = [name in ("end", "function") ? name * "_" : name for (name, _, _) in arguments]
    types = [isempty(lengths) ? type : "Ptr{$type}" for (_, type, lengths) in arguments]
    println("$name($(join(names, ", "))) =")
    println("    @ccall libdpend.$name($(join(names .* "::" .* types, ", ")))::$result")
end

function print_declaration(text)
    rules = [
        r"^enum \{(.*)\}$" => print_enum,
        r"^typedef struct (\w+) \{(.*)\} \w+$" => print_struct,
        r"^typedef struct (\w+) \w+$" =>
            name -> println("\nabstract type $(struct_name(name)) end"),
        r"^typedef int32_t (?:dp_status|\(\*\w+_fn\).*)$" => () -> nothing,
        r"^DP_API ([^(]+)\((.*)\)$" => print_function,
    ]
    for (pattern, action) in rules
        found = match(pattern, text)
        found === nothing || return action(found...)
    end
    error("cannot translate: $text")
end

"Prints a header after those that it includes, since a struct must precede its uses."
function print_header(folder, file, done)
    file in done && return
    push!(done, file)
    source = read(joinpath(folder, file), String)
    foreach(found -> print_header(folder, found[1], done), eachmatch(r"#include \"(.*)\"", source))
    code = replace(source, r"/\*.*?\*/"s => "", r"^#.*"m => "", r"DP_(BEGIN|END)_DECLS" => "")
    for declaration in eachmatch(r"(?:[^;{]|\{[^}]*\})+(?=;)", replace(code, r"\s+" => " "))
        print_declaration(strip(declaration.match))
    end
end

print(PREAMBLE)
print_header(joinpath(only(ARGS), "dpend"), "dpend.h", Set{String}())
println("\nend")
