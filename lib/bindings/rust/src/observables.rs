//! Energy, momentum, Cartesian motion and the energy ledger.

use crate::callback::output;
use crate::mirror::Mirror;
use crate::{Result, State, System, sys};

mirror_struct! {
    /// Energies, J. The only potential is gravity's: wind and motors count as work.
    Energy = dp_energy {
        /// T.
        kinetic: f64,
        /// V, zero at the pivot's height.
        potential: f64,
        /// T + V.
        total: f64,
        /// T − V.
        lagrangian: f64,
        /// The total less the lowest V, with full precision for tiny swings.
        above_rest: f64,
    }
}

mirror_struct! {
    /// The momentum of both links together.
    Momentum = dp_momentum {
        /// About the pivot, kg m²/s. It equals p1 + p2.
        angular: f64,
        /// Along x, kg m/s.
        linear_x: f64,
        /// Along y, kg m/s.
        linear_y: f64,
    }
}

mirror_struct! {
    /// A moving point, relative to the pivot.
    Point = dp_point {
        /// To the right, m.
        x: f64,
        /// Upward, m.
        y: f64,
        /// Rate of `x`, m/s.
        vx: f64,
        /// Rate of `y`, m/s.
        vy: f64,
    }
}

mirror_struct! {
    /// The joints and centres of mass.
    Points = dp_points {
        /// The far end of link 1.
        elbow: Point,
        /// The far end of link 2.
        tip: Point,
        /// Link 1's centre of mass.
        centre1: Point,
        /// Link 2's centre of mass.
        centre2: Point,
    }
}

mirror_struct! {
    /// Where the energy variation came from, J. The other fields add up to `variation`.
    Ledger = dp_ledger {
        /// As [`System::energy_variation`].
        variation: f64,
        /// Work of drag, joint friction and the damping factor.
        dissipation: f64,
        /// Work of wind, motor torques and the pivot's acceleration.
        drive: f64,
        /// Work of force closures.
        callbacks: f64,
        /// Jumps from impulses, and from parameters changed mid-run.
        edits: f64,
        /// What is left: the numerical error.
        error: f64,
    }
}

/// # Observables
impl System {
    /// The current energies.
    pub fn energy(&self) -> Energy {
        // SAFETY: a live handle and a valid output.
        self.get(|out: &mut Energy| unsafe { sys::dp_get_energy(self.raw(), out.as_raw_mut()) })
    }

    /// The current momentum.
    pub fn momentum(&self) -> Momentum {
        // SAFETY: a live handle and a valid output.
        self.get(|out: &mut Momentum| unsafe { sys::dp_get_momentum(self.raw(), out.as_raw_mut()) })
    }

    /// The current positions and velocities.
    pub fn points(&self) -> Points {
        // SAFETY: a live handle and a valid output.
        self.get(|out: &mut Points| unsafe { sys::dp_get_points(self.raw(), out.as_raw_mut()) })
    }

    /// The energies at each state.
    pub fn energy_of(&self, states: &[State]) -> Result<Vec<Energy>> {
        self.evaluate(sys::dp_energy_of, states)
    }

    /// The momentum at each state.
    pub fn momentum_of(&self, states: &[State]) -> Result<Vec<Momentum>> {
        self.evaluate(sys::dp_momentum_of, states)
    }

    /// The positions and velocities at each state.
    pub fn points_of(&self, states: &[State]) -> Result<Vec<Points>> {
        self.evaluate(sys::dp_points_of, states)
    }

    /// The change of total energy since the motion started, J.
    pub fn energy_variation(&self) -> f64 {
        // SAFETY: a live handle and a valid output.
        self.get(|variation| unsafe { sys::dp_get_energy_variation(self.raw(), variation) })
    }

    /// Switches the ledger on or off, the default. Switching it on starts the energy variation
    /// from zero. It costs time, and makes extra calls to force closures.
    pub fn set_ledger(&mut self, enabled: bool) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_ledger(raw, enabled.into()) })
    }

    /// The ledger up to the current time. [`Unsupported`](crate::ErrorKind::Unsupported) while it
    /// is off.
    pub fn ledger(&self) -> Result<Ledger> {
        // SAFETY: a live handle and a valid output.
        output(|out: &mut Ledger| unsafe { sys::dp_get_ledger(self.raw(), out.as_raw_mut()) })
    }
}
