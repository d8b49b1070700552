//! Statuses, as `Result`s.

use crate::{mirror::text, sys};
use std::ffi::CStr;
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
    cause: Box<Cause>,
    source: Option<CallbackError>,
}

/// A `dp_failure`.
#[derive(Debug, Default)]
pub(crate) struct Cause {
    pub text: String,
    pub field: Option<String>,
    pub member: Option<usize>,
    pub time: Option<f64>,
    pub place: Option<(usize, usize)>,
}

impl From<&sys::dp_failure> for Cause {
    fn from(raw: &sys::dp_failure) -> Self {
        // SAFETY: both arrays hold C strings.
        let read = |text| unsafe { CStr::from_ptr(text) }.to_string_lossy();
        let [text, field] = [raw.text.as_ptr(), raw.field.as_ptr()]
            .map(read)
            .map(String::from);
        Self {
            text,
            field: (!field.is_empty()).then_some(field),
            member: raw.member.try_into().ok(),
            time: (!raw.t.is_nan()).then_some(raw.t),
            place: (raw.line > 0).then_some((raw.line as usize, raw.column as usize)),
        }
    }
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The parameter, option, state variable or argument that is at fault, such as `"m2"`.
    pub fn field(&self) -> Option<&str> {
        self.cause.field.as_deref()
    }

    /// The index of the ensemble's member that the other details are about.
    pub fn member(&self) -> Option<usize> {
        self.cause.member
    }

    /// The time (s) at which the motion failed.
    pub fn time(&self) -> Option<f64> {
        self.cause.time
    }

    /// The line and column in the formula, counting from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.cause.place
    }

    /// The error that a callback returned, if one caused this failure.
    pub fn into_source(self) -> Option<CallbackError> {
        self.source
    }

    pub(crate) fn new(kind: ErrorKind, text: String, source: Option<CallbackError>) -> Self {
        Self::caused(
            kind,
            Cause {
                text,
                ..Cause::default()
            },
            source,
        )
    }

    pub(crate) fn caused(kind: ErrorKind, cause: Cause, source: Option<CallbackError>) -> Self {
        Self {
            kind,
            cause: Box::new(cause),
            source,
        }
    }

    pub(crate) fn argument(message: String) -> Self {
        Self::new(ErrorKind::Argument, message, None)
    }

    /// Names the arguments of a call that has no handle, and so no message.
    pub(crate) fn about(mut self, arguments: fmt::Arguments<'_>) -> Self {
        self.cause.text = format!("{arguments}: {}", self.cause.text);
        self
    }

    /// Replaces the general text of the status with the record that `read` fills in.
    pub(crate) fn with_record(mut self, read: impl FnOnce(&mut sys::dp_failure) -> i32) -> Self {
        let mut record = sys::dp_failure::default();
        read(&mut record);
        *self.cause = Cause::from(&record);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause.text)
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
    pub cause: Option<Cause>,
    /// The first error that the user's code gave.
    pub source: Option<CallbackError>,
}

pub(crate) fn check(status: sys::dp_status, report: Report) -> Result<Outcome> {
    classify(status).map_err(|kind| match report.cause {
        Some(cause) => Error::caused(kind, cause, report.source),
        None => Error::new(kind, kind.to_string(), report.source),
    })
}
