//! An edge's id, without a pass over all the others.

use crate::{Edge, id::edge_id};

impl Edge<'_> {
    /// The id that [`Graph::edges`](crate::Graph::edges) gives it, unless an earlier edge has the same 53-bit hash.
    pub fn id(&self) -> u64 {
        edge_id(self.source.key(), self.target.key(), self.relation as u8, self.line, 0)
    }
}
