//! What an expression can stand for.

use super::{Evaluator, ExprRef, Mode};
use crate::{
    facts::{DeclId, Name, Primitive, Space},
    project::{DeclRef, FileId},
};

/// A type with more parts than this loses its arguments, so that `pair(x, x)` in a chain cannot grow without bound.
const MAX_PARTS: usize = 48;

/// The type of a value, or a thing that only names can stand for. It lives as long as its evaluator's arena.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ty<'a> {
    /// It may be anything, a project's type too.
    Unknown,
    /// Something of a library that no prelude describes: the hash of its name or zero, and its type arguments.
    Library(u64, &'a [Ty<'a>]),
    Primitive(Primitive),
    /// A value of a declared type. Its arguments line up with [`Evaluator::generics`]; the last ones may be missing.
    Instance(DeclRef, &'a [Ty<'a>]),
    /// A value of a type parameter. For a class, it is the receiver's own type.
    Parameter(DeclRef),
    /// The receiver inside this class, seen as what the class inherits.
    Super(DeclRef),
    Pointer(&'a Ty<'a>),
    Array(&'a Ty<'a>),
    Const(&'a Ty<'a>),
    /// A type itself, not a value of it.
    Type(&'a Ty<'a>),
    Namespace(Space),
    Module(&'a Module<'a>),
    /// A name's overloads.
    Functions(&'a [Callee<'a>]),
    Lambda(ExprRef),
    /// A function type: its parameters, then its result.
    Signature(&'a [Ty<'a>]),
    Tuple(&'a [Ty<'a>]),
    /// A value of one of these types.
    Union(&'a [Ty<'a>]),
}

/// A file or folder that can be imported.
#[derive(PartialEq)]
pub(crate) struct Module<'a> {
    /// Where its submodules lie.
    pub folder: &'a str,
    pub file: Option<FileId>,
    /// The file itself, or a module that is written inside it.
    pub scope: DeclId,
}

impl<'a> Module<'a> {
    pub fn new(folder: &'a str, file: Option<FileId>) -> Self {
        Self { folder, file, scope: DeclId::FILE }
    }

    pub fn of(scope: DeclRef) -> Self {
        Self { folder: "", file: Some(scope.file), scope: scope.id }
    }

    pub fn decl(&self) -> Option<DeclRef> {
        Some(self.file?.decl(self.scope))
    }
}

/// A function, with what the way to it tells of its generics.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Callee<'a> {
    pub decl: DeclRef,
    /// The receiver as an instance of the type that declares the function.
    pub owner: Ty<'a>,
    pub receiver: Ty<'a>,
    /// The type arguments written at the call.
    pub written: &'a [Ty<'a>],
    /// Whether no scope leads to it, but nothing else has its name.
    pub is_guess: bool,
    /// Whether it is an extension whose first parameter takes the receiver.
    pub is_bound: bool,
    /// A name's overloads are sorted by this. One is considered only if none of a lower tier can take the arguments.
    pub tier: u8,
}

impl Callee<'_> {
    pub fn free(decl: DeclRef) -> Self {
        Self {
            decl,
            owner: Ty::Unknown,
            receiver: Ty::Unknown,
            written: &[],
            is_guess: false,
            is_bound: false,
            tier: 0,
        }
    }
}

impl<'a> Ty<'a> {
    /// Some value of a library's.
    pub const LIBRARY: Self = Self::Library(0, &[]);
    pub const NULL: Self = Self::Primitive(Primitive::Null);

    /// What a name that the project does not declare stands for. Only a type's name says which type it is.
    pub fn library(name: Name<'_>, mode: Mode) -> Self {
        Self::Library(if matches!(mode, Mode::Type | Mode::Tag) { name.hash } else { 0 }, &[])
    }

    pub fn without_const(self) -> Self {
        if let Self::Const(inner) = self { *inner } else { self }
    }

    pub fn is_const(self) -> bool {
        matches!(self, Self::Const(_))
    }

    /// Whether nothing at all is known of which type it is.
    pub fn is_opaque(self) -> bool {
        matches!(self.without_const(), Self::Unknown | Self::Library(0, _))
    }

    /// The class that it is a value of.
    pub fn class(self) -> Option<DeclRef> {
        if let Self::Instance(class, _) = self.without_const() { Some(class) } else { None }
    }

