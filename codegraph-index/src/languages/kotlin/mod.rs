//! Kotlin. Its files and Java's use each other's names, so one policy links both.

mod calls;
mod conversions;
mod declarations;
mod expressions;
mod flow;
mod from_java;
mod functions;
mod members;
mod mending;
mod policy;
mod scopes;
mod types;

use std::sync::LazyLock;

pub(super) use policy::FOR_JAVA;
use smallvec::SmallVec;

use super::{FrontEnd, Language};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds, lexer::Comment},
    facts::{Builder, DeclId, DeclKind, ExprId, Facts, Flags},
    link::Evaluator,
    project::{Family, FileId},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| Prepared::verbatim(text),
    preprocessor: None,
    manifest: None,
    extract,
    policy: &policy::FOR_KOTLIN,
    prelude: include_str!("prelude.kt"),
};

kinds! {
    FileAnnotation = "file_annotation",
    Package = "package_header",
    Imports = "import_list",
    Path = "identifier",
    ImportAlias = "import_alias",
    Wildcard = "wildcard_import",
    TypeAlias = "type_alias",
    Class = "class_declaration",
    Object = "object_declaration",
    Companion = "companion_object",
    ObjectLiteral = "object_literal",
    ClassBody = "class_body" | "enum_class_body",
    EnumEntry = "enum_entry",
    PrimaryConstructor = "primary_constructor",
    Constructor = "secondary_constructor",
    ConstructorCall = "constructor_delegation_call",
    Base = "delegation_specifier",
    CalledType = "constructor_invocation",
    DelegatedType = "explicit_delegation",
    Init = "anonymous_initializer",
    Function = "function_declaration",
    AnonymousFunction = "anonymous_function",
    Body = "function_body",
    Property = "property_declaration",
    Accessor = "getter" | "setter",
    Delegate = "property_delegate",
    Binding = "binding_pattern_kind",
    Variable = "variable_declaration",
    Variables = "multi_variable_declaration",
    Modifiers = "modifiers" | "parameter_modifiers",
    Annotation = "annotation",
    Parameters = "function_value_parameters",
    Parameter = "parameter" | "class_parameter" | "parameter_with_optional_type",
    Receiver = "receiver_type",
    TypeParameters = "type_parameters",
    Constraints = "type_constraints",

    Identifier = "simple_identifier" | "interpolated_identifier",
    TypeIdentifier = "type_identifier",
    UserType = "user_type",
    NullableType = "nullable_type",
    WrappedType = "parenthesized_type" | "not_nullable_type" | "parenthesized_user_type",
    FunctionType = "function_type",
    FunctionTypeParameters = "function_type_parameters",
    TypeArguments = "type_arguments",

    Statements = "statements",
    Branch = "control_structure_body",
    For = "for_statement",
    While = "while_statement",
    DoWhile = "do_while_statement",
    If = "if_expression",
    When = "when_expression",
    WhenSubject = "when_subject",
    WhenEntry = "when_entry",
    WhenCondition = "when_condition",
    TypeTest = "type_test",
    Try = "try_expression",
    Catch = "catch_block",
    Jump = "jump_expression",
    Label = "label",
    Assignment = "assignment",

    Call = "call_expression",
    CallSuffix = "call_suffix",
    Arguments = "value_arguments",
    TrailingLambda = "annotated_lambda",
    Lambda = "lambda_literal",
    LambdaParameters = "lambda_parameters",
    Spread = "spread_expression",
    Chain = "navigation_expression" | "indexing_expression" | "directly_assignable_expression",
    MemberSuffix = "navigation_suffix",
    IndexSuffix = "indexing_suffix",
    Reference = "callable_reference",
    Infix = "infix_expression",
    Arithmetic = "additive_expression" | "multiplicative_expression" | "range_expression",
    Comparison = "comparison_expression" | "equality_expression",
    And = "conjunction_expression",
    Or = "disjunction_expression",
    Elvis = "elvis_expression",
    Check = "check_expression",
    As = "as_expression",
    Prefix = "prefix_expression",
    SameType = "parenthesized_expression" | "postfix_expression",
    This = "this_expression",
    Super = "super_expression",
    String = "string_literal",
    Integer = "integer_literal" | "hex_literal" | "bin_literal",
    Long = "long_literal",
    Real = "real_literal",
    Boolean = "boolean_literal",
    Character = "character_literal",
    Null = "null_literal",
    ; tokens:
    Interface = "interface",
    Enum = "enum",
    Equals = "=",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = SmallVec<[ExprId; 4]>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    let mut text = mending::mended(&source.text);
    let facts = extract_as(source, &text)?;
    if facts.broken_line == 0 {
        return Ok(facts);
    }
    mending::end_members(&mut text);
    Ok(Some(extract_as(source, &text)?).filter(|mended| mended.broken_line == 0).unwrap_or(facts))
}

