# Generated from include/dpend by tests/bindings/generate. Edit the headers instead.

"The C interface, unchanged but for the structs' names. The headers in `include/dpend` document it."
module LibDPend

# DPend.__init__ sets this to the library's path.
libdpend::String = ""

const DP_VERSION_MAJOR = Int32(1)
const DP_VERSION_MINOR = Int32(2)
const DP_VERSION_PATCH = Int32(0)
dp_version() =
    @ccall libdpend.dp_version()::Ptr{Cchar}

const DP_OK = Int32(0)
const DP_STOPPED_AT_EVENT = Int32(1)
const DP_BUDGET_SPENT = Int32(2)
const DP_ERROR_NULL = Int32(-1)
const DP_ERROR_ARGUMENT = Int32(-2)
const DP_ERROR_PARAMETER = Int32(-3)
const DP_ERROR_STATE = Int32(-4)
const DP_ERROR_MEMORY = Int32(-5)
const DP_ERROR_CAPACITY = Int32(-6)
const DP_ERROR_UNSUPPORTED = Int32(-7)
const DP_ERROR_BUSY = Int32(-8)
const DP_ERROR_CALLBACK = Int32(-9)
const DP_ERROR_STEP_TOO_LONG = Int32(-10)
const DP_ERROR_TOO_MANY_STEPS = Int32(-11)
const DP_ERROR_DIVERGED = Int32(-12)
const DP_ERROR_NO_SOLUTION = Int32(-13)
const DP_ERROR_SNAPSHOT = Int32(-14)
const DP_ERROR_MEMBER = Int32(-15)
const DP_ERROR_FORMULA = Int32(-16)
dp_status_text(status) =
    @ccall libdpend.dp_status_text(status::Int32)::Ptr{Cchar}

const DP_MESSAGE_SIZE = Int32(320)

const DP_FIELD_SIZE = Int32(32)

struct Failure # dp_failure
    t::Cdouble
    member::Int64
    status::Int32
    line::Int32
    column::Int32
    reserved::Int32
    field::NTuple{32, Cchar}
    text::NTuple{320, Cchar}
end

struct Allocator # dp_allocator
    allocate::Ptr{Cvoid}
    release::Ptr{Cvoid}
    user::Ptr{Cvoid}
end

abstract type System end

struct State # dp_state
    theta1::Cdouble
    theta2::Cdouble
    omega1::Cdouble
    omega2::Cdouble
end

struct Canonical # dp_canonical
    theta1::Cdouble
    theta2::Cdouble
    p1::Cdouble
    p2::Cdouble
end
dp_create(allocator, system, message_size, message) =
    @ccall libdpend.dp_create(allocator::Ptr{Allocator}, system::Ptr{Ptr{System}}, message_size::Csize_t, message::Ptr{Cchar})::Int32
dp_destroy(system) =
    @ccall libdpend.dp_destroy(system::Ptr{System})::Int32
dp_get_message(system) =
    @ccall libdpend.dp_get_message(system::Ptr{System})::Ptr{Cchar}
dp_get_failure(system, failure) =
    @ccall libdpend.dp_get_failure(system::Ptr{System}, failure::Ptr{Failure})::Int32
dp_set_reporter(system, reporter, user) =
    @ccall libdpend.dp_set_reporter(system::Ptr{System}, reporter::Ptr{Cvoid}, user::Ptr{Cvoid})::Int32
dp_set_failure_reporter(system, reporter, user) =
    @ccall libdpend.dp_set_failure_reporter(system::Ptr{System}, reporter::Ptr{Cvoid}, user::Ptr{Cvoid})::Int32
dp_set_monitor(system, monitor, user) =
    @ccall libdpend.dp_set_monitor(system::Ptr{System}, monitor::Ptr{Cvoid}, user::Ptr{Cvoid})::Int32
dp_set_state(system, state) =
    @ccall libdpend.dp_set_state(system::Ptr{System}, state::Ptr{State})::Int32
dp_get_state(system, state) =
    @ccall libdpend.dp_get_state(system::Ptr{System}, state::Ptr{State})::Int32
dp_set_canonical(system, canonical) =
    @ccall libdpend.dp_set_canonical(system::Ptr{System}, canonical::Ptr{Canonical})::Int32
dp_get_canonical(system, canonical) =
    @ccall libdpend.dp_get_canonical(system::Ptr{System}, canonical::Ptr{Canonical})::Int32
dp_set_time(system, t) =
    @ccall libdpend.dp_set_time(system::Ptr{System}, t::Cdouble)::Int32
dp_get_time(system, t) =
    @ccall libdpend.dp_get_time(system::Ptr{System}, t::Ptr{Cdouble})::Int32
dp_jacobian_of(system, formulation, t, y, jacobian) =
    @ccall libdpend.dp_jacobian_of(system::Ptr{System}, formulation::Int32, t::Cdouble, y::Ptr{Cdouble}, jacobian::Ptr{Cdouble})::Int32
