//! The fact cache: immutable packs, each a run of compressed records followed by a sorted table of them.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    path::PathBuf,
    sync::{Mutex, PoisonError, RwLock},
};

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use codegraph_core::column::{self, Column};
use rustc_hash::FxHashSet;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{new_id, remove_files};
use crate::{
    disk::{self, DRAFT_PREFIX, SUFFIX},
    inputs::{FactCache, FactsKey},
    stamp::Stamp,
};

const PREFIX: &str = "facts-";
/// Each edit adds a pack, and each build opens them all. Past this many, the small ones are merged.
const MAX_PACKS: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    key: FactsKey,
    start: u64,
    length: u64,
    checksum: u64,
}

struct Pack {
    name: String,
    bytes: Bytes,
    /// Empty if the file is damaged.
    records: Column<Record>,
}

impl Pack {
    fn new(name: String, bytes: Bytes) -> Self {
        let table = bytes.split_last_chunk().and_then(|(rest, start)| rest.get(u64::from_le_bytes(*start) as usize..));
        let records = table.and_then(|table| column::decode(&bytes.slice_ref(table)).ok()).unwrap_or_default();
        Self { name, bytes, records }
    }
}

/// The packs of one store.
pub(crate) struct Packs {
    folder: PathBuf,
    store_key: Stamp,
}

impl Packs {
    pub(super) fn new(folder: PathBuf, store_key: Stamp) -> Self {
        Self { folder, store_key }
    }

    /// The cache for one build. Without `reuse` it starts empty.
    pub fn cache(self, reuse: bool) -> PackCache {
        PackCache {
            readable: RwLock::new(if reuse { self.open() } else { Vec::new() }),
            writer: Mutex::new(None),
            packs: self,
        }
    }

    /// How many bytes they take, with those that dead writers left.
    pub fn size(&self) -> u64 {
        let names =
            disk::names_in(&self.folder).filter(|name| name.starts_with(PREFIX) || name.starts_with(DRAFT_PREFIX));
        names.filter_map(|name| self.folder.join(name).symlink_metadata().ok()).map(|file| file.len()).sum()
    }

    /// Merges the small packs if there are too many. Each record is copied a logarithmic number of times.
    pub fn merge_small(&self) -> io::Result<()> {
        if self.names().len() <= MAX_PACKS {
            return Ok(());
        }
        let mut packs = self.open();
        packs.sort_by_key(|pack| pack.bytes.len());
        let (mut count, mut size) = (0, 0);
        while let Some(next) = packs.get(count).filter(|next| count < MAX_PACKS / 2 || next.bytes.len() <= size) {
            (count, size) = (count + 1, size + next.bytes.len());
        }
        packs.truncate(count);
        self.merge(packs, |_| true)
    }

    /// Drops the facts that are not `in_use`, unless they are at most `tolerated` of the bytes. Returns how many went.
    /// The caller holds the store's lock alone.
    pub fn retain(&self, in_use: &FxHashSet<FactsKey>, tolerated: f64) -> io::Result<usize> {
        remove_files(&self.folder, |name| name.starts_with(DRAFT_PREFIX));
        let (packs, mut kept) = (self.open(), FxHashSet::default());
        let records = || packs.iter().flat_map(|pack| pack.records.iter());
        let unused =
            Vec::from_iter(records().filter(|record| !(in_use.contains(&record.key) && kept.insert(record.key))));
        let waste: f64 = unused.iter().map(|record| record.length as f64).sum();
        if waste <= tolerated * self.size() as f64 && packs.iter().all(|pack| !pack.records.is_empty()) {
            return Ok(0);
        }
        self.merge(packs, |key| in_use.contains(key))?;
        Ok(unused.len())
    }

    /// Replaces `packs` by one with their intact and wanted records.
    fn merge(&self, mut packs: Vec<Pack>, is_wanted: impl Fn(&FactsKey) -> bool) -> io::Result<()> {
        let (mut writer, mut written) = (Writer::new(self)?, FxHashSet::default());
        packs.sort_by(|left, right| right.name.cmp(&left.name));
        for pack in &packs {
            let mut records = Vec::from_iter(pack.records.iter().filter(|record| is_wanted(&record.key)));
            records.sort_unstable_by_key(|record| record.start);
            for record in records {
                if let Some(facts) = self.read(pack, record).filter(|_| written.insert(record.key)) {
                    writer.add(record.key, record.checksum, facts)?;
                }
            }
        }
        if !written.is_empty() {
            writer.finish(self)?;
        }
        let names = Vec::from_iter(packs.into_iter().map(|pack| pack.name));
        remove_files(&self.folder, |name| names.iter().any(|merged| merged == name));
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        disk::names_in(&self.folder).filter(|name| name.starts_with(PREFIX)).collect()
    }

    /// Every pack, oldest first.
    fn open(&self) -> Vec<Pack> {
        let mut packs = Vec::new();
        // A pack vanishes when another branch's writer has merged it into a new one.
        for _ in 0..3 {
            let (mut names, mut vanished) = (self.names(), false);
            names.sort();
            packs.clear();
            for name in names {
                match disk::map(&self.folder.join(&name)) {
                    Ok((bytes, _)) => packs.push(Pack::new(name, bytes)),
                    Err(error) => vanished |= error.kind() == ErrorKind::NotFound,
                }
            }
            if !vanished {
                break;
            }
        }
        packs
    }

