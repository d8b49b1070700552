//! The reference tables in tests/data that have a model and a formula.

use dpend::*;
use std::collections::HashMap;

pub struct Row(HashMap<String, String>);

pub fn rows(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let cells = |line: &str| -> Vec<String> {
        let mut quoted = false;
        line.split(|c| {
            quoted ^= c == '"';
            c == ',' && !quoted
        })
        .map(|cell| cell.trim_matches('"').into())
        .collect()
    };
    let mut lines = text.lines().map(cells);
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines
        .map(|line| Row(header.iter().cloned().zip(line).collect()))
        .collect();
    assert!(!rows.is_empty());
    rows
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }

    pub fn state(&self, suffix: &str) -> State {
        ["theta1", "theta2", "omega1", "omega2"]
            .map(|name| self.number(&format!("{name}{suffix}")))
            .into()
    }

    /// The row's pendulum, at its start.
    pub fn system(&self) -> Result<System> {
        let mut system = self.model()?;
        system.set_state(self.state("_0"))?;
        Ok(system)
    }

    pub fn model(&self) -> Result<System> {
        let model: Vec<_> = self
            .text("model")
            .split_whitespace()
            .map(|setting| setting.split_once('=').unwrap())
            .map(|(name, value)| (name, value.parse().unwrap()))
            .collect();
        let mut system = System::new();
        system.set_formula(self.text("formula"))?;
        system.set_named(&model)?;
        Ok(system)
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, allowed: f64) {
    assert!(
        (actual - expected).abs() <= allowed,
        "{actual} is not within {allowed} of {expected}"
    );
}

#[track_caller]
pub fn assert_states_near(actual: State, expected: State, allowed: f64) {
    for (a, b) in std::iter::zip(<[f64; 4]>::from(actual), <[f64; 4]>::from(expected)) {
        assert_near(a, b, allowed);
    }
}

#[test]
fn forces_and_contact_match_the_reference() -> Result<()> {
    for row in ["forces.csv", "contact.csv"].into_iter().flat_map(rows) {
        let mut system = row.system()?;
        system.advance_to(row.number("t"))?;
        assert_states_near(system.state(), row.state(""), row.number("allowed"));
    }
    Ok(())
}
