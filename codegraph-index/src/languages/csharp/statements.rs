//! Statements, patterns and queries: all that binds locals.

use super::{Exprs, Extractor, Kind, Syntax, initial_value, word};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Protocol, Role},
};

impl<'t> Extractor<'t> {
    /// Walks a block or a file. Its local functions can be called from anywhere in it.
    pub(super) fn block(&mut self, node: Syntax<'t>) {
        let unwrap = |it: Syntax<'t>| it.first().filter(|_| it.kind() == Kind::GlobalStatement).unwrap_or(it);
        let mut functions = Vec::new();
        for function in node.children().map(unwrap).filter(|child| child.kind() == Kind::LocalFunction) {
            let decl = self.nested(|this| this.open_function(function, None));
            if let Some(decl) = decl {
                let itself = self.facts.add(Expr::Decl(decl));
                self.locals.bind(self.facts[decl].name, itself);
            }
            functions.push(decl);
        }
        let (mut functions, mark) = (functions.into_iter(), self.locals.mark());
        for statement in node.children().map(unwrap) {
            match statement.kind() {
                Kind::LocalFunction if let Some(decl) = functions.next().flatten() => {
                    self.nested(|this| this.function(statement, decl, None))
                }
                // The types that follow top-level statements do not see their locals.
                Kind::Namespace | Kind::Class | Kind::Struct | Kind::Record => {
                    self.locals.restore(mark);
                    self.visit(statement);
                }
                _ => _ = self.visit(statement),
            }
        }
    }

