//! What a language tells the evaluator. Whatever its library does to types is not here, but in its prelude.

use smallvec::smallvec;

use super::{Argument, Evaluator, Fit, Mode, Module, Parameter, Ty, Value};
use crate::{
    facts::{DeclKind, Flags, Name, Protocol, Space},
    project::{DeclRef, Decls, FileId},
};

/// How a call picks among functions of one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overloading {
    /// The best fit among those of the first type that has the name.
    BestOfNearest,
    /// The best fit among all that the type has or inherits.
    BestOfAll,
    /// Overloads only describe one function; the first that fits gives the result.
    FirstSignature,
}

bitflags::bitflags! {
    /// The ways in which a language departs from the plainest rules.
    #[derive(Clone, Copy)]
    pub(crate) struct Traits: u32 {
        /// A call finds only methods, and other uses of a name never do.
        const METHODS_APART = 1;
        /// Only methods that are declared virtual can be overridden.
        const VIRTUAL_BY_REQUEST = 1 << 1;
        /// The receiver in a method has the type of the object that the method was called on.
        const SELF_TYPES = 1 << 2;
        /// Type arguments that are left out are the parameters' bounds, and play no part in overloading.
        const ERASED_GENERICS = 1 << 3;
        /// A variable can hold a type, and stand for it.
        const TYPES_ARE_VALUES = 1 << 4;
        /// Type variables are declared on their own, and belong to whatever mentions them.
        const FREE_TYPE_VARIABLES = 1 << 5;
        /// A nested class that is not static sees the type parameters of the one around it.
        const INNER_CLASSES = 1 << 6;
        const INHERITED_CONSTRUCTORS = 1 << 7;
        /// Assigning to a member declares it, so one whose value says nothing may have a type in a base.
        const ASSIGNED_FIELDS = 1 << 8;
        /// A class's own name is one of its members.
        const INJECTED_CLASS_NAMES = 1 << 9;
        /// Private members are not inherited, and hide nothing.
        const UNINHERITED_PRIVATES = 1 << 10;
        /// A lambda can implement an interface that has one abstract method.
        const FUNCTIONAL_INTERFACES = 1 << 11;
        /// An array can be passed as all of a variadic parameter's arguments.
        const VARIADIC_ARRAYS = 1 << 12;
        /// Indexing with a literal picks an item as destructuring does.
        const INDEXED_TUPLES = 1 << 13;
        /// An embedded type's members are promoted, the shallowest first, and override nothing.
        const EMBEDDING = 1 << 14;
        /// An import names a folder, so a file imports those files in it whose names it uses.
        const IMPORTED_FOLDERS = 1 << 15;
        /// A namespace is a module of one file, and a class is no scope.
        const FILE_MODULES = 1 << 16;
        /// A method overrides whatever has its name.
        const OVERRIDES_BY_NAME = 1 << 17;
        /// A type may be declared in parts, each flagged as partial.
        const PARTIAL_TYPES = 1 << 18;
        /// A function type's first parameter may be a pointer, which stands for a receiver.
        const LAMBDA_RECEIVERS = 1 << 19;
        /// A library's call that is given nothing of the project's gives its lambdas nothing of it either.
        const SELF_CONTAINED_LIBRARIES = 1 << 20;
        /// Though generics are erased, a function without type parameters beats one with them that fits as well.
        const PLAIN_BEFORE_GENERIC = 1 << 21;
        /// What stands for an interface is a module, and a class is an object with methods of its own.
        const MIXINS = 1 << 22;
        /// One call's results can be all of another's arguments.
        const SPREAD_RESULTS = 1 << 23;
        /// An object is copied by a constructor that nobody wrote.
        const IMPLICIT_COPIES = 1 << 24;
        /// A method that is named through its type takes its receiver as the first argument.
        const EXPLICIT_RECEIVERS = 1 << 25;
        /// A decorator can change what a function takes, and whether it binds to its class.
        const WRAPPING_DECORATORS = 1 << 26;
    }
}

