//! Runs a language's query over a syntax tree, within a budget.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node, Query, QueryCursor, QueryCursorOptions, StreamingIterator, Tree};

use crate::extract::{MAX_DEPTH, TooHard, budget};

/// Matches that may be under way at once. Each step of a query costs time for each of them.
const MAX_OPEN_MATCHES: u32 = 256;

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum $name { $($variant),+ }

        impl $name {
            const ALL: &[(Self, &str)] = &[$((Self::$variant, stringify!($variant))),+];

            fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(found, _)| found)
            }
        }
    };
}

vocabulary! {
    /// What a match is about. Of those that start together and are equally long, the first is met first.
    Subject {
        Module, Class, Interface, Struct, Enum, Alias, Extension, Function, Constructor, Macro, Property, Variable,
        Field, Scope, Parameter, Local, Base, Reference, Export, Doc, Import, Open, Include, Load, Call, New, Member,
        Same, Cast, Argument
    }
}

vocabulary! {
    /// A node that tells something about a subject.
    Part { Item, File, Path, Name, Type, Value, Body, Receiver, Arguments, Parameters, Label, Docstring }
}

vocabulary! {
    /// What a pattern says of a node, whatever else that node is.
    Mark {
        Private, Static, Override, Prototype, Test, Hidden, Qualified, Rest, Optional, Variadic, Unbound, Skip, Opaque,
        Flat, Trailing, Spread, Piped, Block, String, Literal, Unknown, This, Comment
    }
}

impl Subject {
    pub fn is_definition(self) -> bool {
        self < Self::Scope
    }

    pub fn is_expression(self) -> bool {
        (Self::Import..=Self::Cast).contains(&self)
    }

    /// A node is at most one subject of each group.
    fn group(self) -> Self {
        match self {
            _ if self.is_definition() => Self::Module,
            _ if self.is_expression() => Self::Import,
            _ => self,
        }
    }
}

/// All that the matches about one subject say.
#[derive(Clone)]
pub(super) struct Item<'t> {
    pub subject: Subject,
    pub node: Node<'t>,
    /// The first pattern that matched, which decides the subject.
    pattern: usize,
    /// Sorted by part and then by place.
    parts: Vec<(Part, Node<'t>)>,
    /// The pieces of a name that is written in several places, in order.
    pub selector: Vec<Node<'t>>,
}

impl<'t> Item<'t> {
    pub fn all(&self, part: Part) -> impl Iterator<Item = Node<'t>> {
        self.parts.iter().filter(move |(own, _)| *own == part).map(|&(_, node)| node)
    }

    pub fn get(&self, part: Part) -> Option<Node<'t>> {
        self.all(part).next()
    }

    /// The node that names it, which is the subject itself if no other does.
    pub fn name(&self) -> Node<'t> {
        self.get(Part::Name).or(self.selector.first().copied()).unwrap_or(self.node)
    }

    /// Tells apart the subjects of one node, as in `let a = 1, b = 2`.
    fn identity(&self) -> Option<usize> {
        self.parts.first().filter(|(part, _)| *part <= Part::Name).map(|(_, node)| node.start_byte())
    }

    fn absorb(&mut self, other: &Self) {
        (self.pattern, self.subject) = (self.pattern, self.subject).min((other.pattern, other.subject));
        self.parts.extend_from_slice(&other.parts);
        self.selector.extend(&other.selector);
    }

    fn tidy(&mut self) {
        self.parts.sort_by_key(|(part, node)| (*part, node.start_byte()));
        self.parts.dedup();
        self.selector.sort_by_key(Node::start_byte);
        self.selector.dedup();
    }
}

/// What a query found in one file.
#[derive(Default)]
pub(super) struct Captured<'t> {
    /// In the order of the text, outer ones first.
    pub items: Vec<Item<'t>>,
    /// In the order of the text.
    pub comments: Vec<Node<'t>>,
    /// The bytes that hold no calls, in order.
    pub opaque: Vec<std::ops::Range<usize>>,
    marks: FxHashMap<usize, u32>,
    /// Whether a limit left some of the tree unsearched.
    pub is_cut: bool,
}

impl Captured<'_> {
    pub fn is(&self, node: Node<'_>, mark: Mark) -> bool {
        self.marks.get(&node.id()).is_some_and(|marks| marks & 1 << mark as u32 != 0)
    }
}

#[derive(Clone, Copy)]
enum Capture {
    Subject(Subject),
    Part(Part),
    Mark(Mark),
    Selector,
    /// It serves a predicate.
    Private,
}

impl Capture {
    fn named(name: &str) -> Option<Self> {
        match name {
            "selector" => Some(Self::Selector),
            "self" => Some(Self::Mark(Mark::This)),
            _ if name.starts_with('_') => Some(Self::Private),
            _ => (Subject::named(name).map(Self::Subject))
                .or(Part::named(name).map(Self::Part))
                .or(Mark::named(name).map(Self::Mark)),
        }
    }
}

/// A compiled query.
pub(super) struct Patterns {
    query: Query,
    captures: Vec<Capture>,
}

/// Where the first thing stands that the parser skipped or made up.
pub(super) fn first_error(tree: &Tree) -> Option<usize> {
    let mut cursor = tree.root_node().has_error().then(|| tree.walk())?;
    while !cursor.node().is_error() && cursor.goto_first_child() {
        while !cursor.node().has_error() && cursor.goto_next_sibling() {}
    }
    Some(cursor.node().start_byte())
}

