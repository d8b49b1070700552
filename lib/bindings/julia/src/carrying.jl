# Pendulums whose pivots move, alone and in crowds.

"""
    carry!(system, (dx, dy), duration) -> Symbol

One frame of a carried pendulum: moves the pivot by `(dx, dy)` (m) over a positive `duration` (s),
applies the jolt of its change of velocity, and calls [`advance_by!`](@ref). To teleport, leave that
part out of the displacement.
"""
function carry!(system::System, move, duration::Real)
    return change!(C.dp_carry, system, doubles(Val(2), "a move", move)..., Float64(duration))
end

@doc """
    Carried(state, pivot_vx = 0, pivot_vy = 0)

One member of a crowd, with its pivot's velocity (m/s) in the latest frame. It is all that the member
remembers, so a copy of it rolls back.
""" Carried

Carried(state) = Carried(state, 0, 0)

"""
    ensemble_carry!(system, crowd, moves, duration; start_time, tasks, parameters...)
        -> Array{Float64}

[`carry!`](@ref) for an array of [`Carried`](@ref), in place. `moves` is one `(dx, dy)` or an array of
them; keywords are as in [`ensemble_advance`](@ref). Entry `[:, 1, member...]` of the result is x and y
of the elbow (m) from the pivot, and `[:, 2, member...]` those of the tip. A member that fails stays as
it was.
"""
function ensemble_carry!(
    system::System,
    crowd::AbstractArray{Carried},
    moves,
    duration::Real;
    keywords...,
)
    members = members_of(system, State(), axes(crowd); keywords...)
    members.shape == size(crowd) ||
        throw(DimensionMismatch(
            "the parameters have the size $(members.shape), but the crowd $(size(crowd))",
        ))
    displacements = room_for(Float64, members, 2)
    reinterpret(reshape, NTuple{2, Float64}, displacements) .= doubles.(
        Val(2),
        "a move",
        moves isa Numbers ? Ref(moves) : moves,
    )
    # C gets an array of its own, since `progress` could resize the caller's.
    carried, points = collect(crowd), room_for(Float64, members, 2, 2)
    arguments = (duration, Sliced(displacements), Sliced(carried), Sliced(points))
    return run_ensemble(C.dp_ensemble_carry, members, arguments...) do
        copyto!(crowd, carried)
        points
    end
end