dp_transition_matrix(system, formulation, duration, matrix, end_) =
    @ccall libdpend.dp_transition_matrix(system::Ptr{System}, formulation::Int32, duration::Cdouble, matrix::Ptr{Cdouble}, end_::Ptr{Cdouble})::Int32

abstract type Lyapunov end

const DP_UNDECIDED = Int32(0)
const DP_REGULAR = Int32(1)
const DP_CHAOTIC = Int32(2)
dp_verdict_name(verdict) =
    @ccall libdpend.dp_verdict_name(verdict::Int32)::Ptr{Cchar}

struct Spectrum # dp_spectrum
    exponents::NTuple{4, Cdouble}
    uncertainty::Cdouble
    duration::Cdouble
    verdict::Int32
    reserved::Int32
end
dp_lyapunov_create(system, lyapunov, message_size, message) =
    @ccall libdpend.dp_lyapunov_create(system::Ptr{System}, lyapunov::Ptr{Ptr{Lyapunov}}, message_size::Csize_t, message::Ptr{Cchar})::Int32
dp_lyapunov_destroy(lyapunov) =
    @ccall libdpend.dp_lyapunov_destroy(lyapunov::Ptr{Lyapunov})::Int32
dp_lyapunov_advance_to(lyapunov, duration) =
    @ccall libdpend.dp_lyapunov_advance_to(lyapunov::Ptr{Lyapunov}, duration::Cdouble)::Int32
dp_lyapunov_get_spectrum(lyapunov, spectrum) =
    @ccall libdpend.dp_lyapunov_get_spectrum(lyapunov::Ptr{Lyapunov}, spectrum::Ptr{Spectrum})::Int32
dp_lyapunov_get_transient(lyapunov, duration) =
    @ccall libdpend.dp_lyapunov_get_transient(lyapunov::Ptr{Lyapunov}, duration::Ptr{Cdouble})::Int32
dp_lyapunov_get_message(lyapunov) =
    @ccall libdpend.dp_lyapunov_get_message(lyapunov::Ptr{Lyapunov})::Ptr{Cchar}
dp_lyapunov_get_failure(lyapunov, failure) =
    @ccall libdpend.dp_lyapunov_get_failure(lyapunov::Ptr{Lyapunov}, failure::Ptr{Failure})::Int32
dp_predictability_horizon(spectrum, start_error, allowed_error, horizon) =
    @ccall libdpend.dp_predictability_horizon(spectrum::Ptr{Spectrum}, start_error::Cdouble, allowed_error::Cdouble, horizon::Ptr{Cdouble})::Int32
dp_measure_horizon(system, start_error, allowed_error, duration, horizon) =
    @ccall libdpend.dp_measure_horizon(system::Ptr{System}, start_error::Cdouble, allowed_error::Cdouble, duration::Cdouble, horizon::Ptr{Cdouble})::Int32
dp_surface_starts(system, energy, seed, count, states) =
    @ccall libdpend.dp_surface_starts(system::Ptr{System}, energy::Cdouble, seed::UInt64, count::Csize_t, states::Ptr{State})::Int32
dp_section_start(system, energy, theta2, p2, state) =
    @ccall libdpend.dp_section_start(system::Ptr{System}, energy::Cdouble, theta2::Cdouble, p2::Cdouble, state::Ptr{State})::Int32

struct SectionBox # dp_section_box
    theta2_min::Cdouble
    theta2_max::Cdouble
    p2_max::Cdouble
end
dp_section_bounds(system, energy, box) =
    @ccall libdpend.dp_section_bounds(system::Ptr{System}, energy::Cdouble, box::Ptr{SectionBox})::Int32
dp_section_starts(system, energy, duration, count, starts) =
    @ccall libdpend.dp_section_starts(system::Ptr{System}, energy::Cdouble, duration::Cdouble, count::Csize_t, starts::Ptr{State})::Int32
dp_mass_matrix_of(system, state, matrix) =
    @ccall libdpend.dp_mass_matrix_of(system::Ptr{System}, state::Ptr{State}, matrix::Ptr{Cdouble})::Int32
dp_bias_of(system, t, state, bias) =
    @ccall libdpend.dp_bias_of(system::Ptr{System}, t::Cdouble, state::Ptr{State}, bias::Ptr{Cdouble})::Int32
dp_inverse_dynamics_of(system, t, state, accelerations, torques) =
    @ccall libdpend.dp_inverse_dynamics_of(system::Ptr{System}, t::Cdouble, state::Ptr{State}, accelerations::Ptr{Cdouble}, torques::Ptr{Cdouble})::Int32
dp_linearisation_of(system, t, state, torques, a, b) =
    @ccall libdpend.dp_linearisation_of(system::Ptr{System}, t::Cdouble, state::Ptr{State}, torques::Ptr{Cdouble}, a::Ptr{Cdouble}, b::Ptr{Cdouble})::Int32

const DP_DOWN_DOWN = Int32(0)
const DP_DOWN_UP = Int32(1)
const DP_UP_DOWN = Int32(2)
const DP_UP_UP = Int32(3)

