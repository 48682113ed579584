//! A stored graph: a small head that each change replaces, and the large base that it names.

use std::{
    fs, io,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bincode::{BorrowDecode, Decode, Encode};
use bytes::Bytes;
use codegraph_core::{
    Graph, Layer,
    column::{Column, decode},
};

use super::{BranchFolder, frame::Frame, new_id, remove_files};
use crate::{
    build::{Snapshot, Tables},
    disk::{self, DRAFT_PREFIX, SUFFIX},
    lsp::LspLayer,
    sources::Listing,
    stamp::Stamp,
};

/// What was read to make a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The files on disk.
    WorkingTree,
    /// A tree that git holds.
    GitRef,
    /// The files on disk when they were stored under a name.
    Label,
}

impl Origin {
    pub(crate) const ALL: [Self; 3] = [Self::WorkingTree, Self::GitRef, Self::Label];

    /// The origin is in the names of a graph's files, so that a label is known even when it cannot be read.
    pub(super) fn file_prefix(self) -> &'static str {
        match self {
            Self::WorkingTree => "working",
            Self::GitRef => "ref",
            Self::Label => "label",
        }
    }

    fn base_name(self, id: u128) -> String {
        format!("{}-{id:032x}{SUFFIX}", self.file_prefix())
    }
}

#[derive(Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
struct Head {
    branch: Column<u8>,
    commit: Column<u8>,
    base: BaseFile,
    delta: Layer,
}

#[derive(Clone, Copy, Debug, Encode, Decode)]
struct BaseFile {
    id: u128,
    checksum: u64,
    /// While this holds, the file is not read to check its sum.
    stamp: Stamp,
}

/// A graph that is about to be stored.
pub(crate) struct Draft<'a> {
    pub branch: &'a str,
    pub origin: Origin,
    pub commit: Option<&'a str>,
    pub snapshot: Snapshot,
    pub listing: Listing,
    pub lsp: LspLayer,
    /// A stored graph, of any branch, that has the same base.
    pub same_base: Option<&'a Stored>,
}

/// A graph as it was stored.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub branch: String,
    pub origin: Origin,
    pub commit: Option<String>,
    pub snapshot: Snapshot,
    pub listing: Listing,
    pub lsp: LspLayer,
    /// Whether a build may start from it. If not, it is a label of which only the graph was read.
    pub is_reusable: bool,
    folder: BranchFolder,
    base: BaseFile,
    head_stamp: Stamp,
    base_stamp: Stamp,
}

impl Stored {
    /// Opens the graph of this origin, unless it is missing or damaged. One that another analysis or another store
    /// wrote is opened only if it is a label, since a label cannot be rebuilt.
    pub fn load(folder: &BranchFolder, origin: Origin) -> Option<Self> {
        let (bytes, head_metadata) = disk::map(&folder.head_file(origin)).ok()?;
        // Windows cannot replace a file that is mapped.
        let frame = Frame::parse(if cfg!(windows) { Bytes::from(bytes.to_vec()) } else { bytes })?;
        let is_reusable = frame.is_sealed(folder.key);
        if !(is_reusable || origin == Origin::Label) || !frame.is_intact() {
            return None;
        }
        let head: Head = decode(&frame.graph).ok()?;
        let (bytes, base_metadata) = disk::map(&folder.path().join(origin.base_name(head.base.id))).ok()?;
        let (base, base_stamp) = (Frame::parse(bytes)?, Stamp::unwritten(&base_metadata));
        if base.checksum() != head.base.checksum || base_stamp != head.base.stamp && !base.is_intact() {
            return None;
        }
        let (base_tables, (delta_tables, listing, lsp)): (Tables, (Tables, Listing, LspLayer)) = match is_reusable {
            true => (decode(&base.upkeep).ok()?, decode(&frame.upkeep).ok()?),
            false => Default::default(),
        };
        let text = |column: &Column<u8>| column.text(0..column.len()).to_owned();
        Some(Self {
            branch: text(&head.branch),
            origin,
            commit: Some(text(&head.commit)).filter(|commit| !commit.is_empty()),
            snapshot: Snapshot { graph: Graph::new(decode(&base.graph).ok()?, head.delta), base_tables, delta_tables },
            listing,
            lsp,
            is_reusable,
            folder: folder.clone(),
            base: head.base,
            head_stamp: Stamp::exact(&head_metadata),
            base_stamp,
        })
    }

