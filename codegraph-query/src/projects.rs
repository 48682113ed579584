//! The projects that a program answers for.

use std::sync::{Mutex, PoisonError};

use crate::{Error, Project};

/// Each open project holds a watcher and mapped files, so only the most recently used are kept.
const KEPT: usize = 16;

/// Opens projects by name, path or URL, and keeps them open.
pub struct Projects {
    default: Option<String>,
    default_branch: Option<String>,
    watches: bool,
    /// What each was asked for as, the most recently used last.
    open: Mutex<Vec<(Option<String>, Project)>>,
}

impl Projects {
    /// `default` and its `branch` serve requests that name none. Without it, that is the project around the current
    /// folder. Nothing is opened yet.
    pub fn new(default: Option<String>, branch: Option<String>) -> Self {
        Self { default, default_branch: branch, watches: false, open: Mutex::default() }
    }

    /// Watches each project that it opens, as suits a server.
    pub fn watched(self) -> Self {
        Self { watches: true, ..self }
    }

    /// The project at `place`, on `branch`.
    pub fn get(&self, place: Option<&str>, branch: Option<&str>) -> Result<Project, Error> {
        let branch = branch.or(self.default_branch.as_deref().filter(|_| place.is_none()));
        let place = place.or(self.default.as_deref());
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(name, _)| name.as_deref() == place).map(|(_, project)| project.clone());

        let project = known.map_or_else(|| place.map_or_else(|| Project::around("."), Project::find), Ok)?;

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
