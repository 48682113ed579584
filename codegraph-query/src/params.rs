//! Parameters that several requests share, with their limits.

use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Error, Relation, graph};

/// No answer has more rows than this; `offset` pages on.
pub const MAX_LIMIT: usize = 500;
/// No walk goes deeper than this.
pub const MAX_DEPTH: usize = 10;
/// The longest selector or query, in characters.
const MAX_TEXT: usize = 1024;
/// How many steps a walk may look at: about a second's work.
pub(crate) const WALK_BUDGET: usize = 3_000_000;

/// A count that must be positive, capped at `most`.
pub(crate) fn capped(name: &str, count: usize, most: usize) -> Result<usize, Error> {
    match count {
        0 => Err(Error::Invalid(format!("`{name}` must be at least 1"))),
        _ => Ok(count.min(most)),
    }
}

/// A selector or query without its surrounding spaces. `what` names it in an error.
pub(crate) fn trimmed<'a>(what: &str, text: &'a str) -> Result<&'a str, Error> {
    match text.trim() {
        "" => Err(Error::Invalid(format!("the {what} is empty"))),
        _ if text.chars().nth(MAX_TEXT).is_some() => {
            Err(Error::Invalid(format!("the {what} is over {MAX_TEXT} characters long")))
        }
        text => Ok(text),
    }
}

/// Which of a symbol's edges are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE", try_from = "String")]
pub enum Direction {
    /// Those from what uses it.
    In,
    /// Those to what it uses.
    Out,
    /// Both kinds.
    Both,
}

impl Direction {
    /// The one or two directions of the graph that this stands for.
    pub(crate) fn sides(self) -> impl Iterator<Item = (Self, graph::Direction)> {
        let sides = [(Self::In, graph::Direction::Incoming), (Self::Out, graph::Direction::Outgoing)];
        sides.into_iter().filter(move |&(side, _)| self == side || self == Self::Both)
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_uppercase().as_str() {
            "IN" => Ok(Self::In),
            "OUT" => Ok(Self::Out),
            "BOTH" => Ok(Self::Both),
            _ => Err(Error::Invalid(format!("{name:?} is not a direction; give IN, OUT or BOTH"))),
        }
    }
}

impl TryFrom<String> for Direction {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl JsonSchema for Direction {
    fn schema_name() -> Cow<'static, str> {
        "Direction".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": ["IN", "OUT", "BOTH"]})
    }
}

/// One relation or several. As text, their names in any case with commas between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relations(pub Vec<Relation>);

impl Relations {
    fn names() -> Vec<&'static str> {
        Relation::ALL.iter().map(|relation| relation.as_str()).collect()
    }
}

impl FromStr for Relations {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self, Error> {
        let relation = |name: &str| {
            let unknown = || format!("{name:?} is not a relation; give one of {}", Self::names().join(", "));
            Relation::from_name(name.trim()).ok_or_else(|| Error::Invalid(unknown()))
        };
        names.split(',').map(relation).collect::<Result<_, _>>().map(Self)
    }
}

impl<'de> Deserialize<'de> for Relations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Names;
        impl<'de> de::Visitor<'de> for Names {
            type Value = String;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a relation or a list of them")
            }

            fn visit_str<E>(self, name: &str) -> Result<String, E> {
                Ok(name.into())
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, names: A) -> Result<String, A::Error> {
                Ok(Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(names))?.join(","))
            }
        }
        deserializer.deserialize_any(Names)?.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Relations {
    fn schema_name() -> Cow<'static, str> {
        "Relations".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["array", "string"], "items": {"type": "string", "enum": Self::names()}})
    }
}
