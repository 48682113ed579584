//! Finding a project by path, name or URL.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::Workspace;
use crate::{
    Error, UserFolders,
    git::{Remote, Repository, is_url},
    store::Store,
};

impl Workspace {
    /// The project whose root is `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        UserFolders::from_environment().open(path)
    }

    /// The nearest indexed folder or git root at or above `path`, else `path` itself.
    pub fn around(path: impl AsRef<Path>) -> Result<Self, Error> {
        UserFolders::from_environment().around(path)
    }

    /// The project with this name, path or URL. A known project wins over a relative folder of the same name.
    pub fn find(name_or_path: &str) -> Result<Self, Error> {
        UserFolders::from_environment().find(name_or_path)
    }

    /// The project at an https, ssh or file URL. Its first use clones it, and each later `index` fetches.
    pub fn from_url(url: &str) -> Result<Self, Error> {
        UserFolders::from_environment().open_url(url)
    }
}

impl UserFolders {
    /// As [`Workspace::open`], with these folders.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Workspace, Error> {
        Ok(Workspace::new(real_folder(path.as_ref())?, None, self))
    }

    /// As [`Workspace::around`], with these folders.
    pub fn around(&self, path: impl AsRef<Path>) -> Result<Workspace, Error> {
        let start = real_folder(path.as_ref())?;
        // A home folder that is kept in git does not make one project of all that lies in it.
        let is_root = |folder: &&Path| {
            Store::is_present(folder, self) || Repository::at(folder).is_some() && !self.is_too_wide(folder)
        };
        Ok(Workspace::new(start.ancestors().find(is_root).unwrap_or(&start).into(), None, self))
    }

    /// As [`Workspace::find`], with these folders.
    pub fn find(&self, name_or_path: &str) -> Result<Workspace, Error> {
        if is_url(name_or_path) {
            return self.open_url(name_or_path);
        }
        if name_or_path.contains(std::path::is_separator) || matches!(name_or_path, "." | "..") {
            return self.open(name_or_path);
        }
        let known = self.known_projects();
        let roots = Vec::from_iter(known.iter().filter(|known| known.name == name_or_path).map(|known| &known.root));
        let name = name_or_path.into();
        match (&roots[..], real_folder(Path::new(name_or_path))) {
            ([root], _) => self.open(root),
            (_, Ok(folder)) if roots.is_empty() || roots.contains(&&folder) => self.open(folder),
            ([], _) => {
                let mut known = Vec::from_iter(known.iter().map(|known| known.name.clone()));
                known.dedup();
                Err(Error::UnknownProject { name, known })
            }
            _ => Err(Error::AmbiguousProject {
                name,
                roots: roots.iter().map(|root| root.display().to_string()).collect(),
            }),
        }
    }

    /// As [`Workspace::from_url`], with these folders.
    pub fn open_url(&self, url: &str) -> Result<Workspace, Error> {
        let remote = Remote::new(url, &self.clones()?)?;
        Ok(Workspace::new(remote.root().into(), Some(remote), self))
    }
}

fn real_folder(path: &Path) -> Result<PathBuf, Error> {
    match dunce::canonicalize(path) {
        Ok(real) if real.is_dir() => Ok(real),
        Ok(_) => Err(Error::NotAFolder(path.into())),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Err(Error::NoFolder(path.into())),
        Err(cause) => Err(Error::io("open", path)(cause)),
    }
}
