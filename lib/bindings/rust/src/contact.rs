//! What happens in joints with dry friction or stops.

use crate::callback::output;
use crate::{Action, EventId, Link, Result, System, sys};

mirror_enum! {
    /// What can happen in a joint.
    #[non_exhaustive]
    ContactKind {
        /// A stop gives it an impulse. The hit's state is that just after.
        Impact = DP_IMPACT,
        /// It comes to be held, by friction or on a stop.
        Stick = DP_STICK,
        /// It starts to move again.
        Release = DP_RELEASE,
    }
}

/// More about the [`Hit`](crate::Hit) of a contact event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What happened.
    pub kind: ContactKind,
    /// The link that hangs from the joint: `First` for the pivot, `Second` for the elbow.
    pub joint: Link,
    /// Whether it happened to the cart on its rail instead. `joint` is then `First`.
    pub on_rail: bool,
    /// Of an impact, toward larger angles of the joint (N m s) or `cart_x` (N s). Otherwise 0.
    pub impulse: f64,
}

/// # Dry friction and stops
///
/// These are parameters, from [`Dry1`](crate::Parameter::Dry1) to
/// [`Restitution`](crate::Parameter::Restitution). Set the stops before the state.
impl System {
    /// Watches for any of `kinds` in a joint or the cart; [`ContactKind::ALL`] hears everything.
    pub fn add_contact_event(&mut self, kinds: &[ContactKind], action: Action) -> Result<EventId> {
        let flags = kinds.iter().fold(0, |flags, &kind| flags | kind as i32);
        let mut id = 0;
        // SAFETY: a live handle and a valid output.
        self.set(|raw| unsafe { sys::dp_add_contact_event(raw, flags, action as i32, &mut id) })?;
        Ok(EventId(id))
    }

    /// Describes the latest hit, if that was of a contact event. A listener may call it.
    pub fn last_contact(&self) -> Option<Contact> {
        // SAFETY: a live handle and a valid output.
        let raw: sys::dp_contact =
            output(|out| unsafe { sys::dp_get_contact(self.raw(), out) }).ok()?;
        Some(Contact {
            kind: ContactKind::from_raw(raw.kind),
            joint: if raw.joint == 2 {
                Link::Second
            } else {
                Link::First
            },
            on_rail: raw.joint == 3,
            impulse: raw.impulse,
        })
    }

    /// The torque (N m) that dry friction and the stops now put on each joint.
    pub fn contact_torques(&self) -> Result<[f64; 2]> {
        // SAFETY: there is room for two torques.
        output(|torques: &mut [f64; 2]| unsafe {
            sys::dp_get_contact_torques(self.raw(), torques.as_mut_ptr())
        })
    }
}