fn is_too_deep(tree: &Tree) -> bool {
    let (mut cursor, mut depth) = (tree.walk(), 0);
    while depth <= MAX_DEPTH {
        if depth + cursor.node().descendant_count() > MAX_DEPTH && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}

impl Patterns {
    /// # Panics
    ///
    /// If one of this crate's own query files is wrong. Every language's test compiles its file.
    pub fn compile(grammar: &Language, source: &str) -> Self {
        let kinds = (0..grammar.node_kind_count() as u16).filter(|&id| grammar.node_kind_is_named(id));
        let comments = kinds
            .filter_map(|id| grammar.node_kind_for_id(id))
            .filter(|kind| kind.ends_with("comment") || *kind == "haddock");
        let source = String::from_iter(comments.map(|kind| format!("({kind}) @comment "))) + source;
        let query = Query::new(grammar, &source).expect("a query fits its grammar");
        let captures = query.capture_names().iter().map(|name| Capture::named(name).expect("a capture is known"));
        Self { captures: captures.collect(), query }
    }

    pub fn run<'t>(&self, tree: &'t Tree, text: &str) -> Result<Captured<'t>, TooHard> {
        let (mut captured, mut cursor) = (Captured::default(), QueryCursor::new());
        cursor.set_match_limit(MAX_OPEN_MATCHES);
        cursor.set_max_start_depth(Some(MAX_DEPTH as u32));
        let (mut spend, mut is_spent) = (budget(text.as_bytes()), false);
        let mut progress = |_: &_| {
            is_spent = spend().is_break();
            if is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = QueryCursorOptions::new().progress_callback(&mut progress);
        let mut matches = cursor.matches_with_options(&self.query, tree.root_node(), text.as_bytes(), options);
        // A pattern over pairs of siblings could match far more often than the file has nodes.
        let mut matches_left = 1000 + 4 * text.len();
        while let Some(found) = matches.next() {
            matches_left = matches_left.checked_sub(1).ok_or(TooHard)?;
            self.record(found, &mut captured);
        }
        drop(matches);
        if is_spent {
            return Err(TooHard);
        }
        captured.is_cut = cursor.did_exceed_match_limit() || is_too_deep(tree);
        captured.items = merged(captured.items);
        captured.comments.sort_by_key(Node::start_byte);
        captured.comments.dedup_by(|inner, outer| inner.start_byte() < outer.end_byte());
        captured.opaque.sort_by_key(|range| range.start);
        captured.opaque.dedup_by(|inner, outer| inner.end <= outer.end);
        Ok(captured)
    }

    fn record<'t>(&self, found: &tree_sitter::QueryMatch<'_, 't>, captured: &mut Captured<'t>) {
        let (mut subject, mut parts, mut selector) = (None, Vec::new(), Vec::new());
        for &tree_sitter::QueryCapture { node, index } in found.captures() {
            match self.captures[index as usize] {
                Capture::Subject(own) => subject = Some((own, node)),
                Capture::Part(part) => parts.push((part, node)),
                Capture::Selector => selector.push(node),
                Capture::Mark(Mark::Comment) => captured.comments.push(node),
                Capture::Mark(Mark::Opaque) => captured.opaque.push(node.byte_range()),
                Capture::Mark(mark) => *captured.marks.entry(node.id()).or_default() |= 1 << mark as u32,
                Capture::Private => {}
            }
        }
        let inner_doc =
            parts.first().filter(|(part, _)| *part == Part::Docstring).map(|&(_, node)| (Subject::Doc, node));
        if let Some((subject, node)) = subject.or(inner_doc) {
            let mut item = Item { subject, node, pattern: found.pattern_index, parts, selector };
            item.tidy();
            captured.items.push(item);
        }
    }
}

/// Joins the matches about each subject. One that has no identity speaks for every subject of its node.
fn merged(mut matches: Vec<Item<'_>>) -> Vec<Item<'_>> {
    let place = |item: &Item<'_>| {
        (item.node.start_byte(), std::cmp::Reverse(item.node.end_byte()), item.subject.group(), item.node.id())
    };
    matches.sort_by_cached_key(|item| (place(item), item.identity(), item.pattern));
    matches.dedup_by(|later, kept| {
        let is_same = (place(later), later.identity()) == (place(kept), kept.identity());
        if is_same {
            kept.absorb(later);
        }
        is_same
    });
    matches.iter_mut().for_each(Item::tidy);
    let mut items = Vec::with_capacity(matches.len());
    for of_node in matches.chunk_by_mut(|first, second| place(first) == place(second)) {
        match of_node {
            [shared, named @ ..] if shared.identity().is_none() && !named.is_empty() => {
                named.iter_mut().for_each(|item| item.absorb(shared));
                named.iter_mut().for_each(Item::tidy);
                items.extend_from_slice(named);
            }
            all => items.extend_from_slice(all),
        }
    }
    // A node's id is an address, and must not decide the order.
    items.sort_by_cached_key(|item| {
        let (start, end, group, _) = place(item);
        (start, end, group, std::cmp::Reverse(item.node.descendant_count()))
    });
    items
}
