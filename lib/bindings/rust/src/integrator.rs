//! Integrators of your own.

use crate::callback::{self, Role, innermost_cause, output, user_pointer};
use crate::ensemble::check_table;
use crate::{CallbackError, Result, System, sys};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;

/// Who decides the length of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// [`Setting::Dt`](crate::Setting::Dt) does.
    FixedStep,
    /// The library's controller does, from [`Attempt::set_error`].
    ErrorEstimate {
        /// The estimate shrinks as this power of the step.
        order: u8,
    },
    /// The method does, with [`Attempt::set_h`].
    OwnLength,
}

mirror_enum! {
    /// The variables that a method integrates.
    #[non_exhaustive]
    Variables {
        /// Those of [`System::set_formulation`].
        Selected = DP_VARIABLES_SELECTED,
        /// Always angles and rates.
        Rates = DP_VARIABLES_RATES,
        /// Always angles and momenta, with the magnetic vector potential added, so that a
        /// symplectic method stays symplectic in a field.
        Canonical = DP_VARIABLES_CANONICAL,
    }
}

/// A method. It attempts one step; the library does the step control, output, events, ledger and
/// budget. Clones and ensembles share it, so its memory belongs in [`Attempt::workspace`].
///
/// A closure with the signature of [`attempt`](Self::attempt) is a fixed-step method.
pub trait Integrator: Send + Sync + 'static {
    /// Attempts a step, and reports it with [`Attempt::set_change`].
    fn attempt(&self, attempt: &mut Attempt<'_>) -> Result<(), CallbackError>;

    /// May call [`Attempt::set_dense`] for the accepted step, when output within it is first
    /// needed. Without dense output, a step gets cubic Hermite interpolation.
    fn interpolate(&self, _attempt: &mut Attempt<'_>) -> Result<(), CallbackError> {
        Ok(())
    }

    /// Who decides the length of a step.
    fn control(&self) -> Control {
        Control::FixedStep
    }

    /// The variables that it integrates.
    fn variables(&self) -> Variables {
        Variables::Selected
    }

    /// The tightest tolerance that it can reach, or 0.
    fn min_tolerance(&self) -> f64 {
        0.0
    }

    /// Whether it works on [`Attempt::row`], and so with a cart or a formula's states.
    fn takes_rows(&self) -> bool {
        false
    }
}

impl<F> Integrator for F
where
    F: Fn(&mut Attempt<'_>) -> Result<(), CallbackError> + Send + Sync + 'static,
{
    fn attempt(&self, attempt: &mut Attempt<'_>) -> Result<(), CallbackError> {
        self(attempt)
    }
}

/// One attempt at a step.
#[derive(Debug)]
pub struct Attempt<'a> {
    // A pointer, not a reference: the library finds the rest of its work from this address.
    raw: *mut sys::dp_attempt,
    step: PhantomData<&'a mut sys::dp_attempt>,
}

