//! Which names `from module import *` brings: those in the module's `__all__`, or else those with no underscore.

use super::{Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{Access, DeclId, ExprId, Name},
    link::{Evaluator, Ty},
    project::FileId,
};

const ALL: &str = "__all__";
/// Stands for an `__all__` that could be read whole. Its members are the names, and a wildcard for each module whose
/// `__all__` it takes in.
const LISTED: Name<'static> = Name::constant("#all");

enum Item<'t> {
    Name(&'t str),
    /// The `module` of `module.__all__`.
    Module(Syntax<'t>),
    /// The `module` of `from module import __all__`.
    Imported(Syntax<'t>),
}

fn literal(node: Syntax<'_>) -> Option<&str> {
    let is_plain = node.kind() == Kind::String && node.children().all(|part| !part.text().starts_with('{'));
    let mut contents = node.children().filter(|part| is_plain && part.kind() == Kind::StringContent);
    contents.next().filter(|_| contents.next().is_none()).map(Syntax::text)
}

/// The two sides of a sum.
fn operands(node: Syntax<'_>) -> Option<(Syntax<'_>, Syntax<'_>)> {
    let sides = node.first().zip(node.children().last()).filter(|_| node.kind() == Kind::Binary);
    // A backslash or a comment may stand beside the operator.
    sides.filter(|&(left, right)| left.text_until(right).trim_start_matches(['\\', ' ', '\r', '\n']).starts_with('+'))
}

/// Adds the items of the sequence `node`, unless one cannot be read.
fn add_items<'t>(node: Syntax<'t>, items: &mut Vec<Item<'t>>) -> Option<()> {
    match node.kind() {
        Kind::List | Kind::Tuple => node.children().try_for_each(|item| match item.kind() {
            Kind::ListSplat => add_items(item.first()?, items),
            _ => literal(item).map(|name| items.push(Item::Name(name))),
        }),
        Kind::Wrapper => add_items(node.first()?, items),
        Kind::Binary => operands(node).and_then(|(left, right)| add_items(left, items).and(add_items(right, items))),
        Kind::Attribute if node.children().last()?.text() == ALL => node.first().map(|it| items.push(Item::Module(it))),
        Kind::Call if matches!(node.first()?.text(), "list" | "tuple" | "sorted") => {
            add_items(node.items(Field::Arguments).next()?, items)
        }
        _ => None,
    }
}

/// Applies what `node` does to `__all__`, unless that cannot be read. What runs only under a condition adds names and
/// takes none away, so it `is_certain` only at the top of the module.
fn apply<'t>(node: Syntax<'t>, is_certain: bool, all: &mut Option<Vec<Item<'t>>>) -> Option<()> {
    let target = node.first().filter(|first| first.text().starts_with(ALL));
    match (node.kind(), target.map(Syntax::text)) {
        (Kind::Assignment | Kind::AugmentedAssignment, Some(ALL)) => {
            let Some(mut value) = node.field(Field::Right) else { return Some(()) };
            if node.kind() == Kind::AugmentedAssignment {
                (target?.text_until(value) == "+=").then_some(())?;
            } else if let Some((_, added)) = operands(value).filter(|(first, _)| first.text() == ALL) {
                value = added;
            } else {
                all.take_if(|_| is_certain);
            }
            add_items(value, all.get_or_insert_default())
        }
        (Kind::Assignment | Kind::AugmentedAssignment, Some(_)) if target?.kind() != Kind::Identifier => None,
        (Kind::Call, Some(callee)) if let Some(method) = callee.strip_prefix("__all__.") => {
            let argument = node.items(Field::Arguments).next();
            match method {
                "extend" => add_items(argument?, all.as_mut()?)?,
                "append" => all.as_mut()?.push(Item::Name(literal(argument?)?)),
                "sort" | "copy" | "index" | "count" => {}
                _ => return None,
            }
            Some(())
        }
        (Kind::ImportFrom, _) if node.fields(Field::Name).any(|name| name.text() == ALL) => {
            all.take_if(|_| is_certain);
            all.get_or_insert_default().push(Item::Imported(node.field(Field::Object)?));
            Some(())
        }
        // Whatever it is passed to may change it.
        (Kind::ArgumentList, _) if node.children().any(|argument| argument.text() == ALL) => None,
        (Kind::Function | Kind::Class, _) => {
            let mut inner = None;
            apply(node.field(Field::Body)?, false, &mut inner).filter(|()| inner.is_none())
        }
        (kind, _) => (node.children().filter(|child| child.text().contains(ALL)))
            .try_for_each(|child| apply(child, is_certain && kind == Kind::ExpressionStatement, all)),
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn declare_exports(&mut self, root: Syntax<'t>) -> Option<()> {
        let mut all = None;
        root.text().contains(ALL).then_some(())?;
        root.children().try_for_each(|statement| apply(statement, true, &mut all))?;
        let items = all?;
        self.facts.owner = DeclId::FILE;
        let listed = self.facts.import(LISTED.text(), ExprId::UNKNOWN, 1);
        for item in items {
            let (name, module) = match item {
                Item::Name("*") => continue,
                Item::Name(name) => (name, ExprId::UNKNOWN),
                Item::Module(module) => ("*", self.dotted_name(module)),
                Item::Imported(module) => ("*", self.module_named(module.text())),
            };
            let item = self.facts.import(name, module, 1);
            self.facts[item].parent = listed;
        }
        Some(())
    }

    fn dotted_name(&mut self, node: Syntax<'t>) -> ExprId {
        let mut parts = node.text().split('.');
        let first = self.name(parts.next().unwrap_or_default());
        parts.fold(first, |object, name| self.facts.member(object, name, Access::Dot))
    }
}

/// Whether the `__all__` of `file` has `name`; nothing if there is none, or a part that might have it is unknown.
pub(super) fn is_listed(ev: &mut Evaluator<'_>, file: FileId, name: Name<'_>) -> Option<bool> {
    let listed = *ev.project.members(file.root(), LISTED).first()?;
    if !ev.project.members(listed, name).is_empty() {
        return Some(true);
    }
    let mut answer = Some(false);
    for part in ev.project.members(listed, Name::WILDCARD) {
        let other = if let Ty::Module(module) = ev.imported(part) { module.file } else { None };
        match other.filter(|&other| other != file).and_then(|other| ev.bounded(|ev| is_listed(ev, other, name))?) {
            Some(true) => return Some(true),
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}
