//! The handle, its state and its clock; copies and snapshots.

use crate::callback::{Closures, enter, note_cause, output};
use crate::mirror::Mirror;
use crate::{Error, ErrorKind, Outcome, Result, Setting, allocator, sys};
use std::fmt;
use std::ptr::null_mut;
use std::sync::Arc;

mirror_struct! {
    /// A state in Lagrangian variables. Angles are unwrapped: they count whole turns.
    State = dp_state {
        /// Absolute angle of link 1, rad.
        theta1: f64,
        /// Absolute angle of link 2 (not relative to link 1), rad.
        theta2: f64,
        /// Rate of `theta1`, rad/s.
        omega1: f64,
        /// Rate of `theta2`, rad/s.
        omega2: f64,
    }
}

mirror_struct! {
    /// A state in Hamiltonian variables. The momenta leave out any magnetic vector potential.
    Canonical = dp_canonical {
        /// Absolute angle of link 1, rad.
        theta1: f64,
        /// Absolute angle of link 2, rad.
        theta2: f64,
        /// Momentum conjugate to `theta1`, kg m²/s.
        p1: f64,
        /// Momentum conjugate to `theta2`, kg m²/s.
        p2: f64,
    }
}

impl State {
    pub(crate) fn from_raw(raw: sys::dp_state) -> Self {
        [raw.theta1, raw.theta2, raw.omega1, raw.omega2].into()
    }

    /// Both links still, at these absolute angles (rad).
    pub const fn at_rest(theta1: f64, theta2: f64) -> Self {
        Self {
            theta1,
            theta2,
            omega1: 0.0,
            omega2: 0.0,
        }
    }
}

impl From<[f64; 4]> for State {
    fn from([theta1, theta2, omega1, omega2]: [f64; 4]) -> Self {
        Self {
            theta1,
            theta2,
            omega1,
            omega2,
        }
    }
}

impl From<State> for [f64; 4] {
    fn from(state: State) -> Self {
        [state.theta1, state.theta2, state.omega1, state.omega2]
    }
}

impl From<[f64; 4]> for Canonical {
    fn from([theta1, theta2, p1, p2]: [f64; 4]) -> Self {
        Self {
            theta1,
            theta2,
            p1,
            p2,
        }
    }
}

impl From<Canonical> for [f64; 4] {
    fn from(state: Canonical) -> Self {
        [state.theta1, state.theta2, state.p1, state.p2]
    }
}

/// One double pendulum: its model, state, integrator, forces and events.
///
/// A clone continues bit for bit, also from mid-step, and shares the original's closures.
/// `clone_from` allocates only for a first formula, which suits rollback. Both panic on a system that is running
/// its listener: stop at the event, and clone then.
///
/// A panic in a closure resumes from the method that called it, with the same payload. The system
/// is then at its last good state, and can be used again.
pub struct System {
    raw: *mut sys::dp_system,
    pub(crate) closures: Closures,
    pub(crate) monitor: Option<Arc<dyn Send + Sync>>,
}

// SAFETY: a handle is tied to no thread, and every closure is `Send` and `Sync`.
unsafe impl Send for System {}
// SAFETY: `&self` methods make only const calls, which write nothing to the handle.
unsafe impl Sync for System {}

impl System {
    /// The default pendulum: point masses of 1 kg on links of 1 m, at rest at (120°, −30°).
    pub fn new() -> Self {
        let mut raw = null_mut();
        // SAFETY: the allocator is copied, and the message may be null.
        enter(None, || unsafe {
            sys::dp_create(&allocator::GLOBAL, &mut raw, 0, null_mut())
        })
        .expect("could not allocate a system");
        // SAFETY: a live handle, which is idle, so this cannot fail.
        unsafe { sys::dp_set_failure_reporter(raw, Some(note_cause), null_mut()) };
        Self {
            raw,
            closures: Closures::default(),
            monitor: None,
        }
    }

    /// The current angles and rates.
    pub fn state(&self) -> State {
        // SAFETY: a live handle and a valid output.
        self.get(|state: &mut State| unsafe { sys::dp_get_state(self.raw(), state.as_raw_mut()) })
    }

