//! What extraction keeps of one file: its declarations, and the expressions behind its calls and references.
//!
//! Facts are language-neutral and depend on the parsed text alone, not on its path, so they are cached by content.
//! Locals leave no trace: the extractor replaces each use by the expression that gives its type.

mod builder;
mod decl;
mod digest;
mod expr;
mod name;

use std::{io, iter};

use bincode::{BorrowDecode, Encode};
pub(crate) use builder::{Builder, MAX_DOC_BYTES};
use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use codegraph_core::column::{self, Column};
pub(crate) use decl::{Decl, DeclKind, DeclText, Flags, Role, Site};
pub(crate) use digest::interface;
use expr::Reader;
pub(crate) use expr::{Access, DeclId, Expr, ExprId, Items, ListId, NameId, Passing, Primitive, Protocol};
pub(crate) use name::{Name, Shelf, Space, mix};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct NameRow {
    hash: u64,
    /// Where its text ends, and the next one's starts.
    end: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct MemberRow {
    parent: DeclId,
    name_hash: u32,
    decl: DeclId,
}

/// A declaration that other files find through the project-wide index.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Export {
    /// From [`Shelf::key`].
    pub key: u64,
    pub decl: DeclId,
}

/// The facts of one file.
#[derive(Clone, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub(crate) struct Facts {
    /// The position of its language in the table.
    pub language: u8,
    /// The first line that could not be parsed, or zero.
    pub broken_line: u32,
    /// If these are the facts of a repaired text, the `broken_line` of the file as it is written.
    pub repaired_line: u32,
    /// Whether a limit on nesting or macro expansion cut extraction short.
    pub cut_short: bool,
    names: Column<NameRow>,
    name_text: Column<u8>,
    decls: Column<Decl>,
    decl_text: Column<u8>,
    /// Sorted.
    members: Column<MemberRow>,
    exports: Column<Export>,
    code: Column<u8>,
    sites: Column<u8>,
}

impl Facts {
    /// Those of a manifest that cannot be read, because of `line`.
    pub fn broken_at(line: usize) -> Self {
        Self { broken_line: line.max(1) as u32, ..Builder::new(0, 1).finish(false) }
    }

    /// The bytes that [`Self::from_stored`] reads.
    pub fn to_stored(&self) -> io::Result<Vec<u8>> {
        let planes = transposed(self.decls.as_bytes(), self.decls.len());
        let mut bytes = Vec::with_capacity(planes.len() + self.decl_text.len() + 4 * self.code.len());
        column::encode(&Self { decls: bytemuck::cast_vec::<u8, Decl>(planes).into(), ..self.clone() }, &mut bytes)?;
        Ok(bytes)
    }

    pub fn from_stored(bytes: &Bytes) -> Option<Self> {
        let facts: Self = column::decode(bytes).ok()?;
        let decls = bytemuck::try_cast_vec::<u8, Decl>(transposed(facts.decls.as_bytes(), size_of::<Decl>())).ok()?;
        Some(Self { decls: decls.into(), ..facts })
    }

    /// Why some of the file is missing from them.
    pub fn problem(&self) -> Option<String> {
        match if self.repaired_line > 0 { self.repaired_line } else { self.broken_line } {
            0 => self.cut_short.then(|| "its code nests, or its macros expand, past the limit".into()),
            line => Some(format!("the syntax at line {line} was not understood")),
        }
    }

