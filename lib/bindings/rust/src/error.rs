//! Statuses, as `Result`s.

use crate::{mirror::text, sys};
use std::ffi::{CStr, c_char};
use std::{error, fmt};

/// The result of a call. A failed call leaves the last good state.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error that a callback returns. It comes back as the `source` of the call's [`Error`].
pub type CallbackError = Box<dyn error::Error + Send + Sync>;

mirror_enum! {
    /// How a call that advances time ended. After an early stop,
    /// [`resume`](crate::System::resume) goes on.
    #[non_exhaustive]
    Outcome {
        /// It reached the time asked for.
        Done = DP_OK,
        /// An event with [`Action::Stop`](crate::Action::Stop) fired.
        StoppedAtEvent = DP_STOPPED_AT_EVENT,
        /// It took as many steps as [`Setting::Budget`](crate::Setting::Budget) allows.
        BudgetSpent = DP_BUDGET_SPENT,
    }
}

mirror_enum! {
    /// The kinds of failure.
    #[non_exhaustive]
    ErrorKind {
        /// A required pointer is null.
        Null = DP_ERROR_NULL,
        /// A setting, id, time or other argument is out of range.
        Argument = DP_ERROR_ARGUMENT,
        /// A model parameter is invalid.
        Parameter = DP_ERROR_PARAMETER,
        /// An angle, rate or momentum is not finite, or too large.
        State = DP_ERROR_STATE,
        /// Memory ran out.
        Memory = DP_ERROR_MEMORY,
        /// The list of forces or events is full.
        Capacity = DP_ERROR_CAPACITY,
        /// The request conflicts with the method, model or CPU.
        Unsupported = DP_ERROR_UNSUPPORTED,
        /// A callback tried to change the system that called it.
        Busy = DP_ERROR_BUSY,
        /// A callback failed, or gave a value that is not finite.
        Callback = DP_ERROR_CALLBACK,
        /// The fixed step cannot resolve the motion.
        StepTooLong = DP_ERROR_STEP_TOO_LONG,
        /// The motion is too stiff or fast for the time asked for.
        TooManySteps = DP_ERROR_TOO_MANY_STEPS,
        /// The motion left the range of numbers that is supported.
        Diverged = DP_ERROR_DIVERGED,
        /// No state meets the request.
        NoSolution = DP_ERROR_NO_SOLUTION,
        /// A snapshot is truncated, corrupt or too new.
        Snapshot = DP_ERROR_SNAPSHOT,
        /// Some members of an ensemble did not finish.
        Member = DP_ERROR_MEMBER,
        /// A formula cannot be read, or has no value at this state.
        Formula = DP_ERROR_FORMULA,
    }
}

/// A failure, with the library's message.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<CallbackError>,
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The error that a callback returned, if one caused this failure.
    pub fn into_source(self) -> Option<CallbackError> {
        self.source
    }

    pub(crate) fn new(kind: ErrorKind, message: String, source: Option<CallbackError>) -> Self {
        Self {
            kind,
            message,
            source,
        }
    }

    pub(crate) fn argument(message: String) -> Self {
        Self::new(ErrorKind::Argument, message, None)
    }

    /// Names the arguments of a call that has no handle, and so no message.
    pub(crate) fn about(mut self, arguments: fmt::Arguments<'_>) -> Self {
        self.message = format!("{arguments}: {}", self.message);
        self
    }

    /// Replaces the general text of the status with one that names the cause.
    ///
    /// # Safety
    /// `message` is a C string.
    pub(crate) unsafe fn with_message(mut self, message: *const c_char) -> Self {
        // SAFETY: as the caller promises.
        self.message = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(status_text(*self as i32))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(status_text(*self as i32))
    }
}

fn status_text(status: sys::dp_status) -> &'static str {
    // SAFETY: every status has a static text.
    unsafe { text(sys::dp_status_text(status)) }
}

pub(crate) fn classify(status: sys::dp_status) -> Result<Outcome, ErrorKind> {
    if status < 0 {
        Err(ErrorKind::from_raw(status))
    } else {
        Ok(Outcome::from_raw(status))
    }
}

/// What C's callbacks said while a call ran.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// Why a const call failed.
    pub cause: Option<String>,
    /// The first error that the user's code gave.
    pub source: Option<CallbackError>,
}

pub(crate) fn check(status: sys::dp_status, report: Report) -> Result<Outcome> {
    classify(status).map_err(|kind| {
        let message = report.cause.unwrap_or_else(|| kind.to_string());
        Error::new(kind, message, report.source)
    })
}