    fn read<'a>(&self, pack: &'a Pack, record: Record) -> Option<&'a [u8]> {
        let facts = pack.bytes.get(record.start as usize..)?.get(..record.length as usize)?;
        (self.checksum(&record.key, facts) == record.checksum).then_some(facts)
    }

    /// The store's key is part of it, so facts from elsewhere count as damaged.
    fn checksum(&self, key: &FactsKey, facts: &[u8]) -> u64 {
        xxh3_64_with_seed(facts, xxh3_64_with_seed(key, self.store_key.get()))
    }
}

struct Writer {
    out: BufWriter<NamedTempFile>,
    length: u64,
    records: Vec<Record>,
}

impl Writer {
    fn new(packs: &Packs) -> io::Result<Self> {
        Ok(Self { out: BufWriter::with_capacity(1 << 18, disk::draft(&packs.folder)?), length: 0, records: Vec::new() })
    }

    fn add(&mut self, key: FactsKey, checksum: u64, facts: &[u8]) -> io::Result<()> {
        self.out.write_all(facts)?;
        self.records.push(Record { key, start: self.length, length: facts.len() as u64, checksum });
        self.length += facts.len() as u64;
        Ok(())
    }

    fn finish(mut self, packs: &Packs) -> io::Result<Pack> {
        self.records.sort_unstable_by_key(|record| record.key);
        self.records.dedup_by_key(|record| record.key);
        column::encode(&Column::from(self.records), &mut self.out)?;
        self.out.write_all(&self.length.to_le_bytes())?;
        let draft = self.out.into_inner()?;
        let (bytes, _) = disk::map(draft.path())?;
        let name = format!("{PREFIX}{:032x}{SUFFIX}", new_id());
        draft.persist(packs.folder.join(&name))?;
        Ok(Pack::new(name, bytes))
    }
}

/// What one build reads and adds.
pub(crate) struct PackCache {
    packs: Packs,
    readable: RwLock<Vec<Pack>>,
    writer: Mutex<Option<Writer>>,
}

impl FactCache for PackCache {
    fn get(&self, key: &FactsKey) -> Option<Bytes> {
        self.readable.read().unwrap_or_else(PoisonError::into_inner).iter().rev().find_map(|pack| {
            let record = pack.records.matching(*key, |record| record.key).next()?;
            // The checksum has vouched for the length that the record claims.
            lz4_flex::block::decompress_size_prepended(self.packs.read(pack, record)?).ok().map(Bytes::from)
        })
    }

    fn put(&self, key: FactsKey, facts: &[u8]) -> io::Result<()> {
        let facts = &lz4_flex::block::compress_prepend_size(facts);
        let checksum = self.packs.checksum(&key, facts);
        let mut slot = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        // A writer that failed is dropped, with its draft.
        let mut writer = slot.take().map_or_else(|| Writer::new(&self.packs), Ok)?;
        writer.add(key, checksum, facts)?;
        *slot = Some(writer);
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        let mut slot = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(writer) = slot.take() {
            let pack = writer.finish(&self.packs)?;
            self.readable.write().unwrap_or_else(PoisonError::into_inner).push(pack);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    fn packs(folder: &Path, store: &str) -> Packs {
        Packs::new(folder.into(), Stamp::of_bytes(store.as_bytes()))
    }

    fn add(folder: &Path, number: u8) {
        let cache = packs(folder, "here").cache(true);
        cache.put([number; 16], &[number; 100]).unwrap();
        cache.flush().unwrap();
        assert_eq!(cache.get(&[number; 16]).unwrap(), &[number; 100][..]);
    }

    fn found(packs: Packs) -> Vec<u8> {
        let cache = packs.cache(true);
        let is_found =
            |&number: &u8| cache.get(&[number; 16]).inspect(|facts| assert_eq!(facts, &[number; 100][..])).is_some();
        (0..100).filter(is_found).collect()
    }

    #[test]
    fn merging_keeps_every_record_in_few_packs() {
        let folder = tempfile::tempdir().unwrap();
        let here = || packs(folder.path(), "here");
        for number in 0..100 {
            add(folder.path(), number);
            here().merge_small().unwrap();
            assert!(here().names().len() <= MAX_PACKS);
        }
        assert_eq!(found(here()), Vec::from_iter(0..100));
        assert_eq!(here().retain(&FxHashSet::from_iter([[7; 16], [9; 16]]), 0.0).unwrap(), 98);
        assert_eq!(found(here()), [7, 9]);
    }

    #[test]
    fn damaged_or_foreign_facts_are_missing() {
        let folder = tempfile::tempdir().unwrap();
        add(folder.path(), 1);
        assert_eq!(found(packs(folder.path(), "elsewhere")), [0; 0]);
        let file = folder.path().join(&packs(folder.path(), "here").names()[0]);
        let intact = fs::read(&file).unwrap();
        for position in 0..intact.len() {
            let mut flipped = intact.clone();
            flipped[position] ^= 0x80;
            for damaged in [&flipped, &intact[..position]] {
                fs::write(&file, damaged).unwrap();
                assert_eq!(found(packs(folder.path(), "here")), [0; 0], "at {position}");
            }
        }
    }
}
