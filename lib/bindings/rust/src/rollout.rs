//! Ensembles for control and learning: inputs that change along the way, and exact derivatives.

use crate::callback::enter;
use crate::ensemble::{check_table, row};
use crate::rows::zeros;
use crate::{Batch, Error, Members, Result, Row, State, System, sys};
use std::array::from_fn;

/// Inputs that are held between knots.
#[derive(Clone, Copy, Debug)]
pub struct Schedule<'a> {
    /// The times (s), in order. The first replaces the members' start time.
    pub knots: &'a [f64],
    /// The [names](System::named) of the parameters that are inputs. None may be varied too.
    pub inputs: &'a [&'a str],
    /// For each member, one row of those inputs an interval.
    pub values: &'a [f64],
}

impl Schedule<'_> {
    fn intervals(&self) -> usize {
        self.knots.len().saturating_sub(1)
    }

    /// Lends C's form of the schedule, once `values` is known to suit the members.
    fn with_raw<T>(
        &self,
        system: &System,
        members: &Members<'_, impl Row>,
        call: impl FnOnce(&sys::dp_schedule) -> Result<T>,
    ) -> Result<T> {
        let rows = members.count().saturating_mul(self.intervals());
        check_table(
            "the schedule's values",
            rows,
            self.inputs.len(),
            self.values.len(),
        )?;
        let inputs = system.ids_of(self.inputs)?;
        call(&sys::dp_schedule {
            size: size_of::<sys::dp_schedule>(),
            knot_count: self.knots.len(),
            knots: self.knots.as_ptr(),
            input_count: inputs.len(),
            inputs: inputs.as_ptr(),
            values: self.values.as_ptr(),
        })
    }
}

/// A series of matrices with a row for each state, each stored row by row.
#[derive(Clone, Debug, PartialEq)]
struct Matrices {
    entries: Vec<f64>,
    height: usize,
    width: usize,
}

impl Matrices {
    fn of_member<R: Row>(table: &[f64], member: usize, count: usize, width: usize) -> Self {
        Self {
            entries: row(table, count * R::WIDTH * width, member).to_vec(),
            height: R::WIDTH,
            width,
        }
    }

    fn row(&self, matrix: usize, index: usize) -> &[f64] {
        row(&self.entries, self.width, self.height * matrix + index)
    }
}

/// One member's samples, with their derivatives.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensitivities<R = State> {
    states: Vec<R>,
    matrices: Matrices,
}

impl<R: Row> Sensitivities<R> {
    /// The state at each time.
    pub fn states(&self) -> &[R] {
        &self.states
    }

    /// The derivative of `states()[sample]` by `by[index]`. Panics if either is out of range.
    pub fn derivative(&self, sample: usize, index: usize) -> R {
        R::from_fn(|i| self.matrices.row(sample, i)[index])
    }
}

/// One member's rollout, with A and B of every interval.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearisedRollout<R = State> {
    states: Vec<R>,
    matrices: Matrices,
}

/// The total derivatives of a cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradient<R = State> {
    /// By the start.
    pub start: R,
    /// One row an interval, by each of `by` as it stands there. For a parameter that is the same
    /// throughout, add up its column.
    pub parameters: Vec<f64>,
}

impl LinearisedRollout {
    /// Entry `[i][j]` is `d(end[i]) / d(start[j])` over an interval. Panics past the last one.
    pub fn a(&self, interval: usize) -> [[f64; 4]; 4] {
        from_fn(|i| from_fn(|j| self.matrices.row(interval, i)[j]))
    }

    /// Entry `[i][j]` is `d(end[i]) / d(by[j])` over an interval. Panics past the last one.
    pub fn b(&self, interval: usize) -> [&[f64]; 4] {
        from_fn(|i| &self.matrices.row(interval, i)[4..])
    }
}

impl<R: Row> LinearisedRollout<R> {
    /// The state at each knot.
    pub fn states(&self) -> &[R] {
        &self.states
    }

    /// One row of `[A B]`: the derivatives of `end[index]` over an interval, by each number of its
    /// start and then by each of `by`. Panics if either is out of range.
    pub fn slopes(&self, interval: usize, index: usize) -> &[f64] {
        assert!(index < R::WIDTH, "there is no state {index}");
        self.matrices.row(interval, index)
    }