    #[inline]
    pub fn name(&self, id: NameId) -> Name<'_> {
        let row = self.names.at(id.0 as usize);
        let start = id.0.checked_sub(1).map_or(0, |before| self.names.at(before as usize).end);
        Name {
            hash: row.hash,
            bytes: self.name_text.as_bytes().get(start as usize..row.end as usize).unwrap_or_default(),
        }
    }

    #[inline]
    pub fn name_hash(&self, id: NameId) -> u64 {
        self.names.at(id.0 as usize).hash
    }

    /// The hash of every name that the file declares or uses.
    pub fn name_hashes(&self) -> impl Iterator<Item = u64> {
        self.names.iter().map(|row| row.hash)
    }

    #[inline]
    pub fn decl(&self, id: DeclId) -> Decl {
        self.decls.at(id.0 as usize)
    }

    pub fn decls(&self) -> impl ExactSizeIterator<Item = (DeclId, Decl)> {
        self.decls.iter().enumerate().map(|(index, decl)| (DeclId(index as u32), decl))
    }

    pub fn text(&self, decl: Decl) -> DeclText<'_> {
        let mut end = decl.text as usize;
        let [parameters, signature, doc] = { decl.text_lengths }.map(|length| {
            end += usize::from(length);
            self.decl_text.text(end - usize::from(length)..end)
        });
        DeclText { parameters, signature, doc }
    }

    /// The name that a lookup finds `decl` by.
    #[inline]
    pub fn lookup_name(&self, decl: Decl) -> Name<'_> {
        if decl.kind() == DeclKind::Constructor { Name::CONSTRUCTOR } else { self.name(decl.name) }
    }

    /// What `parent` declares as `name`, in order.
    #[inline]
    pub fn members(&self, parent: DeclId, name: Name<'_>) -> impl Iterator<Item = DeclId> + use<'_> {
        let hash = name.hash;
        let rows = self.members.matching((parent, hash as u32), |row| (row.parent, row.name_hash));
        let is_named = move |decl: Decl| self.name_hash(decl.name) == hash || self.lookup_name(decl).hash == hash;
        rows.map(|row| row.decl).filter(move |&id| is_named(self.decl(id)))
    }

    /// All that `parent` declares, in order.
    pub fn children(&self, parent: DeclId) -> Vec<DeclId> {
        let mut children: Vec<_> = self.members.matching(parent, |row| row.parent).map(|row| row.decl).collect();
        children.sort_unstable();
        children
    }

    /// Stands for [`Self::children`] where the hash of a name is wanted.
    pub fn children_key(&self, parent: DeclId) -> u64 {
        mix(Name::WILDCARD.hash, self.decl(parent).identity.into())
    }

    /// The namespace that `scope` is, or stands in.
    pub fn space_of(&self, scope: DeclId) -> Space {
        let decl = self.decl(scope);
        if { decl.parent } >= scope {
            return Space::GLOBAL;
        }
        let outer = self.space_of(decl.parent);
        let opens = decl.kind() == DeclKind::Namespace && !decl.is(Flags::TRANSPARENT);
        if opens { outer.child(self.name(decl.name)) } else { outer }
    }

    /// Stands for the names of `scope` and of all that is around it.
    pub fn path_of(&self, scope: DeclId) -> Space {
        let decl = self.decl(scope);
        match { decl.parent } < scope {
            true if decl.is(Flags::TRANSPARENT) => self.path_of(decl.parent),
            true => self.path_of(decl.parent).child(self.name(decl.name)),
            false => Space::GLOBAL,
        }
    }

    pub fn exports(&self) -> impl ExactSizeIterator<Item = Export> {
        self.exports.iter()
    }

    /// The bytes that its expressions take, about four for each.
    pub fn code_size(&self) -> usize {
        self.code.len()
    }

    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        Expr::read(&mut Reader::at(self.code.as_bytes(), id.0))
    }

    #[inline]
    pub fn list(&self, id: ListId) -> Items<'_> {
        Items::of(self.code.as_bytes(), id)
    }

    /// The last name that `id` spells: `c` in `a.b.c`, `a::c<T>` and `c(x)`.
    pub fn last_name(&self, mut id: ExprId) -> Option<Name<'_>> {
        loop {
            id = match self.expr(id) {
                Expr::Name(name, _) | Expr::Member(_, name, _) => return Some(self.name(name)),
                Expr::Apply(inner, _) | Expr::Tagged(inner) | Expr::Call(inner, _) | Expr::Construct(inner, _) => inner,
                Expr::Invoked(_, declared) => declared,
                _ => return None,
            };
        }
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        let mut reader = Reader::at(self.sites.as_bytes(), 0);
        iter::from_fn(move || {
            (!reader.rest.is_empty()).then(|| Site {
                role: Role::from_code(reader.number()),
                expr: ExprId(reader.number()),
                owner: DeclId(reader.number()),
                line: reader.number(),
            })
        })
    }
}

/// Swaps the rows and columns of a table. Declarations compress to under half when like bytes stand together.
fn transposed(table: &[u8], rows: usize) -> Vec<u8> {
    let mut swapped = vec![0; table.len()];
    if let Some(width) = table.len().checked_div(rows).filter(|width| width * rows == table.len()) {
        transpose::transpose(table, &mut swapped, width, rows);
    }
    swapped
}
