//! The pendulum as a robot, and other people's conventions.

use crate::callback::output;
use crate::mirror::Mirror;
use crate::{Result, State, System, sys};

/// `d(state)/dt = a state + b torques`, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Linearisation {
    /// The dependence on the state.
    pub a: [[f64; 4]; 4],
    /// The dependence on the two motor torques.
    pub b: [[f64; 2]; 4],
}

mirror_enum! {
    /// The four equilibria under gravity.
    Equilibrium {
        /// Both links hang.
        DownDown = DP_DOWN_DOWN,
        /// Link 1 hangs, and link 2 stands.
        DownUp = DP_DOWN_UP,
        /// Link 1 stands, and link 2 hangs.
        UpDown = DP_UP_DOWN,
        /// Both links stand.
        UpUp = DP_UP_UP,
    }
}

/// Small motions about an equilibrium.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modes {
    /// Ascending, 1/s². A positive one is the square of an angular frequency; a negative one is
    /// minus the square of a growth rate.
    pub omega_squared: [f64; 2],
    /// Each mode's `[theta1, theta2]`, with length 1 and `theta1 >= 0`.
    pub shapes: [[f64; 2]; 2],
    /// Whether both modes oscillate.
    pub stable: bool,
}

/// # Control
///
/// `M(theta) alpha + bias = (torque1 - torque2, torque2)`, in absolute angles. Motor torques are
/// arguments here, and replace the system's own. `t` (s) goes to the force closures.
impl System {
    /// The mass matrix M, kg m².
    pub fn mass_matrix_of(&self, state: State) -> Result<[[f64; 2]; 2]> {
        // SAFETY: the matrix has four entries.
        output(|rows: &mut [[f64; 2]; 2]| unsafe {
            sys::dp_mass_matrix_of(self.raw(), state.as_raw(), rows.as_mut_ptr().cast())
        })
    }

    /// The bias, N m: centripetal terms, gravity, and every force except the motors.
    pub fn bias_of(&self, t: f64, state: State) -> Result<[f64; 2]> {
        // SAFETY: the bias has two entries.
        output(|bias: &mut [f64; 2]| unsafe {
            sys::dp_bias_of(self.raw(), t, state.as_raw(), bias.as_mut_ptr())
        })
    }

    /// The motor torques (N m) that give these absolute angular accelerations (rad/s²).
    pub fn inverse_dynamics_of(
        &self,
        t: f64,
        state: State,
        accelerations: [f64; 2],
    ) -> Result<[f64; 2]> {
        // SAFETY: both arrays have two entries.
        output(|torques: &mut [f64; 2]| unsafe {
            sys::dp_inverse_dynamics_of(
                self.raw(),
                t,
                state.as_raw(),
                accelerations.as_ptr(),
                torques.as_mut_ptr(),
            )
        })
    }

    /// The linearisation about any state and motor torques (N m).
    pub fn linearisation_of(
        &self,
        t: f64,
        state: State,
        torques: [f64; 2],
    ) -> Result<Linearisation> {
        output(|out: &mut Linearisation| {
            let (a, b) = (out.a.as_mut_ptr().cast(), out.b.as_mut_ptr().cast());
            // SAFETY: the arrays have 2, 16 and 8 entries.
            unsafe {
                sys::dp_linearisation_of(self.raw(), t, state.as_raw(), torques.as_ptr(), a, b)
            }
        })
    }

    /// The normal modes at an equilibrium, under gravity alone.
    pub fn normal_modes(&self, equilibrium: Equilibrium) -> Result<Modes> {
        // SAFETY: a live handle and a valid output.
        let modes: sys::dp_modes =
            output(|modes| unsafe { sys::dp_normal_modes(self.raw(), equilibrium as i32, modes) })?;
        Ok(Modes {
            omega_squared: modes.omega_squared,
            shapes: modes.shapes,
            stable: modes.stable != 0,
        })
    }
}

/// Other people's coordinates. The default is this library's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    /// The second angle and rate are relative to link 1.
    pub relative_elbow: bool,
    /// Absolute angles are counter-clockwise from straight up.
    pub from_upright: bool,
}

impl Convention {
    fn flags(self) -> i32 {
        i32::from(self.relative_elbow) * sys::DP_RELATIVE_ELBOW
            + i32::from(self.from_upright) * sys::DP_FROM_UPRIGHT
    }
}

impl State {
    /// Converts two angles (rad) and two rates (rad/s) in `convention` to a state.
    pub fn from_convention(convention: Convention, coordinates: [f64; 4]) -> Result<Self> {
        // SAFETY: four coordinates and a valid output.
        output(|state: &mut Self| unsafe {
            sys::dp_state_from_convention(
                convention.flags(),
                coordinates.as_ptr(),
                state.as_raw_mut(),
            )
        })
        .map_err(|error| error.about(format_args!("coordinates = {coordinates:?}")))
    }

    /// The inverse of [`from_convention`](Self::from_convention).
    pub fn to_convention(self, convention: Convention) -> Result<[f64; 4]> {
        // SAFETY: a valid input and room for four coordinates.
        output(|coordinates: &mut [f64; 4]| unsafe {
            sys::dp_state_to_convention(convention.flags(), self.as_raw(), coordinates.as_mut_ptr())
        })
        .map_err(|error| error.about(format_args!("{self:?}")))
    }
}

/// Converts a link's inertia about its joint to that about its centre of mass (kg m²), which lies
/// `centre` (m) from the joint. [`Parameter`](crate::ErrorKind::Parameter) if no link has these
/// values.
pub fn inertia_about_centre(mass: f64, centre: f64, about_joint: f64) -> Result<f64> {
    // SAFETY: a valid output.
    output(|inertia| unsafe { sys::dp_inertia_about_centre(mass, centre, about_joint, inertia) })
        .map_err(|error| {
            error.about(format_args!(
                "mass = {mass:?}, centre = {centre:?}, about_joint = {about_joint:?}"
            ))
        })
}

/// The inverse of [`inertia_about_centre`].
pub fn inertia_about_joint(mass: f64, centre: f64, about_centre: f64) -> Result<f64> {
    // SAFETY: a valid output.
    output(|inertia| unsafe { sys::dp_inertia_about_joint(mass, centre, about_centre, inertia) })
        .map_err(|error| {
            error.about(format_args!(
                "mass = {mass:?}, centre = {centre:?}, about_centre = {about_centre:?}"
            ))
        })
}
