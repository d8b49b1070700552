# Integrators of your own.

const CONTROLS = (
    fixed_step = C.DP_CONTROL_FIXED_STEP,
    error_estimate = C.DP_CONTROL_ERROR_ESTIMATE,
    own_length = C.DP_CONTROL_OWN_LENGTH,
)

const VARIABLES = (
    selected = C.DP_VARIABLES_SELECTED,
    rates = C.DP_VARIABLES_RATES,
    canonical = C.DP_VARIABLES_CANONICAL,
)

"""
    set_integrator!(method, system; control = :fixed_step, variables = :selected, error_order = 0,
                    min_tolerance = 0, interpolate = nothing) -> system

Makes `method(attempt)` the system's method, until `system.method` is set. It attempts one step (see
[`DPend.Attempt`](@ref)); the library does the step control, output, events, ledger and budget.

- `control`: the length of a step is `system.dt` with `:fixed_step`. With `:error_estimate` it
  follows `attempt.error`, which shrinks as the power `error_order` of it. With `:own_length` the
  method replaces `attempt.h`, which arrives as the longest step allowed.
- `variables`: those of `system.formulation`, or always `:rates`, or always `:canonical` momenta
  with the magnetic vector potential added.
- `min_tolerance`: the tightest tolerance that the method can reach.
- `interpolate(attempt)` may set `attempt.dense` for an accepted step, when it is first needed.
"""
function set_integrator!(
    method,
    system::System;
    control = :fixed_step,
    variables = :selected,
    error_order::Integer = 0,
    min_tolerance::Real = 0,
    interpolate = nothing,
)
    callback = Callback((; method, interpolate))
    table = C.Integrator(
        sizeof(C.Integrator),
        constant_of(CONTROLS, "control", control),
        constant_of(VARIABLES, "variables", variables),
        error_order,
        min_tolerance,
        method_pointer(callback),
        interpolate === nothing ? C_NULL : interpolate_pointer(callback),
    )
    change!(C.dp_set_integrator, system, Ref(table), callback)
    callbacks(system)[:integrator] = callback
    return system
end

call_method(pointer, callback) = guarded(() -> lend(callback.f.method, pointer))
call_interpolate(pointer, callback) = guarded(() -> lend(callback.f.interpolate, pointer))

method_pointer(::T) where {T <: Callback} = @cfunction(call_method, Int32, (Ptr{C.Attempt}, Ref{T}))
interpolate_pointer(::T) where {T <: Callback} = @cfunction(
    call_interpolate,
    Int32,
    (Ptr{C.Attempt}, Ref{T}),
)

"""
    Attempt

One attempt at a step, valid only while the method runs. Vectors are tuples of four numbers.

- Read `t`, `h`, `tolerance`, `restarted` and `y`: angles less whole turns, then rates or momenta.
- Call `derivative(attempt, t, y)`.
- Set `change`, the end minus the start; and `error` or `h`, if the control needs them.
- Optionally set `dense` to coefficients `c`, for `y(t + x * unit) = y + c[1] x + c[2] x^2 + ...`.
  `unit` is `h` unless the method (not `interpolate`) sets it. Without coefficients, the step gets
  cubic Hermite interpolation.
- `workspace` is a vector for the method's memory, zeroed at a restart. Snapshots include it.
"""
mutable struct Attempt
    pointer::Ptr{C.Attempt}
end

struct Workspace <: AbstractVector{Float64}
    attempt::Attempt
end

function lend(f, pointer)
    attempt = Attempt(pointer)
    try
        f(attempt)
    finally
        setfield!(attempt, :pointer, Ptr{C.Attempt}(C_NULL))
    end
end

function Base.unsafe_convert(::Type{Ptr{C.Attempt}}, attempt::Attempt)
    pointer = getfield(attempt, :pointer)
    pointer == C_NULL && throw(ArgumentError("an attempt is valid only while its method runs"))
    return pointer
end

@inline function field_pointer(attempt::Attempt, name::Symbol)
    offset = fieldoffset(C.Attempt, Base.fieldindex(C.Attempt, name))
    return Ptr{fieldtype(C.Attempt, name)}(Base.unsafe_convert(Ptr{C.Attempt}, attempt) + offset)
end

Base.propertynames(::Attempt, ::Bool = false) = fieldnames(C.Attempt)

@inline function Base.getproperty(attempt::Attempt, name::Symbol)
    name === :workspace && return Workspace(attempt)
    value = unsafe_load(field_pointer(attempt, name))
    name === :dense && return value[1:unsafe_load(field_pointer(attempt, :degree))]
    return name === :restarted ? value != 0 : value
end

@inline function Base.setproperty!(attempt::Attempt, name::Symbol, value)
    if name === :change || name === :error
        unsafe_store!(field_pointer(attempt, name), doubles(Val(4), name, value))
    elseif name === :h || name === :unit
        unsafe_store!(field_pointer(attempt, name), value)
    elseif name === :dense
        set_dense!(attempt, value)
    else
        throw(ArgumentError("a method sets change, error, h, unit or dense, not $name"))
    end
    return value
end

function set_dense!(attempt, coefficients)
    degree = length(coefficients)
    degree <= C.DP_MAX_DEGREE ||
        throw(ArgumentError("dense output has degree $degree; the limit is $(C.DP_MAX_DEGREE)"))
    rows = Ptr{NTuple{4, Float64}}(field_pointer(attempt, :dense))
    for (power, coefficient) in zip(1:degree, coefficients)
        unsafe_store!(rows, doubles(Val(4), "a coefficient", coefficient), power)
    end
    unsafe_store!(field_pointer(attempt, :degree), degree)
end

function slot(workspace::Workspace, index)
    checkbounds(workspace, index)
    return Ptr{Float64}(field_pointer(workspace.attempt, :workspace)) +
        (index - 1) * sizeof(Float64)
end

Base.size(::Workspace) = (Int(C.DP_WORKSPACE_SIZE),)
Base.getindex(workspace::Workspace, index::Int) = unsafe_load(slot(workspace, index))
Base.setindex!(workspace::Workspace, value, index::Int) = unsafe_store!(
    slot(workspace, index),
    value,
)

"""
    derivative(attempt, t, y) -> NTuple{4, Float64}

For use inside a method: the derivative of `y` at time `t`, in the method's variables.
"""
function derivative(attempt::Attempt, t::Real, y)
    pointer = Base.unsafe_convert(Ptr{C.Attempt}, attempt)
    input, output = Ref(doubles(Val(4), "y", y)), Ref{NTuple{4, Float64}}()
    check(enter(() -> C.dp_attempt_derivative(pointer, t, input, output)))
    return output[]
end
