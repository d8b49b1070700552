//! Touching the pendulum, and carrying it about.

use crate::callback::{enter, output};
use crate::mirror::Mirror;
use crate::{ErrorKind, Link, Outcome, Result, State, System, sys};

mirror_struct! {
    /// The forces that the joints carry, N.
    Reactions = dp_reactions {
        /// On link 1 from the pivot, along x.
        pivot_x: f64,
        /// On link 1 from the pivot, along y.
        pivot_y: f64,
        /// On link 2 from link 1, along x.
        elbow_x: f64,
        /// On link 2 from link 1, along y.
        elbow_y: f64,
    }
}

/// The poses, at rest, that put the tip at a point. Each angle is within half a turn of the
/// current one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TipPoses {
    /// In the first, `theta2 - theta1` is from 0 to π modulo a turn; in the second, from −π to 0.
    Reached([State; 2]),
    /// The point is out of reach, and this pose comes nearest.
    Nearest(State),
}

/// # Interaction
impl System {
    /// Strikes `link` with the impulse `[x, y]` (N s), at the distance `at` (m) along it from its
    /// own joint. The rates jump; the angles stay.
    pub fn apply_impulse(&mut self, link: Link, at: f64, [x, y]: [f64; 2]) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_apply_impulse(raw, link as i32, at, x, y) })
    }

    /// One frame of a carried pendulum: moves the pivot by `[dx, dy]` (m) over a positive
    /// `duration` (s), applies the jolt of its change of velocity, and advances. To teleport, leave
    /// that part out of the displacement.
    pub fn carry(&mut self, [dx, dy]: [f64; 2], duration: f64) -> Result<Outcome> {
        // SAFETY: a live handle.
        self.change(|raw| unsafe { sys::dp_carry(raw, dx, dy, duration) })
    }

    /// The poses that put the tip at `[x, y]` (m).
    pub fn solve_tip(&self, [x, y]: [f64; 2]) -> Result<TipPoses> {
        let mut poses = [State::default(); 2];
        // SAFETY: there is room for two states.
        let solve = || unsafe { sys::dp_solve_tip(self.raw(), x, y, poses.as_mut_ptr().cast()) };
        match enter(None, solve) {
            Ok(_) => Ok(TipPoses::Reached(poses)),
            Err(error) if error.kind() == ErrorKind::NoSolution => Ok(TipPoses::Nearest(poses[0])),
            Err(error) => Err(error),
        }
    }

    /// The current joint forces, with every force counted.
    pub fn reactions(&self) -> Result<Reactions> {
        // SAFETY: a live handle and a valid output.
        output(|out: &mut Reactions| unsafe { sys::dp_get_reactions(self.raw(), out.as_raw_mut()) })
    }
}
