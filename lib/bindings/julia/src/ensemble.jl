# Many pendulums at once, across vector lanes and threads.

"""
    ensemble_advance(system, starts, duration; start_time, tasks, progress, parameters...) -> Array{State}

The state of each member after `duration` (s, of either sign). `starts` is a state or an array of
them; see [`state_names`](@ref) for more than four. Keywords such as `m2 = masses` vary parameters; all broadcast together, and the result has
their shape. Each member gets the same bits as a copy of `system` with its parameters, its start and
the start time.

- `start_time` (s) is 0 by default.
- `tasks` is the number of Julia's threads by default, or 1 if the system has callbacks.
- `progress(finished, total)` is called every few milliseconds, by one task at a time. An exception
  from it cancels the call.

If any member does not finish, an [`EnsembleError`](@ref) holds all the results; such a member keeps
its start.
"""
function ensemble_advance(system::System, starts, duration::Real; keywords...)
    members = members_of(system, starts; keywords...)
    return ensemble_output(State, (), C.dp_ensemble_advance, members, duration)
end

"""
    ensemble_sample(system, starts, times; tasks, progress, parameters...) -> Array{State}

As [`ensemble_advance`](@ref), at `times` (s), which lead away from the start time. Time is the first
dimension of the result. States that a member does not reach are NaN.
"""
function ensemble_sample(system::System, starts, times; keywords...)
    instants = vec(collect(Float64, times))
    members, count = members_of(system, starts; keywords...), length(instants)
    return ensemble_output(State, (count,), C.dp_ensemble_sample, members, count, instants)
end

"""
    ensemble_first_flip(system, starts, duration; tasks, progress, parameters...) -> Array{Float64}

As [`ensemble_advance`](@ref), for the time (s) of each member's first flip within `duration`: `Inf`
if it has none, and NaN if it failed.
"""
function ensemble_first_flip(system::System, starts, duration::Real; keywords...)
    members = members_of(system, starts; keywords...)
    return ensemble_output(Float64, (), C.dp_ensemble_first_flip, members, duration)
end

"""
    ensemble_section(system, starts, duration, capacity; link = 1, angle = 0, direction = :rising,
                     parameters...) -> (; times, states)

As [`ensemble_advance`](@ref), for each member's first `capacity` crossings of the section that `link`,
`angle` and `direction` describe in [`add_angle_event!`](@ref). The crossing is the first dimension of
both arrays, which hold NaN past a member's last.
"""
function ensemble_section(
    system::System,
    starts,
    duration::Real,
    capacity::Integer;
    link::Integer = 1,
    angle::Real = 0,
    direction = :rising,
    keywords...,
)
    members = members_of(system, starts; keywords...)
    times, states = room_for(Float64, members, capacity), room_for_states(members, capacity)
    section = (link, angle, constant_of(DIRECTIONS, "direction", direction))
    arguments = (section..., duration, capacity, Sliced(times), Sliced(states))
    return run_ensemble(Returns((; times, states)), C.dp_ensemble_section, members, arguments...)
end

"""
    ensemble_strobe(system, starts, period, count; skip = 0, parameters...) -> Array{State}

As [`ensemble_sample`](@ref), at the end of `count` periods, after `skip` in which a member settles.
`period` (s) broadcasts as the parameters do.
"""
function ensemble_strobe(
    system::System,
    starts,
    period,
    count::Integer;
    skip::Integer = 0,
    keywords...,
)
    members = members_of(system, starts, axes(period); keywords...)
    periods = room_for(Float64, members)
    periods .= period
    arguments = (Sliced(periods), skip, count)
    return ensemble_output(State, (count,), C.dp_ensemble_strobe, members, arguments...)
end

"""
    ensemble_confine(system, starts; rounding = Inf, parameters...) -> Array{State}

Each start, moved onto any stop that it is past by at most `rounding` times the size of its angles.
Use `eps(Float32)` for states that were stored in single precision.
"""
function ensemble_confine(system::System, starts; rounding::Real = Inf, keywords...)
    confine(handle, members, states, _) = C.dp_ensemble_confine(handle, members, rounding, states)
    return ensemble_output(State, (), confine, members_of(system, starts; keywords...))
end

"""
    ensemble_indicators(system, starts, duration; parameters...) -> (; exponent, megno)

As [`ensemble_advance`](@ref), for two arrays: each member's largest finite-time Lyapunov exponent
(1/s), and its mean MEGNO, which tends to 2 or less on a regular orbit and grows on a chaotic one.
"""
function ensemble_indicators(system::System, starts, duration::Real; keywords...)
    members = members_of(system, starts; keywords...)
    found = room_for(C.Indicators, members)
    return run_ensemble(C.dp_ensemble_indicators, members, duration, Sliced(found)) do
        (; exponent = map(each -> each.exponent, found), megno = map(each -> each.megno, found))
    end
end

"""
    can_flip(system, state = system.state) -> Bool

False if `state` lacks the energy ever to bring a link upright. With motor torques, a formula or force
callbacks there is no such bound, and it is true.
"""
can_flip(system::System, state = system.state) = query(
    Int32,
    C.dp_can_flip,
    system,
    Ref{State}(state),
) !=
    0