    pub fn has_base_of(&self, other: &Self) -> bool {
        self.base.id == other.base.id
    }

    /// Whether [`Self::load`] would give this same graph.
    pub fn is_current(&self, folder: &BranchFolder, origin: Origin) -> bool {
        (self.folder.path(), self.folder.key, self.origin) == (folder.path(), folder.key, origin)
            && folder.head_file(origin).symlink_metadata().is_ok_and(|head| Stamp::exact(&head) == self.head_stamp)
            && self.base_path().symlink_metadata().is_ok_and(|base| Stamp::unwritten(&base) == self.base_stamp)
    }

    /// Replaces the graph in `folder` in one step. The caller holds the folder's lock.
    pub fn publish(folder: &BranchFolder, draft: Draft<'_>) -> io::Result<Self> {
        let Draft { branch, origin, commit, snapshot, listing, lsp, same_base } = draft;
        let kept = same_base.and_then(|other| other.share_base(folder, origin));
        let base = kept.map_or_else(|| write_base(folder, origin, &snapshot), Ok)?;
        let base_name = origin.base_name(base.id);

        let text = |text: &str| Column::from(text.as_bytes().to_vec());
        let delta = snapshot.graph.delta().clone();
        let head = Head { branch: text(branch), commit: text(commit.unwrap_or_default()), base, delta };
        let (file, _) = Frame::write(folder.path(), folder.key, &head, &(&snapshot.delta_tables, &listing, &lsp))?;
        // After a power cut any other graph is rebuilt.
        if origin == Origin::Label {
            disk::touch(&folder.path().join(&base_name))?.sync_all()?;
            file.as_file().sync_all()?;
        }
        let head_stamp = Stamp::exact(&file.persist(folder.head_file(origin))?.metadata()?);
        if origin == Origin::Label {
            folder.path().ancestors().take(2).for_each(disk::sync_folder);
        }
        let bases = format!("{}-", origin.file_prefix());
        remove_files(folder.path(), |name| {
            name.starts_with(DRAFT_PREFIX) || name.starts_with(&bases) && name != base_name
        });

        let (branch, commit, folder) = (branch.into(), commit.map(Into::into), folder.clone());
        let base_stamp = base.stamp;
        let stored = Self {
            branch,
            origin,
            commit,
            snapshot,
            listing,
            lsp,
            is_reusable: true,
            folder,
            base,
            head_stamp,
            base_stamp,
        };
        // A mapped base is memory that the system can take back.
        Ok(kept.is_none().then(|| Self::load(&stored.folder, origin)).flatten().unwrap_or(stored))
    }

    /// Makes this graph's base serve the graph of `origin` in `folder` too.
    fn share_base(&self, folder: &BranchFolder, origin: Origin) -> Option<BaseFile> {
        let (from, to) = (self.base_path(), folder.path().join(origin.base_name(self.base.id)));
        let is_there = || to.symlink_metadata().is_ok_and(|file| Stamp::unwritten(&file) == self.base_stamp);
        (is_there() || fs::hard_link(from, &to).is_ok() && is_there())
            .then_some(BaseFile { stamp: self.base_stamp, ..self.base })
    }

    fn base_path(&self) -> PathBuf {
        self.folder.path().join(self.origin.base_name(self.base.id))
    }
}

fn write_base(folder: &BranchFolder, origin: Origin, snapshot: &Snapshot) -> io::Result<BaseFile> {
    let (file, checksum) = Frame::write(folder.path(), folder.key, snapshot.graph.base(), &snapshot.base_tables)?;
    // Any later write then changes the time, however coarse the clock.
    _ = file.as_file().set_modified(SystemTime::now() - Duration::from_secs(3));
    let id = new_id();
    let stamp = Stamp::unwritten(&file.persist(folder.path().join(origin.base_name(id)))?.metadata()?);
    Ok(BaseFile { id, checksum, stamp })
}
