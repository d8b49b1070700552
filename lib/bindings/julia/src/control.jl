# The pendulum as a robot, and other people's conventions.

"""
    mass_matrix(system, state) -> Matrix{Float64}

`M` (kg m²) in `M * accelerations + bias = [torque1 - torque2, torque2]`, in absolute angles.
"""
mass_matrix(system::System, state) = from_rows(
    query(NTuple{4, Float64}, C.dp_mass_matrix_of, system, Ref{State}(state)),
    2,
)

"""
    bias(system, state; t = 0) -> Vector{Float64}

Centripetal terms, gravity, and every force except the motors, N m. See [`mass_matrix`](@ref).
"""
bias(system::System, state; t::Real = 0) = collect(query(
    NTuple{2, Float64},
    C.dp_bias_of,
    system,
    t,
    Ref{State}(state),
))

"""
    inverse_dynamics(system, state, accelerations; t = 0) -> Vector{Float64}

The motor torques (N m) that give these absolute angular accelerations (rad/s²).
"""
function inverse_dynamics(system::System, state, accelerations; t::Real = 0)
    inputs = (t, Ref{State}(state), Ref(doubles(Val(2), "accelerations", accelerations)))
    return collect(query(NTuple{2, Float64}, C.dp_inverse_dynamics_of, system, inputs...))
end

"""
    linearisation(system, state, torques = (0, 0); t = 0, by) -> (; A, B)

`d(state)/dt = A * state + B * torques` about any state and motor torques (N m). `B` has a column for
each parameter in `by`: by default both torques, and any `cart_force`.
"""
function linearisation(system::System, state, torques = (0, 0); t::Real = 0, by = nothing)
    if is_wide(system) || by !== nothing
        torque1, torque2 = doubles(Val(2), "torques", torques)
        motors = (:torque1, :torque2, :cart_force)[1:(2 + isfinite(system.cart_mass))]
        driven = configure!(copy(system); torque1, torque2)
        both = linearise_row(driven, C.DP_LAGRANGIAN, t, state, something(by, motors))
        return (; A = both[:, 1:length(state)], B = both[:, (length(state) + 1):end])
    end
    inputs = (t, Ref{State}(state), Ref(doubles(Val(2), "torques", torques)))
    a = Ref{NTuple{16, Float64}}()
    b = query(NTuple{8, Float64}, C.dp_linearisation_of, system, inputs..., a)
    return (; A = from_rows(a[], 4), B = from_rows(b, 2))
end

const EQUILIBRIA = (
    down_down = C.DP_DOWN_DOWN,
    down_up = C.DP_DOWN_UP,
    up_down = C.DP_UP_DOWN,
    up_up = C.DP_UP_UP,
)

"""
    normal_modes(system, equilibrium = :down_down) -> (; omega_squared, shapes, stable)

Small motions about `:down_down`, `:down_up`, `:up_down` or `:up_up`, under gravity alone.
`omega_squared` ascends (1/s²); a negative one is minus the square of a growth rate. As with
`eigen`, the columns of `shapes` are the modes.
"""
function normal_modes(system::System, equilibrium = :down_down)
    id = constant_of(EQUILIBRIA, "equilibrium", equilibrium)
    modes = query(C.Modes, C.dp_normal_modes, system, id)
    return (;
        omega_squared = collect(modes.omega_squared),
        shapes = stack(modes.shapes),
        stable = modes.stable != 0,
    )
end

convention_flags(relative_elbow::Bool, from_upright::Bool) = relative_elbow * C.DP_RELATIVE_ELBOW |
    from_upright * C.DP_FROM_UPRIGHT

"""
    from_convention(coordinates; relative_elbow = false, from_upright = false) -> State

Converts other people's two angles (rad) and two rates (rad/s). With `relative_elbow`, the second of
each is relative to link 1. With `from_upright`, absolute angles are counter-clockwise from
straight up.
"""
function from_convention(coordinates; relative_elbow = false, from_upright = false)
    flags = convention_flags(relative_elbow, from_upright)
    input = Ref(doubles(Val(4), "coordinates", coordinates))
    return output_of(State, C.dp_state_from_convention, flags, input; coordinates)
end

"""
    to_convention(state; relative_elbow = false, from_upright = false) -> Vector{Float64}

The inverse of [`from_convention`](@ref).
"""
function to_convention(state; relative_elbow = false, from_upright = false)
    flags = convention_flags(relative_elbow, from_upright)
    return collect(output_of(
        NTuple{4, Float64},
        C.dp_state_to_convention,
        flags,
        Ref{State}(state);
        state,
    ))
end

"""
    inertia_about_centre(; mass, centre, about_joint)

Converts a link's inertia about its joint to that about its centre of mass (kg m²), which lies
`centre` (m) from the joint. The result is what `i1` and `i2` take.
"""
inertia_about_centre(; mass::Real, centre::Real, about_joint::Real) = output_of(
    Float64,
    C.dp_inertia_about_centre,
    mass,
    centre,
    about_joint;
    mass,
    centre,
    about_joint,
)

"""
    inertia_about_joint(; mass, centre, about_centre)

The inverse of [`inertia_about_centre`](@ref).
"""
inertia_about_joint(; mass::Real, centre::Real, about_centre::Real) = output_of(
    Float64,
    C.dp_inertia_about_joint,
    mass,
    centre,
    about_centre;
    mass,
    centre,
    about_centre,
)

"""
    set_joint_inertias!(system, inertia1, inertia2; rotor_inertia = 0, gear_ratio = 1) -> system

Takes a robot's joint-space inertias (kg m²): each link's about its own joint, and that of each motor's
rotor, which turns `gear_ratio` times as fast. Set the lengths, masses and centres first. It sets
`i1`, `i2` and the armatures.
"""
function set_joint_inertias!(
    system::System,
    inertia1::Real,
    inertia2::Real;
    rotor_inertia::Real = 0,
    gear_ratio::Real = 1,
)
    change!(C.dp_set_joint_inertias, system, inertia1, inertia2, rotor_inertia, gear_ratio)
    return system
end
