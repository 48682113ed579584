//! What names and languages say about a symbol, beyond the graph's edges.

use crate::{
    Label, Relation,
    graph::{Direction::Outgoing, Node},
};

/// Methods that Java's runtime and serialisation call by name.
const JAVA_HOOKS: [&str; 6] =
    ["finalize", "readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"];

/// Methods that C++ calls for a range-based loop and for a coroutine.
const CPP_HOOKS: [&str; 13] = [
    "begin",
    "end",
    "await_ready",
    "await_resume",
    "await_suspend",
    "await_transform",
    "final_suspend",
    "get_return_object",
    "initial_suspend",
    "return_value",
    "return_void",
    "unhandled_exception",
    "yield_value",
];

/// Members that C# uses for an index, a loop, `await`, `using` and deconstruction, with no interface to ask for them.
const CSHARP_HOOKS: [&str; 12] = [
    "this[]",
    "Current",
    "Deconstruct",
    "Dispose",
    "DisposeAsync",
    "GetAsyncEnumerator",
    "GetAwaiter",
    "GetEnumerator",
    "GetPinnableReference",
    "GetResult",
    "MoveNext",
    "MoveNextAsync",
];

/// Methods that Ruby and its core classes call by name.
const RUBY_HOOKS: [&str; 19] = [
    "coerce",
    "const_missing",
    "each",
    "eql?",
    "extended",
    "hash",
    "included",
    "inherited",
    "initialize_copy",
    "initialize_dup",
    "inspect",
    "method_added",
    "method_missing",
    "prepended",
    "respond_to_missing?",
    "to_ary",
    "to_proc",
    "to_s",
    "to_str",
];

/// One name for the languages whose files can call each other.
pub(crate) fn family(node: Node<'_>) -> &str {
    match node.file().language() {
        "cpp" => "c",
        "typescript" | "svelte" | "vue" => "javascript",
        "kotlin" => "java",
        other => other,
    }
}

/// Whether a program starts here.
pub(crate) fn is_entry_point(node: Node<'_>) -> bool {
    match node.label() {
        Label::File => node.name() == "__main__.py" || node.name() == "Program.cs" && has_own_calls(node),
        Label::Function => matches!(node.name(), "main" | "wmain" | "WinMain" | "wWinMain" | "DllMain"),
        Label::Method if node.file().language() == "kotlin" => node.name() == "main",
        Label::Method => matches!(node.name(), "main" | "Main") && has_keyword(node, "static"),
        _ => false,
    }
}

/// Whether a file has statements outside any function.
fn has_own_calls(file: Node<'_>) -> bool {
    file.edges_unordered(Outgoing).any(|edge| edge.relation == Relation::Calls)
}

/// Whether a runtime calls this function by its name, and the project's own code has no part in that.
pub(crate) fn is_runtime_hook(node: Node<'_>) -> bool {
    match family(node) {
        "java" => JAVA_HOOKS.contains(&node.name()),
        "csharp" => node.label() == Label::Constructor && has_keyword(node, "static"),
        "go" => node.name() == "init",
        _ => false,
    }
}

/// Whether the language runs this function where no call spells its name, as it does a destructor.
pub(crate) fn is_called_implicitly(node: Node<'_>) -> bool {
    let name = node.name();
    let is_operator = name.strip_prefix("operator").is_some_and(|rest| rest.starts_with(|c| !is_in_name(c)));
    matches!(node.label(), Label::Function | Label::Method)
        && match family(node) {
            "c" => is_operator || name.starts_with('~') || CPP_HOOKS.contains(&name),
            "java" => node.file().language() == "kotlin" && has_keyword(node, "operator"),
            "csharp" => is_operator || name.starts_with('~') || CSHARP_HOOKS.contains(&name),
            "python" => name.len() > 2 && name.starts_with('_') && name.ends_with('_'),
            "ruby" => !name.starts_with(is_in_name) || RUBY_HOOKS.contains(&name),
            "rust" => matches!(name, "drop" | "deref" | "deref_mut"),
            _ => false,
        }
}

/// Whether `word` stands in the signature of `node`.
pub(crate) fn has_keyword(node: Node<'_>, word: &str) -> bool {
    node.signature().split(|c| !is_in_name(c)).any(|own| own == word)
}

/// Whether `c` can be part of an identifier.
pub(crate) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}
