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

"The arrays that C needs for one frame of a crowd."
function crowd_frame(system, crowd, moves; keywords...)
    members = members_of(system, system.row, axes(crowd); keywords...)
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
    return (; members, displacements, carried, points)
end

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
    (; members, displacements, carried, points) = crowd_frame(system, crowd, moves; keywords...)
    arguments = (duration, Sliced(displacements), Sliced(carried), Sliced(points))
    return run_ensemble(C.dp_ensemble_carry, members, arguments...) do
        copyto!(crowd, carried)
        points
    end
end

@doc """
    Surface(point, normal; velocity = (0, 0), restitution = 0, friction = 0, radius = 0, link, at)

A plane through `point` (m, from the pivot at the frame's start), whose `normal` points into the open.
It stops the elbow and the tip, or else the place `at` (m) along `link`, each as a ball of `radius`.
""" Surface

function Surface(
    point,
    normal;
    velocity = (0, 0),
    restitution::Real = 0,
    friction::Real = 0,
    radius::Real = 0,
    link::Integer = C.DP_BOTH_ENDS,
    at::Real = 0,
)
    return Surface(
        doubles(Val(2), "a point", point)...,
        doubles(Val(2), "a normal", normal)...,
        doubles(Val(2), "a velocity", velocity)...,
        restitution,
        friction,
        radius,
        at,
        link,
        0,
    )
end

@doc """
What one surface did to one link in a frame: `x` and `y` of the place (m), `impulse_x` and `impulse_y`
on the link (N s), the `speed` of the hardest impact (m/s), and the `depth` that remains (m). It is all
zeros if they did not touch.
""" Touch

"""
    carry_among!(system, (dx, dy), duration, surfaces; turn = 0) -> (; status, touches, pivot_impulse)

[`carry!`](@ref) among a vector of [`Surface`](@ref)s, while the torso turns by `turn` (rad) with the
first joint's stops, spring and friction. `touches[link, surface]` is a [`Touch`](@ref).
"""
function carry_among!(system::System, move, duration::Real, surfaces; turn::Real = 0)
    planes = collect(Surface, surfaces)
    touches, impulse = Matrix{Touch}(undef, 2, length(planes)), zeros(2)
    frame = (doubles(Val(2), "a move", move)..., Float64(turn), Float64(duration))
    status = change!(C.dp_carry_among, system, frame..., length(planes), planes, touches, impulse)
    return (; status, touches, pivot_impulse = (impulse[1], impulse[2]))
end

"""
    ensemble_carry_among!(system, crowd, moves, duration, surfaces; turns = 0, keywords...)
        -> (; points, touches, pivot_impulses)

[`ensemble_carry!`](@ref) among surfaces. `surfaces[:, member...]` are each member's, or one vector
serves them all. The results are `touches[link, surface, member...]` and `pivot_impulses[:, member...]`.
With `turns`, give each member its own `min1`, `max1` and `rest1` where in use, and add the turns to
them after the frame.
"""
function ensemble_carry_among!(
    system::System,
    crowd::AbstractArray{Carried},
    moves,
    duration::Real,
    surfaces::AbstractArray{Surface};
    turns = 0,
    keywords...,
)
    (; members, displacements, carried, points) = crowd_frame(system, crowd, moves; keywords...)
    count = size(surfaces, 1)
    planes, angles = room_for(Surface, members, count), room_for(Float64, members)
    planes .= surfaces
    angles .= turns
    touches, pivot_impulses = room_for(Touch, members, 2, count), room_for(Float64, members, 2)
    inputs = (duration, Sliced(displacements), Sliced(angles), count, Sliced(planes))
    outputs = map(Sliced, (carried, points, touches, pivot_impulses))
    return run_ensemble(C.dp_ensemble_carry_among, members, inputs..., outputs...) do
        copyto!(crowd, carried)
        (; points, touches, pivot_impulses)
    end
end
