//! The files that a file is tied to.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Direction, Error, Query, Scope, Selector, Subject,
    paging::Paging,
    text::{counted, put},
};

/// Asks which files use a file's symbols or are used by them, the most closely tied first.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileNeighbors {
    /// A path or id. A symbol stands for its file.
    pub file: Selector,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl FileNeighbors {
    /// Asks about `file`, with the defaults.
    pub fn of(file: impl Into<Selector>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }
}

/// A file with edges to or from the one asked about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileLink {
    /// Its path.
    pub file: String,
    /// Its id.
    pub file_id: u64,
    /// How many edges join the two files.
    pub edge_count: usize,
    /// How many of them come from this file.
    pub incoming: usize,
    /// How many of them lead to this file.
    pub outgoing: usize,
    /// How many there are of each relation.
    pub relations: BTreeMap<&'static str, usize>,
}

impl Query for FileNeighbors {
    type Answer = Answer<FileLink, Subject>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let named = scope.resolve(&self.file)?;
        let subject = named.file().node().unwrap_or(named);
        let mut links = BTreeMap::<_, FileLink>::new();
        for node in subject.file().nodes() {
            scope.control().check()?;
            for (side, direction) in Direction::Both.sides() {
                for edge in node.edges(direction) {
                    let Some(other) = edge.far_end(direction).file().node().filter(|&other| other != subject) else {
                        continue;
                    };
                    let link = links.entry(other).or_default();
                    link.edge_count += 1;
                    *(if side == Direction::In { &mut link.incoming } else { &mut link.outgoing }) += 1;
                    *link.relations.entry(edge.relation.as_str()).or_default() += 1;
                }
            }
        }
        let mut links = Vec::from_iter(links);
        links.sort_by_key(|(_, link)| Reverse(link.edge_count));
        Ok(paging.answer(scope, Subject { symbol: subject.into() }, Vec::new(), &links, |(node, link)| FileLink {
            file: node.path().into(),
            file_id: node.id().0,
            ..link.clone()
        }))
    }
}

impl fmt::Display for Answer<FileLink, Subject> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}  [{}]", self.about.symbol, self.branch)?;
        put!(f, "Edges with {} (in: from that file; out: to it)", counted(self.total, "file"))?;
        for row in &self.result {
            let relations = Vec::from_iter(row.relations.iter().map(|(relation, count)| format!("{count} {relation}")));
            put!(f, "{}  {} in, {} out: {}", row.file, row.incoming, row.outgoing, relations.join(", "))?;
        }
        self.write_end(f)
    }
}
