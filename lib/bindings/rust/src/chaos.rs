//! Sensitivity, Lyapunov exponents and Poincaré sections.

use crate::callback::{Closures, enter, output};
use crate::mirror::{Mirror, text};
use crate::{Formulation, Outcome, Result, State, System, sys};
use std::fmt;
use std::ptr::null_mut;

/// How the end of a motion depends on its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transition {
    /// `matrix[i][j]` is `d(end[i]) / d(start[j])`.
    pub matrix: [[f64; 4]; 4],
    /// The end, in the same variables.
    pub end: [f64; 4],
}

mirror_enum! {
    /// What a spectrum says about the motion.
    #[non_exhaustive]
    Verdict {
        /// The run is too short to tell.
        Undecided = DP_UNDECIDED,
        /// Nearby starts do not separate exponentially.
        Regular = DP_REGULAR,
        /// They do.
        Chaotic = DP_CHAOTIC,
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: every verdict has a static name.
        formatter.pad(unsafe { text(sys::dp_verdict_name(*self as i32)) })
    }
}

/// An estimate of the Lyapunov spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spectrum {
    /// Largest first, 1/s.
    pub exponents: [f64; 4],
    /// Of the largest exponent, 1/s.
    pub uncertainty: f64,
    /// The time covered so far, s.
    pub duration: f64,
    /// Whether the motion is chaotic.
    pub verdict: Verdict,
}

impl Spectrum {
    /// The time (s) in which `start_error` grows to `allowed_error` (both rad). A start error of 0
    /// means rounding alone. A regular motion gives infinity; an undecided one gives
    /// [`NoSolution`](crate::ErrorKind::NoSolution).
    pub fn predictability_horizon(&self, start_error: f64, allowed_error: f64) -> Result<f64> {
        let raw = sys::dp_spectrum {
            exponents: self.exponents,
            uncertainty: self.uncertainty,
            duration: self.duration,
            verdict: self.verdict as i32,
            reserved: 0,
        };
        // SAFETY: a valid input and output.
        output(|horizon| unsafe {
            sys::dp_predictability_horizon(&raw, start_error, allowed_error, horizon)
        })
        .map_err(|error| {
            error.about(format_args!(
                "verdict = {}, start_error = {start_error:?}, allowed_error = {allowed_error:?}",
                self.verdict
            ))
        })
    }
}

/// A running estimate of the Lyapunov spectrum, in constant memory.
pub struct Lyapunov {
    raw: *mut sys::dp_lyapunov,
    _forces: Closures,
    _monitor: Option<std::sync::Arc<dyn Send + Sync>>,
}

// SAFETY: as for `System`.
unsafe impl Send for Lyapunov {}
// SAFETY: as for `System`.
unsafe impl Sync for Lyapunov {}

impl Lyapunov {
    /// Starts from a copy of the system's model, state, time, forces, monitor, tolerance and budget. The
    /// estimate may outlive the system.
    pub fn new(system: &System) -> Result<Self> {
        let mut estimate = Self {
            raw: null_mut(),
            _forces: system.closures.clone(),
            _monitor: system.monitor.clone(),
        };
        // SAFETY: the message may be null, and `estimate` keeps the copied closures alive.
        enter(None, || unsafe {
            sys::dp_lyapunov_create(system.raw(), &mut estimate.raw, 0, null_mut())
        })?;
        Ok(estimate)
    }

    /// Extends the run until it covers `duration` (s) in all. How a run is split into calls does
    /// not change its result.
    pub fn advance_to(&mut self, duration: f64) -> Result<Outcome> {
        // SAFETY: a live handle.
        enter(None, || unsafe {
            sys::dp_lyapunov_advance_to(self.raw, duration)
        })
        .map_err(|error| {
            // SAFETY: a live handle and a valid output.
            error.with_record(|out| unsafe { sys::dp_lyapunov_get_failure(self.raw, out) })
        })
    }

    /// The estimate so far.
    pub fn spectrum(&self) -> Spectrum {
        // SAFETY: a live handle and a valid output.
        let raw: sys::dp_spectrum =
            output(|out| unsafe { sys::dp_lyapunov_get_spectrum(self.raw, out) })
                .expect("reading an estimate cannot fail");
        Spectrum {
            exponents: raw.exponents,
            uncertainty: raw.uncertainty,
            duration: raw.duration,
            verdict: Verdict::from_raw(raw.verdict),
        }
    }

    /// If the motion was chaotic at first and has since settled, how long (s) the chaos lasted.
    pub fn transient(&self) -> Option<f64> {
        // SAFETY: a live handle and a valid output.
        let duration = output(|out| unsafe { sys::dp_lyapunov_get_transient(self.raw, out) })
            .expect("reading an estimate cannot fail");
        (duration > 0.0).then_some(duration)
    }
}

impl Drop for Lyapunov {
    fn drop(&mut self) {
        // SAFETY: the handle is null or idle.
        unsafe { sys::dp_lyapunov_destroy(self.raw) };
    }
}

impl fmt::Debug for Lyapunov {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Lyapunov")
            .field(&self.spectrum())
            .finish()
    }
}