struct Modes # dp_modes
    omega_squared::NTuple{2, Cdouble}
    shapes::NTuple{2, NTuple{2, Cdouble}}
    stable::Int32
    reserved::Int32
end
dp_normal_modes(system, equilibrium, modes) =
    @ccall libdpend.dp_normal_modes(system::Ptr{System}, equilibrium::Int32, modes::Ptr{Modes})::Int32
dp_set_joint_inertias(system, inertia1, inertia2, rotor_inertia, gear_ratio) =
    @ccall libdpend.dp_set_joint_inertias(system::Ptr{System}, inertia1::Cdouble, inertia2::Cdouble, rotor_inertia::Cdouble, gear_ratio::Cdouble)::Int32

const DP_RELATIVE_ELBOW = Int32(1)
const DP_FROM_UPRIGHT = Int32(2)
dp_state_from_convention(convention, coordinates, state) =
    @ccall libdpend.dp_state_from_convention(convention::Int32, coordinates::Ptr{Cdouble}, state::Ptr{State})::Int32
dp_state_to_convention(convention, state, coordinates) =
    @ccall libdpend.dp_state_to_convention(convention::Int32, state::Ptr{State}, coordinates::Ptr{Cdouble})::Int32
dp_inertia_about_centre(mass, centre, about_joint, about_centre) =
    @ccall libdpend.dp_inertia_about_centre(mass::Cdouble, centre::Cdouble, about_joint::Cdouble, about_centre::Ptr{Cdouble})::Int32
dp_inertia_about_joint(mass, centre, about_centre, about_joint) =
    @ccall libdpend.dp_inertia_about_joint(mass::Cdouble, centre::Cdouble, about_centre::Cdouble, about_joint::Ptr{Cdouble})::Int32

struct Members # dp_members
    size::Csize_t
    count::Csize_t
    starts::Ptr{State}
    varied_count::Csize_t
    varied::Ptr{Int32}
    values::Ptr{Cdouble}
    progress::Ptr{Cvoid}
    user::Ptr{Cvoid}
    start_time::Cdouble
    width::Int32
    reserved::Int32
end
dp_ensemble_advance(system, members, duration, ends, statuses) =
    @ccall libdpend.dp_ensemble_advance(system::Ptr{System}, members::Ptr{Members}, duration::Cdouble, ends::Ptr{State}, statuses::Ptr{Int32})::Int32
dp_ensemble_sample(system, members, time_count, times, samples, statuses) =
    @ccall libdpend.dp_ensemble_sample(system::Ptr{System}, members::Ptr{Members}, time_count::Csize_t, times::Ptr{Cdouble}, samples::Ptr{State}, statuses::Ptr{Int32})::Int32
dp_ensemble_first_flip(system, members, duration, times, statuses) =
    @ccall libdpend.dp_ensemble_first_flip(system::Ptr{System}, members::Ptr{Members}, duration::Cdouble, times::Ptr{Cdouble}, statuses::Ptr{Int32})::Int32
dp_ensemble_section(system, members, link, angle, direction, duration, capacity, times, states, statuses) =
    @ccall libdpend.dp_ensemble_section(system::Ptr{System}, members::Ptr{Members}, link::Int32, angle::Cdouble, direction::Int32, duration::Cdouble, capacity::Csize_t, times::Ptr{Cdouble}, states::Ptr{State}, statuses::Ptr{Int32})::Int32
dp_ensemble_strobe(system, members, periods, skip, count, states, statuses) =
    @ccall libdpend.dp_ensemble_strobe(system::Ptr{System}, members::Ptr{Members}, periods::Ptr{Cdouble}, skip::Csize_t, count::Csize_t, states::Ptr{State}, statuses::Ptr{Int32})::Int32
dp_ensemble_confine(system, members, rounding, states) =
    @ccall libdpend.dp_ensemble_confine(system::Ptr{System}, members::Ptr{Members}, rounding::Cdouble, states::Ptr{State})::Int32

struct Indicators # dp_indicators
    exponent::Cdouble
    megno::Cdouble
end
dp_ensemble_indicators(system, members, duration, indicators, statuses) =
    @ccall libdpend.dp_ensemble_indicators(system::Ptr{System}, members::Ptr{Members}, duration::Cdouble, indicators::Ptr{Indicators}, statuses::Ptr{Int32})::Int32

struct Carried # dp_carried
    state::State
    pivot_vx::Cdouble
    pivot_vy::Cdouble
end
dp_ensemble_carry(system, members, duration, moves, crowd, points, statuses) =
    @ccall libdpend.dp_ensemble_carry(system::Ptr{System}, members::Ptr{Members}, duration::Cdouble, moves::Ptr{Cdouble}, crowd::Ptr{Carried}, points::Ptr{Cdouble}, statuses::Ptr{Int32})::Int32
