# Evaluating the model, and touching the pendulum.

"Calls a C function that maps an array of `In` to one of `Out`. One input gives one output."
function evaluate(
    ::Type{Out},
    c_function,
    system,
    ::Type{In},
    inputs::AbstractArray,
) where {Out, In}
    outputs = Array{Out}(undef, size(inputs))
    check(read_status(c_function, system, length(outputs), dense(In, inputs), outputs))
    return outputs
end

evaluate(
    ::Type{Out},
    c_function,
    system,
    ::Type{In},
    input::Union{Variables, Tuple, NamedTuple},
) where {Out, In} = query(Out, c_function, system, 1, Ref{In}(input))

evaluate(
    ::Type{Out},
    c_function,
    system,
    ::Type{In},
    input::AbstractVector{<:Real},
) where {Out, In} = evaluate(Out, c_function, system, In, In(input))

"""
    energy(system)
    energy(system, states)

The fields `kinetic`, `potential`, `total`, `lagrangian` and `above_rest` (J): now, at a state, or
at each of an array of states. The only potential is gravity's, which is zero at the pivot's height.
"""
energy(system::System) = query(C.Energy, C.dp_get_energy, system)
energy(system::System, states) = evaluate(C.Energy, C.dp_energy_of, system, State, states)

"""
    momentum(system)
    momentum(system, states)

The fields `angular` (about the pivot, kg m²/s), `linear_x` and `linear_y` (kg m/s).
"""
momentum(system::System) = query(C.Momentum, C.dp_get_momentum, system)
momentum(system::System, states) = evaluate(C.Momentum, C.dp_momentum_of, system, State, states)

"""
    points(system)
    points(system, states)

The fields `elbow`, `tip`, `centre1` and `centre2`, each with `x`, `y` (m), `vx` and `vy` (m/s).
"""
points(system::System) = query(C.Points, C.dp_get_points, system)
points(system::System, states) = evaluate(C.Points, C.dp_points_of, system, State, states)

"""
    canonical(system, states)

Converts rates to momenta, for a [`State`](@ref) or an array of them.
"""
canonical(system::System, states) = evaluate(Canonical, C.dp_canonical_of, system, State, states)

"""
    state_of(system, canonicals)

Converts momenta to rates, for a [`Canonical`](@ref) or an array of them.
"""
state_of(system::System, canonicals) = evaluate(State, C.dp_state_of, system, Canonical, canonicals)

natural_formulation(y) = y isa Canonical ? :hamiltonian : :lagrangian

"""
    derivative(system, y; t = 0, formulation) -> Vector{Float64}

The time derivative of the whole state `y`, with every force: the right-hand side for a solver of
your own. `formulation` is `:hamiltonian` for a [`Canonical`](@ref), and else `:lagrangian`.
"""
function derivative(system::System, y; t::Real = 0, formulation = natural_formulation(y))
    width, id = length(state_names(system)), formulation_id(formulation)
    row, rates = collect(doubles(Val(width), "y", Tuple(y))), zeros(width)
    check(read_status(C.dp_derivative_of_row, system, id, t, width, row, rates))
    return rates
end

"""
    energy_variation(system)

The change of total energy since the motion started, J.
"""
energy_variation(system::System) = query(Float64, C.dp_get_energy_variation, system)

"""
    set_ledger!(system, enabled = true) -> system

Switches the [`ledger`](@ref) on or off. Switching it on starts the energy variation from zero. It
costs time, and makes extra calls to force callbacks.
"""
function set_ledger!(system::System, enabled::Bool = true)
    change!(C.dp_set_ledger, system, enabled)
    return system
end

"""
    ledger(system)

Where the energy variation came from, J: the fields `dissipation`, `drive`, `callbacks`, `edits` and
`error` add up to `variation`. Call [`set_ledger!`](@ref) first.
"""
function ledger(system::System)
    output = Ref{C.Ledger}()
    status = read_status(C.dp_get_ledger, system, output)
    if status == C.DP_ERROR_UNSUPPORTED
        throw(DPendError(
            :unsupported,
            "the ledger is off; call set_ledger!(system) before the run",
        ))
    end
    check(status)
    return output[]
end

"""
    apply_impulse!(system, link, at, (x, y)) -> system

Strikes `link` (1 or 2) with an impulse (N s), at the distance `at` (m) along it from its own joint.
"""
function apply_impulse!(system::System, link::Integer, at::Real, impulse)
    change!(C.dp_apply_impulse, system, link, at, doubles(Val(2), "the impulse", impulse)...)
    return system
end

"""
    solve_tip(system, (x, y)) -> (; poses, reached)

The two states, at rest, that put the tip at a point (m). In the first, `theta2 - theta1` is from 0
to π modulo a turn. Out of reach, `reached` is false and both poses are the one that comes nearest.
"""
function solve_tip(system::System, point)
    poses = Ref{NTuple{2, State}}()
    status = read_status(C.dp_solve_tip, system, doubles(Val(2), "the point", point)..., poses)
    status == C.DP_ERROR_NO_SOLUTION || check(status)
    return (; poses = poses[], reached = status == C.DP_OK)
end

"""
    reactions(system)

The joint forces, N: `pivot_x` and `pivot_y` on link 1 from the pivot, and `elbow_x` and `elbow_y`
on link 2 from link 1.
"""
reactions(system::System) = query(C.Reactions, C.dp_get_reactions, system)
