//! Which method a message reaches, on an object or on a class.

use super::{
    EXTENDED, OBJECT, PREPENDED, Side,
    constants::{self, full_name},
};
use crate::{
    facts::{DeclKind, Flags, Name, Shelf},
    link::{Callee, Evaluator, Mode, Ty, Value},
    project::{DeclRef, Decls},
};

const NEW: Name<'static> = Name::constant("new");
const ANCESTORS_OF_CLASSES: [Name<'static>; 3] = [Name::constant("Class"), Name::constant("Module"), OBJECT];
/// By convention, whatever includes a module is extended by its module of this name.
const CLASS_METHODS: Name<'static> = Name::constant("ClassMethods");

/// A library's method that may hand back anything, one of the project's objects too.
const OPAQUE: Ty<'static> = Ty::Signature(&[Ty::Unknown]);
/// A method that cannot be told, and must not be guessed from its name alone.
const UNTOLD: Ty<'static> = Ty::NULL;

/// What `side` of the class with this full name has as `name`. Of several files' definitions, the nearest count.
pub(super) fn declared(ev: &mut Evaluator<'_>, side: Side, owner: Name<'_>, name: Name<'_>) -> Decls {
    let mut decls = ev.project.exported(side.of(owner), name);
    ev.project.keep_nearest(&mut decls, ev.project.home);
    if decls.is_empty() { ev.project.in_prelude(side.of(owner), name) } else { decls }
}

/// The method `name` of an object of no known class, if all objects have it and no class of the project replaces it.
pub(super) fn of_any_object<'a>(ev: &mut Evaluator<'a>, name: Name<'a>) -> Option<Value<'a>> {
    let decls = ev.project.in_prelude(Side::Instance.of(OBJECT), name);
    let is_shared = !decls.is_empty() && ev.project.exported_up_to(0, Shelf::Methods, name).is_empty();
    is_shared.then(|| OPAQUE.into())
}

fn is_module(ev: &mut Evaluator<'_>, class: DeclRef) -> bool {
    ev.project.decl(class).kind() == DeclKind::Interface
}

/// One search for a member.
#[derive(Clone, Copy)]
pub(super) struct Message<'a> {
    pub name: Name<'a>,
    pub mode: Mode,
    /// What `self` will be in the method; for a singleton method, an instance of it.
    pub receiver: Ty<'a>,
}

impl<'a> Message<'a> {
    fn own(self, ev: &mut Evaluator<'a>, side: Side, class: DeclRef) -> Option<Value<'a>> {
        let owner = full_name(ev, class);
        let decls = declared(ev, side, owner, self.name);
        ev.meaning(&decls, Ty::Instance(class, &[]), self.receiver, self.mode)
    }

    /// Searches the modules that `class` extends or prepends, the latest first.
    fn in_mixins(self, ev: &mut Evaluator<'a>, class: DeclRef, how: Name<'a>) -> Option<Value<'a>> {
        let owner = full_name(ev, class);
        ev.project.exported(Side::Instance.of(owner), how).into_iter().rev().find_map(|mixin| {
            let module = ev.imported(mixin);
            let module = ev.values_of(module);
            let module = ev.upper_bound(module).class()?;
            self.in_module(ev, module)
        })
    }

