//! Turns one file's facts into its nodes and edges, by evaluating its names and types against the whole project.
//!
//! One lazy, memoised [`Evaluator`] serves every language; a language adds only its [`Policy`] and its prelude.
//! Each file gets an evaluator of its own, whose memo is dropped with it. So a file's edges are a pure function of
//! the project, whatever the order or the number of threads, and all that they depend on is in its recorded lookups.

mod calls;
mod emit;
mod evaluator;
mod extensions;
mod generics;
mod members;
mod nodes;
mod overloads;
mod overrides;
mod parts;
mod policy;
mod protocols;
mod scopes;
mod spelling;
mod types;
mod uses;

pub(crate) use emit::link_file;
pub(crate) use evaluator::{Evaluator, ExprRef, Mode, Topic, Value};
pub(crate) use overloads::{Argument, Fit, Parameter};
pub(crate) use policy::{Overloading, Policy, Rules, Traits};
pub(crate) use spelling::blanket_imports;
pub(crate) use types::{Callee, Module, Ty};
pub(crate) use uses::UseReader;
pub use uses::{Arguments, Binding, Use, Verdict};
