//! Calls, and what `self` is in their blocks.

use super::{
    Exprs, Extractor, Kind, Side, Syntax,
    macros::{called, literal},
};
use crate::{
    extract::Field,
    facts::{Access, DeclId, Expr, ExprId, Role},
};

impl<'t> Extractor<'t> {
    /// Adds a call of the method `name` of `object`.
    pub(super) fn send(&mut self, object: ExprId, name: &str, arguments: &[ExprId], line: u32) -> ExprId {
        if name == "class" && arguments.is_empty() {
            return self.facts.add(Expr::TypeOf(object));
        }
        let callee = self.facts.member(object, name, Access::Dot);
        self.facts.call(callee, arguments, line)
    }

    /// Adds the call that an operator or an index makes.
    pub(super) fn send_operator(&mut self, object: ExprId, name: &str, arguments: &[ExprId], line: u32) -> ExprId {
        if object == ExprId::UNKNOWN {
            return object;
        }
        let (callee, arguments) = (self.facts.member(object, name, Access::Dot), self.facts.list(arguments));
        let call = self.facts.add(Expr::Call(callee, arguments));
        self.facts.site(Role::UnwrittenCall, call, line)
    }

    /// `super`. With no list of arguments, it hands on those of its method.
    pub(super) fn call_parent(&mut self, arguments: Option<&[ExprId]>, line: u32) -> ExprId {
        let all = [self.facts.add(Expr::Spread(ExprId::UNKNOWN))];
        self.facts.call(self.body.parent_method, arguments.unwrap_or(&all), line)
    }

    pub(super) fn call(&mut self, node: Syntax<'t>) -> ExprId {
        let (receiver, written) = (node.field(Field::Object), called(node));
        let (mut name, line) = written.map_or(("call", node.line()), |name| (name.text(), name.line()));
        if receiver.is_none() && self.declaring_call(node, name).is_some() {
            return ExprId::UNKNOWN;
        }
        let object = receiver.map_or(self.body.this, |receiver| self.visit(receiver));
        let mut arguments = self.arguments(node.items(Field::Arguments));
        let first = node.items(Field::Arguments).next();
        match (name, first.and_then(literal)) {
            ("send" | "__send__" | "public_send" | "try", Some(sent)) => (name, _) = (sent, arguments.remove(0)),
            ("method", Some(named)) => self.mention(object, named, line),
            _ if receiver.is_none() && !self.body.in_method && self.open.class != DeclId::FILE => self.callbacks(node),
            _ => {}
        }
        let result = match written {
            Some(written) if written.kind() == Kind::Super => {
                self.call_parent(node.field(Field::Arguments).map(|_| &arguments[..]), line)
            }
            _ => self.send(object, name, &arguments, line),
        };
        if let Some(block) = node.child(Kind::Block) {
            self.block_of(node, block, (object, name), &arguments);
        }
        if let ("raise" | "fail", None, Some(Kind::Constant | Kind::ScopeResolution)) =
            (name, receiver, first.map(Syntax::kind))
        {
            // `raise Error, message` calls `Error.new(message)`.
            self.send_operator(arguments[0], "new", arguments.get(1..2).unwrap_or_default(), line);
        }
        result
    }

    /// Keywords count as one argument, and a block as none.
    pub(super) fn arguments(&mut self, written: impl Iterator<Item = Syntax<'t>>) -> Exprs {
        let (mut arguments, mut has_keywords) = (Exprs::new(), false);
        for argument in written {
            let value = self.visit(argument);
            match argument.kind() {
                Kind::Pair => has_keywords = true,
                Kind::Splat => arguments.push(self.facts.add(Expr::Spread(value))),
                Kind::BlockArgument if let Some(name) = argument.first().and_then(literal) => {
                    self.send(ExprId::UNKNOWN, name, &[], argument.line());
                }
                Kind::BlockArgument | Kind::HeredocBody => {}
                _ => arguments.push(value),
            }
        }
        arguments.extend(has_keywords.then_some(ExprId::UNKNOWN));
        arguments
    }

