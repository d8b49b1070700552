# Periodic orbits and their families.

"""
    Orbit

A periodic orbit: a `state` on it, its `period` (s) and `energy` (J), the whole `turns` of each link,
the `monodromy` matrix, its eigenvalues `multipliers` (largest first), and whether it is `stable`. In
a family, `value` is that of what is followed, and `bifurcates` marks a change of stability.
"""
struct Orbit
    state::State
    period::Float64
    energy::Float64
    value::Float64
    turns::NTuple{2, Int}
    monodromy::Matrix{Float64}
    multipliers::Vector{ComplexF64}
    stable::Bool
    bifurcates::Bool
end

function Orbit(raw::C.Orbit)
    multipliers = [complex(parts...) for parts in raw.multipliers]
    matrix = from_rows(raw.monodromy, 4)
    return Orbit(
        raw.state,
        raw.period,
        raw.energy,
        raw.value,
        raw.turns,
        matrix,
        multipliers,
        raw.stable,
        raw.bifurcates,
    )
end

function raw_orbit(orbit::Orbit)
    (; state, period, energy, value, turns, stable, bifurcates) = orbit
    rows, parts = Tuple(permutedims(orbit.monodromy)), Tuple(reim.(orbit.multipliers))
    return C.Orbit(state, period, energy, value, turns, rows, parts, stable, bifurcates)
end

function Base.show(io::IO, orbit::Orbit)
    print(io, "Orbit(period = ", orbit.period, ", energy = ", orbit.energy)
    print(io, ", stable = ", orbit.stable, ", state = ", orbit.state, ")")
end

"""
    find_orbit(system, guess, period; energy, turns) -> Orbit

The periodic orbit near the state `guess`, whose period is about `period` (s); under a drive, exactly
that. If none is found, it throws a [`DPendError`](@ref) of kind `:no_solution`.

A system that conserves energy gives the orbit at `energy` (J), by default the guess's. `turns` come
from the guess's own motion by default.
"""
function find_orbit(system::System, guess, period::Real; energy = nothing, turns = nothing)
    whole = turns === nothing ? C_NULL : Ref(doubles(Val(2), "turns", turns))
    inputs = (Ref{State}(guess), period, something(energy, NaN), whole)
    found = Ref{C.Orbit}()
    compute("the search for an orbit", C.dp_find_orbit, system, inputs..., found)
    return Orbit(found[])
end

"""
    follow_orbit(system, orbit, by, limit; step, capacity = 1000) -> (; orbits, status)

Follows the family of `orbit` round any folds, until `by` reaches `limit`: `:energy`, or the name of a
parameter. Orbits lie at most about `step` apart in it, and one more marks each change of stability.
`status` is `:done`, `:budget_spent` if `capacity` ran out, or `:no_solution` if the family ends
sooner.
"""
function follow_orbit(
    system::System,
    orbit::Orbit,
    by,
    limit::Real;
    step::Real,
    capacity::Integer = 1000,
)
    id = Symbol(by) === :energy ? C.DP_BY_ENERGY : parameter_id(system, by)
    family, count = Vector{C.Orbit}(undef, capacity), Ref{Csize_t}(0)
    inputs = (Ref(raw_orbit(orbit)), id, limit, step, capacity)
    status = read_status(C.dp_follow_orbit, system, inputs..., family, count)
    status == C.DP_ERROR_NO_SOLUTION && count[] > 0 || check(status)
    return (; orbits = Orbit.(resize!(family, count[])), status = name_of(STATUSES, status))
end