mirror_struct! {
    /// The smallest box around the points that [`System::section_start`] accepts.
    SectionBox = dp_section_box {
        /// The least `theta2`, rad.
        theta2_min: f64,
        /// The greatest `theta2`, rad; without a spring, at most a turn above the least.
        theta2_max: f64,
        /// `p2` runs from `-p2_max` to `p2_max`, kg m²/s.
        p2_max: f64,
    }
}

/// # Chaos
///
/// See also [`Lyapunov`].
impl System {
    /// The Jacobian of [`derivative_of`](Self::derivative_of): entry `[i][j]` is
    /// `d(derivative[i]) / d(y[j])`. It is exact, but for finite differences of force closures.
    pub fn jacobian_of(
        &self,
        formulation: Formulation,
        t: f64,
        y: [f64; 4],
    ) -> Result<[[f64; 4]; 4]> {
        // SAFETY: the arrays have 4 and 16 entries.
        output(|rows: &mut [[f64; 4]; 4]| unsafe {
            sys::dp_jacobian_of(
                self.raw(),
                formulation as i32,
                t,
                y.as_ptr(),
                rows.as_mut_ptr().cast(),
            )
        })
    }

    /// The state-transition matrix from the current state over `duration` (s, of either sign). It
    /// uses the system's tolerance and budget, but not its method or events. It cannot be resumed,
    /// so a spent budget is [`TooManySteps`](crate::ErrorKind::TooManySteps).
    pub fn transition(&self, formulation: Formulation, duration: f64) -> Result<Transition> {
        // SAFETY: the arrays have 16 and 4 entries.
        self.compute("the transition matrix", |out: &mut Transition| unsafe {
            let (matrix, end) = (out.matrix.as_mut_ptr().cast(), out.end.as_mut_ptr());
            sys::dp_transition_matrix(self.raw(), formulation as i32, duration, matrix, end)
        })
    }

    /// The horizon from the growth that really occurs: the time (s) until a start that differs
    /// from the current state by `start_error` in either angle is `allowed_error` away in one (both
    /// rad). Infinity if that is longer than `duration` (s). It works with every force.
    pub fn measure_horizon(
        &self,
        start_error: f64,
        allowed_error: f64,
        duration: f64,
    ) -> Result<f64> {
        // SAFETY: a live handle and a valid output.
        self.compute("the horizon", |horizon| unsafe {
            sys::dp_measure_horizon(self.raw(), start_error, allowed_error, duration, horizon)
        })
    }

    /// The true states at `times` (s), each within one unit in its last place, however chaotic the
    /// motion. The system does not move. It refuses formulas, force closures, dry friction and stops.
    pub fn exact(&self, times: &[f64]) -> Result<Vec<State>> {
        self.compute("the exact motion", |states: &mut Vec<State>| {
            states.resize(times.len(), State::default());
            let states = states.as_mut_ptr().cast();
            // SAFETY: there is room for a state at each time.
            unsafe { sys::dp_exact(self.raw(), times.len(), times.as_ptr(), states) }
        })
    }

    /// `count` random states with total `energy` (J), spread evenly in the natural measure of that
    /// surface. The same `seed` gives the same states everywhere.
    pub fn surface_starts(&self, energy: f64, count: usize, seed: u64) -> Result<Vec<State>> {
        let mut starts = vec![State::default(); count];
        // SAFETY: there is room for `count` states.
        enter(None, || unsafe {
            sys::dp_surface_starts(self.raw(), energy, seed, count, starts.as_mut_ptr().cast())
        })?;
        Ok(starts)
    }

    /// `count` starts that fill the section at `energy` (J): each lies in the largest gap that the
    /// crossings of those before it leave within `duration` (s).
    pub fn section_starts(&self, energy: f64, count: usize, duration: f64) -> Result<Vec<State>> {
        let mut starts = vec![State::default(); count];
        // SAFETY: there is room for `count` states.
        self.compute("the search for starts", |_: &mut ()| unsafe {
            sys::dp_section_starts(
                self.raw(),
                energy,
                duration,
                count,
                starts.as_mut_ptr().cast(),
            )
        })?;
        Ok(starts)
    }

    /// The state with total `energy` (J) at the point (`theta2`, `p2`) of the section `theta1 = 0`,
    /// `omega1 > 0`. [`NoSolution`](crate::ErrorKind::NoSolution) if that needs more energy.
    pub fn section_start(&self, energy: f64, theta2: f64, p2: f64) -> Result<State> {
        // SAFETY: a live handle and a valid output.
        output(|state: &mut State| unsafe {
            sys::dp_section_start(self.raw(), energy, theta2, p2, state.as_raw_mut())
        })
    }

    /// The extent of the section at `energy` (J). [`NoSolution`](crate::ErrorKind::NoSolution) if
    /// it is empty.
    pub fn section_bounds(&self, energy: f64) -> Result<SectionBox> {
        // SAFETY: a live handle and a valid output.
        output(|bounds: &mut SectionBox| unsafe {
            sys::dp_section_bounds(self.raw(), energy, bounds.as_raw_mut())
        })
    }
}
