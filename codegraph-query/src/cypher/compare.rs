//! Cypher's four ways to compare values.
//!
//! Equality (`=`) and comparison (`<`) may be unknown. Equivalence (`DISTINCT`, groups) and order (`ORDER BY`) never
//! are; equivalence is `Eq` and `Hash` here.

use std::{
    cmp::Ordering,
    hash::{BuildHasher, Hash, Hasher},
};

use rustc_hash::FxBuildHasher;

use super::{
    budget::{Meter, Run},
    store::Store,
    value::{Map, Types, Value},
};

/// A shorter list is searched faster than it is indexed.
const SHORTEST_INDEXED: usize = 12;

/// Whether all are true, in three-valued logic.
fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut outcome = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            None => outcome = None,
            Some(true) => {}
        }
    }
    outcome
}

/// The integer that `number` is, if it is one.
pub fn as_integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0).then(|| i64::try_from(number as i128).ok())?
}

/// Compares two numbers exactly. Gives `None` for NaN, and for anything but numbers.
fn compare_numbers(left: &Value<'_>, right: &Value<'_>) -> Option<Ordering> {
    let whole = |value: &Value<'_>| value.as_int().map_or(value.as_float().unwrap_or_default() as i128, i128::from);
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        _ => Some(left.as_float()?.partial_cmp(&right.as_float()?)?.then_with(|| whole(left).cmp(&whole(right)))),
    }
}

/// What `<` and its kin make of two values.
pub enum Comparison {
    Is(Ordering),
    /// One is NaN, so every test fails.
    Unordered,
    Unknown,
}

impl<'a> Value<'a> {
    #[inline]
    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Null, _) | (_, Self::Null) => None,
            (Self::Float(left), Self::Float(right)) => Some(left == right),
            (Self::List(left), Self::List(right)) if left.items.len() == right.items.len() => {
                all(left.items.iter().zip(&right.items).map(|(left, right)| left.equals(right)))
            }
            (Self::Map(left), Self::Map(right)) if left.len() == right.len() => {
                all(left.iter().map(|(key, left)| right.get(key).map_or(Some(false), |right| left.equals(right))))
            }
            _ => Some(self == other),
        }
    }

    pub fn compare(&self, other: &Self) -> Comparison {
        match (self, other) {
            (Self::Int(_) | Self::Float(_), Self::Int(_) | Self::Float(_)) => {
                compare_numbers(self, other).map_or(Comparison::Unordered, Comparison::Is)
            }
            (Self::Bool(left), Self::Bool(right)) => Comparison::Is(left.cmp(right)),
            (Self::List(left), Self::List(right)) => (left.items.iter().zip(&right.items))
                .map(|(left, right)| left.compare(right))
                .find(|comparison| !matches!(comparison, Comparison::Is(Ordering::Equal)))
                .unwrap_or(Comparison::Is(left.items.len().cmp(&right.items.len()))),
            _ => match (self.as_str(), other.as_str()) {
                (Some(left), Some(right)) => Comparison::Is(left.cmp(right)),
                _ => Comparison::Unknown,
            },
        }
    }

    pub fn order(&self, other: &Self, store: &dyn Store) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Str(left), Self::Str(right)) => left.cmp(right),
            (Self::Node(left), Self::Node(right)) => store.compare(*left, *right),
            (Self::Edge(left), Self::Edge(right)) => store.compare_edges(left, right),
            (Self::List(left), Self::List(right)) => in_turn(&left.items, &right.items, |a, b| a.order(b, store)),
            (Self::Path(left), Self::Path(right)) => (store.compare(left.start, right.start))
                .then_with(|| in_turn(&left.edges, &right.edges, |a, b| store.compare_edges(a, b))),
            (Self::Map(left), Self::Map(right)) => {
                in_turn(&by_key(left), &by_key(right), |a, b| a.0.cmp(b.0).then_with(|| a.1.order(b.1, store)))
            }
            _ => match self.compare(other) {
                Comparison::Is(ordering) => ordering,
                _ => self.rank().cmp(&other.rank()),
            },
        }
    }

    /// Where its type stands in `ORDER BY`.
    fn rank(&self) -> u8 {
        match self {
            Self::Map(_) => 0,
            Self::Node(_) => 1,
            Self::Edge(_) => 2,
            Self::List(_) => 3,
            Self::Path(_) => 4,
            Self::Str(_) | Self::Text(_) => 5,
            Self::Bool(_) => 6,
            Self::Float(number) if number.is_nan() => 8,
            Self::Int(_) | Self::Float(_) => 7,
            Self::Null => 9,
        }
    }

    /// `self IN list`.
    pub fn is_in(&self, list: &Self, meter: &Meter) -> Run<Option<bool>> {
        list.expect(Types::LIST, "IN")?;
        let Self::List(list) = list else { return Ok(None) };
        // Equality of these is never unknown, so items with another hash need no look.
        let is_plain = |value: &Self| !value.types().meets(Types::LIST.or(Types::MAP));
        let hash = |value: &Self| FxBuildHasher.hash_one(value) as u32;
        if list.items.len() >= SHORTEST_INDEXED && is_plain(self) {
            let index = list.index.get_or_init(|| {
                let entries = list.items.iter().zip(0..).map(|(item, at)| is_plain(item).then(|| (hash(item), at)));
                let mut index: Vec<_> = entries.collect::<Option<_>>()?;
                index.sort_unstable();
                Some(index)
            });
            if let Some(index) = index {
                meter.spend(1 + self.weight())?;
                let wanted = hash(self);
                let alike = index[index.partition_point(|entry| entry.0 < wanted)..].iter();
                let mut alike = alike.take_while(|entry| entry.0 == wanted).map(|entry| &list.items[entry.1 as usize]);
                return Ok(Some(self.equals(self) == Some(true) && alike.any(|item| item == self)));
            }
        }
        meter.spend(list.items.len().saturating_mul(1 + self.weight()))?;
        Ok(all(list.items.iter().map(|item| self.equals(item).map(|is_equal| !is_equal))).map(|none| !none))
    }
}

