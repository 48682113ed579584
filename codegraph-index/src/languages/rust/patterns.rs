//! What a pattern binds.

use super::{Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{Expr, ExprId, Protocol, Role},
};

impl<'t> Extractor<'t> {
    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        let (name, local) = (self.facts.name(name.trim_start_matches("r#")), self.facts.add(Expr::Local(value)));
        self.locals.bind(name, local);
    }

    /// Binds the names in `node`, which `value` is matched against.
    pub(super) fn pattern(&mut self, node: Syntax<'t>, value: ExprId) {
        let parts = || node.children().filter(|part| part.role() != Field::Type && part.kind() != Kind::Ignored);
        match node.kind() {
            // By convention, constants and variants start with a capital.
            Kind::Name if !node.text().starts_with(char::is_uppercase) => self.bind(node.text(), value),
            Kind::Name | Kind::Path | Kind::Macro => _ = self.visit(node),
            Kind::Tuple => {
                for (part, position) in Self::positions(parts()) {
                    let item = position.map_or(ExprId::UNKNOWN, |position| self.facts.add(Expr::Part(value, position)));
                    self.pattern(part, item);
                }
            }
            Kind::TupleStructPattern | Kind::StructPattern => {
                let Some(written) = node.field(Field::Type) else { return };
                let named = self.path(written, None);
                self.facts.site(Role::Value, named, written.line());
                for (part, position) in Self::positions(parts()) {
                    let (name, inner) = match part.field(Field::Name).filter(|_| node.kind() == Kind::StructPattern) {
                        Some(name) => (name.text().into(), part.field(Field::Pattern).unwrap_or(name)),
                        None => (position.map(|position| position.to_string()).unwrap_or_default(), part),
                    };
                    let name = self.facts.name(&name);
                    let field = self.facts.add(Expr::Unpack(named, value, name));
                    self.pattern(inner, field);
                }
            }
            Kind::SlicePattern => {
                let element = self.facts.add(Expr::Protocol(Protocol::Iterate, value));
                parts().for_each(|part| {
                    self.pattern(part, if part.kind() == Kind::CapturedPattern { value } else { element })
                });
            }
            _ => {
                for part in parts() {
                    if part.role() == Field::Condition { _ = self.visit(part) } else { self.pattern(part, value) }
                }
            }
        }
    }

    /// Each part with its position; those after a `..` have none.
    fn positions(parts: impl Iterator<Item = Syntax<'t>>) -> impl Iterator<Item = (Syntax<'t>, Option<u32>)> {
        parts.scan(Some(0), |next, part| {
            let position = next.filter(|_| part.kind() != Kind::Rest);
            *next = position.map(|position| position + 1);
            Some((part, position))
        })
    }
}
