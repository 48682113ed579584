//! Takes the directives out of a file's tokens, and keeps as many arms of each `#if` as still parse together.

use crate::extract::lexer::{Dialect, Lexer, Token, TokenKind};

/// A point in the tokens that are kept.
#[derive(Clone, Copy)]
struct Point {
    position: usize,
    /// Open braces and parentheses.
    nesting: [i32; 2],
}

struct Group {
    start: Point,
    /// Where the present arm starts.
    arm: Point,
    /// The end of the first arm that has code.
    first_end: Option<Point>,
    /// Whether each arm so far holds whole statements, declarations or list items.
    arms_are_whole: bool,
    /// Whether an earlier arm is known to be the one taken.
    is_decided: bool,
    is_dead: bool,
    is_inside_dead: bool,
}

/// The tokens of a directive after its `#`, with lines counted from 1.
pub(super) fn words_of(directive: Token<'_>) -> Lexer<'_> {
    Lexer::new(directive.text.get(1..).unwrap_or_default(), Dialect::Directive)
}

/// Whether a condition is known to hold or fail in every build: `0`, `1`, or a test for C++.
fn known_truth<'s>(keyword: &str, condition: impl Iterator<Item = &'s str>, is_cpp: Option<bool>) -> Option<bool> {
    let words: smallvec::SmallVec<[&str; 6]> =
        condition.filter(|word| !matches!(*word, "(" | ")" | "defined")).take(4).collect();
    let truth = match words[..] {
        ["0"] => Some(false),
        ["1"] => Some(true),
        ["__cplusplus"] | ["__cplusplus", "|", "|", "c_plusplus"] => is_cpp,
        ["!", "__cplusplus"] => is_cpp.map(|is_cpp| !is_cpp),
        _ => None,
    };
    truth.map(|truth| truth != keyword.ends_with("ndef"))
}

/// Leaves in `tokens` the code to parse, and returns the other directives of the arms that some build takes.
pub(super) fn choose_arms<'s>(tokens: &mut Vec<Token<'s>>, is_cpp: Option<bool>) -> Vec<Token<'s>> {
    let (mut groups, mut directives) = (Vec::<Group>::new(), Vec::new());
    let mut end = Point { position: 0, nesting: [0; 2] };
    for next in 0..tokens.len() {
        let (token, is_dead) = (tokens[next], groups.last().is_some_and(|group| group.is_dead));
        if token.kind != TokenKind::Directive {
            if !is_dead {
                match token.text.as_bytes() {
                    b"{" => end.nesting[0] += 1,
                    b"}" => end.nesting[0] -= 1,
                    b"(" => end.nesting[1] += 1,
                    b")" => end.nesting[1] -= 1,
                    _ => {}
                }
                tokens[end.position] = token;
                end.position += 1;
            }
            continue;
        }
        let mut words = words_of(token).map(|word| word.text);
        let keyword = words.next().unwrap_or_default();
        match (keyword, groups.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => {
                let truth = known_truth(keyword, words, is_cpp);
                groups.push(Group {
                    start: end,
                    arm: end,
                    first_end: None,
                    arms_are_whole: true,
                    is_decided: truth == Some(true),
                    is_dead: is_dead || truth == Some(false),
                    is_inside_dead: is_dead,
                });
                // An include guard is told by the line that follows this one.
                directives.extend((directives.is_empty() && keyword == "ifndef").then_some(token));
            }
            ("elif" | "elifdef" | "elifndef" | "else", Some(group)) => {
                group.close_arm(end, tokens);
                let truth = known_truth(keyword, words, is_cpp);
                group.is_dead = group.is_inside_dead || group.is_decided || truth == Some(false);
                group.is_decided |= truth == Some(true);
            }
            ("endif", Some(group)) => {
                group.close_arm(end, tokens);
                end = group.first_end.filter(|_| !group.arms_are_whole).unwrap_or(end);
                groups.pop();
            }
            ("define" | "undef" | "include" | "include_next" | "import", _) if !is_dead => directives.push(token),
            _ => {}
        }
    }
    tokens.truncate(end.position);
    directives
}

impl Group {
    fn close_arm(&mut self, end: Point, tokens: &[Token<'_>]) {
        if let Some(last) = tokens[self.arm.position..end.position].last() {
            let arm = &tokens[self.arm.position..end.position];
            let follows_statement = tokens[..self.start.position]
                .last()
                .is_none_or(|before| matches!(before.text, ";" | "{" | "}" | "," | ":" | ")" | "else"));
            // Two `if (..)` in a row nest, and a macro's use may lack its semicolon.
            let ends_well = matches!(last.text, ";" | "}" | "," | ":")
                || last.text == ")" && (arm[0].text == "if" || super::words::looks_like_macro(arm[0].text));
            self.arms_are_whole &=
                end.nesting == self.arm.nesting && ends_well && (follows_statement || last.text == ",");
            self.first_end.get_or_insert(end);
        }
        self.arm = end;
    }
}