dp_can_flip(system, state, possible) =
    @ccall libdpend.dp_can_flip(system::Ptr{System}, state::Ptr{State}, possible::Ptr{Int32})::Int32

const DP_FALLING = Int32(-1)
const DP_EITHER = Int32(0)
const DP_RISING = Int32(1)

const DP_CONTINUE = Int32(0)
const DP_STOP = Int32(1)

const DP_MAX_EVENTS = Int32(16)

struct Hit # dp_hit
    t::Cdouble
    state::State
    event::Int32
    link::Int32
    direction::Int32
    reserved::Int32
end
dp_add_angle_event(system, link, angle, direction, action, id) =
    @ccall libdpend.dp_add_angle_event(system::Ptr{System}, link::Int32, angle::Cdouble, direction::Int32, action::Int32, id::Ptr{Int32})::Int32
dp_add_flip_event(system, direction, action, id) =
    @ccall libdpend.dp_add_flip_event(system::Ptr{System}, direction::Int32, action::Int32, id::Ptr{Int32})::Int32
dp_add_function_event(system, function_, user, direction, action, id) =
    @ccall libdpend.dp_add_function_event(system::Ptr{System}, function_::Ptr{Cvoid}, user::Ptr{Cvoid}, direction::Int32, action::Int32, id::Ptr{Int32})::Int32

const DP_IMPACT = Int32(1)
const DP_STICK = Int32(2)
const DP_RELEASE = Int32(4)
dp_add_contact_event(system, kinds, action, id) =
    @ccall libdpend.dp_add_contact_event(system::Ptr{System}, kinds::Int32, action::Int32, id::Ptr{Int32})::Int32

struct Contact # dp_contact
    impulse::Cdouble
    kind::Int32
    joint::Int32
end
dp_get_contact(system, contact) =
    @ccall libdpend.dp_get_contact(system::Ptr{System}, contact::Ptr{Contact})::Int32
dp_remove_event(system, id) =
    @ccall libdpend.dp_remove_event(system::Ptr{System}, id::Int32)::Int32
dp_set_listener(system, listener, user) =
    @ccall libdpend.dp_set_listener(system::Ptr{System}, listener::Ptr{Cvoid}, user::Ptr{Cvoid})::Int32
dp_get_hit(system, hit) =
    @ccall libdpend.dp_get_hit(system::Ptr{System}, hit::Ptr{Hit})::Int32
dp_exact(system, count, times, states) =
    @ccall libdpend.dp_exact(system::Ptr{System}, count::Csize_t, times::Ptr{Cdouble}, states::Ptr{State})::Int32

struct Load # dp_load
    q1::Cdouble
    q2::Cdouble
    fx1::Cdouble
    fy1::Cdouble
    fx2::Cdouble
    fy2::Cdouble
    at1::Cdouble
    at2::Cdouble
end

const DP_MAX_FORCES = Int32(16)
dp_add_force(system, force, user, id) =
    @ccall libdpend.dp_add_force(system::Ptr{System}, force::Ptr{Cvoid}, user::Ptr{Cvoid}, id::Ptr{Int32})::Int32
dp_remove_force(system, id) =
    @ccall libdpend.dp_remove_force(system::Ptr{System}, id::Int32)::Int32

const DP_MAX_FORMULA_LENGTH = Int32(4096)
const DP_MAX_FORMULA_PARAMETERS = Int32(32)
const DP_MAX_FORMULA_STATES = Int32(8)
const DP_FORMULA_PARAMETER = Int32(1024)
dp_set_formula(system, text) =
    @ccall libdpend.dp_set_formula(system::Ptr{System}, text::Ptr{Cchar})::Int32
dp_get_drive_period(system, period) =
    @ccall libdpend.dp_get_drive_period(system::Ptr{System}, period::Ptr{Cdouble})::Int32
dp_get_formula(system, text) =
    @ccall libdpend.dp_get_formula(system::Ptr{System}, text::Ptr{Ptr{Cchar}})::Int32
dp_get_formula_parameter(system, index, name) =
    @ccall libdpend.dp_get_formula_parameter(system::Ptr{System}, index::Int32, name::Ptr{Ptr{Cchar}})::Int32
dp_find_parameter(system, name, parameter) =
    @ccall libdpend.dp_find_parameter(system::Ptr{System}, name::Ptr{Cchar}, parameter::Ptr{Int32})::Int32

const DP_MAX_DEGREE = Int32(24)
const DP_WORKSPACE_SIZE = Int32(64)

struct Attempt # dp_attempt
    t::Cdouble
    h::Cdouble
    tolerance::Cdouble
    y::NTuple{4, Cdouble}
    change::NTuple{4, Cdouble}
    error::NTuple{4, Cdouble}
    dense::NTuple{24, NTuple{4, Cdouble}}
    unit::Cdouble
    degree::Int32
    restarted::Int32
    workspace::NTuple{64, Cdouble}
    width::Csize_t
    row::Ptr{Cdouble}
    row_change::Ptr{Cdouble}
    row_error::Ptr{Cdouble}
    row_dense::Ptr{Cdouble}
    row_workspace::Ptr{Cdouble}
