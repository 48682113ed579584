//! Guesses what a file would be without its conflict markers and half-typed lines. The parser's own recovery often
//! loses all that follows them. Every line keeps its number, and the caller checks each guess by parsing it.

use std::ops::Range;

use super::lexer::{Dialect, Lexer, Token, TokenKind};

/// How many half-typed places are mended in one file.
const MAX_FAULTS: usize = 4;

/// The guesses for `text`, the likeliest first. The parser first stumbled on `broken_line`.
pub(crate) fn repairs(text: &str, language: &str, broken_line: u32) -> Vec<String> {
    let sides = [true, false].map(|keeps_both| without_conflicts(text, keeps_both));
    let mut guesses = Vec::from_iter(sides.iter().flatten().cloned());
    for drops_lines in [true, false] {
        let mut guess = sides[1].clone().unwrap_or_else(|| text.into());
        for _ in 0..MAX_FAULTS {
            let Some(fault) = find_fault(&guess, language, broken_line) else { break };
            match fault.closer.filter(|&(closer, _)| closer == '}' || !drops_lines) {
                Some((closer, at)) => guess.insert(at, closer),
                None => guess.replace_range(line_around(&guess, fault.start), ""),
            }
        }
        guesses.extend(Some(guess).filter(|guess| guess != text && !guesses.contains(guess)));
    }
    guesses
}

/// `text` with our side of each conflict, or both sides; nothing if it has none.
fn without_conflicts(text: &str, keeps_both: bool) -> Option<String> {
    memchr::memmem::find(text.as_bytes(), b"\n>>>>>>>")?;
    let (mut is_inside, mut is_kept) = (false, true);
    let lines = text.split_inclusive('\n').map(|line| {
        (is_inside, is_kept) = match line.get(..7) {
            Some("<<<<<<<") => (true, true),
            Some("|||||||") if is_inside => (true, false),
            Some("=======") if is_inside => (true, keeps_both),
            Some(">>>>>>>") if is_inside => (false, true),
            _ if is_kept => return line,
            _ => return "\n",
        };
        "\n"
    });
    Some(lines.collect())
}

/// A string or bracket that is not closed.
#[derive(Clone, Copy)]
struct Fault {
    start: usize,
    /// For a bracket: what closes it, and where its content seems to end.
    closer: Option<(char, usize)>,
}

struct Open {
    start: usize,
    closer: char,
    /// That of the line on which its statement starts.
    indent: usize,
    /// The end of the code before the first line that is indented as if the bracket were closed.
    left_at: Option<usize>,
}

impl Open {
    fn fault(&self, end: usize) -> Fault {
        Fault { start: self.start, closer: Some((self.closer, self.left_at.unwrap_or(end))) }
    }
}

fn find_fault(text: &str, language: &str, broken_line: u32) -> Option<Fault> {
    let tokens = code_tokens(text, language);
    let offset = |token: &Token<'_>| offset_in(text, token);
    let strings = || tokens.iter().filter(|token| token.kind == TokenKind::Quoted && token.line + 1 >= broken_line);
    if let Some(open) = strings().find(|token| token.text.len() < 2 || !token.text.ends_with(['"', '\'', '`', '#'])) {
        // Where a string may span lines, the missing quote has turned all later ones inside out.
        let first = strings().find(|token| open.text.contains('\n') && token.text.contains('\n'));
        return Some(Fault { start: offset(first.unwrap_or(open)), closer: None });
    }
    let count = |bracket| tokens.iter().filter(|token| token.text == bracket).count();
    let lacking = Vec::from_iter(BRACKETS.into_iter().filter(|&(opener, closer)| count(opener) > count(closer)));
    let lacks = |open: &Open| lacking.iter().any(|(_, closer)| closer.starts_with(open.closer));

    let (mut stack, mut outdented, mut end) = (Vec::<Open>::new(), None::<Fault>, 0);
    for line in tokens.chunk_by(|a, b| a.line == b.line).take_while(|_| !lacking.is_empty()) {
        let own_indent = offset(&line[0]) - line_around(text, offset(&line[0])).start;
        let is_closing = BRACKETS.iter().any(|&(_, closer)| closer == line[0].text);
        let is_label = line.last().is_some_and(|last| last.text == ":");
        if let Some(open) =
            stack.last_mut().filter(|open| !is_label && own_indent + usize::from(is_closing) <= open.indent)
        {
            open.left_at.get_or_insert(end);
            // A namespace's content need not be indented, but nobody writes a closer to the left of its opener.
            if lacks(open) && is_closing {
                return Some(open.fault(end));
            } else if lacks(open) && outdented.is_none_or(|fault| fault.start < open.start) {
                outdented = Some(open.fault(end));
            }
        }
        let mut indent = own_indent;
        for token in line {
            if let Some((_, closer)) = BRACKETS.into_iter().find(|&(opener, _)| opener == token.text) {
                stack.push(Open { start: offset(token), closer: closer.chars().next()?, indent, left_at: None });
            } else if BRACKETS.iter().any(|&(_, closer)| closer == token.text) {
                let open = stack.pop()?;
                if !token.text.starts_with(open.closer) {
                    return Some(open.fault(end));
                }
                indent = indent.min(open.indent);
            }
            end = offset(token) + token.text.len();
        }
    }
    outdented.or(stack.last().map(|open| open.fault(end)))
}

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

/// The tokens outside comments and directives, as the nearest dialect sees them.
fn code_tokens<'t>(text: &'t str, language: &str) -> Vec<Token<'t>> {
    let (dialect, comment) = match language {
        "c" | "cpp" | "objc" | "glsl" => (Dialect::C, None),
        "csharp" => (Dialect::CSharp, None),
        "rust" => (Dialect::Rust, None),
        "go" | "javascript" | "typescript" => (Dialect::Go, None),
        "lua" | "haskell" | "elm" => (Dialect::Java, Some("--")),
        _ => (Dialect::Java, Some("# ")),
    };
    // For each open `#if`, whether its present arm counts. Only the first does, since two may open one bracket.
    let (mut comment_line, mut arms) = (0, Vec::new());
    let is_code = |token: &Token<'_>| {
        let rest = &text[offset_in(text, token)..];
        if comment.is_some_and(|mark| rest.starts_with(mark)) {
            comment_line = token.line;
        }
        if token.kind == TokenKind::Directive {
            match token.text[1..].trim() {
                condition if condition.starts_with("if") => {
                    arms.push(arms.last() != Some(&false) && !condition.starts_with("if 0"))
                }
                other if other.starts_with("el") => arms.last_mut().into_iter().for_each(|counts| *counts = false),
                other if other.starts_with("endif") => _ = arms.pop(),
                _ => {}
            }
        }
        token.line != comment_line && token.kind != TokenKind::Directive && arms.last() != Some(&false)
    };
    Lexer::new(text, dialect).filter(|token| !token.text.is_empty()).filter(is_code).collect()
}

fn offset_in(text: &str, token: &Token<'_>) -> usize {
    token.text.as_ptr().addr() - text.as_ptr().addr()
}

/// Without its line break.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memchr::memrchr(b'\n', before).map_or(0, |last| last + 1);
    start..offset + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

#[cfg(test)]
mod tests {
    /// Each guess costs a parse.
    #[test]
    fn sound_code_that_the_grammar_cannot_read_gets_no_guess() {
        let split =
            "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n#if 0\nit's (\n#endif\n  g('(', R\"(\n\")\");\n}\n";
        assert_eq!(super::repairs(split, "c", 1), [""; 0]);
    }
}
