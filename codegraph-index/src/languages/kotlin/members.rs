//! What a name means on a receiver: a member, a Java getter, a member of a companion, or an extension.

use smallvec::SmallVec;

use super::{declarations::COMPANION, is_kotlin, scopes};
use crate::{
    facts::{DeclKind, Flags, Name},
    link::{Callee, Evaluator, Mode, Ty, Value},
    project::DeclRef,
};

const INVOKE: Name<'static> = Name::constant("invoke");

/// What a name may mean, gathered from the nearest place outwards.
pub(super) struct Candidates<'a> {
    pub mode: Mode,
    /// Whether what is added now may be hidden by something that is not known.
    pub is_doubtful: bool,
    callees: SmallVec<[Callee<'a>; 4]>,
    /// The first thing that is no function. A call takes it only if it can be called, or if there is no function.
    other: Option<Value<'a>>,
    is_settled: bool,
    /// The tier of the next functions. Above zero, a call that none can take is a library's.
    pub tier: u8,
}

impl<'a> Candidates<'a> {
    pub fn new(mode: Mode) -> Self {
        Self { mode, is_doubtful: false, callees: SmallVec::new(), other: None, is_settled: false, tier: 0 }
    }

    /// Whether places farther out can still matter.
    pub fn is_open(&self) -> bool {
        !self.is_settled
    }

    fn add_tier(&mut self, callees: impl IntoIterator<Item = Callee<'a>>) {
        let (tier, is_doubtful, count) = (self.tier, self.is_doubtful, self.callees.len());
        self.callees.extend(callees.into_iter().map(|callee| Callee {
            tier: tier.max(callee.is_bound.into()),
            is_guess: callee.is_guess || is_doubtful,
            ..callee
        }));
        self.tier = self.callees[count..].last().map_or(tier, |last| last.tier.saturating_add(1));
    }

    /// Adds the `functions` of one place, and the `other` thing that it has by this name.
    pub fn add(&mut self, ev: &mut Evaluator<'a>, functions: Option<Value<'a>>, other: Option<Value<'a>>) {
        if self.is_settled {
            return;
        }
        let mut callees = callees_of(functions).to_vec();
        callees.retain(|callee| !ev.project.decl(callee.decl).is(Flags::EXTENSION));
        let other = other.filter(|value| value.decl.is_none_or(|decl| !ev.project.decl(decl).is(Flags::EXTENSION)));
        let other = other.map(|value| if self.mode == Mode::Type { value } else { as_value(ev, value) });
        let class = other.and_then(|value| ev.values_of(value.ty).class()).filter(|_| self.mode == Mode::Call);
        let invoked =
            class.and_then(|class| companion(ev, class)).and_then(|it| ev.member_of_class(it, it, INVOKE, Mode::Call));
        let is_alone = self.callees.is_empty() && callees.is_empty() && invoked.is_none();
        // Constructors compete with the functions that are named after their class.
        if let Some(class) = class.filter(|_| !is_alone) {
            let (constructors, owner) = (ev.project.members(class, Name::CONSTRUCTOR), Ty::Instance(class, &[]));
            callees.extend(constructors.into_iter().map(|decl| Callee { owner, ..Callee::free(decl) }));
        }
        self.add_tier(callees);
        self.add_tier(callees_of(invoked).iter().copied());
        if let Some(value) = other {
            let is_callable = matches!(value.ty, Ty::Type(_) | Ty::Signature(_) | Ty::Lambda(_) | Ty::Functions(_));
            self.is_settled = self.mode != Mode::Call || is_alone && is_callable;
            self.other = if self.is_settled { other } else { self.other.or(other) };
        }
    }

