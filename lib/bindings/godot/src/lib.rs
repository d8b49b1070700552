//! `DPendSystem`: a dpend system for GDScript, in the library's own axes and in doubles. The nodes
//! of addon/ are built on it. A call that can fail gives its message, or "" on success.

use dpend::{Action, Contact, ContactKind, Formulation, Link, Parameter, Shape, Surface, System};
use godot::prelude::*;
use std::sync::mpsc::{Receiver, channel};

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// x, y, normal_x, normal_y, vx, vy, restitution, friction, radius, link and at, as in `dp_surface`.
const SURFACE_LENGTH: usize = 11;

fn message_of<T>(result: dpend::Result<T>) -> GString {
    let text = result.err().map(|error| error.to_string());
    text.unwrap_or_default().as_str().into()
}

fn surface_of(row: &[f64]) -> Surface {
    let surface = Surface::new([row[0], row[1]], [row[2], row[3]])
        .moving([row[4], row[5]])
        .with_restitution(row[6])
        .with_friction(row[7])
        .with_radius(row[8]);
    match row[9] {
        1.0 => surface.stopping(Link::First, row[10]),
        2.0 => surface.stopping(Link::Second, row[10]),
        _ => surface,
    }
}

#[derive(GodotClass)]
#[class(tool, base = RefCounted)]
struct DPendSystem {
    system: System,
    impacts: Receiver<Option<Contact>>,
}

#[godot_api]
impl IRefCounted for DPendSystem {
    fn init(_base: Base<RefCounted>) -> Self {
        let mut system = System::new();
        let (sender, impacts) = channel();
        system
            .set_listener(move |_, system| {
                // The receiver lives as long as the system does.
                let _ = sender.send(system.last_contact());
            })
            .expect("a new system takes a listener");
        system
            .add_contact_event(&[ContactKind::Impact], Action::Continue)
            .expect("a new system has room for an event");
        Self { system, impacts }
    }
}

#[godot_api]
impl DPendSystem {
    /// The name, unit, help, group and default of each built-in parameter.
    #[func]
    fn parameter_table() -> VarArray {
        let rows = Parameter::ALL.iter().map(|parameter| {
            let info = parameter.info();
            let row: VarDictionary = vdict! {
                "name" => info.name, "unit" => info.unit, "help" => info.help,
                "group" => info.group, "default" => info.default,
            };
            row.to_variant()
        });
        rows.collect()
    }

    /// Sets several parameters by name, all or none.
    #[func]
    fn set_parameters(&mut self, values: VarDictionary) -> GString {
        let number = |value: Variant| value.try_to_relaxed().unwrap_or(f64::NAN);
        let given: Vec<(String, f64)> = values
            .iter_shared()
            .map(|(name, value)| (name.to_string(), number(value)))
            .collect();
        let changes: Vec<_> = given.iter().map(|(name, x)| (name.as_str(), *x)).collect();
        message_of(self.system.set_named(&changes))
    }

    /// NaN if there is none of that name.
    #[func]
    fn get_parameter(&self, name: GString) -> f64 {
        self.system.named(&name.to_string()).unwrap_or(f64::NAN)
    }

    #[func]
    fn use_rods(&mut self) -> GString {
        message_of(self.system.set_shape(Shape::Rods))
    }

    #[func]
    fn set_formula(&mut self, text: GString) -> GString {
        message_of(self.system.set_formula(&text.to_string()))
    }

    #[func]
    fn get_formula_parameters(&self) -> PackedStringArray {
        let names = self.system.formula_parameters();
        names.iter().map(GString::from).collect()
    }

    #[func]
    fn set_state(&mut self, theta1: f64, theta2: f64, omega1: f64, omega2: f64) -> GString {
        message_of(
            self.system
                .set_state([theta1, theta2, omega1, omega2].into()),
        )
    }

    /// theta1, theta2, omega1 and omega2; then any cart's and the formula's states.
    #[func]
    fn get_state(&self) -> PackedFloat64Array {
        self.system.row(Formulation::Lagrangian).as_slice().into()
    }

    /// Those of `get_state`.
    #[func]
    fn get_state_names(&self) -> PackedStringArray {
        self.system
            .state_names()
            .iter()
            .map(GString::from)
            .collect()
    }

    /// As `set_state`, with a number for each of `get_state_names`.
    #[func]
    fn set_row(&mut self, row: PackedFloat64Array) -> GString {
        message_of(self.system.set_row(Formulation::Lagrangian, row.as_slice()))
    }

    /// A frame without a carrier or surfaces. Unlike `carry`, it takes a cart and a formula's states.
    #[func]
    fn advance(&mut self, duration: f64) -> GString {
        let outcome = self.system.advance_by(duration);
        self.impacts.try_iter().for_each(drop);
        message_of(outcome)
    }

    /// Strikes link 1 or 2, `at` from its joint.
    #[func]
    fn apply_impulse(&mut self, link: i64, at: f64, x: f64, y: f64) -> GString {
        match link {
            1 => message_of(self.system.apply_impulse(Link::First, at, [x, y])),
            2 => message_of(self.system.apply_impulse(Link::Second, at, [x, y])),
            _ => "link must be 1 or 2".into(),
        }
    }

    /// `dp_carry_among`. The result has an `error`, or else the `pivot_impulse`, the `touches`, and
    /// the `impacts` of joints on their stops.
    #[func]
    fn carry(
        &mut self,
        dx: f64,
        dy: f64,
        turn: f64,
        duration: f64,
        surfaces: PackedFloat64Array,
    ) -> VarDictionary {
        if !surfaces.len().is_multiple_of(SURFACE_LENGTH) {
            return vdict! { "error" => "each surface must have 11 numbers" };
        }
        let rows = surfaces.as_slice().chunks(SURFACE_LENGTH);
        let surfaces: Vec<_> = rows.map(surface_of).collect();
        let frame = self.system.carry_among([dx, dy], turn, duration, &surfaces);
        let impacts = self.impacts.try_iter().flatten().map(|contact| {
            let impact: VarDictionary =
                vdict! { "joint" => contact.joint as i64, "impulse" => contact.impulse };
            impact.to_variant()
        });
        let impacts: VarArray = impacts.collect();
        let Ok(frame) = frame else {
            return vdict! { "error" => &message_of(frame) };
        };
        let vector = |x: f64, y: f64| Vector2::new(x as real, y as real);
        let touches = frame.touches().map(|(surface, link, touch)| {
            let touch: VarDictionary = vdict! {
                "surface" => surface as i64, "link" => link as i64,
                "point" => vector(touch.x, touch.y),
                "impulse" => vector(touch.impulse_x, touch.impulse_y),
                "speed" => touch.speed, "depth" => touch.depth,
            };
            touch.to_variant()
        });
        let [x, y] = frame.pivot_impulse;
        vdict! {
            "pivot_impulse" => vector(x, y),
            "touches" => &touches.collect::<VarArray>(),
            "impacts" => &impacts,
        }
    }

    /// A snapshot, which every other binding restores too.
    #[func]
    fn save(&self) -> PackedByteArray {
        self.system.save().unwrap_or_default().into()
    }

    #[func]
    fn restore(&mut self, snapshot: PackedByteArray) -> GString {
        message_of(self.system.restore(snapshot.as_slice()))
    }
}
