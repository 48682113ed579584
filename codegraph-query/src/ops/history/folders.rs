//! What a folder holds, by size, connections and churn.

use std::{cmp::Reverse, fmt};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Topic, reach::tied_files, table};
use crate::{Answer, Error, MAX_LIMIT, Query, Scope, Selector, graph::Direction, paging::Paging};

/// How many parts of each row are listed.
const PARTS: usize = 100;

/// Asks for the source files and folders in a folder, the longest first.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Folders {
    /// The folder; the root by default.
    pub folder: Option<String>,
    /// Rows to skip. A page has 500.
    pub offset: Option<usize>,
}

/// A source file, or a folder with the sums of those below it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Region {
    /// Its path. A folder's ends in `/`.
    pub entity: String,
    /// How many files it has.
    pub files: usize,
    /// Their lines.
    pub lines: usize,
    /// How many files each uses, plus how many use it.
    pub connections: usize,
    /// How many commits changed each, merges and sweeping ones aside.
    pub commits: usize,
    /// For a folder that is a row, the 100 longest of the files and folders in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Region>,
}

impl Query for Folders {
    type Answer = Answer<Region, Topic>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(Some(MAX_LIMIT), MAX_LIMIT, self.offset)?, Vec::new());
        let asked = format!("./{}/", self.folder.as_deref().unwrap_or_default().trim_matches('/')).replace("//", "/");
        let missing = || Error::Invalid(format!("no source file lies in `{}`", &asked[2..]));
        let folder = scope.folder(&Selector::from(asked.as_str())).ok_or_else(missing)?;
        let history = scope.history(&mut notices)?;
        let inside = Vec::from_iter(scope.graph().files().filter(|file| file.path().starts_with(&folder)));
        let files = inside.into_par_iter().filter(|_| !scope.is_cancelled()).filter_map(|file| {
            let tracked = history.as_ref().and_then(|history| history.file(file.path()));
            Some(Region {
                entity: file.path().into(),
                files: 1,
                lines: file.node()?.end_line() as usize,
                connections: tied_files(file, Direction::Incoming).len() + tied_files(file, Direction::Outgoing).len(),
                commits: tracked.map_or(0, |tracked| tracked.commits as usize),
                parts: Vec::new(),
            })
        });
        let files: Vec<_> = files.collect();
        scope.control().check()?;
        let about = Topic { entity: if folder.is_empty() { "./".into() } else { folder.clone() } };
        Ok(paging.answer(scope, about, notices, &children(&files, &folder), |&(ref child, own)| {
            let parts = if child.entity.ends_with('/') { children(own, &child.entity) } else { Vec::new() };
            Region { parts: parts.into_iter().take(PARTS).map(|(part, _)| part).collect(), ..child.clone() }
        }))
    }
}

/// What lies directly in `folder`, each with its own of `files`, which are sorted by path.
fn children<'a>(files: &'a [Region], folder: &str) -> Vec<(Region, &'a [Region])> {
    let child = |file: &'a Region| match file.entity[folder.len()..].find('/') {
        Some(slash) => &file.entity[..=folder.len() + slash],
        None => &file.entity[..],
    };
    let mut children = Vec::new();
    let mut rest = files;
    while let Some(first) = rest.first() {
        let (own, later) = rest.split_at(rest.iter().take_while(|&file| child(file) == child(first)).count());
        let sum = |count: fn(&Region) -> usize| own.iter().map(count).sum();
        // A folder that holds only another, as in `src/main/java/`, is one step.
        let entity = match child(first) {
            name if name.ends_with('/') => crate::text::common_folder(own.iter().map(|file| file.entity.as_str())),
            name => name,
        };
        let region = Region {
            entity: entity.into(),
            files: own.len(),
            lines: sum(|file| file.lines),
            connections: sum(|file| file.connections),
            commits: sum(|file| file.commits),
            parts: Vec::new(),
        };
        children.push((region, own));
        rest = later;
    }
    children.sort_by_key(|(child, _)| Reverse(child.lines));
    children
}

impl fmt::Display for Answer<Region, Topic> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |row: &Region| {
            [row.entity.clone(), row.lines.to_string(), row.commits.to_string(), row.connections.to_string()]
        };
        table(f, ["ENTITY", "LINES", "COMMITS", "CONNECTIONS"], self.result.iter().map(cells))?;
        self.write_end(f)
    }
}
