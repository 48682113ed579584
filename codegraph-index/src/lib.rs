//! From source files to a stored code graph: discover, extract, link, store.
//!
//! Invariant: this crate knows no query or output format, runs no code from the repository, and reads no source
//! outside it.

pub mod build;
mod control;
pub mod languages;

pub use control::{Cancelled, Control, Phase, Progress};
