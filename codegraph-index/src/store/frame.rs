//! The envelope of a stored file: magic, format version, two sections, checksum and seal.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use bincode::Encode;
use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use codegraph_core::column;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::{build::ANALYSIS_VERSION, disk, stamp::Stamp};

/// Magic, then the format version. A change to this envelope, to a head or to a `Layer` is a new version.
const HEADER: [u8; 8] = *b"cgraph\x01\x00";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trailer {
    /// Where the second section starts.
    split: u64,
    /// Of all that comes before the trailer.
    checksum: u64,
    seal: Stamp,
}

/// A stored file. `graph` is what queries read. `upkeep` is for the next build, and only the same analysis reads it.
pub(super) struct Frame {
    pub graph: Bytes,
    pub upkeep: Bytes,
    body: Bytes,
    trailer: Trailer,
}

impl Frame {
    /// Writes a draft in `folder`, and returns it with its checksum.
    pub fn write(
        folder: &Path,
        key: Stamp,
        graph: &impl Encode,
        upkeep: &impl Encode,
    ) -> io::Result<(NamedTempFile, u64)> {
        let draft = disk::draft(folder)?;
        let mut out =
            Summing { out: BufWriter::with_capacity(1 << 16, draft.as_file()), sum: Xxh3Default::new(), length: 0 };
        out.write_all(&HEADER)?;
        column::encode(graph, &mut out)?;
        let split = out.length;
        column::encode(upkeep, &mut out)?;
        let checksum = out.sum.digest();
        out.write_all(bytemuck::bytes_of(&Trailer { split, checksum, seal: seal(key, checksum) }))?;
        out.flush()?;
        drop(out);
        Ok((draft, checksum))
    }

    /// Splits a file of this format, without reading its sections.
    pub fn parse(mut body: Bytes) -> Option<Self> {
        let trailer: Trailer =
            bytemuck::pod_read_unaligned(&body.split_off(body.len().checked_sub(size_of::<Trailer>())?));
        let split = usize::try_from(trailer.split).ok().filter(|split| (HEADER.len()..=body.len()).contains(split))?;
        body.starts_with(&HEADER).then(|| Self {
            graph: body.slice(HEADER.len()..split),
            upkeep: body.slice(split..),
            body,
            trailer,
        })
    }

    /// The checksum that the file claims.
    pub fn checksum(&self) -> u64 {
        self.trailer.checksum
    }

    /// Reads the whole file.
    pub fn is_intact(&self) -> bool {
        xxh3_64(&self.body) == self.trailer.checksum
    }

    /// Whether this analysis wrote the file, for the store that has `key`.
    pub fn is_sealed(&self, key: Stamp) -> bool {
        self.trailer.seal == seal(key, self.trailer.checksum)
    }
}

fn seal(key: Stamp, checksum: u64) -> Stamp {
    Stamp::of_bytes(bytemuck::cast_slice(&[key.get(), ANALYSIS_VERSION, checksum]))
}

struct Summing<W> {
    out: W,
    sum: Xxh3Default,
    length: u64,
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.sum.update(&bytes[..written]);
        self.length += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
