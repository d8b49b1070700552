//! Progress and cancelling, for every long call.

use crate::callback::{self, user_pointer};
use crate::{Result, System, sys};
use std::ffi::c_void;
use std::ops::ControlFlow;
use std::ptr::null_mut;
use std::sync::Arc;

/// # Long calls
impl System {
    /// Sets `monitor(done)`, which hears every few milliseconds which share of a long call is done.
    /// `Break` cancels the call with [`Callback`](crate::ErrorKind::Callback). Clones do not get it.
    pub fn set_monitor<F>(&mut self, monitor: F) -> Result<()>
    where
        F: Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    {
        let monitor = Arc::new(monitor);
        let user = user_pointer(&monitor);
        // SAFETY: the user pointer is an `F`, kept alive just below.
        self.set(|raw| unsafe { sys::dp_set_monitor(raw, Some(call_monitor::<F>), user) })?;
        self.monitor = Some(monitor);
        Ok(())
    }

    /// Removes the monitor.
    pub fn remove_monitor(&mut self) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_monitor(raw, None, null_mut()) })?;
        self.monitor = None;
        Ok(())
    }
}

unsafe extern "C" fn call_monitor<F: Fn(f64) -> ControlFlow<()>>(
    done: f64,
    user: *mut c_void,
) -> i32 {
    // SAFETY: C is calling back, with the pointer that `set_monitor` gave it.
    unsafe {
        callback::run(|_| match (*user.cast::<F>())(done) {
            ControlFlow::Break(()) => Err("cancelled".into()),
            ControlFlow::Continue(()) => Ok(()),
        })
    }
}
