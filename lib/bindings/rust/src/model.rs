//! Links, gravity and built-in forces, and the equations of motion that they give.

use crate::callback::{enter, output};
use crate::mirror::{Mirror, text};
use crate::{Canonical, Parameter, Result, State, System, sys};
use std::ops::RangeInclusive;

/// What a program needs to offer a parameter to its user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// As [`Parameter::name`].
    pub name: &'static str,
    /// The SI unit, such as "kg m^2"; "rad" for an angle, "" for a ratio.
    pub unit: &'static str,
    /// A few words on what it is.
    pub help: &'static str,
    /// The heading that it belongs under, such as "links" or "joints".
    pub group: &'static str,
    /// Its value in a new system.
    pub default: f64,
    /// The values allowed.
    pub range: RangeInclusive<f64>,
}

impl Parameter {
    /// The name in the library's messages: "l1", "wind_force" and so on.
    pub fn name(self) -> &'static str {
        // SAFETY: every parameter has a static name.
        unsafe { text(sys::dp_parameter_name(self as i32)) }
    }

    /// Its unit, default, range and help.
    pub fn info(self) -> ParameterInfo {
        // SAFETY: a valid output.
        let raw: sys::dp_parameter_info =
            output(|info| unsafe { sys::dp_describe_parameter(self as i32, info) })
                .expect("every parameter has a description");
        // SAFETY: the strings are static.
        let [name, unit, help, group] =
            [raw.name, raw.unit, raw.help, raw.group].map(|field| unsafe { text(field) });
        ParameterInfo {
            name,
            unit,
            help,
            group,
            default: raw.initial,
            range: raw.lowest..=raw.highest,
        }
    }
}

mirror_enum! {
    /// How mass is spread along the links.
    #[non_exhaustive]
    Shape {
        /// c = l and i = 0. The default.
        PointMasses = DP_SHAPE_POINT_MASSES,
        /// Uniform rods: c = l/2 and i = m l²/12.
        Rods = DP_SHAPE_RODS,
        /// General links: c and i are free.
        Links = DP_SHAPE_LINKS,
    }
}

mirror_enum! {
    /// The two sets of state variables.
    Formulation {
        /// Those of a [`State`]. The default.
        Lagrangian = DP_LAGRANGIAN,
        /// Those of a [`Canonical`].
        Hamiltonian = DP_HAMILTONIAN,
    }
}

/// One of the two links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// Link 1, which hangs from the pivot.
    First = 1,
    /// Link 2, which hangs from the elbow.
    Second = 2,
}

/// The signature of the C functions that evaluate the model at an array of states.
type EvaluateFn<In, Out> =
    unsafe extern "C" fn(*const sys::dp_system, usize, *const In, *mut Out) -> sys::dp_status;

/// # The model
impl System {
    /// The value of a parameter.
    pub fn parameter(&self, parameter: Parameter) -> f64 {
        // SAFETY: a live handle and a valid output.
        self.get(|value| unsafe { sys::dp_get_parameter(self.raw(), parameter as i32, value) })
    }

    /// Changes one parameter, at any point of a run. The angles and rates stay as they are. Giving
    /// c or i a value that the shape does not imply makes the shape [`Shape::Links`].
    pub fn set_parameter(&mut self, parameter: Parameter, value: f64) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_parameter(raw, parameter as i32, value) })
    }

    /// Changes several parameters, all or none. Their order does not matter.
    pub fn set_parameters(&mut self, changes: &[(Parameter, f64)]) -> Result<()> {
        let (ids, values): (Vec<_>, Vec<_>) = changes
            .iter()
            .map(|&(parameter, value)| (parameter as i32, value))
            .unzip();
        self.set_by_ids(&ids, &values)
    }

    pub(crate) fn set_by_ids(&mut self, ids: &[i32], values: &[f64]) -> Result<()> {
        assert_eq!(ids.len(), values.len());
        // SAFETY: both arrays have the length given.
        self.set(|raw| unsafe {
            sys::dp_set_parameters(raw, ids.len(), ids.as_ptr(), values.as_ptr())
        })
    }

    /// Takes a robot's joint-space inertias (kg m²): each link's about its own joint, and that of
    /// each motor's rotor, which turns `gear_ratio` times as fast. Set the lengths, masses and
    /// centres first. It sets `I1`, `I2` and the armatures.
    pub fn set_joint_inertias(
        &mut self,
        [first, second]: [f64; 2],
        rotor: f64,
        gear_ratio: f64,
    ) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_joint_inertias(raw, first, second, rotor, gear_ratio) })
    }

    /// The current shape.
    pub fn shape(&self) -> Shape {
        // SAFETY: a live handle and a valid output.
        Shape::from_raw(self.get(|shape| unsafe { sys::dp_get_shape(self.raw(), shape) }))
    }

    /// Chooses a shape. With point masses and rods, c and i follow l and m from then on.
    pub fn set_shape(&mut self, shape: Shape) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_shape(raw, shape as i32) })
    }

    /// The time derivative of `y`, with every force: the right-hand side for a solver of your own.
    pub fn derivative_of(&self, formulation: Formulation, t: f64, y: [f64; 4]) -> Result<[f64; 4]> {
        // SAFETY: both arrays have four entries.
        output(|derivative: &mut [f64; 4]| unsafe {
            sys::dp_derivative_of(
                self.raw(),
                formulation as i32,
                t,
                y.as_ptr(),
                derivative.as_mut_ptr(),
            )
        })
    }

    /// Converts rates to momenta.
    pub fn canonical_of(&self, states: &[State]) -> Result<Vec<Canonical>> {
        self.evaluate(sys::dp_canonical_of, states)
    }

    /// Converts momenta to rates.
    pub fn state_of(&self, canonicals: &[Canonical]) -> Result<Vec<State>> {
        self.evaluate(sys::dp_state_of, canonicals)
    }

    pub(crate) fn evaluate<In: Mirror, Out: Mirror + Default + Clone>(
        &self,
        function: EvaluateFn<In::Raw, Out::Raw>,
        inputs: &[In],
    ) -> Result<Vec<Out>> {
        let mut outputs = vec![Out::default(); inputs.len()];
        // SAFETY: both arrays have the length given, and the layout that C expects.
        enter(None, || unsafe {
            function(
                self.raw(),
                inputs.len(),
                inputs.as_ptr().cast(),
                outputs.as_mut_ptr().cast(),
            )
        })?;
        Ok(outputs)
    }
}
