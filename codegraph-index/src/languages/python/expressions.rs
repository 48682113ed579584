//! Expressions.

use super::{Exprs, Extractor, Kind, Syntax, annotations::last_name};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Primitive, Protocol, Role},
};

/// A longer tuple is taken as a sequence.
const MAX_TUPLE: u32 = 12;

/// Whether `node` is a type such as `Optional["Item"]`, though it stands where a value could.
pub(super) fn is_typing_form(node: Syntax<'_>) -> bool {
    const FORMS: [&str; 12] = [
        "Union", "Optional", "Callable", "Type", "Tuple", "List", "Dict", "Set", "Iterable", "Sequence", "Mapping",
        "Literal",
    ];
    node.kind() == Kind::Subscript && FORMS.contains(&last_name(node))
}

fn operator_method(operator: &str) -> &'static str {
    match operator.trim_end_matches('=') {
        "+" => "__add__",
        "-" => "__sub__",
        "*" => "__mul__",
        "/" => "__truediv__",
        "//" => "__floordiv__",
        "%" => "__mod__",
        "**" => "__pow__",
        "@" => "__matmul__",
        "&" => "__and__",
        "|" => "__or__",
        "^" => "__xor__",
        "<<" => "__lshift__",
        _ => "__rshift__",
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn visit_children(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.expression(child));
    }

    pub(super) fn name(&mut self, text: &str) -> ExprId {
        let name = self.facts.name(text);
        self.locals.get(name).unwrap_or_else(|| self.facts.lookup(name))
    }

    /// A name or attribute, with no site of its own.
    pub(super) fn reference(&mut self, node: Syntax<'t>) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            (Kind::Identifier, _) => self.name(node.text()),
            (Kind::Attribute | Kind::DottedName, Some(object)) => {
                let object = self.expression(object);
                parts.fold(object, |object, name| self.facts.member(object, name.text(), Access::Dot))
            }
            (Kind::Attribute, None) => ExprId::UNKNOWN,
            _ => self.expression(node),
        }
    }

    pub(super) fn expression(&mut self, node: Syntax<'t>) -> ExprId {
        self.try_expression(node).unwrap_or_default()
    }

    fn try_expression(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut parts = node.children();
        Some(match node.kind() {
            Kind::Identifier | Kind::Attribute => {
                let value = self.reference(node);
                if node.kind() == Kind::Attribute || matches!(self.facts.expr(value), Expr::Name(..) | Expr::Decl(_)) {
                    self.facts.site(Role::Value, value, parts.last().unwrap_or(node).line());
                }
                self.current(value)
            }
            Kind::Call => self.call(parts.next()?, parts.next()?)?,
            Kind::Assignment | Kind::NamedExpression => self.assignment(node)?,
            Kind::Binary | Kind::AugmentedAssignment => {
                let (left, right) = (parts.next()?, parts.next()?);
                let (first, second) = (self.expression(left), self.expression(right));
                self.facts.operator(operator_method(left.text_until(right)), first, second)
            }
            Kind::Subscript if is_typing_form(node) => self.annotation(node, Role::Type),
            Kind::Subscript => {
                let object = self.expression(parts.next()?);
                let indices: Exprs = parts.map(|index| self.expression(index)).collect();
                let index = if let [only] = indices[..] { only } else { self.facts.container("tuple", &indices) };
                self.facts.add(Expr::Index(object, index))
            }
            Kind::Wrapper => {
                let value = self.expression(parts.next()?);
                // A negative index is no position.
                if node.text().starts_with('-') { self.facts.add(Expr::Local(value)) } else { value }
            }
            Kind::Await => {
                let value = self.expression(parts.next()?);
                self.facts.add(Expr::Protocol(Protocol::Await, value))
            }
            Kind::Boolean => {
                let (left, right) = (parts.next()?, parts.next()?);
                let (first, is_and) = (self.expression(left), left.text_until(right) == "and");
                let second = self.assuming(left, is_and, right);
                if is_and { second } else { self.facts.either(&[first, second]) }
            }
            Kind::Conditional => {
                let (then, condition, otherwise) = (parts.next()?, parts.next()?, parts.next()?);
                self.expression(condition);
                let values = [self.assuming(condition, true, then), self.assuming(condition, false, otherwise)];
                self.facts.either(&values)
            }
            Kind::Keyword => {
                let (name, value) = (self.facts.name(parts.next()?.text()), self.expression(parts.next()?));
                self.facts.add(Expr::Keyword(name, value))
            }
            Kind::ListSplat | Kind::DictionarySplat => {
                let value = self.expression(parts.next()?);
                self.facts.add(Expr::Spread(value))
            }
            Kind::Lambda => self.lambda(node, ExprId::UNKNOWN),
            Kind::Yield => {
                let mut value = parts.next().map_or(ExprId::UNKNOWN, |value| self.expression(value));
                if node.text_before(node.first()).contains("from") {
                    value = self.facts.add(Expr::Protocol(Protocol::Iterate, value));
                }
                self.body.yielded.push(value);
                ExprId::UNKNOWN
            }
            Kind::Tuple | Kind::List | Kind::Set | Kind::Dictionary => self.display(node),
            Kind::ListComprehension => self.comprehension(node, "list")?,
            Kind::SetComprehension => self.comprehension(node, "set")?,
            Kind::DictionaryComprehension => self.comprehension(node, "dict")?,
            Kind::Generator => self.comprehension(node, "Generator")?,
            Kind::Integer => self.facts.add(Expr::Integer(node.text().parse().unwrap_or(MAX_TUPLE).min(MAX_TUPLE))),
            Kind::None => self.facts.literal(Primitive::Null),
            Kind::Float => self.facts.literal(Primitive::Double),
            // Only broken code has statements here.
            Kind::Class | Kind::Function | Kind::Decorated | Kind::Block => return self.statement(node).and(None),
            kind => {
                self.visit_children(node);
                match kind {
                    Kind::String => {
                        self.facts.container(if node.text().starts_with(['b', 'B']) { "bytes" } else { "str" }, &[])
                    }
                    Kind::Slice => self.facts.container("slice", &[]),
                    Kind::Bool | Kind::Not | Kind::Comparison => self.facts.literal(Primitive::Bool),
                    _ => return None,
                }
            }
        })
    }

    fn call(&mut self, function: Syntax<'t>, list: Syntax<'t>) -> Option<ExprId> {
        let is_list = list.kind() == Kind::ArgumentList;
        let written = || list.children().filter(move |_| is_list).chain((!is_list).then_some(list));
        match function.text() {
            "super" => return Some(self.facts.add(Expr::Super(self.body.class?))),
            "cast" | "typing.cast" | "t.cast" if written().count() == 2 && written().next()?.kind() != Kind::Call => {
                let ty = self.annotation(written().next()?, Role::Type);
                self.expression(written().last()?);
                return Some(self.facts.instance(ty));
            }
            _ => {}
        }
        let callee = self.reference(function);
        let callee = self.current(callee);
        let value_of = |argument: Syntax<'t>| {
            argument.field(Field::Value).filter(|_| argument.kind() == Kind::Keyword).unwrap_or(argument)
        };
        let lambda = written().enumerate().find(|&(_, argument)| value_of(argument).kind() == Kind::Lambda);
        let mut arguments: Exprs = (written().enumerate())
            .map(|(position, argument)| match lambda {
                Some((lambda, _)) if lambda == position => self.passed_as(argument, ExprId::UNKNOWN),
                _ => self.expression(argument),
            })
            .collect();
        if let Some((position, argument)) = lambda {
            let wanted = self.facts.expected(|list| Expr::Call(callee, list), &arguments, position);
            let value = self.lambda(value_of(argument), wanted);
            arguments[position] = self.passed_as(argument, value);
        }
        if let (&[value], "type") = (&arguments[..], function.text()) {
            return Some(self.facts.add(Expr::TypeOf(value)));
        }
        let name = if function.kind() == Kind::Attribute { function.children().last()? } else { function };
        Some(self.facts.call(callee, &arguments, name.line()))
    }

    /// `value`, under the keyword of `argument` if that has one.
    fn passed_as(&mut self, argument: Syntax<'t>, value: ExprId) -> ExprId {
        argument.field(Field::Name).map_or(value, |keyword| {
            let keyword = self.facts.name(keyword.text());
            self.facts.add(Expr::Keyword(keyword, value))
        })
    }

    fn lambda(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let (mark, mut arity) = (self.locals.mark(), 0);
        for parameter in node.items(Field::Parameters) {
            let ((name, _, _), value) =
                (self.parameter(parameter), self.facts.add(Expr::LambdaParameter(wanted, arity)));
            self.locals.bind(name, value);
            arity += 1;
        }
        let result = node.field(Field::Body).map_or(ExprId::UNKNOWN, |body| self.expression(body));
        self.locals.restore(mark);
        self.facts.add(Expr::Lambda(arity, result))
    }

    /// A tuple, list, set or dict that is written out.
    fn display(&mut self, node: Syntax<'t>) -> ExprId {
        let (mut keys, mut values, mut is_spread) = (Exprs::new(), Exprs::new(), false);
        for item in node.children() {
            match item.kind() {
                Kind::Pair => {
                    keys.extend(item.first().map(|key| self.expression(key)));
                    values.extend(item.field(Field::Value).map(|value| self.expression(value)));
                }
                Kind::ListSplat | Kind::DictionarySplat => {
                    let spread = self.expression(item);
                    let element = if item.kind() == Kind::ListSplat {
                        Expr::Protocol(Protocol::Iterate, spread)
                    } else {
                        Expr::Index(spread, ExprId::UNKNOWN)
                    };
                    values.push(self.facts.add(element));
                    is_spread = true;
                }
                _ => values.push(self.expression(item)),
            }
        }
        if node.kind() == Kind::Tuple && !is_spread && values.len() <= MAX_TUPLE as usize {
            return self.facts.container("tuple", &values);
        }
        let (key, value) = (self.facts.either(&keys), self.facts.either(&values));
        match node.kind() {
            Kind::Dictionary => self.facts.container("dict", &[key, value]),
            Kind::Set => self.facts.container("set", &[value]),
            Kind::List => self.facts.container("list", &[value]),
            _ => self.facts.container("Sequence", &[value]),
        }
    }

    fn comprehension(&mut self, node: Syntax<'t>, class: &str) -> Option<ExprId> {
        let (body, mark, narrowed) = (node.field(Field::Body)?, self.locals.mark(), self.narrowed.clone());
        for clause in node.children() {
            if let (Kind::ForIn, Some(target), Some(source)) =
                (clause.kind(), clause.field(Field::Left), clause.field(Field::Right))
            {
                let source = self.expression(source);
                let element = self.facts.add(Expr::Protocol(Protocol::Iterate, source));
                self.assign(target, element, None, clause);
            } else if let (Kind::IfClause, Some(condition)) = (clause.kind(), clause.first()) {
                self.expression(condition);
                self.assume(condition, true);
            }
        }
        let contents: Exprs = match body.kind() {
            Kind::Pair => body.children().map(|part| self.expression(part)).collect(),
            _ => [self.expression(body)].into_iter().collect(),
        };
        self.locals.restore(mark);
        self.narrowed = narrowed;
        Some(self.facts.container(class, &contents))
    }
}
