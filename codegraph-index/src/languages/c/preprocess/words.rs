//! What can be told of a word by its spelling.

/// Whether `word` may stand before a declaration's type.
pub(super) fn is_specifier(word: &str) -> bool {
    matches!(
        word,
        "static"
            | "extern"
            | "inline"
            | "const"
            | "volatile"
            | "virtual"
            | "explicit"
            | "constexpr"
            | "consteval"
            | "constinit"
            | "mutable"
            | "typedef"
            | "friend"
            | "register"
            | "thread_local"
            | "_Thread_local"
            | "__thread"
            | "__inline"
            | "__inline__"
            | "__forceinline"
            | "_Noreturn"
    )
}

/// Whether `word` can only start a type.
pub(super) fn starts_type(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "bool"
            | "_Bool"
            | "struct"
            | "union"
            | "enum"
            | "class"
            | "typename"
            | "auto"
    )
}

/// Whether `word` says nothing of names or types, and takes brackets.
pub(super) fn is_attribute(word: &str) -> bool {
    matches!(word, "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma" | "__pragma")
}

/// Whether `word` says nothing of names or types, and stands alone.
pub(super) fn is_decoration(word: &str) -> bool {
    matches!(
        word,
        "__extension__"
            | "__restrict"
            | "__restrict__"
            | "restrict"
            | "__cdecl"
            | "__stdcall"
            | "__fastcall"
            | "_Nullable"
            | "_Nonnull"
    )
}

pub(super) fn is_keyword(word: &str) -> bool {
    is_specifier(word)
        || starts_type(word)
        || matches!(
            word,
            "if" | "else"
                | "for"
                | "while"
                | "do"
                | "switch"
                | "case"
                | "default"
                | "break"
                | "continue"
                | "goto"
                | "return"
                | "sizeof"
                | "new"
                | "delete"
                | "this"
                | "try"
                | "catch"
                | "throw"
                | "namespace"
                | "using"
                | "template"
                | "operator"
                | "public"
                | "private"
                | "protected"
                | "noexcept"
                | "override"
                | "final"
                | "nullptr"
                | "true"
                | "false"
                | "decltype"
                | "static_assert"
                | "_Static_assert"
                | "asm"
                | "__asm__"
                | "__asm"
                | "typeof"
                | "__typeof__"
        )
}

/// Whether `word` is spelled as macros usually are.
pub(super) fn looks_like_macro(word: &str) -> bool {
    let is_capitals = !word.bytes().any(|byte| byte.is_ascii_lowercase());
    word.len() > 2 && (is_capitals || word.starts_with("__") && !word.ends_with("_t") && !is_keyword(word))
}