/// Extracts `source` from the tree of `text`, which stands in for it.
fn extract_as(source: &Prepared<'_>, text: &[u8]) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_kotlin_sg::LANGUAGE.into(), Kind::of));
    let tree = GRAMMAR.parse_as(source, text)?;
    let mut extractor = Extractor {
        comments: tree.comments(),
        facts: Builder::new(source.text.len() / 2, source.line_count()).with_properties(),
        locals: Locals::default(),
        place: Place::default(),
        misread_line: None,
    };
    extractor.members(tree.root(), &[], DeclId::FILE);
    let mut facts = tree.finish(extractor.facts, Language::code_of("kotlin"), true);
    if let Some(line) = extractor.misread_line.filter(|_| !tree.has_error()) {
        facts.broken_line = line;
    }
    Ok(facts)
}

/// What some keywords mean where the walk is.
#[derive(Clone, Copy, Default)]
struct Place {
    class: Option<DeclId>,
    /// The base of that class that a constructor calls, as written.
    base: ExprId,
    /// A value of the type that `return` should give.
    wanted: ExprId,
    /// Whether a path such as `a.b` is among the locals, for its smart cast.
    has_narrowed_paths: bool,
}

/// Every declaration is a scope here, since it may hold local functions and classes or have a receiver.
struct Extractor<'t> {
    comments: Vec<Comment<'t>>,
    facts: Builder,
    locals: Locals,
    place: Place,
    /// The first line where the parser, with no error, took a declaration for an expression.
    misread_line: Option<u32>,
}

impl Extractor<'_> {
    /// Runs `work`, then goes back to the present scope, place and locals.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, place, mark) = (self.facts.scope, self.place, self.locals.mark());
        let result = work(self);
        self.enter(scope);
        self.place = place;
        self.locals.restore(mark);
        result
    }

    fn enter(&mut self, scope: DeclId) {
        (self.facts.owner, self.facts.scope) = (scope, scope);
    }

    /// Enters a scope that is no node. Its value, if it has one, is an implicit receiver.
    fn enter_block(&mut self, receiver: ExprId, line: u32) {
        let block = self.facts.declare(DeclKind::Variable, "", [line; 3]);
        (self.facts[block].flags, self.facts[block].value) =
            (Flags::NO_NODE | Flags::HIDDEN | Flags::RESTRICTED, receiver);
        self.enter(block);
    }

    fn bind(&mut self, name: &str, value: ExprId) {
        let name = self.facts.name(name);
        self.locals.bind(name, value);
    }

    fn local(&mut self, name: &str) -> Option<ExprId> {
        let name = self.facts.name(name);
        self.locals.get(name)
    }
}

/// An identifier, without the backquotes that let it be anything.
fn word(node: Syntax<'_>) -> &str {
    node.text().trim_matches('`')
}

fn has_modifier(node: Syntax<'_>, modifier: &str) -> bool {
    node.child(Kind::Modifiers).is_some_and(|all| {
        let keywords = all.children().map(Syntax::text).filter(|text| !text.starts_with('@'));
        keywords.flat_map(str::split_whitespace).any(|keyword| keyword == modifier)
    })
}

#[inline]
fn is_kotlin(ev: &Evaluator<'_>, file: FileId) -> bool {
    Language::of_code(ev.project.facts(file).language).family == Family::Kotlin
}
