//! Models, stepping, errors and snapshots.

use dpend::*;
use std::f64::consts::{FRAC_PI_2, PI};
use std::ffi::{CStr, c_char};

fn c_names(name_at: unsafe extern "C" fn(i32) -> *const c_char) -> Vec<&'static str> {
    // SAFETY: any index is allowed.
    let pointers = (0..).map(|index| unsafe { name_at(index) });
    let names = pointers.take_while(|name| !name.is_null());
    // SAFETY: the names are static.
    names
        .map(|name| unsafe { CStr::from_ptr(name) }.to_str().unwrap())
        .collect()
}

#[test]
fn enums_list_all_that_the_library_names() {
    fn spelled<T: std::fmt::Debug>(variants: &[T]) -> Vec<String> {
        variants
            .iter()
            .map(|variant| format!("{variant:?}").to_lowercase())
            .collect()
    }
    let parameters = c_names(sys::dp_parameter_name);
    let squeezed: Vec<_> = parameters
        .iter()
        .map(|name| name.replace('_', ""))
        .collect();
    assert_eq!(spelled(Parameter::ALL), squeezed);
    assert_eq!(spelled(Method::ALL), c_names(sys::dp_method_name));
    assert_eq!(spelled(Verdict::ALL), c_names(sys::dp_verdict_name));
    let settings: Vec<_> = Setting::ALL.iter().map(|setting| setting.name()).collect();
    assert_eq!(settings, c_names(sys::dp_option_name));
    assert_eq!(Parameter::WindForce.name(), "wind_force");
}

#[test]
fn every_status_has_a_variant() {
    // SAFETY: any status is allowed, and the texts are static.
    let text = |status| unsafe { CStr::from_ptr(sys::dp_status_text(status)) };
    let known = (-100..100).filter(|&status| text(status) != text(i32::MIN));
    assert_eq!(known.count(), ErrorKind::ALL.len() + Outcome::ALL.len());
}

