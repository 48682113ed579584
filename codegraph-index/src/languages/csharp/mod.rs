//! C#.

mod calls;
mod conversions;
mod declarations;
mod expressions;
mod members;
mod namespaces;
mod policy;
mod projects;
mod statements;
mod text;
mod types;

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::{FrontEnd, Language};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds},
    facts::{Builder, DeclId, ExprId, Facts, Space},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| text::prepare(text),
    preprocessor: None,
    manifest: Some(projects::MANIFEST),
    extract,
    policy: &policy::CSharp,
    prelude: include_str!("prelude.cs"),
};

kinds! {
    Using = "using_directive",
    Namespace = "namespace_declaration" | "file_scoped_namespace_declaration",
    Class = "class_declaration",
    Struct = "struct_declaration",
    Record = "record_declaration",
    Interface = "interface_declaration",
    Enum = "enum_declaration",
    EnumMember = "enum_member_declaration",
    Delegate = "delegate_declaration",
    Bases = "base_list",
    CalledBase = "primary_constructor_base_type",
    Extension = "extension_declaration",
    ExtensionBody = "extension_body",
    Method = "method_declaration",
    Constructor = "constructor_declaration",
    ConstructorCall = "constructor_initializer",
    Destructor = "destructor_declaration",
    Operator = "operator_declaration",
    Conversion = "conversion_operator_declaration",
    Property = "property_declaration" | "event_declaration",
    Indexer = "indexer_declaration",
    Accessors = "accessor_list",
    Arrow = "arrow_expression_clause",
    Fields = "field_declaration" | "event_field_declaration",
    ExplicitInterface = "explicit_interface_specifier",
    Modifier = "modifier",
    Attributes = "attribute_list",
    Attribute = "attribute",
    Parameters = "parameter_list" | "bracketed_parameter_list",
    Parameter = "parameter" | "receiver_parameter",
    TypeParameters = "type_parameter_list",
    Constraints = "type_parameter_constraints_clause",

    Identifier = "identifier" | "implicit_parameter",
    GenericName = "generic_name",
    QualifiedName = "qualified_name",
    AliasedName = "alias_qualified_name",
    TypeArguments = "type_argument_list",
    PredefinedType = "predefined_type",
    ImplicitType = "implicit_type",
    ArrayType = "array_type",
    NullableType = "nullable_type",
    PointerType = "pointer_type",
    TupleType = "tuple_type",
    WrappedType = "ref_type" | "scoped_type",

    GlobalStatement = "global_statement",
    LocalFunction = "local_function_statement",
    Block = "block",
    Scope = "for_statement" | "using_statement" | "fixed_statement" | "catch_clause",
    Variables = "variable_declaration",
    Declarator = "variable_declarator",
    Declaration = "declaration_expression" | "catch_declaration" | "declaration_pattern",
    Designations = "parenthesized_variable_designation" | "tuple_pattern",
    ForEach = "foreach_statement",
    Return = "return_statement",
    Yield = "yield_statement",
    Goto = "goto_statement",
    Labeled = "labeled_statement",
    Switch = "switch_statement",
    SwitchExpression = "switch_expression",
    RecursivePattern = "recursive_pattern",
    PropertyPatterns = "property_pattern_clause",
    PositionalPatterns = "positional_pattern_clause",
    ListPattern = "list_pattern",
    CombinedPattern = "and_pattern" | "or_pattern" | "negated_pattern" | "parenthesized_pattern" | "switch_section",
    Query = "query_expression",
    From = "from_clause" | "join_clause",
    JoinInto = "join_into_clause",
    Let = "let_clause",
    Select = "select_clause",
    Group = "group_clause",

    Call = "invocation_expression",
    Arguments = "argument_list" | "bracketed_argument_list" | "attribute_argument_list",
    New = "object_creation_expression",
    ImplicitNew = "implicit_object_creation_expression",
    AnonymousNew = "anonymous_object_creation_expression",
    NewArray = "array_creation_expression" | "stackalloc_expression",
    ImplicitNewArray = "implicit_array_creation_expression",
    Initializer = "initializer_expression",
    Collection = "collection_expression",
    Element = "collection_element" | "expression_element",
    With = "with_expression",
    Member = "member_access_expression",
    MemberBinding = "member_binding_expression",
    Index = "element_access_expression",
    IndexBinding = "element_binding_expression",
    ConditionalAccess = "conditional_access_expression",
    Lambda = "lambda_expression" | "anonymous_method_expression",
    Cast = "cast_expression",
    As = "as_expression",
    Is = "is_expression",
    IsPattern = "is_pattern_expression",
    TypeOf = "typeof_expression",
    Default = "default_expression",
    Await = "await_expression",
    Assignment = "assignment_expression",
    Binary = "binary_expression",
    Ternary = "conditional_expression",
    Prefix = "prefix_unary_expression",
    SameType = "parenthesized_expression" | "postfix_unary_expression" | "checked_expression" | "ref_expression",
    Tuple = "tuple_expression",
    Range = "range_expression",
    Number = "integer_literal" | "real_literal",
    Boolean = "boolean_literal",
    Character = "character_literal",
    String = "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression",
    Null = "null_literal",
    ; tokens:
    This = "this",
    Base = "base",
    Static = "static",
    Global = "global",
    StructKeyword = "struct",
    OperatorKeyword = "operator",
    Params = "params",
    ByReference = "ref" | "out",
    Equals = "=",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = SmallVec<[ExprId; 4]>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE.into(), Kind::of));
    let tree = GRAMMAR.parse(source)?;
    let facts = Builder::new(source.text.len(), source.line_count()).with_properties();
    let mut extractor = Extractor { source, facts, locals: Locals::default(), place: Place::default() };
    extractor.block(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("csharp"), true))
}

/// What some keywords mean where the walk is.
#[derive(Clone, Copy, Default)]
struct Place {
    space: Space,
    class: Option<DeclId>,
    /// The first base of that class, as written.
    base: ExprId,
    /// A value of the type that `return` should give.
    wanted: ExprId,
    /// The first value that it does give.
    returned: Option<ExprId>,
    /// What stands before the innermost `?.`, or what an initializer fills.
    bound: ExprId,
}

struct Extractor<'t> {
    source: &'t Prepared<'t>,
    facts: Builder,
    locals: Locals,
    place: Place,
}

impl<'t> Extractor<'t> {
    /// Runs `work`, then goes back to the present owner, scope, place and locals.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (saved, mark) = ((self.facts.owner, self.facts.scope, self.place), self.locals.mark());
        let result = work(self);
        (self.facts.owner, self.facts.scope, self.place) = saved;
        self.locals.restore(mark);
        result
    }

    fn bind(&mut self, name: &str, value: ExprId) {
        let name = self.facts.name(name);
        self.locals.bind(name, value);
    }
}

/// An identifier, without the `@` that lets it be a keyword.
fn word(node: Syntax<'_>) -> &str {
    node.text().trim_start_matches('@')
}

fn has_modifier(node: Syntax<'_>, modifier: &str) -> bool {
    node.children().any(|child| child.kind() == Kind::Modifier && child.text() == modifier)
}

/// What follows the `=` among the children of `node`.
fn initial_value(node: Syntax<'_>) -> Option<Syntax<'_>> {
    node.children().skip_while(|child| child.kind() != Kind::Equals).nth(1)
}
