# Ensembles for control and learning: inputs that change along the way, and exact derivatives.

const STARTS = (
    theta1 = C.DP_BY_THETA1,
    theta2 = C.DP_BY_THETA2,
    omega1 = C.DP_BY_OMEGA1,
    omega2 = C.DP_BY_OMEGA2,
)

struct Schedule{Values}
    knots::Vector{Float64}
    ids::Vector{Int32}
    values::Values
end

function part((; knots, ids, values)::Schedule, slice, count)
    inputs = (length(ids), pointer(ids), part(Sliced(values), slice, count))
    return Ref(C.Schedule(sizeof(C.Schedule), length(knots), pointer(knots), inputs...))
end

function members_and_schedule(system, starts, knots, inputs; keywords...)
    times = vec(collect(Float64, knots))
    isempty(times) && throw(ArgumentError("knots must have at least one time"))
    intervals = length(times) - 1
    for (name, given) in pairs(inputs)
        given isa Real ||
            size(given, 1) == intervals ||
            throw(DimensionMismatch(
                "$name must have one row for each of the $intervals intervals, not $(size(given, 1))",
            ))
    end
    members = members_of(
        system,
        starts,
        (axes(given)[2:end] for given in values(inputs))...;
        keywords...,
    )
    table = room_for(Float64, members, length(inputs), intervals)
    for (row, given) in enumerate(values(inputs))
        selectdim(table, 1, row) .= given
    end
    return members, Schedule(times, parameter_ids(system, keys(inputs)), table)
end

"Turns each of a series of matrices from C's order to Julia's, or back."
transposed(matrices) = permutedims(matrices, (2, 1, 3:ndims(matrices)...))

"""
    ensemble_rollout(system, starts, knots, inputs; tasks, progress, parameters...) -> Array{State}

Takes each member through its own inputs, which are held between the times `knots` (s). `inputs` is a
named tuple of parameters, such as `(; torque2 = torques)`. The first dimension of each is the
interval, and the others broadcast with the members, as in [`ensemble_advance`](@ref). The first
dimension of the result is the knot.
"""
function ensemble_rollout(system::System, starts, knots, inputs; keywords...)
    members, schedule = members_and_schedule(system, starts, knots, inputs; keywords...)
    return ensemble_output(State, size(schedule.knots), C.dp_ensemble_rollout, members, schedule)
end

"""
    ensemble_sensitivities(system, starts, times, by; parameters...) -> (; states, derivatives)

As [`ensemble_sample`](@ref), with exact derivatives: `derivatives[i, j, time, member...]` is that of
`state[i]` by `by[j]`. `by` lists parameters, and `:theta1` to `:omega2` for the start. They hold
through sticking, impacts and a formula's switches. Force callbacks and a damping factor are refused.
"""
function ensemble_sensitivities(system::System, starts, times, by; keywords...)
    names = by isa Union{Symbol, AbstractString} ? (by,) : by
    ids = Int32[get(() -> parameter_id(system, name), STARTS, Symbol(name)) for name in names]
    instants = vec(collect(Float64, times))
    members, count = members_of(system, starts; keywords...), length(instants)
    states, rows = room_for(State, members, count),
        room_for(Float64, members, length(ids), 4, count)
    arguments = (count, instants, length(ids), ids, Sliced(states), Sliced(rows))
    return run_ensemble(C.dp_ensemble_sensitivities, members, arguments...) do
        (; states, derivatives = transposed(rows))
    end
end

"""
    ensemble_linearise(system, starts, knots, inputs; by = keys(inputs), parameters...)
        -> (; states, A, B)

As [`ensemble_rollout`](@ref), with exact derivatives of every interval's end.
`A[:, :, interval, member...]` is that by the interval's start, and `B[:, j, interval, member...]`
that by the parameter `by[j]` as it stands in the interval.
"""
function ensemble_linearise(system::System, starts, knots, inputs; by = keys(inputs), keywords...)
    members, schedule = members_and_schedule(system, starts, knots, inputs; keywords...)
    ids, count = parameter_ids(system, by), length(schedule.knots)
    states = room_for(State, members, count)
    rows = room_for(Float64, members, 4 + length(ids), 4, count - 1)
    arguments = (schedule, length(ids), ids, Sliced(states), Sliced(rows))
    return run_ensemble(C.dp_ensemble_linearise, members, arguments...) do
        A, B = (transposed(selectdim(rows, 1, columns)) for columns in (1:4, 5:size(rows, 1)))
        (; states, A, B)
    end
end

"""
    backpropagate(linearised, by_states) -> (; starts, parameters)

The chain rule over the result of [`ensemble_linearise`](@ref). `by_states` has the derivatives of a
cost by each of its `states`, as a `State` each. `starts` has the total derivatives by each start, and
`parameters[j, interval, member...]` those by `by[j]`; for a constant, add up over the intervals.
"""
function backpropagate((; A, B), by_states::AbstractArray)
    knots, shape, by_count = size(A, 3) + 1, size(A)[4:end], size(B, 2)
    size(A)[1:2] == (4, 4) && size(B) == (4, by_count, knots - 1, shape...) ||
        throw(DimensionMismatch("A of size $(size(A)) and B of size $(size(B)) are no rollout's"))
    size(by_states) == (knots, shape...) ||
        throw(DimensionMismatch(
            "by_states must have the size $((knots, shape...)), not $(size(by_states))",
        ))
    rows = dense(Float64, transposed(hcat(A, B)))
    starts, parameters = Array{State}(undef, shape), zeros(by_count, knots - 1, shape...)
    arrays = (rows, dense(State, by_states), starts, parameters)
    check(enter(() -> C.dp_backpropagate(length(starts), knots, by_count, arrays...)))
    return (; starts, parameters)
end
