//! C and C++, through one extractor: the C++ grammar extends the C one, and the two call each other.

mod commands;
mod conversions;
mod declarations;
mod expressions;
mod functions;
mod includes;
mod mending;
mod policy;
mod preprocess;
mod types;

use std::sync::LazyLock;

use super::{COMPILATION_DATABASE, FrontEnd, Language, Manifest, Preprocessor};
use crate::{
    extract::{Grammar, Locals, Prepared, TooHard, kinds},
    facts::{Builder, DeclId, DeclKind, Expr, ExprId, Facts, Role, Shelf, Space},
};

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    prepare: |text, _| preprocess::prepare_alone(text),
    preprocessor: Some(Preprocessor { scan: preprocess::scan, prepare: preprocess::prepare }),
    manifest: Some(Manifest {
        is_named: |name| name == COMPILATION_DATABASE,
        extract: commands::read_manifest,
        may_lead_to: Some(|_, _| false),
    }),
    extract,
    policy: &policy::C,
    prelude: if cfg!(feature = "lang-cpp") {
        concat!(include_str!("prelude.h"), include_str!("prelude.hpp"))
    } else {
        include_str!("prelude.h")
    },
};

kinds! {
    Namespace = "namespace_definition",
    NamespaceAlias = "namespace_alias_definition",
    NestedNamespace = "nested_namespace_specifier",
    Linkage = "linkage_specification",
    Using = "using_declaration",
    Alias = "alias_declaration",
    Typedef = "type_definition",
    Template = "template_declaration",
    TypeParameter = "type_parameter_declaration" | "optional_type_parameter_declaration" | "variadic_type_parameter_declaration",
    Access = "access_specifier",
    Friend = "friend_declaration",
    Ignored = "template_instantiation" | "attribute_specifier" | "attribute_declaration" | "concept_definition" | "requires_clause" | "goto_statement",
    Declaration = "declaration" | "field_declaration",
    Function = "function_definition",
    Class = "class_specifier",
    Struct = "struct_specifier" | "union_specifier",
    Enum = "enum_specifier",
    Enumerator = "enumerator",
    Bases = "base_class_clause",
    Storage = "storage_class_specifier",
    Qualifier = "type_qualifier",
    Explicit = "explicit_function_specifier",
    Override = "virtual_specifier",
    NoBody = "default_method_clause" | "delete_method_clause",
    Pure = "pure_virtual_clause",
    TrailingReturn = "trailing_return_type",
    Initialisers = "field_initializer_list",
    Parameter = "parameter_declaration",
    OptionalParameter = "optional_parameter_declaration",
    VariadicParameter = "variadic_parameter_declaration" | "variadic_parameter",

    InitDeclarator = "init_declarator",
    PointerDeclarator = "pointer_declarator" | "abstract_pointer_declarator" | "pointer_type_declarator",
    ReferenceDeclarator = "reference_declarator" | "abstract_reference_declarator",
    ArrayDeclarator = "array_declarator" | "abstract_array_declarator",
    FunctionDeclarator = "function_declarator" | "abstract_function_declarator",
    WrappedDeclarator = "parenthesized_declarator" | "abstract_parenthesized_declarator" | "attributed_declarator" | "variadic_declarator",
    Bindings = "structured_binding_declarator",

    Name = "identifier" | "field_identifier" | "type_identifier" | "namespace_identifier" | "destructor_name",
    OperatorName = "operator_name",
    Conversion = "operator_cast",
    Qualified = "qualified_identifier",
    Applied = "template_type" | "template_function" | "template_method",
    Dependent = "dependent_name" | "dependent_type" | "parameter_pack_expansion",
    Primitive = "primitive_type",
    Sized = "sized_type_specifier",
    Auto = "placeholder_type_specifier",
    Decltype = "decltype",
    TypeDescriptor = "type_descriptor",
    MacroType = "macro_type_specifier",

    Scope = "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "switch_statement",
    RangeFor = "for_range_loop",
    Catch = "catch_clause",
    Return = "return_statement" | "co_return_statement",

    Call = "call_expression",
    ArgumentList = "argument_list",
    InitialiserList = "initializer_list",
    InitialiserPair = "initializer_pair",
    Member = "field_expression",
    Subscript = "subscript_expression",
    New = "new_expression",
    NewArray = "new_declarator",
    Cast = "cast_expression",
    CompoundLiteral = "compound_literal_expression",
    Lambda = "lambda_expression",
    Capture = "lambda_capture_initializer",
    Pointer = "pointer_expression",
    Unary = "unary_expression",
    Binary = "binary_expression",
    Assignment = "assignment_expression",
    Conditional = "conditional_expression",
    Last = "parenthesized_expression" | "comma_expression" | "update_expression" | "subscript_argument_list" | "co_await_expression",
    Size = "sizeof_expression" | "alignof_expression",
    Offset = "offsetof_expression",
    This = "this",
    Number = "number_literal",
    Character = "char_literal",
    String = "string_literal" | "raw_string_literal" | "concatenated_string",
    Boolean = "true" | "false",
    Null = "null",
    ; tokens:
    Virtual = "virtual",
    Ellipsis = "...",
}

