//! Formulas, and parameters by name.

use dpend::*;

const DRIVE: &str = "a = 4; w = 2; torque1 = a*sin(w*t)";

fn driven() -> Result<System> {
    let mut system = System::new();
    system.set_formula(DRIVE)?;
    Ok(system)
}

#[test]
fn parameters_are_listed_set_and_saved() -> Result<()> {
    let mut system = driven()?;
    system.set_named(&[("a", 6.0), ("l2", 0.5)])?;
    let mut restored = System::new();
    assert!(restored.formula().is_empty() && restored.formula_parameters().is_empty());
    restored.restore(&system.save()?)?;
    assert_eq!(restored.formula(), DRIVE);
    assert_eq!(restored.formula_parameters(), ["a", "w"]);
    assert_eq!(
        (restored.named("a")?, restored.parameter(Parameter::L2)),
        (6.0, 0.5)
    );
    Ok(())
}

#[test]
fn bad_text_and_names_change_nothing() -> Result<()> {
    let mut system = driven()?;
    let error = system.set_formula("a = 1\ntorque1 = thetha1").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Formula);
    assert!(error.to_string().contains("line 2, column 11"), "{error}");
    assert!(system.set_formula("torque1 = 1\0 + t").is_err());
    let error = system.set_named(&[("a", 1.0), ("gain", 1.0)]).unwrap_err();
    assert!(error.to_string().contains("gain"), "{error}");
    assert_eq!(
        (system.formula().as_str(), system.named("a")?),
        (DRIVE, 4.0)
    );
    Ok(())
}

#[test]
fn members_vary_by_name_and_start_late() -> Result<()> {
    let system = driven()?;
    let starts = [system.state(); 2];
    let members = Members::varying_named(&starts, &["a", "m2"], &[1.0, 2.0, 3.0, 4.0])?;
    let ends = system
        .ensemble_advance(members.starting_at(0.5), 2.0)?
        .complete()?;
    let mut alone = system.clone();
    alone.set_named(&[("a", 3.0), ("m2", 4.0)])?;
    alone.set_time(0.5)?;
    alone.advance_to(2.5)?;
    assert_eq!(ends[1], alone.state());
    assert!(Members::varying_named(&starts, &["a"], &[1.0]).is_err());
    Ok(())
}
