# Forces as text, and parameters by name.

function set_formula!(system, text::AbstractString)
    '\0' in text && throw(ArgumentError("formula must not contain a NUL"))
    return change!(C.dp_set_formula, system, String(text))
end

"Copies one of the system's strings; `nothing` for null."
function query_text(c_function, system, arguments...)
    GC.@preserve system begin
        text = query(Ptr{Cchar}, c_function, system, arguments...)
        return text == C_NULL ? nothing : unsafe_string(text)
    end
end

function formula_names(system)
    names = Symbol[]
    while (name = query_text(C.dp_get_formula_parameter, system, length(names))) !== nothing
        push!(names, Symbol(name))
    end
    return names
end

"The id of a built-in parameter, or one of the formula's."
parameter_id(system, name) = get(PARAMETERS, Symbol(name)) do
    id = Ref{Int32}()
    read_status(C.dp_find_parameter, system, c_string(name), id) == C.DP_OK && return id[]
    throw(ArgumentError("$name is not a parameter of the model or of its formula"))
end

parameter_ids(system, names) = Int32[parameter_id(system, name) for name in names]
parameter_ids(system, name::Union{Symbol, AbstractString}) = parameter_ids(system, (name,))

Base.getindex(system::System, name::Union{Symbol, AbstractString}) = query(
    Float64,
    C.dp_get_parameter,
    system,
    parameter_id(system, name),
)

function Base.setindex!(system::System, value::Real, name::Union{Symbol, AbstractString})
    change!(C.dp_set_parameter, system, parameter_id(system, name), Float64(value))
    return system
end

"""
    formula_parameters(system) -> NamedTuple

The parameters of `system.formula`, with their current values. Each is also a property of the system,
and a keyword of [`configure!`](@ref) and of the ensembles. `system[:name]` reads or sets any
parameter, also one whose name a property such as `dt` hides.
"""
formula_parameters(system::System) = NamedTuple(
    name => system[name]
    for name in formula_names(system)
)

"""
    drive_period(system) -> Union{Float64, Nothing}

The time (s) after which the formula's forces repeat: 0 if they do not depend on time, and `nothing`
if its text shows no period.
"""
drive_period(system::System) = query_if_any(Float64, C.dp_get_drive_period, system)
