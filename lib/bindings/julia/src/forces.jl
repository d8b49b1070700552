# Forces of your own.

"""
    add_force!(force, system) -> id

Attaches `force(t, state)`, which returns a named tuple with any of these fields, or `nothing`:

- `q1`, `q2`: couples on each link, N m. An elbow motor `u` is `(q1 = -u, q2 = u)`.
- `fx1`, `fy1`, `fx2`, `fy2`: forces on each link, N.
- `at1`, `at2`: where they act, along the link from its joint, m. The default is its centre of mass.

It is called at trial states and out of time order, so it should depend on its arguments, and on
data that changes only between calls. An exception that it throws comes out of the running call.
It is certain to be seen only if it acts for longer than a step, which `max_step` bounds.

```julia
add_force!((t, state) -> (; q1 = -0.1 * state.omega1^3), system)
```
"""
function add_force!(force, system::System)
    callback = Callback(force)
    id = Ref{Int32}()
    change!(C.dp_add_force, system, force_pointer(callback), callback, id)
    callbacks(system)[(:force, id[])] = callback
    return Int(id[])
end

"""
    remove_force!(system, id) -> system

Detaches a force.
"""
function remove_force!(system::System, id::Integer)
    change!(C.dp_remove_force, system, id)
    delete!(callbacks(system), (:force, id))
    return system
end

call_force(t, state, load, callback) = guarded() do
    unsafe_store!(load, with_fields(unsafe_load(load), call_with_row(callback.f, t, state)))
end

# Compiled for each type of function, so the calls are direct. No closure is made at run time, which
# some processors cannot do.
force_pointer(::T) where {T <: Callback} = @cfunction(
    call_force,
    Int32,
    (Float64, Ptr{State}, Ptr{C.Load}, Ref{T}),
)

with_fields(load::C.Load, ::Nothing) = load

function with_fields(load::C.Load, given::NamedTuple)
    fields = merge(named_fields(load), given)
    length(fields) == fieldcount(C.Load) || refuse_load(given)
    return C.Load(fields...)
end

with_fields(::C.Load, given) = refuse_load(given)

function refuse_load(given)
    known = join(fieldnames(C.Load), ", ")
    throw(ArgumentError(
        "a force must return a named tuple with fields from $known, not $(repr(given))",
    ))
end
