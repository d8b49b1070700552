//! Ensembles, and their members' failures.

use dpend::*;
use std::ops::ControlFlow::{Break, Continue};
use std::thread;

#[test]
fn threads_on_chunks_match_single_systems() -> Result<()> {
    let starts: Vec<_> = (0..37)
        .map(|k| State::at_rest(0.1 * f64::from(k), 1.0))
        .collect();
    let system = &System::new();
    let chunks = thread::scope(|scope| {
        let advance = |chunk| scope.spawn(move || system.ensemble_advance(chunk, 20.0)?.complete());
        let workers: Vec<_> = starts.chunks(10).map(advance).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap())
            .collect::<Result<Vec<_>>>()
    })?;
    let ends = chunks.concat();
    assert_eq!(ends.len(), starts.len());
    for (&start, end) in starts.iter().zip(ends) {
        let mut single = System::new();
        single.set_state(start)?;
        single.advance_to(20.0)?;
        assert_eq!(single.state(), end);
    }
    Ok(())
}

#[test]
fn a_bad_member_is_named_and_the_rest_are_kept() -> Result<()> {
    let mut system = System::new();
    let starts = [system.state(); 3];
    let members = Members::varying(&starts, &[Parameter::M2], &[1.0, -1.0, 1.0])?;
    let batch = system.ensemble_advance(members, 1.0)?;
    system.advance_to(1.0)?;
    let outcomes: Vec<_> = batch.outcomes().collect();
    assert_eq!(
        outcomes,
        [
            Ok(Outcome::Done),
            Err(ErrorKind::Parameter),
            Ok(Outcome::Done)
        ]
    );
    assert_eq!(batch.values(), [system.state(), starts[1], system.state()]);
    let error = batch.complete().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Member);
    assert!(error.to_string().starts_with("member 1 "), "{error}");
    Ok(())
}

#[test]
fn a_closure_that_fails_for_one_member_spares_the_rest() -> Result<()> {
    let mut system = System::new();
    system.add_fallible_force(|_, state, _| {
        if state.theta1 > 2.0 {
            Err("too high".into())
        } else {
            Ok(())
        }
    })?;
    let batch =
        system.ensemble_advance(&[State::at_rest(3.0, 0.0), State::at_rest(0.1, 0.0)], 1.0)?;
    let outcomes: Vec<_> = batch.outcomes().collect();
    assert_eq!(outcomes, [Err(ErrorKind::Callback), Ok(Outcome::Done)]);
    assert_eq!(
        batch
            .complete()
            .unwrap_err()
            .into_source()
            .unwrap()
            .to_string(),
        "too high"
    );
    Ok(())
}

#[test]
fn a_spent_budget_is_not_complete() -> Result<()> {
    let mut system = System::new();
    system.set_option(Setting::Budget, 2.0)?;
    let batch = system.ensemble_sample(&[system.state()], &[10.0])?;
    assert_eq!(batch.outcomes().next(), Some(Ok(Outcome::BudgetSpent)));
    assert!(batch.complete().is_err());
    Ok(())
}

#[test]
fn sizes_and_times_are_checked() -> Result<()> {
    let (system, starts) = (System::new(), [State::default(); 2]);
    let error = Members::varying(&starts, &[Parameter::M2], &[1.0]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "values must have 2 rows of 1, but has 1 entries"
    );
    assert_eq!(
        system
            .ensemble_advance(&starts, f64::NAN)
            .unwrap_err()
            .kind(),
        ErrorKind::Argument
    );
    assert_eq!(system.ensemble_advance(&[], 1.0)?.complete()?, []);
    assert_eq!(system.ensemble_sample(&starts, &[])?.complete()?, []);
    Ok(())
}

#[test]
fn only_starts_with_enough_energy_can_flip() -> Result<()> {
    assert!(!System::new().can_flip(State::at_rest(0.5, 0.5))?);
    assert!(System::new().can_flip(State::at_rest(3.0, 3.0))?);
    Ok(())
}

#[test]
fn progress_can_cancel_and_keeps_the_finished_members() -> Result<()> {
    let system = System::new();
    let starts = [system.state(); 2000];
    let until_some_finish = |finished| {
        if finished > 0 {
            Break(())
        } else {
            Continue(())
        }
    };
    let members = Members::from(&starts).with_progress(&until_some_finish);
    let batch = system.ensemble_advance(members, 100.0)?;
    assert_eq!(batch.outcomes().next(), Some(Ok(Outcome::Done)));
    assert_eq!(batch.outcomes().last(), Some(Err(ErrorKind::Callback)));
    assert_eq!(
        batch
            .complete()
            .unwrap_err()
            .into_source()
            .unwrap()
            .to_string(),
        "cancelled"
    );
    Ok(())
}

#[test]
#[should_panic = "from progress"]
fn a_panic_in_progress_resumes() {
    let system = System::new();
    let starts = [system.state()];
    let members = Members::from(&starts).with_progress(&|_| panic!("from progress"));
    let _ = system.ensemble_advance(members, 1e9);
}

#[test]
fn a_strobe_samples_at_the_period_of_the_drive() -> Result<()> {
    let mut system = System::new();
    system.set_formula("torque1 = sin(pi*t)")?;
    let (starts, period) = ([system.state()], system.drive_period()?);
    assert!((period - 2.0).abs() < 1e-15);
    let strobed = system.ensemble_strobe(&starts, &[2.0], 1, 2)?.complete()?;
    assert_eq!(
        strobed,
        system.ensemble_sample(&starts, &[4.0, 6.0])?.complete()?
    );
    Ok(())
}

#[test]
fn a_start_is_moved_onto_its_stop() -> Result<()> {
    let starts = [State::at_rest(0.0, f64::from(0.3_f32))];
    let members = Members::varying(&starts, &[Parameter::Max2], &[0.3])?;
    let moved = System::new().ensemble_confine(members, f32::EPSILON.into())?;
    assert_eq!(moved, [State::at_rest(0.0, 0.3)]);
    Ok(())
}
