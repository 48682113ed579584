//! Tests of a node's labels and of an edge's relation.

use open_cypher::ast::{self, LabelExpressionKind};

use super::Lowering;
use crate::cypher::{
    budget::Run,
    plan::{Expr, Unknown},
    store::{Labels, Mask},
    value::Types,
};

impl<'a> Lowering<'_, 'a> {
    /// `subject:Labels` in an expression.
    pub(super) fn label_test(&mut self, subject: Expr<'a>, written: &ast::LabelExpression) -> Run<Expr<'a>> {
        let (types, noted) = (self.types_of(&subject), self.unknown.len());
        let labels = if types.meets(Types::NODE) { self.labels(written, Types::NODE)? } else { Labels::ANY };
        let relations = if types.meets(Types::EDGE) { self.relations(written)? } else { 0 };
        if !matches!(types, Types::NODE | Types::EDGE) {
            self.unknown.truncate(noted);
        }
        Ok(Expr::Is(subject.into(), labels, relations))
    }

    pub(super) fn relations(&mut self, written: &ast::LabelExpression) -> Run<Mask> {
        let test = self.labels(written, Types::EDGE)?;
        Ok((0..Mask::BITS).map(|place| 1 << place).filter(|&relation| test.admit(relation)).sum())
    }

    /// A test of the labels `of` a node, or the relation of an edge.
    pub(super) fn labels(&mut self, written: &ast::LabelExpression, of: Types) -> Run<Labels> {
        let mut each =
            |parts: &[ast::LabelExpression]| parts.iter().map(|part| self.labels(part, of)).collect::<Run<_>>();
        match &written.kind {
            LabelExpressionKind::And(parts) => each(parts).map(Labels::All),
            LabelExpressionKind::Or(parts) => each(parts).map(Labels::Either),
            LabelExpressionKind::Not(inner) => Ok(Labels::Not(self.labels(inner, of)?.into())),
            LabelExpressionKind::Parenthesized(inner) => self.labels(inner, of),
            LabelExpressionKind::Wildcard => Ok(Labels::AnyOf(Mask::MAX)),
            LabelExpressionKind::Name(name) => {
                Ok(Labels::AnyOf(self.source.choices(name).fold(0, |mask, name| mask | self.label(name, of))))
            }
            _ => self.source.unsupported(written.span, "this label"),
        }
    }

    fn label(&mut self, name: &str, of: Types) -> Mask {
        let vocabulary = self.machine.store.vocabulary();
        let (known, unknown): (_, fn(_) -> _) = match of {
            Types::NODE => (&vocabulary.labels, Unknown::Label),
            _ => (&vocabulary.relations, Unknown::Relation),
        };
        let place = known.iter().position(|known| known == name);
        if place.is_none() {
            self.note(unknown(name.into()));
        }
        place.map_or(0, |place| 1 << place)
    }
}