end
dp_attempt_derivative(attempt, t, y, derivative) =
    @ccall libdpend.dp_attempt_derivative(attempt::Ptr{Attempt}, t::Cdouble, y::Ptr{Cdouble}, derivative::Ptr{Cdouble})::Int32

const DP_CONTROL_FIXED_STEP = Int32(0)
const DP_CONTROL_ERROR_ESTIMATE = Int32(1)
const DP_CONTROL_OWN_LENGTH = Int32(2)

const DP_VARIABLES_SELECTED = Int32(0)
const DP_VARIABLES_RATES = Int32(1)
const DP_VARIABLES_CANONICAL = Int32(2)

struct Integrator # dp_integrator
    size::UInt32
    control::Int32
    variables::Int32
    error_order::Int32
    min_tolerance::Cdouble
    attempt::Ptr{Cvoid}
    interpolate::Ptr{Cvoid}
    takes_rows::Int32
    reserved::Int32
end
dp_set_integrator(system, integrator, user) =
    @ccall libdpend.dp_set_integrator(system::Ptr{System}, integrator::Ptr{Integrator}, user::Ptr{Cvoid})::Int32
dp_apply_impulse(system, link, at, impulse_x, impulse_y) =
    @ccall libdpend.dp_apply_impulse(system::Ptr{System}, link::Int32, at::Cdouble, impulse_x::Cdouble, impulse_y::Cdouble)::Int32
dp_carry(system, dx, dy, duration) =
    @ccall libdpend.dp_carry(system::Ptr{System}, dx::Cdouble, dy::Cdouble, duration::Cdouble)::Int32
dp_solve_tip(system, x, y, poses) =
    @ccall libdpend.dp_solve_tip(system::Ptr{System}, x::Cdouble, y::Cdouble, poses::Ptr{State})::Int32

struct Reactions # dp_reactions
    pivot_x::Cdouble
    pivot_y::Cdouble
    elbow_x::Cdouble
    elbow_y::Cdouble
end
dp_get_reactions(system, reactions) =
    @ccall libdpend.dp_get_reactions(system::Ptr{System}, reactions::Ptr{Reactions})::Int32
dp_get_contact_torques(system, torques) =
    @ccall libdpend.dp_get_contact_torques(system::Ptr{System}, torques::Ptr{Cdouble})::Int32

const DP_L1 = Int32(0)
const DP_L2 = Int32(1)
const DP_M1 = Int32(2)
const DP_M2 = Int32(3)
const DP_C1 = Int32(4)
const DP_C2 = Int32(5)
const DP_I1 = Int32(6)
const DP_I2 = Int32(7)
const DP_GRAVITY = Int32(8)
const DP_DRAG1 = Int32(9)
const DP_DRAG2 = Int32(10)
const DP_WIND_FORCE = Int32(11)
const DP_WIND_ANGLE = Int32(12)
const DP_CHARGE1 = Int32(13)
const DP_CHARGE2 = Int32(14)
const DP_BZ = Int32(15)
const DP_FRICTION1 = Int32(16)
const DP_FRICTION2 = Int32(17)
const DP_TORQUE1 = Int32(18)
const DP_TORQUE2 = Int32(19)
const DP_PIVOT_AX = Int32(20)
const DP_PIVOT_AY = Int32(21)
const DP_PIVOT_VX = Int32(22)
const DP_PIVOT_VY = Int32(23)
const DP_SPRING1 = Int32(24)
const DP_SPRING2 = Int32(25)
const DP_REST1 = Int32(26)
const DP_REST2 = Int32(27)
const DP_ARMATURE1 = Int32(28)
const DP_ARMATURE2 = Int32(29)
const DP_ARMATURE12 = Int32(30)
const DP_DRY1 = Int32(31)
const DP_DRY2 = Int32(32)
const DP_MIN1 = Int32(33)
const DP_MIN2 = Int32(34)
const DP_MAX1 = Int32(35)
const DP_MAX2 = Int32(36)
const DP_RESTITUTION = Int32(37)
const DP_CART_MASS = Int32(38)
const DP_CART_FORCE = Int32(39)
const DP_CART_FRICTION = Int32(40)
const DP_CART_SPRING = Int32(41)
const DP_CART_DRY = Int32(42)
const DP_CART_MIN = Int32(43)
const DP_CART_MAX = Int32(44)
dp_parameter_name(parameter) =
    @ccall libdpend.dp_parameter_name(parameter::Int32)::Ptr{Cchar}

struct ParameterInfo # dp_parameter_info
    initial::Cdouble
    lowest::Cdouble
    highest::Cdouble
    name::Ptr{Cchar}
    unit::Ptr{Cchar}
    help::Ptr{Cchar}
    group::Ptr{Cchar}
end
dp_describe_parameter(parameter, info) =
    @ccall libdpend.dp_describe_parameter(parameter::Int32, info::Ptr{ParameterInfo})::Int32

