//! The values of a running query. They borrow from the graph, and hold a lease on whatever they allocate.

use std::{cell::OnceCell, fmt, ops::Deref, rc::Rc};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    budget::{Lease, Meter, Run, refuse},
    store::{Edge, NodeId},
    syntax::MAX_NESTING,
};

/// How many bytes of a string count as one step.
const BYTES_A_STEP: usize = 32;
pub const VALUE_BYTES: usize = size_of::<Value<'_>>();

#[derive(Clone, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A string of the graph's.
    Str(&'a str),
    /// A string of the query's.
    Text(Rc<Held<'a, String>>),
    List(Rc<Held<'a, List<'a>>>),
    Map(Rc<Held<'a, Map<'a>>>),
    Node(NodeId),
    Edge(Edge),
    Path(Rc<Held<'a, Path>>),
}

pub type Map<'a> = IndexMap<Rc<str>, Value<'a>, FxBuildHasher>;

#[derive(Default)]
pub struct List<'a> {
    pub items: Vec<Value<'a>>,
    /// The sorted hashes and places of the items, once `IN` has needed them. `None` if it cannot use them.
    pub index: OnceCell<Option<Vec<(u32, u32)>>>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Path {
    pub start: NodeId,
    pub edges: Vec<Edge>,
}

impl Path {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let rest = self.edges.iter().scan(self.start, |node, edge| {
            *node = edge.other_end(*node);
            Some(*node)
        });
        [self.start].into_iter().chain(rest)
    }
}

/// Allocated data with its measures.
pub struct Held<'a, T> {
    data: T,
    /// How many steps it takes to read all of it. A part that it holds twice counts twice.
    weight: usize,
    depth: usize,
    lease: Lease<'a>,
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<'a, T> Held<'a, T> {
    fn new(meter: &'a Meter, data: T, weight: usize, bytes: usize) -> Run<Self> {
        let mut lease = meter.lease();
        lease.grow(size_of::<Self>() + bytes)?;
        meter.spend(weight + 1)?;
        Ok(Self { data, weight, depth: 0, lease })
    }

    /// Accounts for one more item, which takes `bytes` here.
    fn admit(&mut self, item: &Value<'a>, bytes: usize) -> Run {
        self.weight += 1 + item.weight();
        self.depth = self.depth.max(1 + item.depth());
        if self.depth > MAX_NESTING {
            return refuse(format_args!("a list or map is nested more than {MAX_NESTING} deep"));
        }
        // Sharing makes `[x, x]` cheap to build, but not to compare or to print.
        self.lease.meter.afford(self.weight)?;
        self.lease.meter.spend(1)?;
        self.lease.grow(bytes)
    }
}

/// A list that is being built.
pub struct Items<'a>(Held<'a, List<'a>>);

impl<'a> Items<'a> {
    pub fn new(meter: &'a Meter) -> Run<Self> {
        Held::new(meter, List::default(), 0, 0).map(Self)
    }

    pub fn push(&mut self, item: Value<'a>) -> Run {
        self.0.admit(&item, VALUE_BYTES + size_of::<(u32, u32)>())?;
        self.0.data.items.push(item);
        Ok(())
    }

    pub fn finish(self) -> Value<'a> {
        Value::List(Rc::new(self.0))
    }
}

impl<'a> Value<'a> {
    pub fn text(meter: &'a Meter, text: impl Into<String>) -> Run<Self> {
        let text = text.into();
        let bytes = text.len();
        Ok(Self::Text(Rc::new(Held::new(meter, text, bytes / BYTES_A_STEP, bytes)?)))
    }

    pub fn list(meter: &'a Meter, items: impl IntoIterator<Item = Self>) -> Run<Self> {
        Self::try_list(meter, items.into_iter().map(Ok))
    }

    pub fn try_list(meter: &'a Meter, items: impl IntoIterator<Item = Run<Self>>) -> Run<Self> {
        let mut list = Items::new(meter)?;
        items.into_iter().try_for_each(|item| list.push(item?))?;
        Ok(list.finish())
    }

