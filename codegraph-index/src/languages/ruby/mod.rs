//! Ruby.
//!
//! Any file may add to any class, so every member is filed project-wide under the full name of its class.

mod calls;
mod constants;
mod declarations;
mod expressions;
mod macros;
mod methods;
mod policy;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{FrontEnd, Language};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds, lexer::Comment},
    facts::{Builder, DeclId, ExprId, Facts, Name, NameId, Shelf, Space},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| Prepared::verbatim(text),
    preprocessor: None,
    manifest: None,
    extract,
    policy: &policy::Ruby,
    prelude: include_str!("prelude.rb"),
};

kinds! {
    Class = "class",
    Module = "module",
    SingletonClass = "singleton_class",
    Superclass = "superclass",
    Method = "method",
    SingletonMethod = "singleton_method",
    Alias = "alias",
    Ignored = "undef" | "uninterpreted",
    OptionalParameter = "optional_parameter",
    KeywordParameter = "keyword_parameter",
    SplatParameter = "splat_parameter" | "forward_parameter",
    HashSplatParameter = "hash_splat_parameter",
    UncountedParameter = "block_parameter" | "hash_splat_nil",

    Sequence = "body_statement" | "block_body" | "begin" | "then" | "parenthesized_statements" | "do",
    Else = "else",
    Rescue = "rescue",
    Exceptions = "exceptions",
    ExceptionVariable = "exception_variable",
    Ensure = "ensure",
    RescueModifier = "rescue_modifier",
    If = "if" | "elsif" | "if_modifier" | "conditional",
    Unless = "unless" | "unless_modifier" | "while" | "while_modifier" | "until" | "until_modifier",
    Case = "case" | "case_match",
    When = "when",
    In = "in_clause",
    Match = "match_pattern" | "test_pattern",
    KeywordPattern = "keyword_pattern",
    Pin = "variable_reference_pattern" | "expression_reference_pattern",
    For = "for",
    Return = "return",
    Assignment = "assignment",
    OperatorAssignment = "operator_assignment",
    Targets = "left_assignment_list" | "destructured_left_assignment" | "rest_assignment",

    Identifier = "identifier",
    Constant = "constant",
    ScopeResolution = "scope_resolution",
    InstanceVariable = "instance_variable",
    SelfValue = "self",
    Super = "super",
    Call = "call",
    Index = "element_reference",
    Arguments = "argument_list",
    Splat = "splat_argument" | "hash_splat_argument" | "forward_argument",
    BlockArgument = "block_argument",
    Block = "block" | "do_block",
    Lambda = "lambda",
    Binary = "binary",
    Unary = "unary",
    Pair = "pair",
    Hash = "hash",
    Array = "array" | "string_array" | "symbol_array" | "right_assignment_list",
    String = "string" | "chained_string" | "heredoc_beginning" | "subshell",
    HeredocBody = "heredoc_body",
    StringContent = "string_content",
    Symbol = "simple_symbol",
    Plain = "integer" | "float" | "rational" | "true" | "false" | "regex" | "range" | "delimited_symbol",
    Nil = "nil",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

/// What stands at the top of a file belongs to this class.
const OBJECT: Name<'static> = Name::constant("Object");
/// What each module that a class extends, or prepends, is filed as.
const EXTENDED: Name<'static> = Name::constant("<extend>");
const PREPENDED: Name<'static> = Name::constant("<prepend>");
/// Where each opening of a class is filed, by its full name.
const PARTS: Shelf = Shelf::Parts(Space::GLOBAL.numbered(0));
/// The styles of a required path.
const ON_LOAD_PATH: u32 = 0;
const RELATIVE: u32 = 1;

/// Whose a member is. Constants stand on the instances' side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Instance,
    Singleton,
}

impl Side {
    /// Where this side of the class with this full name files its members.
    fn space(self, full_name: Name<'_>) -> Space {
        let space = Space::GLOBAL.child(full_name);
        if self == Self::Singleton { space.numbered(1) } else { space }
    }

    fn of(self, full_name: Name<'_>) -> Shelf {
        Shelf::Space(self.space(full_name))
    }
}

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE.into(), Kind::of));
    let tree = GRAMMAR.parse(source)?;
    let mut facts = Builder::new(source.text.len(), source.line_count());
    let object = facts.builtin(OBJECT.text());
    let this = facts.instance(object);
    let mut extractor = Extractor {
        facts,
        comments: tree.comments(),
        locals: Locals::default(),
        variables: FxHashMap::default(),
        open: Open::default(),
        body: Body { this, ..Body::default() },
    };
    extractor.sequence(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("ruby"), false))
}

/// The class or module whose body is being walked. By default it is the file.
#[derive(Default)]
struct Open {
    class: DeclId,
    /// Empty for the file.
    full_name: String,
    /// Its superclass, then the modules that it includes.
    bases: Exprs,
    is_singleton: bool,
    is_private: bool,
    /// Whether `module_function` is in force.
    shares_methods: bool,
    /// Its methods so far.
    methods: FxHashMap<NameId, DeclId>,
}

/// What is known of the code being walked.
#[derive(Clone, Default)]
struct Body {
    this: ExprId,
    /// The method that `super` stands for.
    parent_method: ExprId,
    in_method: bool,
    /// Whether a block may run with another class open, so that its `def`s belong to none that is known.
    is_detached: bool,
    returned: Exprs,
}

struct Extractor<'t> {
    facts: Builder,
    comments: Vec<Comment<'t>>,
    locals: Locals,
    /// All assignments to one instance variable of a class make one declaration.
    variables: FxHashMap<(DeclId, bool, NameId), (DeclId, Exprs)>,
    open: Open,
    body: Body,
}