const DP_SHAPE_POINT_MASSES = Int32(0)
const DP_SHAPE_RODS = Int32(1)
const DP_SHAPE_LINKS = Int32(2)
dp_set_shape(system, shape) =
    @ccall libdpend.dp_set_shape(system::Ptr{System}, shape::Int32)::Int32
dp_get_shape(system, shape) =
    @ccall libdpend.dp_get_shape(system::Ptr{System}, shape::Ptr{Int32})::Int32
dp_set_parameter(system, parameter, value) =
    @ccall libdpend.dp_set_parameter(system::Ptr{System}, parameter::Int32, value::Cdouble)::Int32
dp_set_parameters(system, count, parameters, values) =
    @ccall libdpend.dp_set_parameters(system::Ptr{System}, count::Csize_t, parameters::Ptr{Int32}, values::Ptr{Cdouble})::Int32
dp_get_parameter(system, parameter, value) =
    @ccall libdpend.dp_get_parameter(system::Ptr{System}, parameter::Int32, value::Ptr{Cdouble})::Int32

const DP_LAGRANGIAN = Int32(0)
const DP_HAMILTONIAN = Int32(1)
dp_derivative_of(system, formulation, t, y, derivative) =
    @ccall libdpend.dp_derivative_of(system::Ptr{System}, formulation::Int32, t::Cdouble, y::Ptr{Cdouble}, derivative::Ptr{Cdouble})::Int32
dp_canonical_of(system, count, states, canonicals) =
    @ccall libdpend.dp_canonical_of(system::Ptr{System}, count::Csize_t, states::Ptr{State}, canonicals::Ptr{Canonical})::Int32
dp_state_of(system, count, canonicals, states) =
    @ccall libdpend.dp_state_of(system::Ptr{System}, count::Csize_t, canonicals::Ptr{Canonical}, states::Ptr{State})::Int32

struct Energy # dp_energy
    kinetic::Cdouble
    potential::Cdouble
    total::Cdouble
    lagrangian::Cdouble
    above_rest::Cdouble
end

struct Momentum # dp_momentum
    angular::Cdouble
    linear_x::Cdouble
    linear_y::Cdouble
end

struct Point # dp_point
    x::Cdouble
    y::Cdouble
    vx::Cdouble
    vy::Cdouble
end

struct Points # dp_points
    elbow::Point
    tip::Point
    centre1::Point
    centre2::Point
end
dp_get_energy(system, energy) =
    @ccall libdpend.dp_get_energy(system::Ptr{System}, energy::Ptr{Energy})::Int32
dp_get_momentum(system, momentum) =
    @ccall libdpend.dp_get_momentum(system::Ptr{System}, momentum::Ptr{Momentum})::Int32
dp_get_points(system, points) =
    @ccall libdpend.dp_get_points(system::Ptr{System}, points::Ptr{Points})::Int32
dp_energy_of(system, count, states, energies) =
    @ccall libdpend.dp_energy_of(system::Ptr{System}, count::Csize_t, states::Ptr{State}, energies::Ptr{Energy})::Int32
dp_momentum_of(system, count, states, momenta) =
    @ccall libdpend.dp_momentum_of(system::Ptr{System}, count::Csize_t, states::Ptr{State}, momenta::Ptr{Momentum})::Int32
dp_points_of(system, count, states, points) =
    @ccall libdpend.dp_points_of(system::Ptr{System}, count::Csize_t, states::Ptr{State}, points::Ptr{Points})::Int32
dp_get_energy_variation(system, variation) =
    @ccall libdpend.dp_get_energy_variation(system::Ptr{System}, variation::Ptr{Cdouble})::Int32

struct Ledger # dp_ledger
    variation::Cdouble
    dissipation::Cdouble
    drive::Cdouble
    callbacks::Cdouble
    edits::Cdouble
    error::Cdouble
end
dp_set_ledger(system, enabled) =
    @ccall libdpend.dp_set_ledger(system::Ptr{System}, enabled::Int32)::Int32
dp_get_ledger(system, ledger) =
    @ccall libdpend.dp_get_ledger(system::Ptr{System}, ledger::Ptr{Ledger})::Int32

struct Orbit # dp_orbit
    state::State
    period::Cdouble
    energy::Cdouble
    value::Cdouble
    turns::NTuple{2, Cdouble}
    monodromy::NTuple{16, Cdouble}
    multipliers::NTuple{4, NTuple{2, Cdouble}}
    stable::Int32
    bifurcates::Int32
end
dp_find_orbit(system, guess, period, energy, turns, orbit) =
    @ccall libdpend.dp_find_orbit(system::Ptr{System}, guess::Ptr{State}, period::Cdouble, energy::Cdouble, turns::Ptr{Cdouble}, orbit::Ptr{Orbit})::Int32