/// The parts of a policy that are plain data.
pub(crate) struct Rules {
    /// What joins the parts of a qualified name.
    pub separator: &'static str,
    pub overloading: Overloading,
    pub traits: Traits,
    /// The class that every other derives from, as a builtin.
    pub root_class: Option<Name<'static>>,
    /// The builtin class, with one type parameter, whose members an array has.
    pub array_class: Option<Name<'static>>,
    /// The method that calling an object runs.
    pub call_method: Option<Name<'static>>,
    /// The method that indexing an object runs.
    pub index_method: Option<Name<'static>>,
    /// A union of more types than this is unknown.
    pub max_alternatives: usize,
    /// The method that `->` runs until it reaches a pointer.
    pub arrow_method: Option<Name<'static>>,
    /// The methods that each protocol runs, each on the result of the one before.
    pub protocols: &'static [(Protocol, &'static [Name<'static>])],
}

impl Rules {
    /// What a language's rules start from.
    pub const PLAIN: Self = Self {
        separator: ".",
        overloading: Overloading::FirstSignature,
        traits: Traits::empty(),
        root_class: None,
        array_class: None,
        call_method: None,
        index_method: None,
        max_alternatives: 8,
        arrow_method: None,
        protocols: &[],
    };

    #[inline]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }
}

pub(crate) trait Policy: Sync {
    fn rules(&self) -> &'static Rules;

    /// What the bare `name` means in `scope`, if the language does not simply look outwards.
    fn lookup<'a>(&self, _: &mut Evaluator<'a>, _scope: DeclRef, _: Name<'a>, _: Mode) -> Option<Value<'a>> {
        None
    }

    /// What `name` means in a file or namespace scope, without going on to the enclosing one.
    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>>;

    /// What `name` means when no scope around `scope` has it.
    fn lookup_missing<'a>(&self, _: &mut Evaluator<'a>, _scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
        Ty::library(name, mode).into()
    }

