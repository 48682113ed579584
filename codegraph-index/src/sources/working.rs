//! The files on disk. A sweep finds the folders that changed, and a walk lists only those again.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use rayon::prelude::*;

use super::{
    listing::{Entry, Kind, Listing},
    rules::{self, Patterns, Rules, Verdict},
};
use crate::{
    Control, Error, disk,
    git::Repository,
    inputs::Sources,
    languages::{self, Language},
    stamp::Stamp,
};

/// Deeper folders are reported as unreadable.
const MAX_DEPTH: usize = 128;
/// Entries that one thread checks at a time.
const BATCH: usize = 256;

pub(crate) struct WorkingTree<'a> {
    pub root: &'a Path,
    pub repository: Option<&'a Repository>,
    pub patterns: &'a Patterns,
}

impl WorkingTree<'_> {
    /// The folders that may differ from `listing`, in themselves or in a file that they hold directly.
    pub fn sweep(&self, listing: &Listing) -> Vec<String> {
        let batches = (0..listing.len().div_ceil(BATCH)).into_par_iter();
        let batch = |index: usize| listing.entries(index * BATCH..listing.len().min((index + 1) * BATCH));
        batches.flat_map_iter(|index| self.stale_among(batch(index))).collect()
    }

    pub(super) fn stale_among<'e>(&self, entries: impl Iterator<Item = Entry<'e>>) -> Vec<String> {
        let (now, mut place) = (SystemTime::now(), PathBuf::new());
        let stale = entries.filter(|entry| {
            let stamp = match entry.kind {
                Kind::Rules | Kind::OuterRules => self.rules_of(entry.folder()).stamp,
                _ => {
                    place.clear();
                    place.extend([self.root, Path::new(entry.path.trim_end_matches('/'))]);
                    Stamp::of_file(&place.symlink_metadata(), now)
                }
            };
            !stamp.confirms(entry.stamp)
        });
        stale.map(|entry| entry.folder().into()).collect()
    }

    /// Lists the tree. Of `old`, only the `stale` folders and the way to them are looked at again.
    pub fn list(&self, old: &Listing, mut stale: Vec<String>, control: &Control) -> Result<Listing, Error> {
        fs::read_dir(self.root).map_err(Error::io("read", self.root))?;
        stale.sort_unstable();
        let rules = Rules::above(self.root, self.repository, self.patterns);
        let entries = Walk { tree: self, stale, control }.folder("", Kind::Folder, &rules, Some(old));
        control.check()?;
        Ok(Listing::new(entries))
    }

    fn rules_of(&self, folder: &str) -> Entry<'static> {
        if folder.is_empty() {
            return Entry::rules(
                "",
                Kind::OuterRules,
                rules::stamp(self.root, self.repository).and(self.patterns.stamp()),
            );
        }
        let place = self.root.join(folder);
        let kind = if place.join(".git").exists() { Kind::OuterRules } else { Kind::Rules };
        Entry::rules(folder, kind, rules::stamp(&place, Repository::at(&place).as_ref()))
    }
}

impl Sources for WorkingTree<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        disk::read(&self.root.join(path)).map_err(|error| match error.kind() {
            ErrorKind::NotFound if path.contains(char::REPLACEMENT_CHARACTER) => {
                io::Error::new(ErrorKind::InvalidFilename, "its name is not UTF-8")
            }
            _ => error,
        })
    }
}

struct Walk<'a> {
    tree: &'a WorkingTree<'a>,
    stale: Vec<String>,
    control: &'a Control,
}

