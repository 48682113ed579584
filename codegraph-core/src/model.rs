//! The graph's vocabulary.

/// Declares an enum whose variants have a public name and a stored code. Codes are positions: only append.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)+ }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that users see.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }

            /// The value with this name, in any case.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.as_str().eq_ignore_ascii_case(name))
            }

            pub(crate) fn from_code(code: u8) -> Self {
                Self::ALL.get(usize::from(code)).copied().unwrap_or(Self::ALL[0])
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

vocabulary! {
    /// What a node is.
    Label {
        /// A source file.
        File = "File",
        /// A namespace or package, as opened in one file.
        Module = "Module",
        /// A class or record.
        Class = "Class",
        /// An interface, protocol or annotation type.
        Interface = "Interface",
        /// A struct or union.
        Struct = "Struct",
        /// An enumeration.
        Enum = "Enum",
        /// Another name for a type.
        TypeAlias = "TypeAlias",
        /// A function that belongs to no type.
        Function = "Function",
        /// A function that belongs to a type.
        Method = "Method",
        /// A function that initialises a type.
        Constructor = "Constructor",
        /// A data member or enum constant.
        Field = "Field",
        /// A variable or constant outside any type or function.
        Variable = "Variable",
        /// A preprocessor macro.
        Macro = "Macro",
    }
}

impl Label {
    /// Whether this is a function, method or constructor.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }

    /// Whether this names a type.
    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Struct | Self::Enum | Self::TypeAlias)
    }
}

vocabulary! {
    /// What an edge says of its source and its target.
    Relation {
        /// The target is declared inside the source.
        Defines = "DEFINES",
        /// The source calls or constructs the target.
        Calls = "CALLS",
        /// The source file imports or includes the target file.
        Imports = "IMPORTS",
        /// The source type derives from the target.
        Extends = "EXTENDS",
        /// The source type implements the target interface.
        Implements = "IMPLEMENTS",
        /// A call to the target may be dispatched to the source.
        Overrides = "OVERRIDES",
        /// The source uses the target type, field or constant, or passes the target function as a value.
        References = "REFERENCES",
        /// The target type is written in a parameter of the source.
        Parameters = "PARAMETERS",
        /// The target type is written in the return type of the source.
        Returns = "RETURNS",
    }
}

vocabulary! {
    /// How an edge's target was found.
    Resolution {
        /// Scopes, imports and types lead to it.
        Exact = "exact",
        /// The receiver has no known type, but the evidence leaves one candidate.
        Inferred = "inferred",
        /// A language server named it.
        Lsp = "lsp",
    }
}

vocabulary! {
    /// How much of a file is in the graph.
    Coverage {
        /// All of it.
        Whole = "whole",
        /// Part of it could not be parsed, or a limit cut its analysis short.
        Partial = "partial",
        /// None of it: the file has no nodes.
        Skipped = "skipped",
    }
}

/// Which overrides of its target a call can reach when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dispatch<N> {
    /// Any of them.
    Open,
    /// None: the call names its target's type, or `super`.
    Direct,
    /// Those that an object of this type, which inherits the target, can have.
    Within(N),
}

/// Identifies the bytes that a file had when it was indexed.
pub type ContentHash = [u8; 16];
