//! Which folder an import path means, and which of its files make up the package.

use crate::{
    facts::{Builder, DeclId, Expr, Facts, Flags, Name, Shelf, Space},
    link::{Evaluator, Module, Ty},
    project::{DeclRef, Decls, FileId, file_name, folder, folders_up, join},
};

/// What an import that gives no name of its own is declared as.
pub(super) const UNNAMED: Name<'static> = Name::constant("#unnamed");
/// Where each `go.mod` files its module's path.
const MODULES: Space = Space::GLOBAL.child(Name::constant("#modules"));
/// A file's package is its first declaration.
const PACKAGE: DeclId = DeclId(1);

/// The systems and processors that a file's name can tie it to, but for the default ones.
const OTHER_TARGETS: [&str; 29] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "js",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
    "386",
    "arm",
    "arm64",
    "loong64",
    "mips",
    "mips64",
    "mips64le",
    "mipsle",
    "ppc64",
    "ppc64le",
    "riscv64",
    "s390x",
    "wasm",
];

/// A `go.mod` declares its module's path, and each `replace` with a folder as an import.
pub(super) fn read_manifest(text: &str) -> Facts {
    let mut facts = Builder::new(0, 1);
    for line in text.lines() {
        let words: Vec<_> =
            line.split("//").next().unwrap_or_default().split_whitespace().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            ["module", path] => facts.export(Shelf::Space(MODULES), Name::new(path), DeclId::FILE),
            ["replace", path, .., "=>", target] | [path, .., "=>", target] if target.starts_with('.') => {
                let target = facts.name(target);
                let target = facts.add(Expr::Module(target, 0));
                facts.import(path, target, 1);
            }
            _ => {}
        }
    }
    facts.finish(false)
}

/// Whether a `//go:build` line holds on Linux for amd64 with no tags set. Brackets are read as if absent.
pub(super) fn holds_by_default(constraint: &str) -> bool {
    let holds = |term: &str| {
        let tag = term.trim_matches(['(', ')', '!', ' ']);
        (matches!(tag, "linux" | "unix" | "amd64" | "gc") || tag.starts_with("go1.")) != term.contains('!')
    };
    constraint.trim().split("||").any(|terms| terms.split("&&").all(holds))
}

fn is_test(ev: &Evaluator<'_>, file: FileId) -> bool {
    ev.project.path(file).ends_with("_test.go")
}

/// The system or processor at the end of a file's name, unless it is a default one.
fn target(path: &str) -> Option<&str> {
    let mut suffixes = file_name(path).trim_end_matches(".go").trim_end_matches("_test").split('_').skip(1);
    suffixes.find(|suffix| OTHER_TARGETS.contains(suffix))
}

pub(super) fn package_name<'a>(ev: &mut Evaluator<'a>, file: FileId) -> Name<'a> {
    ev.project.name(file.decl(PACKAGE))
}

/// Those of `decls` that are in the package of `member` as `from` sees it, the likeliest of any twins first.
///
/// Twins stand in files for different systems. One in the file of `from`, or for its system, is the only one meant.
pub(super) fn in_package(ev: &mut Evaluator<'_>, mut decls: Decls, member: FileId, from: FileId) -> Decls {
    let (home, sees_tests) = (folder(ev.project.path(member)), is_test(ev, from) || is_test(ev, ev.project.home));
    decls.retain(|decl| folder(ev.project.path(decl.file)) == home && (sees_tests || !is_test(ev, decl.file)));
    if decls.len() > 1 {
        let wanted = target(ev.project.path(from));
        let sureness = |ev: &Evaluator<'_>, decl: &DeclRef| {
            (decl.file == from, wanted.is_some() && target(ev.project.path(decl.file)) == wanted)
        };
        let best = decls.iter().map(|decl| sureness(ev, decl)).max();
        decls.retain(|decl| Some(sureness(ev, decl)) == best);
        decls.sort_by_cached_key(|decl| {
            target(ev.project.path(decl.file)).is_some() || ev.project.decl(decl.file.root()).is(Flags::CONDITIONAL)
        });
    }
    decls
}

/// The package in the folder `path`, with one of its files.
fn package_at<'a>(ev: &mut Evaluator<'a>, path: &str) -> Option<Ty<'a>> {
    let is_library = |ev: &mut Evaluator<'a>, file| {
        ev.project.path(file).ends_with(".go")
            && !is_test(ev, file)
            && !matches!(package_name(ev, file).text(), "main" | "documentation" | "")
    };
    let file = ev.project.files_in(path).find(|&file| is_library(ev, file))?;
    Some(Ty::Module(ev.arena.alloc(Module::new(folder(ev.project.path(file)), Some(file)))))
}

/// The folder that the nearest module with the path `prefix` has.
fn module_folder<'a>(ev: &mut Evaluator<'a>, prefix: &str, from: FileId) -> Option<&'a str> {
    let mut modules = ev.project.exported(Shelf::Space(MODULES), Name::new(prefix));
    ev.project.keep_nearest(&mut modules, from);
    modules.first().map(|module| folder(ev.project.path(module.file)))
}

/// Every module of the project counts as if a `go.work` listed it, so that file need not be read.
pub(super) fn resolve<'a>(ev: &mut Evaluator<'a>, from: FileId, path: &'a str) -> Option<Ty<'a>> {
    let manifest =
        folders_up(folder(ev.project.path(from))).find_map(|above| ev.project.file_at(&join(above, "go.mod")?));
    let root = manifest.map_or("", |manifest| folder(ev.project.path(manifest)));
    let in_module = folders_up(path).filter(|prefix| !prefix.is_empty()).find_map(|prefix| {
        let replaced = manifest.and_then(|manifest| {
            let (replacement, facts) =
                (*ev.project.members(manifest.root(), Name::new(prefix)).first()?, ev.project.facts(manifest));
            let Expr::Module(target, _) = facts.expr(ev.project.decl(replacement).value) else { return None };
            join(root, facts.name(target).text())
        });
        let module = replaced.or_else(|| module_folder(ev, prefix, from).map(Into::into))?;
        package_at(ev, &join(&module, &path[prefix.len()..])?)
    });
    let in_standard =
        |ev: &mut Evaluator<'a>| module_folder(ev, "std", from).and_then(|root| package_at(ev, &join(root, path)?));
    let found =
        in_module.or_else(|| package_at(ev, &join(root, &format!("vendor/{path}"))?)).or_else(|| in_standard(ev));
    // With no manifest, a path such as `host/owner/project/folder` ends with the folder.
    found.or_else(|| package_at(ev, path.splitn(4, '/').nth(3).filter(|_| manifest.is_none())?))
}
