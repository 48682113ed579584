//! What conditions and `switch` tell of a local's type.

use super::{
    Exprs, Extractor, Kind, Syntax,
    declarations::{bare, key_text},
};
use crate::{
    extract::Field,
    facts::{Access, DeclKind, Expr, ExprId, Flags},
};

/// Starts the operator that keeps the alternatives with a tag.
pub(super) const WITH_TAG: char = '=';
/// Starts the operator that drops them.
const WITHOUT_TAG: char = '!';
/// How many cases may fall into one before nothing is concluded.
const MAX_WAYS: usize = 16;

/// Whether control never reaches the end of `statement`.
pub(super) fn leaves(statement: Syntax<'_>) -> bool {
    match statement.kind() {
        Kind::Block | Kind::Case => statement.children().last().is_some_and(leaves),
        kind => matches!(kind, Kind::Return | Kind::Jump),
    }
}

/// The name of the member that marks a type whose `key` is always `value`, a string or an enum's constant.
fn tag(key: Syntax<'_>, value: Syntax<'_>) -> Option<String> {
    let value = match value.kind() {
        Kind::String => value,
        Kind::Member => value.children().last()?,
        Kind::LiteralType => value.first()?,
        _ => return None,
    };
    Some(format!("{}:{}", key_text(key), key_text(value)))
}

impl<'t> Extractor<'t> {
    /// Marks the type at hand, if the property `member` tells it from the others of a union.
    pub(super) fn declare_tag(&mut self, member: Syntax<'t>, key: Syntax<'t>) -> Option<()> {
        let is_fixed = |value: &Syntax<'_>| value.kind() == Kind::Cast || member.child(Kind::Readonly).is_some();
        let value = match member.field(Field::Type) {
            Some(written) => written.first(),
            None => member.field(Field::Value).filter(is_fixed).map(bare),
        };
        let mark = self.facts.declare(DeclKind::Variable, &tag(key, value?)?, member.lines(key));
        self.facts[mark].flags = Flags::NO_NODE;
        Some(())
    }

    /// Walks `node` as if `condition` were `truth`.
    pub(super) fn assuming(&mut self, condition: Syntax<'t>, truth: bool, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let mark = self.locals.mark();
        self.assume(condition, truth);
        let value = self.expression(node, wanted);
        self.locals.restore(mark);
        value
    }

    /// Narrows the locals that `condition` tests, given that it came out as `truth`.
    pub(super) fn assume(&mut self, condition: Syntax<'t>, truth: bool) -> Option<()> {
        let condition = bare(condition);
        let (first, last) = (condition.first()?, condition.children().last()?);
        let (subject, ty) = match (condition.kind(), first.text_until(last)) {
            (Kind::Not, _) if condition.text().starts_with('!') => return self.assume(first, !truth),
            (Kind::Binary, joint @ ("&&" | "||")) if (joint == "&&") == truth => {
                return self.assume(first, truth).and(None).or(self.assume(last, truth));
            }
            (Kind::Binary, operator @ ("==" | "===" | "!=" | "!==")) => {
                let (subject, after) = self.tagged(first, last, operator.starts_with('=') == truth)?;
                self.bind(subject, after);
                return Some(());
            }
            (Kind::Binary, "instanceof") if last.kind() == Kind::Name => (first, self.type_name(last.text())),
            (Kind::Call, _) if first.kind() == Kind::Name && last.children().count() == 1 => {
                let (guard, arguments) = (self.name(first.text()), self.facts.list(&[ExprId::UNKNOWN]));
                let verdict = self.facts.add(Expr::Call(guard, arguments));
                let tested = self.facts.member(verdict, "_tested", Access::Dot);
                (last.first()?, self.facts.add(Expr::TypeOf(tested)))
            }
            _ => return None,
        };
        let before = self.local(subject)?;
        let after = self.facts.add(if truth { Expr::Narrow(before, ty) } else { Expr::Exclude(before, ty) });
        self.bind(subject, after);
        Some(())
    }

    /// The cases of `switch (tested)`.
    pub(super) fn cases(&mut self, tested: Syntax<'t>, body: Syntax<'t>) {
        body.children().for_each(|case| self.hoist(case));
        // What the local is on each way into the case at hand. `None` if one of them tells nothing.
        let mut ways = Some(Exprs::new());
        for case in body.children() {
            let narrowed = case.field(Field::Value).and_then(|value| self.tagged(bare(tested), value, true));
            ways = ways.zip(narrowed).map(|(ways, (_, after))| ways.into_iter().chain([after]).collect());
            let mark = self.locals.mark();
            let rebound = ways.as_ref().zip(narrowed).map(|(ways, (subject, _))| {
                let after = self.facts.either(ways);
                self.bind(subject, after);
            });
            self.statements(case);
            rebound.inspect(|()| self.locals.restore(mark));
            ways = if leaves(case) { Some(Exprs::new()) } else { ways.filter(|ways| ways.len() < MAX_WAYS) };
        }
    }

    /// The `local` of `local.key`, and what it is if that equals `value`, or does not.
    fn tagged(&mut self, member: Syntax<'t>, value: Syntax<'t>, equals: bool) -> Option<(Syntax<'t>, ExprId)> {
        let subject = member.first().filter(|_| member.kind() == Kind::Member)?;
        let (before, tag) = (self.local(subject)?, tag(member.children().last()?, value)?);
        let operator = format!("{}{tag}", if equals { WITH_TAG } else { WITHOUT_TAG });
        Some((subject, self.facts.operator(&operator, before, ExprId::UNKNOWN)))
    }

    fn local(&mut self, subject: Syntax<'t>) -> Option<ExprId> {
        let name = self.facts.name(Some(subject).filter(|it| it.kind() == Kind::Name)?.text());
        let bound = self.locals.get(name).map(|_| self.name(subject.text()));
        bound.filter(|&it| matches!(self.facts.expr(it), Expr::Local(_)))
    }
}
