//! The indexer from outside, as one test binary.

mod graph;
mod scratch;
mod workspace;
