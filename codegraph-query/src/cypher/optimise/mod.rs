//! Choices that change how fast a query is, and never which rows it has.

mod order;
mod prune;
mod seek;

pub use order::{Pattern, arrange};
pub use prune::prune;

/// Up to this many nodes that an index gives are taken as the fixed ends of a search.
pub const FEW_NODES: usize = 32;

/// Whether those choices are made. The tests compare the two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Optimised,
    /// Patterns are followed as they are written, from a scan of all nodes, and conditions come last.
    #[cfg_attr(not(test), expect(dead_code))]
    Literal,
}
