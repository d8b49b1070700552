//! Many pendulums at once, across the lanes of the vector unit.

use crate::callback::{self, enter_raw, output};
use crate::error::{Report, check, classify};
use crate::mirror::Mirror;
use crate::rows::zeros;
use crate::{
    Direction, Error, ErrorKind, Link, Outcome, Parameter, Result, Row, State, System, sys,
};
use std::ffi::c_void;
use std::fmt;
use std::ops::ControlFlow;

type Progress<'a> = &'a (dyn Fn(usize) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy, Debug)]
enum Varied<'a> {
    BuiltIn(&'a [Parameter]),
    Named(&'a [&'a str]),
}

/// The members of an ensemble. A slice of [`State`]s converts to it. For a system with more
/// states, see [`of_rows`](Self::of_rows).
#[derive(Clone, Copy)]
pub struct Members<'a, R = State> {
    /// Empty for a crowd, which holds its own states.
    starts: &'a [R],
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
}

impl<'a, R: Row> Members<'a, R> {
    /// Members whose starts are whole [`Row`]s. So is then each state of the results.
    pub fn of_rows(starts: &'a [R]) -> Self {
        Self {
            starts,
            count: starts.len(),
            start_time: 0.0,
            varied: Varied::BuiltIn(&[]),
            values: &[],
            progress: None,
        }
    }

    /// Sets the time (s) at which every member starts, by default 0.
    pub fn starting_at(self, start_time: f64) -> Self {
        Self { start_time, ..self }
    }

    pub(crate) fn without_starts(count: usize) -> Self {
        Self {
            count,
            ..Self::of_rows(&[])
        }
    }

    /// Makes them differ in the parameters with these [names](System::named). `values` has one row
    /// of those a member.
    pub fn with_named(self, names: &'a [&'a str], values: &'a [f64]) -> Result<Self> {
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

impl<R: fmt::Debug> fmt::Debug for Members<'_, R> {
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
        Self::of_rows(starts.as_ref())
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
pub struct Crossing<R = State> {
    /// The time, s.
    pub t: f64,
    /// The state at that time.
    pub state: R,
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
        let mut cause = self.report.cause.unwrap_or_default();
        let reason = match cause.member {
            Some(own) if own == index => cause.text.replacen(&format!("member {index}: "), "", 1),
            _ if cause.text.is_empty() => status,
            _ => format!("{status}; {}", cause.text),
        };
        cause.text = format!("member {index} did not finish: {reason}");
        cause.member.get_or_insert(index);
        Err(Error::caused(ErrorKind::Member, cause, self.report.source))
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
    pub fn ensemble_advance<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        duration: f64,
    ) -> Result<Batch<R>> {
        // SAFETY: there is one end and one status a member.
        self.run_rows(
            members.into(),
            1,
            |members, ends: *mut R, statuses| unsafe {
                sys::dp_ensemble_advance(self.raw(), members, duration, ends.cast(), statuses)
            },
        )
    }

    /// One row of states a member, at `times` (s), which lead away from the start time. States that
    /// a member does not reach are NaN.
    pub fn ensemble_sample<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        times: &[f64],
    ) -> Result<Batch<R>> {
        // SAFETY: there is one row of samples and one status a member.
        self.run_rows(
            members.into(),
            times.len(),
            |members, rows: *mut R, statuses| unsafe {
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
    pub fn ensemble_first_flip<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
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
    pub fn ensemble_section<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        link: Link,
        angle: f64,
        direction: Direction,
        duration: f64,
        capacity: usize,
    ) -> Result<Batch<Vec<Crossing<R>>>> {
        let members = members.into();
        let mut times: Vec<f64> = members.rows(capacity);
        // SAFETY: there is one row of times, one of states and one status a member.
        let batch = self.run_rows(
            members,
            capacity,
            |members, states: *mut R, statuses| unsafe {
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

    /// A stroboscopic section: each member at the end of `count` periods, after `skip` in which it
    /// settles. `periods` has one time (s) a member. States that a member does not reach are NaN.
    pub fn ensemble_strobe<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        periods: &[f64],
        skip: usize,
        count: usize,
    ) -> Result<Batch<R>> {
        let members = members.into();
        check_table("periods", members.count, 1, periods.len())?;
        // SAFETY: there is one period, one row of states and one status a member.
        self.run_rows(members, count, |members, rows: *mut R, statuses| unsafe {
            sys::dp_ensemble_strobe(
                self.raw(),
                members,
                periods.as_ptr(),
                skip,
                count,
                rows.cast(),
                statuses,
            )
        })
    }

    /// Each member's start, moved onto any stop that it is past by at most `rounding` times the size
    /// of its angles. Use `f32::EPSILON` for states that were stored as `f32`, or infinity for all.
    pub fn ensemble_confine<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        rounding: f64,
    ) -> Result<Vec<R>> {
        // SAFETY: there is one state a member.
        self.run_rows(members.into(), 1, |members, states: *mut R, _| unsafe {
            sys::dp_ensemble_confine(self.raw(), members, rounding, states.cast())
        })?
        .complete()
    }

    /// Each member's indicators of chaos over a positive `duration` (s); NaN if it failed. It
    /// refuses what [`ensemble_sensitivities`](Self::ensemble_sensitivities) does.
    pub fn ensemble_indicators<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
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
    pub(crate) fn run<T: Default + Clone, R: Row>(
        &self,
        members: Members<'_, R>,
        row_length: usize,
        call: impl FnOnce(*const sys::dp_members, *mut T, *mut sys::dp_status) -> sys::dp_status,
    ) -> Result<Batch<T>> {
        self.run_into(members, members.rows(row_length), call)
    }

    /// As `run`, with room for `count` states a member.
    pub(crate) fn run_rows<R: Row>(
        &self,
        members: Members<'_, R>,
        count: usize,
        call: impl FnOnce(*const sys::dp_members, *mut R, *mut sys::dp_status) -> sys::dp_status,
    ) -> Result<Batch<R>> {
        self.run_into(
            members,
            vec![zeros(); members.count.saturating_mul(count)],
            call,
        )
    }

    fn run_into<T, R: Row>(
        &self,
        members: Members<'_, R>,
        mut values: Vec<T>,
        call: impl FnOnce(*const sys::dp_members, *mut T, *mut sys::dp_status) -> sys::dp_status,
    ) -> Result<Batch<T>> {
        const { assert!(R::WIDTH >= 4, "a row has at least four numbers") };
        let varied = match members.varied {
            Varied::BuiltIn(parameters) => parameters.iter().map(|&id| id as i32).collect(),
            Varied::Named(names) => self.ids_of(names)?,
        };
        let raw = sys::dp_members {
            size: size_of::<sys::dp_members>(),
            count: members.count,
            starts: members.starts.as_ptr().cast(),
            varied_count: varied.len(),
            varied: varied.as_ptr(),
            values: members.values.as_ptr(),
            progress: members.progress.and(Some(call_progress)),
            user: std::ptr::from_ref(&members.progress).cast_mut().cast(),
            start_time: members.start_time,
            width: i32::try_from(R::WIDTH).unwrap_or(i32::MAX),
            reserved: 0,
        };
        let mut statuses = vec![sys::DP_OK; members.count];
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
