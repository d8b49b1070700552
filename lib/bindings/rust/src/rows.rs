//! Systems with more than four states: a cart, and a formula's own.

use crate::callback::enter;
use crate::mirror::Mirror;
use crate::{Energy, Formulation, Momentum, Outcome, Result, State, System, sys};

/// A whole state: a [`State`], or an array with a number for each of [`System::state_names`]. A
/// row of any other width than the system's is refused.
pub trait Row: Copy + Sealed {
    /// The number of states.
    const WIDTH: usize = size_of::<Self>() / size_of::<f64>();
}

/// C reads and writes each implementor as plain doubles.
pub trait Sealed {
    fn from_fn(number: impl FnMut(usize) -> f64) -> Self;
}

impl Row for State {}
impl Sealed for State {
    fn from_fn(number: impl FnMut(usize) -> f64) -> Self {
        std::array::from_fn(number).into()
    }
}

impl<const N: usize> Row for [f64; N] {}
impl<const N: usize> Sealed for [f64; N] {
    fn from_fn(number: impl FnMut(usize) -> f64) -> Self {
        std::array::from_fn(number)
    }
}

pub(crate) fn zeros<R: Row>() -> R {
    R::from_fn(|_| 0.0)
}

/// # Safety
/// `state` is what C gave to a force or an event function, which is still running.
pub(crate) unsafe fn seen_by_callback<'a>(state: *const sys::dp_state) -> &'a [f64] {
    // SAFETY: it begins a row that NaN fills up to this length.
    let padded =
        unsafe { std::slice::from_raw_parts(state.cast::<f64>(), sys::DP_MAX_WIDTH as usize) };
    &padded[..4 + padded[4..]
        .iter()
        .take_while(|value| !value.is_nan())
        .count()]
}

pub(crate) fn links_of(row: &[f64]) -> State {
    State::from_fn(|index| row[index])
}

/// What can be measured on a row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observed {
    /// The row in the other formulation.
    pub converted: Vec<f64>,
    /// With any cart's.
    pub energy: Energy,
    /// With any cart's.
    pub momentum: Momentum,
}

/// # More than four states
///
/// A finite [`CartMass`](crate::Parameter::CartMass) adds two states, and each `z' = ...`
/// of the formula adds one. In Hamiltonian variables, momenta stand in place of the rates.
impl System {
    /// theta1, theta2, omega1, omega2; then `cart_x` and `cart_v` with a cart; then the formula's.
    pub fn state_names(&self) -> Vec<String> {
        let name_at = |index| {
            // SAFETY: a live handle and a valid output.
            self.get_text(|name| unsafe { sys::dp_get_state_name(self.raw(), index, name) })
        };
        (0..sys::DP_MAX_WIDTH).map_while(name_at).collect()
    }

    /// The whole current state.
    pub fn row(&self, variables: Formulation) -> Vec<f64> {
        let mut row = vec![0.0; self.state_names().len()];
        // SAFETY: the row has the width given.
        self.get(|_: &mut ()| unsafe {
            sys::dp_get_row(self.raw(), variables as i32, row.len(), row.as_mut_ptr())
        });
        row
    }

    /// As [`set_state`](Self::set_state), from a whole row.
    pub fn set_row(&mut self, variables: Formulation, row: &[f64]) -> Result<()> {
        // SAFETY: the row has the width given.
        self.set(|raw| unsafe { sys::dp_set_row(raw, variables as i32, row.len(), row.as_ptr()) })
    }

    /// As [`sample_into`](Self::sample_into), for whole rows.
    pub fn sample_rows_into<R: Row>(
        &mut self,
        times: &[f64],
        rows: &mut Vec<R>,
    ) -> Result<Outcome> {
        rows.reserve(times.len());
        let spare = rows.spare_capacity_mut().as_mut_ptr().cast();
        let mut filled = 0;
        // SAFETY: there is room for a row at each time.
        let outcome = self.change(|raw| unsafe {
            sys::dp_sample_rows(
                raw,
                times.len(),
                times.as_ptr(),
                R::WIDTH,
                spare,
                &mut filled,
            )
        });
        // SAFETY: the library wrote that many.
        unsafe { rows.set_len(rows.len() + filled) };
        outcome
    }

    /// The energy and momentum of a row, and the row in the other formulation.
    pub fn observe(&self, variables: Formulation, row: &[f64]) -> Result<Observed> {
        let mut found = Observed {
            converted: row.to_vec(),
            energy: Energy::default(),
            momentum: Momentum::default(),
        };
        // SAFETY: both rows have the width given, and there is one of each output.
        enter(None, || unsafe {
            sys::dp_observe_rows(
                self.raw(),
                variables as i32,
                1,
                row.len(),
                row.as_ptr(),
                found.converted.as_mut_ptr(),
                found.energy.as_raw_mut(),
                found.momentum.as_raw_mut(),
            )
        })?;
        Ok(found)
    }

    /// The time derivative of a row at the time `t` (s), with every force.
    pub fn derivative_of_row(
        &self,
        variables: Formulation,
        t: f64,
        row: &[f64],
    ) -> Result<Vec<f64>> {
        let mut derivative = row.to_vec();
        let (input, output) = (row.as_ptr(), derivative.as_mut_ptr());
        // SAFETY: both rows have the width given.
        enter(None, || unsafe {
            sys::dp_derivative_of_row(self.raw(), variables as i32, t, row.len(), input, output)
        })?;
        Ok(derivative)
    }

    /// The matrix `[A B]`. Entry `[i][j]` is the derivative of the rate of state `i`: by each state,
    /// and then by each parameter that is [named](Self::named) in `by`.
    pub fn linearisation_of_row(
        &self,
        variables: Formulation,
        t: f64,
        row: &[f64],
        by: &[&str],
    ) -> Result<Vec<Vec<f64>>> {
        let (by, columns) = (self.ids_of(by)?, row.len() + by.len());
        let mut matrix = vec![0.0; row.len() * columns];
        // SAFETY: the arrays have the lengths given.
        enter(None, || unsafe {
            sys::dp_linearisation_of_row(
                self.raw(),
                variables as i32,
                t,
                row.len(),
                row.as_ptr(),
                by.len(),
                by.as_ptr(),
                matrix.as_mut_ptr(),
            )
        })?;
        Ok(matrix.chunks(columns).map(<[f64]>::to_vec).collect())
    }
}
