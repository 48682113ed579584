//! Expressions and written types, in one language-neutral form.
//!
//! They are stored as a byte stream and decoded where they stand. An id is an offset in that stream, and operands
//! always stand before their user, so an expression cannot contain itself.

use bytemuck::{Pod, Zeroable};

use super::digest::Digests;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(pub u32);
    )+};
}

ids!(
    /// An expression of one file.
    ExprId,
    /// A list of expressions of one file.
    ListId,
    /// A name of one file.
    NameId,
    /// A declaration of one file.
    DeclId
);

impl ExprId {
    /// An expression of which nothing is known, or one that is absent.
    pub const UNKNOWN: Self = Self(0);
}

impl ListId {
    pub const EMPTY: Self = Self(0);
}

impl DeclId {
    /// The file itself.
    pub const FILE: Self = Self(0);
}

/// Declares a small enum that is stored as its position.
macro_rules! codes {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum $name { $($(#[$variant_doc])* $variant),+ }

        impl $name {
            #[inline]
            pub fn from_code(code: u32) -> Self {
                const ALL: &[$name] = &[$($name::$variant),+];
                ALL.get(code as usize).copied().unwrap_or(ALL[0])
            }
        }
    };
}
pub(super) use codes;

codes! {
    /// A built-in type with no members. Numbers are in the order in which arithmetic widens them.
    Primitive { Void, Null, Bool, Byte, Char, Short, Int, Unsigned, Long, UnsignedLong, Float, Double }
}

codes! {
    /// How a member is reached.
    Access {
        /// `object.name`
        Dot,
        /// `pointer->name`
        Arrow,
        /// `Scope::name`
        Scope,
    }
}

codes! {
    /// What a language does to a value, by built-in rule or through methods that its policy names.
    Protocol {
        /// What a loop over it yields.
        Iterate,
        /// What a loop over it yields beside that: an index or key.
        Keys,
        /// What `with` binds.
        Enter,
        /// What `await` gives.
        Await,
        /// `value?`
        Try,
        /// `*value`
        Dereference,
    }
}

bitflags::bitflags! {
    /// How a parameter takes its argument.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Passing: u32 {
        const OPTIONAL = 1;
        /// It takes any number of arguments.
        const VARIADIC = 1 << 1;
        const KEYWORD_ONLY = 1 << 2;
        /// `T&`
        const REFERENCE = 1 << 3;
        /// `T&&`
        const TEMPORARY = 1 << 4;
    }
}

/// Reads numbers of seven bits a byte. Past the end of the stream they are zero.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
    /// The record that is being read; operands are stored as distances back from it.
    pub record: u32,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn at(code: &'a [u8], record: u32) -> Self {
        Self { rest: code.get(record as usize..).unwrap_or_default(), record }
    }

    #[inline]
    pub fn number(&mut self) -> u32 {
        let (mut value, mut shift) = (0, 0u32);
        while let Some((&byte, rest)) = self.rest.split_first() {
            self.rest = rest;
            value |= u32::from(byte & 0x7f).wrapping_shl(shift);
            if byte < 0x80 {
                break;
            }
            shift = shift.wrapping_add(7);
        }
        value
    }

    #[inline]
    fn earlier(&mut self) -> u32 {
        match self.number() {
            0 => 0,
            distance => self.record.saturating_sub(distance),
        }
    }
}

