//! Statements and expressions.

use super::{Extractor, Kind, Syntax, declarations::Exprs};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, ListId, Primitive, Protocol, Role},
};

/// The arity of a reference to a constructor.
pub(super) const ANY_ARITY: u32 = u32::MAX;

fn lambda_parameters(lambda: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let written = lambda.field(Field::Parameters);
    written
        .filter(|only| only.kind() == Kind::Identifier)
        .into_iter()
        .chain(written.into_iter().flat_map(Syntax::children))
}

impl<'t> Extractor<'t> {
    pub(super) fn bind(&mut self, name: Syntax<'t>, value: ExprId) {
        let name = self.facts.name(name.text());
        self.locals.bind(name, value);
    }

    pub(super) fn visit_children(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.visit(child));
    }

    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node, ExprId::UNKNOWN)
    }

    fn visit_field(&mut self, node: Syntax<'t>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.visit(child))
    }

    /// Walks any node. `wanted` is a value of the type that its place calls for, which a lambda needs.
    pub(super) fn expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        self.try_expression(node, wanted).unwrap_or_default()
    }

    fn try_expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let has_suffix = |letters: [char; 2]| node.text().ends_with(letters);
        Some(match node.kind() {
            Kind::Identifier => {
                let name = self.facts.name(node.text());
                self.locals.get(name).unwrap_or_else(|| {
                    let found = self.facts.lookup(name);
                    self.facts.site(Role::Value, found, node.line())
                })
            }
            Kind::This => self.facts.add(Expr::This(self.class?)),
            Kind::Super => self.facts.add(Expr::Super(self.class?)),
            Kind::FieldAccess => {
                let (object, field) = (self.visit_field(node, Field::Object), node.field(Field::Name)?);
                if field.kind() == Kind::This {
                    return Some(self.facts.add(Expr::Outer(object)));
                }
                let member = self.facts.member(object, field.text(), Access::Dot);
                self.facts.site(Role::Value, member, field.line())
            }
            Kind::Call => self.method_call(node)?,
            Kind::New => self.creation(node)?,
            Kind::ConstructorCall => {
                let is_own = node.field(Field::Function)?.kind() == Kind::This;
                let ty = if is_own { self.facts.add(Expr::Decl(self.class?)) } else { self.superclass };
                self.call(node, node.line(), |list| Expr::Construct(ty, list))
            }
            Kind::NewArray => {
                let written = node.field(Field::Type)?;
                node.children().filter(|child| child.role() != Field::Type).for_each(|child| _ = self.visit(child));
                self.typed_value(written, node, Role::Type)
            }
            Kind::ArrayAccess => {
                let mut parts = node.children();
                let (array, _) = (self.visit(parts.next()?), self.visit(parts.next()?));
                self.facts.add(Expr::Protocol(Protocol::Iterate, array))
            }
            Kind::Lambda => self.lambda(node, wanted)?,
            Kind::MethodReference => self.method_reference(node)?,
            Kind::Cast => {
                let value = self.typed_value(node.field(Field::Type)?, node, Role::Type);
                self.expression(node.field(Field::Value)?, value);
                value
            }
            Kind::InstanceOf => {
                self.visit_field(node, Field::Left);
                match node.field(Field::Right) {
                    Some(written) => self.declare_local(written, node),
                    None => self.visit(node.children().last()?),
                };
                self.facts.literal(Primitive::Bool)
            }
            Kind::Assignment => {
                let left = self.visit_field(node, Field::Left);
                self.expression(node.field(Field::Right)?, left);
                left
            }
            Kind::Binary => {
                let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
                let (first, second) = (self.visit(left), self.visit(right));
                match left.text_until(right) {
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.facts.literal(Primitive::Bool),
                    "<<" | ">>" | ">>>" => self.facts.operator("<<", first, first),
                    operator => self.facts.operator(operator, first, second),
                }
            }
            Kind::Ternary => {
                self.visit_field(node, Field::Condition);
                let (first, second) = (node.field(Field::Consequence)?, node.field(Field::Alternative)?);
                let values = (self.expression(first, wanted), self.expression(second, wanted));
                self.facts.operator("?", values.0, values.1)
            }
            Kind::SameType => self.expression(node.first()?, wanted),
            Kind::ClassLiteral => {
                let (ty, class) = (self.written_type(node.first()?, Role::Type), self.facts.builtin("Class"));
                let applied = self.facts.apply(class, &[ty]);
                self.facts.instance(applied)
            }
            Kind::String => self.facts.container("String", &[]),
            Kind::Integer => self.facts.literal(if has_suffix(['l', 'L']) { Primitive::Long } else { Primitive::Int }),
            Kind::Float => {
                self.facts.literal(if has_suffix(['f', 'F']) { Primitive::Float } else { Primitive::Double })
            }
            Kind::Boolean => self.facts.literal(Primitive::Bool),
            Kind::Character => self.facts.literal(Primitive::Char),
            Kind::Null => self.facts.literal(Primitive::Null),
            _ => return self.statement(node).and(None),
        })
    }

    pub(super) fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Package => self.package(node)?,
            Kind::Import => self.import(node)?,
            Kind::Class | Kind::Record | Kind::Interface | Kind::Enum => self.class(node)?,
            Kind::Method => self.stray_method(node)?,
            Kind::ModuleInfo | Kind::Jump => {}
            Kind::Labeled | Kind::AnnotationPair => _ = self.visit(node.children().last()?),
            Kind::Annotation => {
                self.written_type(node.field(Field::Name)?, Role::Type);
                self.visit_field(node, Field::Arguments);
            }
            Kind::TypeIdentifier | Kind::ScopedName | Kind::GenericType | Kind::ArrayType => {
                _ = self.written_type(node, Role::Type)
            }
            Kind::Scope => {
                let mark = self.locals.mark();
                self.visit_children(node);
                self.locals.restore(mark);
            }
            Kind::LocalVariables => {
                let written = node.field(Field::Type)?;
                node.fields(Field::Declarator).for_each(|declarator| _ = self.declare_local(written, declarator));
            }
            Kind::Resource if let Some(written) = node.field(Field::Type) => _ = self.declare_local(written, node),
            Kind::CatchParameter => {
                let types = node.child(Kind::CatchType)?;
                self.visit_children(types);
                self.declare_local(types.first()?, node);
            }
            Kind::TypePattern => {
                let value = self.typed_value(node.first()?, node, Role::Type);
                self.bind(node.child(Kind::Identifier)?, value);
            }
            Kind::RecordPattern => {
                self.written_type(node.first()?, Role::Type);
                node.children().skip(1).for_each(|components| _ = self.visit(components));
            }
            Kind::ForEach => {
                let (written, source, mark) =
                    (node.field(Field::Type)?, self.visit_field(node, Field::Value), self.locals.mark());
                let element = match written.text() {
                    "var" => self.facts.add(Expr::Protocol(Protocol::Iterate, source)),
                    _ => self.typed_value(written, node, Role::Type),
                };
                self.bind(node.field(Field::Name)?, element);
                self.visit_field(node, Field::Body);
                self.locals.restore(mark);
            }
            Kind::Switch => {
                let subject = self.visit_field(node, Field::Condition);
                let outer = std::mem::replace(&mut self.switched, subject);
                self.visit_field(node, Field::Body);
                self.switched = outer;
            }
            Kind::SwitchLabel => {
                for label in node.children() {
                    if label.kind() == Kind::Identifier {
                        let constant = self.facts.member(self.switched, label.text(), Access::Dot);
                        self.facts.site(Role::Value, constant, label.line());
                    }
                    self.visit(label);
                }
            }
            Kind::Return => {
                let value = self.expression(node.first()?, self.returns.wanted);
                self.returns.first.get_or_insert(value);
            }
            _ => self.visit_children(node),
        }
        Some(())
    }

    /// Binds the name in `declarator` to a value of the type `written`, and walks its initial value.
    fn declare_local(&mut self, written: Syntax<'t>, declarator: Syntax<'t>) -> ExprId {
        let (name, initial) = (declarator.field(Field::Name), declarator.field(Field::Value));
        let value = if written.text() == "var" {
            let initial = self.visit_field(declarator, Field::Value);
            self.facts.add(Expr::Local(initial))
        } else {
            let value = self.typed_value(written, declarator, Role::Type);
            initial.map(|initial| self.expression(initial, value));
            value
        };
        name.inspect(|&name| self.bind(name, value));
        value
    }

    fn method_call(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let name = node.field(Field::Name)?;
        let callee = match node.field(Field::Object) {
            Some(object) => {
                let object = self.visit(object);
                self.facts.member(object, name.text(), Access::Dot)
            }
            None => {
                let name = self.facts.name(name.text());
                self.facts.lookup(name)
            }
        };
        let callee = self.with_type_arguments(callee, node, Role::Type);
        Some(self.call(node, name.line(), |list| Expr::Call(callee, list)))
    }

    fn creation(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let written = node.field(Field::Type)?;
        let name = if written.kind() == Kind::GenericType { written.first()? } else { written };
        let ty = match node.first().filter(|outer| outer.kind() != Kind::NewKeyword) {
            Some(outer) => {
                let outer = self.visit(outer);
                let outer = self.facts.add(Expr::TypeOf(outer));
                self.facts.member(outer, name.text(), Access::Dot)
            }
            None => self.type_name(name, Role::Type),
        };
        let ty = self.with_type_arguments(ty, written, Role::Type);
        let simple = name.children().last().unwrap_or(name);
        let created = self.call(node, simple.line(), |list| Expr::Construct(ty, list));
        let Some(body) = node.child(Kind::ClassBody) else { return Some(created) };
        let class = self.anonymous_class(ty, simple.text(), node, body);
        Some(self.facts.instance(class))
    }

    /// Walks the arguments of `node`, and adds the call that `make` gives for them.
    pub(super) fn call(&mut self, node: Syntax<'t>, line: u32, make: impl Fn(ListId) -> Expr) -> ExprId {
        let mut arguments: Exprs = (node.items(Field::Arguments))
            .map(|argument| match argument.kind() {
                Kind::Lambda => {
                    self.facts.add(Expr::Lambda(lambda_parameters(argument).count() as u32, ExprId::UNKNOWN))
                }
                _ => self.visit(argument),
            })
            .collect();
        let lambdas = node.items(Field::Arguments).enumerate().filter(|(_, argument)| argument.kind() == Kind::Lambda);
        for (position, lambda) in lambdas {
            let wanted = self.facts.expected(&make, &arguments, position);
            arguments[position] = self.expression(lambda, wanted);
        }
        let arguments = self.facts.list(&arguments);
        let call = self.facts.add(make(arguments));
        self.facts.site(Role::Call, call, line)
    }

    fn lambda(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (body, mark, mut arity) = (node.field(Field::Body)?, self.locals.mark(), 0);
        for parameter in lambda_parameters(node) {
            if parameter.kind() == Kind::Identifier {
                let value = self.facts.add(Expr::LambdaParameter(wanted, arity));
                self.bind(parameter, value);
            }
            arity += 1;
        }
        self.parameters(lambda_parameters(node), Role::Type);
        let outer = std::mem::take(&mut self.returns);
        let value = self.visit(body);
        let result = std::mem::replace(&mut self.returns, outer).first.unwrap_or(value);
        self.locals.restore(mark);
        Some(self.facts.add(Expr::Lambda(arity, result)))
    }

    fn method_reference(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (left, name) = (node.first()?, node.children().last()?);
        let object = match left.kind() {
            Kind::TypeIdentifier | Kind::ScopedName | Kind::GenericType | Kind::ArrayType => {
                self.written_type(left, Role::Type)
            }
            _ => self.visit(left),
        };
        if name.kind() == Kind::NewKeyword {
            let created = self.facts.instance(object);
            return Some(self.facts.add(Expr::Lambda(ANY_ARITY, created)));
        }
        let member = self.facts.member(object, name.text(), Access::Dot);
        let method = self.facts.add(Expr::Method(member));
        Some(self.facts.site(Role::Value, method, name.line()))
    }
}