    /// The member `name` of a namespace, as `from` sees it.
    fn member_of_space<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: Space,
        name: Name<'a>,
        mode: Mode,
        _from: FileId,
    ) -> Value<'a> {
        Ty::library(name, mode).into()
    }

    /// The member `name` of a module, as `from` sees it.
    fn member_of_module<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _: &'a Module<'a>,
        _: Name<'a>,
        _: Mode,
        _from: FileId,
    ) -> Value<'a> {
        Ty::Unknown.into()
    }

    /// The member `name` of a value or type, if the language does not find it through bases alone.
    fn member<'a>(&self, _: &mut Evaluator<'a>, _object: Ty<'a>, _: Name<'a>, _: Mode) -> Option<Value<'a>> {
        None
    }

    /// The member `name` of `object`, with the extensions of that name that `scope` sees.
    fn extended_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        object: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
        scope: DeclRef,
    ) -> Value<'a> {
        ev.member(object, name, mode, scope.file)
    }

    /// The method that assigning to a name calls, if that is not what reading it does.
    fn setter<'a>(&self, _: &mut Evaluator<'a>, _read: Value<'a>) -> Option<DeclRef> {
        None
    }

    /// What `function` stands in for without inheriting it.
    fn implemented(&self, _: &mut Evaluator<'_>, _function: DeclRef) -> Decls {
        Decls::new()
    }

    /// Whether `method` can override `other`, an inherited one with its name and parameters.
    fn may_override(&self, _: &mut Evaluator<'_>, _method: DeclRef, _other: DeclRef) -> bool {
        true
    }

    /// `ty` as an instance of `interface`, which is not among its bases.
    fn as_implementor<'a>(&self, _: &mut Evaluator<'a>, _ty: Ty<'a>, _interface: DeclRef) -> Option<Ty<'a>> {
        None
    }

    /// What `class` itself has as `name`, without its bases.
    fn own_members(&self, ev: &mut Evaluator<'_>, class: DeclRef, name: Name<'_>) -> Decls {
        ev.members_of_parts(class, name)
    }

    /// The declarations that make one type with the partial `class`, itself included. Each must give the same ones.
    fn parts(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Decls {
        ev.namesake_parts(class)
    }

    /// The interfaces that `class` satisfies without saying so.
    fn implicit_interfaces(&self, _: &mut Evaluator<'_>, _class: DeclRef) -> Decls {
        Decls::new()
    }

    /// Pairs of inherited methods, from unrelated bases, of which the first overrides the second in `class`.
    fn sibling_overrides(&self, _: &mut Evaluator<'_>, _class: DeclRef) -> Vec<(DeclRef, DeclRef)> {
        Vec::new()
    }

    /// A member that the class of `instance` does not declare, but that is defined for it elsewhere.
    fn undeclared_member<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _instance: Ty<'a>,
        _: Name<'a>,
        _: Mode,
    ) -> Option<Value<'a>> {
        None
    }

    /// What an import in `from` means by `path`.
    fn module<'a>(&self, _: &mut Evaluator<'a>, _from: FileId, _path: &'a str, _style: u32) -> Ty<'a> {
        Ty::LIBRARY
    }

    /// The type or function of the language's own library with this name.
    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a>;

    /// The definitions that the declaration or macro `decl` stands for; none if the project has none.
    ///
    /// By default, overload signatures announce the function that follows them, and without one the first stands for all.
    fn definitions(&self, ev: &mut Evaluator<'_>, decl: DeclRef) -> Decls {
        let name = ev.project.facts(decl.file).lookup_name(ev.project.decl(decl));
        let mut namesakes = ev.project.parent(decl).map(|parent| ev.project.members(parent, name)).unwrap_or_default();
        namesakes.retain(|&mut other| ev.project.decl(other).kind().is_function());
        let body =
            namesakes.iter().copied().find(|&other| other > decl && !ev.project.decl(other).is(Flags::DECLARATION));
        smallvec![body.or(namesakes.first().copied()).unwrap_or(decl)]
    }

    /// What calling `module` calls.
    fn called_module<'a>(&self, _: &mut Evaluator<'a>, _module: &'a Module<'a>) -> Ty<'a> {
        Ty::Unknown
    }

    /// The declaration that announces the definition `decl`, if one does.
    fn declaration(&self, _: &mut Evaluator<'_>, _decl: DeclRef) -> Option<DeclRef> {
        None
    }

    /// Whether two namesakes of one scope are one function, declared twice or defined for two configurations.
    fn is_same_function(&self, _: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        first == second
    }

    /// More functions that a call of the bare `name` may mean, given its arguments.
    fn found_by_arguments<'a>(&self, _: &mut Evaluator<'a>, _: Name<'a>, _: &[Argument<'a>]) -> Option<Value<'a>> {
        None
    }

    /// How well `argument` suits `parameter`. By default it is only ruled out where two classes are unrelated.
    fn fit<'a>(&self, ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        let mut fit_one = |given: Ty<'a>, wanted: Ty<'a>| match (ev.upper_bound(given), wanted) {
            (given @ Ty::Instance(class, _), Ty::Instance(wanted, _)) => {
                let is_structural = ev.project.decl(wanted).kind() == DeclKind::Interface;
                let has_unknown_bases = ev.lineage(class).iter().any(|ancestor| ancestor.class().is_none());
                is_structural || has_unknown_bases || ev.as_ancestor(given, wanted).is_some()
            }
            (Ty::Instance(..), Ty::NULL) | (Ty::NULL, Ty::Instance(..)) => false,
            (Ty::Lambda(_) | Ty::Functions(_), Ty::Instance(..)) => {
                ev.signature(wanted).is_some() || Some(wanted) == ev.root_class()
            }
            (given @ Ty::Instance(class, _), Ty::Signature(_)) => {
                ev.signature(given).is_some() || ev.has_unknown_members(class) && !ev.project.is_prelude(class.file)
            }
            _ => true,
        };
        let fits = argument
            .ty
            .alternatives()
            .iter()
            .any(|&given| parameter.ty.alternatives().iter().any(|&wanted| fit_one(given, wanted)));
        if fits { Fit::Maybe } else { Fit::No }
    }

    /// How well a receiver suits the first parameter of an extension. It is not converted as an argument may be.
    fn receiver_fit<'a>(&self, ev: &mut Evaluator<'a>, receiver: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        match self.fit(ev, receiver, parameter) {
            Fit::Converted(_) => Fit::No,
            fit => fit,
        }
    }

    /// The result of a binary operator, given as the method that would overload it.
    fn operator<'a>(&self, ev: &mut Evaluator<'a>, method: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a>;

    /// The type that `generic` with `arguments` stands for, if the language gives it a meaning of its own.
    fn special_form<'a>(&self, _: &mut Evaluator<'a>, _generic: DeclRef, _arguments: &[Ty<'a>]) -> Option<Ty<'a>> {
        None
    }

    /// What destructuring a value of `ty` binds at `position`, if that is not just an element.
    fn part<'a>(&self, _: &mut Evaluator<'a>, _ty: Ty<'a>, _position: usize) -> Option<Ty<'a>> {
        None
    }

    /// `ty` as a type argument.
    fn boxed<'a>(&self, _: &mut Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
        ty
    }

    /// Whether a call of `function` may pass more or fewer arguments than it declares.
    fn takes_any_arguments(&self, _: &Evaluator<'_>, _function: DeclRef) -> bool {
        false
    }

    /// Whether code outside the project may use `decl`, which nothing restricts. `declaration` announces it.
    fn is_public(&self, _: &Evaluator<'_>, _decl: DeclRef, _declaration: Option<DeclRef>) -> bool {
        true
    }

    /// What stands before the names in the file at `path`, with its last separator.
    fn qualifier_of_file(&self, _path: &str) -> String {
        String::new()
    }
}
