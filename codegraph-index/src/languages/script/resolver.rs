//! Which file an import means, as `oxc_resolver` finds it among the project's own files.
//!
//! The resolver is shown a tree of its own: the project's files under `/`, and each of its packages under
//! `/node_modules`. So it needs nothing installed or built, and works on a git ref too.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    facts::{Builder, Facts, NameId},
    project::{FileId, Lookups, file_name, folder, folders_up, join},
};

/// The folders that a build usually makes from `src`.
const BUILT: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];
const EXTENSIONS: [&str; 9] = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"];

pub(super) fn is_manifest(name: &str) -> bool {
    name == "package.json" || name.ends_with(".json") && (name.contains("tsconfig") || name.starts_with("jsconfig"))
}

/// A manifest's only fact is its text without comments, kept as a name.
pub(super) fn read_manifest(text: &str) -> Facts {
    let mut json = text.to_owned();
    // A comment that never ends is left in, and fails below. An empty tsconfig is a valid one.
    _ = json_strip_comments::strip(&mut json);
    if let Some(error) = serde_json::from_str::<serde_json::Value>(&json).err().filter(|_| !json.trim().is_empty()) {
        return Facts::broken_at(error.line());
    }
    let mut facts = Builder::new(0, 1);
    facts.name(&json);
    facts.finish(false)
}

fn text_of(manifest: &Facts) -> &str {
    manifest.name(NameId(1)).text()
}

pub(super) fn may_lead_to(manifest: &Facts, path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    let is_entry =
        stem == "index" && (text_of(manifest).contains("\"name\"") || text_of(manifest).contains("\"paths\""));
    let could_be_root =
        || matches!(file_name(folder(path)), "src" | "") || text_of(manifest).contains(file_name(folder(path)));
    if stem == "index" { is_entry && could_be_root() } else { text_of(manifest).contains(stem) }
}

#[derive(Default)]
struct Files {
    /// With the text of each manifest.
    files: FxHashMap<String, String>,
    folders: FxHashSet<String>,
    /// The folder of each package, by its name.
    packages: FxHashMap<String, String>,
}

#[derive(Clone, Default)]
struct Tree(Arc<Files>);

impl Tree {
    fn new(paths: &mut dyn Iterator<Item = (&str, Option<&Facts>)>) -> Self {
        let mut all = Files::default();
        for (path, manifest) in paths {
            let text = manifest.map_or("", text_of);
            all.files.insert(path.into(), text.into());
            folders_up(folder(path)).take_while(|&above| all.folders.insert(above.into())).for_each(drop);
            let package = (file_name(path) == "package.json")
                .then(|| serde_json::from_str::<serde_json::Value>(text).ok())
                .flatten();
            if let Some(name) = package.as_ref().and_then(|package| package.get("name")?.as_str()) {
                // Of two packages with one name, the deeper is likely a test's fixture.
                let known = all.packages.entry(name.into()).or_insert_with(|| folder(path).into());
                if folder(path).matches('/').count() < known.matches('/').count() {
                    *known = folder(path).into();
                }
            }
        }
        Self(Arc::new(all))
    }

    /// The project's path for one of the resolver's. A file that a build would make is its source.
    fn locate(&self, path: &Path) -> Option<String> {
        let path = path.to_str()?.trim_start_matches(['/', '\\']).replace('\\', "/");
        let Some(installed) = path.strip_prefix("node_modules/") else { return Some(path) };
        let length = installed
            .match_indices('/')
            .nth(usize::from(installed.starts_with('@')))
            .map_or(installed.len(), |(slash, _)| slash);
        let (package, inside) =
            (self.0.packages.get(&installed[..length])?, installed[length..].trim_start_matches('/'));
        let direct = join(package, inside)?;
        if self.0.files.contains_key(&direct) || self.0.folders.contains(&direct) {
            return Some(direct);
        }
        let below: Vec<_> = inside.split('/').skip_while(|part| BUILT.contains(part) || *part == "src").collect();
        let source = join(package, &format!("src/{}", below.join("/")))?;
        let stem = EXTENSIONS.iter().rev().find_map(|extension| source.strip_suffix(extension));
        let sources = stem.into_iter().flat_map(|stem| EXTENSIONS.map(|extension| [stem, extension].concat()));
        sources.into_iter().find(|source| self.0.files.contains_key(source)).or(Some(source))
    }
}

impl FileSystem for Tree {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.locate(path).and_then(|path| self.0.files.get(&path).cloned()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let holds_packages = path.strip_prefix("/node_modules").is_ok_and(|inside| {
            inside.iter().count() <= 1 && inside.to_str().is_some_and(|it| it.is_empty() || it.starts_with('@'))
        });
        let located = self.locate(path);
        let is_file = located.as_ref().is_some_and(|path| self.0.files.contains_key(path));
        let is_folder = holds_packages || located.is_some_and(|path| self.0.folders.contains(&path));
        (is_file || is_folder)
            .then(|| FileMetadata::new(is_file, !is_file, false))
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

struct Resolvers {
    tree: Tree,
    configured: ResolverGeneric<Tree>,
    /// For when a tsconfig cannot be read, as when it extends a package that is not installed.
    plain: ResolverGeneric<Tree>,
}

impl Resolvers {
    fn new(tree: Tree) -> Self {
        let strings = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
        let written_for = [
            (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"][..]),
            (".jsx", &[".tsx", ".jsx"]),
            (".mjs", &[".mts", ".mjs"]),
            (".cjs", &[".cts", ".cjs"]),
        ];
        let options = |tsconfig| ResolveOptions {
            tsconfig,
            extensions: strings(&EXTENSIONS),
            extension_alias: written_for.iter().map(|&(written, meant)| (written.into(), strings(meant))).collect(),
            condition_names: strings(&["source", "types", "import", "require", "node"]),
            main_fields: strings(&["source", "types", "module", "main"]),
            symlinks: false,
            node_path: false,
            cwd: Some("/".into()),
            ..ResolveOptions::default()
        };
        let resolver = |tsconfig| ResolverGeneric::new_with_file_system(tree.clone(), options(tsconfig));
        Self { configured: resolver(Some(TsconfigDiscovery::Auto)), plain: resolver(None), tree }
    }
}

pub(super) fn resolve(project: &mut Lookups<'_>, from: FileId, specifier: &str) -> Option<FileId> {
    let importer = project.path(from);
    let sought = if specifier.starts_with('.') {
        join(folder(importer), specifier)?
    } else {
        specifier.trim_end_matches('/').into()
    };
    let resolvers = project.resolver(file_name(&sought), |paths| Resolvers::new(Tree::new(paths)))?;
    let plain = || resolvers.plain.resolve(Path::new("/").join(folder(importer)), specifier);
    let found = match specifier.starts_with('.') {
        true => plain(),
        false => resolvers.configured.resolve_file(Path::new("/").join(importer), specifier).or_else(|_| plain()),
    };
    let path = resolvers.tree.locate(found.ok()?.path()).filter(|path| !is_manifest(file_name(path)))?;
    project.file_at(&path)
}
