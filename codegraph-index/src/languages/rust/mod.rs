//! Rust. References are not kept: a method call sees through them anyway.

mod crates;
mod expressions;
mod items;
mod macros;
mod methods;
mod patterns;
mod policy;
mod types;
mod wrappers;

use std::sync::LazyLock;

use super::{FrontEnd, Language, Manifest};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds},
    facts::{Builder, DeclId, DeclText, ExprId, Facts},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| wrappers::prepare(text, true),
    preprocessor: None,
    manifest: Some(Manifest {
        is_named: |name| name == "Cargo.toml",
        extract: crates::read_manifest,
        may_lead_to: None,
    }),
    extract,
    policy: &policy::Rust,
    prelude: include_str!("prelude.rs.txt"),
};

kinds! {
    Attribute = "attribute_item",
    Ignored = "inner_attribute_item" | "lifetime" | "label" | "lifetime_parameter" | "use_bounds" | "removed_trait_bound" | "mutable_specifier",
    Visibility = "visibility_modifier",
    Module = "mod_item",
    Foreign = "foreign_mod_item",
    Use = "use_declaration",
    ExternCrate = "extern_crate_declaration",
    UseAs = "use_as_clause",
    UseList = "use_list",
    ScopedUseList = "scoped_use_list",
    UseAll = "use_wildcard",
    Function = "function_item" | "function_signature_item",
    Struct = "struct_item" | "union_item",
    Enum = "enum_item",
    Variant = "enum_variant",
    NamedField = "field_declaration",
    Trait = "trait_item",
    Impl = "impl_item",
    Alias = "type_item",
    AssociatedType = "associated_type",
    Constant = "const_item" | "static_item",
    MacroRules = "macro_definition",
    TypeParameter = "type_parameter" | "const_parameter",
    Where = "where_clause",
    Parameter = "parameter",
    SelfParameter = "self_parameter",

    Name = "identifier" | "type_identifier" | "primitive_type" | "self" | "super" | "crate" | "field_identifier" | "shorthand_field_identifier",
    Path = "scoped_identifier" | "scoped_type_identifier",
    Generic = "generic_type" | "generic_type_with_turbofish" | "generic_function",
    TypeBinding = "type_binding",
    SameType = "reference_type" | "dynamic_type" | "abstract_type" | "higher_ranked_trait_bound" | "bracketed_type",
    QualifiedType = "qualified_type",
    Bounded = "bounded_type",
    ArrayType = "array_type",
    TupleType = "tuple_type" | "unit_type",
    FunctionType = "function_type",

    Block = "block",
    Statement = "expression_statement",
    Let = "let_declaration" | "let_condition",
    If = "if_expression" | "while_expression",
    For = "for_expression",
    Match = "match_expression",
    Closure = "closure_expression",
    Call = "call_expression",
    Macro = "macro_invocation",
    Tokens = "token_tree",
    Member = "field_expression",
    StructLiteral = "struct_expression",
    Index = "index_expression",
    Try = "try_expression",
    Cast = "type_cast_expression",
    SameValue = "reference_expression" | "unary_expression" | "parenthesized_expression" | "await_expression" | "else_clause" | "unsafe_block" | "async_block" | "const_block",
    Binary = "binary_expression",
    Range = "range_expression",
    Tuple = "tuple_expression" | "tuple_pattern",
    Array = "array_expression",
    String = "string_literal" | "raw_string_literal",
    Scalar = "integer_literal" | "float_literal" | "boolean_literal" | "char_literal",

    TupleStructPattern = "tuple_struct_pattern",
    StructPattern = "struct_pattern",
    SlicePattern = "slice_pattern",
    CapturedPattern = "captured_pattern",
    Rest = "remaining_field_pattern",
    ; tokens:
    Wildcard = "_",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

/// Where unwrapping a macro's items has left something that does not parse, they stay wrapped.
fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    let facts = extract_as_is(source)?;
    if facts.broken_line == 0 || source.expanded.is_empty() {
        return Ok(facts);
    }
    Ok(extract_as_is(&wrappers::prepare(source.original, false))
        .ok()
        .filter(|wrapped| wrapped.broken_line == 0)
        .unwrap_or(facts))
}

fn extract_as_is(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE.into(), Kind::of));
    let tree = GRAMMAR.parse(source)?;
    let facts = Builder::new(source.text.len(), source.line_count());
    let mut extractor =
        Extractor { source, facts, locals: Locals::default(), attributes: Vec::new(), inline_path: String::new() };
    let header = source.comments.iter().map_while(|comment| comment.text.strip_prefix("//!"));
    extractor.facts.describe(DeclId::FILE, DeclText { doc: &crate::extract::clean_doc(header), ..DeclText::default() });
    extractor.items(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("rust"), false))
}

struct Extractor<'t> {
    source: &'t Prepared<'t>,
    facts: Builder,
    locals: Locals,
    /// Those that stand before the next item.
    attributes: Vec<Syntax<'t>>,
    /// The inline modules around the item in hand, each with a `/`.
    inline_path: String,
}
