//! Periodic orbits, sections, indicators and horizons.

use crate::tables::{assert_near, assert_states_near, rows};
use dpend::*;

#[test]
fn orbits_match_the_reference() -> Result<()> {
    for row in rows("orbits.csv") {
        let system = row.system()?;
        let period = row.number("period");
        let energy = row
            .text("formula")
            .is_empty()
            .then(|| system.energy().total);
        let mut guess = system.state();
        guess.omega1 += 0.001;
        let orbit = system.find_orbit(guess, period, energy, Some([0, 0]))?;
        let (trace, largest) = (row.number("trace"), row.number("largest_multiplier"));
        assert_near(orbit.period, period, 1e-9);
        assert_near(
            (0..4).map(|i| orbit.monodromy[i][i]).sum(),
            trace,
            1e-6 * largest,
        );
        let [real, imaginary] = orbit.multipliers[0];
        assert_near(real.hypot(imaginary), largest, 1e-4 * largest);
        assert_eq!(orbit.stable, largest <= 1.0);
    }
    Ok(())
}

#[test]
fn a_family_reaches_its_limit_or_says_why_not() -> Result<()> {
    let row = &rows("orbits.csv")[0];
    let mut system = row.system()?;
    let start = system.find_orbit(system.state(), row.number("period"), None, None)?;
    let family = system.follow_orbit(&start, "energy", start.energy + 1.0, 0.25, 100)?;
    let last = family.orbits.last().unwrap();
    assert_eq!(family.end, FamilyEnd::Limit);
    assert_near(last.energy, start.energy + 1.0, 1e-9);
    let short = system.follow_orbit(&start, "l2", 1.1, 0.001, 3)?;
    assert_eq!((short.end, short.orbits.len()), (FamilyEnd::Capacity, 3));
    system.set_state(last.state)?;
    system.advance_by(last.period)?;
    assert_states_near(system.state(), last.state, 1e-9);
    Ok(())
}

#[test]
fn a_rigid_spin_crosses_once_a_turn() -> Result<()> {
    let mut system = System::new();
    system.set_parameter(Parameter::Gravity, 0.0)?;
    let starts = [State::default(), [0.0, 0.0, 2.0, 2.0].into()];
    let found = system
        .ensemble_section(&starts, Link::Second, 1.0, Direction::Rising, 5.0, 4)?
        .complete()?;
    assert_eq!((found[0].len(), found[1].len()), (0, 2));
    assert_near(found[1][1].t, 0.5 + std::f64::consts::PI, 1e-12);
    assert_near(found[1][1].state.theta2, 1.0 + std::f64::consts::TAU, 1e-12);
    Ok(())
}

#[test]
fn starts_lie_at_their_energy() -> Result<()> {
    let system = System::new();
    let surface = system.surface_starts(-15.0, 5, 7)?;
    let section = system.section_starts(-15.0, 3, 10.0)?;
    assert_eq!((surface.len(), section.len()), (5, 3));
    assert_ne!(surface, system.surface_starts(-15.0, 5, 8)?);
    assert!(section.iter().all(|start| start.theta1 == 0.0));
    for energy in system.energy_of(&[surface, section].concat())? {
        assert_near(energy.total, -15.0, 1e-11);
    }
    assert_eq!(
        system.surface_starts(-99.0, 1, 0).unwrap_err().kind(),
        ErrorKind::NoSolution
    );
    Ok(())
}

#[test]
fn indicators_tell_chaos_from_order() -> Result<()> {
    let system = System::new();
    let found = system
        .ensemble_indicators(&[system.state(), State::at_rest(0.1, 0.1)], 300.0)?
        .complete()?;
    assert!(
        found[0].exponent > 0.5 && found[0].megno > 20.0,
        "{found:?}"
    );
    assert!(
        found[1].exponent < 0.05 && found[1].megno < 2.5,
        "{found:?}"
    );
    Ok(())
}

#[test]
fn passing_chaos_has_a_horizon_and_a_transient() -> Result<()> {
    let mut system = System::new();
    system.set_named(&[("drag1", 0.01), ("drag2", 0.01)])?;
    assert_near(
        system.measure_horizon(0.1f64.to_radians(), 1.0, 100.0)?,
        9.8,
        0.1,
    );
    let mut estimate = Lyapunov::new(&system)?;
    assert_eq!(estimate.transient(), None);
    estimate.advance_to(3000.0)?;
    assert!(estimate.transient().is_some_and(|duration| duration > 9.8));
    Ok(())
}
