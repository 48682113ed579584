//! Functions, prototypes and lambdas.

use super::{
    Exprs, Extractor, Kind, Syntax,
    types::{has_word, last_part, name_of},
};
use crate::{
    extract::Field,
    facts::{DeclId, DeclKind, DeclText, Expr, ExprId, Flags, ListId, Role},
};

/// The parameters of a function declarator; `(void)` has none.
fn parameters(function: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    function.items(Field::Parameters).filter(|parameter| parameter.text() != "void")
}

/// The parameters' types as written, without their names and defaults.
fn written_types(function: Syntax<'_>) -> String {
    let mut written = String::new();
    for parameter in parameters(function) {
        let end = parameter.children().take_while(|part| part.role() != Field::Value).last().unwrap_or(parameter).end();
        let name = parameter.field(Field::Declarator).and_then(name_of).map(|(name, _)| (name.start(), name.end()));
        let (before, after) = name.unwrap_or((end, end));
        written.push_str(if written.is_empty() { "" } else { ", " });
        written.extend([parameter.span(parameter.start(), before).trim_end(), parameter.span(after, end)]);
    }
    written
}

/// The `Type` of `Type::name`.
fn written_owner(name: Syntax<'_>) -> Option<Syntax<'_>> {
    let qualified =
        std::iter::successors(Some(name), |it| it.children().last()).take_while(|it| it.kind() == Kind::Qualified);
    qualified.last()?.field(Field::Object).map(last_part)
}

impl<'t> Extractor<'t> {
    pub(super) fn function_definition(&mut self, node: Syntax<'t>) -> Option<()> {
        let declarator = node.field(Field::Declarator)?;
        match name_of(declarator) {
            // No function is defined inside another. This is a macro that heads a block.
            Some((name, Some(function))) if self.function.is_none() => self.function(node, declarator, name, function),
            _ => node.field(Field::Body).map(|body| _ = self.visit(body)),
        }
    }

    /// A friend that is defined in a class belongs to the namespace around it, but sees the class's names.
    pub(super) fn friend(&mut self, node: Syntax<'t>) -> Option<()> {
        let definition = node.child(Kind::Function)?;
        self.nested(|this| {
            while this.facts[this.facts.owner].kind().is_class() {
                this.facts.owner = this.facts[this.facts.owner].parent;
            }
            this.function_definition(definition)
        })
    }

    /// `node` defines or announces the function that `declarator` names.
    pub(super) fn function(
        &mut self,
        node: Syntax<'t>,
        declarator: Syntax<'t>,
        name: Syntax<'t>,
        function: Syntax<'t>,
    ) -> Option<()> {
        let (simple, body, owner) = (last_part(name), node.field(Field::Body), self.facts[self.facts.owner]);
        let has_type = node.field(Field::Type).is_some();
        let is_constructor = !has_type
            && match written_owner(name) {
                Some(class) => class.text() == simple.text(),
                None => owner.kind().is_class() && self.facts.name(simple.text()) == { owner.name },
            };
        let is_special = is_constructor || simple.kind() == Kind::Conversion || simple.text().starts_with('~');
        if !has_type && !is_special && body.is_none() {
            // The use of a macro that the project does not define.
            return Some(function.items(Field::Parameters).for_each(|argument| _ = self.misread_argument(argument)));
        }
        self.nested(|this| {
            let kind = if is_constructor { DeclKind::Constructor } else { DeclKind::Function };
            let decl =
                this.open(kind, node, simple, node.span(node.start(), declarator.end()), &written_types(function));
            let is_defined = body.is_some() || node.child(Kind::NoBody).is_some();
            let is_virtual = node.child(Kind::Virtual).or(function.child(Kind::Override)).is_some();
            this.facts[decl].add_flags_where([
                (!is_defined, Flags::DECLARATION),
                (is_virtual, Flags::VIRTUAL),
                (this.is_extern_c && !owner.kind().is_class(), Flags::UNMANGLED),
                (node.child(Kind::Pure).or(node.field(Field::Value)).is_some(), Flags::ABSTRACT),
                (has_word(function, Kind::Qualifier, "const"), Flags::CONST),
                (node.child(Kind::Explicit).is_some(), Flags::EXPLICIT),
            ]);
            this.mark_macro_block(decl);
            this.template_parameters(decl);
            this.facts[decl].qualifier = this.qualifier(name);
            if this.facts[decl].is_out_of_line() || this.facts[decl].is(Flags::CONST) {
                this.facts.scope = decl;
            }
            (this.function, this.returned) = (Some(decl), None);
            let specifiers = if simple.kind() == Kind::Conversion { simple } else { node };
            let base = this.base_type(specifiers, None, Role::Result);
            let result = this.declared(declarator, base, true).ty;
            this.facts[decl].list = this.bind_parameters(function, Role::Parameter);
            let result = this.trailing_type(function, Role::Result).unwrap_or(result);
            let old_style = node.children().filter(|part| part.kind() == Kind::Declaration);
            old_style.for_each(|parameters| _ = this.declaration(parameters));
            node.child(Kind::Initialisers).inspect(|&list| this.initialisers(list));
            body.map(|body| this.visit(body));
            let is_deduced = node.field(Field::Type).is_some_and(|ty| ty.kind() == Kind::Auto)
                && function.child(Kind::TrailingReturn).is_none();
            this.facts[decl].value =
                if is_deduced { this.returned.unwrap_or_default() } else { this.facts.instance(result) };
        });
        Some(())
    }

    /// If `decl` stands for a macro with a block, shows that macro as its signature, and lets nothing call it.
    fn mark_macro_block(&mut self, decl: DeclId) {
        let (blocks, line) = (&self.source.macro_blocks, self.facts[decl].name_line);
        if let Some((_, written)) =
            blocks.get(blocks.partition_point(|block| block.0 < line)).filter(|block| block.0 == line)
        {
            self.facts.describe(decl, DeclText { parameters: "", signature: written, doc: &self.source.doc_at(line) });
            let is_test = written.split('(').next().is_some_and(|name| name.contains("TEST"));
            self.facts[decl].add_flags(if is_test { Flags::HIDDEN | Flags::TEST } else { Flags::HIDDEN });
        }
    }

    fn trailing_type(&mut self, function: Syntax<'t>, role: Role) -> Option<ExprId> {
        Some(self.written_type(function.child(Kind::TrailingReturn)?.first()?, role))
    }

    pub(super) fn bind_parameters(&mut self, function: Syntax<'t>, role: Role) -> ListId {
        let mut list = Exprs::new();
        for parameter in parameters(function) {
            let declared = self.parameter(parameter, role);
            let value = self.facts.instance(declared.ty);
            declared.name.inspect(|&name| self.bind(name, value));
            list.push(self.facts.add(Expr::Parameter(Default::default(), value, declared.passing)));
        }
        self.facts.list(&list)
    }

    /// The `: Base(a), member(b)` of a constructor. A member's name is never a parameter's here.
    fn initialisers(&mut self, list: Syntax<'t>) {
        for initialiser in list.children() {
            let Some(name) = initialiser.first() else { continue };
            let target = self.name(name, None, Role::Type);
            self.facts.site(Role::Value, target, name.line());
            let ty = self.facts.add(Expr::TypeOf(target));
            self.construct(ty, initialiser.children().nth(1), name.line());
        }
    }

    pub(super) fn lambda(&mut self, node: Syntax<'t>) -> ExprId {
        self.nested(|this| {
            for capture in node.first().into_iter().flat_map(Syntax::children).filter(|it| it.kind() == Kind::Capture) {
                let Some((name, value)) = capture.field(Field::Left).zip(capture.field(Field::Right)) else { continue };
                let value = this.visit(value);
                let local = this.facts.add(Expr::Local(value));
                this.bind(name, local);
            }
            let declarator = node.field(Field::Declarator);
            declarator.map(|function| this.bind_parameters(function, Role::Type));
            let written = declarator.and_then(|function| this.trailing_type(function, Role::Type));
            (this.function, this.returned) = (this.function.or(Some(this.facts.owner)), None);
            node.field(Field::Body).map(|body| this.visit(body));
            let result = written.map(|ty| this.facts.instance(ty)).or(this.returned).unwrap_or_default();
            this.facts.add(Expr::Lambda(declarator.map_or(0, |function| parameters(function).count() as u32), result))
        })
    }
}
