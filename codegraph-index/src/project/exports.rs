//! The project-wide index of declarations: a hash table that is read in place.

use bincode::{BorrowDecode, Encode};
use bytemuck::{Pod, Zeroable};
use codegraph_core::column::Column;
use rayon::slice::ParallelSliceMut;

use super::Family;
use crate::facts::{DeclId, Export, mix};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ExportRow {
    pub key: u64,
    pub file: u32,
    pub decl: DeclId,
}

impl ExportRow {
    pub fn new(family: Family, export: Export, file: u32) -> Self {
        Self { key: key_in(family, export.key), file, decl: export.decl }
    }
}

/// Keeps the names of unrelated languages apart.
fn key_in(family: Family, key: u64) -> u64 {
    mix(key, family.host() as u64)
}

#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub(crate) struct ExportIndex {
    /// Sorted.
    rows: Column<ExportRow>,
    /// Where the rows of each equal share of the keys start, and then their end.
    buckets: Column<u32>,
}

fn bucket_of(key: u64, buckets: usize) -> usize {
    ((u128::from(key) * buckets as u128) >> 64) as usize
}

impl ExportIndex {
    pub fn new(mut rows: Vec<ExportRow>) -> Self {
        rows.par_sort_unstable();
        Self::small(rows)
    }

    /// Stays on this thread. A pool's thread that waits for others takes on their work, which may need this index.
    pub fn small(mut rows: Vec<ExportRow>) -> Self {
        rows.sort_unstable();
        let (count, mut next) = (rows.len() / 2 + 1, 0);
        let starts = (0..=count).map(|bucket| {
            next += rows[next..].iter().take_while(|row| bucket_of(row.key, count) < bucket).count();
            next as u32
        });
        Self { buckets: starts.collect(), rows: rows.into() }
    }

    /// The rows under `key`, by file.
    #[inline]
    pub fn get(&self, family: Family, key: u64) -> impl ExactSizeIterator<Item = ExportRow> + use<'_> {
        self.between(key_in(family, key), 0, u32::MAX)
    }

    /// Those of one file.
    pub fn get_in(&self, family: Family, key: u64, file: u32) -> impl Iterator<Item = ExportRow> + use<'_> {
        self.between(key_in(family, key), file, file)
    }

    #[inline]
    fn between(&self, key: u64, first: u32, last: u32) -> impl ExactSizeIterator<Item = ExportRow> + use<'_> {
        let bucket = bucket_of(key, self.buckets.len().saturating_sub(1));
        let (start, end) = (self.buckets.at(bucket) as usize, self.buckets.at(bucket + 1) as usize);
        let start = self.rows.partition_point(start..end, |row| (row.key, row.file) < (key, first));
        self.rows.rows(start..self.rows.partition_point(start..end, |row| (row.key, row.file) <= (key, last)))
    }

    pub fn rows(&self) -> impl Iterator<Item = ExportRow> {
        self.rows.iter()
    }
}
