//! A double pendulum in Bevy, without a window. It steps in `FixedUpdate`, moves two entities, and
//! reports flips as messages. After 10 s it has the very angle that one `advance_to` gives.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dpend::{Action, Direction, Hit, Outcome};
use std::time::Duration;

const RUN_TIME: Duration = Duration::from_secs(10);

#[derive(Component, Deref, DerefMut)]
struct Pendulum(dpend::System);

/// A child of a pendulum's entity, which sits at the pivot.
#[derive(Component, Debug)]
enum Bob {
    Elbow,
    Tip,
}

#[derive(Message)]
struct Flipped(Hit);

fn main() -> AppExit {
    App::new()
        .add_plugins(MinimalPlugins)
        .add_message::<Flipped>()
        .insert_resource(Time::<Fixed>::from_hz(50.0))
        // Pretend that frames take 7 ms, and do not wait for them. A game leaves this line out.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(7)))
        .add_systems(Startup, spawn)
        .add_systems(
            FixedUpdate,
            (swing, place_bobs, report_flips, finish).chain(),
        )
        .run()
}

fn spawn(mut commands: Commands) -> Result {
    let mut system = dpend::System::new();
    system.add_flip_event(Direction::Either, Action::Stop)?;
    commands.spawn((
        Pendulum(system),
        Transform::default(),
        children![
            (Bob::Elbow, Transform::default()),
            (Bob::Tip, Transform::default())
        ],
    ));
    Ok(())
}

fn swing(
    time: Res<Time>,
    pendulums: Query<&mut Pendulum>,
    mut flips: MessageWriter<Flipped>,
) -> Result {
    for mut pendulum in pendulums {
        while pendulum.advance_to(time.elapsed_secs_f64())? == Outcome::StoppedAtEvent {
            flips.write_batch(pendulum.last_hit().map(Flipped));
        }
    }
    Ok(())
}

fn place_bobs(
    bobs: Query<(&Bob, &ChildOf, &mut Transform)>,
    pendulums: Query<&Pendulum>,
) -> Result {
    for (bob, child_of, mut transform) in bobs {
        let points = pendulums.get(child_of.parent())?.points();
        let point = match bob {
            Bob::Elbow => points.elbow,
            Bob::Tip => points.tip,
        };
        transform.translation = Vec3::new(point.x as f32, point.y as f32, 0.0);
    }
    Ok(())
}

fn report_flips(mut flips: MessageReader<Flipped>) {
    for Flipped(hit) in flips.read() {
        println!("a link flipped at {:.3} s", hit.t);
    }
}

fn finish(
    time: Res<Time>,
    pendulum: Single<&Pendulum>,
    bobs: Query<(&Bob, &Transform)>,
    mut exit: MessageWriter<AppExit>,
) {
    if time.elapsed() >= RUN_TIME {
        for (bob, transform) in bobs {
            println!("{bob:?} at {:.3}", transform.translation.truncate());
        }
        println!("theta1 = {}", pendulum.state().theta1);
        exit.write(AppExit::Success);
    }
}
