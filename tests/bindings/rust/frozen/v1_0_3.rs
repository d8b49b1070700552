use dpend::{Action, Direction, Link, System};
use std::sync::mpsc;

fn main() -> dpend::Result<()> {
    let mut pendulum = System::new();
    pendulum.add_force(|t, _state, load| load.q1 = 0.5 * (2.0 * t).cos())?;
    pendulum.add_angle_event(Link::First, 0.0, Direction::Rising, Action::Continue)?;

    let (sender, section) = mpsc::channel();
    pendulum.set_listener(move |_hit, system| sender.send(system.canonical()).unwrap())?;
    pendulum.advance_to(20.0)?;
    for point in section.try_iter() {
        println!("{:.4} {:.4}", point.theta2, point.p2);
    }
    Ok(())
}
