//! What every language's extractor works with: its text, a flat syntax tree, and the locals in scope.

mod abridged;
pub(crate) mod lexer;
mod locals;
mod syntax;
mod tables;
mod text;

pub(crate) use locals::Locals;
pub(crate) use syntax::{Field, Grammar, MAX_DEPTH, Syntax, budget, kinds, parse};
pub(crate) use text::{Prepared, clean_doc, doc_at};

/// A file whose parse took more work than its size warrants.
#[derive(Debug, thiserror::Error)]
#[error("parsing it took too much work; it is probably not source code")]
pub(crate) struct TooHard;