fn by_key<'m, 'a>(map: &'m Map<'a>) -> Vec<(&'m str, &'m Value<'a>)> {
    let mut entries = Vec::from_iter(map.iter().map(|(key, value)| (&**key, value)));
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries
}

/// Orders two sequences as words are ordered.
fn in_turn<T>(left: &[T], right: &[T], order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    let mut orderings = left.iter().zip(right).map(|(left, right)| order(left, right));
    orderings.find(|ordering| ordering.is_ne()).unwrap_or(left.len().cmp(&right.len()))
}

impl PartialEq for Value<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Node(left), Self::Node(right)) => left == right,
            (Self::Edge(left), Self::Edge(right)) => left == right,
            (Self::Str(_) | Self::Text(_), _) => self.as_str() == other.as_str(),
            (Self::List(left), Self::List(right)) => left.items == right.items,
            (Self::Map(left), Self::Map(right)) => ***left == ***right,
            (Self::Path(left), Self::Path(right)) => ***left == ***right,
            (Self::Float(left), Self::Float(right)) if left.is_nan() => right.is_nan(),
            _ => compare_numbers(self, other) == Some(Ordering::Equal),
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => state.write_u8(2),
            Self::Bool(truth) => truth.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Float(number) if number.is_nan() => state.write_u8(3),
            Self::Float(number) => as_integer(*number).unwrap_or(number.to_bits() as i64).hash(state),
            Self::Str(_) | Self::Text(_) => self.as_str().hash(state),
            Self::List(list) => list.items.hash(state),
            Self::Map(map) => map.iter().fold(0, |sum, entry| sum ^ FxBuildHasher.hash_one(entry)).hash(state),
            Self::Node(node) => node.hash(state),
            Self::Edge(edge) => edge.hash(state),
            Self::Path(path) => (***path).hash(state),
        }
    }
}
