//! Calls on a receiver of unknown type, which only a telling name can link.

use super::{
    EXTENSION, Traits,
    linker::{Linker, Meaning, Want},
    spelling::is_compound,
};
use crate::{
    facts::{DeclKind, Flags, Name},
    project::DeclRef,
};

impl<'p> Linker<'p> {
    /// The one method that a call of `name` can mean. On a library's type, only an extension of one can be meant.
    pub fn guess(&mut self, name: Name<'p>, want: Want, is_on_library: bool) -> Meaning<'p> {
        let Want::Call(file, arguments) = want else { return Meaning::Unknown };
        let mut rivals = self.exported(self.outline.everything(), name);
        if is_on_library {
            rivals.retain(|&mut rival| self.extends_library(rival));
        }
        if !rivals.iter().any(|&rival| self.is_callable(rival)) && (is_on_library || !self.has_passed_over) {
            return Meaning::Library(name);
        }
        rivals.retain(|&mut rival| {
            let is_hidden = self.project.decl(rival).is(Flags::PRIVATE) && rival.file != file;
            !is_hidden
                && self.is_member(rival)
                && self.may_use(file, rival)
                && (!self.is_callable(rival) || self.fit(rival, file, arguments).is_some())
        });
        let all = rivals.clone();
        rivals.retain(|&mut rival| all.len() == 1 || !self.overridden(rival).iter().any(|base| all.contains(base)));
        match rivals[..] {
            [only]
                if self.is_callable(only)
                    && (is_on_library || !self.project.decl(only).is(Flags::STATIC))
                    && !self.may_be_library(only)
                    && self.is_telling(only) =>
            {
                Meaning::Function(only)
            }
            _ => Meaning::Doubtful,
        }
    }

    pub fn is_member(&mut self, decl: DeclRef) -> bool {
        let owner = self.project.parent(decl).map(|parent| self.project.decl(parent).kind());
        owner.is_some_and(|owner| owner.is_class() || owner == DeclKind::Variable)
    }

    fn extends_library(&mut self, member: DeclRef) -> bool {
        self.project.parent(member).is_some_and(|parent| self.project.decl(parent).is(EXTENSION))
            && matches!(self.receiver(member), Meaning::Foreign(_))
            && self.outline.has(Traits::IMPLICIT_SELF)
    }

    /// Whether the library is known to have a function that is called like `function`.
    pub fn may_be_library(&mut self, function: DeclRef) -> bool {
        self.outline.has_in_library(self.project.name(function)) || self.project.decl(function).is(Flags::OVERRIDING)
    }

    /// Whether there is more to go by than that `method` is the only one of its name.
    fn is_telling(&mut self, method: DeclRef) -> bool {
        let has_labels = self.outline.has(Traits::LABELS) && self.parameters(method).iter().any(|it| it.is_labelled());
        let is_distinct = has_labels || is_compound(self.project.name(method).text());
        let Meaning::Instance(class) = self.receiver(method) else { return is_distinct };
        // Any method of a class with a base from a library may be one of that library's.
        is_distinct && !self.has_library_base(class) || {
            let (home, name) = (self.project.facts(self.project.home), self.project.name(class));
            self.mentioned.get_or_insert_with(|| home.name_hashes().collect()).contains(&name.hash)
        }
    }

    /// Whether the project has a function or type that a call of the bare `name` might mean.
    pub fn has_namesake(&mut self, name: Name<'p>) -> bool {
        self.has_passed_over = false;
        let outline = self.outline;
        let namesakes = self.exported(outline.everything(), name);
        let is_candidate = |at: DeclRef| {
            self.project.decl(at).kind() != DeclKind::Variable
                && (outline.has(Traits::IMPLICIT_SELF) || !self.is_member(at))
        };
        namesakes.into_iter().any(is_candidate) || self.has_passed_over
    }
}
