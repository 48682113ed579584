//! Files that import each other.

use std::fmt;

use serde::Serialize;

use crate::{
    Answer, Error, Query, Relation, Scope,
    graph::Edge,
    ops::info::LISTED,
    paging::Paging,
    text::{counted, optional, put},
};

/// How many files of a group the text names, and how many imports of its loop are given.
const SHOWN: usize = 12;

/// Asks for the groups of files in which each imports the others, directly or not, the largest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cycles {
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

/// A group of files that import each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportCycle {
    /// Their paths. With no `limit`, the first 100.
    pub files: Vec<String>,
    /// How many they are.
    pub files_total: usize,
    /// The first imports of one short loop among them, in order.
    pub imports: Vec<Import>,
    /// How many imports that loop has.
    pub imports_total: usize,
}

/// A line that imports a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Import {
    /// The path of the line.
    pub file: String,
    /// Its number.
    pub line: u32,
    /// Its text.
    pub text: String,
}

impl Query for Cycles {
    type Answer = Answer<ImportCycle, ()>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut lines) = (Paging::new(self.limit, 50, self.offset)?, scope.lines());
        let listed = if paging.is_default { LISTED } else { usize::MAX };
        Ok(paging.answer(
            scope,
            (),
            Vec::new(),
            &scope.graph().cycles(Relation::Imports, |edge| !leads_to_own_module(edge)),
            |cycle| {
                let edges = cycle.shortest_loop();
                let imports = edges.iter().take(SHOWN).map(|edge| Import {
                    file: edge.source.path().into(),
                    line: edge.line,
                    text: lines.excerpt(edge.source.file(), edge.line, ""),
                });
                ImportCycle {
                    files: cycle.nodes.iter().take(listed).map(|file| file.path().into()).collect(),
                    files_total: cycle.nodes.len(),
                    imports: imports.collect(),
                    imports_total: edges.len(),
                }
            },
        ))
    }
}

/// Rust's modules nest. A parent declares and re-exports its children, which use it in turn, so that is no cycle.
fn leads_to_own_module(edge: &Edge<'_>) -> bool {
    let path = edge.source.path();
    let is_root = |file| path.strip_suffix(file).filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let Some(module) = path.strip_suffix(".rs") else { return false };
    match ["mod.rs", "lib.rs", "main.rs"].into_iter().find_map(is_root) {
        Some(folder) => edge.target.path().starts_with(folder),
        None => edge.target.path().strip_prefix(module).is_some_and(|below| below.starts_with('/')),
    }
}

impl fmt::Display for Answer<ImportCycle, ()> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{} of files that import each other  [{}]", counted(self.total, "group"), self.branch)?;
        let more = |total: usize| optional(" and ", (total > SHOWN).then(|| format!("{} more", total - SHOWN)));
        for ImportCycle { files, files_total, imports, imports_total } in &self.result {
            match imports.len() == *files_total {
                true => put!(f, "{files_total} files:")?,
                false => {
                    let named = files[..files.len().min(SHOWN)].join(", ");
                    put!(f, "{files_total} files: {named}{}. One loop:", more(*files_total))?
                }
            }
            imports.iter().try_for_each(|Import { file, line, text }| put!(f, "  {file}:{line} {text}"))?;
            if *imports_total > SHOWN {
                put!(f, " {}", more(*imports_total))?;
            }
        }
        self.write_end(f)
    }
}