    pub fn finish(self, ev: &Evaluator<'a>) -> Option<Value<'a>> {
        ev.overloads(&self.callees).or(self.other)
    }
}

pub(super) fn callees_of(found: Option<Value<'_>>) -> &[Callee<'_>] {
    if let Some(Value { ty: Ty::Functions(callees), .. }) = found { callees } else { &[] }
}

/// The name of an object stands for its instance.
fn as_value<'a>(ev: &mut Evaluator<'a>, value: Value<'a>) -> Value<'a> {
    match value.ty {
        Ty::Type(&ty @ Ty::Instance(class, _)) if ev.project.decl(class).is(Flags::SINGLETON) => Value { ty, ..value },
        _ => value,
    }
}

pub(super) fn companion<'a>(ev: &mut Evaluator<'a>, class: DeclRef) -> Option<Ty<'a>> {
    if !is_kotlin(ev, class.file) || ev.project.is_prelude(class.file) {
        return None;
    }
    let &alias = ev.project.members(class, const { Name::constant(COMPANION) }).first()?;
    let ty = ev.imported(alias);
    Some(ev.values_of(ty))
}

/// `name` with a capital, after `prefix`.
pub(super) fn accessor_name<'a>(ev: &Evaluator<'a>, prefix: &str, name: &str) -> Name<'a> {
    let mut letters = name.chars();
    let first = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase));
    Name::new(ev.arena.alloc_str(&[prefix, &first, letters.as_str()].concat()))
}

/// The property that a getter of Java's makes. The library's classes also have some such as `size`, with no `get`.
fn synthetic_property<'a>(ev: &mut Evaluator<'a>, instance: Ty<'a>, name: Name<'a>) -> Option<Value<'a>> {
    let class = instance.class()?;
    ev.lineage(class).iter().filter_map(|it| it.class()).find(|it| !is_kotlin(ev, it.file))?;
    [accessor_name(ev, "get", name.text()), name].into_iter().find_map(|method| {
        let getters = callees_of(ev.member_of_class(instance, instance, method, Mode::Call));
        let is_getter = |ev: &mut Evaluator<'a>, decl: DeclRef| {
            let is_named_so = method != name || name.text().starts_with("is") || ev.project.is_prelude(decl.file);
            is_named_so && ev.takes(decl, 0)
        };
        let getter = getters.iter().find(|getter| is_getter(ev, getter.decl))?;
        let ty = ev.result_of_calling(ev.overloads(&[*getter])?.ty);
        Some(Value { ty, decl: Some(getter.decl) })
    })
}

/// Adds what `object` has as `name`, without extensions.
pub(super) fn add_members<'a>(ev: &mut Evaluator<'a>, found: &mut Candidates<'a>, object: Ty<'a>, name: Name<'a>) {
    let (instance, is_type) = match object {
        Ty::Type(&ty) => (ev.upper_bound(ty), true),
        _ => (ev.upper_bound(object), false),
    };
    let member = |ev: &mut Evaluator<'a>, mode| match object {
        Ty::Super(_) => Some(ev.member(object, name, mode, ev.project.home)).filter(|found| found.decl.is_some()),
        _ => ev.member_of_class(instance, if is_type { instance } else { object }, name, mode),
    };
    let is_reachable = |ev: &mut Evaluator<'a>, decl| {
        let row = ev.project.decl(decl);
        !is_type || row.is(Flags::STATIC) || row.kind().is_class() || row.kind() == DeclKind::Alias
    };
    let mut functions = if found.mode == Mode::Call { callees_of(member(ev, Mode::Call)).to_vec() } else { Vec::new() };
    functions.retain(|callee| is_reachable(ev, callee.decl));
    let mut other = member(ev, Mode::Value).filter(|value| value.decl.is_some_and(|decl| is_reachable(ev, decl)));
    let is_hidden_field = |ev: &mut Evaluator<'a>, decl: DeclRef| {
        let row = ev.project.decl(decl);
        !is_kotlin(ev, decl.file) && row.kind() == DeclKind::Variable && row.is(Flags::RESTRICTED)
    };
    if found.mode != Mode::Call && !is_type && other.and_then(|it| it.decl).is_none_or(|decl| is_hidden_field(ev, decl))
    {
        other = synthetic_property(ev, instance, name).or(other);
    }
    let functions = ev.overloads(&functions);
    found.add(ev, functions, other);
}

