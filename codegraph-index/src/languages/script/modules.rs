//! Imports and exports, of ES modules and of CommonJS.

use super::{
    EXPORTS, Extractor, Kind, Syntax,
    declarations::{bare, key_text},
};
use crate::{
    extract::Field,
    facts::{Access, DeclId, Expr, ExprId, Flags, Name, Role},
};

/// What `module.exports = ..` and `export = ..` export as.
pub(super) const WHOLE: Name<'static> = Name::constant("=");
/// The style of a module that `require` gives.
pub(super) const REQUIRED: u32 = 1;

impl<'t> Extractor<'t> {
    pub(super) fn module(&mut self, source: Syntax<'t>, style: u32) -> ExprId {
        let path = self.facts.name(key_text(source));
        let module = self.facts.add(Expr::Module(path, 0));
        self.facts.site(Role::Import, module, source.line());
        self.facts.add(Expr::Module(path, style))
    }

    pub(super) fn import(&mut self, node: Syntax<'t>) -> Option<()> {
        if let Some(clause) = node.child(Kind::ImportRequire) {
            let module = self.module(clause.field(Field::Source)?, REQUIRED);
            return Some(_ = self.facts.import(clause.first()?.text(), module, node.line()));
        }
        let module = self.module(node.field(Field::Source)?, 0);
        let clause = node.child(Kind::ImportClause)?;
        for part in clause.children().chain(clause.child(Kind::ImportClause).into_iter().flat_map(Syntax::children)) {
            let (imported, local) = match part.kind() {
                Kind::Name => (Some("default"), part),
                Kind::WholeModule => (None, part.first()?),
                Kind::Specifier => (Some(key_text(part.field(Field::Name)?)), part.children().last()?),
                _ => continue,
            };
            let target = imported.map_or(module, |name| self.facts.member(module, name, Access::Dot));
            self.facts.import(local.text(), target, part.line());
        }
        Some(())
    }

    /// Exports `value` as `name`: from the file, or from the namespace at hand.
    fn export_as(&mut self, name: &str, value: ExprId, line: u32) {
        let container = if self.facts.scope == DeclId::FILE { EXPORTS } else { self.facts.scope };
        let owner = std::mem::replace(&mut self.facts.owner, container);
        self.facts.import(name, value, line);
        self.facts.owner = owner;
    }

    pub(super) fn export(&mut self, node: Syntax<'t>) -> Option<()> {
        let module = node.field(Field::Source).map(|source| self.module(source, 0));
        let part = node
            .children()
            .filter(|part| {
                !matches!(part.kind(), Kind::Decorator | Kind::Default | Kind::Other) && part.role() != Field::Source
            })
            .last();
        match (part.map(|part| (part, part.kind())), module) {
            (None, Some(module)) => self.export_as("*", module, node.line()),
            (Some((whole, Kind::WholeModule)), Some(module)) => {
                self.export_as(key_text(whole.children().last()?), module, node.line())
            }
            (Some((clause, Kind::ExportClause)), _) => {
                for specifier in clause.children() {
                    let (name, exported) =
                        (key_text(specifier.field(Field::Name)?), key_text(specifier.children().last()?));
                    let value = match module {
                        Some(module) => self.facts.member(module, name, Access::Dot),
                        None => self.name(name),
                    };
                    if module.is_some() || self.facts.scope == DeclId::FILE || name != exported {
                        self.export_as(exported, value, specifier.line());
                    }
                    self.facts.site(Role::Value, value, specifier.line());
                }
            }
            (Some((part, _)), _) => {
                let default = node.child(Kind::Default);
                let value = match (self.declaration(node, part), default) {
                    (Some(()), Some(_)) => self.name(part.field(Field::Name)?.text()),
                    (Some(()), None) => return Some(()),
                    (None, _) => self.exported_value(node, part, default),
                };
                self.export_as(if default.is_some() { "default" } else { WHOLE.text() }, value, node.line());
            }
            (None, None) => {}
        }
        Some(())
    }

    /// `value` as it is exported under `name`, which a function or class with no name of its own takes.
    fn exported_value(&mut self, whole: Syntax<'t>, value: Syntax<'t>, name: Option<Syntax<'t>>) -> ExprId {
        let defined = Some(bare(value)).filter(|it| matches!(it.kind(), Kind::Function | Kind::Class));
        let name = defined.and_then(|defined| {
            if name.is_some_and(|name| name.kind() == Kind::Key) { name } else { defined.field(Field::Name).or(name) }
        });
        let Some((defined, name)) = defined.zip(name) else { return self.visit(value) };
        let decl = self.definition(whole, defined, name, ExprId::UNKNOWN);
        self.facts[decl].flags = (self.facts[decl].flags | Flags::HIDDEN) - Flags::RESTRICTED;
        self.facts.add(Expr::Decl(decl))
    }

    /// `module.exports = value`, `module.exports.name = value` and `exports.name = value`.
    pub(super) fn export_by_assignment(
        &mut self,
        node: Syntax<'t>,
        left: Syntax<'t>,
        right: Syntax<'t>,
    ) -> Option<ExprId> {
        let key = left.field(Field::Name).filter(|_| left.kind() == Kind::Member)?;
        let name = match (left.first()?.text(), key.text()) {
            ("module", "exports") => WHOLE.text(),
            ("exports" | "module.exports", name) => name,
            _ => return None,
        };
        let own = bare(right).field(Field::Name).filter(|_| name == WHOLE.text());
        let value = self.exported_value(node, right, own.or(Some(key)));
        self.export_as(name, value, node.line());
        Some(value)
    }
}
