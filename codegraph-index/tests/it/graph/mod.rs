//! What the graph says of source code, in each language, and that updating it equals rebuilding it.

mod bad_input;
pub mod fixture;
pub mod incremental;
pub mod languages;
mod outlines;
mod schema;
