"""
The double pendulum: fast, accurate, and the same bits on every machine. Start at [`System`](@ref).

x points right, y up, and the pivot is the origin. Both angles are absolute, in radians,
counter-clockwise from hanging straight down. Any consistent units work; the documentation names the
SI ones.
"""
module DPend

import Libdl
import Serialization

export System, State, Canonical, DPendError, configure!, snapshot, restore!, describe_parameters
export advance_to!, advance_by!, resume!, step!, sample!, counts
export derivative, canonical, state_of, energy, momentum, points
export energy_variation, set_ledger!, ledger
export add_force!, remove_force!, set_integrator!
export add_angle_event!, add_flip_event!, add_event!, remove_event!, set_listener!, last_hit
export apply_impulse!, solve_tip, reactions
export jacobian, transition_matrix, Lyapunov, spectrum, predictability_horizon
export section_start, section_bounds
export mass_matrix, bias, inverse_dynamics, linearisation, normal_modes
export from_convention, to_convention, inertia_about_centre, inertia_about_joint
export ensemble_advance, ensemble_sample, ensemble_first_flip, can_flip, EnsembleError
export ensemble_section, ensemble_indicators, surface_starts, section_starts
export exact, measure_horizon, transient, Orbit, find_orbit, follow_orbit
export ensemble_rollout, ensemble_sensitivities, ensemble_linearise, backpropagate
export formula_parameters, set_joint_inertias!, add_contact_event!, last_contact, contact_torques
export ensemble_strobe, ensemble_confine, drive_period, set_monitor!
export state_names, observe
export carry!, Carried, ensemble_carry!
export Surface, Touch, carry_among!, ensemble_carry_among!

include("LibDPend.jl")
const C = LibDPend
import .LibDPend: State, Canonical, Carried, Surface, Touch

include("library.jl")
include("errors.jl")
include("values.jl")
include("callbacks.jl")
include("system.jl")
include("rows.jl")
include("formula.jl")
include("properties.jl")
include("stepping.jl")
include("observables.jl")
include("forces.jl")
include("events.jl")
include("contact.jl")
include("integrator.jl")
include("chaos.jl")
include("control.jl")
include("orbits.jl")
include("members.jl")
include("ensemble.jl")
include("rollout.jl")
include("carrying.jl")

function __init__()
    C.libdpend = find_library()
    read_names()
end

end
