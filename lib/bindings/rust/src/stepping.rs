//! Moving through time, and the settings that govern it.

use crate::callback::Role;
use crate::mirror::text;
use crate::{Error, ErrorKind, Formulation, Outcome, Result, State, System, sys};
use std::ffi::{CStr, CString, c_char};
use std::ptr::null;

/// The built-in methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// `Taylor`, or `Dop853` while a force closure is attached.
    #[default]
    Auto,
    /// Adaptive Taylor series, and the fastest. It refuses force closures.
    Taylor,
    /// Adaptive Runge-Kutta of order 8. Its tolerance has a floor of 1e-15.
    Dop853,
    /// The classical Runge-Kutta method, with a fixed step.
    Rk4,
    /// Symplectic Gauss-Legendre of order 2, with a fixed step.
    Gauss2,
    /// The same, of order 4.
    Gauss4,
    /// The same, of order 8.
    Gauss8,
}

impl Method {
    /// Every variant.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Taylor,
        Self::Rk4,
        Self::Dop853,
        Self::Gauss2,
        Self::Gauss4,
        Self::Gauss8,
    ];

    /// The name in the library's messages: "taylor", "rk4" and so on.
    pub fn name(self) -> &'static str {
        // SAFETY: the string is static.
        unsafe { text(self.c_name().as_ptr()) }
    }

    fn c_name(self) -> &'static CStr {
        match self {
            Self::Auto => c"auto",
            Self::Taylor => c"taylor",
            Self::Dop853 => c"dop853",
            Self::Rk4 => c"rk4",
            Self::Gauss2 => c"gauss2",
            Self::Gauss4 => c"gauss4",
            Self::Gauss8 => c"gauss8",
        }
    }
}

mirror_enum! {
    /// The numerical options.
    #[non_exhaustive]
    Setting {
        /// The bound on one adaptive step's error, relative to the size of the motion. From
        /// 2.2e-16, the default, to 1e-3.
        Tolerance = DP_OPTION_TOLERANCE,
        /// The step of fixed-step methods, s. The default is 0.001.
        Dt = DP_OPTION_DT,
        /// Multiplies the rates after each fixed step. Above 0 and at most 1, the default. Choose
        /// the method first: adaptive ones refuse it.
        DampingFactor = DP_OPTION_DAMPING_FACTOR,
        /// The most steps that one call may take before [`Outcome::BudgetSpent`]. A whole number,
        /// or infinity, the default. It does not change the trajectory.
        Budget = DP_OPTION_BUDGET,
        /// The longest time between two evaluations of an event function, s. The default, 0, means
        /// eight evaluations a step.
        EventResolution = DP_OPTION_EVENT_RESOLUTION,
        /// How many very short steps in a row lead to [`ErrorKind::TooManySteps`]. Infinity lifts
        /// the limit.
        CrawlLimit = DP_OPTION_CRAWL_LIMIT,
        /// The longest step of any method, s. A force closure is certain to be seen only if it acts
        /// for longer than a step. With the default, infinity, adaptive methods under a closure
        /// step no further than 0.08 s, or 1/128 of the motion's age if that is more.
        MaxStep = DP_OPTION_MAX_STEP,
    }
}

impl Setting {
    /// The name in the library's messages: "tol", "dt" and so on.
    pub fn name(self) -> &'static str {
        // SAFETY: every option has a static name.
        unsafe { text(sys::dp_option_name(self as i32)) }
    }
}

mirror_enum! {
    /// The work counters. They run from the system's creation.
    #[non_exhaustive]
    Counter {
        /// Accepted steps.
        Steps = DP_COUNT_STEPS,
        /// Attempts whose error was too large.
        Rejected = DP_COUNT_REJECTED,
        /// Evaluations of the derivative. A Taylor series counts as one.
        Evaluations = DP_COUNT_EVALUATIONS,
    }
}

/// # Stepping
///
/// The times that you ask for do not alter the steps, so every frame rate gives the same bits.
/// The exception is a force closure: then no step goes past the time asked for.
impl System {
    /// Advances to time `t` (s), which may lie in the past.
    pub fn advance_to(&mut self, t: f64) -> Result<Outcome> {
        // SAFETY: a live handle.
        self.change(|raw| unsafe { sys::dp_advance_to(raw, t) })
    }

