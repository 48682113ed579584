//! Whether a call's arguments fit a signature, by their number and keywords. What cannot be told is taken to fit.

use crate::conventions::is_in_name;

/// A call as it is written.
pub(super) struct Written<'a> {
    /// What stands before the name: `self.`, `Type::` or nothing.
    pub qualifier: &'a str,
    /// `None` when they cannot be counted.
    pub arguments: Option<Vec<String>>,
}

/// Each place in the first `within` bytes of `text` where a bracketed list follows `name`.
pub(super) fn calls<'a>(
    text: &'a str,
    within: usize,
    name: &'a str,
    language: &'a str,
) -> impl Iterator<Item = Written<'a>> {
    let head = &text[..text.floor_char_boundary(within)];
    head.match_indices(name).filter_map(move |(at, _)| {
        let (before, mut after) = (&text[..at], text[at + name.len()..].trim_start_matches([' ', '?']));
        if after.starts_with(['<', '[']) {
            after = list(after, language)?.1;
        }
        (!before.ends_with(is_in_name) && after.starts_with('(')).then(|| Written {
            qualifier: &before[before.trim_end_matches(|c| is_in_name(c) || ".:->".contains(c)).len()..],
            arguments: list(after, language).map(|list| list.0),
        })
    })
}

/// The items of the list that `text` opens, without comments and what is nested or quoted, and the text after it.
fn list<'a>(text: &'a str, language: &str) -> Option<(Vec<String>, &'a str)> {
    let (mut items, mut open, mut rest, mut last) = (vec![String::new()], Vec::new(), text, 'x');
    loop {
        let c = rest.chars().next()?;
        let after = &rest[c.len_utf8()..];
        let comment_end = match (language, c) {
            ("python", '#') => Some("\n"),
            ("python", _) => None,
            (_, '/') if after.starts_with('/') => Some("\n"),
            (_, '/') if after.starts_with('*') => Some("*/"),
            _ => None,
        };
        if let Some(end) = comment_end {
            rest = after.split_once(end)?.1;
            continue;
        }
        if open.len() == 1 && !matches!(c, ',' | ')') {
            items.last_mut()?.push(c);
        }
        let is_lifetime = language == "rust" && !after.starts_with('\\') && after.chars().nth(1) != Some('\'');
        rest = after;
        match c {
            '\'' if is_lifetime => {}
            '"' | '\'' | '`' => {
                let mut is_escaped = false;
                let end = after.find(|next| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = next == '\\';
                        next == c
                    }
                })?;
                rest = &after[end + 1..];
            }
            '(' | '[' | '{' => open.push(c),
            '<' if language != "python" && (is_in_name(last) || last == ':') && !after.starts_with([' ', '=', '<']) => {
                open.push(c)
            }
            '>' if open.last() == Some(&'<') && !matches!(last, '-' | '=') => _ = open.pop(),
            ')' | ']' | '}' => _ = open.pop().filter(|&opener| opener != '<')?,
            ',' if open.len() == 1 => items.push(String::new()),
            _ => {}
        }
        if open.is_empty() {
            return Some((
                items.iter().map(|item| item.trim().into()).filter(|item: &String| !item.is_empty()).collect(),
                rest,
            ));
        }
        last = c;
    }
}

/// Whether `call` cannot be one of the function `name` with this `signature`.
pub(super) fn is_misfit(call: &Written<'_>, signature: &str, name: &str, language: &str) -> bool {
    let declared = calls(signature, signature.len(), name, language).next().and_then(|declared| declared.arguments);
    let (Some(mut parameters), Some(arguments)) = (declared, &call.arguments) else { return false };
    let is_python = language == "python";
    // A spread stands for any number, and the commas of a lambda's parameters separate no arguments.
    let is_open = |argument: &String| {
        argument.contains("...")
            || argument.contains('|')
            || is_python && (argument.starts_with('*') || argument.contains("lambda"))
    };
    if language == "javascript" || arguments.iter().any(is_open) {
        return false;
    }
    let first = parameters.first().map_or("", |first| first.split(':').next().unwrap_or_default().trim());
    let receiver = call.qualifier.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
    let is_implicit = match language {
        // `Base.method(self)` passes its receiver, but `module.Class()` and `Class.create()` do not.
        "python" => {
            first == "cls" || first == "self" && !receiver.trim_start_matches('_').starts_with(char::is_uppercase)
        }
        "rust" => first.rsplit([' ', '&']).next() == Some("self") && !call.qualifier.ends_with("::"),
        "typescript" => first == "this",
        _ => first == "void" && parameters.len() == 1,
    };
    parameters.drain(..usize::from(is_implicit));

    let keyword = |argument: &'_ String| {
        let (key, value) = argument.split_once('=').filter(|_| is_python)?;
        (key.trim().chars().all(is_in_name) && !value.starts_with('=')).then(|| key.trim().to_owned())
    };
    let mut keywords = Vec::from_iter(arguments.iter().filter_map(keyword));
    let (mut positional, mut is_past_positions) = (arguments.len() - keywords.len(), false);
    for parameter in &parameters {
        let own = parameter.split([':', '=']).next().unwrap_or_default().trim();
        if is_python && own.starts_with("**") {
            keywords.clear();
        } else if is_python && own.starts_with('*') || !is_python && parameter.contains("...") {
            positional *= usize::from(own == "*");
            is_past_positions = true;
        } else if own == "/" {
        } else if positional > 0 && !is_past_positions {
            positional -= 1;
        } else if let Some(given) = keywords.iter().position(|key| key == own) {
            keywords.remove(given);
        } else if !own.ends_with('?') && !parameter.replace("=>", "").contains('=') {
            return true;
        }
    }
    positional > 0 || !keywords.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_counted_as_each_language_does() {
        let cases = [
            ("python", "def f(self, a, b=1)", "x.f(g(1, 2), b=',')", "x.f(1, c=2)"),
            ("python", "def f(self, a)", "Base.f(self, 1)", "x.f(self, 1)"),
            ("python", "def f(a, /, *, b)", "f(1, # one, two\n b=2,)", "f(1, 2)"),
            ("python", "def f(a, *rest, **more)", "f(*all)", "f(z=1)"),
            ("java", "void f(Map<A, B> a, int... b)", "f(new Map<A, B>(), 1, 2)", "f()"),
            ("c", "int f(void)", "f(/* none */)", "f(\"\\\")\")"),
            ("rust", "fn f<'a>(&'a self, a: &'a str)", "T::f(x, ',')", "x.f(1, 2)"),
            ("go", "func (t *T) f(a, b int)", "t.f(1, 2)", "t.f(a < b)"),
            ("typescript", "function f(a: () => void, b?: number)", "f(() => {})", "f()"),
        ];
        for (language, signature, good, bad) in cases {
            let misfits = |text: &str| {
                is_misfit(&calls(text, text.len(), "f", language).next().unwrap(), signature, "f", language)
            };
            assert!(!misfits(good) && misfits(bad), "{signature}");
            (0..good.len()).for_each(|cut| calls(&good[..cut], cut, "f", language).for_each(drop));
        }
    }
}
