//! Many pendulums at once, across the lanes of the vector unit.

use crate::callback::{self, enter_raw, output};
use crate::error::{Report, check, classify};
use crate::mirror::Mirror;
use crate::{Error, ErrorKind, Outcome, Parameter, Result, State, System, sys};
use std::ffi::c_void;
use std::fmt;
use std::ops::ControlFlow;

type Progress<'a> = &'a (dyn Fn(usize) -> ControlFlow<()> + Sync);

/// The members of an ensemble. A slice of starts converts to it.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    starts: &'a [State],
    varied: &'a [Parameter],
    values: &'a [f64],
    progress: Option<Progress<'a>>,
}

impl<'a> Members<'a> {
    /// Members that also differ in the parameters `varied`. `values` has one row of those a start.
    pub fn varying(
        starts: &'a [State],
        varied: &'a [Parameter],
        values: &'a [f64],
    ) -> Result<Self> {
        if starts.len().checked_mul(varied.len()) != Some(values.len()) {
            let (rows, columns, given) = (starts.len(), varied.len(), values.len());
            let message =
                format!("values must have {rows} rows of {columns}, but has {given} entries");
            return Err(Error::new(ErrorKind::Argument, message, None));
        }
        Ok(Self {
            starts,
            varied,
            values,
            progress: None,
        })
    }

    /// Calls `progress(finished)` every few milliseconds of work. `Break` cancels the call, and the
    /// unfinished members fail with [`ErrorKind::Callback`].
    pub fn with_progress(self, progress: &'a (impl Fn(usize) -> ControlFlow<()> + Sync)) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }
}

impl fmt::Debug for Members<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Members")
            .field("starts", &self.starts)
            .field("varied", &self.varied)
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}

impl<'a, Starts: AsRef<[State]> + ?Sized> From<&'a Starts> for Members<'a> {
    fn from(starts: &'a Starts) -> Self {
        Self {
            starts: starts.as_ref(),
            varied: &[],
            values: &[],
            progress: None,
        }
    }
}

/// The results of an ensemble, some of whose members may have failed or spent their budget.
#[derive(Debug)]
#[must_use = "some members may have failed"]
pub struct Batch<T> {
    values: Vec<T>,
    statuses: Vec<sys::dp_status>,
    report: Report,
}

impl<T> Batch<T> {
    /// The values if every member finished, or else an error that names the first that did not.
    pub fn complete(self) -> Result<Vec<T>> {
        let Some(index) = self
            .statuses
            .iter()
            .position(|&status| status != sys::DP_OK)
        else {
            return Ok(self.values);
        };
        let status = match classify(self.statuses[index]) {
            Ok(outcome) => outcome.to_string(),
            Err(kind) => kind.to_string(),
        };
        // The library explains the member that failed soonest, which may be a later one.
        let cause = match self.report.cause {
            Some(cause) => match cause.strip_prefix(&format!("member {index}: ")) {
                Some(own) => own.to_owned(),
                None => format!("{status}; {cause}"),
            },
            None => status,
        };
        let message = format!("member {index} did not finish: {cause}");
        Err(Error::new(ErrorKind::Member, message, self.report.source))
    }

    /// The values of all members, finished or not.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// How each member ended.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = Result<Outcome, ErrorKind>> {
        self.statuses.iter().map(|&status| classify(status))
    }
}

/// # Ensembles
///
/// Each member gets the same bits as a clone that is given the member's parameters, time 0 and the
/// member's start. The calls start no threads. To use more cores, give each thread a chunk of the
/// starts and the same `&System`.
impl System {
    /// The state of each member after `duration` (s, of either sign). A member that does not get
    /// there keeps its start.
    pub fn ensemble_advance<'a>(
        &self,
        members: impl Into<Members<'a>>,
        duration: f64,
    ) -> Result<Batch<State>> {
        // SAFETY: there is one end and one status a member.
        run(
            members.into(),
            1,
            |members, ends: *mut State, statuses| unsafe {
                sys::dp_ensemble_advance(self.raw(), members, duration, ends.cast(), statuses)
            },
        )
    }

    /// One row of states a member, at `times` (s), which lead away from 0. States that a member
    /// does not reach are NaN.
    pub fn ensemble_sample<'a>(
        &self,
        members: impl Into<Members<'a>>,
        times: &[f64],
    ) -> Result<Batch<State>> {
        // SAFETY: there is one row of samples and one status a member.
        run(
            members.into(),
            times.len(),
            |members, rows: *mut State, statuses| unsafe {
                sys::dp_ensemble_sample(
                    self.raw(),
                    members,
                    times.len(),
                    times.as_ptr(),
                    rows.cast(),
                    statuses,
                )
            },
        )
    }

    /// The time (s) of each member's first flip within `duration` (s, of either sign): infinity if
    /// it has none, and NaN if it failed.
    pub fn ensemble_first_flip<'a>(
        &self,
        members: impl Into<Members<'a>>,
        duration: f64,
    ) -> Result<Batch<f64>> {
        // SAFETY: there is one time and one status a member.
        run(members.into(), 1, |members, times, statuses| unsafe {
            sys::dp_ensemble_first_flip(self.raw(), members, duration, times, statuses)
        })
    }

    /// False if `state` lacks the energy ever to bring a link upright. With motor torques or force
    /// closures there is no such bound, and it is true.
    pub fn can_flip(&self, state: State) -> Result<bool> {
        // SAFETY: a live handle, a valid input and a valid output.
        output(|possible| unsafe { sys::dp_can_flip(self.raw(), state.as_raw(), possible) })
            .map(|possible: i32| possible != 0)
    }
}

/// Makes an ensemble call, with room for `row_length` values and one status a member.
fn run<T: Default + Clone>(
    members: Members<'_>,
    row_length: usize,
    call: impl FnOnce(&sys::dp_members, *mut T, *mut sys::dp_status) -> sys::dp_status,
) -> Result<Batch<T>> {
    let count = members.starts.len();
    let raw = sys::dp_members {
        size: size_of::<sys::dp_members>(),
        count,
        starts: members.starts.as_ptr().cast(),
        varied_count: members.varied.len(),
        varied: members.varied.as_ptr().cast(),
        values: members.values.as_ptr(),
        progress: members.progress.and(Some(call_progress)),
        user: std::ptr::from_ref(&members.progress).cast_mut().cast(),
    };
    // A length that overflows saturates, and `vec!` refuses it.
    let mut values = vec![T::default(); count.saturating_mul(row_length)];
    let mut statuses = vec![sys::DP_OK; count];
    let (status, report) = enter_raw(None, || {
        call(&raw, values.as_mut_ptr(), statuses.as_mut_ptr())
    });
    // These leave a status for each member.
    if status < 0 && !matches!(status, sys::DP_ERROR_MEMBER | sys::DP_ERROR_CALLBACK) {
        return Err(check(status, report).expect_err("a negative status is an error"));
    }
    Ok(Batch {
        values,
        statuses,
        report,
    })
}

unsafe extern "C" fn call_progress(finished: usize, user: *mut c_void) -> i32 {
    // SAFETY: C is calling back, with the pointer that `run` gave it.
    unsafe {
        callback::run(|_| match *user.cast::<Option<Progress>>() {
            Some(progress) if progress(finished).is_break() => Err("cancelled".into()),
            _ => Ok(()),
        })
    }
}
