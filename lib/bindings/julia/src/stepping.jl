# Moving through time.

"""
    advance_to!(system, t) -> Symbol

Advances to time `t` (s), which may lie in the past. Returns `:done`, or after an early stop
`:stopped_at_event` or `:budget_spent`; [`resume!`](@ref) then goes on.

The times that you ask for do not alter the steps, so every frame rate gives the same bits. The
exception is a force callback: then no step goes past the time asked for.
"""
advance_to!(system::System, t::Real) = change!(C.dp_advance_to, system, Float64(t))

"""
    advance_by!(system, duration) -> Symbol

As [`advance_to!`](@ref), by `duration` (s, of either sign). This is the call for a frame.
"""
advance_by!(system::System, duration::Real) = change!(C.dp_advance_by, system, Float64(duration))

"""
    resume!(system) -> Symbol

After an early stop, goes on to the time that was being advanced to. A frame that is finished this
way ends on the same bits as one that never stopped.
"""
resume!(system::System) = change!(C.dp_resume, system)

"""
    step!(system) -> Symbol

As [`advance_to!`](@ref), to the end of the method's next step.
"""
step!(system::System) = change!(C.dp_step, system)

"""
    sample!(system, times) -> Vector{State}
    sample!(system, times, states) -> Symbol

Advances through `times` (s), which lead away from now in one direction, and gives the state at
each. After an early stop there are fewer states than times.

The second form appends to `states`. It tells why it stopped, as [`advance_to!`](@ref) does, and
keeps the states before a failure.
"""
function sample!(system::System, times)
    states = State[]
    sample!(system, times, states)
    return states
end

function sample!(system::System, times, states::Vector{State})
    # C gets arrays of its own, since a callback could resize the caller's.
    instants = vec(collect(Float64, times))
    found = Vector{State}(undef, length(instants))
    filled = Ref{Csize_t}(0)
    try
        return change!(C.dp_sample, system, length(instants), instants, found, filled)
    finally
        append!(states, resize!(found, filled[]))
    end
end

const COUNTERS = (
    steps = C.DP_COUNT_STEPS,
    rejected = C.DP_COUNT_REJECTED,
    evaluations = C.DP_COUNT_EVALUATIONS,
)

"""
    counts(system) -> (; steps, rejected, evaluations)

The work done since the system's creation. A Taylor series counts as one evaluation.
"""
counts(system::System) = map(id -> Int64(query(UInt64, C.dp_get_count, system, id)), COUNTERS)
