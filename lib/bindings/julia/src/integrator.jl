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
                    min_tolerance = 0, interpolate = nothing, takes_rows = false) -> system

Makes `method(attempt)` the system's method, until `system.method` is set. It attempts one step (see
[`DPend.Attempt`](@ref)); the library does the step control, output, events, ledger and budget.

- `control`: the length of a step is `system.dt` with `:fixed_step`. With `:error_estimate` it
  follows `attempt.error`, which shrinks as the power `error_order` of it. With `:own_length` the
  method replaces `attempt.h`, which arrives as the longest step allowed.
- `variables`: those of `system.formulation`, or always `:rates`, or always `:canonical` momenta
  with the magnetic vector potential added.
- `min_tolerance`: the tightest tolerance that the method can reach.
- `interpolate(attempt)` may set `attempt.dense` for an accepted step, when it is first needed.
- `takes_rows`: whether it works on a `y` of any length, as with a cart.
"""
function set_integrator!(
    method,
    system::System;
    control = :fixed_step,
    variables = :selected,
    error_order::Integer = 0,
    min_tolerance::Real = 0,
    interpolate = nothing,
    takes_rows::Bool = false,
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
        takes_rows,
        0,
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

One attempt at a step, valid only while the method runs. Vectors are tuples with a number for each state.

- Read `t`, `h`, `tolerance`, `restarted` and `y`: angles less whole turns, then rates or momenta.
- Call `derivative(attempt, t, y)`.
- Set `change`, the end minus the start; and `error` or `h`, if the control needs them.
- Optionally set `dense` to coefficients `c`, for `y(t + x * unit) = y + c[1] x + c[2] x^2 + ...`.
  `unit` is `h` unless the method (not `interpolate`) sets it. Without coefficients, the step gets
  cubic Hermite interpolation.
- `workspace` is a vector for the method's memory, zeroed at a restart. Snapshots include it.
"""
mutable struct Attempt{Width}
    pointer::Ptr{C.Attempt}
end

struct Workspace{Width} <: AbstractVector{Float64}
    attempt::Attempt{Width}
end

function lend(f::F, pointer::Ptr{C.Attempt}) where {F}
    offset = fieldoffset(C.Attempt, Base.fieldindex(C.Attempt, :width))
    width = Int(unsafe_load(Ptr{Csize_t}(pointer + offset)))
    return width == 4 ? lend(f, Attempt{4}(pointer)) : lend(f, Attempt{width}(pointer))
end

function lend(f::F, attempt::Attempt) where {F}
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

const ROW_FIELDS = (
    y = :row,
    change = :row_change,
    error = :row_error,
    dense = :row_dense,
    workspace = :row_workspace,
)

@inline row_pointer(attempt::Attempt{Width}, name) where {Width} = Ptr{NTuple{Width, Float64}}(
    unsafe_load(field_pointer(attempt, ROW_FIELDS[name])),
)

Base.propertynames(::Attempt, ::Bool = false) = filter(!in(ROW_FIELDS), fieldnames(C.Attempt))

@inline function Base.getproperty(attempt::Attempt, name::Symbol)
    name === :workspace && return Workspace(attempt)
    if name === :dense
        degree = unsafe_load(field_pointer(attempt, :degree))
        return ntuple(power -> unsafe_load(row_pointer(attempt, :dense), power), degree)
    end
    haskey(ROW_FIELDS, name) && return unsafe_load(row_pointer(attempt, name))
    value = unsafe_load(field_pointer(attempt, name))
    return name === :restarted ? value != 0 : value
end

@inline function Base.setproperty!(attempt::Attempt{Width}, name::Symbol, value) where {Width}
    if name === :change || name === :error
        unsafe_store!(row_pointer(attempt, name), doubles(Val(Width), name, value))
    elseif name === :h || name === :unit
        unsafe_store!(field_pointer(attempt, name), value)
    elseif name === :dense
        set_dense!(attempt, value)
    else
        throw(ArgumentError("a method sets change, error, h, unit or dense, not $name"))
    end
    return value
end

function set_dense!(attempt::Attempt{Width}, coefficients) where {Width}
    degree = length(coefficients)
    degree <= C.DP_MAX_DEGREE ||
        throw(ArgumentError("dense output has degree $degree; the limit is $(C.DP_MAX_DEGREE)"))
    rows = row_pointer(attempt, :dense)
    for (power, coefficient) in zip(1:degree, coefficients)
        unsafe_store!(rows, doubles(Val(Width), "a coefficient", coefficient), power)
    end
    unsafe_store!(field_pointer(attempt, :degree), degree)
end

function slot(workspace::Workspace, index)
    checkbounds(workspace, index)
    return Ptr{Float64}(row_pointer(workspace.attempt, :workspace)) + (index - 1) * sizeof(Float64)
end

Base.size(::Workspace{Width}) where {Width} = (Int(C.DP_WORKSPACE_SIZE) ÷ 4 * Width,)
Base.getindex(workspace::Workspace, index::Int) = unsafe_load(slot(workspace, index))
Base.setindex!(workspace::Workspace, value, index::Int) = unsafe_store!(
    slot(workspace, index),
    value,
)

"""
    derivative(attempt, t, y) -> Tuple

For use inside a method: the derivative of `y` at time `t`, in the method's variables.
"""
function derivative(attempt::Attempt{Width}, t::Real, y) where {Width}
    pointer = Base.unsafe_convert(Ptr{C.Attempt}, attempt)
    input, output = Ref(doubles(Val(Width), "y", y)), Ref{NTuple{Width, Float64}}()
    check(enter(() -> C.dp_attempt_derivative(pointer, t, input, output)))
    return output[]
end