    /// Starts a new motion from `state` at the current time.
    pub fn set_state(&mut self, state: State) -> Result<()> {
        // SAFETY: a live handle and a valid input.
        self.set(|raw| unsafe { sys::dp_set_state(raw, state.as_raw()) })
    }

    /// The current angles and momenta.
    pub fn canonical(&self) -> Canonical {
        // SAFETY: a live handle and a valid output.
        self.get(|out: &mut Canonical| unsafe {
            sys::dp_get_canonical(self.raw(), out.as_raw_mut())
        })
    }

    /// As [`set_state`](Self::set_state), from angles and momenta. Set the model first: the
    /// conversion uses it.
    pub fn set_canonical(&mut self, canonical: Canonical) -> Result<()> {
        // SAFETY: a live handle and a valid input.
        self.set(|raw| unsafe { sys::dp_set_canonical(raw, canonical.as_raw()) })
    }

    /// The current time, s.
    pub fn time(&self) -> f64 {
        // SAFETY: a live handle and a valid output.
        self.get(|t| unsafe { sys::dp_get_time(self.raw(), t) })
    }

    /// Sets the clock to `t` (s) and leaves the pendulum where it is.
    pub fn set_time(&mut self, t: f64) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_time(raw, t) })
    }

    /// A snapshot that any platform, any language and any later version can restore.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: with no buffer, it only reports the size.
        let mut size = output(|size| unsafe { sys::dp_save(self.raw(), 0, null_mut(), size) })?;
        let mut bytes = vec![0; size];
        // SAFETY: the buffer has the capacity given.
        enter(None, || unsafe {
            sys::dp_save(self.raw(), size, bytes.as_mut_ptr(), &mut size)
        })?;
        Ok(bytes)
    }

    /// Restores a snapshot; a refused one changes nothing. A snapshot cannot hold code, so first
    /// attach the closures that the saved system had, in the same order. They keep their ids.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        // SAFETY: the buffer has the size given.
        self.set(|raw| unsafe { sys::dp_restore(raw, snapshot.len(), snapshot.as_ptr()) })
    }

    pub(crate) fn raw(&self) -> *const sys::dp_system {
        self.raw
    }

    /// Makes a call that changes the system.
    pub(crate) fn change(
        &mut self,
        call: impl FnOnce(*mut sys::dp_system) -> sys::dp_status,
    ) -> Result<Outcome> {
        enter(Some(self), || call(self.raw))
            // SAFETY: a live handle and a valid output.
            .map_err(|error| error.with_record(|out| unsafe { sys::dp_get_failure(self.raw, out) }))
    }

    /// As `change`, for a call that never stops early.
    pub(crate) fn set(
        &mut self,
        call: impl FnOnce(*mut sys::dp_system) -> sys::dp_status,
    ) -> Result<()> {
        self.change(call).map(drop)
    }

    /// As `output`, for a const call that takes steps and cannot be resumed.
    pub(crate) fn compute<T: Default>(
        &self,
        what: &str,
        call: impl FnOnce(&mut T) -> sys::dp_status,
    ) -> Result<T> {
        let mut value = T::default();
        if enter(None, || call(&mut value))? == Outcome::BudgetSpent {
            let budget = self.option(Setting::Budget);
            let message = format!("budget = {budget}: {what} needs more steps");
            return Err(Error::new(ErrorKind::TooManySteps, message, None));
        }
        Ok(value)
    }

    /// Makes a const call that fails only on a null pointer or an unknown constant.
    pub(crate) fn get<T: Default>(&self, call: impl FnOnce(&mut T) -> sys::dp_status) -> T {
        output(call).expect("reading a system cannot fail")
    }
}

impl Default for System {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for System {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        // SAFETY: two live handles. The pointers that it copies are kept alive just below.
        if let Err(error) = self.set(|raw| unsafe { sys::dp_copy(raw, source.raw) }) {
            panic!("{error}");
        }
        self.closures = source.closures.clone();
    }
}

impl Drop for System {
    fn drop(&mut self) {
        // SAFETY: no call on the handle is running, since it is not borrowed.
        unsafe { sys::dp_destroy(self.raw) };
    }
}

impl fmt::Debug for System {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("System")
            .field("time", &self.time())
            .field("state", &self.state())
            .field("method", &self.method())
            .finish_non_exhaustive()
    }
}
