//! From a name to what it means: outwards through scopes, then from declarations to types.

use smallvec::SmallVec;

use super::{Callee, Evaluator, ExprRef, Mode, Module, Traits, Ty, Value};
use crate::{
    facts::{Decl, DeclKind, Flags, Name, Space},
    project::{DeclRef, FileId},
};

impl<'a> Evaluator<'a> {
    /// What the bare `name` means in `scope`.
    pub fn lookup(&mut self, scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
        let found = self.policy.lookup(self, scope, name, mode).or_else(|| self.lookup_outwards(scope, name, mode));
        found.unwrap_or_else(|| self.policy.lookup_missing(self, scope, name, mode))
    }

    fn lookup_outwards(&mut self, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        let decl = self.project.decl(scope);
        if matches!(decl.kind(), DeclKind::File | DeclKind::Namespace) {
            return self.memoised(
                |memos| &mut memos.scopes,
                (scope, name.hash, mode),
                None,
                |ev| {
                    let found = ev.policy.lookup_outside_types(ev, scope, name, mode);
                    found.or_else(|| ev.project.parent(scope).and_then(|parent| ev.lookup_outwards(parent, name, mode)))
                },
            );
        }
        if self.rules.has(Traits::FILE_MODULES) {
            // Members are reached only through a receiver; a function's own items are found in any order.
            let items = if decl.kind().is_class() { Default::default() } else { self.project.members(scope, name) };
            let found = self
                .meaning(&items, Ty::Unknown, Ty::Unknown, mode)
                .or_else(|| self.lookup_in_function(scope, name, mode));
            return found.or_else(|| {
                self.project
                    .parent(scope)
                    .and_then(|parent| self.bounded(|ev| ev.lookup_outwards(parent, name, mode))?)
            });
        }
        let found = if decl.kind().is_class() {
            let receiver = self.own_type(scope);
            self.member_of_class(receiver, receiver, name, mode)
        } else {
            self.lookup_in_function(scope, name, mode)
        };
        found.or_else(|| self.lookup_in_home(scope, name, mode)).or_else(|| {
            let parent = self.project.parent(scope)?;
            self.bounded(|ev| ev.lookup_outwards(parent, name, mode))?
        })
    }

    /// Locals are the extractor's to find. What is left is what a `using namespace` in the body brings.
    fn lookup_in_function(&mut self, function: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        let decl = self.project.decl(function);
        if decl.is(Flags::CONST) && !decl.is_out_of_line() {
            let receiver = self.receiver_in(function);
            if let Some(found) = self.member_of_class(receiver.without_const(), receiver, name, mode) {
                return Some(found);
            }
        }
        self.project.members(function, Name::WILDCARD).into_iter().find_map(|import| {
            let target = self.imported(import);
            Some(self.member(target, name, mode, function.file)).filter(|found| found.decl.is_some())
        })
    }

    /// What is defined apart from its type or namespace sees that one's names, and those around it.
    fn lookup_in_home(&mut self, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        match self.home_of(scope)? {
            Ty::Namespace(space) => Some(self.policy.member_of_space(self, space, name, mode, scope.file))
                .filter(|found| found.decl.is_some()),
            home @ Ty::Instance(class, _) => {
                let is_const = self.project.decl(scope).is(Flags::CONST);
                let found = self.member_of_class(home, if is_const { self.constant(home) } else { home }, name, mode);
                found.or_else(|| self.lookup_around(class, scope, name, mode))
            }
            _ => None,
        }
    }

    /// What the classes and namespaces around `inner` have as `name`, up to the namespace that `scope` is written in.
    fn lookup_around(&mut self, inner: DeclRef, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        let around = self.class_of(inner).or_else(|| self.project.parent(inner))?;
        let found = if self.project.decl(around).kind().is_class() {
            let outer = self.own_type(around);
            self.member_of_class(outer, outer, name, mode)
        } else {
            let space_of = |decl: DeclRef| self.project.facts(decl.file).space_of(decl.id);
            let space = Some(space_of(around)).filter(|&space| space != space_of(scope))?;
            Some(self.policy.member_of_space(self, space, name, mode, scope.file)).filter(|found| found.decl.is_some())
        };
        found.or_else(|| self.bounded(|ev| ev.lookup_around(around, scope, name, mode))?)
    }

