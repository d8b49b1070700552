//! Periodic orbits and their families.

use crate::callback::enter;
use crate::mirror::Mirror;
use crate::{ErrorKind, Outcome, Result, State, System, sys};
use std::array::from_fn;

/// A periodic orbit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// A point on it, at the system's time.
    pub state: State,
    /// The period, s.
    pub period: f64,
    /// The total energy at that point, J.
    pub energy: f64,
    /// In a family, the value of the parameter or energy that is followed.
    pub value: f64,
    /// The whole turns that each link makes in a period.
    pub turns: [i32; 2],
    /// The state-transition matrix over a period, in angles and rates.
    pub monodromy: [[f64; 4]; 4],
    /// Its eigenvalues, largest first, as `[real, imaginary]`.
    pub multipliers: [[f64; 2]; 4],
    /// Whether no multiplier lies outside the unit circle.
    pub stable: bool,
    /// In a family, whether the stability changes at this orbit.
    pub bifurcates: bool,
}

impl Orbit {
    fn from_raw(raw: &sys::dp_orbit) -> Self {
        Self {
            state: State::from_raw(raw.state),
            period: raw.period,
            energy: raw.energy,
            value: raw.value,
            turns: raw.turns.map(|turns| turns as i32),
            monodromy: from_fn(|i| from_fn(|j| raw.monodromy[4 * i + j])),
            multipliers: raw.multipliers,
            stable: raw.stable != 0,
            bifurcates: raw.bifurcates != 0,
        }
    }

    fn to_raw(self) -> sys::dp_orbit {
        sys::dp_orbit {
            // SAFETY: a state has the layout of C's.
            state: unsafe { *self.state.as_raw() },
            period: self.period,
            energy: self.energy,
            value: self.value,
            turns: self.turns.map(f64::from),
            monodromy: from_fn(|n| self.monodromy[n / 4][n % 4]),
            multipliers: self.multipliers,
            stable: self.stable.into(),
            bifurcates: self.bifurcates.into(),
        }
    }
}

/// Why a family was followed no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FamilyEnd {
    /// It reached the limit.
    Limit,
    /// It has as many orbits as were allowed.
    Capacity,
    /// It ends before the limit.
    NoSolution,
}

/// The orbits of a family, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Family {
    /// The first is the start.
    pub orbits: Vec<Orbit>,
    /// Why there are no more.
    pub end: FamilyEnd,
}

/// # Periodic orbits
impl System {
    /// The periodic orbit near `guess`, whose period is about `period` (s); under a drive, exactly
    /// that. [`NoSolution`](ErrorKind::NoSolution) if none is found.
    ///
    /// A system that conserves energy gives the orbit at `energy` (J), by default the guess's; any
    /// other needs `None`. `turns` come from the guess's own motion by default.
    pub fn find_orbit(
        &self,
        guess: State,
        period: f64,
        energy: Option<f64>,
        turns: Option<[i32; 2]>,
    ) -> Result<Orbit> {
        let energy = energy.unwrap_or(f64::NAN);
        let turns = turns.map(|turns| turns.map(f64::from));
        let turns = turns
            .as_ref()
            .map_or(std::ptr::null(), |turns| turns.as_ptr());
        // SAFETY: a live handle, valid inputs and a valid output.
        self.compute("the search for an orbit", |orbit| unsafe {
            sys::dp_find_orbit(self.raw(), guess.as_raw(), period, energy, turns, orbit)
        })
        .map(|raw| Orbit::from_raw(&raw))
    }

    /// Follows the family of `start` round any folds, until `by` reaches `limit`: `"energy"`, or the
    /// [name](Self::named) of a parameter. Orbits lie at most about `step` apart in it, and one more
    /// marks each change of stability. There are `capacity` at most.
    pub fn follow_orbit(
        &self,
        start: &Orbit,
        by: &str,
        limit: f64,
        step: f64,
        capacity: usize,
    ) -> Result<Family> {
        let by = if by == "energy" {
            sys::DP_BY_ENERGY
        } else {
            self.id_of(by)?
        };
        let mut found = vec![sys::dp_orbit::default(); capacity];
        let mut count = 0;
        // SAFETY: there is room for `capacity` orbits.
        let outcome = enter(None, || unsafe {
            sys::dp_follow_orbit(
                self.raw(),
                &start.to_raw(),
                by,
                limit,
                step,
                capacity,
                found.as_mut_ptr(),
                &mut count,
            )
        });
        let end = match outcome {
            Ok(Outcome::BudgetSpent) => FamilyEnd::Capacity,
            Ok(_) => FamilyEnd::Limit,
            Err(error) if error.kind() == ErrorKind::NoSolution && count > 0 => {
                FamilyEnd::NoSolution
            }
            Err(error) => return Err(error),
        };
        Ok(Family {
            orbits: found[..count].iter().map(Orbit::from_raw).collect(),
            end,
        })
    }
}
