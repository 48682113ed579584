//! Names that compare equal across files without a shared interner.

use xxhash_rust::{const_xxh3, xxh3::xxh3_64};

/// An identifier. Two are the same if their 64-bit hashes are.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub hash: u64,
    pub(super) bytes: &'a [u8],
}

impl<'a> Name<'a> {
    /// What wildcard imports and using-directives are declared as.
    pub const WILDCARD: Name<'static> = Name::constant("*");
    /// What each textual include is declared as.
    pub const INCLUDE: Name<'static> = Name::constant("#include");
    /// What every constructor is found by, whatever it is called.
    pub const CONSTRUCTOR: Name<'static> = Name::constant("<new>");
    /// What an argument is passed by that goes to the last parameter, as a trailing lambda does.
    pub const LAST: Name<'static> = Name::constant("<last>");

    pub const fn constant(text: &'a str) -> Self {
        Self { hash: const_xxh3::xxh3_64(text.as_bytes()), bytes: text.as_bytes() }
    }

    pub fn new(text: &'a str) -> Self {
        Self { hash: xxh3_64(text.as_bytes()), bytes: text.as_bytes() }
    }

    /// The name of a type with `arity` parameters, where `Box` and `Box<T>` are two types.
    pub const fn with_arity(self, arity: usize) -> Self {
        if arity == 0 { self } else { Self { hash: mix(self.hash, arity as u64), ..self } }
    }

    pub fn text(self) -> &'a str {
        str::from_utf8(self.bytes).unwrap_or_default()
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// Combines two hashes; their order matters.
#[inline]
pub(crate) const fn mix(first: u64, second: u64) -> u64 {
    let product = (first ^ 0x9e37_79b9_7f4a_7c15) as u128 * (second.rotate_left(23) ^ 0xc2b2_ae3d_27d4_eb4f) as u128;
    product as u64 ^ (product >> 64) as u64
}

/// A namespace or package, which many files may add to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Space(u64);

impl Space {
    pub const GLOBAL: Self = Self(0);

    pub const fn child(self, name: Name<'_>) -> Self {
        Self(mix(self.0, name.hash))
    }

    /// Stands for a scope that has a number instead of a name.
    pub const fn numbered(self, number: u32) -> Self {
        Self(mix(self.0, number as u64))
    }
}

/// Where the project-wide index files a declaration, beside its name.
#[derive(Clone, Copy)]
pub(crate) enum Shelf {
    /// A member of a namespace or package.
    Space(Space),
    /// Defined apart from the type or namespace with this name's hash, as in `void Type::name() {}`.
    OutOfLine(u64),
    /// A namespace in this one, where its declarations are not among the members.
    Subspaces(Space),
    /// A part of a type, in the namespaces and types with this path.
    Parts(Space),
    /// An interface, under one of the things that a type must have to satisfy it.
    Requiring,
    /// A method of any type.
    Methods,
    /// An extension of any type.
    Extensions,
    /// A preprocessor macro.
    Macros,
    /// A macro that may have to be expanded before parsing.
    Expandable,
}

impl Shelf {
    pub fn key(self, name: Name<'_>) -> u64 {
        let shelf = match self {
            Self::Space(space) => space.0,
            Self::OutOfLine(owner) => mix(owner, 1),
            Self::Parts(around) => mix(around.0, 2),
            Self::Subspaces(space) => mix(space.0, 3),
            Self::Methods => 2,
            Self::Macros => 3,
            Self::Expandable => 4,
            Self::Requiring => 5,
            Self::Extensions => 6,
        };
        mix(name.hash, shelf)
    }
}
