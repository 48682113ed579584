//! Java.

mod declarations;
mod expressions;
mod packages;
mod policy;

use std::sync::LazyLock;

pub(super) use packages::{class_in, declared_in};
pub(super) use policy::{JAVA_LANG, Java, RULES, subtyping, unboxed};

use super::{FrontEnd, Language};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds, lexer::Dialect},
    facts::{Builder, DeclId, ExprId, Facts},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| Prepared::stripped(text, Dialect::Java, |_| false),
    preprocessor: None,
    manifest: None,
    extract,
    #[cfg(feature = "lang-kotlin")]
    policy: &super::kotlin::FOR_JAVA,
    #[cfg(not(feature = "lang-kotlin"))]
    policy: &Java,
    prelude: include_str!("prelude.java"),
};

kinds! {
    Package = "package_declaration",
    Import = "import_declaration",
    ModuleInfo = "module_declaration",
    Asterisk = "asterisk",
    Class = "class_declaration",
    Record = "record_declaration",
    Interface = "interface_declaration" | "annotation_type_declaration",
    Enum = "enum_declaration",
    EnumConstant = "enum_constant",
    ClassBody = "class_body",
    EnumMembers = "enum_body_declarations",
    Bases = "superclass" | "super_interfaces" | "extends_interfaces",
    TypeList = "type_list",
    Permits = "permits" | "throws",
    Method = "method_declaration" | "annotation_type_element_declaration",
    Constructor = "constructor_declaration",
    CompactConstructor = "compact_constructor_declaration",
    FieldDeclaration = "field_declaration" | "constant_declaration",
    Modifiers = "modifiers",
    Annotation = "annotation" | "marker_annotation",
    AnnotationPair = "element_value_pair",
    Parameter = "formal_parameter",
    SpreadParameter = "spread_parameter",
    Declarator = "variable_declarator",
    TypeBound = "type_bound",

    Identifier = "identifier",
    TypeIdentifier = "type_identifier",
    ScopedName = "scoped_identifier" | "scoped_type_identifier",
    GenericType = "generic_type",
    TypeArguments = "type_arguments",
    ArrayType = "array_type",
    AnnotatedType = "annotated_type",
    Wildcard = "wildcard",
    PrimitiveType = "integral_type" | "floating_point_type" | "boolean_type" | "void_type",

    Scope = "block" | "constructor_body" | "for_statement" | "switch_block" | "catch_clause" | "try_with_resources_statement",
    LocalVariables = "local_variable_declaration",
    ForEach = "enhanced_for_statement",
    Resource = "resource",
    CatchParameter = "catch_formal_parameter",
    CatchType = "catch_type",
    TypePattern = "type_pattern" | "record_pattern_component",
    RecordPattern = "record_pattern",
    Return = "return_statement",
    Jump = "break_statement" | "continue_statement",
    Labeled = "labeled_statement",
    Switch = "switch_expression",
    SwitchLabel = "switch_label",
    ConstructorCall = "explicit_constructor_invocation",

    Call = "method_invocation",
    New = "object_creation_expression",
    NewArray = "array_creation_expression",
    FieldAccess = "field_access",
    ArrayAccess = "array_access",
    MethodReference = "method_reference",
    Lambda = "lambda_expression",
    Cast = "cast_expression",
    InstanceOf = "instanceof_expression",
    Assignment = "assignment_expression",
    Binary = "binary_expression",
    Ternary = "ternary_expression",
    SameType = "parenthesized_expression" | "unary_expression" | "update_expression",
    ClassLiteral = "class_literal",
    This = "this",
    Super = "super",
    Integer = "decimal_integer_literal" | "hex_integer_literal" | "octal_integer_literal" | "binary_integer_literal",
    Float = "decimal_floating_point_literal" | "hex_floating_point_literal",
    Boolean = "true" | "false",
    Character = "character_literal",
    String = "string_literal",
    Null = "null_literal",
    ; tokens:
    Static = "static",
    Private = "private",
    Public = "public" | "protected",
    NewKeyword = "new",
}

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    static GRAMMAR: LazyLock<Grammar<Kind>> =
        LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE.into(), Kind::of).abridging(&[], |_| Vec::new()));
    let tree = GRAMMAR.parse(source)?;
    let mut extractor = Extractor {
        source,
        facts: Builder::new(source.text.len(), source.line_count()),
        locals: Locals::default(),
        class: None,
        superclass: ExprId::UNKNOWN,
        returns: Returns::default(),
        switched: ExprId::UNKNOWN,
    };
    extractor.visit_children(tree.root());
    Ok(tree.finish(extractor.facts, Language::code_of("java"), true))
}

/// What `return` means in the method or lambda at hand.
#[derive(Clone, Copy, Default)]
struct Returns {
    /// A value of the type that is wanted.
    wanted: ExprId,
    /// The first value that is returned.
    first: Option<ExprId>,
}

struct Extractor<'t> {
    source: &'t Prepared<'t>,
    facts: Builder,
    locals: Locals,
    /// The innermost class, and its superclass as written.
    class: Option<DeclId>,
    superclass: ExprId,
    returns: Returns,
    /// The subject of the innermost switch, whose labels may be its enum's constants.
    switched: ExprId,
}
