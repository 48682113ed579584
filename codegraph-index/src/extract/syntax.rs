//! Parses a text, and copies the tree in one cursor pass into an array that is cheap to walk in any order.

use tree_sitter::Language;

use super::{
    Guarded, Prepared, TooHard,
    abridged::{Abridger, ProseFinder},
    lexer::Comment,
    parse,
};
use crate::facts::{Builder, Facts};

/// Deeper nodes are left out, which bounds every extractor's recursion. Long `else if` and `a + b + ..` chains in
/// generated code nest about a thousand deep.
pub(crate) const MAX_DEPTH: usize = 2000;

/// Declares the node kinds that an extractor tells apart. Tokens such as keywords are kept only if listed.
macro_rules! kinds {
    ($($variant:ident = $($name:literal)|+,)+ $(; tokens: $($token:ident = $($text:literal)|+,)+)?) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(super) enum Kind { #[default] Other, $($variant,)+ $($($token,)+)? }

        impl Kind {
            /// The kind of nodes with this name, unless they are dropped.
            fn of(name: &str, is_named: bool) -> Option<Self> {
                match (is_named, name) {
                    (true, "comment" | "line_comment" | "block_comment" | "multiline_comment" | "line_continuation") => None,
                    $((true, $($name)|+) => Some(Self::$variant),)+
                    (true, _) => Some(Self::Other),
                    $($((false, $($text)|+) => Some(Self::$token),)+)?
                    (false, _) => None,
                }
            }
        }
    };
}
pub(crate) use kinds;

macro_rules! fields {
    ($($variant:ident = $($name:literal)|+,)+) => {
        /// The part that a node plays in its parent.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Field { None, $($variant,)+ }

        impl Field {
            fn of(name: &str) -> Self {
                match name { $($($name)|+ => Self::$variant,)+ _ => Self::None }
            }
        }
    };
}

fields! {
    Alias = "alias",
    Alternative = "alternative",
    Arguments = "arguments" | "superclasses",
    Body = "body",
    Bounds = "bounds" | "trait" | "constraint",
    Condition = "condition",
    Consequence = "consequence",
    Declarator = "declarator",
    Dimensions = "dimensions",
    Function = "function" | "constructor",
    Left = "left",
    Name = "name" | "field" | "attribute" | "property" | "key",
    Object = "object" | "argument" | "scope" | "module_name" | "operand" | "package" | "receiver",
    Parameters = "parameters" | "parameter",
    Pattern = "pattern",
    Right = "right",
    Source = "source",
    Type = "type" | "return_type" | "result" | "returns",
    TypeArguments = "type_arguments",
    TypeParameters = "type_parameters",
    Value = "value" | "default_value" | "default_type",
}

/// A tree-sitter language with its numeric ids mapped to an extractor's kinds.
pub(crate) struct Grammar<K> {
    guarded: Guarded,
    kinds: Vec<Option<K>>,
    fields: Vec<Field>,
    comments: [u16; 3],
    abridger: Option<Abridger>,
}

#[derive(Clone, Copy)]
struct Entry<K> {
    kind: K,
    field: Field,
    start: u32,
    end: u32,
    /// The position after its last descendant.
    after: u32,
}

/// A syntax tree, parents before children.
pub(crate) struct Tree<'t, K> {
    source: &'t Prepared<'t>,
    entries: Vec<Entry<K>>,
    first_error: Option<u32>,
    too_deep: bool,
    /// Where those comments start and end that the text still had.
    comments: Vec<(u32, u32)>,
}

impl<K: Copy + Default> Grammar<K> {
    pub fn new(language: Language, kind_of: fn(&str, bool) -> Option<K>) -> Self {
        let kind = |id| kind_of(language.node_kind_for_id(id)?, language.node_kind_is_named(id));
        let field = |id| language.field_name_for_id(id).map_or(Field::None, Field::of);
        let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        let comments =
            ["comment", "line_comment", "multiline_comment"].map(|name| language.id_for_node_kind(name, true));
        Self { comments, guarded: Guarded::new(language), kinds, fields, abridger: None }
    }

    /// Hands the parser abridged texts. See [`Abridger::new`].
    pub fn abridging(self, other_keywords: &[&str], find_prose: ProseFinder) -> Self {
        Self { abridger: Some(Abridger::new(&self.guarded.language, other_keywords, find_prose)), ..self }
    }

    pub fn parse<'t>(&self, source: &'t Prepared<'t>) -> Result<Tree<'t, K>, TooHard> {
        self.parse_as(source, source.text.as_bytes())
    }

    /// Parses `text`, which stands in for that of `source` byte for byte.
    pub fn parse_as<'t>(&self, source: &'t Prepared<'t>, text: &[u8]) -> Result<Tree<'t, K>, TooHard> {
        let abridged = self.abridger.as_ref().map(|abridger| abridger.abridge(text));
        let text = abridged.as_ref().map_or(text, |abridged| &abridged.text);
        let origin = |offset: usize| abridged.as_ref().map_or(offset as u32, |abridged| abridged.origin(offset));
        Ok(self.flatten(&parse(&self.guarded, text)?, source, origin))
    }

