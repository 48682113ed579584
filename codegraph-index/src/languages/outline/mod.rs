//! The outline tier: languages that are read through a query file, with one extractor and one linker for all.
//!
//! The linker follows scopes, imports and written types, but knows no generics and no library. So every edge that it
//! finds by a name is marked as inferred, and a call that it cannot pin down stays unresolved.

mod captures;
mod definitions;
mod emit;
mod expressions;
mod extractor;
mod files;
mod guesses;
mod linker;
mod members;
mod mending;
mod names;
mod overloads;
mod spelling;
mod table;

use std::sync::OnceLock;

pub(crate) use emit::link_file;
use rustc_hash::FxHashSet;
pub(super) use table::OUTLINES;

use super::Language;
use crate::{
    extract::{Guarded, Prepared, TooHard, parse},
    facts::{Facts, Flags, Name, Shelf, Space},
};

/// A larger file is data, or was generated.
pub(crate) const MAX_BYTES: usize = 2 << 20;

/// A row of the table.
pub(crate) struct Outline {
    pub(super) language: Language,
    /// None if it is compiled out.
    grammar: Option<fn() -> tree_sitter::Language>,
    /// `docs/queries.md` explains its captures.
    query: &'static str,
    /// Rewrites, byte for byte, what the grammar cannot parse.
    mend: fn(&mut [u8]),
    /// What may join the parts of a path.
    separators: &'static [&'static str],
    traits: Traits,
    /// The words for the object, type or module around them.
    selves: &'static [&'static str],
    /// The word for what that type inherits.
    parent: &'static str,
    /// The member that calling a type runs; if empty, the one that is named after the type.
    constructor: &'static str,
    /// The file that an import of a folder means.
    index_file: &'static str,
}

bitflags::bitflags! {
    /// The ways in which a language departs from the plainest rules.
    #[derive(Clone, Copy)]
    struct Traits: u32 {
        /// What a file declares outside any module is seen by all others, with no import.
        const GLOBALS = 1;
        /// Like `GLOBALS`, but a project holds many programs, and the library is every command of a system.
        const SCRIPTS = 1 << 1;
        /// A bare name can mean a member of the type around it.
        const IMPLICIT_SELF = 1 << 2;
        /// A call has as many arguments as its target has parameters.
        const ARITY = 1 << 3;
        /// Functions of one name differ by their parameters.
        const OVERLOADS = 1 << 4 | Self::ARITY.bits();
        /// The labels of arguments are part of a function's name.
        const LABELS = 1 << 5 | Self::OVERLOADS.bits();
        /// Definitions in a row with one name and arity are one function.
        const CLAUSES = 1 << 6;
        const ANY_CASE = 1 << 7;
        /// A file is a module that is named after it.
        const FILE_MODULES = 1 << 8;
        /// An import spells a file's path with dots.
        const DOTTED_FILES = 1 << 9;
        /// Module `a` sees module `a.b` as `b`.
        const INNER_MODULES = 1 << 13;
        /// And module `a.b` sees the names of module `a`.
        const OUTER_MODULES = 1 << 10 | Self::INNER_MODULES.bits();
        /// `@var`, `@param` and `@return` in a doc give types.
        const DOC_TYPES = 1 << 11;
        /// An import's path may start with a name in scope.
        const RELATIVE_IMPORTS = 1 << 12;
    }
}

// The flags that only this tier has, from the top bit down.

/// It adds its members and bases to the type in its `value`.
const EXTENSION: Flags = Flags::from_bits_retain(1 << 31);
/// A macro, which is looked up like a function.
const MACRO: Flags = Flags::from_bits_retain(1 << 30);
/// A member that no bare name finds.
const QUALIFIED: Flags = Flags::from_bits_retain(1 << 29);
/// A leading part of a module's dotted name.
const IMPLIED: Flags = Flags::from_bits_retain(1 << 28);

/// What a file's returned value is declared as.
const EXPORT: Name<'static> = Name::constant("<export>");

/// What is made from a query file when a process first meets its language.
struct Loaded {
    grammar: OnceLock<Guarded>,
    query: OnceLock<captures::Patterns>,
    library: OnceLock<FxHashSet<u64>>,
}

impl Outline {
    pub fn of(language: &Language) -> Option<&'static Self> {
        OUTLINES.iter().find(|outline| language.is_outline() && outline.language.name == language.name)
    }

    pub fn extract(&'static self, text: &str) -> Result<Facts, TooHard> {
        let language = self.grammar.ok_or(TooHard)?;
        let grammar = self.loaded().grammar.get_or_init(|| Guarded::new(language()));
        // Some grammars know only one kind of line end.
        let text = text.replace("\r\n", "\n");
        let mut mended = text.clone().into_bytes();
        (self.mend)(&mut mended);
        let tree = parse(grammar, &mended)?;
        let patterns = self.loaded().query.get_or_init(|| captures::Patterns::compile(&grammar.language, self.query));
        let captured = patterns.run(&tree, &text)?;
        let source = Prepared::verbatim(&text);
        let mut facts = extractor::extract(self, &source, &captured).finish(false);
        facts.language = Language::code_of(self.language.name);
        facts.broken_line = captures::first_error(&tree).map_or(0, |offset| source.line_at(offset as u32));
        facts.cut_short = captured.is_cut;
        Ok(facts)
    }

    pub(super) fn has_calls_and_imports(&self) -> (bool, bool) {
        let has_any = |captures: &[&str]| captures.iter().any(|capture| self.query.contains(capture));
        (has_any(&["@call"]), has_any(&["@import", "@open", "@include", "@load"]))
    }

    fn loaded(&self) -> &'static Loaded {
        static LOADED: [Loaded; OUTLINES.len()] =
            [const { Loaded { grammar: OnceLock::new(), query: OnceLock::new(), library: OnceLock::new() } };
                OUTLINES.len()];
        &LOADED[OUTLINES.iter().position(|outline| outline.language.name == self.language.name).unwrap_or_default()]
    }

    /// What joins the parts of a qualified name.
    fn separator(&self) -> &'static str {
        if self.separators == ["::"] { "::" } else { "." }
    }

    fn has(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    /// Whether the language's library is known to have something called `name`.
    fn has_in_library(&self, name: Name<'_>) -> bool {
        let names = self.loaded().library.get_or_init(|| {
            let lists = self.query.lines().filter_map(|line| line.strip_prefix("; library: "));
            lists.flat_map(str::split_whitespace).map(|word| self.key(Name::new(word)).hash).collect()
        });
        names.contains(&self.key(name).hash)
    }

    /// `name` as the project-wide index has it.
    fn key<'n>(&self, mut name: Name<'n>) -> Name<'n> {
        if self.has(Traits::ANY_CASE) {
            name.hash = Name::new(&name.text().to_ascii_lowercase()).hash;
        }
        name
    }

    /// The language's outermost namespace. Every shelf lies in it, so no lookup crosses languages.
    fn root(&self) -> Space {
        Space::GLOBAL.child(Name::new(self.language.name))
    }

    /// Has the modules that any file opens in `space`.
    fn modules(space: Space) -> Shelf {
        Shelf::Space(space.numbered(1))
    }

    /// Has every function, type and field, wherever it stands.
    fn everything(&self) -> Shelf {
        Shelf::Space(self.root().numbered(2))
    }

    /// Has the members that extensions add to types called `owner`, and the extensions themselves as wildcards.
    fn extensions(&self, owner: Name<'_>) -> Shelf {
        Shelf::Space(self.root().numbered(3).child(self.key(owner)))
    }
}
