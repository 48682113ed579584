//! The projects that a program answers for.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::{Error, Project};

/// Each open project holds a watcher and mapped files, so only the most recently used are kept.
const KEPT: usize = 16;

/// Opens projects by name, path or URL, and keeps them open.
pub struct Projects {
    default: Option<String>,
    default_branch: Option<String>,
    watches: bool,
    allowed: Option<PathBuf>,
    /// What each was asked for as, the most recently used last.
    open: Mutex<Vec<(Option<String>, Project)>>,
}

impl Projects {
    /// `default` and its `branch` serve requests that name none. Without it, that is the project around the current
    /// folder. Nothing is opened yet.
    pub fn new(default: Option<String>, branch: Option<String>) -> Self {
        Self { default, default_branch: branch, watches: false, allowed: None, open: Mutex::default() }
    }

    /// Watches each project that it opens, as suits a server.
    pub fn watched(self) -> Self {
        Self { watches: true, ..self }
    }

    /// Refuses every URL, and every project that does not lie in `folder` once links are followed.
    pub fn confined_to(self, folder: &Path) -> Result<Self, Error> {
        let unusable = || Error::Invalid(format!("the allowed folder {} is not a folder", folder.display()));
        let allowed = folder.canonicalize().ok().filter(|folder| folder.is_dir()).ok_or_else(unusable)?;
        Ok(Self { allowed: Some(allowed), ..self })
    }

    /// The project at `place`, on `branch`.
    pub fn get(&self, place: Option<&str>, branch: Option<&str>) -> Result<Project, Error> {
        let branch = branch.or(self.default_branch.as_deref().filter(|_| place.is_none()));
        let place = place.or(self.default.as_deref());
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(name, _)| name.as_deref() == place).map(|(_, project)| project.clone());

        let project = known.map_or_else(|| place.map_or_else(|| Project::around("."), Project::find), Ok);
        let project = match &self.allowed {
            None => project?,
            // One refusal for all, since the reason would tell what lies outside.
            Some(allowed) => project
                .ok()
                .filter(|_| !place.is_some_and(codegraph_index::is_url))
                .filter(|project| project.root().canonicalize().is_ok_and(|root| root.starts_with(allowed)))
                .ok_or_else(|| {
                    let (place, allowed) = (place.unwrap_or("."), allowed.display());
                    Error::Invalid(format!("`{place}` is not a project inside the allowed folder, {allowed}"))
                })?,
        };

        let mut open = lock();
        let twin = open.iter().map(|(_, other)| other).find(|other| other.root() == project.root());
        let project = twin.cloned().unwrap_or_else(|| {
            if self.watches {
                project.watch();
            }
            project
        });
        open.retain(|(name, _)| name.as_deref() != place);
        if open.len() == KEPT {
            open.remove(0);
        }
        open.push((place.map(Into::into), project.clone()));
        Ok(project.on_branch(branch))
    }
}
