//! Many pendulums at once, across the lanes of the vector unit.

use crate::callback::{self, enter_raw, output};
use crate::error::{Report, check, classify};
use crate::mirror::Mirror;
use crate::{Direction, Error, ErrorKind, Link, Outcome, Parameter, Result, State, System, sys};
use std::ffi::c_void;
use std::fmt;
use std::ops::ControlFlow;

type Progress<'a> = &'a (dyn Fn(usize) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy, Debug)]
enum Varied<'a> {
    BuiltIn(&'a [Parameter]),
    Named(&'a [&'a str]),
}

/// The members of an ensemble. A slice of starts converts to it.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Empty for a crowd, which holds its own states.
    starts: &'a [State],
    count: usize,
    varied: Varied<'a>,
    values: &'a [f64],
    start_time: f64,
    progress: Option<Progress<'a>>,
}

impl<'a> Members<'a> {
    /// Members that also differ in the parameters `varied`. `values` has one row of those a start.
    pub fn varying(
        starts: &'a [State],
        varied: &'a [Parameter],
        values: &'a [f64],
    ) -> Result<Self> {
        check_table("values", starts.len(), varied.len(), values.len())?;
        Ok(Self {
            varied: Varied::BuiltIn(varied),
            values,
            ..starts.into()
        })
    }

    /// As [`varying`](Self::varying), by [name](System::named), so also for a formula's parameters.
    pub fn varying_named(
        starts: &'a [State],
        names: &'a [&'a str],
        values: &'a [f64],
    ) -> Result<Self> {
        Self::from(starts).with_named(names, values)
    }

    /// Sets the time (s) at which every member starts, by default 0.
    pub fn starting_at(self, start_time: f64) -> Self {
        Self { start_time, ..self }
    }

    pub(crate) fn without_starts(count: usize) -> Self {
        Self {
            count,
            ..Self::from(&[])
        }
    }

    pub(crate) fn with_named(self, names: &'a [&'a str], values: &'a [f64]) -> Result<Self> {
        check_table("values", self.count, names.len(), values.len())?;
        Ok(Self {
            varied: Varied::Named(names),
            values,
            ..self
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Room for a row of results a member. A length that overflows saturates, and `vec!` refuses it.
    pub(crate) fn rows<T: Default + Clone>(&self, row_length: usize) -> Vec<T> {
        vec![T::default(); self.count.saturating_mul(row_length)]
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
            .field("start_time", &self.start_time)
            .finish_non_exhaustive()
    }
}

impl<'a, Starts: AsRef<[State]> + ?Sized> From<&'a Starts> for Members<'a> {
    fn from(starts: &'a Starts) -> Self {
        let starts = starts.as_ref();
        Self {
            starts,
            count: starts.len(),
            start_time: 0.0,
            varied: Varied::BuiltIn(&[]),
            values: &[],
            progress: None,
        }
    }
}

pub(crate) fn check_table(what: &str, rows: usize, columns: usize, given: usize) -> Result<()> {
    if rows.checked_mul(columns) == Some(given) {
        return Ok(());
    }
    Err(Error::argument(format!(
        "{what} must have {rows} rows of {columns}, but has {given} entries"
    )))
}

/// A member's row of a table, which may have no columns.
pub(crate) fn row<T>(table: &[T], row_length: usize, member: usize) -> &[T] {
    &table[member * row_length..][..row_length]
}

mirror_struct! {
    /// How fast a small displacement of a member's start grew.
    Indicators = dp_indicators {
        /// The largest finite-time Lyapunov exponent, 1/s.
        exponent: f64,
        /// The mean MEGNO. It tends to 2 or less on a regular orbit, and grows on a chaotic one.
        megno: f64,
    }
}

