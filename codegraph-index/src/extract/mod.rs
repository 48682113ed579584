//! What every language's extractor works with: its text, a flat syntax tree, and the locals in scope.

mod abridged;
mod guards;
pub(crate) mod lexer;
mod locals;
mod parser;
mod repair;
mod syntax;
mod tables;
mod text;

pub(crate) use guards::Guarded;
pub(crate) use locals::Locals;
pub(crate) use parser::{TooHard, budget, parse};
pub(crate) use repair::repairs;
pub(crate) use syntax::{Field, Grammar, MAX_DEPTH, Syntax, kinds};
pub(crate) use text::{Prepared, clean_doc, doc_at};
