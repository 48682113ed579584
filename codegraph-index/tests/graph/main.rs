//! What the graph says of source code, in each language, and that updating it equals rebuilding it.

mod bad_input;
mod fixture;
mod incremental;
mod languages;
mod schema;
