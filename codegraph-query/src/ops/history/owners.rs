//! Who wrote the lines of a file, folder or symbol.

use std::{cmp::Reverse, collections::BTreeMap, fmt, ops::RangeInclusive};

use codegraph_index::History;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, share, table};
use crate::{
    Answer, Error, Origin, Query, Scope, Selector,
    graph::Node,
    paging::Paging,
    text::{counted, put},
};

/// Blame takes a run of git for each file, so no more than this are blamed for one answer.
const MAX_BLAMED: usize = 200;

/// Asks who last wrote the committed lines of an entity, by `git blame`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhoOwns {
    /// A file, folder or symbol.
    pub entity: Selector,
    /// Most rows; 20 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl WhoOwns {
    /// Asks about `entity`, with the defaults.
    pub fn of(entity: impl Into<Selector>) -> Self {
        Self { entity: entity.into(), ..Self::default() }
    }
}

/// What stands beside a list of owners.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ownership {
    /// What was asked about.
    pub entity: String,
    /// Those whom `CODEOWNERS` names for it.
    pub codeowners: Vec<String>,
}

/// An author of some of the lines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Owner {
    /// Their address, in lower case.
    pub owner: String,
    /// Their name.
    pub name: String,
    /// `lines` as a share of the top owner's.
    pub confidence: f64,
    /// How many of the lines they wrote last.
    pub lines: u32,
}

/// A tracked file, with the lines of it that count.
pub(crate) type Stretch<'a> = (&'a str, Vec<RangeInclusive<u32>>);

impl Query for WhoOwns {
    type Answer = Answer<Owner, Ownership>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(self.limit, 20, self.offset)?, Vec::new());
        scope.plain(&self.entity)?;
        let history = scope.history(&mut notices)?;
        let entity = Entity::find(scope, &self.entity, history.as_ref())?;
        let (mut about, mut owners) = (Ownership { entity: entity.name(), codeowners: Vec::new() }, Vec::new());
        if let Some(history) = &history {
            notices.extend(entity.untracked(history));
            let mut paths =
                Vec::from_iter(history.files().iter().map(|file| &*file.path).filter(|path| entity.covers(path)));
            let mut lines = vec![1..=u32::MAX];
            if let (&[path], false) = (&paths[..], matches!(entity, Entity::Folder(_)))
                && scope.view.origin() != Origin::GitRef
                && (scope.view.origin() == Origin::Label || !history.is_unedited(path))
            {
                notices.push(format!("Only the committed lines of {path} count"));
                if let Entity::Symbol(node) = entity {
                    lines = Vec::from_iter(committed_lines(scope, history, node)?);
                    notices.extend(lines.is_empty().then(|| format!("No history: {} is new", about.entity)));
                }
            } else if let Entity::Symbol(node) = entity {
                lines = vec![node.start_line()..=node.end_line()];
            }
            owners = authors(
                scope,
                history,
                history.tip(),
                paths.iter().map(|&path| (path, lines.clone())).collect(),
                &mut notices,
            )?;
            match &entity {
                Entity::File(path) => paths = vec![path],
                Entity::Symbol(node) => paths = vec![node.path()],
                Entity::Folder(_) => {}
            }
            about.codeowners = history.declared_owners(&paths);
        }
        Ok(paging.answer(scope, about, notices, &owners, Owner::clone))
    }
}

/// Where `node` stands in the last commit.
fn committed_lines(scope: &Scope, history: &History, node: Node<'_>) -> Result<Option<RangeInclusive<u32>>, Error> {
    let committed = scope.committed(history.tip())?;
    let graph = committed.graph();
    let namesake = || graph.file(node.path())?.nodes().find(|old| old.qualified_name() == node.qualified_name());
    Ok(graph.node_with_id(node.id()).or_else(namesake).map(|old| old.start_line()..=old.end_line()))
}

/// The authors of `stretches` in `commit`, by how many of their lines each wrote.
pub(crate) fn authors(
    scope: &Scope,
    history: &History,
    commit: &str,
    mut stretches: Vec<Stretch<'_>>,
    notices: &mut Vec<String>,
) -> Result<Vec<Owner>, Error> {
    if stretches.len() > MAX_BLAMED {
        notices.push(format!("Only the {MAX_BLAMED} most changed of {} files were blamed", stretches.len()));
        stretches.sort_by_cached_key(|(path, _)| Reverse(history.file(path).map(|file| file.commits)));
        stretches.truncate(MAX_BLAMED);
    }
    let blamed = history.blame(commit, &Vec::from_iter(stretches.iter().map(|stretch| stretch.0)), scope.control())?;
    let failed = blamed.iter().filter(|runs| runs.is_none()).count();
    if failed > 0 {
        notices
            .push(format!("No blame for {}: git lacks older content, as in a partial clone", counted(failed, "file")));
    }
    let mut totals = BTreeMap::<String, (&str, u32)>::new();
    for ((_, ranges), runs) in stretches.iter().zip(&blamed) {
        for run in runs.iter().flatten() {
            let lines = (run.start..=run.end).filter(|line| ranges.iter().any(|range| range.contains(line))).count();
            if lines > 0 {
                totals.entry(run.email.to_lowercase()).or_insert((&run.name, 0)).1 += lines as u32;
            }
        }
    }
    let most = totals.values().map(|total| total.1).max().unwrap_or(0);
    let owner = |(owner, (name, lines)): (_, (&str, _))| Owner {
        owner,
        name: name.into(),
        confidence: share(lines, most),
        lines,
    };
    let mut owners = Vec::from_iter(totals.into_iter().map(owner));
    owners.sort_by_key(|owner| Reverse(owner.lines));
    Ok(owners)
}

impl fmt::Display for Answer<Owner, Ownership> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.result.iter().map(|row| [row.owner.clone(), format!("{:.2}", row.confidence)]);
        table(f, ["OWNER", "CONFIDENCE"], rows)?;
        if !self.about.codeowners.is_empty() {
            put!(f, "CODEOWNERS: {}", self.about.codeowners.join(" "))?;
        }
        self.write_end(f)
    }
}