    /// The type or namespace that the qualifier of `decl` names, as in `void Type::name() {}`.
    pub fn home_of(&mut self, decl: DeclRef) -> Option<Ty<'a>> {
        let row = self.project.decl(decl);
        row.is_out_of_line().then(|| match self.eval(ExprRef::of(decl, row.qualifier), Mode::Type).ty {
            Ty::Type(class) => class.without_const(),
            other => other,
        })
    }

    /// The class that `member` belongs to.
    pub fn class_of(&mut self, member: DeclRef) -> Option<DeclRef> {
        match self.home_of(member) {
            Some(home) => home.class(),
            None => {
                let parent = self.project.parent(member).filter(|&parent| self.project.decl(parent).kind().is_class());
                parent.map(|part| self.whole(part))
            }
        }
    }

    /// The type of the receiver inside `scope`, a class or one of its methods.
    pub(super) fn receiver_in(&mut self, scope: DeclRef) -> Ty<'a> {
        let decl = self.project.decl(scope);
        let ty = match (decl.kind().is_class(), self.rules.has(Traits::SELF_TYPES)) {
            (true, true) => Ty::Parameter(self.whole(scope)),
            (true, false) => self.own_type(scope),
            (false, _) => match self.home_of(scope) {
                Some(home @ (Ty::Instance(..) | Ty::Library(..))) => home,
                _ => self.class_of(scope).map_or(Ty::Unknown, |class| self.own_type(class)),
            },
        };
        if decl.is(Flags::CONST) { self.constant(ty) } else { ty }
    }

    /// The namespace, module or type whose members the wildcard `import` brings in.
    pub fn imported(&mut self, import: DeclRef) -> Ty<'a> {
        let target = self.project.decl(import).value;
        self.eval(ExprRef::of(import, target), Mode::Type).ty
    }

    /// Remembers what `find` says of `name` in `space`, as `from` sees it. Namespaces that use each other end here.
    pub fn in_space(
        &mut self,
        (space, name, mode, from): (Space, Name<'a>, Mode, FileId),
        find: impl FnOnce(&mut Self) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        self.memoised(|memos| &mut memos.spaces, (space, name.hash, mode, from), None, find)
    }

    fn accepts(&self, mode: Mode, decl: Decl) -> bool {
        let (is_call, apart) = (mode == Mode::Call, self.rules.has(Traits::METHODS_APART));
        let kind = decl.kind();
        match kind {
            DeclKind::Import => true,
            DeclKind::Function if apart && decl.is(Flags::PROPERTY) => mode == Mode::Value,
            DeclKind::Function | DeclKind::Constructor | DeclKind::Variant => is_call || mode == Mode::Value && !apart,
            _ if is_call && apart => false,
            DeclKind::Variable | DeclKind::Macro => {
                is_call || mode == Mode::Value || self.rules.has(Traits::TYPES_ARE_VALUES)
            }
            _ => mode != Mode::Tag || kind.is_class(),
        }
    }

    /// What the namesakes `decls` of one scope mean together, as members of `owner` reached through `receiver`.
    pub fn meaning(&mut self, decls: &[DeclRef], owner: Ty<'a>, receiver: Ty<'a>, mode: Mode) -> Option<Value<'a>> {
        let mut functions = SmallVec::<[Callee<'a>; 2]>::new();
        let mut best: Option<(u8, Value<'a>)> = None;
        for &decl in decls {
            let row = self.project.decl(decl);
            let kind = row.kind();
            // Of many announcements of one thing, the first tells as much as all.
            let rank = if kind == DeclKind::Variable { 3 } else { 2 };
            if !self.accepts(mode, row)
                || !kind.is_function() && kind != DeclKind::Import && best.is_some_and(|(best, _)| best >= rank)
            {
                continue;
            }
            if kind.is_function() && !row.is(Flags::PROPERTY) {
                functions.push(Callee { owner, receiver, ..Callee::free(decl) });
                continue;
            }
            let value = self.declared(decl, owner, receiver, mode);
            let rank = match value.ty {
                Ty::Functions(imported) if kind == DeclKind::Import => {
                    let is_member = owner != Ty::Unknown;
                    functions.extend(
                        imported.iter().map(|&callee| if is_member { Callee { receiver, ..callee } } else { callee }),
                    );
                    continue;
                }
                // A static import of a field does not hide a method that another brings.
                Ty::Unknown
                    if kind == DeclKind::Import && value.decl.is_none() && self.rules.has(Traits::METHODS_APART) =>
                {
                    continue;
                }
                Ty::Unknown | Ty::NULL => 0,
                Ty::Library(..) if kind != DeclKind::Variable => 1,
                _ => rank,
            };
            if best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, value));
            }
        }
        self.overloads(&functions).or(best.map(|(_, value)| value))
    }

    /// What a name stands for that has `callees`, if it has any.
    pub fn overloads(&self, callees: &[Callee<'a>]) -> Option<Value<'a>> {
        Some(Value { decl: Some(callees.first()?.decl), ty: Ty::Functions(self.arena.alloc_slice_copy(callees)) })
    }

    /// What the name of `decl` stands for.
    pub fn declared(&mut self, decl: DeclRef, owner: Ty<'a>, receiver: Ty<'a>, mode: Mode) -> Value<'a> {
        let row = self.project.decl(decl);
        let value = ExprRef::of(decl, row.value);
        let ty = match row.kind() {
            DeclKind::Import => {
                let found = self.eval(value, mode);
                let Ty::Functions(callees) = found.ty else { return found };
                let seen_here = |ev: &mut Self, callee: &Callee<'a>| Callee {
                    owner: ev.as_member_of(callee.owner, owner, receiver),
                    ..*callee
                };
                let callees: SmallVec<[_; 2]> = callees.iter().map(|callee| seen_here(self, callee)).collect();
                return Value { ty: Ty::Functions(self.arena.alloc_slice_copy(&callees)), ..found };
            }
            DeclKind::File => Ty::Unknown,
            DeclKind::Namespace if self.rules.has(Traits::FILE_MODULES) => {
                Ty::Module(self.arena.alloc(Module::of(decl)))
            }
            DeclKind::Namespace => Ty::Namespace(self.project.facts(decl.file).space_of(decl.id)),
            DeclKind::TypeParameter => {
                let parameter = self.parameter_of_whole(decl);
                let argument = self.as_member_of(Ty::Parameter(parameter), owner, receiver);
                self.type_value(argument)
            }
            DeclKind::Class | DeclKind::Interface | DeclKind::Struct | DeclKind::Enum => {
                let Some(&class) = self.definitions(decl).first() else {
                    return Ty::Library(self.project.name(decl).hash, &[]).into();
                };
                let class = self.whole(class);
                let inherited =
                    if row.is(Flags::STATIC) || !self.rules.has(Traits::INNER_CLASSES) { &[] } else { owner.parts() };
                return Value { ty: self.type_value(Ty::Instance(class, inherited)), decl: Some(class) };
            }
            DeclKind::Alias => {
                let target = self.denote(value);
                let target = self.as_member_of(target, owner, receiver);
                self.type_value(target)
            }
            DeclKind::Function | DeclKind::Constructor | DeclKind::Variant if !row.is(Flags::PROPERTY) => {
                Ty::Functions(self.arena.alloc_slice_copy(&[Callee { owner, receiver, ..Callee::free(decl) }]))
            }
            DeclKind::Macro => self.eval(value, mode).ty,
            DeclKind::Variable | DeclKind::Function | DeclKind::Constructor | DeclKind::Variant => {
                let ty = self.type_of(value);
                let ty = self.as_member_of(ty, owner, receiver);
                if receiver.is_const() && matches!(ty, Ty::Instance(..)) && !row.is(Flags::STATIC) {
                    self.constant(ty)
                } else {
                    ty
                }
            }
        };
        Value { ty, decl: Some(decl) }
    }

    /// The definitions that `decl` announces, or `decl` itself if it is one.
    pub fn definitions(&mut self, decl: DeclRef) -> &'a [DeclRef] {
        let row = self.project.decl(decl);
        if !row.is(Flags::DECLARATION) && row.kind() != DeclKind::Macro {
            return self.arena.alloc([decl]);
        }
        self.memoised(
            |memos| &mut memos.definitions,
            decl,
            &[],
            |ev| {
                let found = ev.policy.definitions(ev, decl);
                ev.arena.alloc_slice_copy(&found)
            },
        )
    }
}
