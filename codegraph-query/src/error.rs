//! Why there is no answer.

use std::io;

use codegraph_index::Cancelled;

use crate::{IndexError, NoMatch};

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A selector names no symbol, or several. The CLI and the MCP server give this as an ordinary result.
    #[error("{}", .0.to_string().trim_end())]
    NoMatch(Box<NoMatch>),
    /// A request cannot be answered as it stands.
    #[error("{0}")]
    Invalid(String),
    /// The project could not be opened, indexed or read, or the work was cancelled.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// The model of `ask` is out of reach, or wrote no query that could run.
    #[error("{0}")]
    Model(String),
    /// A FalkorDB server is out of reach, refused a command, or lacks the graph.
    #[error("{0}")]
    Remote(String),
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::Index(cancelled.into())
    }
}