impl Walk<'_> {
    /// The entries of `folder` and all under it. `old` is given while the rules above are those that it was made by.
    /// Every stamp is taken before its subject is read, so a change in between shows in the next sweep.
    fn folder<'old>(&self, folder: &str, kind: Kind, outer: &Rules, old: Option<&'old Listing>) -> Vec<Entry<'old>> {
        let old = old.filter(|old| old.get(folder).is_some());
        if let Some(old) = old.filter(|_| !self.reaches_stale(folder)) {
            return old.under(folder).collect();
        }
        if self.control.check().is_err() {
            return Vec::new();
        }
        let (now, place) = (SystemTime::now(), self.tree.root.join(folder.trim_end_matches('/')));
        let mut own = Entry::new(folder.to_owned(), kind, Stamp::of_file(&place.symlink_metadata(), now));
        let children = match children_of(folder, &place) {
            Ok(children) => children,
            Err(error) => {
                if !matches!(
                    error.kind(),
                    ErrorKind::PermissionDenied | ErrorKind::NotFound | ErrorKind::InvalidFilename
                ) {
                    own.stamp = Stamp::DOUBTFUL;
                }
                return vec![Entry { unreadable: true, ..own }];
            }
        };

        let has_rules = folder.is_empty() || children.iter().any(|(name, ..)| rules::is_rule(name));
        let own_rules = has_rules.then(|| self.tree.rules_of(folder));
        let old = old.filter(|old| match &own_rules {
            Some(entry) => old.vouches_for(entry),
            None => old.get(&Entry::rules(folder, Kind::Rules, Stamp::DOUBTFUL).path).is_none(),
        });
        let mut rules = outer.clone();
        rules.only_tracked = kind == Kind::IgnoredFolder;
        rules.enter(folder, &place, |wanted| has_rules && children.iter().any(|(name, ..)| name == wanted));

        let has_same_names = old.is_some_and(|old| old.vouches_for(&own));
        let (mut entries, mut folders) = (Vec::from_iter([own].into_iter().chain(own_rules)), Vec::new());
        for (name, is_folder, child) in children {
            let path = [folder, &name, if is_folder { "/" } else { "" }].concat();
            let is_unnamed = !is_folder && !languages::is_input(&path);
            if name == ".git" || name == ".codegraph" || is_unnamed && !languages::may_be_script(&path) {
                continue;
            }
            if kind == Kind::BuildFolder && (is_folder || name != languages::COMPILATION_DATABASE) {
                continue;
            }
            let kind = match old.and_then(|old| old.get(&path)) {
                Some(known) => known.kind,
                None if has_same_names => continue,
                None => match (rules.verdict(path.trim_end_matches('/'), is_folder), is_folder) {
                    (Verdict::Excluded, _) => continue,
                    (_, false) => Kind::File,
                    (Verdict::Source, true) => Kind::Folder,
                    (Verdict::Tracked, true) => Kind::IgnoredFolder,
                    (Verdict::Build, true) => Kind::BuildFolder,
                },
            };
            if is_folder {
                folders.push((path, kind));
            } else {
                // The sweep can only look under the name that is stored.
                let is_lossy = name.contains(char::REPLACEMENT_CHARACTER);
                let metadata = if is_lossy { place.join(name).symlink_metadata() } else { child.metadata() };
                let size = metadata.as_ref().map_or(0, |metadata| metadata.len().try_into().unwrap_or(u32::MAX));
                let mut entry = Entry { size, ..Entry::new(path, kind, Stamp::of_file(&metadata, now)) };
                if is_unnamed && !old.is_some_and(|old| old.vouches_for(&entry)) {
                    let start = disk::read_start(&child.path(), languages::SHEBANG_BYTES).unwrap_or_default();
                    entry.kind = if Language::of_script(&start).is_some() { Kind::File } else { Kind::Plain };
                }
                entries.push(entry);
            }
        }
        entries.par_extend(folders.par_iter().flat_map_iter(|(path, kind)| self.folder(path, *kind, &rules, old)));
        entries
    }

    fn reaches_stale(&self, folder: &str) -> bool {
        let next = self.stale.get(self.stale.partition_point(|stale| stale.as_str() < folder));
        next.is_some_and(|stale| stale.starts_with(folder))
    }
}

/// The regular files and folders in `folder`, each with its name and whether it is a folder.
fn children_of(folder: &str, place: &Path) -> io::Result<Vec<(String, bool, fs::DirEntry)>> {
    if folder.matches('/').count() > MAX_DEPTH {
        return Err(ErrorKind::InvalidFilename.into());
    }
    let mut children = Vec::new();
    for child in fs::read_dir(place)? {
        let child = child?;
        if let Some(kind) = child.file_type().ok().filter(|kind| kind.is_dir() || kind.is_file()) {
            children.push((child.file_name().to_string_lossy().into_owned(), kind.is_dir(), child));
        }
    }
    Ok(children)
}
