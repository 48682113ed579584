//! Statements.

use super::{Extractor, Kind, Syntax, narrowing::leaves};
use crate::{
    extract::Field,
    facts::{DeclId, DeclKind, Expr, ExprId, Flags, Protocol, Role},
};

impl<'t> Extractor<'t> {
    pub(super) fn statements(&mut self, block: Syntax<'t>) {
        block.children().for_each(|statement| _ = self.visit(statement));
    }

    /// Runs `walk` in a block of its own.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, early) = (self.locals.mark(), self.early.len());
        self.early.push(None);
        let result = walk(self);
        self.locals.restore(mark);
        self.early.truncate(early);
        result
    }

    /// Declares `node`, which is the statement `whole` or is exported by it. Nothing if it is no declaration.
    pub(super) fn declaration(&mut self, whole: Syntax<'t>, node: Syntax<'t>) -> Option<()> {
        let name = node.field(Field::Name);
        match (node.kind(), name) {
            (Kind::Variables, _) => self.variables(whole, node),
            (Kind::FunctionDeclaration | Kind::ClassDeclaration, Some(name)) => {
                _ = self.definition(whole, node, name, ExprId::UNKNOWN)
            }
            (Kind::Interface, _) => _ = self.class(whole, node, name),
            (Kind::Enum, _) => _ = self.enumeration(whole, node),
            (Kind::TypeAlias, Some(name)) => {
                let value = node.field(Field::Value)?;
                let signature = node
                    .text_before(Some(value).filter(|value| value.text().len() > 120))
                    .trim_end_matches([' ', '=', ';']);
                let (owner, alias) = (self.facts.owner, self.declare(DeclKind::Alias, whole, name, signature, ""));
                self.facts.owner = alias;
                self.scoped(|this| {
                    let generics = this.type_parameters(node);
                    (this.facts[alias].generics, this.facts[alias].value) =
                        (this.facts.list(&generics), this.written_type(value, Role::Type));
                });
                self.facts.owner = owner;
            }
            (Kind::Namespace, Some(name)) => {
                let (saved, body) = ((self.facts.owner, self.facts.scope), node.field(Field::Body));
                let namespace = self.declare(DeclKind::Namespace, whole, name, node.text_before(body), "");
                self.facts[namespace].add_flags(if name.kind() == Kind::String {
                    Flags::HIDDEN
                } else {
                    Flags::empty()
                });
                (self.facts.owner, self.facts.scope) = (namespace, namespace);
                body.inspect(|&body| self.statements(body));
                (self.facts.owner, self.facts.scope) = saved;
            }
            (Kind::Ambient, _) => {
                let first = self.facts.next_decl();
                for inner in node.children() {
                    self.declaration(whole, inner).unwrap_or_else(|| self.statements(inner));
                }
                // What is only announced here belongs to, or adds to, something that others use.
                for decl in (first.0..self.facts.next_decl().0).map(DeclId) {
                    self.facts[decl].flags = self.facts[decl].flags.difference(Flags::RESTRICTED);
                }
            }
            (Kind::ImportAlias, _) => {
                let target = self.written_type(node.children().last()?, Role::Type);
                self.facts.import(node.first()?.text(), target, node.line());
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Import => self.import(node)?,
            Kind::Export => self.export(node)?,
            Kind::Ignored => {}
            Kind::Block => self.scoped(|this| {
                this.hoist(node);
                this.statements(node);
            }),
            Kind::If => {
                let (condition, then) = (node.field(Field::Condition)?, node.field(Field::Consequence)?);
                self.visit(condition);
                self.assuming(condition, true, then, ExprId::UNKNOWN);
                node.field(Field::Alternative)
                    .map(|otherwise| self.assuming(condition, false, otherwise, ExprId::UNKNOWN));
                if leaves(then) && !self.is_top_level() {
                    self.assume(condition, false);
                }
            }
            Kind::Switch => {
                let (tested, body) = (node.field(Field::Value)?, node.field(Field::Body)?);
                self.visit(tested);
                self.scoped(|this| this.cases(tested, body));
            }
            Kind::ForIn => self.scoped(|this| {
                let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
                let source = this.visit(right);
                let element = if left.text_until(right) == "of" {
                    this.element_of(source)
                } else {
                    this.facts.container("String", &[])
                };
                let element = if node.text().starts_with("for await") {
                    this.facts.add(Expr::Protocol(Protocol::Await, element))
                } else {
                    element
                };
                this.pattern(left, element, None);
                node.field(Field::Body).map(|body| _ = this.visit(body))
            })?,
            Kind::Catch => self.scoped(|this| {
                node.field(Field::Parameters).inspect(|&error| this.pattern(error, ExprId::UNKNOWN, None));
                node.field(Field::Body).map(|body| _ = this.visit(body))
            })?,
            Kind::Return => self.returns(node.first()?),
            Kind::Decorator if node.first()?.kind() != Kind::Call => {
                let decorator = self.reference(node.first()?);
                self.facts.call(decorator, &[ExprId::UNKNOWN], node.line());
            }
            _ => self.declaration(node, node).unwrap_or_else(|| self.statements(node)),
        }
        Some(())
    }
}
