//! A query as it is run: a list of operators over one row, with every name resolved.
//!
//! Each variable has a slot of its own in the row, even in a subquery, so no operator overwrites what an earlier one
//! has bound.

use std::{ops::Range, rc::Rc};

use super::{
    run::{Fold, Function},
    store::{Labels, Mask, NodeId, TextTest},
    value::Value,
};

pub type Slot = usize;

/// The slot that `rand()` counts as reading, so that nothing moves it or changes how often it runs.
pub const CHANCE: Slot = 0;

pub struct Plan<'a> {
    pub ops: Vec<Op<'a>>,
    pub columns: Vec<(String, Slot)>,
    pub width: usize,
    /// Whether it ends with a `LIMIT` of its own.
    pub is_limited: bool,
    /// What it names that the graph does not have.
    pub unknown: Vec<Unknown>,
}

#[derive(PartialEq)]
pub enum Unknown {
    Label(String),
    Relation(String),
    NodeKey(String),
    EdgeKey(String),
    /// No node has this text as the property with this key.
    Text(usize, String),
}

#[derive(Clone)]
pub enum Op<'a> {
    Scan(Scan<'a>),
    Expand(Hop),
    Walk(Walk<'a>),
    Path(PathParts),
    Filter(Expr<'a>),
    Let(Slot, Expr<'a>),
    Unwind(Slot, Expr<'a>),
    /// Runs the operators for each row. If they give nothing, gives the row with these slots null.
    Optional(Vec<Op<'a>>, Range<Slot>),
    Group(Group<'a>),
    Distinct(Vec<Slot>),
    Sort(Sort<'a>),
    Slice {
        skip: usize,
        limit: usize,
    },
    /// Gives the rows of each in turn.
    Union(Vec<Vec<Op<'a>>>),
}

/// Binds a slot to each node of a source.
#[derive(Clone)]
pub struct Scan<'a> {
    pub slot: Slot,
    pub source: Source<'a>,
    /// Conditions on the node alone, so what passes them once can be kept for the next row.
    pub filters: Vec<Expr<'a>>,
}

#[derive(Clone)]
pub enum Source<'a> {
    Labelled(Labels),
    /// What a seek of constants found while planning.
    Known(Vec<NodeId>),
    /// What each item of a list leads to.
    Seek(Index, Expr<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Index {
    /// The item is the node.
    Itself,
    Id,
    Text(usize, TextTest),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Out,
    In,
    Both,
}

impl Way {
    pub fn reversed(self) -> Self {
        match self {
            Self::Out => Self::In,
            Self::In => Self::Out,
            Self::Both => Self::Both,
        }
    }
}

/// One relationship of a pattern, followed from a bound node.
#[derive(Clone)]
pub struct Hop {
    pub from: Slot,
    pub edge: Slot,
    pub to: Slot,
    pub way: Way,
    pub relations: Mask,
    /// Whether `to` is bound already.
    pub is_closed: bool,
    /// The slots whose edges it may not use again.
    pub unlike: Vec<Slot>,
}

/// A relationship of variable length.
#[derive(Clone)]
pub struct Walk<'a> {
    pub hop: Hop,
    pub min: usize,
    pub max: usize,
    pub wants: Wants,
    /// Whether it is followed against the order in which it is written.
    pub is_backward: bool,
    /// Whether anything reads its list of edges.
    pub keeps_edges: bool,
    /// What must hold with each edge, and with each node, in the slot.
    pub edge_tests: Vec<(Slot, Expr<'a>)>,
    pub node_tests: Vec<(Slot, Expr<'a>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wants {
    /// Every path that repeats no edge.
    Trails,
    /// The same, to a bound end whose distances cut off the hopeless ones.
    GuidedTrails,
    /// Each end once.
    Ends,
    Shortest,
    AllShortest,
}

impl Wants {
    pub fn is_shortest(self) -> bool {
        matches!(self, Self::Shortest | Self::AllShortest)
    }
}

#[derive(Clone)]
pub struct PathParts {
    pub slot: Slot,
    pub start: Slot,
    /// Each holds an edge or a list of them.
    pub edges: Vec<Slot>,
}

#[derive(Clone)]
pub struct Group<'a> {
    pub keys: Vec<(Slot, Expr<'a>)>,
    pub aggregates: Vec<Aggregate<'a>>,
}

#[derive(Clone)]
pub struct Aggregate<'a> {
    pub slot: Slot,
    pub fold: Fold,
    pub is_distinct: bool,
    pub argument: Expr<'a>,
    pub percentile: Option<Expr<'a>>,
}

#[derive(Clone)]
pub struct Sort<'a> {
    /// Each with whether it descends.
    pub keys: Vec<(Expr<'a>, bool)>,
    /// The slots that are read later.
    pub carried: Vec<Slot>,
    /// How many of the first rows are wanted.
    pub keep: usize,
}

#[derive(Clone)]
pub enum Expr<'a> {
    Const(Value<'a>),
    Slot(Slot),
    Property(Box<Self>, Key),
    List(Vec<Self>),
    Map(Vec<(Rc<str>, Self)>),
    /// The base, whether all its properties are taken, and the other entries.
    Projection(Box<Self>, bool, Vec<(Rc<str>, Self)>),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    IsNull(Box<Self>),
    /// Tests a node's labels, or an edge's relation.
    Is(Box<Self>, Labels, Mask),
    Binary(Operator, Box<[Self; 2]>),
    Call(&'static Function, Vec<Self>),
    Case(Box<Case<'a>>),
    Each(Box<Each<'a>>),
    Subquery(Box<Subquery<'a>>),
}

#[derive(Clone)]
pub struct Key {
    pub name: Rc<str>,
    pub of_node: Option<usize>,
    pub of_edge: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Text(TextTest),
    Matches,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Index,
}

#[derive(Clone)]
pub struct Case<'a> {
    pub subject: Option<Expr<'a>>,
    /// The values or conditions of each arm, and its result.
    pub arms: Vec<(Vec<Expr<'a>>, Expr<'a>)>,
    pub otherwise: Expr<'a>,
}

/// Evaluates `body` with each item of `list` in `slot`.
#[derive(Clone)]
pub struct Each<'a> {
    pub slot: Slot,
    pub list: Expr<'a>,
    pub body: Expr<'a>,
    pub gives: Gives<'a>,
}

#[derive(Clone)]
pub enum Gives<'a> {
    /// The results for the items that pass this condition.
    List(Expr<'a>),
    /// The last result, with the one before, or at first this value, in the slot.
    Last(Slot, Expr<'a>),
    All,
    Any,
    None,
    Single,
}

#[derive(Clone)]
pub struct Subquery<'a> {
    pub ops: Vec<Op<'a>>,
    pub yields: Yields,
    /// Every slot that it reads.
    pub reads: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yields {
    Exists,
    Count,
    List(Slot),
    First(Slot),
}

impl<'a> Expr<'a> {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// The slots that it reads, those of its own variables too.
    pub fn reads(&self) -> Vec<Slot> {
        let (mut slots, mut pending) = (Vec::new(), vec![self]);
        while let Some(expr) = pending.pop() {
            match expr {
                Self::Const(_) => {}
                Self::Slot(slot) => slots.push(*slot),
                Self::Property(inner, _) | Self::Not(inner) | Self::IsNull(inner) | Self::Is(inner, ..) => {
                    pending.push(inner);
                }
                Self::Call(function, _) if function.name == "rand" => slots.push(CHANCE),
                Self::List(parts) | Self::And(parts) | Self::Or(parts) | Self::Call(_, parts) => pending.extend(parts),
                Self::Map(entries) => pending.extend(entries.iter().map(|(_, value)| value)),
                Self::Projection(base, _, entries) => {
                    pending.extend(entries.iter().map(|(_, value)| value).chain([&**base]));
                }
                Self::Binary(_, operands) => pending.extend(&**operands),
                Self::Case(case) => {
                    pending.extend(case.subject.iter().chain([&case.otherwise]));
                    pending.extend(case.arms.iter().flat_map(|(tests, result)| tests.iter().chain([result])));
                }
                Self::Each(each) => {
                    pending.extend([&each.list, &each.body]);
                    if let Gives::List(other) | Gives::Last(_, other) = &each.gives {
                        pending.push(other);
                    }
                }
                Self::Subquery(subquery) => slots.extend(&subquery.reads),
            }
        }
        slots
    }

    /// Adds the conditions that must all hold for this one to.
    pub fn split_into(self, conditions: &mut Vec<Self>) {
        match self {
            Self::And(parts) => parts.into_iter().for_each(|part| part.split_into(conditions)),
            other => conditions.push(other),
        }
    }
}
