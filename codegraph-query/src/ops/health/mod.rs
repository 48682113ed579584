//! Checks of a whole project.

mod cycles;
mod dead_code;
mod mentions;
mod sieve;

use std::fmt;

pub use cycles::{Cycles, Import, ImportCycle};
pub use dead_code::{DeadCode, DeadCodeSummary, Unused};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Answer, Error, Query, Scope};

/// Asks for one of the checks by its name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckHealth {
    /// `dead_code` (functions and classes that nothing uses) or `cycles` (files that import each other).
    check: Check,
    /// For `dead_code`: also report public symbols, as suits an application.
    include_public: Option<bool>,
    /// Most rows; 50 by default.
    limit: Option<usize>,
    /// Rows to skip.
    offset: Option<usize>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Check {
    DeadCode,
    Cycles,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Health {
    DeadCode(Answer<Unused, DeadCodeSummary>),
    Cycles(Answer<ImportCycle, ()>),
}

impl Query for CheckHealth {
    type Answer = Health;

    fn answer(&self, scope: &Scope) -> Result<Health, Error> {
        let Self { check, include_public, limit, offset } = *self;
        match check {
            Check::DeadCode => scope
                .query(&DeadCode { include_public: include_public == Some(true), limit, offset })
                .map(Health::DeadCode),
            Check::Cycles => scope.query(&Cycles { limit, offset }).map(Health::Cycles),
        }
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DeadCode(answer) => answer.fmt(f),
            Self::Cycles(answer) => answer.fmt(f),
        }
    }
}
