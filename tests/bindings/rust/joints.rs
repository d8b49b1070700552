//! Dry friction, stops, rotors and carried pivots.

use crate::tables::{assert_near, assert_states_near};
use dpend::*;
use std::sync::mpsc;

const GRAVITY: f64 = 9.80665;

#[test]
fn an_impact_is_heard_with_its_impulse() -> Result<()> {
    // Spinning as one with the elbow locked, the pendulum has an inertia of 1 + 4.
    let mut system = System::new();
    system.set_named(&[
        ("gravity", 0.0),
        ("min2", 0.0),
        ("max2", 0.0),
        ("max1", 1.0),
    ])?;
    system.set_state([0.0, 0.0, 2.0, 2.0].into())?;
    assert_eq!(system.last_contact(), None);
    system.add_contact_event(&[ContactKind::Impact], Action::Continue)?;
    let (sender, heard) = mpsc::channel();
    system.set_listener(move |hit, system| {
        sender
            .send((hit.t, system.last_contact().unwrap()))
            .unwrap()
    })?;
    system.advance_to(1.0)?;
    let (t, contact) = heard
        .try_iter()
        .find(|(_, contact)| contact.joint == Link::First)
        .unwrap();
    assert_eq!(contact.kind, ContactKind::Impact);
    assert_near(t, 0.5, 1e-12);
    assert_near(contact.impulse, -10.0, 1e-12);
    Ok(())
}

#[test]
fn friction_holds_the_weight() -> Result<()> {
    let mut system = System::new();
    system.set_named(&[("dry1", 9.0), ("dry2", 9.0)])?;
    system.set_state(State::at_rest(0.1, 0.2))?;
    let [pivot, elbow] = system.contact_torques()?;
    assert_near(pivot, GRAVITY * (2.0 * 0.1f64.sin() + 0.2f64.sin()), 1e-12);
    assert_near(elbow, GRAVITY * 0.2f64.sin(), 1e-12);
    Ok(())
}

#[test]
fn joint_inertias_give_the_robots_mass_matrix() -> Result<()> {
    let mut system = System::new();
    system.set_joint_inertias([1.5, 1.25], 0.0, 6.0)?;
    let matrix = system.mass_matrix_of(State::default())?;
    assert_near(matrix[0][0], 1.5 + 1.0, 1e-14);
    assert_near(matrix[1][1], 1.25, 1e-14);
    system.set_joint_inertias([1.5, 1.25], 0.01, 6.0)?;
    assert_near(
        system.mass_matrix_of(State::default())?[1][1],
        1.25 + 0.36,
        1e-14,
    );
    Ok(())
}

#[test]
fn a_carried_lantern_trails_alone_and_in_a_crowd() -> Result<()> {
    let mut system = System::new();
    system.set_named(&[("drag1", 1.0), ("drag2", 1.0)])?;
    system.set_state(State::default())?;
    let mut crowd = [Carried::default(); 2];
    let mut points = Vec::new();
    for _ in 0..600 {
        let frame = Crowd::moving(&mut crowd, &[[0.5, 0.0]; 2])?;
        let frame = frame.varying_named(&["gravity"], &[GRAVITY, 5.0])?;
        points = system.ensemble_carry(frame, 0.1)?.complete()?;
    }
    for _ in 0..600 {
        system.carry([0.5, 0.0], 0.1)?;
    }
    let trail = -(5.0 / GRAVITY).atan();
    assert_states_near(system.state(), State::at_rest(trail, trail), 1e-9);
    assert_states_near(crowd[0].state, State::at_rest(trail, trail), 1e-9);
    assert_eq!(crowd[1].pivot_vx, 5.0);
    let [_, [tip_x, tip_y]] = points[1];
    assert_near(tip_x, -2f64.sqrt(), 1e-9);
    assert_near(tip_y, -2f64.sqrt(), 1e-9);
    assert!(Crowd::moving(&mut crowd, &[[0.0; 2]]).is_err());
    Ok(())
}

#[test]
fn a_driven_crowd_keeps_time() -> Result<()> {
    let mut system = System::new();
    system.set_formula("torque1 = 4*sin(2*t)")?;
    let mut crowd = vec![Carried::from(system.state())];
    for start in [0.0, 0.5] {
        system
            .ensemble_carry(Crowd::from(&mut crowd).starting_at(start), 0.5)?
            .complete()?;
    }
    system.advance_to(1.0)?;
    assert_states_near(crowd[0].state, system.state(), 1e-11);
    Ok(())
}
