//! Names: declaring them ahead of their block, binding patterns, and finding them.

use super::{Extractor, Kind, Syntax};
use crate::{
    extract::{Field, doc_at},
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Protocol, Role},
};

/// Until its declaration is reached, a variable is bound to this number less its position in `Extractor::early`.
const EARLY: u32 = u32::MAX;

/// `value` without what changes nothing at run time.
pub(super) fn bare(value: Syntax<'_>) -> Syntax<'_> {
    match (value.kind(), value.first()) {
        (Kind::Same | Kind::Cast, Some(inner)) => bare(inner),
        (Kind::Last, Some(inner)) if value.children().count() == 1 => bare(inner),
        _ => value,
    }
}

/// Whether `value` is a call that is given a function, as `memo(forwardRef(() => ..))` is.
fn wraps_function(value: Syntax<'_>) -> bool {
    let is_function = |argument| bare(argument).kind() == Kind::Function || wraps_function(argument);
    bare(value).kind() == Kind::Call && bare(value).items(Field::Arguments).any(is_function)
}

/// The text of a key, without the quotes of a string.
pub(super) fn key_text(key: Syntax<'_>) -> &str {
    if key.kind() == Kind::String { key.text().trim_matches(['"', '\'', '`']) } else { key.text() }
}

impl<'t> Extractor<'t> {
    /// Whether the statements at hand are those of a file or namespace, whose names are looked up later.
    pub(super) fn is_top_level(&self) -> bool {
        self.facts.owner == self.facts.scope && self.early.is_empty()
    }

    /// Declares `whole` under `name`, unless that was done on entering its block, and gives it its texts.
    pub(super) fn declare(
        &mut self,
        kind: DeclKind,
        whole: Syntax<'t>,
        name: Syntax<'t>,
        signature: &str,
        parameters: &str,
    ) -> DeclId {
        let lines = whole.lines(name);
        let text = match name.kind() {
            Kind::Default => "default",
            Kind::CallSignature => "()",
            Kind::IndexSignature => "[]",
            _ => key_text(name),
        };
        let decl = self.hoisted.remove(&name.start()).unwrap_or_else(|| self.facts.declare(kind, text, lines));
        (self.facts[decl].start_line, self.facts[decl].end_line) = (lines[0].min(lines[1]), lines[2].max(lines[1]));
        self.facts[decl].set_kind(kind);
        if self.in_unnamed_type || matches!(name.kind(), Kind::CallSignature | Kind::IndexSignature) {
            self.facts[decl].add_flags(Flags::NO_NODE);
        } else {
            self.facts.describe(decl, DeclText { parameters, signature, doc: &doc_at(&self.comments, lines[0]) });
        }
        let is_private =
            text.starts_with('#') || whole.child(Kind::Accessibility).is_some_and(|it| it.text() == "private");
        if is_private || self.facts.owner == DeclId::FILE && whole.kind() != Kind::Export {
            self.facts[decl].add_flags(Flags::RESTRICTED);
        }
        let owner = std::mem::replace(&mut self.facts.owner, decl);
        for decorator in whole.children().filter(|child| child.kind() == Kind::Decorator) {
            self.facts[decl].add_flags(Flags::DECORATED);
            self.visit(decorator);
        }
        self.facts.owner = owner;
        decl
    }

    /// Binds the names that the statements of `block` declare, so that closures can use them ahead of their lines.
    pub(super) fn hoist(&mut self, block: Syntax<'t>) {
        for statement in block.children() {
            let declarators = statement.children().filter(|_| statement.kind() == Kind::Variables);
            let is_declaration = matches!(
                statement.kind(),
                Kind::FunctionDeclaration | Kind::ClassDeclaration | Kind::Interface | Kind::Enum | Kind::TypeAlias
            );
            for declaration in declarators.chain(is_declaration.then_some(statement)) {
                let Some(name) = declaration.field(Field::Name).filter(|name| name.kind() == Kind::Name) else {
                    continue;
                };
                let is_definition = is_declaration
                    || declaration
                        .field(Field::Value)
                        .is_some_and(|value| matches!(bare(value).kind(), Kind::Function | Kind::Class));
                let bound = if is_definition {
                    let decl = self.facts.declare(DeclKind::Variable, name.text(), name.lines(name));
                    self.facts[decl].flags = Flags::HIDDEN;
                    self.hoisted.insert(name.start(), decl);
                    self.facts.add(Expr::Decl(decl))
                } else {
                    self.early.push(None);
                    ExprId(EARLY - self.early.len() as u32)
                };
                let name = self.facts.name(name.text());
                self.locals.bind(name, bound);
            }
        }
    }

    /// The position in `early` of the variable that `bound` stands in for.
    fn early_position(&self, bound: ExprId) -> Option<usize> {
        ((EARLY - bound.0) as usize).checked_sub(1).filter(|&position| position < self.early.len())
    }

    /// A declaration that is no symbol, for a local whose value is not known yet.
    fn placeholder(&mut self) -> DeclId {
        let decl = self.facts.declare(DeclKind::Variable, "", [1; 3]);
        self.facts[decl].flags = Flags::NO_NODE | Flags::HIDDEN;
        decl
    }

    pub(super) fn name(&mut self, text: &str) -> ExprId {
        let name = self.facts.name(text);
        let Some(bound) = self.locals.get(name) else { return self.facts.lookup(name) };
        let Some(position) = self.early_position(bound) else { return bound };
        let decl = self.early[position].unwrap_or_else(|| self.placeholder());
        self.early[position] = Some(decl);
        self.facts.add(Expr::Decl(decl))
    }

    pub(super) fn bind(&mut self, name: Syntax<'t>, value: ExprId) {
        let (name, local) = (self.facts.name(name.text()), self.facts.add(Expr::Local(value)));
        self.locals.bind(name, local);
    }

    /// `const`, `let` and `var`, in the statement `whole`.
    pub(super) fn variables(&mut self, whole: Syntax<'t>, node: Syntax<'t>) {
        for declarator in node.children() {
            let whole =
                if node.children().nth(1).is_some() && whole.kind() != Kind::Export { declarator } else { whole };
            self.variable(whole, declarator);
        }
    }

    fn variable(&mut self, whole: Syntax<'t>, declarator: Syntax<'t>) -> Option<()> {
        let (name, initial) = (declarator.field(Field::Name)?, declarator.field(Field::Value));
        if name.kind() == Kind::Name
            && let Some(defined) = initial.map(bare).filter(|it| matches!(it.kind(), Kind::Function | Kind::Class))
        {
            let cast = initial.filter(|it| it.kind() == Kind::Cast).and_then(|cast| cast.children().nth(1));
            let cast = cast.map(|ty| self.written_type(ty, Role::Type)).map(|ty| self.facts.instance(ty));
            let wanted = cast.unwrap_or_else(|| self.declared_value(whole, declarator));
            let definition = self.definition(whole, defined, name, wanted);
            // A cast overrules what the body seems to return.
            if cast.is_some() && defined.kind() == Kind::Function {
                self.facts[definition].value = self.facts.add(Expr::Call(wanted, Default::default()));
            }
            return Some(());
        }
        let is_required = initial.is_some_and(|initial| initial.text().starts_with("require("));
        let (owner, is_symbol) = (self.facts.owner, self.is_top_level() && !is_required);
        let variable = (is_symbol && name.kind() == Kind::Name).then(|| {
            self.declare(
                DeclKind::Variable,
                whole,
                name,
                declarator.text_before(initial).trim_end_matches([' ', '=']),
                "",
            )
        });
        self.facts.owner = variable.unwrap_or(owner);
        let declared = self.declared_value(whole, declarator);
        let initial = initial.map(|initial| self.expression(initial, declared));
        let value = if declared == ExprId::UNKNOWN { initial.unwrap_or_default() } else { declared };
        self.facts.owner = owner;
        match variable {
            Some(variable) => {
                self.facts[variable].value = self.held_by(name.text(), variable, value);
                self.facts[variable].add_flags_where([
                    (declared != ExprId::UNKNOWN, Flags::EXPLICIT),
                    (declarator.field(Field::Value).is_some_and(wraps_function), Flags::FUNCTION_LIKE),
                    (true, Flags::CALLABLE),
                ]);
            }
            None if name.kind() == Kind::Name && !self.is_top_level() => {
                let id = self.facts.name(name.text());
                let early = self.locals.get(id).and_then(|bound| self.early[self.early_position(bound)?]);
                early.inspect(|&early| self.facts[early].value = value);
                // One that starts empty takes its type from what is assigned to it, in any closure.
                let is_open = declared == ExprId::UNKNOWN
                    && declarator.field(Field::Value).is_none_or(|initial| initial.kind() == Kind::Null);
                let bound =
                    if is_open { Expr::Decl(early.unwrap_or_else(|| self.placeholder())) } else { Expr::Local(value) };
                let bound = self.facts.add(bound);
                self.locals.bind(id, bound);
            }
            None => self.pattern(name, value, self.is_top_level().then_some((whole, is_required))),
        }
        Some(())
    }

    /// A value of the type that is written for `node`, in TypeScript or in the comment on `whole`.
    pub(super) fn declared_value(&mut self, whole: Syntax<'t>, node: Syntax<'t>) -> ExprId {
        let ty = node
            .field(Field::Type)
            .map(|ty| self.written_type(ty, Role::Type))
            .or_else(|| self.documented(whole.line(), "@type", None, Role::Type));
        self.facts.instance(ty.unwrap_or_default())
    }

    /// Binds the names in `node`, which takes `value` apart. At the top level they are declared: in a statement, and as
    /// imports or not.
    pub(super) fn pattern(&mut self, node: Syntax<'t>, value: ExprId, top_level: Option<(Syntax<'t>, bool)>) {
        match (node.kind(), top_level) {
            (Kind::Name, None) => self.bind(node, value),
            (Kind::Name, Some((whole, is_import))) => {
                let decl = self.declare(
                    if is_import { DeclKind::Import } else { DeclKind::Variable },
                    whole,
                    node,
                    node.text(),
                    "",
                );
                self.facts[decl].value = value;
            }
            (Kind::Defaulted, _) => {
                let default =
                    node.field(Field::Right).map_or(ExprId::UNKNOWN, |default| self.expression(default, value));
                let value = if value == ExprId::UNKNOWN { self.facts.either(&[value, default]) } else { value };
                node.first().inspect(|&inner| self.pattern(inner, value, top_level));
            }
            (Kind::Rest, _) => _ = node.first().inspect(|&inner| self.pattern(inner, value, top_level)),
            (Kind::ObjectPattern, _) => {
                for part in node.children() {
                    let key = part.first().filter(|_| part.kind() != Kind::Rest).unwrap_or(part);
                    let member = if part.kind() == Kind::Rest {
                        value
                    } else {
                        self.facts.member(value, key_text(key), Access::Dot)
                    };
                    self.facts.site(Role::Value, member, part.line());
                    self.pattern(part.field(Field::Value).unwrap_or(part), member, top_level);
                }
            }
            (Kind::ArrayPattern, _) => {
                let (mut position, mut end) = (0, node.start());
                for part in node.children() {
                    (position, end) = (position + node.span(end, part.start()).matches(',').count() as u32, part.end());
                    let item =
                        if part.kind() == Kind::Rest { value } else { self.facts.add(Expr::Part(value, position)) };
                    self.pattern(part, item, top_level);
                }
            }
            _ => _ = self.visit(node),
        }
    }

    pub(super) fn element_of(&mut self, source: ExprId) -> ExprId {
        self.facts.add(Expr::Protocol(Protocol::Iterate, source))
    }
}
