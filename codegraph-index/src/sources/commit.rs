//! The files of a commit, read with no checkout.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{
    listing::{Entry, Kind, Listing, folder_of},
    rules::{OWN_IGNORE_FILE, Patterns, Rules},
};
use crate::{
    Error, disk,
    git::{self, Blobs, Repository, TreeEntry},
    inputs::Sources,
    languages::{self, Language},
    stamp::Stamp,
};

#[derive(Debug)]
pub(crate) struct CommitTree {
    root: PathBuf,
    listing: Listing,
    /// The repository, then its submodules, each with its folder. Outer ones come first.
    repositories: Vec<(String, Blobs)>,
}

impl CommitTree {
    /// Lists `commit`, with each submodule that is checked out and has the commit that is asked of it.
    pub fn list(root: &Path, repository: &Repository, commit: &str, patterns: &Patterns) -> Result<Listing, Error> {
        let mut files = repository.tree(commit)?;
        let mut entries = vec![Self::rules_entry(patterns)];
        let mut next = 0;
        while let Some(entry) = files.get(next) {
            next += 1;
            if let Some(submodule) = entry.is_submodule.then(|| submodule_at(root, &entry.path)).flatten() {
                let (folder, inside) = (format!("{}/", entry.path), submodule.tree(&entry.object).unwrap_or_default());
                files
                    .extend(inside.into_iter().map(|file| TreeEntry { path: [&*folder, &file.path].concat(), ..file }));
                entries.push(Entry::new(folder, Kind::Folder, Stamp::DOUBTFUL));
            }
        }
        files.retain(|file| !file.is_submodule);
        files.sort_by(|left, right| left.path.cmp(&right.path));

        let tree = Self::new(root, repository, Listing::new(entries.clone()));
        let rules_in = |folder: &str, outer: &Rules| {
            let (mut rules, path) = (outer.clone(), [folder, OWN_IGNORE_FILE].concat());
            if let Ok(found) = files.binary_search_by(|file| file.path.cmp(&path)) {
                rules.add_committed(folder, tree.blob(&path, &files[found].object).unwrap_or_default());
            }
            rules
        };
        // The folders on the way to the current file, each with its rules unless it is excluded.
        let mut way = vec![("", Some(rules_in("", &Rules::given(patterns))))];
        for file in files.iter().filter(|file| languages::is_input(&file.path) || languages::may_be_script(&file.path))
        {
            way.retain(|(folder, _)| file.path.starts_with(folder));
            while let Some((folder, Some(rules))) = way.last() {
                let Some(slash) = file.path[folder.len()..].find('/') else {
                    let is_script =
                        || tree.blob(&file.path, &file.object).is_ok_and(|it| Language::of_script(&it).is_some());
                    if !rules.own_verdict(&file.path, false).is_ignore()
                        && (languages::is_input(&file.path) || is_script())
                    {
                        let stamp = Stamp::of_bytes(file.object.as_bytes());
                        entries.push(Entry { object: &file.object, ..Entry::new(&*file.path, Kind::File, stamp) });
                    }
                    break;
                };
                let inner = &file.path[..=folder.len() + slash];
                let name = inner.trim_end_matches('/');
                let is_excluded = name[folder.len()..] == *".codegraph" || rules.own_verdict(name, true).is_ignore();
                way.push((inner, (!is_excluded).then(|| rules_in(inner, rules))));
            }
        }
        Ok(Listing::new(entries))
    }

    /// Whether `listing` was made with these patterns.
    pub fn follows(listing: &Listing, patterns: &Patterns) -> bool {
        listing.vouches_for(&Self::rules_entry(patterns))
    }

    /// Reads the files of a listing that [`Self::list`] made.
    pub fn new(root: &Path, repository: &Repository, listing: Listing) -> Self {
        let submodules = listing.iter().filter(Entry::is_folder).filter_map(|folder| {
            let submodule = submodule_at(root, folder.path.trim_end_matches('/'))?;
            Some((folder.path.into(), Blobs::of(submodule)))
        });
        let repositories = [(String::new(), Blobs::of(repository.clone()))].into_iter().chain(submodules).collect();
        Self { root: root.into(), listing, repositories }
    }

    fn rules_entry(patterns: &Patterns) -> Entry<'static> {
        Entry::rules("", Kind::Rules, patterns.stamp())
    }

    fn blob(&self, path: &str, object: &str) -> io::Result<Vec<u8>> {
        // Most files are checked out as they are, and hashing one is several times faster than asking git for it.
        if let Some(bytes) = disk::read_beneath(&self.root, path).filter(|bytes| git::is_blob(bytes, object)) {
            return Ok(bytes);
        }
        let holder = self.repositories.iter().rfind(|(folder, _)| folder_of(path).starts_with(folder));
        holder.ok_or(io::ErrorKind::NotFound)?.1.read(object)
    }
}

impl Sources for CommitTree {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.blob(path, self.listing.get(path).ok_or(io::ErrorKind::NotFound)?.object)
    }
}

fn submodule_at(root: &Path, path: &str) -> Option<Repository> {
    disk::is_beneath(root, &format!("{path}/.git")).then(|| Repository::at(&root.join(path)))?
}
