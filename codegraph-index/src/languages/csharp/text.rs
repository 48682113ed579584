//! What the parser sees of a file, and what people see of its XML docs.

use crate::extract::{
    Prepared,
    lexer::{Dialect, Lexer, Token, TokenKind},
};

/// An `#if` whose `#endif` has not come yet. Positions are among the tokens that are kept.
struct Conditional {
    arm_start: usize,
    /// The open brackets where it starts.
    nesting: i32,
    /// The end of its first arm that has code, and the open brackets there.
    first: Option<(usize, i32)>,
    /// Whether each arm so far holds whole statements, members, attributes or list items.
    is_whole: bool,
    is_dead: bool,
}

/// The tokens of `text`, with all arms of each `#if` where they parse one after the other, and else the first.
pub(super) fn prepare(text: &str) -> Prepared<'_> {
    let mut lexer = Lexer::new(text, Dialect::CSharp);
    let (mut kept, mut open, mut nesting) = (Vec::<Token<'_>>::new(), Vec::<Conditional>::new(), 0);
    for token in lexer.by_ref() {
        if token.kind != TokenKind::Directive {
            nesting +=
                i32::from(matches!(token.text, "{" | "(" | "[")) - i32::from(matches!(token.text, "}" | ")" | "]"));
            let has_holes = token.text.starts_with('$') || token.text.starts_with("@$");
            kept.push(if has_holes { token } else { token.emptied() });
            continue;
        }
        let mut words = Lexer::new(&token.text[1..], Dialect::Directive).map(|word| word.text);
        let keyword = words.next().unwrap_or_default();
        if let ("elif" | "else" | "endif", Some(group)) = (keyword, open.last_mut()) {
            if group.is_dead {
                kept.truncate(group.arm_start);
                nesting = group.nesting;
            } else if let Some(last) = kept[group.arm_start..].last() {
                group.is_whole &= nesting == group.nesting && matches!(last.text, ";" | "}" | "]" | ",");
                let &mut (first_end, first_nesting) = group.first.get_or_insert((kept.len(), nesting));
                if !group.is_whole {
                    kept.truncate(first_end);
                    nesting = first_nesting;
                }
            }
            (group.arm_start, group.is_dead) = (kept.len(), false);
            open.pop_if(|_| keyword == "endif");
        } else if keyword == "if" {
            let is_dead = words.eq(["false"]);
            let is_whole = kept.last().is_none_or(|last| matches!(last.text, ";" | "{" | "}" | "]" | "," | ":"));
            open.push(Conditional { arm_start: kept.len(), nesting, first: None, is_whole, is_dead });
        }
    }
    let mut prepared = Prepared::from_tokens(text, kept.into_iter());
    prepared.comments = lexer.comments;
    prepared
}

/// A doc without its tags. One that names something, as `<see cref="Name"/>` does, leaves that name.
pub(super) fn without_tags(doc: &str) -> String {
    let mut pieces = doc.split('<');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let Some((tag, after)) = piece.split_once('>').filter(|_| doc.starts_with('<')) else {
            plain.extend(["<", piece]);
            continue;
        };
        let name = tag.split('"').nth(1).filter(|_| !tag.starts_with("list"));
        plain.extend(name.into_iter().flat_map(|name| [name, if tag.ends_with('/') { "" } else { ": " }]));
        plain.push_str(after);
    }
    let lines: Vec<_> = plain.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join("\n").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}
