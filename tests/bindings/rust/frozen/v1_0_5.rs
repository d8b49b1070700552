use dpend::{Lyapunov, State, System};
use std::thread;

fn main() -> dpend::Result<()> {
    let pendulum = &System::new();
    let starts: Vec<_> = (0..1000).map(|k| State::at_rest(0.003 * f64::from(k), 2.0)).collect();
    let flips = thread::scope(|scope| {
        let threads: Vec<_> = starts
            .chunks(250)
            .map(|chunk| scope.spawn(move || pendulum.ensemble_first_flip(chunk, 10.0)?.complete()))
            .collect();
        threads.into_iter().map(|t| t.join().unwrap()).collect::<dpend::Result<Vec<_>>>()
    })?;
    println!("{} flip within 10 s", flips.concat().iter().filter(|t| t.is_finite()).count());

    let mut estimate = Lyapunov::new(pendulum)?;
    estimate.advance_to(1000.0)?;
    let spectrum = estimate.spectrum();
    println!("{}: {:.2}/s", spectrum.verdict, spectrum.exponents[0]);
    Ok(())
}
