//! Finds the items of a long table of literals. They name nothing, and the first ones say all that there is of types.

use super::lexer::{Token, TokenKind};

/// How many nameless items in a row are kept. No constructor takes more.
const KEPT: u32 = 32;

/// The brackets that are open.
#[derive(Default)]
pub(super) struct Tables<Place> {
    open: Vec<List<Place>>,
    /// How many words have come.
    words: u32,
}

struct List<Place> {
    is_braced: bool,
    nameless: u32,
    /// Where the present item starts, and how many words came before it.
    item: (Place, u32),
}

impl<Place: Copy> Tables<Place> {
    /// Takes the next token, which ends at `end`. If it is the comma after a needless item, says where that starts.
    #[inline]
    pub fn needless(&mut self, token: &Token<'_>, end: Place) -> Option<Place> {
        self.words += u32::from(token.kind == TokenKind::Word);
        match token.text.as_bytes() {
            [opener @ (b'{' | b'(' | b'[')] => {
                self.open.push(List { is_braced: *opener == b'{', nameless: 0, item: (end, self.words) })
            }
            b"}" | b")" | b"]" => _ = self.open.pop(),
            b"," => {
                let list = self.open.last_mut().filter(|list| list.is_braced)?;
                list.nameless = if list.item.1 == self.words { list.nameless + 1 } else { 0 };
                if list.nameless > KEPT {
                    return Some(list.item.0);
                }
                list.item = (end, self.words);
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::extract::{Prepared, lexer::Dialect};

    #[test]
    fn only_a_long_run_of_nameless_items_in_braces_is_cut() {
        let stripped = |text: &str| Prepared::stripped(text, Dialect::Go, |_| false).text.into_owned();
        let table = format!("T{{{}\nf(1), 2, 3}}", "\n{1, -2},".repeat(100));
        assert_eq!(stripped(&table), format!("T{{{}\nf(1), 2, 3}}", "\n{1, -2},".repeat(32)));
        let prepared = Prepared::stripped(&table, Dialect::Go, |_| false);
        assert_eq!(prepared.line_at(prepared.text.find('f').unwrap() as u32), 102);
        for whole in [format!("{{f({}1)}}", "1, ".repeat(100)), format!("T{{{}}}", "1, a,".repeat(100))] {
            assert_eq!(stripped(&whole), whole);
        }
    }
}
