//! Carrying a pendulum among the walls and floors of a game.

use crate::{Error, Link, Outcome, Result, System, sys};

/// The most surfaces that one pendulum takes in one frame.
pub const MAX_SURFACES: usize = sys::DP_MAX_SURFACES as usize;

/// A plane, with everything behind it solid. It stops the elbow and the tip.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Surface(sys::dp_surface);

impl Surface {
    /// Stops nothing. It pads a member's row in a crowd.
    pub const NONE: Self = {
        let mut none = Self::new([0.0; 2], [0.0; 2]);
        none.0.link = sys::DP_NO_LINK;
        none
    };

    /// Through `point` (m, from the pivot at the frame's start), with a `normal` into the open. It
    /// is still, dead and slippery.
    pub const fn new([x, y]: [f64; 2], [normal_x, normal_y]: [f64; 2]) -> Self {
        Self(sys::dp_surface {
            x,
            y,
            normal_x,
            normal_y,
            vx: 0.0,
            vy: 0.0,
            restitution: 0.0,
            friction: 0.0,
            radius: 0.0,
            at: 0.0,
            link: sys::DP_BOTH_ENDS,
            reserved: 0,
        })
    }

    /// Sets its velocity through the world, m/s.
    pub const fn moving(self, [vx, vy]: [f64; 2]) -> Self {
        Self(sys::dp_surface { vx, vy, ..self.0 })
    }

    /// Sets the share of an impact's impulse that it gives back, from 0 to 1.
    pub const fn with_restitution(self, restitution: f64) -> Self {
        Self(sys::dp_surface {
            restitution,
            ..self.0
        })
    }

    /// Sets Coulomb's coefficient.
    pub const fn with_friction(self, friction: f64) -> Self {
        Self(sys::dp_surface { friction, ..self.0 })
    }

    /// Makes each place that it stops a ball of this radius, m.
    pub const fn with_radius(self, radius: f64) -> Self {
        Self(sys::dp_surface { radius, ..self.0 })
    }

    /// Makes it stop only the place `at` (m) along `link`, from that link's joint.
    pub const fn stopping(self, link: Link, at: f64) -> Self {
        let link = link as i32;
        Self(sys::dp_surface { at, link, ..self.0 })
    }
}

mirror_struct! {
    /// What one surface did to one link in a frame. It is all zeros if they did not touch.
    Touch = dp_touch {
        /// Where they touched along x, from the pivot at the frame's start, m.
        x: f64,
        /// The same along y, m.
        y: f64,
        /// On the link along x, N s. The surface's body takes the opposite.
        impulse_x: f64,
        /// The same along y, N s.
        impulse_y: f64,
        /// Of the hardest impact, along the normal, m/s. 0 if it only lay or slid.
        speed: f64,
        /// How far the place is still inside at the frame's end, m.
        depth: f64,
    }
}

/// The outcome of a frame among surfaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Whether it reached its end.
    pub outcome: Outcome,
    /// What the pendulum gave to whatever carries it, along x and y, N s.
    pub pivot_impulse: [f64; 2],
    touches: [[Touch; 2]; MAX_SURFACES],
}

impl Frame {
    /// The touches that happened, each with its surface's index and its link.
    pub fn touches(&self) -> impl Iterator<Item = (usize, Link, Touch)> {
        let pairs = self.touches.into_iter().enumerate();
        pairs
            .flat_map(|(index, [upper, lower])| {
                [(index, Link::First, upper), (index, Link::Second, lower)]
            })
            .filter(|(_, _, touch)| *touch != Touch::default())
    }
}

/// What a crowd meets in one frame, and room for what it does. Any slice may be empty.
#[derive(Debug, Default)]
pub struct Surroundings<'a> {
    /// A row of equally many for each member.
    pub surfaces: &'a [Surface],
    /// How far each member's torso turns, rad.
    pub turns: &'a [f64],
    /// Receives, for each surface, its touch with link 1 and with link 2.
    pub touches: &'a mut [[Touch; 2]],
    /// Receives each member's impulse on its pivot, N s.
    pub pivot_impulses: &'a mut [[f64; 2]],
}

impl Surroundings<'_> {
    /// The number of surfaces that each of `count` members has.
    pub(crate) fn row_length(&self, count: usize) -> Result<usize> {
        let length = self.surfaces.len() / count.max(1);
        for (name, given, needed) in [
            ("surfaces", self.surfaces.len(), count * length),
            ("turns", self.turns.len(), count),
            ("touches", self.touches.len(), self.surfaces.len()),
            ("pivot_impulses", self.pivot_impulses.len(), count),
        ] {
            if given != 0 && given != needed {
                return Err(Error::argument(format!(
                    "{name} has {given} entries, which does not suit {count} members"
                )));
            }
        }
        Ok(length)
    }
}

/// # Surfaces
impl System {
    /// [`carry`](Self::carry) among `surfaces`, while the torso that holds the pivot turns by
    /// `turn` (rad) with the first joint's stops, spring and friction.
    pub fn carry_among(
        &mut self,
        [dx, dy]: [f64; 2],
        turn: f64,
        duration: f64,
        surfaces: &[Surface],
    ) -> Result<Frame> {
        let mut touches = [[Touch::default(); 2]; MAX_SURFACES];
        let mut pivot_impulse = [0.0; 2];
        // SAFETY: C refuses more surfaces than there is room for in `touches`.
        let outcome = self.change(|raw| unsafe {
            sys::dp_carry_among(
                raw,
                dx,
                dy,
                turn,
                duration,
                surfaces.len(),
                surfaces.as_ptr().cast(),
                touches.as_mut_ptr().cast(),
                pivot_impulse.as_mut_ptr(),
            )
        })?;
        Ok(Frame {
            outcome,
            pivot_impulse,
            touches,
        })
    }
}
