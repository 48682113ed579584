//! Which of a file's declarations are nodes, and with what properties.

use codegraph_core::{Label, NodeData, NodeKey, Relation, Resolution, Segment};

use super::{Evaluator, Traits, Ty};
use crate::{
    facts::{Decl, DeclId, DeclKind, Expr, ExprId, Facts, Flags},
    project::{DeclRef, file_name, is_test_path},
};

/// A macro's signature is the start of its definition.
const MAX_MACRO_SIGNATURE: usize = 160;

/// The node that stands for a declaration.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub key: NodeKey,
    /// Its position in the segment.
    pub position: u32,
}

/// Adds the home file's nodes with their `DEFINES` edges. Returns the node, if any, of each declaration.
pub(super) fn add_nodes(ev: &mut Evaluator<'_>, segment: &mut Segment) -> Vec<Option<Placed>> {
    let file = ev.project.home;
    let (facts, path, plain_path) = (ev.project.facts(file), ev.project.written_path(file), ev.project.path(file));
    let (prefix, in_tests) = (ev.policy.qualifier_of_file(plain_path), is_test_path(plain_path));
    let mut order: Vec<(DeclId, Decl)> = facts.decls().collect();
    order.sort_by_key(|(_, decl)| decl.start_line);
    let (mut placed, mut qualifier) = (vec![None; order.len()], String::new());
    for &(id, decl) in &order {
        ev.start_site();
        let Some((label, key)) = label(ev, file.decl(id), decl).zip(ev.project.node(file.decl(id))) else { continue };
        let mut text = facts.text(decl);
        let declaration = if label.is_function() { ev.policy.declaration(ev, file.decl(id)) } else { None };
        let announced =
            declaration.map(|declaration| (ev.project.facts(declaration.file), ev.project.decl(declaration)));
        if let Some((facts, announced)) = announced.filter(|_| text.doc.is_empty()) {
            text.doc = facts.text(announced).doc;
        }
        let hides = |around: Decl| around.is(Flags::RESTRICTED) || around.kind().is_function();
        let is_restricted = decl.is(Flags::RESTRICTED)
            || announced.is_some_and(|(_, announced)| announced.is(Flags::RESTRICTED))
            || outwards(facts, decl.parent).any(|around| hides(facts.decl(around)));
        if label == Label::Macro {
            text.signature = &text.signature[..text.signature.floor_char_boundary(MAX_MACRO_SIGNATURE)];
        }
        qualifier.clear();
        let name = if id == DeclId::FILE { file_name(path) } else { facts.name(decl.name).text() };
        if id == DeclId::FILE {
            qualifier.push_str(&path[..path.len() - name.len()]);
        } else {
            qualifier.push_str(&prefix);
            write_qualifier(ev, file.decl(id), &mut qualifier);
        }
        let position = segment.add_node(NodeData {
            key,
            label,
            qualifier: &qualifier,
            name,
            parameters: text.parameters,
            signature: text.signature,
            doc: text.doc,
            start_line: decl.start_line,
            name_line: decl.name_line,
            end_line: decl.end_line,
            is_public: !is_restricted && ev.policy.is_public(ev, file.decl(id), declaration),
            is_decorated: decl.is(Flags::DECORATED),
            is_test: in_tests || outwards(facts, id).any(|around| facts.decl(around).is(Flags::TEST)),
        });
        placed[id.0 as usize] = Some(Placed { key, position });
    }
    for (id, decl) in facts.decls().skip(1) {
        let Some(node) = placed[id.0 as usize] else { continue };
        ev.start_site();
        let mut around = outwards(facts, decl.parent).find_map(|around| placed[around.0 as usize]);
        if around.take_if(|around| around.position == 0).is_some() {
            segment.set_top_level(node.position);
        }
        // What is defined apart from its class belongs to that class, and to the file that holds it.
        let written_apart =
            if facts.decl(decl.parent).is(Flags::NO_NODE) && !decl.is_out_of_line() { decl.parent } else { id };
        let whole = Some(ev.whole(file.decl(decl.parent))).filter(|&whole| whole != file.decl(decl.parent));
        let class = whole.or_else(|| ev.home_of(file.decl(written_apart))?.class());
        let class = class.and_then(|class| ev.project.node(class));
        for container in around.map(|around| around.key).into_iter().chain(class) {
            segment.add_edge(container, Relation::Defines, node.key, decl.name_line, Resolution::Exact);
        }
    }
    placed
}

