# Moments found within the steps.

const DIRECTIONS = (falling = C.DP_FALLING, either = C.DP_EITHER, rising = C.DP_RISING)

function watch!(c_function, system, arguments...; direction = :either, stop::Bool = false)
    id = Ref{Int32}()
    sense = constant_of(DIRECTIONS, "direction", direction)
    change!(c_function, system, arguments..., sense, stop ? C.DP_STOP : C.DP_CONTINUE, id)
    return Int(id[])
end

"""
    add_angle_event!(system, link, angle; direction = :either, stop = false) -> id

Watches for the absolute angle of `link` (1 or 2) crossing `angle` (rad) modulo a turn. Every
crossing is found. `direction` may also be `:rising` or `:falling`, in the sense of increasing time.
With `stop`, the running call ends at the event and returns `:stopped_at_event`.

A call that advances from t0 to t1 searches (t0, t1], so an event does not fire at the start, nor
again on resuming. See [`set_listener!`](@ref) and [`last_hit`](@ref).
"""
add_angle_event!(
    system::System,
    link::Integer,
    angle::Real;
    direction = :either,
    stop = false,
) = watch!(C.dp_add_angle_event, system, link, angle; direction, stop)

"""
    add_flip_event!(system; direction = :either, stop = false) -> id

As [`add_angle_event!`](@ref), for either link passing the upright.
"""
add_flip_event!(system::System; direction = :either, stop = false) = watch!(
    C.dp_add_flip_event,
    system;
    direction,
    stop,
)

"""
    add_event!(f, system; direction = :either, stop = false) -> id

As [`add_angle_event!`](@ref), for `f(t, state)` changing sign. Two changes closer together than
`system.event_resolution` can be missed.
"""
function add_event!(f, system::System; direction = :either, stop = false)
    callback = Callback(f)
    id = watch!(C.dp_add_function_event, system, event_pointer(callback), callback; direction, stop)
    callbacks(system)[(:event, id)] = callback
    return id
end

call_event(t, state, value, callback) = guarded() do
    unsafe_store!(value, signed_number(call_with_row(callback.f, t, state)))
end

event_pointer(::T) where {T <: Callback} = @cfunction(
    call_event,
    Int32,
    (Float64, Ptr{State}, Ptr{Float64}, Ref{T}),
)

signed_number(value::Real) = Float64(value)

# A condition such as `theta1 > 1` is never negative, so its event would not fire as meant.
signed_number(value::Bool) = throw(ArgumentError(
    "an event function must return a number that changes sign, not $value",
))

"""
    remove_event!(system, id) -> system

Stops watching for an event.
"""
function remove_event!(system::System, id::Integer)
    change!(C.dp_remove_event, system, id)
    delete!(callbacks(system), (:event, id))
    return system
end

"""
    set_listener!(listener, system) -> system

Sets `listener(hit, system)`, which hears of every hit in order of time; `nothing` removes it. `hit`
is as in [`last_hit`](@ref). `system` is the one that is running, at the moment of the hit, and may
be read but not changed.
"""
function set_listener!(listener, system::System)
    callback = Callback(hit -> listener(hit, system))
    change!(C.dp_set_listener, system, listener_pointer(callback), callback)
    callbacks(system)[:listener] = callback
    setfield!(system, :listener, listener)
    return system
end

function set_listener!(::Nothing, system::System)
    change!(C.dp_set_listener, system, C_NULL, C_NULL)
    delete!(callbacks(system), :listener)
    setfield!(system, :listener, nothing)
    return system
end

call_listener(hit, callback) = guarded(() -> callback.f(describe(unsafe_load(hit))))

listener_pointer(::T) where {T <: Callback} = @cfunction(call_listener, Int32, (Ptr{C.Hit}, Ref{T}))

describe(hit::C.Hit) = (;
    hit.t,
    hit.state,
    event = Int(hit.event),
    link = Int(hit.link),
    direction = name_of(DIRECTIONS, hit.direction),
)

"""
    last_hit(system) -> (; t, state, event, link, direction)

The latest firing of an event, or `nothing`. `event` is its id, and `link` is 0 for a function.
"""
function last_hit(system::System)
    hit = query_if_any(C.Hit, C.dp_get_hit, system)
    return hit === nothing ? nothing : describe(hit)
end
