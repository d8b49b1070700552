# Systems with more than four states: a cart, and a formula's own.

# This runs before each call into C, so it must not make one in the usual way.
function state_name(system, index)
    name = Ref{Ptr{Cchar}}(C_NULL)
    GC.@preserve system begin
        C.dp_get_state_name(system, index, name)
        return name[] == C_NULL ? nothing : Symbol(unsafe_string(name[]))
    end
end

is_wide(system) = state_name(system, 4) !== nothing

"""
    state_names(system) -> Tuple{Vararg{Symbol}}

`:theta1` to `:omega2`; then `:cart_x` and `:cart_v` if `cart_mass` is finite; then the formula's states.

With more than four, a whole state is a named tuple, called a row: `system.row` is the current one.
Callbacks get rows, and [`sample!`](@ref) and the ensembles give them. Any tuple or vector of that
many numbers is taken for one. `system.state` is always the first four.
"""
function state_names(system::System)
    names = Iterators.map(index -> state_name(system, index), Iterators.countfrom(0))
    return Tuple(Iterators.takewhile(!isnothing, names))
end

function row_type(system)
    is_wide(system) || return State
    names = state_names(system)
    return NamedTuple{names, NTuple{length(names), Float64}}
end

width_of(::Type{R}) where {R} = fieldcount(R)

as_row(::Type{State}, given) = convert(State, given)
as_row(::Type{R}, given) where {R <: NamedTuple} = R(doubles(
    Val(width_of(R)),
    "a row ($(join(fieldnames(R), ", ")))",
    Tuple(given),
))
as_row(::Type{R}, given::NamedTuple) where {R <: NamedTuple} = R(given)

"C's view of an array of rows."
numbers_in(rows::Array) = Ptr{Float64}(pointer(rows))

function row_of(system, formulation)
    numbers = zeros(length(state_names(system)))
    check(read_status(C.dp_get_row, system, formulation, length(numbers), numbers))
    return numbers
end

function set_row!(system, formulation, row)
    numbers = collect(Float64, row isa NamedTuple ? as_row(row_type(system), row) : row)
    return change!(C.dp_set_row, system, formulation, length(numbers), numbers)
end

const ROW_TYPE = :DPend_row_type

"Runs `call`. Copies share their callbacks, so each call tells these what its system's states are."
function showing_rows(call::F, system) where {F}
    (isempty(callbacks(system)) || !is_wide(system)) && return call()
    return task_local_storage(call, ROW_TYPE, row_type(system))::Int32
end

"Calls `f(t, state)` with the row that C shows to a callback. NaN follows its end."
@inline function call_with_row(f::F, t, state::Ptr{State}) where {F}
    isnan(unsafe_load(Ptr{Float64}(state), 5)) && return f(t, unsafe_load(state))
    return Base.invokelatest(f, t, unsafe_load(Ptr{task_local_storage(ROW_TYPE)}(state)))
end

"""
    observe(system, row; formulation = :lagrangian) -> (; energy, momentum, converted)

What can be measured on a whole row. `converted` has its numbers in the other formulation.
"""
function observe(system::System, row; formulation = :lagrangian)
    given, energy, momentum = collect(Float64, row), Ref{C.Energy}(), Ref{C.Momentum}()
    converted, id = similar(given), formulation_id(formulation)
    arrays = (given, converted, energy, momentum)
    check(read_status(C.dp_observe_rows, system, id, 1, length(given), arrays...))
    return (; energy = energy[], momentum = momentum[], converted)
end

"[A B], by the row and by the parameters `by`."
function linearise_row(system, formulation, t, row, by)
    given, ids = collect(Float64, row), parameter_ids(system, by)
    width, columns = length(given), length(given) + length(ids)
    matrix = zeros(columns, width)
    arguments = (formulation, t, width, given, length(ids), ids, matrix)
    check(read_status(C.dp_linearisation_of_row, system, arguments...))
    return permutedims(matrix)
end