#[inline]
pub(super) fn write_number(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// A field of an expression.
pub(super) trait Operand: Copy {
    /// The number that stands for it in the record at `record`.
    fn stored(self, record: u32) -> u32;
    fn read(reader: &mut Reader<'_>) -> Self;
    /// A hash that does not depend on where things stand in the file.
    fn digest(self, _: &Digests<'_>) -> u64 {
        self.stored(0).into()
    }
}

macro_rules! operands {
    ($($type:ty: |$value:ident, $record:pat_param| $stored:expr, |$reader:ident| $read:expr $(, $digest:ident)?;)+) => {$(
        impl Operand for $type {
            #[inline]
            fn stored(self, $record: u32) -> u32 { let $value = self; $stored }
            #[inline]
            fn read($reader: &mut Reader<'_>) -> Self { $read }
            $(fn digest(self, digests: &Digests<'_>) -> u64 { digests.$digest(self.0) })?
        }
    )+};
}

operands! {
    ExprId: |id, record| if id.0 == 0 { 0 } else { record - id.0 }, |reader| ExprId(reader.earlier()), of_record;
    ListId: |id, record| ExprId(id.0).stored(record), |reader| ListId(reader.earlier()), of_record;
    NameId: |id, _| id.0, |reader| NameId(reader.number()), of_name;
    DeclId: |id, _| id.0, |reader| DeclId(reader.number()), of_identity;
    u32: |number, _| number, |reader| reader.number();
    Passing: |flags, _| flags.bits(), |reader| Passing::from_bits_retain(reader.number());
    Primitive: |code, _| code as u32, |reader| Primitive::from_code(reader.number());
    Access: |code, _| code as u32, |reader| Access::from_code(reader.number());
    Protocol: |code, _| code as u32, |reader| Protocol::from_code(reader.number());
}

/// The first byte of a list's record; its length and its items follow.
pub(super) const LIST_TAG: u8 = 0x7f;

macro_rules! expressions {
    ($($(#[$doc:meta])* $variant:ident $(($($field:ident: $type:ty),+))?,)+) => {
        /// One step of an expression or of a written type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Expr { $($(#[$doc])* $variant $(($($type),+))?,)+ }

        codes! { Tag { $($variant),+ } }

        impl Expr {
            #[inline]
            pub(super) fn write(self, out: &mut Vec<u8>) {
                let record = out.len() as u32;
                match self {$(
                    Self::$variant $(($($field),+))? => {
                        out.push(Tag::$variant as u8);
                        $($(write_number(out, $field.stored(record));)+)?
                    }
                )+}
            }

            #[inline]
            pub(super) fn read(reader: &mut Reader<'_>) -> Self {
                match Tag::from_code(reader.number()) {
                    $(Tag::$variant => Self::$variant $(($(<$type>::read(reader)),+))?,)+
                }
            }

            pub(super) fn digest(self, digests: &Digests<'_>) -> u64 {
                match self {$(
                    Self::$variant $(($($field),+))? => [$($($field.digest(digests)),+)?]
                        .into_iter()
                        .fold(Tag::$variant as u64, super::mix),
                )+}
            }
        }
    };
}

expressions! {
    Unknown,

    /// A name that is not a local, to be looked up from a scope outwards.
    Name(name: NameId, scope: DeclId),
    /// A declaration that the extractor already knows the name to mean.
    Decl(decl: DeclId),
    /// The outermost namespace.
    Global,
    /// A name of the language's own library, whatever hides it here.
    Builtin(name: NameId),
    /// A module, header or package as an import spells it; `style` is the language's to define.
    Module(path: NameId, style: u32),
    Member(object: ExprId, name: NameId, access: Access),
    /// The object of a member that may also be an extension which `scope` sees.
    Seen(object: ExprId, scope: DeclId),
    /// The receiver inside a type, or inside a function that is defined apart from its type.
    This(scope: DeclId),
    /// The receiver of an enclosing type, as in `Outer.this`.
    Outer(ty: ExprId),
    /// The receiver, seen as what its type inherits.
    Super(class: DeclId),

    /// Some value of a written type.
    Instance(ty: ExprId),
    /// A local variable that takes its type from its value.
    Local(value: ExprId),
    /// A small integer literal, which may pick from a tuple.
    Integer(value: u32),
    Call(callee: ExprId, arguments: ListId),
    Construct(ty: ExprId, arguments: ListId),
    /// An argument passed by name.
    Keyword(name: NameId, value: ExprId),
    /// An argument that stands for any number of them.
    Spread(value: ExprId),
    Index(object: ExprId, index: ExprId),
    /// A binary operator, by the name of the method that would overload it.
    Operator(method: NameId, left: ExprId, right: ExprId),
    Protocol(protocol: Protocol, value: ExprId),
    AddressOf(value: ExprId),
    /// What destructuring binds at a position.
    Part(value: ExprId, position: u32),
    /// One of several values.
    Either(values: ListId),
    /// One of several values of one type, which some of them may not show.
    Likeliest(values: ListId),
    /// One of several values, seen as the nearest type that all which show one derive from.
    Common(values: ListId),
    /// What a pattern that names a type or variant binds for one of its fields.
    Unpack(pattern: ExprId, value: ExprId, field: NameId),
    /// A value that is known to be of a written type.
    Narrow(value: ExprId, ty: ExprId),
    /// A value that is known not to be of a written type.
    Exclude(value: ExprId, ty: ExprId),
    /// A member that is named as a function where methods have names of their own, as in `Type::method`.
    Method(member: ExprId),
    Lambda(arity: u32, result: ExprId),
    /// Some value of the type that a call wants at an argument's position.
    Expected(call: ExprId, position: u32),
    /// A parameter of a lambda that stands where `expected` is wanted.
    LambdaParameter(expected: ExprId, position: u32),
    /// The receiver of such a lambda: void if it has none, and null if that is not known.
    LambdaReceiver(expected: ExprId),
    /// The parameter of such a lambda that names none. If it has none, the name keeps its `outer` meaning.
    SoleParameter(expected: ExprId, outer: ExprId),
    /// What a call of a local's name calls: the local if it can be called, else what is declared by that name.
    Invoked(local: ExprId, declared: ExprId),
    /// A name or member that is being assigned.
    Assigned(target: ExprId),
    /// An entry in a function's list of parameters; `value` is what its body sees.
    Parameter(name: NameId, value: ExprId, passing: Passing),

    Primitive(primitive: Primitive),
    /// A generic type or function with its arguments.
    Apply(generic: ExprId, arguments: ListId),
    Pointer(ty: ExprId),
    Array(ty: ExprId),
    Const(ty: ExprId),
    Tuple(types: ListId),
    /// The type parameter that a generic type declares at a position.
    Generic(ty: ExprId, position: u32),
    /// `struct name`, which passes over other things of that name.
    Tagged(name: ExprId),
    /// A function type.
    Signature(parameters: ListId, result: ExprId),
    /// The type of a value.
    TypeOf(value: ExprId),
}

/// The items of a list.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    pub(super) reader: Reader<'a>,
    left: usize,
}

impl<'a> Items<'a> {
    #[inline]
    pub(super) fn of(code: &'a [u8], list: ListId) -> Self {
        let mut reader = Reader::at(code, list.0);
        let length = if reader.number() == u32::from(LIST_TAG) { reader.number() as usize } else { 0 };
        Self { left: length.min(reader.rest.len()), reader }
    }
}

impl Iterator for Items<'_> {
    type Item = ExprId;

    #[inline]
    fn next(&mut self) -> Option<ExprId> {
        self.left = self.left.checked_sub(1)?;
        Some(ExprId::read(&mut self.reader))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Items<'_> {}
