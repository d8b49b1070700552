# A system's motion, model and options, as properties.

const SHAPES = (
    point_masses = C.DP_SHAPE_POINT_MASSES,
    rods = C.DP_SHAPE_RODS,
    links = C.DP_SHAPE_LINKS,
)
const FORMULATIONS = (lagrangian = C.DP_LAGRANGIAN, hamiltonian = C.DP_HAMILTONIAN)

# `configure!` applies these before the parameters and options, and the motion after them.
const CHOICES = (:shape, :formula, :method, :formulation, :instruction_set)
const MOTION = (:t, :state, :canonical, :row, :canonical_row, fieldnames(State)...)
const NO_STOPS = (min1 = -Inf, min2 = -Inf, max1 = Inf, max2 = Inf, cart_min = -Inf, cart_max = Inf)

formulation_id(name) = constant_of(FORMULATIONS, "formulation", name)

by_id(ids) = sort!(collect(keys(ids)); by = name -> ids[name])

"""
    describe_parameters() -> NamedTuple

For each parameter of the model, its `unit`, `default`, `lowest` and `highest` values, `help` and
`group`: `describe_parameters().gravity.unit` is `"m/s^2"`.
"""
describe_parameters() = NamedTuple(name => describe_parameter(name) for name in by_id(PARAMETERS))

function describe_parameter(name)
    info = output_of(C.ParameterInfo, C.dp_describe_parameter, PARAMETERS[name]; name)
    unit, help, group = unsafe_string.((info.unit, info.help, info.group))
    return (; unit, default = info.initial, info.lowest, info.highest, help, group = Symbol(group))
end

built_in_properties() = [MOTION...; CHOICES...; by_id(PARAMETERS); by_id(OPTIONS)]

formula_properties(system) = setdiff(formula_names(system), built_in_properties())

further_states(system) = setdiff(state_names(system), built_in_properties())

Base.propertynames(system::System, ::Bool = false) = Tuple([
    built_in_properties()
    formula_properties(system)
    further_states(system)
])

function unknown_property(system, name)
    known = join(propertynames(system), ", ")
    throw(ArgumentError("a System has no property $name; it has $known"))
end

query_name(c_function, system) = Symbol(query_text(c_function, system)::String)

# Inlining lets the compiler pick the branch, and so know the type.
@inline function Base.getproperty(system::System, name::Symbol)
    name === :t && return query(Float64, C.dp_get_time, system)
    name === :state && return query(State, C.dp_get_state, system)
    name === :canonical && return query(Canonical, C.dp_get_canonical, system)
    name === :row && return as_row(row_type(system), row_of(system, C.DP_LAGRANGIAN))
    name === :canonical_row && return row_of(system, C.DP_HAMILTONIAN)
    name === :shape && return name_of(SHAPES, query(Int32, C.dp_get_shape, system))
    name === :formula && return query_text(C.dp_get_formula, system)::String
    name === :method && return query_name(C.dp_get_method, system)
    name === :formulation &&
        return name_of(FORMULATIONS, query(Int32, C.dp_get_formulation, system))
    name === :instruction_set && return query_name(C.dp_get_instruction_set, system)
    return number(system, name)
end

function number(system, name)::Float64
    hasfield(State, name) && return getfield(query(State, C.dp_get_state, system), name)
    haskey(PARAMETERS, name) && return query(Float64, C.dp_get_parameter, system, PARAMETERS[name])
    haskey(OPTIONS, name) && return query(Float64, C.dp_get_option, system, OPTIONS[name])
    name in formula_names(system) && return system[name]
    name in state_names(system) && return getfield(system.row, name)
    unknown_property(system, name)
end

function Base.setproperty!(system::System, name::Symbol, value)
    if haskey(PARAMETERS, name)
        change!(C.dp_set_parameter, system, PARAMETERS[name], Float64(value))
    elseif haskey(OPTIONS, name)
        change!(C.dp_set_option, system, OPTIONS[name], Float64(value))
    elseif name === :t
        change!(C.dp_set_time, system, Float64(value))
    elseif name === :state
        change!(C.dp_set_state, system, Ref{State}(value))
    elseif name === :canonical
        change!(C.dp_set_canonical, system, Ref{Canonical}(value))
    elseif name === :row || name === :canonical_row
        set_row!(system, name === :row ? C.DP_LAGRANGIAN : C.DP_HAMILTONIAN, value)
    elseif hasfield(State, name)
        system.state = merge(named_fields(system.state), (name => value,))
    elseif name === :shape
        change!(C.dp_set_shape, system, constant_of(SHAPES, "shape", value))
    elseif name === :method
        change!(C.dp_set_method, system, c_string(value))
        delete!(callbacks(system), :integrator)
    elseif name === :formulation
        change!(C.dp_set_formulation, system, formulation_id(value))
    elseif name === :instruction_set
        change!(C.dp_set_instruction_set, system, c_string(value))
    elseif name === :formula
        set_formula!(system, value)
    elseif name in formula_names(system)
        system[name] = value
    elseif name in state_names(system)
        system.row = merge(system.row, (name => value,))
    else
        unknown_property(system, name)
    end
    return value
end

# Through a symbol, which cannot hold a NUL that would cut the name short.
c_string(name) = String(Symbol(name))

"""
    configure!(system; properties...) -> system

Changes several properties of a [`System`](@ref), all or none. Their order does not matter: the
shape, formula and method take effect first, then the parameters and options, and the motion last.
The stops need only suit the new motion.
"""
function configure!(system::System; properties...)
    return configure_from!(system, Dict{Symbol, Any}(properties))
end

function configure_from!(system, properties)
    starts = filter(in(keys(properties)), (:state, :canonical, :row, :canonical_row))
    length(starts) > 1 && throw(ArgumentError("give $(starts[1]) or $(starts[2]), not both"))
    given(names) = Symbol[name for name in names if haskey(properties, name)]
    draft = copy(system)
    # An adaptive method refuses a damping factor, so lifting one precedes choosing the method.
    get(properties, :damping_factor, nothing) == 1 && (draft.damping_factor = 1)
    for name in given(CHOICES)
        setproperty!(draft, name, properties[name])
    end
    parameters = given([by_id(PARAMETERS); formula_properties(draft)])
    # New stops may leave the old state outside, and old stops the new state.
    stops = isempty(given([setdiff(MOTION, (:t,)); :cart_x])) ? Symbol[] : given(keys(NO_STOPS))
    set_parameters!(
        draft,
        parameters,
        merge(properties, Dict(name => NO_STOPS[name] for name in stops)),
    )
    known = propertynames(draft)
    for name in keys(properties)
        name in known || unknown_property(draft, name)
    end
    for name in given([by_id(OPTIONS); :t; :canonical; :row; :canonical_row; further_states(draft)])
        setproperty!(draft, name, properties[name])
    end
    fields = given(fieldnames(State))
    if haskey(properties, :state) || !isempty(fields)
        state = convert(State, get(properties, :state, draft.state))
        draft.state = merge(named_fields(state), (name => properties[name] for name in fields))
    end
    set_parameters!(draft, stops, properties)
    return copy!(system, draft)
end

function set_parameters!(system, names, properties)
    isempty(names) && return
    values = Float64[properties[name] for name in names]
    change!(C.dp_set_parameters, system, length(names), parameter_ids(system, names), values)
    return
end