/// One crossing of a section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// The time, s.
    pub t: f64,
    /// The state at that time.
    pub state: State,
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

    /// Replaces the values with one a member, made from its index and the old values.
    pub(crate) fn by_member<U>(self, make: impl Fn(usize, &[T]) -> U) -> Batch<U> {
        Batch {
            values: (0..self.statuses.len())
                .map(|member| make(member, &self.values))
                .collect(),
            statuses: self.statuses,
            report: self.report,
        }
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
/// Each member gets the same bits as a clone that is given the member's parameters, the start time
/// and the member's start. The calls start no threads. To use more cores, give each thread a chunk
/// of the starts and the same `&System`.
impl System {
    /// The state of each member after `duration` (s, of either sign). A member that does not get
    /// there keeps its start.
    pub fn ensemble_advance<'a>(
        &self,
        members: impl Into<Members<'a>>,
        duration: f64,
    ) -> Result<Batch<State>> {
        // SAFETY: there is one end and one status a member.
        self.run(
            members.into(),
            1,
            |members, ends: *mut State, statuses| unsafe {
                sys::dp_ensemble_advance(self.raw(), members, duration, ends.cast(), statuses)
            },
        )
    }

    /// One row of states a member, at `times` (s), which lead away from the start time. States that
    /// a member does not reach are NaN.
    pub fn ensemble_sample<'a>(
        &self,
        members: impl Into<Members<'a>>,
        times: &[f64],
    ) -> Result<Batch<State>> {
        // SAFETY: there is one row of samples and one status a member.
        self.run(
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
        self.run(members.into(), 1, |members, times, statuses| unsafe {
            sys::dp_ensemble_first_flip(self.raw(), members, duration, times, statuses)
        })
    }

    /// Each member's first crossings, `capacity` at most, within `duration` (s, of either sign), of
    /// the section that `link`, `angle` and `direction` describe in
    /// [`add_angle_event`](Self::add_angle_event).
    pub fn ensemble_section<'a>(
        &self,
        members: impl Into<Members<'a>>,
        link: Link,
        angle: f64,
        direction: Direction,
        duration: f64,
        capacity: usize,
    ) -> Result<Batch<Vec<Crossing>>> {
        let members = members.into();
        let mut times: Vec<f64> = members.rows(capacity);
        // SAFETY: there is one row of times, one of states and one status a member.
        let batch = self.run(
            members,
            capacity,
            |members, states: *mut State, statuses| unsafe {
                sys::dp_ensemble_section(
                    self.raw(),
                    members,
                    link as i32,
                    angle,
                    direction as i32,
                    duration,
                    capacity,
                    times.as_mut_ptr(),
                    states.cast(),
                    statuses,
                )
            },
        )?;
        Ok(batch.by_member(|member, states| {
            std::iter::zip(row(&times, capacity, member), row(states, capacity, member))
                .take_while(|(t, _)| !t.is_nan())
                .map(|(&t, &state)| Crossing { t, state })
                .collect()
        }))
    }

    /// Each member's indicators of chaos over a positive `duration` (s); NaN if it failed. It
    /// refuses what [`ensemble_sensitivities`](Self::ensemble_sensitivities) does.
    pub fn ensemble_indicators<'a>(
        &self,
        members: impl Into<Members<'a>>,
        duration: f64,
    ) -> Result<Batch<Indicators>> {
        // SAFETY: there is one result and one status a member.
        self.run(
            members.into(),
            1,
            |members, found: *mut Indicators, statuses| unsafe {
                sys::dp_ensemble_indicators(self.raw(), members, duration, found.cast(), statuses)
            },
        )
    }

    /// False if `state` lacks the energy ever to bring a link upright. With motor torques, a formula
    /// or force closures there is no such bound, and it is true.
    pub fn can_flip(&self, state: State) -> Result<bool> {
        // SAFETY: a live handle, a valid input and a valid output.
        output(|possible| unsafe { sys::dp_can_flip(self.raw(), state.as_raw(), possible) })
            .map(|possible: i32| possible != 0)
    }

    /// Makes an ensemble call, with room for `row_length` values and one status a member.
    pub(crate) fn run<T: Default + Clone>(
        &self,
        members: Members<'_>,
        row_length: usize,
        call: impl FnOnce(*const sys::dp_members, *mut T, *mut sys::dp_status) -> sys::dp_status,
    ) -> Result<Batch<T>> {
        let varied = match members.varied {
            Varied::BuiltIn(parameters) => parameters.iter().map(|&id| id as i32).collect(),
            Varied::Named(names) => self.ids_of(names)?,
        };
        let grown = sys::dp_members_1_1 {
            size: size_of::<sys::dp_members_1_1>(),
            count: members.count,
            starts: members.starts.as_ptr().cast(),
            varied_count: varied.len(),
            varied: varied.as_ptr(),
            values: members.values.as_ptr(),
            progress: members.progress.and(Some(call_progress)),
            user: std::ptr::from_ref(&members.progress).cast_mut().cast(),
            start_time: members.start_time,
        };
        let mut values = members.rows(row_length);
        let mut statuses = vec![sys::DP_OK; members.count];
        let (status, report) = enter_raw(None, || {
            call(
                (&raw const grown).cast(),
                values.as_mut_ptr(),
                statuses.as_mut_ptr(),
            )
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
