//! The indexer from outside, as one test binary.

mod graph;
#[cfg(unix)]
mod lsp;
mod scratch;
mod workspace;
