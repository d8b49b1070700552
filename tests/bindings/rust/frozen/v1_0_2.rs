use dpend::{ErrorKind, Parameter, Shape, State, System};

fn main() -> dpend::Result<()> {
    let mut pendulum = System::new();
    pendulum.set_shape(Shape::Rods)?;
    pendulum.set_parameters(&[(Parameter::L2, 0.5), (Parameter::Drag2, 0.1)])?;
    pendulum.set_state(State::at_rest(90f64.to_radians(), 0.0))?;

    let states = pendulum.sample(&[1.0, 2.0, 3.0])?;
    for energy in pendulum.energy_of(&states)? {
        println!("{:.4} J", energy.total);
    }

    // A failed call names its cause, and changes nothing.
    let error = pendulum.set_parameter(Parameter::M1, -1.0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Parameter);
    println!("{error}");
    Ok(())
}
