//! The calls that declare: `require`, `include`, `attr_reader`, `private` and their like.

use std::mem::replace;

use super::{EXTENDED, Extractor, Kind, ON_LOAD_PATH, PREPENDED, RELATIVE, Side, Syntax};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, Expr, ExprId, Flags, Name, Passing, Role},
};

/// A class that a call makes, as `Struct.new(:a) do .. end` does.
pub(super) struct Made<'t> {
    pub kind: DeclKind,
    pub superclass: Option<Syntax<'t>>,
    pub body: Option<Syntax<'t>>,
}

/// The text of a symbol, or of a string with nothing interpolated.
pub(super) fn literal<'t>(node: Syntax<'t>) -> Option<&'t str> {
    match node.kind() {
        Kind::Symbol => node.text().get(1..),
        Kind::String if node.children().count() == 1 => node.child(Kind::StringContent).map(Syntax::text),
        _ => None,
    }
}

/// The name that a call spells.
pub(super) fn called<'t>(call: Syntax<'t>) -> Option<Syntax<'t>> {
    call.children().find(|child| child.role() == Field::None && child.kind() != Kind::Block)
}

fn literals<'t>(call: Syntax<'t>) -> impl Iterator<Item = (&'t str, u32)> {
    call.items(Field::Arguments).filter_map(|argument| Some((literal(argument)?, argument.line())))
}

