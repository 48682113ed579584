//! TypeScript and JavaScript, through one extractor: the TypeScript grammars extend the JavaScript one.

mod classes;
mod components;
mod declarations;
mod expressions;
mod functions;
mod jsdoc;
mod mending;
mod modules;
mod narrowing;
mod policy;
mod resolver;
mod statements;
mod types;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{FrontEnd, Language, Manifest};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds, lexer::Comment},
    facts::{Builder, DeclId, DeclKind, ExprId, Facts, Flags, NameId},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, extension| {
        let mut prepared = Prepared::verbatim(text);
        prepared.language = Some(match extension.to_ascii_lowercase().as_str() {
            "svelte" | "vue" => return components::prepare(text),
            "tsx" => "tsx",
            "" | "ts" | "mts" | "cts" => "typescript",
            _ => "javascript",
        });
        prepared
    },
    preprocessor: None,
    manifest: Some(Manifest {
        is_named: resolver::is_manifest,
        extract: resolver::read_manifest,
        may_lead_to: Some(resolver::may_lead_to),
    }),
    extract,
    policy: &policy::Script,
    prelude: include_str!("prelude.d.ts"),
};

kinds! {
    Import = "import_statement",
    ImportClause = "import_clause" | "named_imports",
    ImportRequire = "import_require_clause",
    ImportAlias = "import_alias",
    Specifier = "import_specifier" | "export_specifier",
    WholeModule = "namespace_import" | "namespace_export",
    Export = "export_statement",
    ExportClause = "export_clause",
    Ambient = "ambient_declaration",
    Namespace = "internal_module" | "module",
    Variables = "lexical_declaration" | "variable_declaration",
    FunctionDeclaration = "function_declaration" | "generator_function_declaration" | "function_signature",
    ClassDeclaration = "class_declaration" | "abstract_class_declaration",
    Interface = "interface_declaration",
    Enum = "enum_declaration",
    TypeAlias = "type_alias_declaration",
    Heritage = "class_heritage",
    Extends = "extends_clause",
    Implements = "implements_clause" | "extends_type_clause",
    Method = "method_definition" | "method_signature" | "abstract_method_signature",
    Property = "public_field_definition" | "field_definition" | "property_signature",
    CallSignature = "call_signature" | "construct_signature",
    IndexSignature = "index_signature",
    Accessibility = "accessibility_modifier",
    Decorator = "decorator",
    Parameter = "required_parameter",
    OptionalParameter = "optional_parameter",

    Name = "identifier" | "type_identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern",
    Key = "property_identifier" | "private_property_identifier",
    Member = "member_expression" | "nested_type_identifier" | "nested_identifier",
    SameType = "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" | "constraint" | "default_type" | "type_predicate_annotation" | "opting_type_annotation" | "omitting_type_annotation",
    Predefined = "predefined_type",
    GenericType = "generic_type",
    ArrayType = "array_type",
    TupleType = "tuple_type",
    UnionType = "union_type",
    IntersectionType = "intersection_type",
    ConditionalType = "conditional_type",
    FunctionType = "function_type" | "constructor_type",
    ObjectType = "object_type",
    LookupType = "lookup_type",
    LiteralType = "literal_type",
    TypeQuery = "type_query",
    Predicate = "type_predicate",
    ThisType = "this_type",

    Block = "statement_block" | "for_statement",
    Switch = "switch_statement",
    Case = "switch_case" | "switch_default",
    Statement = "expression_statement",
    If = "if_statement",
    ForIn = "for_in_statement",
    Catch = "catch_clause",
    Return = "return_statement",
    Jump = "throw_statement" | "break_statement" | "continue_statement",
    ObjectPattern = "object_pattern",
    ArrayPattern = "array_pattern",
    Defaulted = "assignment_pattern" | "object_assignment_pattern",
    Rest = "rest_pattern",

    Function = "arrow_function" | "function_expression" | "generator_function",
    Class = "class",
    Call = "call_expression" | "new_expression",
    DynamicImport = "import",
    Element = "jsx_opening_element" | "jsx_self_closing_element",
    Ignored = "jsx_closing_element" | "regex" | "hash_bang_line",
    Subscript = "subscript_expression",
    Object = "object",
    Pair = "pair" | "pair_pattern",
    Array = "array",
    Spread = "spread_element",
    Assignment = "assignment_expression",
    Binary = "binary_expression",
    Not = "unary_expression",
    Ternary = "ternary_expression",
    Cast = "as_expression",
    Assertion = "type_assertion",
    Same = "non_null_expression" | "satisfies_expression" | "instantiation_expression",
    Last = "parenthesized_expression" | "sequence_expression",
    Await = "await_expression",
    This = "this",
    Super = "super",
    String = "string" | "template_string",
    Number = "number",
    Boolean = "true" | "false",
    Null = "null" | "undefined",
    ; tokens:
    Static = "static",
    Getter = "get" | "static get",
    Setter = "set",
    Async = "async",
    Default = "default",
    Readonly = "readonly",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

/// Holds what a module exports under another name, or from elsewhere, as imports.
const EXPORTS: DeclId = DeclId(1);

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static JAVASCRIPT: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE.into(), Kind::of));
    static TYPESCRIPT: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), Kind::of));
    static TSX: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX.into(), Kind::of));
    let (grammar, language) = match source.language {
        Some("javascript") => (&JAVASCRIPT, "javascript"),
        Some("tsx") => (&TSX, "typescript"),
        _ => (&TYPESCRIPT, "typescript"),
    };
    let mended = (language == "typescript").then(|| mending::mend(&source.text));
    let tree = match mended.filter(|mended| mended != source.text.as_bytes()) {
        None => grammar.parse(source)?,
        // Mending goes by the look of a line, and must not spoil a file that parses as it is.
        Some(mended) => match grammar.parse_as(source, &mended)? {
            tree if tree.has_error() => grammar.parse(source).ok().filter(|plain| !plain.has_error()).unwrap_or(tree),
            tree => tree,
        },
    };
    let mut extractor = Extractor {
        facts: Builder::new(source.text.len(), source.line_count()),
        locals: Locals::default(),
        comments: tree.comments(),
        reads_jsdoc: language == "javascript",
        in_unnamed_type: false,
        hoisted: FxHashMap::default(),
        early: Vec::new(),
        fields: FxHashMap::default(),
        holders: FxHashMap::default(),
        body: Body::default(),
    };
    let exports = extractor.facts.declare(DeclKind::Namespace, "", [1; 3]);
    extractor.facts[exports].flags = Flags::NO_NODE | Flags::HIDDEN;
    extractor.find_holders(tree.root());
    extractor.statements(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of(language), false))
}

/// What is known of the function whose body is being walked.
#[derive(Default)]
struct Body {
    /// What `this` is.
    receiver: ExprId,
    class: Option<DeclId>,
    /// What `super(..)` constructs.
    superclass: ExprId,
    /// A value of the type that has to be returned.
    wanted: ExprId,
    returned: Exprs,
}

struct Extractor<'t> {
    facts: Builder,
    locals: Locals,
    comments: Vec<Comment<'t>>,
    reads_jsdoc: bool,
    /// Whether the walk is in an object type that has no name, whose members are no symbols.
    in_unnamed_type: bool,
    /// The declarations that were made on entering a block, by where their names start.
    hoisted: FxHashMap<u32, DeclId>,
    /// For each variable of the open blocks, the declaration that was made for it if a closure used it early.
    early: Vec<Option<DeclId>>,
    /// The fields of each class, which assignments to `this` add to.
    fields: FxHashMap<(DeclId, NameId), DeclId>,
    /// The top-level names that functions are assigned to as members, with the class that holds those, once made.
    holders: FxHashMap<&'t str, classes::Holder>,
    body: Body,
}
