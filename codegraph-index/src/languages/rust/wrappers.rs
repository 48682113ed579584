//! Takes ordinary items out of the macros that only wrap them, such as `cfg_if!` and `lazy_static!`.

use crate::extract::{
    Prepared,
    lexer::{Dialect, Lexer, Token},
};

const STARTS_ITEM: [&str; 14] = [
    "#",
    "pub",
    "fn",
    "impl",
    "mod",
    "use",
    "struct",
    "enum",
    "trait",
    "type",
    "const",
    "static",
    "unsafe",
    "macro_rules",
];
/// Their items look ordinary, but are not.
const OWN_SYNTAX: [&str; 6] = ["bitflags", "proptest", "quickcheck", "quote", "parse_quote", "macro_rules"];

#[derive(Clone, Copy, PartialEq)]
enum Brace {
    Kept,
    /// Inside the tokens of a macro that stays.
    InMacro,
    Dropped,
    /// That of `cfg_if!`, inside which only the arms' items count.
    Conditions,
}

fn behind<'s>(kept: &[Token<'s>], distance: usize) -> &'s str {
    kept.len().checked_sub(distance).map_or(";", |position| kept[position].text)
}

pub(super) fn prepare(text: &str, unwraps: bool) -> Prepared<'_> {
    let mut lexer = Lexer::new(text, Dialect::Rust);
    let (mut kept, mut braces, mut unwrapped) =
        (Vec::<Token<'_>>::with_capacity(text.len() / 8), Vec::new(), Vec::new());
    let mut tokens = lexer.by_ref().peekable();
    while let Some(token) = tokens.next() {
        let around = braces.last().copied().unwrap_or(Brace::Kept);
        let is_kept = match token.text {
            "{" => {
                // How many tokens the path before `!` takes.
                let path = 2 + 2 * (0..).take_while(|step| behind(&kept, 3 + 2 * step) == "::").count();
                let is_statement = unwraps
                    && behind(&kept, 1) == "!"
                    && matches!(behind(&kept, path + 1), ";" | "{" | "}" | "]")
                    && !OWN_SYNTAX.contains(&behind(&kept, 2));
                let brace = match tokens.peek().map_or("", |next| next.text) {
                    _ if around == Brace::InMacro => around,
                    _ if around == Brace::Conditions => Brace::Dropped,
                    "if" if is_statement && behind(&kept, 2) == "cfg_if" => Brace::Conditions,
                    next if is_statement && STARTS_ITEM.contains(&next) => Brace::Dropped,
                    _ if behind(&kept, 1) == "!" || behind(&kept, 2) == "!" && behind(&kept, 3) == "macro_rules" => {
                        Brace::InMacro
                    }
                    _ => Brace::Kept,
                };
                if matches!(brace, Brace::Dropped | Brace::Conditions) && around != Brace::Conditions {
                    unwrapped.push((behind(&kept, 2), token.line));
                    kept.truncate(kept.len().saturating_sub(path));
                }
                braces.push(brace);
                matches!(brace, Brace::Kept | Brace::InMacro)
            }
            "}" => matches!(braces.pop(), Some(Brace::Kept | Brace::InMacro) | None),
            "ref" if around == Brace::Dropped => behind(&kept, 1) != "static",
            _ => around != Brace::Conditions,
        };
        let is_path = behind(&kept, 1) == "=" && behind(&kept, 2) == "path";
        kept.extend(is_kept.then(|| if is_path { token } else { token.emptied() }));
    }
    let mut prepared = Prepared::from_tokens(text, kept.into_iter());
    (prepared.comments, prepared.expanded) = (lexer.comments, unwrapped);
    prepared
}
