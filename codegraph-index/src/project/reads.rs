//! What work on one file has asked of the others, so that a later change can tell whether to redo it.
//!
//! Reads are kept as short hashes. Two that collide cause needless work, never a stale result.

use codegraph_core::column::Column;

use super::caseless_hash;
use crate::facts::{Name, mix};

/// One thing that was asked, whether or not it was found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Read(pub u32);

impl Read {
    /// An answer rests on manifests in ways that were not recorded.
    pub const MANIFESTS: Self = Self(0x4d41_4e49);

    /// A file or folder was sought whose name starts like this one, up to its first dot.
    pub fn stem(name: &str) -> Self {
        Self(mix(Name::new(name.split('.').next().unwrap_or(name)).hash, 4) as u32)
    }

    /// Something was read from the file at `path`. With [`Self::name`] it says that the name may have been read there.
    pub fn file(path: &str) -> Self {
        Self(mix(Name::new(path).hash, 1) as u32)
    }

    /// A declaration with this name's hash was sought or read in some file.
    pub fn name(hash: u64) -> Self {
        Self(hash as u32)
    }

    /// The project-wide index was asked for this key.
    pub fn export(key: u64) -> Self {
        Self(key as u32)
    }

    /// The files of this folder were listed.
    pub fn listing(folder: &str) -> Self {
        Self(mix(Name::new(folder).hash, 3) as u32)
    }

    /// It was asked whether a file or folder with this path, or with this as the last part of its path, exists. Case
    /// does not count.
    pub fn path(path: &str) -> Self {
        Self(mix(caseless_hash(path), 2) as u32)
    }
}

/// A set of reads under construction.
pub(crate) struct Reads {
    /// Catches nearly all repeats for the price of one comparison.
    recent: Box<[u32; 1024]>,
    all: Vec<u32>,
}

impl Default for Reads {
    fn default() -> Self {
        Self { recent: Box::new(std::array::from_fn(|slot| !(slot as u32))), all: Vec::with_capacity(512) }
    }
}

impl Reads {
    #[inline]
    pub fn record(&mut self, Read(read): Read) {
        let slot = &mut self.recent[read as usize % 1024];
        if *slot != read {
            *slot = read;
            self.all.push(read);
        }
    }

    /// The reads, sorted.
    pub fn finish(mut self) -> Column<u32> {
        self.all.sort_unstable();
        self.all.dedup();
        self.all.shrink_to_fit();
        self.all.into()
    }
}

/// The words that preprocessing looked up as macros. They are kept as a Bloom filter.
#[derive(Default)]
pub(crate) struct Spelled(Vec<u64>);

impl Spelled {
    /// With two and a half bytes for each word, about one absent word in 5,000 seems present.
    fn bits(hash: u64, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
        let probes = (0..7).map(move |probe| mix(hash, probe) as u32);
        probes.map(move |probe| (((u64::from(probe) * bytes as u64) >> 32) as usize, 1 << (probe % 8)))
    }

    #[inline]
    pub fn insert(&mut self, name: Name<'_>) {
        self.0.push(name.hash);
    }

    pub fn may_contain(filter: &[u8], hash: u64) -> bool {
        Self::bits(hash, filter.len()).all(|(byte, bit)| filter.get(byte).is_some_and(|bits| bits & bit != 0))
    }

    pub fn finish(self) -> Vec<u8> {
        let mut filter = vec![0; 8 + self.0.len() * 5 / 2];
        let length = filter.len();
        self.0.into_iter().flat_map(|hash| Self::bits(hash, length)).for_each(|(byte, bit)| filter[byte] |= bit);
        filter
    }
}
