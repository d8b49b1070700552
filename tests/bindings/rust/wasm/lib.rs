//! A module for wasm32-unknown-unknown. The refusal makes C read and print a number.

#[unsafe(no_mangle)]
pub extern "C" fn theta1_at(t: f64) -> f64 {
    let mut system = dpend::System::new();
    let refusal = system
        .set_parameter(dpend::Parameter::M2, -1.5)
        .unwrap_err();
    assert!(refusal.to_string().starts_with("m2 = -1.5"));
    let mut driven = system.clone();
    driven.set_formula("a = 2.5e-1; torque1 = a").unwrap();
    assert_eq!(driven.named("a").unwrap(), 0.25);
    system.advance_to(t).unwrap();
    system.state().theta1
}
