//! The types that JSDoc comments give JavaScript.

use super::{Exprs, Extractor};
use crate::facts::{Access, Expr, ExprId, Role};

/// A type in a comment that nests deeper than this is not read.
const MAX_DEPTH: u32 = 8;

/// Splits `text` at each `separator` that is outside all brackets.
fn split_outer(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(matches!(c, '<' | '(' | '{' | '[')) - i32::from(matches!(c, '>' | ')' | '}' | ']'));
        depth == 0 && c == separator
    })
}

impl<'t> Extractor<'t> {
    /// The type after `tag`, for `name` if one is given, in the comment that ends just above `line` or on it.
    pub(super) fn documented(&mut self, line: u32, tag: &str, name: Option<&str>, role: Role) -> Option<ExprId> {
        let before = self
            .comments
            .partition_point(|comment| comment.last_line < line)
            .checked_sub(1)
            .filter(|_| self.reads_jsdoc)?;
        let comment = Some(self.comments[before])
            .filter(|comment| comment.last_line + 1 == line && comment.text.starts_with("/**"))?;
        let written = comment.text.split(tag).skip(1).find_map(|rest| {
            let (ty, after) = rest.trim_start_matches('s').trim_start().strip_prefix('{')?.split_once('}')?;
            let named = after
                .split_whitespace()
                .next()
                .map(|word| word.trim_start_matches('[').split(['=', ']']).next().unwrap_or(word));
            (name.is_none() || named == name).then_some(ty)
        })?;
        Some(self.type_in_comment(written, role, line, 0))
    }

    fn type_in_comment(&mut self, text: &str, role: Role, line: u32, depth: u32) -> ExprId {
        let text = text.trim().trim_start_matches(['?', '!']).trim_end_matches(['=', '?']);
        let mut each = |text, separator| -> Exprs {
            split_outer(text, separator).map(|part| self.type_in_comment(part, role, line, depth + 1)).collect()
        };
        if depth == MAX_DEPTH {
            ExprId::UNKNOWN
        } else if split_outer(text, '|').nth(1).is_some() {
            let members = each(text, '|');
            self.facts.either(&members)
        } else if let Some(element) = text.strip_suffix("[]").or(text.strip_prefix("...")) {
            let (element, array) = (each(element, '|'), self.facts.builtin("Array"));
            self.facts.apply(array, &element[..1])
        } else if let Some((generic, arguments)) = text.strip_suffix('>').and_then(|open| open.split_once('<')) {
            let (generic, arguments) = (each(generic.trim_end_matches('.'), '|'), each(arguments, ','));
            self.facts.apply(generic[0], &arguments)
        } else {
            let imported = text.strip_prefix("import(").and_then(|rest| rest.split_once(')'));
            let mut names = imported.map_or(text, |(_, names)| names).split('.');
            let first = match (imported, names.next().unwrap_or_default()) {
                (Some((path, _)), _) => {
                    let path = self.facts.name(path.trim_matches(['"', '\'']));
                    self.facts.add(Expr::Module(path, super::modules::REQUIRED))
                }
                (None, name) if name.chars().all(|c| c.is_alphanumeric() || c == '_') && name != "Object" => {
                    self.type_name(name)
                }
                _ => return ExprId::UNKNOWN,
            };
            let ty = names.fold(first, |outer, name| self.facts.member(outer, name, Access::Dot));
            self.facts.site(role, ty, line)
        }
    }
}