const DP_BY_ENERGY = Int32(-5)
dp_follow_orbit(system, start, by, limit, step, capacity, family, count) =
    @ccall libdpend.dp_follow_orbit(system::Ptr{System}, start::Ptr{Orbit}, by::Int32, limit::Cdouble, step::Cdouble, capacity::Csize_t, family::Ptr{Orbit}, count::Ptr{Csize_t})::Int32

struct Schedule # dp_schedule
    size::Csize_t
    knot_count::Csize_t
    knots::Ptr{Cdouble}
    input_count::Csize_t
    inputs::Ptr{Int32}
    values::Ptr{Cdouble}
end
dp_ensemble_rollout(system, members, schedule, states, statuses) =
    @ccall libdpend.dp_ensemble_rollout(system::Ptr{System}, members::Ptr{Members}, schedule::Ptr{Schedule}, states::Ptr{State}, statuses::Ptr{Int32})::Int32

const DP_BY_THETA1 = Int32(-4)
const DP_BY_THETA2 = Int32(-3)
const DP_BY_OMEGA1 = Int32(-2)
const DP_BY_OMEGA2 = Int32(-1)
const DP_BY_STATE = Int32(-256)
dp_ensemble_sensitivities(system, members, time_count, times, by_count, by, samples, derivatives, statuses) =
    @ccall libdpend.dp_ensemble_sensitivities(system::Ptr{System}, members::Ptr{Members}, time_count::Csize_t, times::Ptr{Cdouble}, by_count::Csize_t, by::Ptr{Int32}, samples::Ptr{State}, derivatives::Ptr{Cdouble}, statuses::Ptr{Int32})::Int32
dp_ensemble_linearise(system, members, schedule, by_count, by, states, matrices, statuses) =
    @ccall libdpend.dp_ensemble_linearise(system::Ptr{System}, members::Ptr{Members}, schedule::Ptr{Schedule}, by_count::Csize_t, by::Ptr{Int32}, states::Ptr{State}, matrices::Ptr{Cdouble}, statuses::Ptr{Int32})::Int32
dp_backpropagate(count, knot_count, by_count, matrices, by_states, by_starts, by_parameters) =
    @ccall libdpend.dp_backpropagate(count::Csize_t, knot_count::Csize_t, by_count::Csize_t, matrices::Ptr{Cdouble}, by_states::Ptr{State}, by_starts::Ptr{State}, by_parameters::Ptr{Cdouble})::Int32
dp_copy(system, source) =
    @ccall libdpend.dp_copy(system::Ptr{System}, source::Ptr{System})::Int32
dp_save(system, capacity, buffer, size) =
    @ccall libdpend.dp_save(system::Ptr{System}, capacity::Csize_t, buffer::Ptr{UInt8}, size::Ptr{Csize_t})::Int32
dp_restore(system, size, buffer) =
    @ccall libdpend.dp_restore(system::Ptr{System}, size::Csize_t, buffer::Ptr{UInt8})::Int32

const DP_MAX_WIDTH = Int32(14)
dp_get_state_name(system, index, name) =
    @ccall libdpend.dp_get_state_name(system::Ptr{System}, index::Int32, name::Ptr{Ptr{Cchar}})::Int32
dp_get_row(system, formulation, width, row) =
    @ccall libdpend.dp_get_row(system::Ptr{System}, formulation::Int32, width::Csize_t, row::Ptr{Cdouble})::Int32
dp_set_row(system, formulation, width, row) =
    @ccall libdpend.dp_set_row(system::Ptr{System}, formulation::Int32, width::Csize_t, row::Ptr{Cdouble})::Int32
dp_sample_rows(system, count, times, width, rows, filled) =
    @ccall libdpend.dp_sample_rows(system::Ptr{System}, count::Csize_t, times::Ptr{Cdouble}, width::Csize_t, rows::Ptr{Cdouble}, filled::Ptr{Csize_t})::Int32
dp_observe_rows(system, formulation, count, width, rows, converted, energies, momenta) =
    @ccall libdpend.dp_observe_rows(system::Ptr{System}, formulation::Int32, count::Csize_t, width::Csize_t, rows::Ptr{Cdouble}, converted::Ptr{Cdouble}, energies::Ptr{Energy}, momenta::Ptr{Momentum})::Int32
dp_derivative_of_row(system, formulation, t, width, row, derivative) =
    @ccall libdpend.dp_derivative_of_row(system::Ptr{System}, formulation::Int32, t::Cdouble, width::Csize_t, row::Ptr{Cdouble}, derivative::Ptr{Cdouble})::Int32
dp_linearisation_of_row(system, formulation, t, width, row, by_count, by, matrix) =
    @ccall libdpend.dp_linearisation_of_row(system::Ptr{System}, formulation::Int32, t::Cdouble, width::Csize_t, row::Ptr{Cdouble}, by_count::Csize_t, by::Ptr{Int32}, matrix::Ptr{Cdouble})::Int32