    fn flatten<'t>(
        &self,
        parsed: &tree_sitter::Tree,
        source: &'t Prepared<'t>,
        origin: impl Fn(usize) -> u32,
    ) -> Tree<'t, K> {
        let entries = Vec::with_capacity(parsed.root_node().descendant_count() / 2);
        let mut tree = Tree { source, entries, first_error: None, too_deep: false, comments: Vec::new() };
        let mut seeks_error = parsed.root_node().has_error();
        let (mut cursor, mut open) = (parsed.walk(), Vec::<usize>::new());
        let is_sound = !seeks_error;
        loop {
            let node = cursor.node();
            if seeks_error && (node.is_error() || node.is_missing()) {
                (tree.first_error, seeks_error) = (Some(origin(node.start_byte())), false);
            }
            let (id, mut last) = (node.kind_id(), None);
            if self.comments.contains(&id) {
                tree.comments.push((origin(node.start_byte()), origin(node.end_byte())));
            }
            // The id of an error lies past the table.
            if let Some(kind) = self.kinds.get(usize::from(id)).copied().unwrap_or(Some(K::default())) {
                let field = cursor.field_id().and_then(|id| self.fields.get(usize::from(id.get())).copied());
                let (start, end) = (origin(node.start_byte()), origin(node.end_byte()));
                let position = tree.entries.len();
                last = Some(end);
                tree.entries.push(Entry {
                    kind,
                    field: field.unwrap_or(Field::None),
                    start,
                    end,
                    after: position as u32 + 1,
                });
                if open.len() == MAX_DEPTH {
                    tree.too_deep = true;
                } else if cursor.goto_first_child() {
                    open.push(position);
                    continue;
                }
            }
            loop {
                let Some(&parent) = open.last() else { return tree };
                let end = tree.entries[parent].end;
                // The step past the last child is the cursor's dearest, and the text mostly tells that none is left.
                let rest = last.and_then(|last| source.text.as_bytes().get(last as usize..end as usize));
                let is_done = is_sound && matches!(rest, Some([] | [b')' | b']' | b'}' | b';']));
                if !is_done && cursor.goto_next_sibling() {
                    break;
                }
                cursor.goto_parent();
                open.pop();
                (tree.entries[parent].after, last) = (tree.entries.len() as u32, Some(end));
            }
        }
    }
}

impl<'t, K: Copy> Tree<'t, K> {
    pub fn root(&'t self) -> Syntax<'t, K> {
        Syntax { tree: self, position: 0 }
    }

    pub fn has_error(&self) -> bool {
        self.first_error.is_some()
    }

    /// The comments of a text that was parsed as it is written.
    pub fn comments(&self) -> Vec<Comment<'t>> {
        let (source, text) = (self.source, &*self.source.text);
        let comment = |&(start, end): &(u32, u32)| {
            let before = text.as_bytes().get(..start as usize)?.iter().rfind(|&&byte| !matches!(byte, b' ' | b'\t'));
            let (first_line, last_line, follows_code) = (
                source.line_at(start),
                source.line_at(end.saturating_sub(1)),
                before.is_some_and(|&byte| byte != b'\n'),
            );
            Some(Comment { text: text.get(start as usize..end as usize)?, first_line, last_line, follows_code })
        };
        self.comments.iter().filter_map(comment).collect()
    }

    /// Freezes `builder`, noting what of this tree is missing from it.
    pub fn finish(&self, builder: Builder, language: u8, shares_globals: bool) -> Facts {
        let mut facts = builder.finish(shares_globals);
        facts.language = language;
        facts.broken_line = self.first_error.map_or(0, |offset| self.source.line_at(offset));
        facts.cut_short = self.too_deep || self.source.cut_short;
        facts
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub(crate) struct Syntax<'t, K> {
    tree: &'t Tree<'t, K>,
    position: u32,
}

impl<'t, K: Copy + PartialEq> Syntax<'t, K> {
    #[inline]
    fn entry(self) -> &'t Entry<K> {
        &self.tree.entries[self.position as usize]
    }

    #[inline]
    pub fn kind(self) -> K {
        self.entry().kind
    }

    #[inline]
    pub fn role(self) -> Field {
        self.entry().field
    }

    pub fn start(self) -> u32 {
        self.entry().start
    }

    pub fn end(self) -> u32 {
        self.entry().end
    }

    #[inline]
    pub fn text(self) -> &'t str {
        self.span(self.start(), self.end())
    }

    /// The text between two offsets of the file.
    #[inline]
    pub fn span(self, start: u32, end: u32) -> &'t str {
        self.tree.source.text.get(start as usize..end as usize).unwrap_or_default()
    }

    /// Its text up to `part`, or all of it.
    pub fn text_before(self, part: Option<Self>) -> &'t str {
        self.span(self.start(), part.map_or(self.end(), Self::start))
    }

    /// What stands between this node and a later one, such as an operator.
    pub fn text_until(self, later: Self) -> &'t str {
        self.span(self.end(), later.start()).trim()
    }

    pub fn line(self) -> u32 {
        self.tree.source.line_at(self.start())
    }

    /// Its first line, the line of `name`, and its last line.
    pub fn lines(self, name: Self) -> [u32; 3] {
        [self.line(), name.line(), self.tree.source.line_at(self.end().saturating_sub(1).max(self.start()))]
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (tree, after, mut next) = (self.tree, self.entry().after, self.position + 1);
        std::iter::from_fn(move || {
            let child = (next < after).then_some(Self { tree, position: next })?;
            next = child.entry().after;
            Some(child)
        })
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    #[inline]
    pub fn field(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.role() == field)
    }

    pub fn fields(self, field: Field) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == field)
    }

    pub fn child(self, kind: K) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The children of the child in `field`.
    pub fn items(self, field: Field) -> impl Iterator<Item = Self> + Clone {
        self.field(field).into_iter().flat_map(Self::children)
    }
}
