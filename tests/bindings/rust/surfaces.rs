//! Surfaces for a system and for a crowd, against statics.

use crate::tables::assert_near;
use dpend::*;

const GRAVITY: f64 = 9.80665;
const FRAME: f64 = 1.0 / 60.0;
const PROPPED: State = State::at_rest(std::f64::consts::FRAC_PI_2, 0.6);

fn floor() -> Surface {
    Surface::new([0.0, -(0.6f64.cos())], [0.0, 1.0]).with_friction(1.0)
}

#[test]
fn the_floor_props_up_both_masses() -> Result<()> {
    let mut system = System::new();
    system.set_state(PROPPED)?;
    let frame = system.carry_among([0.0; 2], 0.0, FRAME, &[Surface::NONE, floor()])?;
    let touches: Vec<_> = frame.touches().collect();
    let [(1, Link::Second, touch)] = touches[..] else {
        panic!("{touches:?}");
    };
    assert_near(touch.impulse_y, 2.0 * GRAVITY * FRAME, 1e-12);
    assert_near(
        frame.pivot_impulse[0],
        -GRAVITY * 0.6f64.tan() * FRAME,
        1e-12,
    );
    assert!(
        system
            .carry_among([0.0; 2], 0.0, FRAME, &[floor(); 17])
            .is_err()
    );
    Ok(())
}

#[test]
fn a_moving_surface_strikes_a_ball() -> Result<()> {
    let mut system = System::new();
    system.set_state(State::default())?;
    let bat = Surface::new([-0.1, 0.0], [1.0, 0.0]).moving([3.0, 0.0]);
    let bat = bat
        .with_restitution(0.5)
        .with_radius(0.1)
        .stopping(Link::Second, 1.0);
    system.carry_among([0.0; 2], 0.0, 1e-6, &[bat])?;
    assert_near(system.points().tip.vx, 4.5, 1e-6);
    Ok(())
}

#[test]
fn each_member_has_its_own_surfaces() -> Result<()> {
    let (system, mut crowd) = (System::new(), [Carried::from(PROPPED); 2]);
    let (mut touches, mut pulls) = ([[Touch::default(); 2]; 2], [[0.0; 2]; 2]);
    let among = Surroundings {
        surfaces: &[Surface::NONE, floor()],
        touches: &mut touches,
        pivot_impulses: &mut pulls,
        ..Surroundings::default()
    };
    system
        .ensemble_carry_among(&mut crowd, FRAME, among)?
        .complete()?;
    assert!(crowd[0].state.omega1 < 0.0 && crowd[1].state.omega1 == 0.0);
    assert_near(touches[1][1].impulse_y, 2.0 * GRAVITY * FRAME, 1e-12);
    assert_near(pulls[1][0], touches[1][1].impulse_x, 1e-12);
    let uneven = Surroundings {
        surfaces: &[floor(); 3],
        ..Surroundings::default()
    };
    assert!(
        system
            .ensemble_carry_among(&mut crowd, FRAME, uneven)
            .is_err()
    );
    Ok(())
}
