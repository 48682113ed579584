//! Tests of the built programs, in scratch folders.

mod commands;
mod projects;
mod protocol;
mod reference;
mod scratch;
mod server;
mod setup;
