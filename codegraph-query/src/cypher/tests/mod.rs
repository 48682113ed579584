//! Tests of the engine on graphs that are not code graphs.

mod gherkin;
mod memory;
mod plans;
mod tck;
