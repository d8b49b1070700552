# The handle and its life: creation, copies and snapshots.

"""
    System(; properties...)

One double pendulum. The default has point masses of 1 kg on links of 1 m, at rest at (120°, -30°)
at time 0. Keywords set properties, as in [`configure!`](@ref).

- Motion: `t`, `state`, `canonical`; `theta1`, `theta2`, `omega1`, `omega2`. With a cart or a
  formula's states, also `row`, `canonical_row` and each of [`state_names`](@ref).
- Model: `shape` (`:point_masses`, `:rods` or `:links`), and the parameters, such as `l1`, `m2`,
  `gravity` and `drag1`. [`describe_parameters`](@ref) lists them all.
- `formula`: forces as text, such as `"a = 4; torque1 = a*sin(2*t)"`. Its parameters are properties
  too; see [`formula_parameters`](@ref).
- Stepping: `method` (`:auto`, `:taylor`, `:dop853`, `:rk4`, `:gauss2`, `:gauss4` or `:gauss8`),
  `formulation` (`:lagrangian` or `:hamiltonian`), `tol`, `dt`, `max_step`, `damping_factor`,
  `budget`, `event_resolution`, `crawl_limit`, `instruction_set`.

`copy` and `copy!` give a system that continues bit for bit, and shares the original's callbacks.
The garbage collector frees a system. Many tasks may read one at once, but a call that changes it
needs it to itself.
"""
mutable struct System
    handle::Ptr{C.System}
    # Every callback that the handle points to, by role.
    const callbacks::Dict{Any, Callback}
    listener::Any
    monitor::Union{Callback, Nothing}
    # Running const calls. C cannot count them, since they write nothing.
    const readers::Threads.Atomic{Int}

    function System(; properties...)
        handle = create((out, size, message) -> C.dp_create(C_NULL, out, size, message), C.System)
        C.dp_set_failure_reporter(handle, reporter_pointer(), C_NULL)
        system = new(handle, Dict{Any, Callback}(), nothing, nothing, Threads.Atomic{Int}(0))
        finalizer(owner -> destroy!(C.dp_destroy, owner), system)
        return isempty(properties) ? system : configure!(system; properties...)
    end
end

"Makes a call that creates a handle."
function create(call, ::Type{T}) where {T}
    handle = Ref{Ptr{T}}(C_NULL)
    check(enter(() -> call(handle, 0, C_NULL)))
    return handle[]
end

"Frees a handle. Another finalizer may still use its owner, and the library refuses null."
function destroy!(c_function, owner)
    handle = getfield(owner, :handle)
    c_function(handle) == C.DP_OK && setfield!(owner, :handle, oftype(handle, C_NULL))
    return
end

# `ccall` keeps its arguments alive, so passing the system itself protects its callbacks too.
Base.unsafe_convert(::Type{Ptr{C.System}}, system::System) = getfield(system, :handle)

Base.broadcastable(system::System) = Ref(system)

callbacks(system::System) = getfield(system, :callbacks)

"Calls a C function that changes the system, and gives its outcome."
function change!(c_function::F, system::System, arguments::Vararg{Any, N}) where {F, N}
    if getfield(system, :readers)[] > 0
        throw(DPendError(:busy, "a system may not be changed while a call is reading it"))
    end
    status = enter(() -> showing_rows(() -> c_function(system, arguments...), system))
    status < 0 && throw(recorded_failure(status, C.dp_get_failure, system))
    return name_of(STATUSES, status)
end

"Calls a const C function, and gives its status."
function read_status(c_function::F, system::System, arguments::Vararg{Any, N}) where {F, N}
    readers = getfield(system, :readers)
    Threads.atomic_add!(readers, 1)
    try
        return enter(() -> showing_rows(() -> c_function(system, arguments...), system))
    finally
        Threads.atomic_sub!(readers, 1)
    end
end

"Calls a const C function whose last argument receives a `T`."
function query(::Type{T}, c_function::F, system::System, arguments::Vararg{Any, N}) where {T, F, N}
    output = Ref{T}()
    check(read_status(c_function, system, arguments..., output))
    return output[]
end

"Makes a const call that takes steps and cannot be resumed, so that a spent budget throws."
function compute(what, c_function, system::System, arguments...)
    check(read_status(c_function, system, arguments...)) == C.DP_BUDGET_SPENT || return
    throw(DPendError(:too_many_steps, "budget = $(system.budget): $what needs more steps"))
end

"As `query`, with `nothing` where there is no solution."
function query_if_any(::Type{T}, c_function, system::System, arguments...) where {T}
    output = Ref{T}()
    status = read_status(c_function, system, arguments..., output)
    status == C.DP_ERROR_NO_SOLUTION && return nothing
    check(status)
    return output[]
end

function Base.copy!(system::System, source::System)
    system === source && return system
    change!(C.dp_copy, system, source)
    copy!(callbacks(system), callbacks(source))
    # A listener is told which system is running, so each system has a callback of its own.
    return set_listener!(getfield(source, :listener), system)
end

Base.copy(system::System) = copy!(System(), system)

Base.deepcopy_internal(system::System, seen::IdDict) = get!(() -> copy(system), seen, system)

"""
    snapshot(system) -> Vector{UInt8}

A snapshot that any platform, any language and any later version can [`restore!`](@ref).
"""
function snapshot(system::System)
    bytes = Vector{UInt8}(undef, query(Csize_t, C.dp_save, system, 0, C_NULL))
    query(Csize_t, C.dp_save, system, length(bytes), bytes)
    return bytes
end

"""
    restore!(system, bytes) -> system

Restores a [`snapshot`](@ref); a refused one changes nothing. A snapshot cannot hold code, so first
attach the callbacks that the saved system had, in the same order. They keep their ids.
"""
function restore!(system::System, bytes::AbstractVector{UInt8})
    change!(C.dp_restore, system, length(bytes), dense(UInt8, bytes))
    return system
end

function Serialization.serialize(stream::Serialization.AbstractSerializer, system::System)
    isempty(callbacks(system)) ||
        throw(ArgumentError("a System with callbacks cannot be serialized"))
    Serialization.serialize_type(stream, System)
    Serialization.serialize(stream, snapshot(system))
end

Serialization.deserialize(stream::Serialization.AbstractSerializer, ::Type{System}) = restore!(
    System(),
    Serialization.deserialize(stream),
)

Base.show(io::IO, system::System) = print(
    io,
    "System(t = ",
    system.t,
    ", state = ",
    system.row,
    ")",
)

function Base.show(io::IO, ::MIME"text/plain", system::System)
    print(io, "System at t = ", system.t, ", by ", system.method, "\n  ", system.row)
    is_shown(name, info) = getproperty(system, name) != info.default ||
        (info.group == :links || name == :gravity) && info.default != 0
    names = [name for (name, info) in pairs(describe_parameters()) if is_shown(name, info)]
    print(io, "\n  ", join(("$name = $(getproperty(system, name))" for name in names), ", "))
    isempty(system.formula) && return
    print(io, "\n  formula = ", repr(system.formula))
    for (name, value) in pairs(formula_parameters(system))
        print(io, ", ", name, " = ", value)
    end
end
