//! Classes, interfaces, enums, object literals, and the classes that prototypes make.

use super::{
    Body, Exprs, Extractor, Kind, Syntax,
    declarations::{bare, key_text},
};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, Expr, ExprId, Flags, Role},
};

/// An object literal with more members than this is data, and only its functions are kept.
const MAX_DATA_MEMBERS: usize = 128;

/// A top-level name that functions are assigned to as members.
#[derive(Clone, Copy, Default)]
pub(super) struct Holder {
    has_prototype: bool,
    class: Option<DeclId>,
}

/// The `A`, whether there is a `.prototype`, and the `b` of `A.prototype.b` or `A.b`.
fn held_member(left: Syntax<'_>) -> Option<(&str, bool, Syntax<'_>)> {
    let (object, key) = (left.first().filter(|_| left.kind() == Kind::Member)?, left.field(Field::Name)?);
    match object.text().strip_suffix(".prototype") {
        Some(holder) => Some((holder, true, key)),
        None => (object.kind() == Kind::Name).then(|| (object.text(), key.text() == "prototype", key)),
    }
}

pub(super) fn has_functions(object: Syntax<'_>) -> bool {
    let is_function = |member: Syntax<'_>| {
        member.kind() == Kind::Method || member.field(Field::Value).is_some_and(|it| bare(it).kind() == Kind::Function)
    };
    object.kind() == Kind::Object && object.children().any(is_function)
}

impl<'t> Extractor<'t> {
    /// Runs `work` with `class` as the owner and as what `this` belongs to.
    fn inside<T>(&mut self, class: DeclId, work: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Body { receiver: self.facts.add(Expr::This(class)), class: Some(class), ..Body::default() };
        let (owner, body, mark) = (
            std::mem::replace(&mut self.facts.owner, class),
            std::mem::replace(&mut self.body, inner),
            self.locals.mark(),
        );
        let result = work(self);
        (self.facts.owner, self.body) = (owner, body);
        self.locals.restore(mark);
        result
    }

    pub(super) fn anonymous(&mut self, kind: DeclKind, node: Syntax<'t>, bases: &[ExprId]) -> DeclId {
        let class = self.facts.declare(kind, "", node.lines(node));
        (self.facts[class].flags, self.facts[class].list) = (Flags::NO_NODE | Flags::HIDDEN, self.facts.list(bases));
        class
    }

    /// A class or interface.
    pub(super) fn class(&mut self, whole: Syntax<'t>, node: Syntax<'t>, name: Option<Syntax<'t>>) -> DeclId {
        let (body, kind) = (
            node.field(Field::Body),
            if node.kind() == Kind::Interface { DeclKind::Interface } else { DeclKind::Class },
        );
        let start =
            node.children().filter(|part| part.kind() == Kind::Decorator).last().map_or(node.start(), Syntax::end);
        let class = match name {
            Some(name) => self.declare(kind, whole, name, node.span(start, body.map_or(node.end(), Syntax::start)), ""),
            None => self.anonymous(kind, node, &[]),
        };
        self.inside(class, |this| {
            for decorator in
                node.children().filter(|part| part.kind() == Kind::Decorator && whole.start() != node.start())
            {
                this.facts[class].add_flags(Flags::DECORATED);
                this.visit(decorator);
            }
            let (generics, mut bases) = (this.type_parameters(node), Exprs::new());
            for clause in node.child(Kind::Heritage).unwrap_or(node).children() {
                match clause.kind() {
                    Kind::Implements => bases.extend(clause.children().map(|base| this.written_type(base, Role::Base))),
                    // In JavaScript the superclass stands in no clause of its own.
                    kind if kind == Kind::Extends || node.child(Kind::Heritage).is_some() => {
                        let written = if kind == Kind::Extends { clause.first().unwrap_or(clause) } else { clause };
                        this.body.superclass = if written.kind() == Kind::Call {
                            this.visit(written)
                        } else {
                            this.written_type(written, Role::Base)
                        };
                        bases.push(this.with_type_arguments(this.body.superclass, clause, Role::Type));
                    }
                    _ => {}
                }
            }
            (this.facts[class].generics, this.facts[class].list) =
                (this.facts.list(&generics), this.facts.list(&bases));
            body.inspect(|&body| this.members(class, body));
        });
        class
    }

