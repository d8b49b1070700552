//! Panics and errors reach the caller intact, from every kind of closure and call.

use crate::integrators::midpoint;
use dpend::*;
use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, mpsc};
use std::{fmt, thread};

#[derive(Debug, PartialEq)]
struct Mishap(i32);

impl fmt::Display for Mishap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "mishap {}", self.0)
    }
}

impl std::error::Error for Mishap {}

fn panic_of<T: fmt::Debug>(call: impl FnOnce() -> T) -> Mishap {
    *catch_unwind(AssertUnwindSafe(call))
        .unwrap_err()
        .downcast()
        .unwrap()
}

fn source_of(error: Error) -> Mishap {
    *error.into_source().unwrap().downcast().unwrap()
}

type Trouble = fn() -> Result<(), CallbackError>;

/// A system for each place where the user's code runs. Each meets `trouble` after 1 s.
fn troubled(trouble: Trouble) -> Result<[System; 5]> {
    let late = move |t| if t > 1.0 { trouble() } else { Ok(()) };
    let mut systems: [System; 5] = Default::default();
    let [force, event, listener, method, force_in_method] = &mut systems;
    force.add_fallible_force(move |t, _, _| late(t))?;
    event.add_fallible_function_event(Direction::Either, Action::Stop, move |t, _| {
        late(t).map(|()| 1.0)
    })?;
    listener.add_angle_event(Link::First, 0.0, Direction::Either, Action::Continue)?;
    listener.set_fallible_listener(move |hit, _| late(hit.t))?;
    method.set_integrator(move |attempt: &mut Attempt| {
        late(attempt.t()).and_then(|()| midpoint(attempt))
    })?;
    force_in_method.clone_from(force);
    force_in_method.set_integrator(midpoint)?;
    Ok(systems)
}

fn assert_usable(mut system: System) -> Result<()> {
    assert!(system.time() > 0.5 && system.time() < 3.0, "{system:?}");
    assert!(system.energy_variation().abs() < 1e-2);
    system.set_time(0.0)?;
    assert_eq!(system.advance_to(0.5)?, Outcome::Done);
    Ok(())
}

#[test]
fn a_panic_resumes_with_its_payload() -> Result<()> {
    for mut system in troubled(|| panic_any(Mishap(7)))? {
        assert_eq!(panic_of(|| system.advance_to(10.0)), Mishap(7));
        assert_usable(system)?;
    }
    Ok(())
}

#[test]
fn an_error_comes_back_as_the_source() -> Result<()> {
    for mut system in troubled(|| Err(Mishap(8).into()))? {
        let error = system.advance_to(10.0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Callback);
        assert_eq!(source_of(error), Mishap(8));
        assert_usable(system)?;
    }
    Ok(())
}

#[test]
fn a_panic_resumes_from_every_shared_call() -> Result<()> {
    let mut system = System::new();
    system.add_force(|_, _, _| panic_any(Mishap(1)))?;
    let (state, form) = (system.state(), Formulation::Lagrangian);
    let panics = [
        panic_of(|| system.derivative_of(form, 0.0, state.into())),
        panic_of(|| system.jacobian_of(form, 0.0, state.into())),
        panic_of(|| system.transition(form, 1.0)),
        panic_of(|| system.bias_of(0.0, state)),
        panic_of(|| system.inverse_dynamics_of(0.0, state, [0.0; 2])),
        panic_of(|| system.linearisation_of(0.0, state, [0.0; 2])),
        panic_of(|| system.reactions()),
        panic_of(|| system.ensemble_advance(&[state], 1.0)),
        panic_of(|| system.ensemble_sample(&[state], &[1.0])),
        panic_of(|| system.ensemble_first_flip(&[state], 1.0)),
        panic_of(|| Lyapunov::new(&system)?.advance_to(1.0)),
    ];
    assert!(panics.iter().all(|panic| *panic == Mishap(1)));
    Ok(())
}

#[test]
fn no_closure_runs_after_a_panic() -> Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let mut system = System::new();
    system.add_force(|_, _, _| panic_any(Mishap(CALLS.fetch_add(1, SeqCst) as i32)))?;
    assert_eq!(
        panic_of(|| system.ensemble_advance(&[system.state(); 9], 1.0)),
        Mishap(0)
    );
    assert_eq!(CALLS.load(SeqCst), 1);
    Ok(())
}

#[test]
fn each_thread_gets_its_own_panic() -> Result<()> {
    let all_inside = Barrier::new(4);
    let mut system = System::new();
    system.add_force(move |t, _, _| {
        all_inside.wait();
        panic_any(Mishap(t as i32))
    })?;
    thread::scope(|scope| {
        for index in 0..4 {
            let system = &system;
            let bias = move || system.bias_of(index.into(), State::default());
            scope.spawn(move || assert_eq!(panic_of(bias), Mishap(index)));
        }
    });
    Ok(())
}

#[test]
fn a_failure_handled_inside_a_closure_stays_there() -> Result<()> {
    let mut inner = System::new();
    inner.add_force(|_, _, _| panic_any(Mishap(2)))?;
    let first = AtomicBool::new(true);
    let mut outer = System::new();
    outer.add_force(move |_, _, _| {
        if first.swap(false, SeqCst) {
            assert_eq!(panic_of(|| inner.reactions()), Mishap(2));
        }
    })?;
    assert_eq!(outer.advance_to(0.1)?, Outcome::Done);
    Ok(())
}

#[test]
fn a_force_that_is_not_finite_is_an_error() -> Result<()> {
    let mut system = System::new();
    system.add_force(|_, _, load| load.q1 = f64::NAN)?;
    let error = system.advance_to(1.0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Callback);
    assert!(error.into_source().is_none());
    Ok(())
}

#[test]
fn samples_before_a_failure_are_kept() -> Result<()> {
    let [mut system, ..] = troubled(|| Err(Mishap(3).into()))?;
    let mut states = Vec::new();
    assert!(system.sample_into(&[0.25, 0.5, 2.0], &mut states).is_err());
    assert_eq!(states.len(), 2);
    Ok(())
}

#[test]
fn a_listener_sees_the_clone_that_is_running() -> Result<()> {
    let (sender, seen) = mpsc::channel();
    let mut original = System::new();
    original.add_angle_event(Link::First, 0.0, Direction::Either, Action::Stop)?;
    original.set_listener(move |hit, system| sender.send((hit.state, system.state())).unwrap())?;
    let mut clone = original.clone();
    clone.advance_to(10.0)?;
    assert_eq!(seen.try_recv(), Ok((clone.state(), clone.state())));
    assert_ne!(clone.state(), original.state());
    Ok(())
}

#[test]
#[should_panic = "may not copy the system that runs it"]
fn a_listener_cannot_clone_its_system() {
    let mut system = System::new();
    system
        .add_flip_event(Direction::Either, Action::Continue)
        .unwrap();
    system
        .set_listener(|_, system| drop(system.clone()))
        .unwrap();
    system.advance_to(100.0).unwrap();
}
