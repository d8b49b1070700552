//! Repeats each case of tests/bindings/common/reference.c.

use dpend::Parameter::*;
use dpend::*;
use std::collections::BTreeMap;
use std::sync::mpsc;

use crate::integrators::midpoint;

const PROBE: [f64; 4] = [0.5, -1.25, 2.0, -0.75];

/// The rows that have not been compared yet.
struct Reference(BTreeMap<String, Vec<f64>>);

impl Reference {
    fn read() -> Self {
        let text = std::fs::read_to_string(std::env::var("DPEND_REFERENCE").unwrap()).unwrap();
        let rows = text.lines().map(|line| {
            let (name, numbers) = line.split_once(' ').unwrap();
            (
                name.to_owned(),
                numbers
                    .split(' ')
                    .map(|word| word.parse().unwrap())
                    .collect(),
            )
        });
        Self(rows.collect())
    }

    fn row(&mut self, name: &str, actual: &[f64]) {
        let expected = self.0.remove(name).unwrap();
        let bits = |numbers: &[f64]| numbers.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        assert!(
            bits(actual) == bits(&expected),
            "{name}: {actual:?}, but C has {expected:?}"
        );
    }

    fn states(&mut self, name: &str, states: &[State]) {
        let numbers: Vec<_> = states
            .iter()
            .flat_map(|&state| <[f64; 4]>::from(state))
            .collect();
        self.row(name, &numbers);
    }

    fn finish(&mut self, name: &str, mut system: System, t: f64) -> Result<()> {
        system.advance_to(t)?;
        self.states(name, &[system.state()]);
        Ok(())
    }
}

fn forced() -> Result<System> {
    let mut system = System::new();
    system.set_shape(Shape::Rods)?;
    system.set_parameters(&[
        (L2, 0.75),
        (M1, 2.0),
        (Drag2, 0.125),
        (WindForce, 0.5),
        (Charge2, 1.5),
        (Bz, 0.25),
        (Torque1, -0.375),
    ])?;
    Ok(system)
}

fn motions(c: &mut Reference) -> Result<()> {
    c.finish("readme", System::new(), 10.0)?;
    c.finish("default", System::new(), 100.0)?;
    for &method in Method::ALL {
        let mut system = forced()?;
        system.set_method(method)?;
        system.set_formulation(Formulation::Hamiltonian)?;
        system.set_option(Setting::Dt, 0.002)?;
        c.finish(method.name(), system, 3.0)?;
    }

    let mut system = forced()?;
    system.add_force(|t, state, load| {
        load.q1 = -0.5 * state.theta1;
        load.fx2 = 0.25 * t;
        load.at2 = 0.5;
    })?;
    c.finish("force", system, 3.0)?;

    let mut system = forced()?;
    system.set_integrator(midpoint)?;
    c.finish("integrator", system, 1.0005)?;

    let mut system = forced()?;
    system.apply_impulse(Link::Second, 0.5, [1.0, -2.0])?;
    c.finish("impulse", system, -1.0)?;

    let mut system = System::new();
    let (sender, hits) = mpsc::channel();
    system.add_angle_event(Link::First, 0.25, Direction::Rising, Action::Continue)?;
    system.add_flip_event(Direction::Either, Action::Continue)?;
    system.add_function_event(Direction::Falling, Action::Continue, |_, y| {
        y.omega1 - y.omega2
    })?;
    system.set_listener(move |hit, _| sender.send(hit).unwrap())?;
    system.advance_to(20.0)?;
    let numbers = hits.try_iter().flat_map(|hit| {
        let link = hit.link.map_or(0, |link| link as i32);
        [hit.t, link.into(), (hit.direction as i32).into()]
    });
    c.row("hits", &numbers.collect::<Vec<_>>());
    Ok(())
}

fn observables(c: &mut Reference) -> Result<()> {
    let mut system = forced()?;
    system.set_ledger(true)?;
    c.states("sample", &system.sample(&[0.5, 1.0, 2.0])?);
    c.row("canonical", &<[f64; 4]>::from(system.canonical()));
    let e = system.energy();
    c.row(
        "energy",
        &[e.kinetic, e.potential, e.total, e.lagrangian, e.above_rest],
    );
    let m = system.momentum();
    c.row("momentum", &[m.angular, m.linear_x, m.linear_y]);
    let p = system.points();
    let points = [p.elbow, p.tip, p.centre1, p.centre2].map(|p| [p.x, p.y, p.vx, p.vy]);
    c.row("points", points.as_flattened());
    let l = system.ledger()?;
    c.row(
        "ledger",
        &[
            l.variation,
            l.dissipation,
            l.drive,
            l.callbacks,
            l.edits,
            l.error,
        ],
    );
    let r = system.reactions()?;
    c.row("reactions", &[r.pivot_x, r.pivot_y, r.elbow_x, r.elbow_y]);
    let TipPoses::Reached(poses) = system.solve_tip([0.5, -1.0])? else {
        panic!("the point is within reach");
    };
    c.states("poses", &poses);
    Ok(())
}

