//! The files that change in the same commits as another.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, Topic, share, table};
use crate::{Answer, Error, Query, Scope, Selector, paging::Paging};

/// Asks which tracked files change in the same commits as an entity, the most often first.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CoChanges {
    /// A file, folder or symbol.
    pub entity: Selector,
    /// Most rows; 20 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl CoChanges {
    /// Asks about `entity`, with the defaults.
    pub fn of(entity: impl Into<Selector>) -> Self {
        Self { entity: entity.into(), ..Self::default() }
    }
}

/// A file that changes with the entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CoChange {
    /// Its path.
    pub entity: String,
    /// `count` as a share of that of the project's most often co-changed pair.
    pub confidence: f64,
    /// How many commits changed both.
    pub count: u32,
}

impl Query for CoChanges {
    type Answer = Answer<CoChange, Topic>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let (paging, mut notices) = (Paging::new(self.limit, 20, self.offset)?, Vec::new());
        scope.plain(&self.entity)?;
        let history = scope.history(&mut notices)?;
        let entity = Entity::find(scope, &self.entity, history.as_ref())?;
        let (mut partners, mut most) = (Vec::new(), 0);
        if let Some(history) = &history {
            notices.extend(entity.untracked(history));
            partners = history.partners(|path| entity.covers(path)).1;
            // A folder can share more commits with a file than any one file does.
            most = history.strongest_pair().max(partners.first().map_or(0, |partner| partner.1));
        }
        if let Entity::Symbol(node) = entity {
            notices.push(format!("Commits are counted by file, so this is for all of {}", node.path()));
        }
        Ok(paging.answer(scope, entity.topic(), notices, &partners, |&(file, count)| CoChange {
            entity: file.path.clone(),
            confidence: share(count, most),
            count,
        }))
    }
}

impl fmt::Display for Answer<CoChange, Topic> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.result.iter().map(|row| [row.entity.clone(), format!("{:.2}", row.confidence)]);
        table(f, ["ENTITY", "CONFIDENCE"], rows)?;
        self.write_end(f)
    }
}
