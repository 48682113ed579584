//! From source files to a stored code graph: discover, extract, link, store.
//!
//! Invariant: this crate knows no query or output format, runs no code from the repository, and reads no source
//! outside it. Only the language servers that [`IndexOptions::lsp`] starts do.

// A build with fewer languages leaves parts of the shared engine unused.
#![cfg_attr(
    not(all(
        feature = "lang-cpp",
        feature = "lang-csharp",
        feature = "lang-go",
        feature = "lang-java",
        feature = "lang-kotlin",
        feature = "lang-python",
        feature = "lang-ruby",
        feature = "lang-rust",
        feature = "lang-typescript"
    )),
    allow(dead_code, unused_imports)
)]

#[doc(hidden)]
pub mod build;
mod control;
mod disk;
mod error;
mod extract;
mod facts;
mod git;
mod history;
mod inputs;
pub mod languages;
mod link;
mod lsp;
mod project;
mod sources;
mod stamp;
mod store;
mod user;
mod workspace;

pub use control::{Cancelled, Control, Phase, Progress};
pub use error::Error;
pub use git::{Authored, LoggedCommit, is_url};
pub use history::{History, SWEEPING_FILES, TrackedFile};
pub use link::{Arguments, Binding, Use, Verdict};
pub use lsp::{LspReport, ServerReport};
pub use store::Origin;
pub use user::{KnownProject, UserFolders, known_projects};
pub use workspace::{GcOptions, GcReport, IndexOptions, IndexReport, Refs, StoredGraph, View, Workspace};
