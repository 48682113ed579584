//! Tests of the engine on graphs that are not code graphs.

mod gherkin;
mod memory;
mod plans;
mod tck;

const MANUAL: &str = include_str!("../../../../docs/cypher.md");

#[test]
fn the_manual_lists_every_function() {
    use super::run::{FUNCTIONS, Fold};
    for name in FUNCTIONS.iter().map(|function| function.name).chain(Fold::NAMES.map(|(name, _)| name)) {
        assert!(MANUAL.contains(&format!("`{name}`")), "{name}");
    }
}
