//! Moves the bulk of a segment out of memory while the others are being made.

use std::io::{self, Read, Write};

use bytemuck::Pod;

use crate::{NodeKey, Relation, Resolution, Segment, segment::SegmentEdge};

/// A segment whose text, nodes and edges have been written out.
pub struct Parked {
    rest: Segment,
    /// In bytes.
    lengths: [usize; 3],
}

impl Segment {
    /// Writes out all that is large.
    pub fn park(mut self, out: &mut impl Write) -> io::Result<Parked> {
        let (text, nodes) = (std::mem::take(&mut self.text), std::mem::take(&mut self.nodes));
        let edges = Vec::from_iter(std::mem::take(&mut self.edges).into_iter().map(|edge| {
            let [dispatch, relation, resolution] = [edge.dispatch.into(), edge.relation as u64, edge.resolution as u64];
            [edge.source.0, edge.target.0, u64::from(edge.line) << 32 | dispatch << 16 | relation << 8 | resolution]
        }));
        let parts = [text.as_bytes(), bytemuck::cast_slice(&nodes), bytemuck::cast_slice(&edges)];
        parts.into_iter().try_for_each(|part| out.write_all(part))?;
        Ok(Parked { rest: self, lengths: parts.map(<[u8]>::len) })
    }
}

impl Parked {
    /// The path of its file.
    pub fn path(&self) -> &str {
        &self.rest.path
    }

    /// How many bytes were written.
    pub fn size(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// The segment again, given what [`Segment::park`] wrote.
    pub fn fetch(self, from: &mut impl Read) -> io::Result<Segment> {
        let text = String::from_utf8(rows(from, self.lengths[0])?).map_err(io::Error::other)?;
        let nodes = rows(from, self.lengths[1])?;
        let edges = rows::<[u64; 3]>(from, self.lengths[2])?.into_iter().map(|[source, target, rest]| SegmentEdge {
            source: NodeKey(source),
            target: NodeKey(target),
            line: (rest >> 32) as u32,
            dispatch: (rest >> 16) as u16,
            relation: Relation::from_code((rest >> 8) as u8),
            resolution: Resolution::from_code(rest as u8),
        });
        let mut segment = self.rest;
        (segment.text, segment.nodes, segment.edges) = (text, nodes, edges.collect());
        Ok(segment)
    }
}

fn rows<T: Pod>(from: &mut impl Read, bytes: usize) -> io::Result<Vec<T>> {
    let mut rows = bytemuck::zeroed_vec(bytes / size_of::<T>());
    from.read_exact(bytemuck::cast_slice_mut(&mut rows))?;
    Ok(rows)
}
