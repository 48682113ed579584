//! The tree of modules, and the crates that `Cargo.toml` files make and depend on.

use toml_edit::{Document, Item};

use crate::{
    facts::{Builder, DeclId, DeclKind, Expr, Facts, Name, Shelf, Space},
    link::{Evaluator, Module, Topic, Ty},
    project::{DeclRef, FileId, file_name, folder, folders_up, join},
};

/// The style of a module whose file a `#[path]` names.
pub(super) const BY_PATH: u32 = 1;
/// Where each `mod name;` is filed, under the stem of its file.
pub(super) const FILE_MODULES: Space = Space::GLOBAL.child(Name::constant("#modules"));
const PACKAGES: Space = Space::GLOBAL.child(Name::constant("#packages"));
const LIBRARY: Name<'static> = Name::constant("#library");

/// A manifest declares each crate that its code can name, as an import of a package, and its library's root file.
pub(super) fn read_manifest(text: &str) -> Facts {
    let mut facts = Builder::new(0, 1);
    let manifest = match Document::parse(text) {
        Ok(manifest) => manifest,
        Err(error) => {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            return Facts::broken_at(1 + before.filter(|&byte| byte == b'\n').count());
        }
    };
    let text_at = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let declare = |facts: &mut Builder, name: &str, target: &str| {
        let target = facts.name(target);
        let target = facts.add(Expr::Module(target, 0));
        facts.import(&name.replace('-', "_"), target, 1);
    };
    if let Some(package) = text_at("package", "name") {
        facts.export(Shelf::Space(PACKAGES), Name::new(package), DeclId::FILE);
        declare(&mut facts, LIBRARY.text(), text_at("lib", "path").unwrap_or("src/lib.rs"));
        declare(&mut facts, text_at("lib", "name").unwrap_or(package), package);
    }
    let targets = manifest
        .get("target")
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(|targets| targets.iter().map(|(_, it)| it));
    let tables = [manifest.as_item()].into_iter().chain(manifest.get("workspace")).chain(targets);
    let lists = tables.flat_map(|table| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|list| table.get(list)?.as_table_like())
    });
    // A dependency on a version alone comes from a registry, whatever the project calls its own packages.
    for (name, dependency) in
        lists.flatten().flat_map(|list| list.iter()).filter(|(_, it)| it.get("path").or(it.get("workspace")).is_some())
    {
        declare(&mut facts, name, dependency.get("package").and_then(Item::as_str).unwrap_or(name));
    }
    facts.finish(false)
}

pub(super) fn module_type<'a>(ev: &Evaluator<'a>, scope: DeclRef) -> Ty<'a> {
    Ty::Module(ev.arena.alloc(Module::of(scope)))
}

fn declared_in<'a>(ev: &mut Evaluator<'a>, manifest: FileId, name: Name<'_>) -> Option<&'a str> {
    let (import, facts) = (*ev.project.members(manifest.root(), name).first()?, ev.project.facts(manifest));
    if let Expr::Module(target, _) = facts.expr(ev.project.decl(import).value) {
        Some(facts.name(target).text())
    } else {
        None
    }
}

/// The root of the project's crate that `from` knows as `name`.
pub(super) fn external_crate(ev: &mut Evaluator<'_>, from: FileId, name: Name<'_>) -> Option<FileId> {
    let above = folders_up(folder(ev.project.path(from)));
    let manifests: Vec<_> = above.filter_map(|above| ev.project.file_at(&join(above, "Cargo.toml")?)).collect();
    let own = declared_in(ev, *manifests.first()?, name);
    // A workspace may give the dependency another name than its package's.
    let package =
        own.map(|own| manifests[1..].iter().find_map(|&workspace| declared_in(ev, workspace, name)).unwrap_or(own))?;
    let mut packages = ev.project.exported(Shelf::Space(PACKAGES), Name::new(package));
    ev.project.keep_nearest(&mut packages, from);
    let manifest = packages.first()?.file;
    let root = join(folder(ev.project.path(manifest)), declared_in(ev, manifest, LIBRARY)?)?;
    ev.project.file_at(&root)
}

/// The file of `mod path;` in `from`.
pub(super) fn file_of_module(ev: &mut Evaluator<'_>, from: FileId, path: &str, style: u32) -> Option<FileId> {
    let own = ev.project.path(from);
    let (beside, below) = (folder(own), own.trim_end_matches(".rs"));
    if style == BY_PATH {
        return [beside, below].into_iter().find_map(|base| ev.project.file_at(&join(base, path)?));
    }
    // A crate's root may have any name, and keeps its modules beside it as `mod.rs` does.
    let bases =
        [below, beside].into_iter().skip(usize::from(matches!(file_name(own), "mod.rs" | "lib.rs" | "main.rs")));
    let mut candidates = bases.flat_map(|base| [".rs", "/mod.rs"].map(|ending| join(base, &[path, ending].concat())));
    candidates.find_map(|candidate| ev.project.file_at(&candidate?).filter(|&file| file != from))
}

/// The module that `scope` is, or stands in.
pub(super) fn module_around(ev: &mut Evaluator<'_>, mut scope: DeclRef) -> DeclRef {
    while let Some(parent) = ev.project.parent(scope).filter(|_| ev.project.decl(scope).kind() != DeclKind::Namespace) {
        scope = parent;
    }
    scope
}

/// The module that declares `module`; none for a crate's root.
pub(super) fn parent_module(ev: &mut Evaluator<'_>, module: DeclRef) -> Option<DeclRef> {
    let declaration = ev.project.parent(module).or_else(|| {
        let declarations = ev.listed(module, Topic::ModuleDeclarations, |ev| {
            let stem = file_name(ev.project.path(module.file).trim_end_matches(".rs").trim_end_matches("/mod"));
            let mut declarations = ev.project.exported(Shelf::Space(FILE_MODULES), Name::new(stem));
            declarations.retain(|&mut declaration| matches!(ev.imported(declaration), Ty::Module(found) if found.file == Some(module.file)));
            // A file that both a library and a program declare is taken as the library's.
            declarations.sort_by_key(|declaration| !ev.project.path(declaration.file).ends_with("lib.rs"));
            declarations
        });
        declarations.first().copied()
    });
    Some(module_around(ev, declaration?))
}

pub(super) fn crate_root(ev: &mut Evaluator<'_>, module: DeclRef) -> DeclRef {
    const MAX_NESTING: usize = 64;
    std::iter::successors(Some(module), |&module| parent_module(ev, module)).take(MAX_NESTING).last().unwrap_or(module)
}
