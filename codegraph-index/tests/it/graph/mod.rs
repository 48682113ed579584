//! What the graph says of source code, in each language, and that updating it equals rebuilding it.

mod as_saved;
mod bad_input;
pub mod fixture;
pub mod incremental;
pub mod languages;
mod mutations;
mod outlines;
mod schema;