    fn in_module(self, ev: &mut Evaluator<'a>, module: DeclRef) -> Option<Value<'a>> {
        let ancestors = ev.lineage(module).iter().filter_map(|ancestor| ancestor.class());
        ancestors
            .into_iter()
            .find_map(|ancestor| is_module(ev, ancestor).then(|| self.own(ev, Side::Instance, ancestor))?)
    }

    /// Searches the ancestors of `class`, less the first `skip`.
    pub fn to_instance(self, ev: &mut Evaluator<'a>, class: DeclRef, skip: usize) -> Option<Value<'a>> {
        ev.lineage(class).iter().skip(skip).filter_map(|ancestor| ancestor.class()).find_map(|ancestor| {
            let own = self.own(ev, Side::Instance, ancestor)?;
            self.in_mixins(ev, ancestor, PREPENDED).or(Some(own))
        })
    }

    /// Searches the singleton classes of `class` and of its superclasses. `skip` leaves out its own methods.
    pub fn to_class(self, ev: &mut Evaluator<'a>, class: DeclRef, skip: usize) -> Option<Value<'a>> {
        let extended = Self { receiver: ev.type_value(self.receiver), ..self };
        let ancestors =
            ev.lineage(class).iter().enumerate().filter_map(|(place, ancestor)| Some((place, ancestor.class()?)));
        let found = ancestors.into_iter().find_map(|(place, ancestor)| {
            let own = if place < skip { None } else { self.own(ev, Side::Singleton, ancestor) };
            let of_includer = |ev: &mut Evaluator<'a>| {
                let owner = full_name(ev, ancestor);
                let module = constants::own(ev, Side::Instance.space(owner), CLASS_METHODS)?.ty;
                let module = ev.values_of(module).class()?;
                extended.in_module(ev, module)
            };
            match (is_module(ev, ancestor), place) {
                (true, 0) => own.or_else(|| extended.in_mixins(ev, ancestor, EXTENDED)),
                // An includer gets only those that `class_methods` declares, which stand with the module's own.
                (true, _) => of_includer(ev)
                    .or(own.filter(|own| own.decl.is_some_and(|it| ev.project.decl(it).is(Flags::VIRTUAL)))),
                (false, _) => own.or_else(|| extended.in_mixins(ev, ancestor, EXTENDED)),
            }
        });
        if found.is_none() && self.name == NEW {
            return Some(extended.receiver.into());
        }
        found.or_else(|| {
            let of_any_class =
                ANCESTORS_OF_CLASSES.into_iter().map(|owner| declared(ev, Side::Instance, owner, self.name));
            let decls = of_any_class.into_iter().find(|decls| !decls.is_empty())?;
            ev.meaning(&decls, Ty::Unknown, extended.receiver, self.mode)
        })
    }

    /// What it stands for when `class` is not known to have it.
    pub fn missing(self, ev: &mut Evaluator<'a>, class: DeclRef, is_to_self: bool) -> Value<'a> {
        let is_root = full_name(ev, class) == OBJECT;
        if self.name.text().starts_with('@') || self.mode != Mode::Call {
            return Ty::Unknown.into();
        }
        if is_root {
            // Helpers that a test file defines inside its blocks.
            let decls = ev.project.members(ev.project.home.root(), self.name);
            if let Some(Value { ty: Ty::Functions(found), .. }) =
                ev.meaning(&decls, Ty::Unknown, Ty::Unknown, self.mode)
            {
                return guess(ev, found.iter().map(|callee| callee.decl).collect());
            }
        }
        let namesakes = ev.project.exported_up_to(1, Shelf::Methods, self.name);
        if namesakes.is_empty() || ev.project.is_prelude(class.file) && !is_root {
            let holds_objects = ["Array", "Hash"].contains(&full_name(ev, class).text());
            let is_plain = ev.project.is_prelude(class.file) && !is_root && !holds_objects;
            return if is_plain { Ty::LIBRARY } else { OPAQUE }.into();
        }
        match namesakes[..] {
            [only] if is_to_self && !is_root && self.may_be_supplied(ev, class, only) => guess(ev, namesakes),
            _ => UNTOLD.into(),
        }
    }

    /// Whether `self` in `class` may get `method` from a subclass, an includer or a fellow module.
    fn may_be_supplied(self, ev: &mut Evaluator<'a>, class: DeclRef, method: DeclRef) -> bool {
        let Some(owner) = ev.class_of(method) else { return false };
        let is_heir = ev.lineage(owner).iter().any(|ancestor| ancestor.class() == Some(class));
        let is_mixed = (is_module(ev, class) || is_module(ev, owner)) && !ev.has_unknown_members(class);
        is_heir || is_mixed && ev.project.in_prelude(Shelf::Methods, self.name).is_empty()
    }
}

fn guess<'a>(ev: &mut Evaluator<'a>, methods: Decls) -> Value<'a> {
    let callees = methods.iter().map(|&method| Callee { is_guess: true, ..Callee::free(method) });
    Value { ty: Ty::Functions(ev.arena.alloc_slice_fill_iter(callees)), decl: methods.first().copied() }
}
