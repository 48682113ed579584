//! Tests of the built programs, in scratch folders.

mod commands;
mod http;
#[cfg(unix)]
mod lsp;
mod projects;
mod protocol;
mod reference;
mod scratch;
mod server;
mod setup;
