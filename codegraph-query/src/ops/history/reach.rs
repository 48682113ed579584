//! What depends on an entity and what it depends on: files for a file or folder, and symbols for a symbol.

use std::{collections::BTreeMap, fmt, str::FromStr};

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, Topic, entity_name, table};
use crate::{
    Answer, Error, Label, MAX_DEPTH, Query, Relation, Scope, Selector,
    graph::{Direction, Edge, File, Node},
    ops::{
        impact::{RELATIONS, dependents},
        unresolved,
    },
    paging::Paging,
    params::capped,
    symbol::with_members,
    text::by_name,
};

/// Asks what depends on an entity, directly or not.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BlastRadius {
    /// A file, folder or symbol.
    pub entity: Selector,
    /// Most steps; 3 by default, 10 at most.
    pub depth: Option<usize>,
    /// Most rows; as many as fit by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl BlastRadius {
    /// Asks about `entity`, with the defaults.
    pub fn of(entity: impl Into<Selector>) -> Self {
        Self { entity: entity.into(), ..Self::default() }
    }
}

/// Something in the blast radius.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dependent {
    /// A path, or `path::name`.
    pub entity: String,
    /// How many steps away it is.
    pub depth: usize,
    /// The relation of the last step, in lower case.
    pub edge: String,
}

/// Asks what an entity uses directly, or what uses it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deps {
    /// A file, folder or symbol.
    pub entity: Selector,
    /// downstream (what it uses, the default) or upstream (what uses it).
    #[schemars(with = "Option<String>")]
    pub direction: Option<Flow>,
    /// Most rows; as many as fit by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl Deps {
    /// Asks about `entity`, with the defaults.
    pub fn of(entity: impl Into<Selector>) -> Self {
        Self { entity: entity.into(), ..Self::default() }
    }
}

/// Which side of an entity is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Flow {
    /// What it uses.
    Downstream,
    /// What uses it.
    Upstream,
}

impl FromStr for Flow {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "downstream" => Ok(Self::Downstream),
            "upstream" => Ok(Self::Upstream),
            _ => Err(Error::Invalid(format!("{name:?} is not a direction; give downstream or upstream"))),
        }
    }
}

impl TryFrom<String> for Flow {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

/// Something one step from the entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dependency {
    /// A path, or `path::name`.
    pub entity: String,
    /// What it is.
    #[serde(serialize_with = "by_name")]
    pub kind: Label,
}

impl Query for BlastRadius {
    type Answer = Answer<Dependent, Topic>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(self.limit, crate::MAX_LIMIT, self.offset)?, Vec::new());
        let depth = capped("depth", self.depth.unwrap_or(3), MAX_DEPTH)?;
        let entity = Entity::find(scope, &self.entity, None)?;
        let reached = match entity {
            Entity::Symbol(node) => {
                let starts = with_members(node);
                notices.extend(unresolved::notices(scope, &starts, crate::Direction::In));
                let steps = dependents(scope, &starts, depth, &mut notices)?;
                steps.into_iter().map(|(level, step)| (level, step.to, step.edge.relation)).collect()
            }
            _ => walk_files(scope, &entity, Direction::Incoming, depth, &mut notices)?,
        };
        Ok(paging.answer(scope, entity.topic(), notices, &reached, |&(depth, node, relation)| Dependent {
            entity: entity_name(node),
            depth,
            edge: relation.as_str().to_ascii_lowercase(),
        }))
    }
}

impl Query for Deps {
    type Answer = Answer<Dependency, Topic>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(self.limit, crate::MAX_LIMIT, self.offset)?, Vec::new());
        let (side, way) = match self.direction {
            Some(Flow::Upstream) => (crate::Direction::In, Direction::Incoming),
            _ => (crate::Direction::Out, Direction::Outgoing),
        };
        let entity = Entity::find(scope, &self.entity, None)?;
        let mut nodes: Vec<_> = match entity {
            Entity::Symbol(node) => {
                let own = with_members(node);
                notices.extend(unresolved::notices(scope, &own, side));
                let inside = FxHashSet::from_iter(own.iter().copied());
                let ends = own.iter().flat_map(|node| node.steps(way, RELATIONS)).map(|step| step.to);
                ends.filter(|end| !inside.contains(end)).collect()
            }
            _ => walk_files(scope, &entity, way, 1, &mut notices)?.into_iter().map(|(_, node, _)| node).collect(),
        };
        nodes.sort_unstable();
        nodes.dedup();
        let row = |&node: &Node<'_>| Dependency { entity: entity_name(node), kind: node.label() };
        Ok(paging.answer(scope, entity.topic(), notices, &nodes, row))
    }
}

/// The other files that `file` uses or is used by, each with one relation: `IMPORTS` if there is that.
pub(super) fn tied_files<'g>(file: File<'g>, way: Direction) -> FxHashMap<Node<'g>, Relation> {
    let mut tied = FxHashMap::default();
    let mut note = |edge: Edge<'g>| {
        if let Some(other) = edge.far_end(way).file().node().filter(|&other| Some(other) != file.node()) {
            let kept = tied.entry(other).or_insert(edge.relation);
            *kept = std::cmp::min_by_key(*kept, edge.relation, |&relation| (relation != Relation::Imports, relation));
        }
    };
    for node in file.nodes() {
        node.visit_edges(way, |relation| relation != Relation::Defines, &mut note);
    }
    tied
}

/// The files within `depth` steps of those of `entity`, nearest first.
fn walk_files<'g>(
    scope: &'g Scope,
    entity: &Entity<'_>,
    way: Direction,
    depth: usize,
    notices: &mut Vec<String>,
) -> Result<Vec<(usize, Node<'g>, Relation)>, Error> {
    let mut frontier =
        Vec::from_iter(scope.graph().files().filter(|file| entity.covers(file.path())).filter_map(File::node));
    if frontier.is_empty() {
        notices.push(format!("The graph has no source code from {}", entity.name()));
    }
    let (mut seen, mut reached) = (FxHashSet::from_iter(frontier.iter().copied()), Vec::new());
    for level in 1..=depth {
        let mut next = BTreeMap::new();
        for node in frontier {
            scope.control().check()?;
            next.extend(tied_files(node.file(), way).into_iter().filter(|&(other, _)| seen.insert(other)));
        }
        frontier = next.keys().copied().collect();
        reached.extend(next.into_iter().map(|(node, relation)| (level, node, relation)));
    }
    Ok(reached)
}

impl fmt::Display for Answer<Dependent, Topic> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.result.iter().map(|row| [row.entity.clone(), row.depth.to_string(), row.edge.clone()]);
        table(f, ["ENTITY", "DEPTH", "EDGE"], rows)?;
        self.write_end(f)
    }
}

impl fmt::Display for Answer<Dependency, Topic> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(f, ["ENTITY", "KIND"], self.result.iter().map(|row| [row.entity.clone(), row.kind.to_string()]))?;
        self.write_end(f)
    }
}
