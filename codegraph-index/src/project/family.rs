//! What a project knows of languages.

use super::ExportIndex;
use crate::facts::Facts;

/// Languages whose files can use each other's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    C,
    CSharp,
    Go,
    Java,
    /// It has a front end and a prelude of its own, but shares its names with Java.
    Kotlin,
    Python,
    Ruby,
    Rust,
    /// JavaScript and TypeScript.
    Script,
    /// The whole outline tier. It has no front end or prelude, and so comes last.
    Outline,
}

impl Family {
    /// The family among whose names this one's are filed.
    pub fn host(self) -> Self {
        if self == Self::Kotlin { Self::Java } else { self }
    }
}

/// What a family's library declares.
#[derive(Default)]
pub(crate) struct Prelude {
    pub facts: Facts,
    pub exports: ExportIndex,
}

/// Gives the prelude of the family with a number.
pub(crate) type Preludes = fn(usize) -> &'static Prelude;
