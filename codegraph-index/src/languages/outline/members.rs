//! The members of types: their own, those that extensions add, and those that they inherit.

use std::rc::Rc;

use super::{
    EXTENSION, QUALIFIED, Traits,
    linker::{Linker, Meaning, Want, instance},
};
use crate::{
    facts::{DeclKind, Flags, Name},
    project::{DeclRef, Decls},
};

const MAX_ANCESTORS: usize = 64;

/// How a member is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Qualified,
    Bare,
    /// Past the type's own members.
    Parent,
}

impl<'p> Linker<'p> {
    pub fn member(&mut self, object: Meaning<'p>, name: Name<'p>, want: Want, skips_own: bool) -> Meaning<'p> {
        let (is_call, outline) = (matches!(want, Want::Call(..)), self.outline);
        // A name that no scope has is a library's module, unless it can be a variable.
        let may_be_variable = |name: &str| {
            name.starts_with('$') || outline.has(Traits::IMPLICIT_SELF) && !name.starts_with(char::is_uppercase)
        };
        let object = match object {
            Meaning::Missing(name)
                if want != Want::Type && self.open_import().is_none() && may_be_variable(name.text()) =>
            {
                Meaning::Unknown
            }
            Meaning::Missing(name) => Meaning::Library(name),
            other => other,
        };
        let found = match object {
            Meaning::Module(space) => self.in_module(space, name, want).or_else(|| self.submodule(space, name)),
            _ => self.inherited(object, name, want, if skips_own { Reach::Parent } else { Reach::Qualified }),
        };
        match object {
            _ if let Some(found) = found => found,
            _ if self.has_passed_over && is_call => Meaning::Doubtful,
            Meaning::Module(_) => Meaning::Library(name),
            Meaning::Library(_) | Meaning::Foreign(_) if is_call => self.guess(name, want, true),
            Meaning::Library(_) => Meaning::Library(name),
            // A Perl package is a class, and a namespace too.
            Meaning::Type(class) if !is_call && !Self::is_file(class) => {
                let space = self.space_of(class);
                self.in_module(space, name, want).or_else(|| self.submodule(space, name)).unwrap_or(Meaning::Unknown)
            }
            Meaning::Type(class) | Meaning::Instance(class) if is_call => match self.has_library_base(class) {
                true => self.guess(name, want, true),
                false => Meaning::Doubtful,
            },
            _ if is_call => self.guess(name, want, false),
            _ => Meaning::Unknown,
        }
    }

    pub fn has_library_base(&mut self, class: DeclRef) -> bool {
        self.lineage(class).iter().any(|ancestor| !matches!(ancestor, Meaning::Instance(_)))
    }

    /// The member `name` of the nearest type in the lineage of `object` that has a fitting one.
    pub fn inherited(&mut self, object: Meaning<'p>, name: Name<'p>, want: Want, reach: Reach) -> Option<Meaning<'p>> {
        let lineage = match instance(object) {
            Meaning::Instance(class) => self.lineage(class),
            foreign @ Meaning::Foreign(_) => Rc::from([foreign]),
            _ => return None,
        };
        lineage.iter().skip(usize::from(reach == Reach::Parent)).find_map(|&ancestor| {
            self.spend(1)?;
            let mut members = self.own_members(ancestor, name);
            members.retain(|&mut member| {
                let member = self.project.decl(member);
                reach != Reach::Bare || !member.is(QUALIFIED) && member.kind() != DeclKind::Constructor
            });
            // A method may share its name with one of the other sort.
            let is_static = matches!(object, Meaning::Type(_) | Meaning::Library(_));
            let mut alike = members.clone();
            alike.retain(|&mut member| self.project.decl(member).is(Flags::STATIC) == is_static);
            let found = self.pick(alike, want).or_else(|| self.pick(members, want))?;
            // A library's type has more overloads than the project's extensions show.
            let is_contested = matches!((ancestor, found), (Meaning::Foreign(_), Meaning::Function(function)) if self.may_be_library(function));
            Some(if is_contested { Meaning::Doubtful } else { found })
        })
    }

    /// What `ty` declares as `name`, and what extensions add to it.
    pub fn own_members(&mut self, ty: Meaning<'p>, name: Name<'p>) -> Decls {
        let (mut members, owner) = match ty {
            Meaning::Instance(class) => (self.project.members(class, name), self.project.name(class)),
            Meaning::Foreign(owner) => (Decls::new(), owner),
            _ => return Decls::new(),
        };
        let is_interface =
            matches!(ty, Meaning::Instance(class) if self.project.decl(class).kind() == DeclKind::Interface);
        for added in self.exported(self.outline.extensions(owner), name) {
            let is_default = is_interface && members.iter().any(|&required| self.has_same_parameters(required, added));
            let extension = if name == Name::WILDCARD { Some(added) } else { self.project.parent(added) };
            if !is_default && extension.is_some_and(|extension| self.extends(extension, ty)) {
                members.push(added);
            }
        }
        members
    }

    fn extends(&mut self, extension: DeclRef, ty: Meaning<'p>) -> bool {
        self.project.decl(extension).is(EXTENSION)
            && !self.is_open(extension)
            && instance(self.value_of(extension, Want::Type)) == ty
    }

    /// `class` and all that it inherits, in the order in which members are sought: interfaces come last.
    pub fn lineage(&mut self, class: DeclRef) -> Rc<[Meaning<'p>]> {
        if let Some(known) = self.lineages.get(&class) {
            return known.clone();
        }
        let mut lineage = vec![Meaning::Instance(class)];
        self.lineages.insert(class, lineage[..].into());
        let mut parts = self.own_members(lineage[0], Name::WILDCARD);
        parts.retain(|&mut part| self.project.decl(part).is(EXTENSION));
        for part in [class].into_iter().chain(parts) {
            let decl = self.project.decl(part);
            // A trait that is named later hides the base class.
            for base in Vec::from_iter(self.project.facts(part.file).list(decl.list)).into_iter().rev() {
                let ancestors = match instance(self.meaning(part.file, base, Want::Type)) {
                    Meaning::Instance(base) => self.lineage(base),
                    other => Rc::from([other]),
                };
                lineage.retain(|known| *known == Meaning::Instance(class) || !ancestors.contains(known));
                lineage.extend(ancestors.iter().filter(|&&ancestor| ancestor != Meaning::Instance(class)));
                lineage.truncate(MAX_ANCESTORS);
            }
        }
        lineage[1..].sort_by_cached_key(|&ancestor| match ancestor {
            Meaning::Instance(base) => self.project.decl(base).kind() == DeclKind::Interface,
            _ => true,
        });
        let lineage = Rc::<[_]>::from(lineage);
        self.lineages.insert(class, lineage.clone());
        lineage
    }

    /// The function that calling the type `class` runs, or else the class that is constructed.
    pub fn constructor(&mut self, class: DeclRef, want: Want) -> Meaning<'p> {
        let (decl, own_name) = (self.project.decl(class), self.project.name(class));
        let mut found = match self.outline.constructor {
            "" => self.project.members(class, Name::CONSTRUCTOR),
            name => self.own_members(Meaning::Instance(class), Name::new(name)),
        };
        found.retain(|&mut at| match self.project.decl(at).kind() {
            DeclKind::Constructor => !self.outline.constructor.is_empty() || self.project.name(at) == own_name,
            _ => decl.is(Flags::STATIC),
        });
        match self.pick(found, want) {
            Some(function @ Meaning::Function(_)) => function,
            Some(Meaning::Doubtful) if decl.is(Flags::STATIC) => Meaning::Doubtful,
            _ => {
                let twins = self.project.parent(class).map(|parent| self.project.members(parent, own_name));
                let is_class = |&twin: &DeclRef| {
                    let twin = self.project.decl(twin);
                    twin.kind().is_class() && !twin.is(Flags::STATIC)
                };
                Meaning::Type(
                    twins.into_iter().flatten().filter(|_| decl.is(Flags::STATIC)).find(is_class).unwrap_or(class),
                )
            }
        }
    }

    /// The constructor that an extension gives the library's type `name`, if one fits.
    pub fn library_constructor(&mut self, name: Name<'p>, want: Want) -> Option<Meaning<'p>> {
        let found = self.own_members(Meaning::Foreign(name), Name::new(self.outline.constructor));
        match self.pick(found, want)? {
            // Without a label, it may as well be one of the library's conversions.
            Meaning::Function(found) if !self.parameters(found).iter().any(|it| it.is_labelled()) => {
                Some(Meaning::Doubtful)
            }
            other => Some(other),
        }
    }

    /// The nearest methods that `method` overrides or implements.
    pub fn overridden(&mut self, method: DeclRef) -> Decls {
        let (decl, name) = (self.project.decl(method), self.project.name(method));
        let is_member = self.project.parent(method).is_some_and(|parent| self.project.decl(parent).kind().is_class());
        let mut found = Decls::new();
        let (Meaning::Instance(class), true) = (self.receiver(method), is_member) else { return found };
        if decl.kind() != DeclKind::Function || decl.is(Flags::PRIVATE) {
            return found;
        }
        let mut covered = Vec::new();
        for &ancestor in self.lineage(class).iter().skip(1) {
            let Meaning::Instance(base) = ancestor else { continue };
            let mut namesakes = if covered.contains(&ancestor) { continue } else { self.own_members(ancestor, name) };
            namesakes.retain(|&mut other| {
                let theirs = self.project.decl(other);
                theirs.kind() == DeclKind::Function
                    && !theirs.is(Flags::PRIVATE | Flags::NO_NODE)
                    && theirs.is(Flags::STATIC) == decl.is(Flags::STATIC)
                    && self.has_same_shape(method, other)
            });
            if namesakes.len() > 1 {
                namesakes.retain(|&mut other| self.has_same_parameters(method, other));
            }
            if let [only] = namesakes[..] {
                found.push(only);
                covered.extend(self.lineage(base).iter());
            }
        }
        found
    }
}