    pub(super) fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Using => self.using(node)?,
            Kind::Namespace => self.nested(|this| this.namespace(node))?,
            Kind::Class | Kind::Struct | Kind::Record | Kind::Interface | Kind::Enum => {
                self.nested(|this| this.class(node))?
            }
            Kind::Delegate => self.nested(|this| this.delegate(node))?,
            Kind::EnumMember => self.nested(|this| this.enum_member(node))?,
            Kind::Fields => self.fields(node)?,
            Kind::Method | Kind::Constructor | Kind::Destructor | Kind::Operator | Kind::Conversion => {
                self.member(node, None)?
            }
            Kind::Property | Kind::Indexer | Kind::LocalFunction => self.member(node, None)?,
            Kind::Extension => {
                node.child(Kind::ExtensionBody)?.children().for_each(|it| _ = self.member(it, Some(node)))
            }
            Kind::Attribute => self.attribute(node)?,
            Kind::ConstructorCall => {
                let is_own = node.child(Kind::This).is_some();
                let ty = if is_own { self.facts.add(Expr::Decl(self.place.class?)) } else { self.place.base };
                let line = node.child(Kind::Arguments)?.line();
                self.call(node.child(Kind::Arguments), Role::Call, line, |list| Expr::Construct(ty, list));
            }
            Kind::QualifiedName | Kind::ArrayType | Kind::NullableType => _ = self.written_type(node, Role::Type),
            Kind::Goto => {}
            Kind::Labeled => _ = self.visit(node.children().last()?),
            Kind::Block | Kind::Scope | Kind::ForEach => {
                let mark = self.locals.mark();
                match node.kind() {
                    Kind::Block => self.block(node),
                    Kind::ForEach => _ = self.for_each(node),
                    _ => self.visit_children(node),
                }
                self.locals.restore(mark);
            }
            Kind::Variables => {
                let declarators = node.children().filter(|child| child.kind() == Kind::Declarator);
                let wanted = self.typed_value(node.field(Field::Type)?, Role::Type);
                for declarator in declarators {
                    let initial = initial_value(declarator).map_or(wanted, |initial| self.expression(initial, wanted));
                    let value = if wanted == ExprId::UNKNOWN { self.facts.add(Expr::Local(initial)) } else { wanted };
                    self.designate(declarator.first()?, value);
                }
            }
            Kind::Return | Kind::Arrow => {
                let value = self.expression(node.first()?, self.place.wanted);
                self.place.returned.get_or_insert(value);
            }
            Kind::Yield => {
                let wanted = self.facts.add(Expr::Protocol(Protocol::Iterate, self.place.wanted));
                self.expression(node.first()?, wanted);
            }
            Kind::Switch => {
                let subject = self.visit(node.field(Field::Value)?);
                node.items(Field::Body).for_each(|section| _ = self.pattern(section, subject));
            }
            _ => self.visit_children(node),
        }
        Some(())
    }

    fn for_each(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let source = self.visit(node.field(Field::Right)?);
        let element = self.facts.add(Expr::Protocol(Protocol::Iterate, source));
        let element = self.declared_value(node, element);
        self.designate(node.field(Field::Left)?, element);
        Some(self.visit(node.field(Field::Body)?))
    }

    /// A value of the type that `node` writes, or `inferred` if that is `var` or missing.
    fn declared_value(&mut self, node: Syntax<'t>, inferred: ExprId) -> ExprId {
        let written = node.field(Field::Type).filter(|ty| ty.kind() != Kind::ImplicitType);
        written.map_or(inferred, |ty| self.typed_value(ty, Role::Type))
    }

    /// Binds the names that `node` declares to `value` or its parts.
    pub(super) fn designate(&mut self, node: Syntax<'t>, value: ExprId) {
        match node.kind() {
            Kind::Identifier => self.bind(word(node), value),
            Kind::Declaration => {
                let value = self.declared_value(node, value);
                node.children()
                    .filter(|child| child.role() != Field::Type)
                    .for_each(|name| self.designate(name, value));
            }
            Kind::Designations | Kind::Tuple => {
                for (position, item) in (0..).zip(node.children()) {
                    let part = self.facts.add(Expr::Part(value, position));
                    match item.children().last().filter(|_| node.kind() == Kind::Tuple) {
                        Some(target) if !matches!(target.kind(), Kind::Declaration | Kind::Tuple) => {
                            _ = self.visit(target)
                        }
                        target => self.designate(target.unwrap_or(item), part),
                    }
                }
            }
            _ => {}
        }
    }

    /// Walks a pattern that `subject` is matched against.
    pub(super) fn pattern(&mut self, node: Syntax<'t>, subject: ExprId) -> Option<()> {
        match node.kind() {
            Kind::Declaration => self.designate(node, subject),
            Kind::CombinedPattern => node.children().for_each(|part| _ = self.pattern(part, subject)),
            Kind::ListPattern => {
                let element = self.facts.add(Expr::Protocol(Protocol::Iterate, subject));
                node.children().for_each(|item| _ = self.pattern(item, element));
            }
            Kind::RecursivePattern => {
                let subject = self.facts.operator("?", subject, subject);
                let subject = self.declared_value(node, subject);
                let parts = |kind| node.child(kind).into_iter().flat_map(Syntax::children);
                for (position, part) in (0..).zip(parts(Kind::PositionalPatterns)) {
                    let value = self.facts.add(Expr::Part(subject, position));
                    self.pattern(part.children().last()?, value);
                }
                for part in parts(Kind::PropertyPatterns) {
                    let value = part.first()?.text().split('.').fold(subject, |object, name| {
                        let member = self.facts.member(object, name.trim(), Access::Dot);
                        self.facts.site(Role::Value, member, part.line())
                    });
                    self.pattern(part.children().last()?, value);
                }
                self.designate(node.field(Field::Name)?, subject);
            }
            _ => _ = self.visit(node),
        }
        Some(())
    }

    pub(super) fn switch_expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (subject, mut values) = (self.visit(node.first()?), Exprs::new());
        for arm in node.children().skip(1) {
            let (mark, result) = (self.locals.mark(), arm.children().last()?);
            arm.children().filter(|part| part.end() < result.start()).for_each(|part| _ = self.pattern(part, subject));
            values.push(self.expression(result, wanted));
            self.locals.restore(mark);
        }
        Some(self.facts.common(&values))
    }

    /// Walks `from .. select ..`.
    pub(super) fn query(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut element = ExprId::UNKNOWN;
        for clause in node.children() {
            let mut parts = clause.children().filter(|part| part.role() == Field::None && part.kind() != Kind::Equals);
            match clause.kind() {
                Kind::From => {
                    let source = self.visit(parts.next()?);
                    let item = self.facts.add(Expr::Protocol(Protocol::Iterate, source));
                    let item = self.declared_value(clause, item);
                    self.designate(clause.field(Field::Name)?, item);
                    for part in parts {
                        match part.first().filter(|_| part.kind() == Kind::JoinInto) {
                            Some(name) => self.designate(name, source),
                            None => _ = self.visit(part),
                        }
                    }
                }
                Kind::Let => {
                    let value = self.visit(parts.next()?);
                    self.designate(clause.field(Field::Name)?, value);
                }
                Kind::Select => element = self.visit(parts.next()?),
                Kind::Group => {
                    let (item, key) = (self.visit(parts.next()?), self.visit(parts.next()?));
                    element = self.container("IGrouping", &[key, item]);
                }
                Kind::Identifier => self.designate(clause, element),
                _ => self.visit_children(clause),
            }
        }
        Some(self.container("IEnumerable", &[element]))
    }
}
