//! Many carried pendulums, a frame at a time.

use crate::{Batch, Error, Members, Result, State, Surroundings, System, sys};

mirror_struct! {
    /// One member of a crowd. It is all that the member remembers, so a copy of it rolls back.
    Carried = dp_carried {
        /// Its angles and rates.
        state: State,
        /// Its pivot's velocity in the latest frame, along x, m/s.
        pivot_vx: f64,
        /// The same along y, m/s.
        pivot_vy: f64,
    }
}

impl From<State> for Carried {
    fn from(state: State) -> Self {
        Self {
            state,
            ..Self::default()
        }
    }
}

/// A crowd, with what happens to it in one frame. A mutable slice of [`Carried`] converts to it.
#[derive(Debug)]
pub struct Crowd<'a> {
    carried: &'a mut [Carried],
    moves: Option<&'a [[f64; 2]]>,
    members: Members<'a>,
}

impl<'a> Crowd<'a> {
    /// A crowd whose pivots move by `moves` (m), one `[dx, dy]` a member.
    pub fn moving(carried: &'a mut [Carried], moves: &'a [[f64; 2]]) -> Result<Self> {
        if moves.len() != carried.len() {
            let (count, given) = (carried.len(), moves.len());
            return Err(Error::argument(format!(
                "moves must have {count} entries, not {given}"
            )));
        }
        Ok(Self {
            moves: Some(moves),
            ..carried.into()
        })
    }

    /// Gives each member its own value of some [named](System::named) parameters, such as its
    /// torques. `values` has one row of those a member.
    pub fn varying_named(self, names: &'a [&'a str], values: &'a [f64]) -> Result<Self> {
        Ok(Self {
            members: self.members.with_named(names, values)?,
            ..self
        })
    }

    /// Sets the time (s) at which the frame starts, by default 0. Only a formula can tell.
    pub fn starting_at(self, start_time: f64) -> Self {
        Self {
            members: self.members.starting_at(start_time),
            ..self
        }
    }
}

impl<'a, Slice: AsMut<[Carried]> + ?Sized> From<&'a mut Slice> for Crowd<'a> {
    fn from(carried: &'a mut Slice) -> Self {
        let carried = carried.as_mut();
        Self {
            members: Members::without_starts(carried.len()),
            carried,
            moves: None,
        }
    }
}

/// # Crowds
impl System {
    /// [`carry`](Self::carry) for a crowd, in place. It gives each member's `[elbow, tip]`, as
    /// `[x, y]` (m) from its pivot. A member that fails stays as it was.
    pub fn ensemble_carry<'a>(
        &self,
        crowd: impl Into<Crowd<'a>>,
        duration: f64,
    ) -> Result<Batch<[[f64; 2]; 2]>> {
        let Crowd {
            carried,
            moves,
            members,
        } = crowd.into();
        let moves = moves.map_or(std::ptr::null(), |moves| moves.as_ptr().cast());
        // SAFETY: every array has one entry a member, and C does not read the starts.
        self.run(
            members,
            1,
            |members, points: *mut [[f64; 2]; 2], statuses| unsafe {
                let carried = carried.as_mut_ptr().cast();
                sys::dp_ensemble_carry(
                    self.raw(),
                    members,
                    duration,
                    moves,
                    carried,
                    points.cast(),
                    statuses,
                )
            },
        )
    }

    /// [`carry_among`](Self::carry_among) for a crowd, as [`ensemble_carry`](Self::ensemble_carry).
    /// With turns, vary those of `min1`, `max1` and `rest1` that are in use, and add each turn to
    /// them after the frame.
    pub fn ensemble_carry_among<'a>(
        &self,
        crowd: impl Into<Crowd<'a>>,
        duration: f64,
        among: Surroundings<'_>,
    ) -> Result<Batch<[[f64; 2]; 2]>> {
        let Crowd {
            carried,
            moves,
            members,
        } = crowd.into();
        let row_length = among.row_length(carried.len())?;
        // SAFETY: every array is empty, and so NULL, or has the length that C needs.
        self.run(
            members,
            1,
            |members, points: *mut [[f64; 2]; 2], statuses| unsafe {
                sys::dp_ensemble_carry_among(
                    self.raw(),
                    members,
                    duration,
                    or_null(moves.unwrap_or_default()).cast(),
                    or_null(among.turns),
                    row_length,
                    among.surfaces.as_ptr().cast(),
                    carried.as_mut_ptr().cast(),
                    points.cast(),
                    or_null_mut(among.touches).cast(),
                    or_null_mut(among.pivot_impulses).cast(),
                    statuses,
                )
            },
        )
    }
}

fn or_null<T>(slice: &[T]) -> *const T {
    if slice.is_empty() {
        std::ptr::null()
    } else {
        slice.as_ptr()
    }
}

fn or_null_mut<T>(slice: &mut [T]) -> *mut T {
    if slice.is_empty() {
        std::ptr::null_mut()
    } else {
        slice.as_mut_ptr()
    }
}