    pub fn map(meter: &'a Meter, entries: impl IntoIterator<Item = Run<(Rc<str>, Self)>>) -> Run<Self> {
        let mut map = Held::new(meter, Map::default(), 0, 0)?;
        for entry in entries {
            let (key, value) = entry?;
            map.weight += key.len() / BYTES_A_STEP;
            map.admit(&value, 3 * VALUE_BYTES + key.len())?;
            map.data.insert(key, value);
        }
        Ok(Self::Map(Rc::new(map)))
    }

    pub fn path(meter: &'a Meter, path: Path) -> Run<Self> {
        let length = path.edges.len();
        Ok(Self::Path(Rc::new(Held::new(meter, path, length, length * size_of::<Edge>())?)))
    }

    /// A part of this string, which stays borrowed if this is.
    pub fn part(&self, meter: &'a Meter, cut: impl for<'t> FnOnce(&'t str) -> &'t str) -> Run<Self> {
        match self {
            Self::Str(text) => Ok(Self::Str(cut(text))),
            _ => Self::text(meter, cut(self.as_str().unwrap_or_default())),
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { self.as_int().map(|number| number as f64) }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(list) = self { &list.items } else { &[] }
    }

    /// How many steps, beyond one, it takes to read all of it.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Self::Str(text) => text.len() / BYTES_A_STEP,
            Self::Text(held) => held.weight,
            Self::List(held) => held.weight,
            Self::Map(held) => held.weight,
            Self::Path(held) => held.weight,
            _ => 0,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::List(held) => held.depth,
            Self::Map(held) => held.depth,
            _ => 0,
        }
    }

    /// Its type. Null is of every type.
    #[inline]
    pub fn types(&self) -> Types {
        match self {
            Self::Null => Types::ANY,
            Self::Bool(_) => Types::BOOL,
            Self::Int(_) => Types::INT,
            Self::Float(_) => Types::FLOAT,
            Self::Str(_) | Self::Text(_) => Types::STRING,
            Self::List(_) => Types::LIST,
            Self::Map(_) => Types::MAP,
            Self::Node(_) => Types::NODE,
            Self::Edge(_) => Types::EDGE,
            Self::Path(_) => Types::PATH,
        }
    }

    /// Fails unless this is null or of one of the `wanted` types. `user` names what wants it.
    #[inline]
    pub fn expect(&self, wanted: Types, user: &str) -> Run {
        if self.types().meets(wanted) { Ok(()) } else { refuse(self.types().mismatch(wanted, user)) }
    }
}

impl From<Option<bool>> for Value<'_> {
    #[inline]
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::Bool)
    }
}

/// The types that a value may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Types(u16);

impl Types {
    pub const BOOL: Self = Self(1);
    pub const INT: Self = Self(1 << 1);
    pub const FLOAT: Self = Self(1 << 2);
    pub const STRING: Self = Self(1 << 3);
    pub const LIST: Self = Self(1 << 4);
    pub const MAP: Self = Self(1 << 5);
    pub const NODE: Self = Self(1 << 6);
    pub const EDGE: Self = Self(1 << 7);
    pub const PATH: Self = Self(1 << 8);
    pub const ANY: Self = Self((1 << 9) - 1);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const ELEMENT: Self = Self::NODE.or(Self::EDGE);
    pub const KEYED: Self = Self::ELEMENT.or(Self::MAP);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[cold]
    pub fn mismatch(self, wanted: Self, user: &str) -> String {
        format!("`{user}` takes {wanted}, not {self}")
    }
}

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 9] =
            ["a boolean", "an integer", "a float", "a string", "a list", "a map", "a node", "a relationship", "a path"];
        let names = NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        f.write_str(&Vec::from_iter(names.map(|(_, name)| *name)).join(" or "))
    }
}
