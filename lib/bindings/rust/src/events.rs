//! Moments found within the steps.

use crate::callback::{self, Role, output, user_pointer};
use crate::rows::{links_of, seen_by_callback};
use crate::{CallbackError, Link, Result, State, System, sys};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

mirror_enum! {
    /// Which crossings count. The sense is that of increasing time, also in a backward run.
    Direction {
        /// The angle or function decreases.
        Falling = DP_FALLING,
        /// Both senses.
        Either = DP_EITHER,
        /// The angle or function increases.
        Rising = DP_RISING,
    }
}

mirror_enum! {
    /// What an event does, besides calling the listener.
    #[non_exhaustive]
    Action {
        /// The run goes on.
        Continue = DP_CONTINUE,
        /// The call ends at the event, with [`StoppedAtEvent`](crate::Outcome::StoppedAtEvent).
        Stop = DP_STOP,
    }
}

/// Names an event on the system that it was added to, and on that system's clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub(crate) i32);

/// One firing of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The time, s.
    pub t: f64,
    /// The state at that time.
    pub state: State,
    /// The event that fired.
    pub event: EventId,
    /// The link that crossed, or whose joint made contact; `None` for a function event.
    pub link: Option<Link>,
    /// `Rising` or `Falling`; `Either` for a contact event.
    pub direction: Direction,
}

impl Hit {
    fn from_raw(hit: sys::dp_hit) -> Self {
        Self {
            t: hit.t,
            state: State::from_raw(hit.state),
            event: EventId(hit.event),
            link: [Link::First, Link::Second]
                .into_iter()
                .find(|&link| link as i32 == hit.link),
            direction: Direction::from_raw(hit.direction),
        }
    }
}

/// # Events
///
/// A call that advances from t0 to t1 searches (t0, t1]. So an event does not fire at the start,
/// nor again on resuming, nor in a new run that starts from a hit. Events do not alter the steps.
impl System {
    /// Watches for the absolute angle of `link` crossing `angle` (rad) modulo a turn. Every
    /// crossing is found, however many fall in one step.
    pub fn add_angle_event(
        &mut self,
        link: Link,
        angle: f64,
        direction: Direction,
        action: Action,
    ) -> Result<EventId> {
        let mut id = 0;
        // SAFETY: a live handle and a valid output.
        self.set(|raw| unsafe {
            sys::dp_add_angle_event(
                raw,
                link as i32,
                angle,
                direction as i32,
                action as i32,
                &mut id,
            )
        })?;
        Ok(EventId(id))
    }

    /// Watches for either link passing the upright.
    pub fn add_flip_event(&mut self, direction: Direction, action: Action) -> Result<EventId> {
        let mut id = 0;
        // SAFETY: a live handle and a valid output.
        self.set(|raw| unsafe {
            sys::dp_add_flip_event(raw, direction as i32, action as i32, &mut id)
        })?;
        Ok(EventId(id))
    }

    /// Watches for `function(t, state)` changing sign. Two changes closer together than
    /// [`EventResolution`](crate::Setting::EventResolution) can be missed.
    pub fn add_function_event(
        &mut self,
        direction: Direction,
        action: Action,
        function: impl Fn(f64, State) -> f64 + Send + Sync + 'static,
    ) -> Result<EventId> {
        self.add_fallible_function_event(direction, action, move |t, state| Ok(function(t, state)))
    }

    /// As [`add_function_event`](Self::add_function_event). An error ends the running call, and is
    /// the `source` of that call's error.
    pub fn add_fallible_function_event<F>(
        &mut self,
        direction: Direction,
        action: Action,
        function: F,
    ) -> Result<EventId>
    where
        F: Fn(f64, State) -> Result<f64, CallbackError> + Send + Sync + 'static,
    {
        self.add_row_event(direction, action, move |t, row| function(t, links_of(row)))
    }

    /// As [`add_fallible_function_event`](Self::add_fallible_function_event), for a function of a
    /// whole [`row`](Self::row).
    pub fn add_row_event<F>(
        &mut self,
        direction: Direction,
        action: Action,
        function: F,
    ) -> Result<EventId>
    where
        F: Fn(f64, &[f64]) -> Result<f64, CallbackError> + Send + Sync + 'static,
    {
        let function = Arc::new(function);
        let user = user_pointer(&function);
        let mut id = 0;
        // SAFETY: the user pointer is an `F`, kept alive just below.
        self.set(|raw| unsafe {
            sys::dp_add_function_event(
                raw,
                Some(call_event::<F>),
                user,
                direction as i32,
                action as i32,
                &mut id,
            )
        })?;
        self.closures.keep(Role::Event(id), function);
        Ok(EventId(id))
    }

    /// Stops watching for an event.
    pub fn remove_event(&mut self, EventId(id): EventId) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_remove_event(raw, id) })?;
        self.closures.release(Role::Event(id));
        Ok(())
    }

    /// Sets `listener(hit, system)`, which hears of every hit in order of time. `system` is the
    /// one that is running, at the moment of the hit. Clones share the listener, so it is `Fn`:
    /// collect hits through a channel or a `Mutex`.
    pub fn set_listener(
        &mut self,
        listener: impl Fn(Hit, &System) + Send + Sync + 'static,
    ) -> Result<()> {
        self.set_fallible_listener(move |hit, system| {
            listener(hit, system);
            Ok(())
        })
    }

    /// As [`set_listener`](Self::set_listener). An error ends the running call, and is the
    /// `source` of that call's error.
    pub fn set_fallible_listener<F>(&mut self, listener: F) -> Result<()>
    where
        F: Fn(Hit, &System) -> Result<(), CallbackError> + Send + Sync + 'static,
    {
        let listener = Arc::new(listener);
        // SAFETY: the user pointer is an `F`, kept alive just below.
        self.set(|raw| unsafe {
            sys::dp_set_listener(raw, Some(call_listener::<F>), user_pointer(&listener))
        })?;
        self.closures.keep(Role::Listener, listener);
        Ok(())
    }

    /// Removes the listener, if there is one.
    pub fn remove_listener(&mut self) -> Result<()> {
        // SAFETY: a live handle.
        self.set(|raw| unsafe { sys::dp_set_listener(raw, None, null_mut()) })?;
        self.closures.release(Role::Listener);
        Ok(())
    }

    /// The latest hit, if anything has fired.
    pub fn last_hit(&self) -> Option<Hit> {
        // SAFETY: a live handle and a valid output.
        let hit = output(|hit| unsafe { sys::dp_get_hit(self.raw(), hit) });
        hit.ok().map(Hit::from_raw)
    }
}

unsafe extern "C" fn call_event<F>(
    t: f64,
    state: *const sys::dp_state,
    value: *mut f64,
    user: *mut c_void,
) -> i32
where
    F: Fn(f64, &[f64]) -> Result<f64, CallbackError>,
{
    // SAFETY: C passes valid pointers, and the user pointer that came with this function.
    unsafe {
        callback::run(|_| {
            value.write((*user.cast::<F>())(t, seen_by_callback(state))?);
            Ok(())
        })
    }
}

unsafe extern "C" fn call_listener<F>(hit: *const sys::dp_hit, user: *mut c_void) -> i32
where
    F: Fn(Hit, &System) -> Result<(), CallbackError>,
{
    // SAFETY: C passes a valid hit, and the user pointer that came with this function.
    unsafe {
        callback::run(|system| {
            let system = system.expect("events fire only in calls that change a system");
            (*user.cast::<F>())(Hit::from_raw(*hit), system)
        })
    }
}
