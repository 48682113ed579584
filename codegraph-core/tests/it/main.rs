//! Tests of the graph model, on graphs built from segments.

mod damage;
mod update;
mod visit;
mod walk;
mod world;
