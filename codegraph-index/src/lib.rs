//! From source files to a stored code graph: discover, extract, link, store.
//!
//! Invariant: this crate knows no query or output format, runs no code from the repository, and reads no source
//! outside it.

pub mod build;
mod control;
mod error;
pub mod languages;
mod workspace;

pub use control::{Cancelled, Control, Phase, Progress};
pub use error::Error;
pub use workspace::{
    GcOptions, GcReport, IndexOptions, IndexReport, KnownProject, Origin, StoredGraph, View, Workspace, is_url,
    known_projects,
};