    fn mention(&mut self, object: ExprId, method: &str, line: u32) {
        let member = self.facts.member(object, method, Access::Dot);
        self.facts.site(Role::Value, member, line);
    }

    /// In a class's body, a symbol often names a method to be run later, as in `before_save :check, if: :new?`.
    fn callbacks(&mut self, call: Syntax<'t>) {
        let values = call.items(Field::Arguments).map(|argument| argument.field(Field::Value).unwrap_or(argument));
        for symbol in values.filter(|value| value.kind() == Kind::Symbol) {
            let this = self.receiver(self.side());
            self.mention(this, literal(symbol).unwrap_or_default(), symbol.line());
        }
    }

    fn block_of(&mut self, call: Syntax<'t>, block: Syntax<'t>, (object, name): (ExprId, &str), arguments: &[ExprId]) {
        let outer = (self.body.this, self.body.is_detached);
        let (mut given, mark) = (ExprId::UNKNOWN, self.locals.mark());
        match name {
            "instance_eval" | "instance_exec" | "class_eval" | "class_exec" | "module_eval" | "module_exec" => {
                (self.body.this, self.body.is_detached) = (object, true);
            }
            _ if matches!(name, "define_method" | "define_singleton_method" | "refine")
                || self.made_class(call).is_some() =>
            {
                (self.body.this, self.body.is_detached) = (ExprId::UNKNOWN, true);
            }
            "tap" | "then" | "yield_self" => given = object,
            "describe"
                if let Some(Expr::Name(..) | Expr::Member(..)) = arguments.first().map(|&it| self.facts.expr(it)) =>
            {
                let described = self.facts.name("described_class");
                self.locals.bind(described, arguments[0]);
                self.body.is_detached = true;
            }
            _ if self.body.in_method => {}
            _ if self.open.class == DeclId::FILE => self.body.is_detached = true,
            _ if call.field(Field::Object).is_none() => self.loosen_self(),
            _ => {}
        }
        let value = self.block(block, given);
        (self.body.this, self.body.is_detached) = outer;
        match (name, call.items(Field::Arguments).next().and_then(literal)) {
            ("describe", _) => self.locals.restore(mark),
            // The examples that follow read these as they would a local.
            ("let" | "let!" | "subject", defined) if !self.body.in_method && call.field(Field::Object).is_none() => {
                let (defined, value) = (self.facts.name(defined.unwrap_or(name)), self.facts.add(Expr::Local(value)));
                self.locals.bind(defined, value);
            }
            _ => {}
        }
    }

    /// A block that a class's body hands to a macro may run on the class or on an instance. `Const` stands for that.
    fn loosen_self(&mut self) {
        if !self.body.is_detached {
            let class = self.receiver(Side::Singleton);
            let either = self.facts.add(Expr::Const(class));
            self.body.this = self.facts.instance(either);
        }
    }

    /// `-> {}`
    pub(super) fn lambda(&mut self, node: Syntax<'t>) {
        let (this, returned) = (self.body.this, std::mem::take(&mut self.body.returned));
        if !self.body.in_method && self.open.class != DeclId::FILE {
            self.loosen_self();
        }
        self.block(node, ExprId::UNKNOWN);
        (self.body.this, self.body.returned) = (this, returned);
    }

    /// Walks a block whose first parameter is `given`, and returns its value.
    fn block(&mut self, block: Syntax<'t>, given: ExprId) -> ExprId {
        let mark = self.locals.mark();
        self.parameters(block);
        if let Some(first) = block.items(Field::Parameters).next().filter(|it| it.kind() == Kind::Identifier) {
            let (name, value) = (self.facts.name(first.text()), self.facts.add(Expr::Local(given)));
            self.locals.bind(name, value);
        }
        let own = self.locals.since(mark);
        let body = block
            .field(Field::Body)
            .map(|body| if body.kind() == Kind::Block { body.field(Field::Body) } else { Some(body) });
        let value = body.flatten().map(|body| self.visit(body));
        for (name, value) in self.locals.take(mark) {
            if self.locals.get(name).is_some() && own.binary_search_by_key(&name, |it| it.0).is_err() {
                self.merge(name, value);
            }
        }
        value.unwrap_or_default()
    }
}
