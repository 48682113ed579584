//! Go. Pointers are not kept: a value and a pointer to it have the same members.

mod declarations;
mod expressions;
mod interfaces;
mod packages;
mod policy;

use std::sync::LazyLock;

use super::{FrontEnd, Language, Manifest};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds, lexer::Dialect},
    facts::{Builder, DeclId, ExprId, Facts, Flags},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| {
        // Only the strings before the first declaration are import paths.
        let mut in_header = true;
        Prepared::stripped(text, Dialect::Go, |token| {
            in_header = in_header && !matches!(token.text, "func" | "type" | "var" | "const");
            in_header
        })
    },
    preprocessor: None,
    manifest: Some(Manifest { is_named: |name| name == "go.mod", extract: packages::read_manifest, may_lead_to: None }),
    extract,
    policy: &policy::Go,
    prelude: include_str!("prelude.go"),
};

kinds! {
    Package = "package_clause",
    Import = "import_spec",
    Function = "function_declaration" | "method_declaration",
    TypeDeclaration = "type_declaration",
    TypeSpec = "type_spec",
    TypeAlias = "type_alias",
    ValueDeclaration = "const_declaration" | "var_declaration" | "var_spec_list",
    ValueSpec = "const_spec" | "var_spec",
    Parameters = "parameter_list",
    VariadicParameter = "variadic_parameter_declaration",

    Name = "identifier" | "type_identifier" | "package_identifier" | "field_identifier",
    Selector = "selector_expression" | "qualified_type",
    Generic = "generic_type" | "type_instantiation_expression",
    SameType = "pointer_type" | "parenthesized_type" | "parenthesized_expression" | "negated_type" | "literal_element" | "type_elem" | "type_constraint",
    Slice = "slice_type" | "array_type" | "implicit_length_array_type",
    Map = "map_type",
    Channel = "channel_type",
    FunctionType = "function_type",
    Struct = "struct_type",
    Interface = "interface_type",
    MethodSpec = "method_elem",

    Scope = "block" | "if_statement" | "for_statement" | "expression_switch_statement" | "expression_case" | "default_case" | "communication_case",
    Define = "short_var_declaration" | "receive_statement",
    Range = "range_clause",
    TypeSwitch = "type_switch_statement",
    TypeCase = "type_case",
    Statements = "statement_list",

    Call = "call_expression",
    Composite = "composite_literal",
    Elements = "literal_value",
    Keyed = "keyed_element",
    Index = "index_expression",
    Subslice = "slice_expression",
    Assertion = "type_assertion_expression" | "type_conversion_expression",
    Unary = "unary_expression",
    Binary = "binary_expression",
    Literal = "func_literal",
    Spread = "variadic_argument",
    Constant = "int_literal" | "float_literal" | "rune_literal" | "interpreted_string_literal" | "raw_string_literal" | "true" | "false" | "iota",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> = LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE.into(), Kind::of));
    let tree = GRAMMAR.parse(source)?;
    let mut extractor =
        Extractor { source, facts: Builder::new(source.text.len(), source.line_count()), locals: Locals::default() };
    let constraint = source.comments.iter().take(64).find_map(|comment| comment.text.strip_prefix("//go:build"));
    if constraint.is_some_and(|constraint| !packages::holds_by_default(constraint)) {
        extractor.facts[DeclId::FILE].flags = Flags::CONDITIONAL;
    }
    extractor.visit_children(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("go"), true))
}

struct Extractor<'t> {
    source: &'t Prepared<'t>,
    facts: Builder,
    locals: Locals,
}
