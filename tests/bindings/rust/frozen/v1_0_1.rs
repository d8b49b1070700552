fn main() -> dpend::Result<()> {
    let mut pendulum = dpend::System::new();
    pendulum.advance_to(10.0)?;
    println!("{}", pendulum.state().theta1);
    Ok(())
}
