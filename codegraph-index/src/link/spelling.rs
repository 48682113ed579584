//! Hashes by which a use of a name is known again in another state of its file.

use super::nodes::outwards;
use crate::facts::{Decl, DeclKind, Expr, ExprId, Facts, Name, mix};

/// A hash of the names that lead to `id`, and one of what the first of them is imported from.
pub(super) fn spelling(facts: &Facts, mut id: ExprId) -> (u64, Option<u64>) {
    let mut hash = 0;
    // An operand stands before its user, so this ends.
    loop {
        id = match facts.expr(id) {
            Expr::Member(object, name, _) => {
                hash = mix(hash, facts.name_hash(name));
                object
            }
            Expr::Call(inner, _)
            | Expr::Construct(inner, _)
            | Expr::Apply(inner, _)
            | Expr::Index(inner, _)
            | Expr::Seen(inner, _)
            | Expr::Protocol(_, inner)
            | Expr::Local(inner)
            | Expr::Instance(inner)
            | Expr::Pointer(inner)
            | Expr::Const(inner)
            | Expr::Tagged(inner)
            | Expr::Method(inner) => inner,
            first => {
                let name = match first {
                    Expr::Name(name, _) | Expr::Module(name, _) | Expr::Builtin(name) => facts.name_hash(name),
                    Expr::Decl(decl) => facts.name_hash(facts.decl(decl).name),
                    _ => 0,
                };
                let sources = imports_of(facts, id).map(|import| import_path(facts, import.value));
                return (mix(hash, name), sources.reduce(mix));
            }
        };
    }
}

/// The imports that bring in the bare name `id`.
pub(super) fn imports_of(facts: &Facts, id: ExprId) -> impl Iterator<Item = Decl> {
    let namesakes = match facts.expr(id) {
        Expr::Name(name, scope) => outwards(facts, scope).flat_map(|it| facts.members(it, facts.name(name))).collect(),
        Expr::Decl(decl) => vec![decl],
        _ => Vec::new(),
    };
    namesakes.into_iter().map(|id| facts.decl(id)).filter(|decl| decl.kind() == DeclKind::Import)
}

/// A hash of each import that brings in names without listing them.
pub(crate) fn blanket_imports(facts: &Facts) -> Vec<u64> {
    let is_blanket = |name| [Name::WILDCARD, Name::INCLUDE].contains(&facts.name(name));
    let imports = facts.decls().filter(|(_, decl)| decl.kind() == DeclKind::Import && is_blanket(decl.name));
    imports.map(|(_, decl)| import_path(facts, decl.value)).collect()
}

fn import_path(facts: &Facts, mut id: ExprId) -> u64 {
    let mut hash = 0;
    loop {
        match facts.expr(id) {
            Expr::Member(object, name, _) => (id, hash) = (object, mix(hash, facts.name_hash(name))),
            Expr::Name(name, _) | Expr::Module(name, _) => return mix(hash, facts.name_hash(name)),
            _ => return hash,
        }
    }
}
