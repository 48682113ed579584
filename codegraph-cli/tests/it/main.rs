//! Tests of the built programs, in scratch folders.

mod ask;
mod commands;
mod falkordb;
#[cfg(target_os = "linux")]
mod hostile;
mod http;
#[cfg(unix)]
mod lsp;
mod model_server;
mod projects;
mod protocol;
mod reference;
mod scratch;
mod server;
mod setup;
