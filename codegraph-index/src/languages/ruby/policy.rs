//! Ruby's rules for constants, messages and required files.

use super::{
    OBJECT, PARTS, RELATIVE, Side,
    constants::{self, full_name},
    methods::{self, Message},
};
use crate::{
    facts::{DeclId, Name, Space},
    link::{Evaluator, Mode, Module, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, Decls, FileId, file_name, folder, join},
};

pub(super) struct Ruby;

static RULES: Rules = Rules {
    separator: "::",
    traits: Traits::SELF_TYPES
        .union(Traits::OVERRIDES_BY_NAME)
        .union(Traits::TYPES_ARE_VALUES)
        .union(Traits::INHERITED_CONSTRUCTORS)
        .union(Traits::ASSIGNED_FIELDS)
        .union(Traits::MIXINS)
        .union(Traits::PARTIAL_TYPES),
    root_class: Some(OBJECT),
    ..Rules::PLAIN
};

/// The folders that gems and test runners put on the load path, beside the project's root.
const LOAD_PATH: [&str; 4] = ["", "lib", "test", "spec"];

impl Policy for Ruby {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        _: Mode,
    ) -> Option<Value<'a>> {
        constants::lexical(ev, scope, name).or(Some(Ty::library(name, Mode::Type).into()))
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        _: FileId,
    ) -> Value<'a> {
        let space = if space == Space::GLOBAL { Side::Instance.space(OBJECT) } else { space };
        let found = if mode == Mode::Call { None } else { constants::own(ev, space, name) };
        found.unwrap_or(Ty::library(name, mode).into())
    }

    fn member<'a>(&self, ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        let (side, subject) = match object.without_const() {
            Ty::Type(&subject) => (Side::Singleton, subject),
            subject => (Side::Instance, subject),
        };
        let (skip, receiver) = match subject {
            Ty::Super(DeclRef { id: DeclId::FILE, .. }) => return Some(Ty::LIBRARY.into()),
            Ty::Super(class) => (1, Ty::Parameter(ev.whole(class))),
            Ty::Unknown if mode == Mode::Call => return methods::of_any_object(ev, name),
            _ => (0, subject),
        };
        let class = ev.upper_bound(receiver).class()?;
        if mode != Mode::Call && name.text().starts_with(char::is_uppercase) {
            return constants::inherited(ev, class, name).or(Some(Ty::library(name, mode).into()));
        }
        let (message, is_to_self) =
            (Message { name, mode, receiver }, skip == 0 && matches!(receiver, Ty::Parameter(_)));
        let found = match side {
            Side::Singleton => message.to_class(ev, class, skip),
            Side::Instance => message.to_instance(ev, class, skip),
        };
        let found = found.or_else(|| object.is_const().then(|| message.to_class(ev, class, skip))?);
        Some(found.unwrap_or_else(|| message.missing(ev, class, is_to_self)))
    }

    fn own_members(&self, ev: &mut Evaluator<'_>, class: DeclRef, name: Name<'_>) -> Decls {
        let owner = full_name(ev, class);
        methods::declared(ev, Side::Instance, owner, name)
    }

    fn parts(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Decls {
        if ev.project.is_prelude(class.file) {
            return Decls::new();
        }
        let whole_name = full_name(ev, class);
        ev.project.exported(PARTS, whole_name)
    }

    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, style: u32) -> Ty<'a> {
        let path = if path.ends_with(".rb") { path.into() } else { format!("{path}.rb") };
        let file = if style == RELATIVE {
            join(folder(ev.project.path(from)), &path).and_then(|path| ev.project.file_at(&path))
        } else {
            let path = path.trim_start_matches("./");
            let mut files = Decls::from_iter(ev.project.files_named(file_name(path)).iter().map(|file| file.root()));
            files.retain(|file| {
                let above = ev.project.path(file.file).strip_suffix(path);
                let above = above.and_then(|above| above.strip_suffix('/').or(above.is_empty().then_some("")));
                above.is_some_and(|above| LOAD_PATH.contains(&file_name(above)))
            });
            ev.project.keep_nearest(&mut files, from);
            files.first().map(|file| file.file)
        };
        file.map_or(Ty::LIBRARY, |file| Ty::Module(ev.arena.alloc(Module::new("", Some(file)))))
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        let mut namesakes = ev.project.in_prelude(Side::Instance.of(OBJECT), name).into_iter();
        let class = namesakes.find(|&decl| ev.project.decl(decl).kind().is_class());
        class.map_or(Ty::LIBRARY.into(), |class| ev.declared(class, Ty::Unknown, Ty::Unknown, Mode::Type))
    }

    fn operator<'a>(&self, _: &mut Evaluator<'a>, _: Name<'a>, _: Ty<'a>, _: Ty<'a>) -> Ty<'a> {
        Ty::Unknown
    }
}