fn snapshot(c: &mut Reference) -> Result<()> {
    let bytes: Vec<_> = c.0["snapshot"].iter().map(|&byte| byte as u8).collect();
    let mut system = System::new();
    system.restore(&bytes)?;
    c.finish("restored", system, 5.0)?;

    let mut system = forced()?;
    system.advance_to(1.0)?;
    c.row(
        "snapshot",
        &system
            .save()?
            .into_iter()
            .map(f64::from)
            .collect::<Vec<_>>(),
    );
    Ok(())
}

fn chaos(c: &mut Reference) -> Result<()> {
    let system = forced()?;
    c.row(
        "derivative",
        &system.derivative_of(Formulation::Hamiltonian, 0.0, PROBE)?,
    );
    c.row(
        "jacobian",
        system
            .jacobian_of(Formulation::Lagrangian, 0.0, PROBE)?
            .as_flattened(),
    );
    let transition = system.transition(Formulation::Hamiltonian, 1.0)?;
    c.row("transition", transition.matrix.as_flattened());
    c.row("transition_end", &transition.end);

    let system = System::new();
    let mut estimate = Lyapunov::new(&system)?;
    estimate.advance_to(500.0)?;
    let s = estimate.spectrum();
    assert_eq!(s.verdict.to_string(), "chaotic");
    c.row(
        "spectrum",
        &[&s.exponents[..], &[s.uncertainty, s.duration]].concat(),
    );
    c.row("horizon", &[s.predictability_horizon(1e-9, 0.125)?]);
    c.states("section_start", &[system.section_start(-10.0, 0.25, 0.5)?]);
    let b = system.section_bounds(-20.0)?;
    c.row("section_bounds", &[b.theta2_min, b.theta2_max, b.p2_max]);
    Ok(())
}

fn control(c: &mut Reference) -> Result<()> {
    let (system, state, pair) = (forced()?, PROBE.into(), [1.5, -0.5]);
    c.row("mass", system.mass_matrix_of(state)?.as_flattened());
    c.row("bias", &system.bias_of(0.0, state)?);
    c.row("torques", &system.inverse_dynamics_of(0.0, state, pair)?);
    let linear = system.linearisation_of(0.0, state, pair)?;
    c.row("a", linear.a.as_flattened());
    c.row("b", linear.b.as_flattened());
    let modes = system.normal_modes(Equilibrium::DownUp)?;
    assert!(!modes.stable);
    c.row(
        "modes",
        &[modes.omega_squared, modes.shapes[0], modes.shapes[1]].concat(),
    );
    Ok(())
}

fn ensembles(c: &mut Reference) -> Result<()> {
    let starts = [
        [0.25, 0.0, 0.0, 0.0],
        [2.5, 3.0, 0.0, 0.0],
        [3.0, -2.0, 1.0, 0.0],
    ]
    .map(State::from);
    let members = Members::varying(&starts, &[M2, Gravity], &[0.5, 9.0, 1.5, 10.0, 2.5, 11.0])?;
    let system = System::new();
    c.states(
        "ensemble_advance",
        &system.ensemble_advance(members, 5.0)?.complete()?,
    );
    c.states(
        "ensemble_sample",
        &system.ensemble_sample(members, &[1.0, 2.0])?.complete()?,
    );
    c.row(
        "ensemble_first_flip",
        &system.ensemble_first_flip(members, 20.0)?.complete()?,
    );
    Ok(())
}

#[test]
#[ignore = "needs the C program's output, which tests/bindings/rust/run supplies"]
fn every_case_has_the_bits_of_c() -> Result<()> {
    let mut reference = Reference::read();
    for cases in [motions, observables, snapshot, chaos, control, ensembles] {
        cases(&mut reference)?;
    }
    assert_eq!(reference.0.keys().next(), None);
    Ok(())
}
