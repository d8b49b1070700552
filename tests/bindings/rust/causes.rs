//! Calls that only read a system name the cause of their failure too.

use dpend::*;
use std::fmt::Debug;
use std::thread;

#[track_caller]
fn assert_names<T: Debug>(result: Result<T>, field: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(field), "{message}");
}

#[test]
fn const_calls_name_the_field() -> Result<()> {
    let system = System::new().clone();
    let bad = State::at_rest(0.0, f64::NAN);
    assert_names(system.energy_of(&[bad]), "theta2");
    assert_names(system.mass_matrix_of(bad), "theta2");
    assert_names(
        system.transition(Formulation::Lagrangian, f64::NAN),
        "duration",
    );
    assert_names(system.ensemble_advance(&[bad], 1e99), "= 1e+99");
    let starts = [system.state(); 2];
    let members = Members::varying(&starts, &[Parameter::M2], &[1.0, -1.0])?;
    let batch = system.ensemble_advance(members, 1.0)?;
    assert_names(batch.complete(), "member 1 did not finish: m2 = -1");
    Ok(())
}

#[test]
fn calls_with_no_system_name_their_arguments() {
    assert_names(inertia_about_centre(-2.0, 1.0, 1.0), "mass = -2");
    assert_names(inertia_about_joint(1.0, 1.0, -3.0), "about_centre = -3");
    let state = State::from_convention(Convention::default(), [f64::NAN; 4]);
    assert_names(state, "coordinates");
}

#[test]
fn threads_that_share_a_system_hear_their_own_causes() {
    let system = &System::new();
    thread::scope(|scope| {
        for (index, field) in ["theta1", "theta2", "omega1", "omega2"]
            .into_iter()
            .enumerate()
        {
            let mut bad = [0.0; 4];
            bad[index] = f64::NAN;
            scope.spawn(move || {
                (0..1000).for_each(|_| assert_names(system.energy_of(&[bad.into()]), field));
            });
        }
    });
}

#[test]
fn a_transition_matrix_that_spends_the_budget_is_an_error() -> Result<()> {
    let mut system = System::new();
    system.set_option(Setting::Budget, 2.0)?;
    assert_names(
        system.transition(Formulation::Lagrangian, 10.0),
        "budget = 2",
    );
    Ok(())
}

#[test]
fn a_failure_is_a_record() -> Result<()> {
    let mut system = System::new();
    let error = system.set_parameter(Parameter::M2, -1.0).unwrap_err();
    assert_eq!(
        (error.field(), error.member(), error.time()),
        (Some("m2"), None, None)
    );
    let error = system.set_formula("a = 1\ntorque1 = a*)").unwrap_err();
    assert_eq!(error.place(), Some((2, 13)));
    system.set_formula("torque1 = 1/(t - 1.5)")?;
    let starts = [system.state()];
    let error = system
        .ensemble_advance(&starts, 2.0)?
        .complete()
        .unwrap_err();
    assert_eq!(error.member(), Some(0));
    assert!((error.time().unwrap() - 1.5).abs() < 1e-6);
    Ok(())
}

#[test]
fn a_monitor_cancels_long_calls() -> Result<()> {
    use std::ops::ControlFlow::{Break, Continue};
    let mut system = System::new();
    system.set_monitor(|done| if done < 0.5 { Continue(()) } else { Break(()) })?;
    let mut estimate = Lyapunov::new(&system)?;
    assert_eq!(
        system.advance_to(2e3).unwrap_err().kind(),
        ErrorKind::Callback
    );
    assert!((1e3..2e3).contains(&system.time()));
    system.remove_monitor()?;
    assert_eq!(system.resume()?, Outcome::Done);
    assert_eq!(
        estimate.advance_to(2e3).unwrap_err().field(),
        Some("monitor")
    );
    Ok(())
}

#[test]
fn the_true_motion_is_given_or_refused_by_name() -> Result<()> {
    let mut system = System::new();
    assert_eq!(system.exact(&[1.0, 10.0])?[1].theta1, 0.43248633775803674);
    system.set_formula("torque1 = t")?;
    assert_names(system.exact(&[1.0]), "formula");
    Ok(())
}