dp_backpropagate_rows(count, knot_count, width, by_count, matrices, by_rows, by_starts, by_parameters) =
    @ccall libdpend.dp_backpropagate_rows(count::Csize_t, knot_count::Csize_t, width::Csize_t, by_count::Csize_t, matrices::Ptr{Cdouble}, by_rows::Ptr{Cdouble}, by_starts::Ptr{Cdouble}, by_parameters::Ptr{Cdouble})::Int32
dp_advance_to(system, t) =
    @ccall libdpend.dp_advance_to(system::Ptr{System}, t::Cdouble)::Int32
dp_advance_by(system, duration) =
    @ccall libdpend.dp_advance_by(system::Ptr{System}, duration::Cdouble)::Int32
dp_resume(system) =
    @ccall libdpend.dp_resume(system::Ptr{System})::Int32
dp_step(system) =
    @ccall libdpend.dp_step(system::Ptr{System})::Int32
dp_sample(system, count, times, states, filled) =
    @ccall libdpend.dp_sample(system::Ptr{System}, count::Csize_t, times::Ptr{Cdouble}, states::Ptr{State}, filled::Ptr{Csize_t})::Int32
dp_method_name(index) =
    @ccall libdpend.dp_method_name(index::Int32)::Ptr{Cchar}
dp_set_method(system, name) =
    @ccall libdpend.dp_set_method(system::Ptr{System}, name::Ptr{Cchar})::Int32
dp_get_method(system, name) =
    @ccall libdpend.dp_get_method(system::Ptr{System}, name::Ptr{Ptr{Cchar}})::Int32
dp_set_formulation(system, formulation) =
    @ccall libdpend.dp_set_formulation(system::Ptr{System}, formulation::Int32)::Int32
dp_get_formulation(system, formulation) =
    @ccall libdpend.dp_get_formulation(system::Ptr{System}, formulation::Ptr{Int32})::Int32

const DP_OPTION_TOLERANCE = Int32(0)
const DP_OPTION_DT = Int32(1)
const DP_OPTION_DAMPING_FACTOR = Int32(2)
const DP_OPTION_BUDGET = Int32(3)
const DP_OPTION_EVENT_RESOLUTION = Int32(4)
const DP_OPTION_CRAWL_LIMIT = Int32(5)
const DP_OPTION_MAX_STEP = Int32(6)
dp_option_name(option) =
    @ccall libdpend.dp_option_name(option::Int32)::Ptr{Cchar}
dp_set_option(system, option, value) =
    @ccall libdpend.dp_set_option(system::Ptr{System}, option::Int32, value::Cdouble)::Int32
dp_get_option(system, option, value) =
    @ccall libdpend.dp_get_option(system::Ptr{System}, option::Int32, value::Ptr{Cdouble})::Int32

const DP_COUNT_STEPS = Int32(0)
const DP_COUNT_REJECTED = Int32(1)
const DP_COUNT_EVALUATIONS = Int32(2)
dp_get_count(system, counter, count) =
    @ccall libdpend.dp_get_count(system::Ptr{System}, counter::Int32, count::Ptr{UInt64})::Int32
dp_set_instruction_set(system, name) =
    @ccall libdpend.dp_set_instruction_set(system::Ptr{System}, name::Ptr{Cchar})::Int32
dp_get_instruction_set(system, name) =
    @ccall libdpend.dp_get_instruction_set(system::Ptr{System}, name::Ptr{Ptr{Cchar}})::Int32

const DP_MAX_SURFACES = Int32(16)

const DP_BOTH_ENDS = Int32(0)
const DP_NO_LINK = Int32(-1)

struct Surface # dp_surface
    x::Cdouble
    y::Cdouble
    normal_x::Cdouble
    normal_y::Cdouble
    vx::Cdouble
    vy::Cdouble
    restitution::Cdouble
    friction::Cdouble
    radius::Cdouble
    at::Cdouble
    link::Int32
    reserved::Int32
end

struct Touch # dp_touch
    x::Cdouble
    y::Cdouble
    impulse_x::Cdouble
    impulse_y::Cdouble
    speed::Cdouble
    depth::Cdouble
end
dp_carry_among(system, dx, dy, turn, duration, surface_count, surfaces, touches, pivot_impulse) =
    @ccall libdpend.dp_carry_among(system::Ptr{System}, dx::Cdouble, dy::Cdouble, turn::Cdouble, duration::Cdouble, surface_count::Csize_t, surfaces::Ptr{Surface}, touches::Ptr{Touch}, pivot_impulse::Ptr{Cdouble})::Int32
dp_ensemble_carry_among(system, members, duration, moves, turns, surface_count, surfaces, crowd, points, touches, pivot_impulses, statuses) =
    @ccall libdpend.dp_ensemble_carry_among(system::Ptr{System}, members::Ptr{Members}, duration::Cdouble, moves::Ptr{Cdouble}, turns::Ptr{Cdouble}, surface_count::Csize_t, surfaces::Ptr{Surface}, crowd::Ptr{Carried}, points::Ptr{Cdouble}, touches::Ptr{Touch}, pivot_impulses::Ptr{Cdouble}, statuses::Ptr{Int32})::Int32

end
