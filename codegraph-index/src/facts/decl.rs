//! Declarations, and the places where a file uses a name.

use bytemuck::{Pod, Zeroable};

use super::{DeclId, ExprId, ListId, NameId, expr::codes};

codes! {
    /// What a declaration introduces.
    DeclKind {
        File, Namespace, Class, Interface, Struct, Enum, Alias, Function, Constructor, Variable, Macro, TypeParameter,
        /// A case of an enum that holds values, and is called to make one.
        Variant,
        /// A name for something that is declared elsewhere.
        Import,
    }
}

impl DeclKind {
    /// Whether it is a type with members.
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Struct | Self::Enum)
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Constructor | Self::Variant)
    }
}

/// What else is known of a declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flags(u32);

bitflags::bitflags! {
    impl Flags: u32 {
        /// It announces something whose definition may stand elsewhere.
        const DECLARATION = 1;
        /// It is no node of the graph.
        const NO_NODE = 1 << 1;
        /// No lookup finds it by name.
        const HIDDEN = 1 << 2;
        /// Its members are also found in its parent.
        const TRANSPARENT = 1 << 3;
        /// It is private to its type, or has internal linkage.
        const PRIVATE = 1 << 4;
        const STATIC = 1 << 5;
        const ABSTRACT = 1 << 6;
        /// A method that can be overridden, or a variable that can override and be overridden as a property can.
        const VIRTUAL = 1 << 7;
        /// A method that leaves its receiver as it is.
        const CONST = 1 << 8;
        /// A constructor that no conversion uses, or a variable whose type is written.
        const EXPLICIT = 1 << 9;
        /// A method that is called by reading it.
        const PROPERTY = 1 << 10;
        const TEST = 1 << 11;
        /// A macro with parameters, or a variable whose value is made of a function, as in `f = memo(() => ..)`.
        const FUNCTION_LIKE = 1 << 12;
        /// A macro without whose expansion the code around it does not parse.
        const SHAPING = 1 << 13;
        /// A macro that may have to be expanded, depending on where it stands and on other macros.
        const EXPANDABLE = 1 << 14;
        /// Code outside the project may not use it.
        const RESTRICTED = 1 << 15;
        const DECORATED = 1 << 16;
        /// It is left out of a default build on Linux, so a twin is more likely meant.
        const CONDITIONAL = 1 << 17;
        /// A variable that is itself the target of a call, if no function is known to be behind it.
        const CALLABLE = 1 << 18;
        /// A method that says that it overrides another.
        const OVERRIDING = 1 << 19;
        /// An `extern "C"` function, which is linked by its bare name in whatever namespace it stands.
        const UNMANGLED = 1 << 18;
        /// A type that other declarations with its qualified name add to.
        const PARTIAL = 1 << 20;
        /// A function that is called as a member of its first parameter.
        const EXTENSION = 1 << 21;
        /// A class whose name also stands for its only instance.
        const SINGLETON = 1 << 22;
        /// It announces what each platform defines for itself, and is a symbol of its own.
        const EXPECTED = 1 << 23;
        /// One platform's definition of such a thing.
        const ACTUAL = 1 << 24;
        /// Another language knows it by another name.
        const RENAMED = 1 << 25;
    }
}

/// A scope, a symbol or an imported name.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Decl {
    pub name: NameId,
    /// Always an earlier declaration, except for the file itself.
    pub parent: DeclId,
    /// Unique in the file. It comes from the qualified name, the written parameter types and the rank among twins.
    pub identity: u32,
    pub flags: Flags,
    /// A variable's value, a function's result, or what an alias or import stands for.
    pub value: ExprId,
    /// A function's parameters, a type's bases, or a type parameter's bounds.
    pub list: ListId,
    /// Its type parameters.
    pub generics: ListId,
    /// The `Type` of `void Type::name() {}`.
    pub qualifier: ExprId,
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
    /// Where its written parameter types, signature and doc stand in a row.
    pub(super) text: u32,
    pub(super) text_lengths: [u16; 3],
    pub(super) kind: u8,
}

impl Decl {
    #[inline]
    pub fn kind(self) -> DeclKind {
        DeclKind::from_code(self.kind.into())
    }

    /// Whether it has any of `flags`.
    #[inline]
    pub fn is(self, flags: Flags) -> bool {
        Flags::intersects(&{ self.flags }, flags)
    }

    /// Whether it is of a kind that overrides and is overridden.
    pub fn can_override(self) -> bool {
        self.kind() == DeclKind::Function || self.kind() == DeclKind::Variable && self.is(Flags::VIRTUAL)
    }

    pub fn is_out_of_line(self) -> bool {
        ExprId::UNKNOWN != { self.qualifier }
    }

    /// Whether it is a type of its own that is made of the type in its `value`.
    pub fn is_newtype(self) -> bool {
        self.kind() == DeclKind::Class && ExprId::UNKNOWN != { self.value }
    }

    pub fn set_kind(&mut self, kind: DeclKind) {
        self.kind = kind as u8;
    }

    pub fn add_flags(&mut self, flags: Flags) {
        self.flags = Flags::union(self.flags, flags);
    }

    /// Adds the flags whose conditions hold.
    pub fn add_flags_where(&mut self, rules: impl IntoIterator<Item = (bool, Flags)>) {
        self.add_flags(rules.into_iter().filter_map(|(holds, flags)| holds.then_some(flags)).collect());
    }
}

/// What a declaration shows to people.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeclText<'a> {
    /// The written types of a function's parameters.
    pub parameters: &'a str,
    /// For a macro that may be expanded, its whole definition.
    pub signature: &'a str,
    pub doc: &'a str,
}

codes! {
    /// What a site does with its expression.
    Role {
        Call,
        /// A call that the language makes, as `with` does. It counts only where its target is certain.
        UnwrittenCall,
        /// Reads, writes or passes it.
        Value,
        /// Names a type anywhere but in the three places below.
        Type,
        Parameter,
        Result,
        Base,
        Import,
    }
}

/// A place that may become an edge.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub role: Role,
    pub expr: ExprId,
    /// The innermost declaration around it.
    pub owner: DeclId,
    pub line: u32,
}