    /// Advances by `duration` (s, of either sign). This is the call for a frame.
    pub fn advance_by(&mut self, duration: f64) -> Result<Outcome> {
        // SAFETY: a live handle.
        self.change(|raw| unsafe { sys::dp_advance_by(raw, duration) })
    }

    /// After an early stop, goes on to the time that was being advanced to. A frame that is
    /// finished this way ends on the same bits as one that never stopped.
    pub fn resume(&mut self) -> Result<Outcome> {
        // SAFETY: a live handle.
        self.change(|raw| unsafe { sys::dp_resume(raw) })
    }

    /// Advances to the end of the method's next step, or to a stopping event in it.
    pub fn step(&mut self) -> Result<Outcome> {
        // SAFETY: a live handle.
        self.change(|raw| unsafe { sys::dp_step(raw) })
    }

    /// Advances through `times` (s), which lead away from now in one direction, and gives the
    /// state at each. After an early stop there are fewer states than times.
    pub fn sample(&mut self, times: &[f64]) -> Result<Vec<State>> {
        let mut states = Vec::new();
        self.sample_into(times, &mut states)?;
        Ok(states)
    }

    /// As [`sample`](Self::sample), appending to `states`. It tells why it stopped, and keeps the
    /// states before a failure.
    pub fn sample_into(&mut self, times: &[f64], states: &mut Vec<State>) -> Result<Outcome> {
        self.sample_rows_into(times, states)
    }

    /// The method in use, so never [`Method::Auto`]. `None` for an integrator of your own.
    pub fn method(&self) -> Option<Method> {
        let name = self.name_from(sys::dp_get_method);
        Method::ALL
            .iter()
            .copied()
            .find(|method| method.name() == name)
    }

    /// Chooses a built-in method.
    pub fn set_method(&mut self, method: Method) -> Result<()> {
        let name = method.c_name();
        // SAFETY: a live handle and a C string.
        self.set(|raw| unsafe { sys::dp_set_method(raw, name.as_ptr()) })?;
        self.closures.release(Role::Integrator);
        Ok(())
    }

    /// The chosen formulation.
    pub fn formulation(&self) -> Formulation {
        // SAFETY: a live handle and a valid output.
        Formulation::from_raw(self.get(|id| unsafe { sys::dp_get_formulation(self.raw(), id) }))
    }

    /// Chooses the variables that `Rk4`, `Dop853` and integrators of your own integrate.
    pub fn set_formulation(&mut self, formulation: Formulation) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_formulation(raw, formulation as i32) })
    }

    /// The value of a numerical option.
    pub fn option(&self, setting: Setting) -> f64 {
        // SAFETY: a live handle and a valid output.
        self.get(|value| unsafe { sys::dp_get_option(self.raw(), setting as i32, value) })
    }

    /// Changes a numerical option.
    pub fn set_option(&mut self, setting: Setting, value: f64) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_option(raw, setting as i32, value) })
    }

    /// The work done so far.
    pub fn count(&self, counter: Counter) -> u64 {
        // SAFETY: a live handle and a valid output.
        self.get(|count| unsafe { sys::dp_get_count(self.raw(), counter as i32, count) })
    }

    /// The name of the vector instructions in use.
    pub fn instruction_set(&self) -> &'static str {
        self.name_from(sys::dp_get_instruction_set)
    }

    /// Forces "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; "auto" is the default. All
    /// give the same bits, so this is for tests and benchmarks.
    pub fn set_instruction_set(&mut self, name: &str) -> Result<()> {
        let name = CString::new(name).map_err(|_| {
            Error::new(
                ErrorKind::Argument,
                format!("{name:?} is not an instruction set"),
                None,
            )
        })?;
        // SAFETY: a live handle and a C string.
        self.set(|raw| unsafe { sys::dp_set_instruction_set(raw, name.as_ptr()) })
    }

    fn name_from(
        &self,
        getter: unsafe extern "C" fn(*const sys::dp_system, *mut *const c_char) -> sys::dp_status,
    ) -> &'static str {
        let mut name = null();
        // SAFETY: a live handle and a valid output.
        self.get(|()| unsafe { getter(self.raw(), &mut name) });
        // SAFETY: both getters give static strings.
        unsafe { text(name) }
    }
}
