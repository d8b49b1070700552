# Sensitivity, Lyapunov exponents and Poincaré sections.

"""
    jacobian(system, y; t = 0, formulation) -> Matrix{Float64}

The Jacobian of [`derivative`](@ref). It is exact, but for finite differences of force callbacks.
"""
function jacobian(system::System, y; t::Real = 0, formulation = natural_formulation(y))
    id = formulation_id(formulation)
    is_wide(system) && return linearise_row(system, id, t, y, ())
    start = Ref(doubles(Val(4), "y", y))
    return from_rows(query(NTuple{16, Float64}, C.dp_jacobian_of, system, id, t, start), 4)
end

"""
    transition_matrix(system, duration; formulation = :lagrangian) -> (; matrix, final)

How the state after `duration` (s, of either sign) depends on the current one: `matrix[i, j]` is
`d(final[i]) / d(start[j])`. It uses the system's tolerance and budget, but not its method or events.
It cannot be resumed, so a spent budget throws.
"""
function transition_matrix(system::System, duration::Real; formulation = :lagrangian)
    id = formulation_id(formulation)
    rows, final = Ref{NTuple{16, Float64}}(), Ref{NTuple{4, Float64}}()
    compute("the transition matrix", C.dp_transition_matrix, system, id, duration, rows, final)
    type = id == C.DP_HAMILTONIAN ? Canonical : State
    return (; matrix = from_rows(rows[], 4), final = type(final[]))
end

"""
    Lyapunov(system)

A running estimate of the Lyapunov spectrum, from a copy of the system's model, state, time, forces,
tolerance and budget. Extend it with [`advance_to!`](@ref), and read it with [`spectrum`](@ref).
"""
mutable struct Lyapunov
    handle::Ptr{C.Lyapunov}
    # The handle points to these, and may outlive its system.
    const callbacks::Vector{Any}

    function Lyapunov(system::System)
        kept = Any[getfield(system, :monitor), values(callbacks(system))...]
        handle = create((outputs...) -> C.dp_lyapunov_create(system, outputs...), C.Lyapunov)
        estimate = new(handle, kept)
        return finalizer(owner -> destroy!(C.dp_lyapunov_destroy, owner), estimate)
    end
end

Base.unsafe_convert(::Type{Ptr{C.Lyapunov}}, estimate::Lyapunov) = estimate.handle

Base.deepcopy_internal(::Lyapunov, ::IdDict) = throw(ArgumentError("a Lyapunov cannot be copied"))

Base.show(io::IO, estimate::Lyapunov) = print(io, "Lyapunov", spectrum(estimate))

"""
    advance_to!(estimate::Lyapunov, duration) -> Symbol

Extends the run until it covers `duration` (s) in all. How it is split into calls changes nothing.
"""
function advance_to!(estimate::Lyapunov, duration::Real)
    status = enter(() -> C.dp_lyapunov_advance_to(estimate, duration))
    status < 0 && throw(recorded_failure(status, C.dp_lyapunov_get_failure, estimate))
    return name_of(STATUSES, status)
end

raw_spectrum(estimate) = output_of(
    C.Spectrum,
    C.dp_lyapunov_get_spectrum,
    estimate;
    estimate.handle,
)

"""
    spectrum(estimate) -> (; exponents, uncertainty, duration, verdict)

The estimate so far: four exponents, largest first (1/s); the uncertainty of the largest; the time
covered (s); and `:undecided`, `:regular` or `:chaotic`.
"""
function spectrum(estimate::Lyapunov)
    raw = raw_spectrum(estimate)
    verdict = Symbol(unsafe_string(C.dp_verdict_name(raw.verdict)))
    return (; exponents = collect(raw.exponents), raw.uncertainty, raw.duration, verdict)
end

"""
    predictability_horizon(estimate, start_error, allowed_error)

The time (s) in which `start_error` grows to `allowed_error` (both rad). A start error of 0 means
rounding alone. A regular motion gives `Inf`, and an undecided one throws.
"""
function predictability_horizon(estimate::Lyapunov, start_error::Real, allowed_error::Real)
    raw = Ref(raw_spectrum(estimate))
    inputs = (; spectrum(estimate).verdict, start_error, allowed_error)
    return output_of(
        Float64,
        C.dp_predictability_horizon,
        raw,
        start_error,
        allowed_error;
        inputs...,
    )
end

"""
    transient(estimate)

If the motion was chaotic at first and has since settled, how long (s) the chaos lasted; else
`nothing`.
"""
function transient(estimate::Lyapunov)
    duration = output_of(Float64, C.dp_lyapunov_get_transient, estimate; estimate.handle)
    return duration > 0 ? duration : nothing
end

"""
    measure_horizon(system, start_error, allowed_error, duration)

The horizon from the growth that really occurs: the time (s) until a start that differs from the
current state by `start_error` in either angle is `allowed_error` away in one (both rad). `Inf` if
that is longer than `duration` (s). It works with every force.
"""
function measure_horizon(system::System, start_error::Real, allowed_error::Real, duration::Real)
    horizon = Ref{Float64}()
    compute(
        "the horizon",
        C.dp_measure_horizon,
        system,
        start_error,
        allowed_error,
        duration,
        horizon,
    )
    return horizon[]
end

"""
    exact(system, times) -> Vector{State}

The true states at `times` (s), each within one unit in its last place, however chaotic the motion.
The system does not move. It refuses formulas, force callbacks, dry friction and stops.
"""
function exact(system::System, times)
    instants = vec(collect(Float64, times))
    states = Vector{State}(undef, length(instants))
    compute("the exact motion", C.dp_exact, system, length(instants), instants, states)
    return states
end

"""
    surface_starts(system, energy, count; seed = 0) -> Vector{State}

Random states with total `energy` (J), spread evenly in the natural measure of that surface. The same
`seed` gives the same states everywhere.
"""
function surface_starts(system::System, energy::Real, count::Integer; seed::Integer = 0)
    starts = Vector{State}(undef, count)
    check(read_status(C.dp_surface_starts, system, energy, seed, count, starts))
    return starts
end

"""
    section_starts(system, energy, count, duration) -> Vector{State}

Starts that fill the section at `energy` (J): each lies in the largest gap that the crossings of those
before it leave within `duration` (s).
"""
function section_starts(system::System, energy::Real, count::Integer, duration::Real)
    starts = Vector{State}(undef, count)
    compute("the search for starts", C.dp_section_starts, system, energy, duration, count, starts)
    return starts
end

"""
    section_start(system, energy, theta2, p2) -> State

The state with total `energy` (J) at a point of the section `theta1 = 0`, `omega1 > 0`, or `nothing`
if that point needs more energy.
"""
section_start(system::System, energy::Real, theta2::Real, p2::Real) = query_if_any(
    State,
    C.dp_section_start,
    system,
    energy,
    theta2,
    p2,
)

"""
    section_bounds(system, energy)

The smallest box around the points that [`section_start`](@ref) accepts, or `nothing` if there are
none. Its fields are `theta2_min`, `theta2_max` and `p2_max`; `p2` runs from `-p2_max`.
"""
section_bounds(system::System, energy::Real) = query_if_any(
    C.SectionBox,
    C.dp_section_bounds,
    system,
    energy,
)
