//! Rollouts and their derivatives.

use crate::tables::{assert_near, assert_states_near, rows};
use dpend::*;

const SCHEDULE: Schedule = Schedule {
    knots: &[0.0, 0.25, 0.75],
    inputs: &["torque1", "torque2"],
    values: &[1.0, 2.0, 3.0, 4.0, -1.0, -2.0, -3.0, 0.5],
};
const STARTS: [State; 2] = [State::at_rest(0.1, 0.2), State::at_rest(1.0, -1.0)];

/// The second member of `SCHEDULE`, by a plain loop, with a nudge to its first input.
fn by_hand(start: State, nudge: f64) -> Result<State> {
    let mut system = System::new();
    system.set_state(start)?;
    for (t, first, second) in [(0.25, -1.0 + nudge, -2.0), (0.75, -3.0, 0.5)] {
        system.set_parameters(&[(Parameter::Torque1, first), (Parameter::Torque2, second)])?;
        system.advance_to(t)?;
    }
    Ok(system.state())
}

#[test]
fn sensitivities_match_the_reference() -> Result<()> {
    for row in rows("gradients.csv") {
        let (starts, t) = ([row.state("_0"); 2], row.number("t"));
        let found = row
            .system()?
            .ensemble_sensitivities(&starts, &[0.0, t], &["omega2", row.text("by")])?
            .complete()?;
        assert_eq!(found[1].states()[0], starts[1]);
        assert_states_near(
            found[1].derivative(1, 1),
            row.state(""),
            row.number("allowed"),
        );
    }
    Ok(())
}

#[test]
fn a_rollout_follows_each_members_inputs() -> Result<()> {
    let system = System::new();
    let states = system.ensemble_rollout(&STARTS, SCHEDULE)?.complete()?;
    assert_eq!((states.len(), states[3]), (6, STARTS[1]));
    assert_states_near(states[5], by_hand(STARTS[1], 0.0)?, 1e-12);
    let error = system.ensemble_rollout(&STARTS[..1], SCHEDULE).unwrap_err();
    assert!(error.to_string().contains("2 rows of 2"), "{error}");
    let empty = Schedule {
        knots: &[],
        inputs: &[],
        values: &[],
    };
    assert!(system.ensemble_linearise(&STARTS, empty, &[]).is_err());
    Ok(())
}

#[test]
fn gradients_match_central_differences() -> Result<()> {
    let rollouts = System::new()
        .ensemble_linearise(&STARTS, SCHEDULE, SCHEDULE.inputs)?
        .complete()?;
    let rollout = &rollouts[1];
    let zero = State::default();
    let gradient = rollout.backpropagate(&[zero, zero, State::at_rest(0.0, 1.0)])?;
    let h = 1e-5;
    let by_input = (by_hand(STARTS[1], h)?.theta2 - by_hand(STARTS[1], -h)?.theta2) / (2.0 * h);
    let from = |theta1| by_hand(State::at_rest(theta1, -1.0), 0.0).map(|end| end.theta2);
    assert_near(gradient.parameters[0], by_input, 1e-7);
    assert_near(
        gradient.start.theta1,
        (from(1.0 + h)? - from(1.0 - h)?) / (2.0 * h),
        1e-7,
    );
    let chained = (0..4)
        .map(|k| rollout.a(1)[1][k] * rollout.b(0)[k][0])
        .sum();
    assert_near(chained, by_input, 1e-7);
    assert!(rollout.backpropagate(&[zero]).is_err());
    Ok(())
}
