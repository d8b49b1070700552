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
    states = row_type(system)[]
    sample!(system, times, states)
    return states
end

function sample!(system::System, times, states::Vector{R}) where {R}
    R === row_type(system) ||
        throw(ArgumentError("states must be a vector of $(row_type(system)), not of $R"))
    # C gets arrays of its own, since a callback could resize the caller's.
    instants = vec(collect(Float64, times))
    found = Vector{R}(undef, length(instants))
    filled = Ref{Csize_t}(0)
    try
        arguments = (length(instants), instants, width_of(R), numbers_in(found), filled)
        return GC.@preserve found change!(C.dp_sample_rows, system, arguments...)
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

"""
    set_monitor!(monitor, system) -> system

Sets `monitor(done)`, which hears every few milliseconds which share of a long call is done, and lets
Ctrl-C in. An exception from it cancels the call. `nothing` removes it. Copies do not get it.
"""
function set_monitor!(monitor, system::System)
    callback = Callback(monitor)
    change!(C.dp_set_monitor, system, monitor_pointer(callback), callback)
    setfield!(system, :monitor, callback)
    return system
end

function set_monitor!(::Nothing, system::System)
    change!(C.dp_set_monitor, system, C_NULL, C_NULL)
    setfield!(system, :monitor, nothing)
    return system
end

call_monitor(done, callback) = guarded(() -> callback.f(done))

monitor_pointer(::T) where {T <: Callback} = @cfunction(call_monitor, Int32, (Cdouble, Ref{T}))
