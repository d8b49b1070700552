use dpend::{Attempt, CallbackError, System};
use std::array::from_fn;

fn midpoint(attempt: &mut Attempt) -> Result<(), CallbackError> {
    let (t, h, y) = (attempt.t(), attempt.h(), attempt.y());
    let start = attempt.derivative(t, y)?;
    let middle = attempt.derivative(t + h / 2.0, from_fn(|i| y[i] + h / 2.0 * start[i]))?;
    attempt.set_change(middle.map(|slope| h * slope));
    Ok(())
}

fn main() -> dpend::Result<()> {
    let mut pendulum = System::new();
    pendulum.set_integrator(midpoint)?;
    pendulum.advance_to(10.0)?;
    println!("energy error: {:.1e} J", pendulum.energy_variation());
    Ok(())
}
