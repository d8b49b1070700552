//! The double pendulum: fast, accurate, and the same bits on every machine.
//!
//! ```
//! let mut pendulum = dpend::System::new();
//! pendulum.advance_to(10.0)?;
//! println!("{}", pendulum.state().theta1);
//! # Ok::<(), dpend::Error>(())
//! ```
//!
//! Start at [`System`]. x points right, y up, and the pivot is the origin. Both angles are
//! absolute, in radians, counter-clockwise from hanging straight down. Any consistent units work;
//! the documentation names the SI ones.

#[macro_use]
mod mirror;

mod allocator;
mod callback;
mod chaos;
mod contact;
mod control;
mod crowd;
mod ensemble;
mod error;
mod events;
mod forces;
mod formula;
mod integrator;
mod interaction;
mod model;
mod monitor;
mod observables;
mod orbits;
mod parameter;
mod rollout;
mod rows;
mod stepping;
mod surfaces;
#[allow(clippy::undocumented_unsafe_blocks)]
pub mod sys;
mod system;

pub use chaos::{Lyapunov, SectionBox, Spectrum, Transition, Verdict};
pub use contact::{Contact, ContactKind};
pub use control::{
    Convention, Equilibrium, Linearisation, Modes, inertia_about_centre, inertia_about_joint,
};
pub use crowd::{Carried, Crowd};
pub use ensemble::{Batch, Crossing, Indicators, Members};
pub use error::{CallbackError, Error, ErrorKind, Outcome, Result};
pub use events::{Action, Direction, EventId, Hit};
pub use forces::{ForceId, Load};
pub use integrator::{Attempt, Control, Integrator, Variables};
pub use interaction::{Reactions, TipPoses};
pub use model::{Formulation, Link, ParameterInfo, Shape};
pub use observables::{Energy, Ledger, Momentum, Point, Points};
pub use orbits::{Family, FamilyEnd, Orbit};
pub use parameter::Parameter;
pub use rollout::{Gradient, LinearisedRollout, Schedule, Sensitivities};
pub use rows::{Observed, Row};
pub use stepping::{Counter, Method, Setting};
pub use surfaces::{Frame, MAX_SURFACES, Surface, Surroundings, Touch};
pub use system::{Canonical, State, System};

/// The version of the C library in this crate, such as "1.2.0".
pub fn version() -> &'static str {
    // SAFETY: the string is static.
    unsafe { mirror::text(sys::dp_version()) }
}
