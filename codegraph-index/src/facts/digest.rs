//! Hashes of what other files can see of a file, to tell which names an edit has changed.

use rustc_hash::FxHashMap;

use super::{
    DeclId, DeclKind, Expr, Facts, Flags, Items, ListId, NameId,
    expr::{LIST_TAG, Operand, Reader},
    mix,
};

/// The hash of each expression, by structure.
pub(super) struct Digests<'a> {
    facts: &'a Facts,
    records: FxHashMap<u32, u64>,
}

impl<'a> Digests<'a> {
    fn new(facts: &'a Facts) -> Self {
        let (code, mut digests) = (facts.code.as_bytes(), Self { facts, records: FxHashMap::default() });
        let mut record = 0;
        while let Some(&tag) = code.get(record as usize) {
            let mut reader = Reader::at(code, record);
            let digest = if tag == LIST_TAG {
                let mut items = Items::of(code, ListId(record));
                let digest = items.by_ref().map(|item| item.digest(&digests)).fold(LIST_TAG.into(), mix);
                reader = items.reader;
                digest
            } else {
                Expr::read(&mut reader).digest(&digests)
            };
            digests.records.insert(record, digest);
            record = (code.len() - reader.rest.len()) as u32;
        }
        digests
    }

    pub fn of_record(&self, record: u32) -> u64 {
        self.records.get(&record).copied().unwrap_or_default()
    }

    pub fn of_name(&self, name: u32) -> u64 {
        self.facts.name_hash(NameId(name))
    }

    pub fn of_identity(&self, decl: u32) -> u64 {
        self.facts.decl(DeclId(decl)).identity.into()
    }
}

/// For the hash of each declared name, a digest of all that linking another file can learn by that name.
///
/// Lines play no part, and a body only as far as a result or a field takes its type from it. The list of a type's
/// members is filed under [`Facts::children_key`].
pub(crate) fn interface(facts: &Facts) -> FxHashMap<u64, u64> {
    let digests = Digests::new(facts);
    let mut by_name = FxHashMap::default();
    for (id, decl) in facts.decls() {
        let text = facts.text(decl);
        // A definition borrows its prototype's doc, and a macro is its text.
        let shared_text = match () {
            () if decl.is(Flags::EXPANDABLE) => text.signature,
            () if decl.is(Flags::DECLARATION) => text.doc,
            () => "",
        };
        let is_directive = decl.kind() == DeclKind::Macro || facts.name_hash(decl.name) == super::Name::INCLUDE.hash;
        let digest = [
            decl.identity.into(),
            { decl.flags }.bits().into(),
            decl.parent.digest(&digests),
            decl.value.digest(&digests),
            decl.list.digest(&digests),
            decl.generics.digest(&digests),
            decl.qualifier.digest(&digests),
            super::Name::new(shared_text).hash,
            // The first declaration, as Go's package, may be read by its place. Where there is none, the file's name is.
            u64::from(id.0 == 1 && !is_directive || facts.decls().len() == 1),
        ];
        let digest = digest.into_iter().fold(mix(facts.language.into(), decl.kind.into()), mix);
        let mut note = |name: u64, digest: u64| {
            let entry = by_name.entry(name).or_default();
            *entry = mix(*entry, digest);
        };
        note(facts.name_hash(decl.name), digest);
        if facts.lookup_name(decl) != facts.name(decl.name) {
            note(facts.lookup_name(decl).hash, digest);
        }
        note(facts.children_key(decl.parent), decl.identity.into());
    }
    by_name
}
