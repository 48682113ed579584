//! One type that is declared in several places, as a partial or reopened class is.
//!
//! One part stands for the whole. It alone is a node and is found in types; it has the members and bases of all.

use super::{Evaluator, Topic, Traits};
use crate::{
    facts::{Flags, Name, Shelf},
    project::{DeclRef, Decls, file_name},
};

impl<'a> Evaluator<'a> {
    /// The parts of `class`, starting with the one that stands for the whole.
    #[inline]
    pub fn parts_of(&mut self, class: DeclRef) -> Decls {
        if !self.rules.has(Traits::PARTIAL_TYPES) || !self.project.decl(class).is(Flags::PARTIAL) {
            return smallvec::smallvec![class];
        }
        let parts = self.listed(class, Topic::Parts, |ev| {
            let (mut parts, name) = (ev.policy.parts(ev, class), ev.project.name(class));
            parts.sort_by_cached_key(|&part| (!is_named_after(ev.project.path(part.file), name), part));
            parts
        });
        if parts.is_empty() { smallvec::smallvec![class] } else { parts.into() }
    }

    /// The part that stands for all of `class`: the first in a file that is named after it, else the first.
    #[inline]
    pub fn whole(&mut self, class: DeclRef) -> DeclRef {
        if self.rules.has(Traits::PARTIAL_TYPES) { self.parts_of(class)[0] } else { class }
    }

    /// Every partial type with the qualified name of `class`.
    pub fn namesake_parts(&mut self, class: DeclRef) -> Decls {
        let row = self.project.decl(class);
        let facts = self.project.facts(class.file);
        self.project.exported(Shelf::Parts(facts.path_of(row.parent)), facts.name(row.name))
    }

    /// What the parts of `class` declare as `name`.
    #[inline]
    pub fn members_of_parts(&mut self, class: DeclRef, name: Name<'_>) -> Decls {
        if !self.rules.has(Traits::PARTIAL_TYPES) {
            return self.project.members(class, name);
        }
        self.parts_of(class).into_iter().flat_map(|part| self.project.members(part, name)).collect()
    }

    /// Each part repeats its type's parameters. This is `parameter` as the whole declares it.
    pub(super) fn parameter_of_whole(&mut self, parameter: DeclRef) -> DeclRef {
        if !self.rules.has(Traits::PARTIAL_TYPES) {
            return parameter;
        }
        let Some(part) = self.project.parent(parameter) else { return parameter };
        let whole = self.whole(part);
        let mut pairs = self.own_generics(part).into_iter().zip(self.own_generics(whole));
        pairs.find(|&(own, _)| own == parameter).map_or(parameter, |(_, shared)| shared)
    }
}

/// Whether the file at `path` is `Name.cs` or `name.rb`, whatever its case and underscores.
fn is_named_after(path: &str, name: Name<'_>) -> bool {
    let stem = file_name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
    let [stem, name] = [stem, name.text()].map(|it| it.bytes().filter(|&c| c != b'_').map(|c| c.to_ascii_lowercase()));
    stem.eq(name)
}
