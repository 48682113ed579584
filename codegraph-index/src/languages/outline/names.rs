//! What a bare name means: in the scopes around it, in what they import, or anywhere in the project.

use super::{
    EXTENSION, IMPLIED, Outline, QUALIFIED, Traits,
    linker::{Linker, Meaning, Want},
    members::Reach,
    spelling::is_compound,
};
use crate::{
    facts::{DeclKind, Expr, Flags, ListId, Name, Shelf, Space},
    project::{DeclRef, Decls, FileId, is_test_path},
};

/// A name with more definitions than this says too little.
const MAX_NAMESAKES: usize = 128;

impl<'p> Linker<'p> {
    pub fn lookup(&mut self, scope: DeclRef, name: Name<'p>, want: Want) -> Meaning<'p> {
        let found = self.outwards(scope).into_iter().find_map(|around| self.lookup_in(around, name, want));
        found.or_else(|| self.lookup_global(scope.file, name, want)).unwrap_or(match self.has_passed_over {
            true => Meaning::Doubtful,
            false => Meaning::Missing(name),
        })
    }

    /// What `name` means in `scope`, without going on to the enclosing one.
    fn lookup_in(&mut self, scope: DeclRef, name: Name<'p>, want: Want) -> Option<Meaning<'p>> {
        self.spend(1)?;
        let (decl, outline) = (self.project.decl(scope), self.outline);
        if decl.is(IMPLIED) && !outline.has(Traits::OUTER_MODULES) || decl.is(EXTENSION) && self.is_open(scope) {
            return None;
        }
        let mut members = self.project.members(scope, name);
        let own = if decl.kind().is_class() && outline.has(Traits::IMPLICIT_SELF) {
            let receiver = self.receiver(scope);
            self.inherited(receiver, name, want, Reach::Bare)
        } else {
            let is_holder =
                decl.kind().is_class() || decl.kind() == DeclKind::Variable && !outline.has(Traits::IMPLICIT_SELF);
            members.retain(|&mut member| {
                let member = self.project.decl(member);
                !member.is(QUALIFIED) && (!is_holder || member.kind().is_class())
            });
            self.pick(members, want)
        };
        own.or_else(|| self.lookup_in_wildcards(scope, name, want)).or_else(|| {
            let space = (decl.kind() == DeclKind::Namespace).then(|| self.space_of(scope))?;
            self.in_module(space, name, want)
                .or_else(|| self.submodule(space, name).filter(|_| outline.has(Traits::INNER_MODULES)))
        })
    }

    /// Looks in the modules and types that `scope` opens. The files that it opens are left to [`Self::lookup_global`].
    fn lookup_in_wildcards(&mut self, scope: DeclRef, name: Name<'p>, want: Want) -> Option<Meaning<'p>> {
        self.project.members(scope, Name::WILDCARD).into_iter().rev().find_map(|import| {
            self.spend(1)?;
            let decl = self.project.decl(import);
            let is_file = matches!(self.project.facts(import.file).expr(decl.value), Expr::Module(..));
            // An import's own path sees only the imports above it.
            let is_later = self.open_import().is_some_and(|open| open.file == import.file && open.id <= import.id);
            if is_file || is_later || decl.kind() != DeclKind::Import || self.is_open(import) {
                return None;
            }
            match self.value_of(import, Want::Value) {
                Meaning::Module(space) => self.in_module(space, name, want),
                opened @ (Meaning::Type(_) | Meaning::Instance(_)) => self.inherited(opened, name, want, Reach::Bare),
                _ => None,
            }
        })
    }

    pub fn exported(&mut self, shelf: Shelf, name: Name<'_>) -> Decls {
        let found = self.project.exported_up_to(MAX_NAMESAKES, shelf, self.outline.key(name));
        let is_too_many = found.len() > MAX_NAMESAKES || self.spend(found.len()).is_none();
        self.has_passed_over |= is_too_many;
        if is_too_many { Decls::new() } else { found }
    }

    pub fn in_module(&mut self, space: Space, name: Name<'p>, want: Want) -> Option<Meaning<'p>> {
        let found = self.exported(Shelf::Space(space), name);
        self.pick(found, want)
    }

    pub fn submodule(&mut self, space: Space, name: Name<'p>) -> Option<Meaning<'p>> {
        let key = self.outline.key(name);
        let exists = !self.project.exported_up_to(0, Outline::modules(space), key).is_empty();
        exists.then(|| Meaning::Module(space.child(key)))
    }

    /// Looks at what other files declare outside any module.
    fn lookup_global(&mut self, file: FileId, name: Name<'p>, want: Want) -> Option<Meaning<'p>> {
        let outline = self.outline;
        let mut found = self.exported(Shelf::Space(outline.root()), name);
        found.retain(|decl| decl.file != file);
        if !found.is_empty() {
            let seen = self.files_seen_by(file);
            let imported = found.iter().copied().filter(|decl| seen.contains(&decl.file)).collect();
            if let Some(meaning) = self.pick(imported, want) {
                return Some(meaning);
            }
            let is_shared = outline.has(Traits::GLOBALS) || outline.has(Traits::SCRIPTS) && is_compound(name.text());
            found.retain(|&mut decl| self.may_use(file, decl));
            self.has_passed_over |= is_shared && !found.is_empty() && outline.has_in_library(name);
            if is_shared
                && !outline.has_in_library(name)
                && let Some(meaning) = self.pick(found, want)
            {
                return Some(meaning);
            }
        }
        match want {
            Want::Call(..) => None,
            _ => self.submodule(outline.root(), name).or_else(|| self.file_module(file, name)),
        }
    }

    /// Production code does not use what tests define.
    pub fn may_use(&self, user: FileId, decl: DeclRef) -> bool {
        !is_test_path(self.project.path(decl.file)) || is_test_path(self.project.path(user))
    }

    /// The meaning of the one among the namesakes `found` that suits `want`.
    pub fn pick(&mut self, mut found: Decls, want: Want) -> Option<Meaning<'p>> {
        self.spend(found.len())?;
        found.retain(|&mut at| {
            let decl = self.project.decl(at);
            let is_hidden = decl.is(Flags::PRIVATE) && at.file != self.viewer;
            !is_hidden && !self.is_open(at) && (want != Want::Type || !decl.kind().is_function())
        });
        let mut functions = found.clone();
        functions.retain(|&mut at| self.is_callable(at));
        found.retain(|at| !functions.contains(at));
        match want {
            Want::Call(file, arguments) if let Some(chosen) = self.choose(functions.clone(), file, arguments) => {
                return Some(chosen);
            }
            // A function that needs no arguments may be called without a list of them.
            Want::Value if let ([only], []) = (&functions[..], &found[..]) => {
                let needs_arguments = ListId::EMPTY != { self.project.decl(*only).list };
                return Some(if needs_arguments { Meaning::Unknown } else { self.value_of(*only, want) });
            }
            _ => {}
        }
        self.project.keep_nearest(&mut found, self.viewer);
        if found.windows(2).any(|pair| pair[0].file != pair[1].file) {
            return Some(Meaning::Doubtful);
        }
        // Of a class and the object with its name, the class is the type and the object the value.
        let at =
            found.iter().copied().min_by_key(|&at| self.project.decl(at).is(Flags::STATIC) == (want == Want::Type))?;
        Some(match self.project.decl(at).kind() {
            DeclKind::Namespace => Meaning::Module(self.space_of(at)),
            kind if kind.is_class() => Meaning::Type(at),
            kind if kind.is_function() && want != Want::Value => Meaning::Callback,
            _ => self.value_of(at, want),
        })
    }
}
