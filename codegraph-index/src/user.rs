//! What is kept for a user and not inside a project: settings, clones, displaced stores, and the list of projects.

use std::{
    fs,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use crate::{Error, disk};

/// A project that this user has indexed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownProject {
    /// The name of its folder or URL.
    pub name: String,
    /// Its folder.
    pub root: PathBuf,
}

/// The folders that hold what lies outside projects.
#[derive(Clone, Debug)]
pub struct UserFolders {
    cache: Option<PathBuf>,
    config: Option<PathBuf>,
    registry: Option<PathBuf>,
    home: Option<PathBuf>,
}

impl UserFolders {
    /// The platform's cache, configuration and data folders for the current user.
    pub fn from_environment() -> Self {
        let base = etcetera::choose_base_strategy().ok();
        Self {
            cache: base.as_ref().map(|base| base.cache_dir().join("cgraph")),
            config: base.as_ref().map(|base| base.config_dir().join("cgraph")),
            registry: base.as_ref().map(|base| base.data_dir().join("cgraph").join("projects")),
            home: base.map(|base| base.home_dir().into()),
        }
    }

    /// Keeps everything under `home`, which counts as the home folder. It suits tests and sandboxes.
    pub fn under(home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        let [cache, config, registry] = ["cache", "config", "projects"].map(|name| Some(home.join(name)));
        Self { cache, config, registry, home: Some(home) }
    }

    /// Every project that was indexed and is still there, by name.
    pub fn known_projects(&self) -> Vec<KnownProject> {
        let roots = self.entries().map(|(_, root)| root).filter(|root| root.is_dir());
        let mut projects = Vec::from_iter(roots.map(|root| KnownProject { name: project_name(&root), root }));
        projects.sort();
        projects
    }

    /// Adds a project to the list. The list is a convenience, so a failure is not reported.
    pub(crate) fn remember(&self, root: &Path) {
        let (Some(registry), Some(text)) = (&self.registry, root.to_str()) else { return };
        let name = short_hash(text.as_bytes());
        if disk::read_text(&registry.join(&name)).as_deref() != Some(text) {
            _ = fs::create_dir_all(registry).and_then(|()| disk::replace(registry, &name, text.as_bytes()));
        }
    }

    pub(crate) fn forget_missing_projects(&self) {
        for (entry, _) in self.entries().filter(|(_, root)| !root.is_dir()) {
            _ = fs::remove_file(entry);
        }
    }

    /// Where the store of `root` lies when it cannot lie inside it.
    pub(crate) fn store_of(&self, root: &Path) -> Result<PathBuf, Error> {
        Ok(self.cached("stores")?.join(short_hash(root.as_os_str().as_encoded_bytes())))
    }

    /// The folder that holds a folder for each URL.
    pub(crate) fn clones(&self) -> Result<PathBuf, Error> {
        self.cached("clones")
    }

    /// The user's table of language servers, which may not exist.
    pub(crate) fn servers_file(&self) -> Option<PathBuf> {
        Some(self.config.as_ref()?.join("lsp.toml"))
    }

    /// Whether `folder` is the home folder, holds it, or is the top of a disk.
    pub(crate) fn is_too_wide(&self, folder: &Path) -> bool {
        let home = self.home.as_ref().and_then(|home| dunce::canonicalize(home).ok());
        folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
    }

    fn cached(&self, name: &str) -> Result<PathBuf, Error> {
        Ok(self.cache.as_ref().ok_or(Error::NoCacheFolder)?.join(name))
    }

    /// One file for each project, so that writers need no lock. Each holds the project's root.
    fn entries(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        self.registry.iter().flat_map(|registry| {
            let names = disk::names_in(registry).filter(|name| !name.starts_with(disk::DRAFT_PREFIX));
            names.filter_map(|name| {
                disk::read_text(&registry.join(&name)).map(|root| (registry.join(name), root.into()))
            })
        })
    }
}

/// Every project that the current user has indexed and that is still there, by name.
pub fn known_projects() -> Vec<KnownProject> {
    UserFolders::from_environment().known_projects()
}

pub(crate) fn project_name(root: &Path) -> String {
    root.file_name().map_or("root".into(), |name| name.to_string_lossy().into())
}

/// A file name that stands for `bytes`.
pub(crate) fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..24].into()
}
