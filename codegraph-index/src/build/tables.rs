//! What a build leaves for the next one, beside each layer of the graph.

use bincode::{BorrowDecode, Encode};
use bytemuck::{Pod, Zeroable};
use codegraph_core::{ContentHash, column::Column};

use super::FactsKey;
use crate::{
    languages::Language,
    project::{ExportIndex, Read},
};

/// The key of a file that was skipped.
pub(super) const NO_FACTS: FactsKey = [0; 16];

/// What the next build needs to know of a layer's files. Queries never read it.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub struct Tables {
    /// Sorted by path.
    rows: Column<Row>,
    paths: Column<u8>,
    reads: Column<u8>,
    spelled: Column<u8>,
    /// In a base: its files' exports. Its files with facts are numbered in order.
    pub(super) exports: ExportIndex,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    content: ContentHash,
    facts: FactsKey,
    /// Where its part of `paths`, `reads` and `spelled` ends, and the next row's starts.
    ends: [u64; 3],
}

/// What is kept of one file.
#[derive(Clone, Copy)]
pub(super) struct Record<'t> {
    pub path: &'t str,
    pub content: ContentHash,
    pub facts: FactsKey,
    /// What linking it asked of other files: sorted [`Read`]s.
    pub reads: &'t [u8],
    /// What preprocessing it looked up; see [`crate::project::Spelled`].
    pub spelled: &'t [u8],
}

/// A file of a snapshot.
#[derive(Clone, Copy)]
pub(super) struct Known<'t> {
    pub record: Record<'t>,
    pub language: Option<&'static Language>,
    /// Whether its record is the delta's.
    pub in_delta: bool,
}

impl Record<'_> {
    pub fn has_facts(&self) -> bool {
        self.facts != NO_FACTS
    }

    pub fn has_read(&self, Read(read): Read) -> bool {
        self.reads.as_chunks().0.binary_search_by_key(&read, |&bytes| u32::from_le_bytes(bytes)).is_ok()
    }

    /// Whether it has any of `reads`, which are sorted.
    pub fn has_any(&self, reads: &[Read]) -> bool {
        let own = self.reads.as_chunks().0;
        match reads.len() < own.len() {
            true => reads.iter().any(|&read| self.has_read(read)),
            false => own.iter().any(|&bytes| reads.binary_search(&Read(u32::from_le_bytes(bytes))).is_ok()),
        }
    }
}

impl Tables {
    pub(super) fn new<'t>(records: impl Iterator<Item = Record<'t>>, exports: ExportIndex) -> Self {
        let (mut rows, mut parts) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()]);
        for record in records {
            parts
                .iter_mut()
                .zip([record.path.as_bytes(), record.reads, record.spelled])
                .for_each(|(all, own)| all.extend_from_slice(own));
            rows.push(Row {
                content: record.content,
                facts: record.facts,
                ends: parts.each_ref().map(|part| part.len() as u64),
            });
        }
        let [paths, reads, spelled] = parts.map(Column::from);
        Self { rows: rows.into(), paths, reads, spelled, exports }
    }

    /// The path and facts of each file that `exports` numbers.
    pub(super) fn exporters(&self) -> impl Iterator<Item = (&str, FactsKey)> {
        self.records().filter(Record::has_facts).map(|record| (record.path, record.facts))
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.rows.iter().scan([0; 3], |starts, row| {
            let starts = std::mem::replace(starts, row.ends);
            let range = |part: usize| starts[part] as usize..row.ends[part] as usize;
            Some(Record {
                path: self.paths.text(range(0)),
                content: row.content,
                facts: row.facts,
                reads: self.reads.as_bytes().get(range(1)).unwrap_or_default(),
                spelled: self.spelled.as_bytes().get(range(2)).unwrap_or_default(),
            })
        })
    }
}
