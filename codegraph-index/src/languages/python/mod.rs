//! Python.

mod annotations;
mod declarations;
mod exports;
mod expressions;
mod mixins;
mod modules;
mod policy;
mod prose;
mod statements;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{FrontEnd, Language};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds},
    facts::{Builder, DeclId, ExprId, Facts, NameId},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| Prepared::verbatim(text),
    preprocessor: None,
    manifest: None,
    extract,
    policy: &policy::Python,
    prelude: include_str!("prelude.pyi"),
};

kinds! {
    Import = "import_statement",
    ImportFrom = "import_from_statement",
    ImportAlias = "aliased_import",
    ImportAll = "wildcard_import",
    Ignored = "future_import_statement" | "nonlocal_statement",
    DottedName = "dotted_name",
    Decorated = "decorated_definition",
    Decorator = "decorator",
    Class = "class_definition",
    Function = "function_definition",
    TypeAlias = "type_alias_statement",
    ListSplat = "list_splat_pattern" | "list_splat",
    DictionarySplat = "dictionary_splat_pattern" | "dictionary_splat",
    KeywordSeparator = "keyword_separator",
    PositionalSeparator = "positional_separator",

    Block = "block",
    ExpressionStatement = "expression_statement",
    Assignment = "assignment",
    AugmentedAssignment = "augmented_assignment",
    NamedExpression = "named_expression",
    If = "if_statement",
    Else = "else_clause",
    For = "for_statement",
    While = "while_statement",
    Try = "try_statement",
    Except = "except_clause",
    Finally = "finally_clause",
    With = "with_statement",
    WithClause = "with_clause",
    Match = "match_statement",
    CasePattern = "case_pattern",
    ClassPattern = "class_pattern",
    As = "as_pattern",
    Assert = "assert_statement",
    Return = "return_statement",
    Raise = "raise_statement",
    Jump = "break_statement" | "continue_statement",
    Global = "global_statement",
    Yield = "yield",

    Identifier = "identifier",
    Attribute = "attribute" | "member_type",
    Call = "call",
    ArgumentList = "argument_list",
    Keyword = "keyword_argument",
    Subscript = "subscript",
    GenericType = "generic_type",
    TypeArguments = "type_parameter",
    UnionType = "union_type",
    Slice = "slice",
    Lambda = "lambda",
    Await = "await",
    Wrapper = "parenthesized_expression" | "type" | "as_pattern_target" | "unary_operator",
    Not = "not_operator",
    Boolean = "boolean_operator",
    Comparison = "comparison_operator",
    Binary = "binary_operator",
    Conditional = "conditional_expression",
    Tuple = "tuple" | "expression_list" | "pattern_list" | "tuple_pattern",
    List = "list" | "list_pattern",
    Set = "set",
    Dictionary = "dictionary",
    Pair = "pair",
    ListComprehension = "list_comprehension",
    SetComprehension = "set_comprehension",
    DictionaryComprehension = "dictionary_comprehension",
    Generator = "generator_expression",
    ForIn = "for_in_clause",
    IfClause = "if_clause",
    String = "string" | "concatenated_string",
    StringContent = "string_content",
    Integer = "integer",
    Float = "float",
    Bool = "true" | "false",
    None = "none",
    Ellipsis = "ellipsis",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> = LazyLock::new(|| {
        Grammar::new(tree_sitter_python::LANGUAGE.into(), Kind::of).abridging(&["True", "False", "None"], prose::find)
    });
    let tree = GRAMMAR.parse(source)?;
    let mut extractor = Extractor {
        facts: Builder::new(source.text.len(), source.line_count()),
        locals: Locals::default(),
        variables: FxHashMap::default(),
        deferred: Vec::new(),
        narrowed: Vec::new(),
        body: Body::default(),
    };
    extractor.module(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("python"), false))
}

/// What is known of the function whose body is being walked.
#[derive(Default)]
struct Body {
    /// The class that it is a method of, or is nested in a method of.
    class: Option<DeclId>,
    returned: Exprs,
    yielded: Exprs,
    /// The locals with annotations, and their types.
    annotated: FxHashMap<NameId, ExprId>,
    globals: Vec<NameId>,
}

/// A function whose body is walked once the scope around it is complete, since that is when it can run.
struct Deferred<'t> {
    body: Syntax<'t>,
    function: DeclId,
    class: Option<DeclId>,
    /// Its parameters and type parameters.
    locals: Vec<(NameId, ExprId)>,
    infers_result: bool,
    is_context_manager: bool,
}

struct Extractor<'t> {
    facts: Builder,
    locals: Locals,
    /// The variables of each module and class. All assignments to one name make one declaration.
    variables: FxHashMap<(DeclId, NameId), DeclId>,
    deferred: Vec<Deferred<'t>>,
    /// Attributes and globals whose types a test has narrowed, each with what it now stands for.
    narrowed: Vec<(ExprId, ExprId)>,
    body: Body,
}