#[test]
fn the_crate_has_the_version_of_the_library() {
    assert_eq!(version(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_bad_parameter_is_named_and_changes_nothing() {
    let mut system = System::new();
    let error = system
        .set_parameters(&[(Parameter::L1, 2.0), (Parameter::M2, -3.0)])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Parameter);
    let message = error.to_string();
    assert!(
        message.contains("m2") && message.contains("-3"),
        "{message}"
    );
    assert_eq!(system.parameter(Parameter::L1), 1.0);
}

#[test]
fn bad_arguments_are_errors() {
    let mut system = System::new();
    let nowhere = State::at_rest(f64::NAN, 0.0);
    assert_eq!(
        system.set_state(nowhere).unwrap_err().kind(),
        ErrorKind::State
    );
    assert_eq!(
        system.energy_of(&[nowhere]).unwrap_err().kind(),
        ErrorKind::State
    );
    assert_eq!(
        system.advance_to(f64::NAN).unwrap_err().kind(),
        ErrorKind::Argument
    );
    assert_eq!(
        system.sample(&[2.0, 1.0]).unwrap_err().kind(),
        ErrorKind::Argument
    );
    assert_eq!(system.ledger().unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(system.set_instruction_set("scalar\0").is_err());
    assert!(system.set_instruction_set(&"é".repeat(500)).is_err());
    assert_eq!(system.state(), System::new().state());
}

#[test]
fn settings_read_back() -> Result<()> {
    let mut system = System::new();
    assert_eq!(system.method(), Some(Method::Taylor));
    system.set_method(Method::Gauss4)?;
    system.set_shape(Shape::Rods)?;
    system.set_parameter(Parameter::L2, 3.0)?;
    system.set_formulation(Formulation::Hamiltonian)?;
    system.set_option(Setting::Dt, 0.01)?;
    system.set_instruction_set("scalar")?;
    system.set_time(5.0)?;
    system.step()?;
    assert_eq!(system.method(), Some(Method::Gauss4));
    assert_eq!(system.shape(), Shape::Rods);
    assert_eq!(system.parameter(Parameter::C2), 1.5);
    assert_eq!(system.formulation(), Formulation::Hamiltonian);
    assert_eq!(system.option(Setting::Dt), 0.01);
    assert_eq!(system.instruction_set(), "scalar");
    assert_eq!(system.time(), 5.01);
    assert_eq!(system.count(Counter::Steps), 1);
    Ok(())
}

#[test]
fn evaluating_a_state_matches_being_in_it() -> Result<()> {
    // With the links in line, p1 = 2 omega1 + omega2 and p2 = omega1 + omega2.
    let (state, canonical) = ([0.0, 0.0, 1.0, 2.0].into(), [0.0, 0.0, 4.0, 3.0].into());
    let mut system = System::new();
    assert_eq!(system.canonical_of(&[state])?, [canonical]);
    assert_eq!(system.state_of(&[canonical])?, [state]);
    system.set_canonical(canonical)?;
    assert_eq!(system.state(), state);
    assert_eq!(system.energy().kinetic, 5.0);
    assert_eq!(system.energy_of(&[state])?, [system.energy()]);
    assert_eq!(system.momentum_of(&[state])?, [system.momentum()]);
    assert_eq!(system.points_of(&[state])?, [system.points()]);
    assert_eq!(system.points_of(&[])?, []);
    system.apply_impulse(Link::Second, 1.0, [-3.0, 0.0])?;
    assert!((system.energy_variation() + 4.5).abs() < 1e-14);
    Ok(())
}

#[test]
fn frames_and_budgets_keep_the_trajectory() -> Result<()> {
    let (mut whole, mut framed, mut budgeted) = (System::new(), System::new(), System::new());
    whole.advance_to(16.0)?;
    for _ in 0..1024 {
        framed.advance_by(1.0 / 64.0)?;
    }
    budgeted.set_option(Setting::Budget, 10.0)?;
    assert_eq!(budgeted.advance_to(16.0)?, Outcome::BudgetSpent);
    while budgeted.resume()? != Outcome::Done {}
    assert_eq!(framed.state(), whole.state());
    assert_eq!(budgeted.state(), whole.state());
    Ok(())
}

#[test]
fn a_stopping_event_cuts_samples_short() -> Result<()> {
    let mut system = System::new();
    system.set_parameter(Parameter::Gravity, 0.0)?;
    system.set_state([0.0, 0.0, 1.0, 1.0].into())?;
    let event = system.add_angle_event(Link::Second, 2.5, Direction::Rising, Action::Stop)?;
    assert_eq!(system.last_hit(), None);

    let mut states = vec![State::default()];
    assert_eq!(
        system.sample_into(&[1.0, 2.0, 3.0], &mut states)?,
        Outcome::StoppedAtEvent
    );
    assert_eq!(states.len(), 3);
    let hit = system.last_hit().unwrap();
    assert_eq!((hit.event, hit.link), (event, Some(Link::Second)));
    assert!((hit.t - 2.5).abs() < 1e-14);

    system.remove_event(event)?;
    assert_eq!(system.advance_to(20.0)?, Outcome::Done);
    assert_eq!(
        system.remove_event(event).unwrap_err().kind(),
        ErrorKind::Argument
    );
    Ok(())
}

#[test]
fn clones_and_snapshots_continue_bit_for_bit() -> Result<()> {
    let mut system = System::new();
    system.advance_to(1.2345)?;
    let snapshot = system.save()?;
    let (clone, mut restored) = (system.clone(), System::new());
    let cut = &snapshot[..snapshot.len() - 1];
    assert_eq!(
        restored.restore(cut).unwrap_err().kind(),
        ErrorKind::Snapshot
    );
    assert_eq!(
        restored.restore(&[]).unwrap_err().kind(),
        ErrorKind::Snapshot
    );
    restored.restore(&snapshot)?;
    system.advance_to(60.0)?;
    for mut other in [clone, restored] {
        other.advance_to(60.0)?;
        assert_eq!(other.state(), system.state());
    }
    Ok(())
}

#[test]
fn a_tip_out_of_reach_gives_the_nearest_pose() -> Result<()> {
    let TipPoses::Nearest(pose) = System::new().solve_tip([5.0, 0.0])? else {
        panic!("the links reach only 2 m");
    };
    assert!((pose.theta1 - FRAC_PI_2).abs() < 1e-15 && (pose.theta2 - FRAC_PI_2).abs() < 1e-15);
    assert!(System::new().solve_tip([f64::NAN, 0.0]).is_err());
    Ok(())
}

#[test]
fn conventions_and_inertias_convert() -> Result<()> {
    let relative = Convention {
        relative_elbow: true,
        ..Convention::default()
    };
    let upright = Convention {
        from_upright: true,
        ..Convention::default()
    };
    let state = State::from_convention(relative, [1.0, 0.5, 2.0, 0.25])?;
    assert_eq!(state, [1.0, 1.5, 2.0, 2.25].into());
    assert_eq!(state.to_convention(relative)?, [1.0, 0.5, 2.0, 0.25]);
    assert_eq!(State::from_convention(upright, [0.0; 4])?.theta1.abs(), PI);
    assert_eq!(inertia_about_centre(2.0, 0.5, 3.0)?, 2.5);
    assert_eq!(inertia_about_joint(2.0, 0.5, 2.5)?, 3.0);
    assert_eq!(
        inertia_about_centre(2.0, 0.5, 0.1).unwrap_err().kind(),
        ErrorKind::Parameter
    );
    Ok(())
}

#[test]
fn parameters_describe_themselves() {
    let (system, gravity) = (System::new(), Parameter::Gravity.info());
    assert_eq!((gravity.unit, gravity.default), ("m/s^2", 9.80665));
    for &parameter in Parameter::ALL {
        let info = parameter.info();
        assert_eq!(info.name, parameter.name());
        assert_eq!(info.default, system.parameter(parameter));
        assert!(info.range.contains(&info.default));
    }
}

#[test]
fn a_short_pulse_is_not_stepped_over() -> Result<()> {
    for max_step in [f64::INFINITY, 0.01] {
        let mut system = System::new();
        system.set_state(State::default())?;
        system.set_option(Setting::MaxStep, max_step)?;
        system.add_force(|t, _, load| load.q1 = f64::from(1.1 < t && t < 1.2))?;
        system.advance_to(4.0)?;
        assert!((system.state().theta1 + 0.007025086).abs() < 1e-9);
        assert!(system.count(Counter::Steps) as f64 >= 4.0 / max_step);
    }
    Ok(())
}
