//! A cart and a formula's states.

use crate::tables::rows;
use dpend::Formulation::{Hamiltonian, Lagrangian};
use dpend::*;

const START: [f64; 7] = [1.0, 0.5, 0.1, -0.2, 0.3, 0.4, 0.7];

fn wide(forces: &str) -> Result<System> {
    let mut system = System::new();
    system.set_parameter(Parameter::CartMass, 2.0)?;
    system.set_formula(&format!("z' = theta1 - z; {forces}"))?;
    system.set_row(Lagrangian, &START)?;
    Ok(system)
}

fn assert_close(found: &[f64], expected: &[f64], allowed: f64) {
    let is_close = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() <= allowed);
    assert!(
        is_close && found.len() == expected.len(),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn the_references_with_six_states() -> Result<()> {
    let numbers =
        |text: &str| -> Vec<f64> { text.split(' ').map(|x| x.parse().unwrap()).collect() };
    let mut checked = 0;
    for row in rows("states.csv") {
        let Ok(start) = <[f64; 6]>::try_from(numbers(row.text("start"))) else {
            continue;
        };
        let mut system = row.model()?;
        system.set_row(Lagrangian, &start)?;
        assert_eq!(system.state_names().join(" "), row.text("names"));
        let times = [row.number("t")];
        let found = if row.text("by").is_empty() {
            let mut sampled = Vec::new();
            system.sample_rows_into::<[f64; 6]>(&times, &mut sampled)?;
            assert_eq!(
                system
                    .ensemble_sample(Members::of_rows(&[start]), &times)?
                    .complete()?,
                sampled
            );
            sampled[0]
        } else {
            let batch = system.ensemble_sensitivities(
                Members::of_rows(&[start]),
                &times,
                &[row.text("by")],
            )?;
            batch.complete()?[0].derivative(0, 0)
        };
        assert_close(&found, &numbers(row.text("values")), row.number("allowed"));
        checked += 1;
    }
    assert!(checked > 20);
    Ok(())
}

#[test]
fn four_numbers_are_no_row() -> Result<()> {
    let mut system = wide("")?;
    let refusals = [
        system.ensemble_advance(&[State::default()], 1.0).map(drop),
        system.sample(&[1.0]).map(drop),
        system.set_row(Lagrangian, &START[..6]),
    ];
    assert!(
        refusals
            .into_iter()
            .all(|each| each.unwrap_err().to_string().contains("cart"))
    );
    Ok(())
}

#[test]
fn observables_and_derivatives() -> Result<()> {
    let system = wide("")?;
    let observed = system.observe(Lagrangian, &START)?;
    assert_eq!(
        (observed.energy, observed.converted),
        (system.energy(), system.row(Hamiltonian))
    );
    assert_close(
        &system.derivative_of_row(Lagrangian, 0.0, &START)?[6..],
        &[0.3],
        1e-15,
    );
    let matrix = system.linearisation_of_row(Lagrangian, 0.0, &START, &["cart_force"])?;
    assert_eq!(matrix[6], [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0]);

    let schedule = Schedule {
        knots: &[0.0, 0.5],
        inputs: &[],
        values: &[],
    };
    let paths = system
        .ensemble_linearise(Members::of_rows(&[START]), schedule, &[])?
        .complete()?;
    let gradient = paths[0].backpropagate(&[[0.0; 7], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]])?;
    assert_eq!(gradient.start, paths[0].slopes(0, 6));
    assert_close(&gradient.start[6..], &[(-0.5f64).exp()], 1e-14);
    Ok(())
}

struct Midpoint;

impl Integrator for Midpoint {
    fn attempt(&self, step: &mut Attempt<'_>) -> Result<(), CallbackError> {
        let (t, h, start) = (step.t(), step.h(), step.row().to_vec());
        let mut slope = start.clone();
        step.derivative_of_row(t, &start, &mut slope)?;
        let middle: Vec<_> = start
            .iter()
            .zip(&slope)
            .map(|(y, s)| y + h / 2.0 * s)
            .collect();
        step.derivative_of_row(t + h / 2.0, &middle, &mut slope)?;
        for (change, rate) in step.row_change().iter_mut().zip(slope) {
            *change = h * rate;
        }
        Ok(())
    }

    fn takes_rows(&self) -> bool {
        true
    }
}

#[test]
fn callbacks_see_whole_rows() -> Result<()> {
    let (mut system, mut spelt) = (wide("")?, wide("torque1 = z - cart_x")?);
    system.add_row_force(|_, row, load| {
        load.q1 = row[row.len() - 1] - row[4];
        Ok(())
    })?;
    system.add_row_event(Direction::Rising, Action::Stop, |_, row| Ok(row[4] - 0.35))?;
    system.set_integrator(Midpoint)?;
    assert_eq!(system.advance_to(1.0)?, Outcome::StoppedAtEvent);
    spelt.advance_to(system.time())?;
    assert_close(&system.row(Lagrangian)[4..5], &[0.35], 1e-12);
    assert_close(&system.row(Lagrangian), &spelt.row(Lagrangian), 1e-5);
    Ok(())
}

#[test]
fn an_impact_on_the_rail_is_no_joints() -> Result<()> {
    let mut system = wide("")?;
    system.set_parameter(Parameter::CartMax, 0.35)?;
    system.add_contact_event(&[ContactKind::Impact], Action::Stop)?;
    system.advance_to(1.0)?;
    assert!(
        system
            .last_contact()
            .is_some_and(|hit| hit.on_rail && hit.impulse < 0.0)
    );
    Ok(())
}
