//! The projects that a program answers for.

use std::{
    path::{Path, is_separator},
    sync::{Mutex, PoisonError},
};

use codegraph_index::{is_url, known_projects};

use crate::{Error, IndexError, Project, confinement::Confinement};

/// Each open project holds a watcher and mapped files, so only the most recently used are kept.
const KEPT: usize = 16;

/// Opens projects by name, path or URL, and keeps them open.
pub struct Projects {
    default: Option<String>,
    default_branch: Option<String>,
    watches: bool,
    confinement: Option<Confinement>,
    /// What each was asked for as, the most recently used last.
    open: Mutex<Vec<(Option<String>, Opened)>>,
}

#[derive(Clone)]
struct Opened {
    project: Project,
    /// Where a clone comes from. Only a confinement needs to know.
    url: Option<String>,
}

impl Projects {
    /// `default` and its `branch` serve requests that name none. Without it, that is the project around the current
    /// folder. Nothing is opened yet.
    pub fn new(default: Option<String>, branch: Option<String>) -> Self {
        Self { default, default_branch: branch, watches: false, confinement: None, open: Mutex::default() }
    }

    /// Watches each project that it opens, as suits a server.
    pub fn watched(self) -> Self {
        Self { watches: true, ..self }
    }

    /// Refuses every project and `file:` URL that does not lie in `folder` once links are followed, and every other URL
    /// that does not start with one of `url_prefixes`. Without a `folder`, that of the default project is meant.
    pub fn confined_to(self, folder: Option<&Path>, url_prefixes: &[&str]) -> Result<Self, Error> {
        let Some(folder) = folder else {
            let root = find(self.default.as_deref())?.root().to_owned();
            let default = self.default.as_ref().map(|_| root.to_string_lossy().into());
            return Self { default, ..self }.confined_to(Some(&root), url_prefixes);
        };
        Ok(Self { confinement: Some(Confinement::new(folder, url_prefixes)?), ..self })
    }

    /// The project at `place`, on `branch`.
    pub fn get(&self, place: Option<&str>, branch: Option<&str>) -> Result<Project, Error> {
        let branch = branch.or(self.default_branch.as_deref().filter(|_| place.is_none()));
        let place = place.or(self.default.as_deref());
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(name, _)| name.as_deref() == place).map(|(_, opened)| opened.clone());

        let mut opened = match (&self.confinement, known) {
            (None, Some(known)) => known,
            (None, None) => Opened { project: find(place)?, url: None },
            (Some(confinement), known) => {
                let found = if known.is_some() { known } else { self.find_within(confinement, place)? };
                // A folder may have been replaced by a link since it was opened.
                let admitted = found.filter(|found| confinement.admits(&found.project, found.url.as_deref()));
                admitted.ok_or_else(|| confinement.refusal(place.unwrap_or(".")))?
            }
        };

        let mut open = lock();
        match open.iter().find(|(_, other)| other.project.root() == opened.project.root()) {
            Some((_, twin)) => opened.project = twin.project.clone(),
            None if self.watches => opened.project.watch(),
            None => {}
        }
        open.retain(|(name, _)| name.as_deref() != place);
        if open.len() == KEPT {
            open.remove(0);
        }
        open.push((place.map(Into::into), opened.clone()));
        Ok(opened.project.on_branch(branch))
    }

    /// The default project, then the others that this user has indexed, as far as they may be shown.
    pub fn all(&self) -> Vec<Project> {
        self.all_called(|_| true)
    }

    /// As [`Self::get`], for a request that only reads, and so must not clone.
    pub fn get_to_read(&self, place: Option<&str>, branch: Option<&str>) -> Result<Project, Error> {
        if place.is_some_and(is_url) {
            return Err(Error::Invalid(
                "a project is read by its name or path; give a URL to `index_repo` first".into(),
            ));
        }
        self.get(place, branch)
    }

    /// As [`Self::get_to_read`], but only among [`Self::all`], so that asking cannot make a new project of some folder.
    pub fn get_listed(&self, place: Option<&str>, branch: Option<&str>) -> Result<Project, Error> {
        let project = self.get_to_read(place, branch)?;
        let namesakes = self.all_called(|name| name == project.name());
        match namesakes.iter().any(|listed| listed.root() == project.root()) {
            true => Ok(project),
            false => Err(Error::Invalid(format!("`{}` is not an indexed project", place.unwrap_or(".")))),
        }
    }

    fn all_called(&self, wanted: impl Fn(&str) -> bool) -> Vec<Project> {
        let default = find(self.default.as_deref()).ok().filter(|default| wanted(default.name()));
        let is_other = |root: &Path| default.as_ref().is_none_or(|default| default.root() != root);
        let known = known_projects().into_iter().filter(|known| wanted(&known.name) && is_other(&known.root));
        let others = Vec::from_iter(known.filter_map(|known| Project::from_local_directory(known.root, None).ok()));
        let is_shown = |project: &Project| {
            self.confinement.as_ref().is_none_or(|it| it.admits(project, project.workspace.cloned_from().as_deref()))
        };
        default.into_iter().chain(others).filter(is_shown).collect()
    }

    /// A name counts only among the projects that may be shown, so one outside neither hides nor betrays itself.
    fn find_within(&self, confinement: &Confinement, place: Option<&str>) -> Result<Option<Opened>, Error> {
        let project = match place {
            Some(url) if is_url(url) => {
                let project = confinement.admits_url(url).then(|| Project::from_git_repository(url, None));
                return Ok(project.transpose()?.map(|project| Opened { project, url: Some(url.into()) }));
            }
            Some(name) if !name.contains(is_separator) => match &self.all_called(|own| own == name)[..] {
                [] => Project::from_local_directory(name, None),
                [first, others @ ..] if others.is_empty() || self.is_default(first) => Ok(first.clone()),
                several => {
                    let roots = several.iter().map(|project| project.root().display().to_string()).collect();
                    return Err(IndexError::AmbiguousProject { name: name.into(), roots }.into());
                }
            },
            path => find(path),
        };
        Ok(project.ok().map(|project| Opened { url: project.workspace.cloned_from(), project }))
    }

    fn is_default(&self, project: &Project) -> bool {
        find(self.default.as_deref()).is_ok_and(|default| default.root() == project.root())
    }
}

fn find(place: Option<&str>) -> Result<Project, Error> {
    place.map_or_else(|| Project::around("."), Project::find)
}