    /// The types that it is made of.
    pub fn parts(self) -> &'a [Self] {
        match self {
            Self::Library(_, parts)
            | Self::Instance(_, parts)
            | Self::Signature(parts)
            | Self::Tuple(parts)
            | Self::Union(parts) => parts,
            Self::Pointer(inner) | Self::Array(inner) | Self::Const(inner) | Self::Type(inner) => {
                std::slice::from_ref(inner)
            }
            _ => &[],
        }
    }

    /// The members of a union, or the type alone.
    pub fn alternatives(&self) -> &[Self] {
        if let Self::Union(members) = self { members } else { std::slice::from_ref(self) }
    }

    /// Whether `test` holds for it or for any type inside it.
    pub fn mentions(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.mentions(test))
    }

    fn size(self) -> usize {
        let inside = |callee: &Callee<'_>| callee.owner.size().max(callee.receiver.size());
        match self {
            Self::Functions(callees) => 1 + callees.first().map_or(0, inside),
            _ => 1 + self.parts().iter().map(|part| part.size()).sum::<usize>(),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Keeps `types` as the parts of a new type.
    pub fn parts(&self, types: &[Ty<'a>]) -> &'a [Ty<'a>] {
        let fits = types.iter().map(|ty| ty.size()).sum::<usize>() <= MAX_PARTS;
        self.arena.alloc_slice_fill_iter(types.iter().map(|&ty| if fits { ty } else { Ty::Unknown }).take(MAX_PARTS))
    }

    /// Wraps `inner` in a pointer, an array or the like.
    pub fn wrap(&self, wrapper: fn(&'a Ty<'a>) -> Ty<'a>, inner: Ty<'a>) -> Ty<'a> {
        wrapper(self.arena.alloc(if inner.size() <= 2 * MAX_PARTS { inner } else { Ty::Unknown }))
    }

    pub fn constant(&self, ty: Ty<'a>) -> Ty<'a> {
        if ty.is_const() || ty == Ty::Unknown { ty } else { self.wrap(Ty::Const, ty) }
    }

    /// The type `ty` itself, as a value.
    pub fn type_value(&self, ty: Ty<'a>) -> Ty<'a> {
        if ty == Ty::Unknown { ty } else { self.wrap(Ty::Type, ty) }
    }

    /// `ty` with other parts.
    pub fn with_parts(&self, ty: Ty<'a>, parts: &[Ty<'a>]) -> Ty<'a> {
        let first = parts.first().copied().unwrap_or(Ty::Unknown);
        match ty {
            Ty::Library(name, _) => Ty::Library(name, self.parts(parts)),
            Ty::Instance(class, _) => Ty::Instance(class, self.parts(parts)),
            Ty::Signature(_) => Ty::Signature(self.parts(parts)),
            Ty::Tuple(_) => Ty::Tuple(self.parts(parts)),
            Ty::Union(_) => self.union(parts),
            Ty::Pointer(_) => self.wrap(Ty::Pointer, first),
            Ty::Array(_) => self.wrap(Ty::Array, first),
            Ty::Const(_) => self.constant(first),
            Ty::Type(_) => self.type_value(first),
            _ => ty,
        }
    }

    /// A value of any of `types`. Null is left out, since nothing is called on it.
    pub fn union(&self, types: &[Ty<'a>]) -> Ty<'a> {
        let mut members = smallvec::SmallVec::<[Ty<'a>; 4]>::new();
        for &ty in types.iter().flat_map(Ty::alternatives).filter(|&&ty| ty != Ty::NULL) {
            // `[]` in one place and `[x]` in another are the same list.
            let is_bare = |ty: Ty<'_>| ty.parts().iter().all(|&part| part == Ty::Unknown);
            let same_class = |other: Ty<'_>| ty.class().is_some() && other.class() == ty.class();
            match members.iter().position(|&other| other == ty || same_class(other) && (is_bare(other) || is_bare(ty)))
            {
                Some(known) if !is_bare(ty) => members[known] = ty,
                Some(_) => {}
                None if members.len() == self.rules.max_alternatives => return Ty::Unknown,
                None => members.push(ty),
            }
        }
        match members[..] {
            [] if types.is_empty() => Ty::Unknown,
            [] => Ty::NULL,
            [only] => only,
            _ => Ty::Union(self.parts(&members)),
        }
    }

    /// The union of what `map` makes of each alternative of `ty`.
    pub fn map_union(&mut self, ty: Ty<'a>, mut map: impl FnMut(&mut Self, Ty<'a>) -> Ty<'a>) -> Ty<'a> {
        let mapped: smallvec::SmallVec<[Ty<'a>; 4]> =
            ty.alternatives().iter().map(|&member| map(self, member)).collect();
        self.union(&mapped)
    }
}
