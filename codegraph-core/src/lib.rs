//! The code graph's model: labelled nodes and edges in flat columns, and the walks over them.
//!
//! An indexer describes each file as a [`Segment`]. Segments are assembled into a [`Layer`], and a [`Graph`] joins
//! a large base layer with a small delta that replaces or removes whole files. Columns borrow from any buffer, such
//! as a memory map, so opening a graph costs the same at every size.
//!
//! Invariant: this crate reads no files and knows no git, parser or protocol.

pub mod column;
mod cycles;
mod graph;
mod id;
mod layer;
mod model;
mod parking;
mod paths;
mod segment;
mod visit;
mod walk;

pub use cycles::Cycle;
pub use graph::{Amendments, Edge, File, Graph, Node, NodeIndex, Room, UnresolvedCall};
pub use id::{NodeKey, SymbolId};
pub use layer::Layer;
pub use model::{ContentHash, Coverage, Dispatch, Label, Relation, Resolution};
pub use parking::Parked;
pub use paths::{PathSearch, PathsEnd};
pub use petgraph::{self, Direction};
pub use segment::{NodeData, Segment};
pub use walk::{Step, Walk};
