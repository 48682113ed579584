//! All access to git. What every refresh needs is read from git's files, and the rest from the `git` binary.

mod command;
mod log;
mod messages;
mod objects;
mod remote;

use std::path::{Path, PathBuf};

use command::Git;
pub use log::Authored;
pub(crate) use log::Touch;
pub use messages::LoggedCommit;
pub(crate) use objects::{Blobs, TreeEntry, is_blob, is_object_id};
pub(crate) use remote::Remote;
pub use remote::is_url;

use crate::{Error, disk};

/// A git checkout, seen from a folder inside it. Paths are relative to that folder.
#[derive(Clone, Debug)]
pub(crate) struct Repository {
    folder: PathBuf,
    top: PathBuf,
    git_dir: PathBuf,
    /// The part of `git_dir` that linked worktrees share.
    common_dir: PathBuf,
}

impl Repository {
    /// The checkout that `folder` lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        Some(Self { folder: folder.into(), ..folder.ancestors().find_map(Self::at)? })
    }

    /// The checkout whose top folder is `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let (git_dir, common_dir) = if dot_git.metadata().ok()?.is_dir() {
            (dot_git.clone(), dot_git)
        } else {
            let git_dir = pointer(top, ".git", "gitdir: ")?;
            (git_dir.clone(), pointer(&git_dir, "commondir", "").unwrap_or(git_dir))
        };
        git_dir.join("HEAD").symlink_metadata().ok()?;
        Some(Self { folder: top.into(), top: top.into(), git_dir, common_dir })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The file that lists what is tracked.
    pub fn index_file(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    /// The ignore files that apply to the whole checkout, weakest first.
    pub fn exclude_files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        ignore::gitignore::gitconfig_excludes_path().into_iter().chain([self.common_dir.join("info").join("exclude")])
    }

    /// The branch that HEAD points to, which may have no commit yet.
    pub fn branch(&self) -> Option<String> {
        // With the reftable format the file is a placeholder.
        let head = disk::read_text(&self.git_dir.join("HEAD")).filter(|head| !head.contains("refs/heads/.invalid"));
        let target = match head {
            Some(head) => head.strip_prefix("ref:")?.into(),
            None => String::from_utf8(self.git("symbolic-ref").args(["HEAD"]).output().ok()?).ok()?,
        };
        target.trim_ascii().strip_prefix("refs/heads/").map(Into::into)
    }

    /// The commit that a branch, tag or other revision names. A branch wins over a tag. `name` holds no line break.
    pub fn commit_of(&self, name: &str) -> Result<Option<String>, Error> {
        // The name goes to the standard input, where it cannot be taken for an option.
        let input = format!("refs/heads/{name}^{{commit}}\n{name}^{{commit}}\n");
        let output = self.git("cat-file").args(["--batch-check=%(objectname)"]).output_for(input.as_bytes())?;
        Ok(String::from_utf8_lossy(&output).lines().find(|line| objects::is_object_id(line)).map(Into::into))
    }

    /// The short names of the local branches.
    pub fn branches(&self) -> Result<Vec<String>, Error> {
        let output = self.git("for-each-ref").args(["--format=%(refname:lstrip=2)", "refs/heads"]).output()?;
        Ok(String::from_utf8_lossy(&output).lines().map(Into::into).collect())
    }

    /// The tracked files and submodules that match `pathspec`, sorted.
    pub fn tracked(&self, pathspec: &str) -> Result<Vec<String>, Error> {
        let output = self.git("ls-files").args(["-z", "--", pathspec]).output()?;
        let mut paths = Vec::from_iter(String::from_utf8_lossy(&output).split_terminator('\0').map(String::from));
        paths.sort();
        Ok(paths)
    }

    /// Whether this is a linked worktree. A `.git` file can claim anything, so the repository has to agree.
    pub fn is_linked(&self) -> bool {
        self.git_dir.parent() == Some(&self.common_dir.join("worktrees"))
            && pointer(&self.git_dir, "gitdir", "") == Some(self.top.join(".git"))
    }

    /// The same folder in the main checkout. A bare repository has none.
    pub fn in_main_checkout(&self) -> Option<PathBuf> {
        match self.is_linked() {
            true => self.in_checkout(self.common_dir.parent().filter(|_| self.common_dir.ends_with(".git"))?),
            false => Some(self.folder.clone()),
        }
    }

    /// The same folder in each other checkout of this repository.
    pub fn in_other_checkouts(&self) -> Vec<PathBuf> {
        let worktrees = self.common_dir.join("worktrees");
        let linked = disk::names_in(&worktrees).filter_map(|name| {
            let other = Self::at(pointer(&worktrees.join(name), "gitdir", "")?.parent()?)?;
            (other.common_dir == self.common_dir).then(|| self.in_checkout(&other.top))?
        });
        self.in_main_checkout().into_iter().chain(linked).filter(|folder| *folder != self.folder).collect()
    }

    fn in_checkout(&self, top: &Path) -> Option<PathBuf> {
        let folder = top.join(self.folder.strip_prefix(&self.top).ok()?);
        dunce::canonicalize(&folder).ok().filter(|real| *real == folder)
    }

    fn git(&self, name: &'static str) -> Git {
        Git::new(name, &self.folder, &self.top).checked_out_at(&self.top)
    }
}

/// Follows the path that stands after `prefix` in the file `name` of `folder`.
fn pointer(folder: &Path, name: &str, prefix: &str) -> Option<PathBuf> {
    let text = disk::read_text(&folder.join(name))?;
    dunce::canonicalize(folder.join(text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']))).ok()
}