/// Where each struct, class and enum with a body is filed. A common one is announced in a thousand headers.
const DEFINED_TYPES: Shelf = Shelf::Space(Space::GLOBAL.numbered(1));

type Syntax<'t> = crate::extract::Syntax<'t, Kind>;
type Exprs = smallvec::SmallVec<[ExprId; 4]>;

fn extract(source: &Prepared<'_>) -> Result<Facts, TooHard> {
    fn grammar(language: impl Into<tree_sitter::Language>) -> Grammar<Kind> {
        Grammar::new(language.into(), Kind::of).abridging(&["TRUE", "FALSE"], |_| Vec::new())
    }
    static C: LazyLock<Grammar<Kind>> = LazyLock::new(|| grammar(tree_sitter_c::LANGUAGE));
    #[cfg(feature = "lang-cpp")]
    static CPP: LazyLock<Grammar<Kind>> = LazyLock::new(|| grammar(tree_sitter_cpp::LANGUAGE));
    #[cfg(not(feature = "lang-cpp"))]
    static CPP: LazyLock<Grammar<Kind>> = LazyLock::new(|| grammar(tree_sitter_c::LANGUAGE));

    let language = source.language.unwrap_or("c");
    let tree = if language == "cpp" { CPP.parse_as(source, &mending::mend(&source.text)) } else { C.parse(source) }?;
    let mut extractor = Extractor {
        source,
        is_cpp: language == "cpp",
        facts: Builder::new(source.text.len(), source.line_count()),
        locals: Locals::default(),
        function: None,
        templates: Vec::new(),
        returned: None,
        is_private: false,
        is_extern_c: false,
    };
    preprocess::add_directives(&mut extractor.facts, source);
    extractor.visit_children(tree.root());
    extractor.add_expanded_macros();
    Ok(tree.finish(extractor.facts, Language::code_of(language), true))
}

struct Extractor<'t> {
    source: &'t Prepared<'t>,
    is_cpp: bool,
    facts: Builder,
    locals: Locals,
    /// The function whose body is being walked.
    function: Option<DeclId>,
    /// The `template <..>` headers that the next declaration takes.
    templates: Vec<Syntax<'t>>,
    /// The first value that the function or lambda at hand returns.
    returned: Option<ExprId>,
    /// Whether the members at hand are in a `private:` section.
    is_private: bool,
    /// Whether the declarations at hand stand under `extern "C"`.
    is_extern_c: bool,
}

impl Extractor<'_> {
    /// A macro that was expanded is gone from the text, but whatever stands on its line still calls it.
    fn add_expanded_macros(&mut self) {
        let functions =
            self.facts.decls().filter(|(_, decl)| decl.kind().is_function() || decl.kind() == DeclKind::Variable);
        let mut spans: Vec<_> = functions.map(|(id, decl)| (decl.start_line, decl.end_line, id)).collect();
        spans.sort_unstable();
        for &(name, line) in &self.source.expanded {
            let around = spans[..spans.partition_point(|span| span.0 <= line)].last().filter(|span| line <= span.1);
            self.facts.owner = around.map_or(DeclId::FILE, |span| span.2);
            let name = self.facts.name(name);
            let callee = self.facts.add(Expr::Name(name, DeclId::FILE));
            let call = self.facts.add(Expr::Call(callee, Default::default()));
            self.facts.site(Role::Call, call, line);
        }
    }
}
