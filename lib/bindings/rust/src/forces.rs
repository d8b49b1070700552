//! Forces of your own.

use crate::callback::{self, Role, user_pointer};
use crate::rows::{links_of, seen_by_callback};
use crate::{CallbackError, Result, State, System, sys};
use std::ffi::c_void;
use std::sync::Arc;

mirror_struct! {
    /// What one force applies. It arrives with no force or torque, and with `at1` and `at2` on the
    /// centres of mass; set the fields that you need.
    Load = dp_load {
        /// Generalised torque on `theta1`: a couple on link 1 alone, N m.
        q1: f64,
        /// Generalised torque on `theta2`. An elbow motor u is `q1 = -u`, `q2 = u`.
        q2: f64,
        /// Force on link 1 along x, N.
        fx1: f64,
        /// Force on link 1 along y, N.
        fy1: f64,
        /// Force on link 2 along x, N.
        fx2: f64,
        /// Force on link 2 along y, N.
        fy2: f64,
        /// Where link 1's force acts: its distance along the link from the pivot, m.
        at1: f64,
        /// Where link 2's force acts: its distance along the link from the elbow, m.
        at2: f64,
    }
}

/// Names a force on the system that it was added to, and on that system's clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ForceId(i32);

/// # Forces of your own
///
/// The built-in forces are [`Parameter`](crate::Parameter)s, and are faster.
impl System {
    /// Attaches `force(t, state, load)`; the loads of all forces add up.
    ///
    /// It is called at trial states and out of time order, so it should depend on its arguments,
    /// and on data that changes only between calls. It is `Fn` and `Sync` because clones and
    /// `&self` methods may call it from several threads at once.
    pub fn add_force(
        &mut self,
        force: impl Fn(f64, State, &mut Load) + Send + Sync + 'static,
    ) -> Result<ForceId> {
        self.add_fallible_force(move |t, state, load| {
            force(t, state, load);
            Ok(())
        })
    }

    /// As [`add_force`](Self::add_force). An error ends the running call, and is the `source` of
    /// that call's error.
    pub fn add_fallible_force<F>(&mut self, force: F) -> Result<ForceId>
    where
        F: Fn(f64, State, &mut Load) -> Result<(), CallbackError> + Send + Sync + 'static,
    {
        self.add_row_force(move |t, row, load| force(t, links_of(row), load))
    }

    /// As [`add_fallible_force`](Self::add_fallible_force), for one that reads a whole
    /// [`row`](Self::row).
    pub fn add_row_force<F>(&mut self, force: F) -> Result<ForceId>
    where
        F: Fn(f64, &[f64], &mut Load) -> Result<(), CallbackError> + Send + Sync + 'static,
    {
        let force = Arc::new(force);
        let mut id = 0;
        // SAFETY: the user pointer is an `F`, kept alive just below.
        self.set(|raw| unsafe {
            sys::dp_add_force(raw, Some(call_force::<F>), user_pointer(&force), &mut id)
        })?;
        self.closures.keep(Role::Force(id), force);
        Ok(ForceId(id))
    }

    /// Detaches a force.
    pub fn remove_force(&mut self, ForceId(id): ForceId) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_remove_force(raw, id) })?;
        self.closures.release(Role::Force(id));
        Ok(())
    }
}

unsafe extern "C" fn call_force<F>(
    t: f64,
    state: *const sys::dp_state,
    load: *mut sys::dp_load,
    user: *mut c_void,
) -> i32
where
    F: Fn(f64, &[f64], &mut Load) -> Result<(), CallbackError>,
{
    // SAFETY: C passes valid structs, and the user pointer that came with this function.
    unsafe { callback::run(|_| (*user.cast::<F>())(t, seen_by_callback(state), &mut *load.cast())) }
}