/// Adds those of `extensions` that suit `receiver`.
pub(super) fn add_extensions<'a>(
    ev: &mut Evaluator<'a>,
    found: &mut Candidates<'a>,
    receiver: Ty<'a>,
    extensions: &[Callee<'a>],
) {
    for tier in extensions.chunk_by(|first, second| first.tier == second.tier) {
        if !found.is_open() || matches!(receiver, Ty::Type(_)) {
            return;
        }
        let bound = tier.iter().filter_map(|&extension| ev.bind_extension(extension, receiver));
        let mut bound: SmallVec<[_; 4]> = bound.collect();
        bound.retain(|callee| ev.project.decl(callee.decl).is(Flags::PROPERTY) != (found.mode == Mode::Call));
        if found.mode == Mode::Call {
            found.add_tier(bound);
        } else if let Some(property) = ev.closest_extension(&bound) {
            (found.other, found.is_settled) = (Some(ev.read_extension(property)), true);
        }
    }
}

/// The member or extension `name` of `object`, as `scope` sees it.
pub(super) fn extended_member<'a>(
    ev: &mut Evaluator<'a>,
    object: Ty<'a>,
    name: Name<'a>,
    mode: Mode,
    scope: DeclRef,
) -> Value<'a> {
    let (mut found, mut receiver) = (Candidates::new(mode), object);
    match object {
        Ty::Namespace(package) if let Some(found) = scopes::in_package(ev, package, name, mode, scope.file) => {
            return found;
        }
        // What was taken for a package may be a property of a library's.
        Ty::Namespace(_) if mode == Mode::Call => receiver = Ty::LIBRARY,
        Ty::Namespace(_) => return ev.member(object, name, mode, scope.file),
        Ty::Type(_)
            if name.text() == "entries"
                && let Some(all) = ev.call_method(object, Name::new("values"), &[]) =>
        {
            return all.into();
        }
        Ty::Signature(_) | Ty::Lambda(_) if name == INVOKE => return object.into(),
        Ty::Type(ty) if let Some(companion) = ty.class().and_then(|class| companion(ev, class)) => {
            add_members(ev, &mut found, object, name);
            receiver = companion;
        }
        _ => {}
    }
    add_members(ev, &mut found, receiver, name);
    if found.is_open() {
        let extensions = scopes::extensions(ev, scope, name);
        add_extensions(ev, &mut found, receiver, &extensions);
    }
    found.finish(ev).unwrap_or_else(|| {
        let instance = ev.upper_bound(if let Ty::Type(&ty) = receiver { ty } else { receiver });
        let missing = ev.missing_member(instance, name, mode);
        ev.without_extension(missing, receiver, name, mode)
    })
}

/// The setter that an assignment calls, if `read` is a property that a getter of Java's makes.
pub(super) fn setter<'a>(ev: &mut Evaluator<'a>, read: Value<'a>) -> Option<DeclRef> {
    let getter =
        read.decl.filter(|&decl| !is_kotlin(ev, decl.file) && ev.project.decl(decl).kind() == DeclKind::Function)?;
    let (class, name) = (Ty::Instance(ev.class_of(getter)?, &[]), ev.project.name(getter).text());
    let name = accessor_name(ev, "set", name.strip_prefix("get").or(name.strip_prefix("is"))?);
    let setters = callees_of(ev.member_of_class(class, class, name, Mode::Call));
    let takes_it =
        |ev: &mut Evaluator<'a>, setter| matches!(ev.parameters(setter), &[only] if ev.may_be_same(only.ty, read.ty));
    setters.iter().map(|setter| setter.decl).find(|&setter| takes_it(ev, setter))
}