impl Attempt<'_> {
    /// The most coefficients that [`set_dense`](Self::set_dense) takes.
    pub const MAX_DEGREE: usize = sys::DP_MAX_DEGREE as usize;

    /// The time at the start, s.
    pub fn t(&self) -> f64 {
        self.fields().t
    }

    /// The length, s; negative going backward. With [`Control::OwnLength`] it arrives as the
    /// longest step allowed, which may be infinite.
    pub fn h(&self) -> f64 {
        self.fields().h
    }

    /// The tolerance, raised to the method's floor.
    pub fn tolerance(&self) -> f64 {
        self.fields().tolerance
    }

    /// The start: angles, less whole turns; then rates or momenta.
    pub fn y(&self) -> [f64; 4] {
        self.fields().y
    }

    /// Whether this step does not continue the one before.
    pub fn restarted(&self) -> bool {
        self.fields().restarted != 0
    }

    /// The method's memory between calls, zeroed at a restart. Clones and snapshots include it.
    pub fn workspace(&mut self) -> &mut [f64] {
        self.rows_mut(
            self.fields().row_workspace,
            sys::DP_WORKSPACE_SIZE as usize / 4,
        )
    }

    /// The derivative of `y` at time `t`, in the method's variables. Pass its error on with `?`.
    pub fn derivative(&mut self, t: f64, y: [f64; 4]) -> Result<[f64; 4]> {
        let mut derivative = [0.0; 4];
        self.derivative_of_row(t, &y, &mut derivative)?;
        Ok(derivative)
    }

    /// As [`y`](Self::y), with any further states.
    pub fn row(&self) -> &[f64] {
        // SAFETY: the row lasts as long as the attempt is lent.
        unsafe { std::slice::from_raw_parts(self.fields().row, self.fields().width) }
    }

    /// As [`derivative`](Self::derivative), for whole rows.
    pub fn derivative_of_row(&mut self, t: f64, row: &[f64], derivative: &mut [f64]) -> Result<()> {
        for given in [row.len(), derivative.len()] {
            check_table("a row of this system", 1, self.fields().width, given)?;
        }
        // SAFETY: the attempt is running, and both arrays have its width.
        output(|_: &mut ()| unsafe {
            sys::dp_attempt_derivative(self.raw, t, row.as_ptr(), derivative.as_mut_ptr())
        })
    }

    /// Where a method that [takes rows](Integrator::takes_rows) reports the change.
    pub fn row_change(&mut self) -> &mut [f64] {
        self.rows_mut(self.fields().row_change, 1)
    }

    /// Where it reports the error of the change.
    pub fn row_error(&mut self) -> &mut [f64] {
        self.rows_mut(self.fields().row_error, 1)
    }

    /// Where it reports dense output of this `degree`: a row for each power, as in
    /// [`set_dense`](Self::set_dense).
    ///
    /// # Panics
    /// Above [`MAX_DEGREE`](Self::MAX_DEGREE).
    pub fn row_dense(&mut self, degree: usize) -> &mut [f64] {
        let limit = Self::MAX_DEGREE;
        assert!(
            degree <= limit,
            "dense output has degree {degree}; the limit is {limit}"
        );
        self.fields_mut().degree = degree as i32;
        self.rows_mut(self.fields().row_dense, degree)
    }

    fn rows_mut(&mut self, first: *mut f64, count: usize) -> &mut [f64] {
        // SAFETY: the callers name arrays of the attempt that have so many rows.
        unsafe { std::slice::from_raw_parts_mut(first, count * self.fields().width) }
    }

    /// What [`set_change`](Self::set_change) reported.
    pub fn change(&self) -> [f64; 4] {
        self.fields().change
    }

    /// Reports the end minus the start. It is added by compensated summation.
    pub fn set_change(&mut self, change: [f64; 4]) {
        self.row_change().copy_from_slice(&change);
    }

    /// With [`Control::ErrorEstimate`], reports the error of the change.
    pub fn set_error(&mut self, error: [f64; 4]) {
        self.row_error().copy_from_slice(&error);
    }

    /// With [`Control::OwnLength`], reports the length taken, s.
    pub fn set_h(&mut self, h: f64) {
        self.fields_mut().h = h;
    }

    /// Reports dense output: `y(t + x * unit) = y + c[0] x + c[1] x² + ...`.
    ///
    /// # Panics
    /// With more than [`MAX_DEGREE`](Self::MAX_DEGREE) coefficients.
    pub fn set_dense(&mut self, coefficients: &[[f64; 4]]) {
        self.row_dense(coefficients.len())
            .copy_from_slice(coefficients.as_flattened());
    }

    /// Sets the time (s) per unit of x in the dense output; the default is [`h`](Self::h). It
    /// counts only in [`Integrator::attempt`].
    pub fn set_unit(&mut self, unit: f64) {
        self.fields_mut().unit = unit;
    }

    fn fields(&self) -> &sys::dp_attempt {
        // SAFETY: the attempt is lent to the method for this lifetime.
        unsafe { &*self.raw }
    }

    fn fields_mut(&mut self) -> &mut sys::dp_attempt {
        // SAFETY: as in `fields`, and `self` is borrowed exclusively.
        unsafe { &mut *self.raw }
    }
}

impl System {
    /// Makes `integrator` the system's method, until the next [`set_method`](Self::set_method).
    pub fn set_integrator<I: Integrator>(&mut self, integrator: I) -> Result<()> {
        let (control, error_order) = match integrator.control() {
            Control::FixedStep => (sys::DP_CONTROL_FIXED_STEP, 0),
            Control::ErrorEstimate { order } => (sys::DP_CONTROL_ERROR_ESTIMATE, order.into()),
            Control::OwnLength => (sys::DP_CONTROL_OWN_LENGTH, 0),
        };
        let table = sys::dp_integrator {
            size: size_of::<sys::dp_integrator>() as u32,
            control,
            variables: integrator.variables() as i32,
            error_order,
            min_tolerance: integrator.min_tolerance(),
            attempt: Some(call_attempt::<I>),
            interpolate: Some(call_interpolate::<I>),
            takes_rows: integrator.takes_rows().into(),
            reserved: 0,
        };
        let integrator = Arc::new(integrator);
        // SAFETY: the table is copied. The user pointer is an `I`, kept alive just below.
        self.set(|raw| unsafe { sys::dp_set_integrator(raw, &table, user_pointer(&integrator)) })?;
        self.closures.keep(Role::Integrator, integrator);
        Ok(())
    }
}

unsafe extern "C" fn call_attempt<I: Integrator>(
    raw: *mut sys::dp_attempt,
    user: *mut c_void,
) -> i32 {
    // SAFETY: C passes a running attempt, and the user pointer that came with this function.
    unsafe { call_method(raw, |attempt| (*user.cast::<I>()).attempt(attempt)) }
}

unsafe extern "C" fn call_interpolate<I: Integrator>(
    raw: *mut sys::dp_attempt,
    user: *mut c_void,
) -> i32 {
    // SAFETY: as in `call_attempt`.
    unsafe { call_method(raw, |attempt| (*user.cast::<I>()).interpolate(attempt)) }
}

/// # Safety
/// C is calling back with the attempt `raw`.
unsafe fn call_method(
    raw: *mut sys::dp_attempt,
    method: impl FnOnce(&mut Attempt<'_>) -> Result<(), CallbackError>,
) -> i32 {
    let mut attempt = Attempt {
        raw,
        step: PhantomData,
    };
    // SAFETY: as the caller promises.
    unsafe { callback::run(|_| method(&mut attempt).map_err(innermost_cause)) }
}
