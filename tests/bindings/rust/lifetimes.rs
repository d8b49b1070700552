//! A closure lives as long as some handle points to it, and no longer.

use crate::integrators::midpoint;
use dpend::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

/// Something for a closure to own, and a way to see whether it still exists.
fn token() -> (Arc<f64>, Weak<f64>) {
    let owned = Arc::new(0.5);
    let watcher = Arc::downgrade(&owned);
    (owned, watcher)
}

fn is_alive(watcher: &Weak<f64>) -> bool {
    watcher.strong_count() > 0
}

fn pushed() -> Result<(System, ForceId, Weak<f64>)> {
    let (torque, watcher) = token();
    let mut system = System::new();
    let id = system.add_force(move |_, _, load| load.q1 = *torque)?;
    Ok((system, id, watcher))
}

#[test]
fn handles_are_send_and_sync() -> Result<()> {
    fn shareable<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let (mut system, ..) = shareable(pushed()?);
    let worker = std::thread::spawn(move || system.advance_to(1.0).map(|_| system));
    let system = shareable(worker.join().unwrap())?;
    assert_eq!(system.time(), 1.0);
    shareable(Lyapunov::new(&system)?);
    Ok(())
}

#[test]
fn removing_a_closure_drops_it() -> Result<()> {
    let (mut system, force, force_watcher) = pushed()?;
    let [
        (a, event_watcher),
        (b, listener_watcher),
        (c, method_watcher),
    ] = [token(), token(), token()];
    let event = system.add_function_event(Direction::Either, Action::Stop, move |_, _| *a)?;
    system.set_listener(move |_, _| assert_eq!(*b, 0.5))?;
    system.set_integrator(move |attempt: &mut Attempt| {
        assert_eq!(*c, 0.5);
        midpoint(attempt)
    })?;
    let watchers = [
        force_watcher,
        event_watcher,
        listener_watcher,
        method_watcher,
    ];
    let alive = || watchers.each_ref().map(is_alive);

    assert_eq!(alive(), [true; 4]);
    system.remove_force(force)?;
    assert_eq!(alive(), [false, true, true, true]);
    system.remove_event(event)?;
    assert_eq!(alive(), [false, false, true, true]);
    system.set_listener(|_, _| {})?;
    assert_eq!(alive(), [false, false, false, true]);
    system.set_method(Method::Auto)?;
    assert_eq!(alive(), [false; 4]);
    Ok(())
}

#[test]
fn a_refused_closure_is_dropped() -> Result<()> {
    let (torque, watcher) = token();
    let mut system = System::new();
    system.set_method(Method::Taylor)?;
    let error = system
        .add_force(move |_, _, load| load.q1 = *torque)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(!is_alive(&watcher));
    Ok(())
}

#[test]
fn a_clone_keeps_the_closures_of_its_source() -> Result<()> {
    let (mut system, id, watcher) = pushed()?;
    let (mut target, _, overwritten) = pushed()?;
    target.clone_from(&system);
    assert!(!is_alive(&overwritten));
    system.advance_to(1.0)?;
    system.remove_force(id)?;
    assert!(is_alive(&watcher));
    target.advance_to(1.0)?;
    assert_eq!(target.state(), system.state());
    target.remove_force(id)?;
    assert!(!is_alive(&watcher));
    Ok(())
}

#[test]
fn an_estimate_outlives_its_system() -> Result<()> {
    let (system, _, watcher) = pushed()?;
    let mut estimate = Lyapunov::new(&system)?;
    drop(system);
    assert!(is_alive(&watcher));
    estimate.advance_to(1.0)?;
    assert_eq!(estimate.spectrum().duration, 1.0);
    assert_eq!(
        estimate.advance_to(f64::NAN).unwrap_err().kind(),
        ErrorKind::Argument
    );
    drop(estimate);
    assert!(!is_alive(&watcher));
    Ok(())
}

#[test]
fn a_closure_keeps_its_id_through_a_snapshot() -> Result<()> {
    // The same events in the opposite order, so the two systems' ids collide.
    let mut saved = System::new();
    saved.add_flip_event(Direction::Either, Action::Continue)?;
    saved.add_function_event(Direction::Either, Action::Stop, |t, _| t - 0.5)?;

    let (moment, watcher) = token();
    let mut system = System::new();
    let id = system.add_function_event(Direction::Either, Action::Stop, move |t, _| t - *moment)?;
    system.add_flip_event(Direction::Either, Action::Continue)?;
    system.restore(&saved.save()?)?;
    assert_eq!(system.clone().advance_to(1.0)?, Outcome::StoppedAtEvent);
    system.remove_event(id)?;
    assert!(!is_alive(&watcher));
    assert_eq!(system.advance_to(1.0)?, Outcome::Done);
    Ok(())
}

#[test]
fn a_closure_whose_drop_panics_does_not_lose_its_successor() -> Result<()> {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let bomb = Bomb;
    let mut target = System::new();
    target.set_listener(move |_, _| {
        let _owned = &bomb;
    })?;
    let (source, _, watcher) = pushed()?;
    assert!(catch_unwind(AssertUnwindSafe(|| target.clone_from(&source))).is_err());
    drop(source);
    assert!(is_alive(&watcher));
    Ok(())
}

/// Makes the system's latest id the greatest there is, through its snapshot.
fn exhaust_ids(system: &mut System) -> Result<()> {
    let before = system.save()?;
    let event = system.add_flip_event(Direction::Either, Action::Continue)?;
    system.remove_event(event)?;
    let mut bytes = system.save()?;
    let at = before.iter().zip(&bytes).position(|(a, b)| a != b).unwrap();
    bytes[at..at + 4].copy_from_slice(&i32::MAX.to_le_bytes());
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3);
    *checksum = body.iter().fold(0xcbf29ce484222325, fnv).to_le_bytes();
    system.restore(&bytes)
}

#[test]
fn ids_that_wrap_drop_no_live_closure() -> Result<()> {
    let (mut system, torque) = (System::new(), Arc::new(1.0));
    let held = Arc::clone(&torque);
    let first = system.add_force(move |_, _, load| load.q1 = *held)?;
    exhaust_ids(&mut system)?;
    let second = system.add_force(|_, _, _| ())?;
    assert_eq!(format!("{first:?} {second:?}"), "ForceId(1) ForceId(2)");
    system.remove_force(second)?;
    assert_eq!(Arc::strong_count(&torque), 2);
    system.advance_to(1.0).map(drop)
}
