//! What a tree held when it was last looked at, in a form that is read in place.

use std::{borrow::Cow, ops::Range};

use bincode::{BorrowDecode, Encode};
use bytemuck::{Pod, Zeroable};
use codegraph_core::column::Column;

use crate::{
    inputs::{Changes, Touched},
    stamp::Stamp,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// An input of the build.
    File,
    /// Its path ends in `/`; the root's is empty. In a commit only submodules are listed.
    Folder,
    /// A folder in which only tracked files count.
    IgnoredFolder,
    /// A folder in which only the compilation database counts.
    BuildFolder,
    /// Stands for the files that decide what a folder contributes.
    Rules,
    /// A file that would be an input if it started with a `#!` line. It is opened again only once it has changed.
    Plain,
    /// Rules of which some lie outside the listed folders, such as git's index.
    OuterRules,
}

#[derive(Clone, Debug)]
pub(super) struct Entry<'a> {
    pub path: Cow<'a, str>,
    pub kind: Kind,
    pub stamp: Stamp,
    pub size: u32,
    /// A folder whose names could not be read.
    pub unreadable: bool,
    /// In a commit: the id of the file's blob.
    pub object: &'a str,
}

impl<'a> Entry<'a> {
    pub fn new(path: impl Into<Cow<'a, str>>, kind: Kind, stamp: Stamp) -> Self {
        Self { path: path.into(), kind, stamp, size: 0, unreadable: false, object: "" }
    }

    /// The entry for the rules of `folder`, under a name that no input has.
    pub fn rules(folder: &str, kind: Kind, stamp: Stamp) -> Self {
        Self::new(format!("{folder}.git"), kind, stamp)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.kind, Kind::Folder | Kind::IgnoredFolder | Kind::BuildFolder)
    }

    /// The folder that it lies in, or that it is.
    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }
}

pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    stamp: Stamp,
    /// Where the path starts in `Listing::text`. The object id follows it.
    text: u32,
    path_length: u32,
    size: u32,
    object_length: u16,
    kind: u8,
    unreadable: u8,
}

/// Entries sorted by path, so that a folder is followed by all that lies under it.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub(crate) struct Listing {
    rows: Column<Row>,
    text: Column<u8>,
}

impl Listing {
    pub(super) fn new(mut entries: Vec<Entry<'_>>) -> Self {
        entries.sort_by(|left, right| left.path.cmp(&right.path));
        entries.dedup_by(|left, right| left.path == right.path);
        let mut text = String::with_capacity(entries.iter().map(|entry| entry.path.len() + entry.object.len()).sum());
        let rows = Column::from_iter(entries.iter().map(|entry| {
            let start = text.len() as u32;
            text.extend([&entry.path, entry.object]);
            Row {
                stamp: entry.stamp,
                text: start,
                path_length: entry.path.len() as u32,
                size: entry.size,
                object_length: entry.object.len() as u16,
                kind: entry.kind as u8,
                unreadable: entry.unreadable.into(),
            }
        }));
        Self { rows, text: text.into_bytes().into() }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn entries(&self, range: Range<usize>) -> impl Iterator<Item = Entry<'_>> {
        self.rows.rows(range).map(|row| self.entry(row))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries(0..self.len())
    }

    /// `folder` and all that lies under it.
    pub(super) fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = Entry<'a>> {
        self.starting_at(folder).take_while(move |entry| entry.path.starts_with(folder))
    }

    pub(super) fn get(&self, path: &str) -> Option<Entry<'_>> {
        self.starting_at(path).next().filter(|entry| entry.path == path)
    }

    /// Whether this listing has `entry`, and the entry has surely not changed since.
    pub(super) fn vouches_for(&self, entry: &Entry<'_>) -> bool {
        self.get(&entry.path).is_some_and(|old| entry.stamp.confirms(old.stamp))
    }

    /// How the files may differ from those of `old`, which can be a listing of any tree.
    pub fn changes_since(&self, old: &Self) -> Changes {
        let (mut changes, mut old) = (Changes::default(), old.files().peekable());
        for (path, row) in self.files() {
            while let Some((gone, _)) = old.next_if(|&(old, _)| old < path) {
                changes.removed.push(gone.into());
            }
            if !old.next_if(|&(old, _)| old == path).is_some_and(|(_, old)| row.stamp.confirms(old.stamp)) {
                changes.touched.push(Touched { path: path.into(), size: row.size.into() });
            }
        }
        changes.removed.extend(old.map(|(gone, _)| gone.into()));
        changes
    }

    /// About `count` files, evenly spread.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = &str> {
        self.files().step_by(self.files().count() / count + 1).map(|(path, _)| path)
    }

    /// The folders whose names could not be read.
    pub fn unreadable_folders(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| row.unreadable != 0).map(|row| self.text.text(path_of(row)))
    }

    /// The same listing, with the files at the sorted `paths` in doubt.
    pub fn doubting(self, paths: &[String]) -> Self {
        if paths.is_empty() {
            return self;
        }
        let is_named = |row| paths.binary_search_by_key(&self.text.text(path_of(row)), String::as_str).is_ok();
        let rows = self.rows.iter().map(|row| if is_named(row) { Row { stamp: Stamp::DOUBTFUL, ..row } } else { row });
        Self { rows: rows.collect(), text: self.text.clone() }
    }

    /// Whether `other` is this very listing or a clone of it.
    #[cfg(target_os = "linux")]
    pub(super) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.rows.as_bytes(), other.rows.as_bytes())
    }

    fn files(&self) -> impl Iterator<Item = (&str, Row)> {
        self.rows.iter().filter(|row| row.kind == Kind::File as u8).map(|row| (self.text.text(path_of(row)), row))
    }

    fn starting_at<'a>(&'a self, path: &str) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        self.entries(self.rows.partition_point(0..self.len(), |row| self.text.text(path_of(row)) < path)..self.len())
    }

    fn entry(&self, row: Row) -> Entry<'_> {
        let kinds = [Kind::File, Kind::Folder, Kind::IgnoredFolder, Kind::BuildFolder, Kind::Rules, Kind::Plain];
        let path = path_of(row);
        Entry {
            object: self.text.text(path.end..path.end + usize::from(row.object_length)),
            path: self.text.text(path).into(),
            kind: kinds.get(usize::from(row.kind)).copied().unwrap_or(Kind::OuterRules),
            stamp: row.stamp,
            size: row.size,
            unreadable: row.unreadable != 0,
        }
    }
}

impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        self.rows.as_bytes() == other.rows.as_bytes() && self.text.as_bytes() == other.text.as_bytes()
    }
}

fn path_of(row: Row) -> Range<usize> {
    row.text as usize..row.text.saturating_add(row.path_length) as usize
}
