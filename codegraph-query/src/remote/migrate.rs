//! Gives a branch to the graphs from before branches.

use std::fmt;

use redis::cmd;
use serde::Serialize;

use super::{Remote, keys, link::Link};
use crate::{Error, text::put};

/// What makes a graph a code graph, whatever its name.
const HAS_CODE: &str = "MATCH (file:File)-[:DEFINES]->(symbol) WHERE file.path IS NOT NULL AND any(label IN \
    labels(symbol) WHERE label IN ['Function', 'Method', 'Class', 'Struct', 'Interface', 'Enum', 'Module']) \
    RETURN 1 LIMIT 1";

/// What a migration did, or would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Migration {
    /// Whether nothing was changed.
    pub dry_run: bool,
    /// The graphs and their metadata that were renamed.
    pub renamed: Vec<Move>,
    /// The graphs with no branch that were left alone, each with the reason.
    pub notices: Vec<String>,
}

/// A key with its new name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The old name.
    pub from: String,
    /// The new one.
    pub to: String,
}

/// The project of a graph that is named `code:{project}` or `{project}`.
pub(super) fn project_of(graph: &str) -> Option<&str> {
    Some(graph.strip_prefix("code:").unwrap_or(graph)).filter(|project| !project.is_empty() && !project.contains(':'))
}

impl Remote {
    /// Renames each code graph that has no branch to `code:{project}:_default`, along with its metadata.
    ///
    /// It overwrites nothing, and is safe to repeat.
    pub fn migrate(&self) -> Result<Migration, Error> {
        Migration::run(self, false)
    }

    /// What [`Self::migrate`] would do.
    pub fn plan_migration(&self) -> Result<Migration, Error> {
        Migration::run(self, true)
    }
}

impl Migration {
    fn run(remote: &Remote, dry_run: bool) -> Result<Self, Error> {
        let (mut link, mut migration) = (remote.connect()?, Self { dry_run, renamed: Vec::new(), notices: Vec::new() });
        let mut graphs = link.graphs()?;
        // Of two graphs of one project, the one with the prefix is the newer.
        graphs.sort_by_key(|graph| !graph.starts_with("code:"));
        for (graph, project) in graphs.iter().filter_map(|graph| Some((graph, project_of(graph)?))) {
            match migration.rename(&mut link, graph, project)? {
                Ok(moves) => migration.renamed.extend(moves),
                Err(reason) => migration.notices.push(format!("Left {graph} alone: {reason}")),
            }
        }
        Ok(migration)
    }

    /// Renames one graph and its metadata together, or gives the reason not to.
    fn rename(&self, link: &mut Link<'_>, graph: &str, project: &str) -> Result<Result<Vec<Move>, String>, Error> {
        let target = Move { from: graph.into(), to: keys::graph(project, keys::DEFAULT_BRANCH) };
        // Metadata may have the project in braces, as a hash tag for clusters. It keeps them.
        let infos = [project.into(), format!("{{{project}}}")]
            .map(|stem: String| Move { from: format!("{stem}_info"), to: keys::info(&stem, keys::DEFAULT_BRANCH) });
        let watched = Vec::from_iter(infos.iter().chain([&target]).flat_map(|one| [&*one.from, &*one.to]));
        link.transact(&watched, |link, changes| {
            if !link.has_graph(graph)? || link.column::<i64>(graph, HAS_CODE)?.is_empty() {
                return Ok(Err("it is not a code graph".into()));
            }
            let mut moves = vec![target.clone()];
            for info in &infos {
                if link.type_of(&info.from)? == "hash" {
                    moves.push(info.clone());
                }
            }
            // Metadata that is there already would be taken for this graph's.
            for Move { to, .. } in moves.iter().chain(&infos[..1]) {
                if link.run(cmd("EXISTS").arg(to))? || self.renamed.iter().any(|earlier| earlier.to == *to) {
                    return Ok(Err(format!("{to} is taken")));
                }
            }
            for Move { from, to } in moves.iter().filter(|_| !self.dry_run) {
                changes.rename_nx(from, to);
            }
            Ok(Ok(moves))
        })
    }
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.renamed.is_empty() {
            put!(f, "Nothing to rename")?;
        }
        for Move { from, to } in &self.renamed {
            put!(f, "{} {from} to {to}", if self.dry_run { "Would rename" } else { "Renamed" })?;
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