    /// The members of a class, interface or object type. Fields come first, so that assignments find them.
    pub(super) fn members(&mut self, class: DeclId, body: Syntax<'t>) {
        let (instance, is_property) = (self.body.receiver, |member: &Syntax<'_>| member.kind() == Kind::Property);
        let mut decorators = Vec::new();
        for member in body.children().filter(is_property).chain(body.children().filter(|member| !is_property(member))) {
            self.body.receiver =
                if member.child(Kind::Static).is_some() { self.facts.add(Expr::TypeOf(instance)) } else { instance };
            match (member.kind(), member.field(Field::Name)) {
                (Kind::Decorator, _) => decorators.push(member),
                (Kind::Method, Some(name)) => {
                    let kind = if name.text() == "constructor" { DeclKind::Constructor } else { DeclKind::Function };
                    self.facts.owner = self.named_function(kind, member, member, name, ExprId::UNKNOWN);
                    for decorator in decorators.drain(..) {
                        let method = self.facts.owner;
                        self.facts[method].add_flags(Flags::DECORATED);
                        self.visit(decorator);
                    }
                    self.facts.owner = class;
                }
                (Kind::Property, Some(name)) => self.property(class, member, name),
                (Kind::CallSignature | Kind::IndexSignature, _) => {
                    self.named_function(DeclKind::Function, member, member, member, ExprId::UNKNOWN);
                }
                _ => _ = self.visit(member),
            }
        }
        self.body.receiver = instance;
    }

    fn property(&mut self, class: DeclId, member: Syntax<'t>, name: Syntax<'t>) {
        let (initial, written) = (member.field(Field::Value), member.field(Field::Type).and_then(Syntax::first));
        let is_signature = self.facts[class].kind() == DeclKind::Interface
            && written.is_some_and(|ty| ty.kind() == Kind::FunctionType);
        if let Some(function) =
            initial.map(bare).filter(|it| it.kind() == Kind::Function).or(written.filter(|_| is_signature))
        {
            let wanted = if is_signature { ExprId::UNKNOWN } else { self.declared_value(member, member) };
            self.named_function(DeclKind::Function, member, function, name, wanted);
            return;
        }
        self.declare_tag(member, name);
        let field = self.declare(
            DeclKind::Variable,
            member,
            name,
            member.text_before(initial).trim_end_matches([' ', '=']),
            "",
        );
        self.facts.owner = field;
        let declared = self.declared_value(member, member);
        let initial = initial.map_or(ExprId::UNKNOWN, |initial| self.expression(initial, declared));
        self.facts[field].value = if declared == ExprId::UNKNOWN { initial } else { declared };
        self.facts[field].add_flags_where([
            (member.field(Field::Type).is_some() || declared != ExprId::UNKNOWN, Flags::EXPLICIT),
            (member.child(Kind::Static).is_some(), Flags::STATIC),
        ]);
        self.fields.insert((class, self.facts[field].name), field);
        self.facts.owner = class;
    }

    /// `this.name = value`, or with `is_typed` a constructor's parameter that is a field too.
    pub(super) fn assign_field(
        &mut self,
        class: DeclId,
        whole: Syntax<'t>,
        name: Syntax<'t>,
        value: ExprId,
        is_typed: bool,
    ) {
        let key = (class, self.facts.name(name.text()));
        let Some(field) = self.fields.get(&key).copied().or_else(|| {
            // TypeScript declares its fields.
            let owner = std::mem::replace(&mut self.facts.owner, class);
            let field = (is_typed || self.reads_jsdoc).then(|| {
                self.declare(DeclKind::Variable, whole, name, if is_typed { whole.text() } else { name.text() }, "")
            });
            self.facts.owner = owner;
            field
        }) else {
            return;
        };
        self.fields.insert(key, field);
        self.add_value(field, value);
        self.facts[field].add_flags(if is_typed { Flags::EXPLICIT } else { Flags::empty() });
    }

    /// Adds `value` to what a variable with no written type may hold.
    pub(super) fn add_value(&mut self, variable: DeclId, value: ExprId) {
        let known = self.facts[variable];
        if known.kind() == DeclKind::Variable && !known.is(Flags::EXPLICIT) {
            self.facts[variable].value =
                if ExprId::UNKNOWN == { known.value } { value } else { self.facts.either(&[known.value, value]) };
        }
    }

    pub(super) fn enumeration(&mut self, whole: Syntax<'t>, node: Syntax<'t>) -> Option<()> {
        let (name, body) = (node.field(Field::Name)?, node.field(Field::Body)?);
        let class = self.declare(DeclKind::Enum, whole, name, node.text_before(Some(body)), "");
        self.inside(class, |this| {
            for member in body.children() {
                let constant = this.declare(
                    DeclKind::Variable,
                    member,
                    member.first().filter(|_| member.kind() != Kind::String).unwrap_or(member),
                    member.text(),
                    "",
                );
                this.facts[constant].value = this.body.receiver;
                member.field(Field::Value).map(|value| this.visit(value));
            }
        });
        Some(())
    }

    /// An object literal that stands where `wanted` is wanted, whose methods then implement that type's.
    pub(super) fn object(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let class = self.anonymous(DeclKind::Class, node, &[]);
        let mut bases = self.object_members(class, node, wanted);
        bases.extend((wanted != ExprId::UNKNOWN).then(|| self.facts.add(Expr::TypeOf(wanted))));
        self.facts[class].list = self.facts.list(&bases);
        let ty = self.facts.add(Expr::Decl(class));
        self.facts.instance(ty)
    }

    /// Declares the members of `node` in `class`, and returns the types of what it spreads.
    fn object_members(&mut self, class: DeclId, node: Syntax<'t>, wanted: ExprId) -> Exprs {
        let (mut spread, keeps_data) =
            (Exprs::new(), node.children().nth(MAX_DATA_MEMBERS).is_none() || has_functions(node));
        for member in node.children() {
            let (key, value) = (member.field(Field::Name).unwrap_or(member), member.field(Field::Value));
            let wanted =
                if wanted == ExprId::UNKNOWN { wanted } else { self.facts.member(wanted, key_text(key), Access::Dot) };
            let function = if member.kind() == Kind::Method {
                Some(member)
            } else {
                value.map(bare).filter(|it| it.kind() == Kind::Function)
            };
            match (function, member.kind()) {
                // An arrow function's `this` is that of the code around it.
                (Some(function), _) => {
                    let outer = (self.body.receiver, self.body.class, self.body.superclass);
                    self.inside(class, |this| {
                        if member.kind() != Kind::Method && !function.text().starts_with("function") {
                            (this.body.receiver, this.body.class, this.body.superclass) = outer;
                        }
                        this.named_function(DeclKind::Function, member, function, key, wanted)
                    });
                }
                (None, Kind::Spread) => {
                    let value = self.visit(member);
                    spread.insert(0, self.facts.add(Expr::TypeOf(value)));
                }
                (None, _) => {
                    key.first().filter(|_| key.kind() == Kind::Other).map(|computed| self.visit(computed));
                    let value = self.expression(value.unwrap_or(member), wanted);
                    if keeps_data {
                        // A member that only names something is another name for it.
                        let kind = if matches!(self.facts.expr(value), Expr::Name(..) | Expr::Decl(_)) {
                            DeclKind::Import
                        } else {
                            DeclKind::Variable
                        };
                        let owner = std::mem::replace(&mut self.facts.owner, class);
                        let field = self.facts.declare(kind, key_text(key), member.lines(key));
                        (self.facts[field].flags, self.facts[field].value, self.facts.owner) =
                            (Flags::NO_NODE, value, owner);
                    }
                }
            }
        }
        spread
    }

    /// Finds the names that `A.prototype.b = function ..` and `a.b = function ..` give members to.
    pub(super) fn find_holders(&mut self, root: Syntax<'t>) {
        for assignment in root.children().filter_map(Syntax::first).filter(|it| it.kind() == Kind::Assignment) {
            let Some((holder, has_prototype, _)) = assignment.first().and_then(held_member) else { continue };
            if has_prototype || assignment.children().last().is_some_and(|value| value.kind() == Kind::Function) {
                self.holders.entry(holder).or_default().has_prototype |= has_prototype;
            }
        }
    }

    pub(super) fn is_constructor_function(&self, name: Syntax<'t>) -> bool {
        self.facts.owner == DeclId::FILE
            && self.holders.get(name.text()).is_some_and(|holder| holder.has_prototype && holder.class.is_none())
    }

    /// A function with a prototype is a class and its constructor.
    pub(super) fn constructor_function(&mut self, whole: Syntax<'t>, node: Syntax<'t>, name: Syntax<'t>) -> DeclId {
        let class = self.declare(DeclKind::Class, whole, name, node.text_before(node.field(Field::Body)), "");
        self.holders.entry(name.text()).or_default().class = Some(class);
        self.inside(class, |this| this.named_function(DeclKind::Constructor, whole, node, name, ExprId::UNKNOWN));
        class
    }

    /// What the top-level `variable`, which starts as `value`, holds once functions have been assigned to it.
    pub(super) fn held_by(&mut self, name: &'t str, variable: DeclId, value: ExprId) -> ExprId {
        if !self.holders.contains_key(name) {
            return value;
        }
        let (owner, base) = (std::mem::replace(&mut self.facts.owner, variable), self.facts.add(Expr::TypeOf(value)));
        let class = self.facts.declare(DeclKind::Class, "", [self.facts[variable].name_line; 3]);
        (self.facts[class].flags, self.facts[class].list, self.facts.owner) =
            (Flags::NO_NODE | Flags::HIDDEN, self.facts.list(&[base]), owner);
        self.holders.entry(name).or_default().class = Some(class);
        let ty = self.facts.add(Expr::Decl(class));
        self.facts.instance(ty)
    }

    /// An assignment that gives a holder a method, a prototype of methods, or a base.
    pub(super) fn assign_to_holder(&mut self, node: Syntax<'t>, left: Syntax<'t>, right: Syntax<'t>) -> Option<ExprId> {
        let (name, is_inherited, key) = held_member(left).filter(|_| self.is_top_level())?;
        let class = self.holders.get(name)?.class?;
        match (key.text(), right.kind()) {
            ("prototype", Kind::Object) => _ = self.object_members(class, right, ExprId::UNKNOWN),
            ("prototype", Kind::Call) => {
                let base = right
                    .items(Field::Arguments)
                    .next()
                    .and_then(Syntax::first)
                    .filter(|_| right.text().starts_with("Object.create"));
                let base = self.written_type(base.or(right.first())?, Role::Type);
                self.facts[class].list = self.facts.list(&[base]);
            }
            (_, Kind::Function) => {
                let method = self
                    .inside(class, |this| this.named_function(DeclKind::Function, node, right, key, ExprId::UNKNOWN));
                let is_static = !is_inherited && !self.facts[class].is(Flags::NO_NODE);
                self.facts[method].add_flags(if is_static { Flags::STATIC } else { Flags::empty() });
                return Some(self.facts.add(Expr::Decl(method)));
            }
            // `a.b = a.c = function ..` gives the function a second name.
            (_, Kind::Assignment) => {
                let value = self.visit(right);
                self.inside(class, |this| this.facts.import(key.text(), value, key.line()));
                return Some(value);
            }
            _ => return None,
        }
        Some(ExprId::UNKNOWN)
    }

    /// An object type, as in `{ size: number }`.
    pub(super) fn object_type(&mut self, node: Syntax<'t>) -> ExprId {
        let is_named = self.facts[self.facts.owner].kind() == DeclKind::Alias;
        let class = self.anonymous(DeclKind::Interface, node, &[]);
        let outer = self.in_unnamed_type;
        self.in_unnamed_type |= !is_named;
        self.inside(class, |this| this.members(class, node));
        self.in_unnamed_type = outer;
        self.facts.add(Expr::Decl(class))
    }
}