impl<'t> Extractor<'t> {
    pub(super) fn made_class(&self, call: Syntax<'t>) -> Option<Made<'t>> {
        let maker = call.field(Field::Object).filter(|_| call.kind() == Kind::Call)?.text().trim_start_matches(':');
        let (kind, superclass) = match (maker, called(call)?.text()) {
            ("Class", "new") => (DeclKind::Class, call.items(Field::Arguments).next()),
            ("Module", "new") => (DeclKind::Interface, None),
            ("Struct", "new") | ("Data", "define") => (DeclKind::Class, Some(call)),
            _ => return None,
        };
        Some(Made { kind, superclass, body: call.child(Kind::Block).and_then(|block| block.field(Field::Body)) })
    }

    /// Declares the readers of a struct.
    pub(super) fn record_fields(&mut self, call: Syntax<'t>) {
        if self.made_class(call).is_some() {
            literals(call).for_each(|(name, line)| self.accessor(name, line, "attr_reader"));
        }
    }

    /// Handles `node`, a call of `name` with no receiver, if it is one that declares something.
    pub(super) fn declaring_call(&mut self, node: Syntax<'t>, name: &str) -> Option<()> {
        if let "require" | "require_relative" | "load" | "autoload" = name {
            let path = self.facts.name(literal(node.items(Field::Arguments).last()?)?);
            let module =
                self.facts.add(Expr::Module(path, if name == "require_relative" { RELATIVE } else { ON_LOAD_PATH }));
            return Some(_ = self.facts.site(Role::Import, module, node.line()));
        }
        if self.body.in_method || self.body.is_detached || self.open.class == DeclId::FILE {
            return None;
        }
        match name {
            "include" | "extend" | "prepend" => self.mix_in(node, name),
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => {
                literals(node).for_each(|(attribute, line)| self.accessor(attribute, line, name));
            }
            "public" | "private" | "protected" | "module_function" | "private_class_method" => {
                self.set_mode(node, name)
            }
            "alias_method" => {
                let (new, old) = literals(node).zip(literals(node).skip(1)).next()?;
                self.forward(node, new, None, old.0);
            }
            "def_delegator" => {
                let mut names = literals(node);
                let (target, old) = (names.next()?, names.next()?);
                self.forward(node, names.next().unwrap_or(old), Some(target.0), old.0);
            }
            "def_delegators" => {
                let target = literals(node).next()?.0;
                literals(node).skip(1).for_each(|method| self.forward(node, method, Some(target), method.0));
            }
            "delegate" => {
                let option = |key| {
                    node.items(Field::Arguments).find(|it| it.field(Field::Name).is_some_and(|it| it.text() == key))
                };
                let target = literal(option("to").filter(|_| option("prefix").is_none())?.field(Field::Value)?)?;
                literals(node).for_each(|method| self.forward(node, method, Some(target), method.0));
            }
            "define_method" => {
                let ((name, line), block) = (literals(node).next()?, node.child(Kind::Block)?);
                let ([start, _, end], side, mark) = (node.lines(node), Some(self.side()), self.locals.mark());
                let method = self.declare_method(name, [start, line, end], side);
                self.method_body(method, (name, side), node.text_before(block.field(Field::Body)), block);
                self.locals.restore(mark);
            }
            // A concern's way to write its `ClassMethods` module.
            "class_methods" => {
                let body = node.child(Kind::Block)?.field(Field::Body)?;
                let modes = (replace(&mut self.open.is_singleton, true), self.open.is_private);
                let first = self.facts.next_decl();
                self.visit(body);
                (first.0..self.facts.next_decl().0).for_each(|decl| self.facts[DeclId(decl)].add_flags(Flags::VIRTUAL));
                (self.open.is_singleton, self.open.is_private) = modes;
            }
            _ => return None,
        }
        Some(())
    }

    fn mix_in(&mut self, node: Syntax<'t>, how: &str) {
        // Of several in one call, the first is searched first.
        for written in Vec::from_iter(node.items(Field::Arguments)).into_iter().rev() {
            let module = if written.kind() == Kind::SelfValue { self.body.this } else { self.constant(written) };
            self.facts.site(Role::Base, module, written.line());
            let name = if how == "extend" || self.open.is_singleton { EXTENDED } else { PREPENDED };
            if name == PREPENDED {
                self.open.bases.push(module);
            }
            if name == EXTENDED || how == "prepend" {
                let mixin = self.facts.import(name.text(), module, written.line());
                self.file(Side::Instance, name, mixin);
            }
        }
    }

    fn accessor(&mut self, name: &str, line: u32, how: &str) {
        let (side, variable, signature) = (self.side(), format!("@{name}"), format!("{how} :{name}"));
        if how != "attr_writer" {
            let (reader, this) = (self.declare_method(name, [line; 3], Some(side)), self.receiver(side));
            self.facts[reader].value = self.facts.member(this, &variable, Access::Dot);
            self.describe(reader, &signature, "");
            let owner = replace(&mut self.facts.owner, reader);
            self.facts.site(Role::Value, self.facts[reader].value, line);
            self.facts.owner = owner;
        }
        if let "attr_writer" | "attr_accessor" = how {
            let (writer, value) =
                (self.declare_method(&format!("{name}="), [line; 3], Some(side)), self.parameter(Passing::empty()));
            self.facts[writer].list = self.facts.list(&[value]);
            self.describe(writer, &signature, "");
        }
    }

    /// Declares a method that hands its arguments on to `old`, of `target` or else of `self`.
    pub(super) fn forward(&mut self, node: Syntax<'t>, (name, line): (&str, u32), target: Option<&str>, old: &str) {
        let side = self.side();
        let (method, mut object) = (self.declare_method(name, [line; 3], Some(side)), self.receiver(side));
        let (owner, any) = (replace(&mut self.facts.owner, method), self.parameter(Passing::VARIADIC));
        self.facts[method].list = self.facts.list(&[any]);
        self.describe(method, node.text().lines().next().unwrap_or_default(), "");
        object = match target {
            Some(variable) if variable.starts_with('@') => self.facts.member(object, variable, Access::Dot),
            Some(reader) => self.send(object, reader, &[], line),
            None => object,
        };
        let all = self.facts.add(Expr::Spread(ExprId::UNKNOWN));
        self.facts[method].value = self.send(object, old, &[all], line);
        self.facts.owner = owner;
    }

    /// `private` and its like, for the methods that follow or for those that are named.
    fn set_mode(&mut self, node: Syntax<'t>, mode: &str) {
        let outer = (self.open.is_private, self.open.shares_methods);
        (self.open.is_private, self.open.shares_methods) = (mode.starts_with("private"), mode == "module_function");
        let Some(arguments) = node.field(Field::Arguments) else { return };
        for argument in arguments.children() {
            let named = literal(argument).map(|name| (name, self.facts.name(name)));
            match named.and_then(|(name, id)| Some((name, *self.open.methods.get(&id)?))) {
                Some((name, method)) if self.open.shares_methods => self.file(Side::Singleton, Name::new(name), method),
                Some((_, method)) => self.facts[method].add_flags_where([(self.open.is_private, Flags::RESTRICTED)]),
                None => _ = self.visit(argument),
            }
        }
        (self.open.is_private, self.open.shares_methods) = outer;
    }
}
