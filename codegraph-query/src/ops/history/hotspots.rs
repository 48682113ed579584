//! The files that are tied to the most others.

use std::{cmp::Reverse, fmt};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{reach::tied_files, table};
use crate::{Answer, Error, Query, Scope, graph::Direction, paging::Paging};

/// Asks for the files with the most connections.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hotspots {
    /// Rank by connections times commits.
    #[serde(default)]
    pub churn: bool,
    /// Most rows; 20 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

/// How a list of hotspots is ordered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// Whether connections were multiplied by commits.
    pub churn: bool,
}

/// A file with at least one connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hotspot {
    /// Its path.
    pub entity: String,
    /// How many files it uses, plus how many use it.
    pub connections: usize,
    /// How many commits changed it, merges and sweeping ones aside.
    pub commits: usize,
}

impl Query for Hotspots {
    type Answer = Answer<Hotspot, Ranking>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(self.limit, 20, self.offset)?, Vec::new());
        let history = scope.history(&mut notices)?;
        let files = Vec::from_iter(scope.graph().files());
        // Each tie counts for both of its files, so one direction is enough.
        let used_files = |file| Vec::from_iter(tied_files(file, Direction::Outgoing).keys().map(|other| other.index()));
        let used: Vec<_> =
            files.par_iter().map(|&file| if scope.is_cancelled() { Vec::new() } else { used_files(file) }).collect();
        let mut users = FxHashMap::<_, usize>::default();
        used.iter().flatten().for_each(|&file| *users.entry(file).or_default() += 1);
        let rows = files.iter().zip(&used).filter_map(|(file, used)| {
            let connections = used.len() + users.get(&file.node()?.index()).unwrap_or(&0);
            let commits =
                history.as_ref().and_then(|history| history.file(file.path())).map_or(0, |it| it.commits as usize);
            (connections > 0).then(|| Hotspot { entity: file.path().into(), connections, commits })
        });
        let mut rows = Vec::from_iter(rows);
        scope.control().check()?;
        rows.sort_by_key(|row| Reverse((if self.churn { row.connections * row.commits } else { 0 }, row.connections)));
        Ok(paging.answer(scope, Ranking { churn: self.churn }, notices, &rows, Hotspot::clone))
    }
}

impl fmt::Display for Answer<Hotspot, Ranking> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.result.iter().map(|row| (row.entity.clone(), row.connections, row.commits));
        if self.about.churn {
            let rows = rows.map(|(entity, ties, commits)| [entity, format!("{ties:<11}"), commits.to_string()]);
            table(f, ["ENTITY", "CONNECTIONS", "COMMITS"], rows)?;
        } else {
            table(f, ["ENTITY", "CONNECTIONS"], rows.map(|(entity, ties, _)| [entity, ties.to_string()]))?;
        }
        self.write_end(f)
    }
}
