//! Keeps closures alive while C points to them, and carries their failures across C.
//!
//! The library calls back on the thread that called it. So each call puts a `Frame` on its own
//! stack, and a callback leaves its panic or error there. Nothing is stored with the closure,
//! which clones and threads may share.

use crate::error::{Cause, Report, check};
use crate::{CallbackError, Error, Outcome, Result, System, sys};
use std::any::Any;
use std::cell::Cell;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// What a closure is attached as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Force(i32),
    Event(i32),
    Listener,
    Integrator,
}

/// The closures that a handle points to. `dp_copy` and `dp_lyapunov_create` copy those pointers,
/// so the new handle's owner takes a clone of this, which allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct Closures(Arc<Vec<(Role, Arc<dyn Send + Sync>)>>);

impl Closures {
    pub fn keep(&mut self, role: Role, closure: Arc<dyn Send + Sync>) {
        let list = Arc::make_mut(&mut self.0);
        // Store first: dropping the old closure runs the user's code, which may panic.
        match list.iter_mut().find(|(other, _)| *other == role) {
            Some(entry) => drop(std::mem::replace(&mut entry.1, closure)),
            None => list.push((role, closure)),
        }
    }

    pub fn release(&mut self, role: Role) {
        if let Some(index) = self.0.iter().position(|(other, _)| *other == role) {
            Arc::make_mut(&mut self.0).remove(index);
        }
    }
}

/// The user pointer that stands for `closure` in C.
pub(crate) fn user_pointer<F>(closure: &Arc<F>) -> *mut c_void {
    Arc::as_ptr(closure).cast_mut().cast()
}

/// One running call into the library.
#[derive(Default)]
struct Frame {
    system: Option<*const System>,
    panicked: Cell<bool>,
    panic: Cell<Option<Box<dyn Any + Send>>>,
    error: Cell<Option<CallbackError>>,
    cause: Cell<Option<Cause>>,
}

thread_local! {
    static INNERMOST: Cell<*const Frame> = const { Cell::new(std::ptr::null()) };
}

/// Runs `call`, which enters C and must not panic. Resumes a callback's panic, or returns the
/// status with what the callbacks said.
pub(crate) fn enter_raw(
    system: Option<&System>,
    call: impl FnOnce() -> sys::dp_status,
) -> (sys::dp_status, Report) {
    let frame = Frame {
        system: system.map(std::ptr::from_ref),
        ..Frame::default()
    };
    let outer = INNERMOST.replace(&frame);
    let status = call();
    INNERMOST.set(outer);
    if let Some(payload) = frame.panic.take() {
        resume_unwind(payload);
    }
    let (cause, source) = (frame.cause.take(), frame.error.take());
    (status, Report { cause, source })
}

/// As `enter_raw`, with the status as a `Result`.
pub(crate) fn enter(
    system: Option<&System>,
    call: impl FnOnce() -> sys::dp_status,
) -> Result<Outcome> {
    let (status, report) = enter_raw(system, call);
    check(status, report)
}

/// As `enter`, for a call that fills in one value.
pub(crate) fn output<T: Default>(call: impl FnOnce(&mut T) -> sys::dp_status) -> Result<T> {
    let mut value = T::default();
    enter(None, || call(&mut value))?;
    Ok(value)
}

/// Runs the user's code for C, and gives the code that C expects. `body` gets the system that is
/// being changed, if there is one.
///
/// # Safety
/// C is calling back, from within `enter`.
pub(crate) unsafe fn run(body: impl FnOnce(Option<&System>) -> Result<(), CallbackError>) -> i32 {
    // SAFETY: the frame and its system outlive the call that is running.
    let (frame, system) = unsafe {
        let frame = &*INNERMOST.get();
        (frame, frame.system.map(|system| &*system))
    };
    // An ensemble goes on to its other members, but the user's code must not outlive its panic.
    if frame.panicked.get() {
        return sys::DP_ERROR_CALLBACK;
    }
    let attempt = AssertUnwindSafe(|| match body(system) {
        Ok(()) => sys::DP_OK,
        Err(error) => {
            frame.error.set(frame.error.take().or(Some(error)));
            sys::DP_ERROR_CALLBACK
        }
    });
    catch_unwind(attempt).unwrap_or_else(|payload| {
        frame.panicked.set(true);
        frame.panic.set(Some(payload));
        sys::DP_ERROR_CALLBACK
    })
}

/// Every system's reporter.
pub(crate) unsafe extern "C" fn note_cause(
    failure: *const sys::dp_failure,
    _user: *mut c_void,
) -> i32 {
    // SAFETY: C passes a record, from within `enter`.
    let (frame, failure) = unsafe { (&*INNERMOST.get(), &*failure) };
    frame.cause.set(Some(failure.into()));
    sys::DP_OK
}

/// An integrator that passes on a force's failure should not bury the force's own error.
pub(crate) fn innermost_cause(error: CallbackError) -> CallbackError {
    use std::error::Error as _;
    match error.downcast::<Error>() {
        Ok(error) if error.source().is_some() => error.into_source().expect("it has a source"),
        Ok(error) => error,
        Err(other) => other,
    }
}
