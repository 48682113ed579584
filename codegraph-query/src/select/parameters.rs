//! Tells overloads apart by parameter types, written as loosely as people write them.

use crate::{Label, graph::Node, symbol::without_generics};

/// Words that do not change which type is meant.
const IGNORED: [&str; 7] = ["const", "volatile", "final", "struct", "enum", "class", "void"];

/// The name and the parameter list of `name(list)`.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let open = text.trim_end_matches("const").trim_end().strip_suffix(')')?;
    let mut depth = 1;
    let at = open.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    })?;
    Some((open[..at].trim_end(), &open[at + 1..]))
}

/// The functions among `nodes` that take `written`, by the strictest comparison that any of them passes.
pub(super) fn choose<'g>(nodes: &[Node<'g>], written: &str) -> Vec<Node<'g>> {
    let comparisons: [fn(&str, &str) -> bool; 3] = [
        |own, written| own.replace(' ', "") == written.replace(' ', ""),
        |own, written| is_alike(&words(own), &words(written)),
        |own, written| is_alike(&words(&own.replace('*', " ")), &words(&written.replace('*', " "))),
    ];
    let callable = nodes.iter().copied().filter(|node| node.label().is_function() || node.label() == Label::Macro);
    let passing =
        |same: fn(&str, &str) -> bool| Vec::from_iter(callable.clone().filter(|n| same(n.parameters(), written)));
    comparisons.into_iter().map(passing).find(|nodes| !nodes.is_empty()).unwrap_or_default()
}

/// Whether each written parameter is the own one, perhaps followed by its name.
fn is_alike(own: &[Vec<String>], written: &[Vec<String>]) -> bool {
    let is_name = |word: &str| !matches!(word, "*" | "[]" | "int" | "long" | "short" | "char" | "double");
    let same = |(own, written): (&Vec<String>, &Vec<String>)| {
        own == written || written.split_last().is_some_and(|(last, rest)| rest == own && is_name(last))
    };
    own.len() == written.len() && own.iter().zip(written).all(same)
}

/// Each parameter's words, without references, qualifiers and generic arguments.
fn words(list: &str) -> Vec<Vec<String>> {
    let list = without_generics(list).replace("...", "[]").replace("[]", " [] ").replace('*', " * ").replace('&', " ");
    let of_one = |parameter: &str| {
        let words = parameter.split_whitespace().filter(|word| !IGNORED.contains(word));
        words.filter_map(|word| word.rsplit(['.', ':']).next()).map(String::from).collect::<Vec<_>>()
    };
    list.split(',').map(of_one).filter(|words| !words.is_empty()).collect()
}
