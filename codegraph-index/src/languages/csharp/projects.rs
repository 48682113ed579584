//! Project files, which bound the reach of global usings and of partial types.

use crate::{
    facts::{Access, Builder, Expr, Facts, Flags, Name, Shelf, Space},
    languages::Manifest,
    link::{Evaluator, Topic},
    project::{DeclRef, Decls, FileId, folder, folders_up},
};

pub(super) const MANIFEST: Manifest = Manifest {
    is_named: |name| name.ends_with(".csproj") || matches!(name, "Directory.Build.props" | "Directory.Build.targets"),
    extract,
    may_lead_to: None,
};

/// Keeps each `<Using Include="..">` as the global using that it stands for.
fn extract(text: &str) -> Facts {
    let mut facts = Builder::new(0, 1);
    for tag in text.split("<Using ").skip(1).filter_map(|rest| rest.split('>').next()) {
        let attribute = |name: &str| tag.split_once(name)?.1.split('"').nth(1);
        let Some(path) = attribute("Include=") else { continue };
        let global = facts.add(Expr::Global);
        let target = path.split('.').fold(global, |outer, part| facts.member(outer, part, Access::Dot));
        let import = facts.import(attribute("Alias=").unwrap_or("*"), target, 1);
        let is_static = attribute("Static=").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        facts[import].add_flags_where([(is_static, Flags::STATIC)]);
    }
    facts.finish(true)
}

/// The nearest project file above `file`.
pub(super) fn project_of(ev: &mut Evaluator<'_>, file: FileId) -> Option<DeclRef> {
    let found = ev.listed(file.root(), Topic::Manifest, |ev| {
        let mut folders = folders_up(folder(ev.project.path(file)));
        let project = folders
            .find_map(|folder| ev.project.files_in(folder).find(|&other| ev.project.path(other).ends_with(".csproj")));
        project.map(FileId::root).into_iter().collect()
    });
    found.first().copied()
}

/// The global usings that apply to `file`: those of its project and of the folders above that, or else all.
pub(super) fn global_usings(ev: &mut Evaluator<'_>, file: FileId) -> Decls {
    let mut usings = ev.project.exported(Shelf::Space(Space::GLOBAL), Name::WILDCARD);
    if !usings.is_empty()
        && let Some(project) = project_of(ev, file)
    {
        let home = folder(ev.project.path(project.file));
        let is_under = |inner, outer| folders_up(inner).any(|above| above == outer);
        usings.retain(|using| {
            let own = folder(ev.project.path(using.file));
            is_under(own, home) || is_under(home, own)
        });
    }
    usings
}
