//! Methods written in Rust, with each kind of step control.

use dpend::*;
use std::array::from_fn;

/// The slopes at the start and, by Euler's method, at the middle.
fn slopes(attempt: &mut Attempt) -> Result<[[f64; 4]; 2]> {
    let (t, h, y) = (attempt.t(), attempt.h(), attempt.y());
    let start = attempt.derivative(t, y)?;
    let middle = attempt.derivative(t + h / 2.0, from_fn(|v| y[v] + h / 2.0 * start[v]))?;
    Ok([start, middle])
}

pub fn midpoint(attempt: &mut Attempt) -> Result<(), CallbackError> {
    let [_, middle] = slopes(attempt)?;
    attempt.set_change(middle.map(|slope| attempt.h() * slope));
    Ok(())
}

fn error_after_a_second(mut system: System) -> Result<f64> {
    let mut accurate = System::new();
    accurate.advance_to(1.0)?;
    system.advance_to(1.0)?;
    assert_eq!(system.method(), None);
    Ok((system.state().theta1 - accurate.state().theta1).abs())
}

#[test]
fn a_function_is_a_fixed_step_method() -> Result<()> {
    let mut coarse = System::new();
    coarse.set_integrator(midpoint)?;
    coarse.set_option(Setting::Dt, 1e-4)?;
    let mut fine = coarse.clone();
    fine.set_option(Setting::Dt, 5e-5)?;
    let order = (error_after_a_second(coarse)? / error_after_a_second(fine)?).log2();
    assert!((order - 2.0).abs() < 0.1, "{order}");
    Ok(())
}

struct Adaptive;

impl Integrator for Adaptive {
    fn attempt(&self, attempt: &mut Attempt) -> Result<(), CallbackError> {
        assert_eq!(attempt.tolerance(), self.min_tolerance());
        let ([start, middle], h) = (slopes(attempt)?, attempt.h());
        attempt.set_change(middle.map(|slope| h * slope));
        attempt.set_error(from_fn(|v| h * (middle[v] - start[v])));
        Ok(())
    }

    fn control(&self) -> Control {
        Control::ErrorEstimate { order: 2 }
    }

    fn variables(&self) -> Variables {
        Variables::Canonical
    }

    fn min_tolerance(&self) -> f64 {
        1e-7
    }
}

#[test]
fn an_error_estimate_drives_the_controller() -> Result<()> {
    let mut system = System::new();
    system.set_integrator(Adaptive)?;
    assert!(error_after_a_second(system)? < 1e-5);
    Ok(())
}

/// Turns link 1 by 1 rad in the first step of 0.25 s, by 2 rad in the second, and so on.
struct Scripted;

impl Integrator for Scripted {
    fn attempt(&self, attempt: &mut Attempt) -> Result<(), CallbackError> {
        assert_eq!(attempt.restarted(), attempt.workspace()[63] == 0.0);
        attempt.workspace()[63] += 1.0;
        let turn = attempt.workspace()[63];
        attempt.set_h(0.25);
        attempt.set_unit(0.125);
        attempt.set_change([turn, 0.0, 0.0, 0.0]);
        Ok(())
    }

    fn interpolate(&self, attempt: &mut Attempt) -> Result<(), CallbackError> {
        attempt.set_dense(&[[0.0; 4], attempt.change().map(|change| change / 4.0)]);
        Ok(())
    }

    fn control(&self) -> Control {
        Control::OwnLength
    }
}

#[test]
fn a_method_has_its_own_length_memory_and_dense_output() -> Result<()> {
    let mut system = System::new();
    system.set_state(State::at_rest(0.5, 0.0))?;
    system.set_integrator(Scripted)?;
    system.advance_to(0.375)?;
    assert_eq!(system.state().theta1, 0.5 + 1.0 + 2.0 * 0.5 * 0.5);
    Ok(())
}

#[test]
#[should_panic = "degree 25; the limit is 24"]
fn too_many_coefficients_panic() {
    let mut system = System::new();
    let method = |attempt: &mut Attempt| {
        attempt.set_dense(&[[0.0; 4]; 25]);
        Ok(())
    };
    system.set_integrator(method).unwrap();
    system.step().unwrap();
}
