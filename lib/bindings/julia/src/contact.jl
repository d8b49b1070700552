# What happens in joints with dry friction or stops.

const CONTACTS = (impact = C.DP_IMPACT, stick = C.DP_STICK, release = C.DP_RELEASE)

"""
    add_contact_event!(system, kinds...; stop = false) -> id

As [`add_angle_event!`](@ref), for any of `:impact`, `:stick` and `:release` in either joint; by
default for all three. [`last_contact`](@ref) tells more about a hit.
"""
function add_contact_event!(system::System, kinds...; stop::Bool = false)
    chosen = isempty(kinds) ? keys(CONTACTS) : kinds
    flags = mapreduce(kind -> constant_of(CONTACTS, "a kind", kind), |, chosen)
    id = Ref{Int32}()
    change!(C.dp_add_contact_event, system, flags, stop ? C.DP_STOP : C.DP_CONTINUE, id)
    return Int(id[])
end

"""
    last_contact(system) -> (; kind, joint, impulse)

Describes the latest hit if that was of a contact event, and is otherwise `nothing`. Joint 1 is the
pivot. An impact's `impulse` (N m s) is toward larger angles of the joint. A listener may call it.
"""
function last_contact(system::System)
    raw = query_if_any(C.Contact, C.dp_get_contact, system)
    raw === nothing && return nothing
    return (; kind = name_of(CONTACTS, raw.kind), joint = Int(raw.joint), raw.impulse)
end

"""
    contact_torques(system) -> Vector{Float64}

The torque (N m) that dry friction and the stops now put on each joint, toward larger angles.
"""
contact_torques(system::System) = collect(query(
    NTuple{2, Float64},
    C.dp_get_contact_torques,
    system,
))
