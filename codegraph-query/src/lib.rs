//! The SDK of cgraph: open a project, ask typed questions, get typed answers.
//!
//! ```no_run
//! use codegraph_query::{Callers, Project};
//!
//! let project = Project::from_local_directory(".", None)?;
//! for caller in project.query(&Callers::of("Parser.read"))?.result {
//!     println!("{} in {}", caller.symbol.name, caller.symbol.file);
//! }
//! # Ok::<(), codegraph_query::Error>(())
//! ```
//!
//! Every answer reflects the files as they are at that moment. It serialises to the JSON of the CLI and the MCP
//! server, and displays as their text.
//!
//! Invariant: this crate is synchronous, prints nothing, and knows no command line or protocol.

mod answer;
#[cfg(feature = "cypher")]
pub mod ask;
mod confinement;
mod conventions;
#[cfg(feature = "cypher")]
pub mod cypher;
mod error;
mod export;
#[cfg(any(feature = "falkordb", feature = "model-client"))]
mod net;
mod no_match;
mod ops;
mod paging;
mod params;
mod project;
mod projects;
#[cfg(feature = "falkordb")]
pub mod remote;
mod select;
mod symbol;
mod text;
mod tools;

/// The graph behind every answer, for walks of your own.
pub mod graph {
    pub use codegraph_core::{
        ContentHash, Coverage, Cycle, Direction, Dispatch, Edge, File, Graph, Label, Node, NodeIndex, PathSearch,
        PathsEnd, Relation, Resolution, Step, SymbolId, UnresolvedCall, Walk, petgraph,
    };
}

pub use answer::Answer;
pub use codegraph_core::{Label, Relation, Resolution};
pub use codegraph_index::{
    Control, Error as IndexError, GcOptions, IndexOptions, LspReport, Origin, Phase, Progress, ServerReport,
    UserFolders, is_url,
};
pub use error::Error;
pub use export::ExportFormat;
pub use no_match::{Candidate, NoMatch};
pub use ops::*;
pub use params::{Direction, MAX_DEPTH, MAX_LIMIT, Relations};
pub use project::{Project, Query, Scope};
pub use projects::Projects;
pub use select::Selector;
pub use symbol::Symbol;
pub use text::{Harmless, write_json};
pub use tools::{Arguments, Call, Profile, Reply, TOOLS, Tool};