/// `start`, and each declaration around it.
pub(super) fn outwards(facts: &Facts, start: DeclId) -> impl Iterator<Item = DeclId> {
    std::iter::successors(Some(start), |&id| Some(facts.decl(id).parent).filter(|&parent| parent < id))
}

fn label(ev: &mut Evaluator<'_>, at: DeclRef, decl: Decl) -> Option<Label> {
    if decl.is(Flags::NO_NODE)
        || ev.whole(at) != at
        || decl.is(Flags::DECLARATION) && !ev.definitions(at).is_empty() && !ev.definitions(at).contains(&at)
    {
        return None;
    }
    let is_member = |ev: &mut Evaluator<'_>| match ev.home_of(at) {
        Some(home) => !matches!(home, Ty::Namespace(_)),
        None => ev.class_of(at).is_some(),
    };
    Some(match decl.kind() {
        DeclKind::Import | DeclKind::TypeParameter => return None,
        DeclKind::File => Label::File,
        DeclKind::Namespace => Label::Module,
        DeclKind::Class if decl.is_newtype() => Label::TypeAlias,
        DeclKind::Class => Label::Class,
        DeclKind::Interface if ev.rules.has(Traits::MIXINS) => Label::Module,
        DeclKind::Interface => Label::Interface,
        DeclKind::Struct => Label::Struct,
        DeclKind::Enum => Label::Enum,
        DeclKind::Alias => Label::TypeAlias,
        DeclKind::Macro => Label::Macro,
        DeclKind::Variant => Label::Field,
        DeclKind::Constructor => Label::Constructor,
        DeclKind::Function if !decl.is(Flags::HIDDEN) && is_member(ev) => Label::Method,
        DeclKind::Function if decl.is(Flags::PROPERTY) => Label::Method,
        DeclKind::Function => Label::Function,
        DeclKind::Variable if is_member(ev) => Label::Field,
        DeclKind::Variable => Label::Variable,
    })
}

/// Appends the names around `decl`, each with its separator.
fn write_qualifier(ev: &mut Evaluator<'_>, decl: DeclRef, out: &mut String) {
    let class = ev.home_of(decl).and_then(Ty::class).filter(|class| !ev.project.is_prelude(class.file));
    let Some(around) = class.or_else(|| ev.project.parent(decl)).filter(|around| around.id != DeclId::FILE) else {
        return write_written(ev, decl, out);
    };
    ev.bounded(|ev| write_qualifier(ev, around, out));
    let name = ev.project.name(around).text();
    if !name.is_empty() {
        out.extend([name, ev.rules.separator]);
    }
    if class.is_none() {
        write_written(ev, decl, out);
    }
}

/// Appends the qualifier of `decl` as it is written.
fn write_written(ev: &mut Evaluator<'_>, decl: DeclRef, out: &mut String) {
    fn write(facts: &Facts, id: ExprId, separator: &str, out: &mut String) {
        match facts.expr(id) {
            Expr::Apply(generic, _) => write(facts, generic, separator, out),
            Expr::Name(name, _) => out.extend([facts.name(name).text(), separator]),
            Expr::Member(object, name, _) => {
                write(facts, object, separator, out);
                out.extend([facts.name(name).text(), separator]);
            }
            _ => {}
        }
    }
    let qualifier = ev.project.decl(decl).qualifier;
    write(ev.project.facts(decl.file), qualifier, ev.rules.separator, out);
}
