//! Tests of the built programs, in scratch folders.

mod commands;
mod projects;
mod scratch;
mod server;
