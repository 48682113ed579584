//! Which file an import means, with no interpreter and no `sys.path` to ask.

use crate::{
    facts::{Name, Space},
    link::{Evaluator, Mode, Module, Ty},
    project::{FileId, file_name, folder, folders_up, join},
};

/// The standard modules that the prelude describes, all in one file.
const DESCRIBED: [&str; 11] = [
    "abc",
    "builtins",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "itertools",
    "typing",
    "typing_extensions",
];

fn file_of(ev: &mut Evaluator<'_>, path: &str, endings: &[&str]) -> Option<FileId> {
    endings.iter().find_map(|ending| ev.project.file_at(&[path, ending].concat()))
}

fn is_package(ev: &mut Evaluator<'_>, path: &str) -> bool {
    !path.is_empty() && file_of(ev, path, &["/__init__.py", "/__init__.pyi"]).is_some()
}

/// The package or module at `path`, which has no extension. A plain folder is one only `by_folder`.
fn module_at<'a>(ev: &mut Evaluator<'a>, path: &str, by_folder: bool) -> Option<&'a Module<'a>> {
    let file = match path {
        "" => ev.project.file_at("__init__.py"),
        _ => file_of(ev, path, &["/__init__.py", ".py", "/__init__.pyi", ".pyi"]),
    };
    let exists = file.is_some() || by_folder && (path.is_empty() || ev.project.has_folder(path));
    exists.then(|| &*ev.arena.alloc(Module::new(ev.arena.alloc_str(path), file)))
}

pub(super) fn submodule<'a>(ev: &mut Evaluator<'a>, package: &Module<'a>, name: &str) -> Option<&'a Module<'a>> {
    module_at(ev, &join(package.folder, name)?, true)
}

/// The top-level module `name`, as the file at `from` would find it.
///
/// The folders that can be on the path are those above the file that are not packages, and their `src` folders. Then
/// come the packages of sibling projects, and last plain folders.
fn top_level<'a>(ev: &mut Evaluator<'a>, from: &'a str, name: &str) -> Option<&'a Module<'a>> {
    let roots: Vec<&str> = folders_up(folder(from)).filter(|root| !is_package(ev, root)).collect();
    let in_roots = |ev: &mut Evaluator<'a>, by_folder| {
        let mut paths = roots.iter().flat_map(|root| [join(root, name), join(root, &format!("src/{name}"))]).flatten();
        paths.find_map(|path| module_at(ev, &path, by_folder))
    };
    let is_standard = || include_str!("standard_modules.txt").split_ascii_whitespace().any(|module| module == name);
    in_roots(ev, false).or_else(|| sibling_package(ev, name).or_else(|| in_roots(ev, true)).filter(|_| !is_standard()))
}

/// The only top-level package called `name` that lies under `src`, `lib` or a folder named like it.
fn sibling_package<'a>(ev: &mut Evaluator<'a>, name: &str) -> Option<&'a Module<'a>> {
    let is_source_root =
        |root: &str| matches!(file_name(root), "src" | "lib" | "python") || file_name(root).replace('-', "_") == name;
    let folders = ev.project.folders_named(name).iter().filter(|path| is_source_root(folder(path)));
    let packages: Vec<_> = folders.filter(|path| is_package(ev, path) && !is_package(ev, folder(path))).collect();
    if let [only] = packages[..] { module_at(ev, only, false) } else { None }
}

/// What `import path` in `from` means, where `dots` dots stand before the path.
pub(super) fn resolve<'a>(ev: &mut Evaluator<'a>, from: FileId, path: &'a str, dots: u32) -> Ty<'a> {
    let (from_path, mut parts) =
        (ev.project.path(from), path.split('.').map(str::trim).filter(|part| !part.is_empty()));
    let start = match dots.checked_sub(1) {
        Some(above) => {
            folders_up(folder(from_path)).nth(above as usize).and_then(|package| module_at(ev, package, true))
        }
        None => {
            let top = parts.next().unwrap_or_default();
            let key = (Space::GLOBAL, Name::new(top), Mode::Type, from);
            match ev
                .in_space(key, |ev| top_level(ev, from_path, top).map(|module| Ty::Module(module).into()))
                .map(|found| found.ty)
            {
                Some(Ty::Module(module)) => Some(module),
                _ if DESCRIBED.contains(&top) => {
                    return Ty::Module(ev.arena.alloc(Module::new("", Some(ev.project.prelude()))));
                }
                _ => return Ty::LIBRARY,
            }
        }
    };
    // A module of ours that has no source, such as a compiled one, is a library to us.
    start
        .and_then(|start| parts.try_fold(start, |package, name| submodule(ev, package, name)))
        .map_or(Ty::LIBRARY, Ty::Module)
}