    /// The chain rule. `by_states` has the derivatives of a cost by each of `states()`.
    pub fn backpropagate(&self, by_states: &[R]) -> Result<Gradient<R>> {
        let (knots, by_count) = (self.states.len(), self.matrices.width - R::WIDTH);
        if by_states.len() != knots {
            let given = by_states.len();
            return Err(Error::argument(format!(
                "by_states must have {knots} entries, not {given}"
            )));
        }
        let mut start: R = zeros();
        let mut parameters = vec![0.0; knots.saturating_sub(1) * by_count];
        // SAFETY: the arrays have the lengths that one member with these counts needs.
        enter(None, || unsafe {
            sys::dp_backpropagate_rows(
                1,
                knots,
                R::WIDTH,
                by_count,
                self.matrices.entries.as_ptr(),
                by_states.as_ptr().cast(),
                std::ptr::from_mut(&mut start).cast(),
                parameters.as_mut_ptr(),
            )
        })?;
        Ok(Gradient { start, parameters })
    }
}

/// # Rollouts and derivatives
///
/// A member has the same bits alone and in any batch. Derivatives are exact, also through sticking,
/// impacts and a formula's switches; force closures and a damping factor are refused for them.
impl System {
    /// Takes each member through its own inputs, and gives one row of states a member: one at each
    /// knot, beginning with its start. States that a member does not reach are NaN.
    pub fn ensemble_rollout<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        schedule: Schedule<'_>,
    ) -> Result<Batch<R>> {
        let members = members.into();
        schedule.with_raw(self, &members, |raw| {
            // SAFETY: there is one row of states and one status a member.
            self.run_rows(
                members,
                raw.knot_count,
                |members, states: *mut R, statuses| unsafe {
                    sys::dp_ensemble_rollout(self.raw(), members, raw, states.cast(), statuses)
                },
            )
        })
    }

    /// As [`ensemble_sample`](Self::ensemble_sample), with the derivatives by each of `by`: the
    /// [name](Self::named) of a parameter, or one of the [`state_names`](Self::state_names) for the
    /// start.
    pub fn ensemble_sensitivities<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        times: &[f64],
        by: &[&str],
    ) -> Result<Batch<Sensitivities<R>>> {
        let members = members.into();
        let states = self.state_names();
        let id_of = |&name| match states.iter().position(|state| state == name) {
            Some(index) => Ok(sys::DP_BY_STATE + index as i32),
            None => self.id_of(name),
        };
        let by: Vec<_> = by.iter().map(id_of).collect::<Result<_>>()?;
        let count = times.len();
        let mut table: Vec<f64> = members.rows(count.saturating_mul(R::WIDTH * by.len()));
        // SAFETY: there is one row of samples, one of matrices and one status a member.
        let batch = self.run_rows(members, count, |members, states: *mut R, statuses| unsafe {
            sys::dp_ensemble_sensitivities(
                self.raw(),
                members,
                count,
                times.as_ptr(),
                by.len(),
                by.as_ptr(),
                states.cast(),
                table.as_mut_ptr(),
                statuses,
            )
        })?;
        Ok(batch.by_member(|member, states| Sensitivities {
            states: row(states, count, member).to_vec(),
            matrices: Matrices::of_member::<R>(&table, member, count, by.len()),
        }))
    }

    /// As [`ensemble_rollout`](Self::ensemble_rollout), with the derivatives of every interval's end
    /// by its start, and by the parameters [named](Self::named) in `by`: usually the inputs.
    pub fn ensemble_linearise<'a, R: Row + 'a>(
        &self,
        members: impl Into<Members<'a, R>>,
        schedule: Schedule<'_>,
        by: &[&str],
    ) -> Result<Batch<LinearisedRollout<R>>> {
        let members = members.into();
        let by = self.ids_of(by)?;
        let (knots, intervals, width) = (
            schedule.knots.len(),
            schedule.intervals(),
            R::WIDTH + by.len(),
        );
        let mut table: Vec<f64> = members.rows(intervals.saturating_mul(R::WIDTH * width));
        let batch = schedule.with_raw(self, &members, |raw| {
            // SAFETY: there is one row of states, one of matrices and one status a member.
            self.run_rows(members, knots, |members, states: *mut R, statuses| unsafe {
                sys::dp_ensemble_linearise(
                    self.raw(),
                    members,
                    raw,
                    by.len(),
                    by.as_ptr(),
                    states.cast(),
                    table.as_mut_ptr(),
                    statuses,
                )
            })
        })?;
        Ok(batch.by_member(|member, states| LinearisedRollout {
            states: row(states, knots, member).to_vec(),
            matrices: Matrices::of_member::<R>(&table, member, intervals, width),
        }))
    }
}
