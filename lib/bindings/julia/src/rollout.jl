# Ensembles for control and learning: inputs that change along the way, and exact derivatives.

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
`state[i]` by `by[j]`. `by` lists parameters, and [`state_names`](@ref) for the start. They hold
through sticking, impacts and a formula's switches. Force callbacks and a damping factor are refused.
"""
function ensemble_sensitivities(system::System, starts, times, by; keywords...)
    names = by isa Union{Symbol, AbstractString} ? (by,) : by
    own = Dict(name => C.DP_BY_STATE + n - 1 for (n, name) in enumerate(state_names(system)))
    ids = Int32[get(() -> parameter_id(system, name), own, Symbol(name)) for name in names]
    instants = vec(collect(Float64, times))
    members, count = members_of(system, starts; keywords...), length(instants)
    states = room_for_states(members, count)
    rows = room_for(Float64, members, length(ids), length(own), count)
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
    states, width = room_for_states(members, count), width_of(eltype(members.states))
    rows = room_for(Float64, members, width + length(ids), width, count - 1)
    arguments = (schedule, length(ids), ids, Sliced(states), Sliced(rows))
    return run_ensemble(C.dp_ensemble_linearise, members, arguments...) do
        parts = (1:width, (width + 1):size(rows, 1))
        A, B = (transposed(selectdim(rows, 1, columns)) for columns in parts)
        (; states, A, B)
    end
end

"""
    backpropagate(linearised, by_states) -> (; starts, parameters)

The chain rule over the result of [`ensemble_linearise`](@ref). `by_states` has the derivatives of a
cost by each of its `states`, as a state each. `starts` has the total derivatives by each start, and
`parameters[j, interval, member...]` those by `by[j]`; for a constant, add up over the intervals.
"""
function backpropagate(linearised, by_states::AbstractArray)
    (; A, B) = linearised
    R = size(A, 1) > 4 ? eltype(linearised.states) : State
    width = width_of(R)
    knots, shape, by_count = size(A, 3) + 1, size(A)[4:end], size(B, 2)
    size(A)[1:2] == (width, width) && size(B) == (width, by_count, knots - 1, shape...) ||
        throw(DimensionMismatch("A of size $(size(A)) and B of size $(size(B)) are no rollout's"))
    size(by_states) == (knots, shape...) ||
        throw(DimensionMismatch(
            "by_states must have the size $((knots, shape...)), not $(size(by_states))",
        ))
    rows = dense(Float64, transposed(hcat(A, B)))
    starts, parameters = Array{R}(undef, shape), zeros(by_count, knots - 1, shape...)
    costs = R[as_row(R, each) for each in by_states]
    arrays = (rows, numbers_in(costs), numbers_in(starts), parameters)
    GC.@preserve costs starts check(enter(
        () -> C.dp_backpropagate_rows(length(starts), knots, width, by_count, arrays...),
    ))
    return (; starts, parameters)
end
