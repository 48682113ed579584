//! What a build needs from its surroundings.

use std::io;

use bytes::Bytes;
use codegraph_core::ContentHash;

/// Larger files are skipped and reported. Amalgamated C sources reach about 10 MB, generated headers about 25.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The files of one tree: the working tree, or one that git holds.
pub trait Sources: Sync {
    /// The bytes of the file at `path`. An error's text becomes the reason that the file is skipped for, so it
    /// names no absolute path. A file over [`MAX_FILE_BYTES`] is an error, and is not read.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
}

/// A file that may differ from the previous snapshot's.
#[derive(Clone, Debug)]
pub struct Touched {
    /// From the project's root, with `/`.
    pub path: String,
    /// Its size in bytes, so that the largest files can start first.
    pub size: u64,
}

/// How a tree may differ from the previous snapshot; with no such snapshot, all of its files.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Files that are new or in doubt. One whose content turns out to be the same costs only its hash.
    pub touched: Vec<Touched>,
    /// Files that are gone.
    pub removed: Vec<String>,
}

/// Identifies extracted facts by all that they were made from.
pub type FactsKey = [u8; 16];

/// Keeps extracted facts for every branch and worktree of a repository.
pub trait FactCache: Sync {
    /// The bytes stored under `key`, unless they are missing or damaged. Those put since the last flush may be missed.
    fn get(&self, key: &FactsKey) -> Option<Bytes>;

    /// Stores bytes under `key`.
    fn put(&self, key: FactsKey, facts: &[u8]) -> io::Result<()>;

    /// Makes all that was put visible to [`Self::get`], here and in other processes.
    fn flush(&self) -> io::Result<()>;
}

/// The hash by which a graph knows a file's bytes.
pub fn content_hash(bytes: &[u8]) -> ContentHash {
    let mut hash = ContentHash::default();
    blake3::Hasher::new().update(bytes).finalize_xof().fill(&mut hash);
    hash
}

/// The text of a source file: UTF-8 unless a byte-order mark says UTF-16, with bad bytes replaced.
pub fn decode_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Every reader of the text counts lines by LF.
    if text.contains('\n') { text } else { text.replace('\r', "\n").into() }
}
