//! The languages of the outline tier.

use super::{Outline, Traits, mending};
use crate::{languages::Language, project::Family};

/// A language's name, feature and grammar; the lists by which its files are known; its traits; and its other rules.
macro_rules! outlines {
    ($($name:literal $feature:literal $grammar:expr, { $($list:ident: $items:expr),+ }, [$($traits:ident)*]
        $(, $rule:ident: $value:expr)*;)+) => {&[$(Outline {
        language: language!($name, $feature, Outline $(, $list: $items)+),
        #[cfg(feature = $feature)]
        grammar: Some(|| tree_sitter::Language::from($grammar)),
        query: include_str!(concat!("queries/", $name, ".scm")),
        traits: Traits::empty()$(.union(Traits::$traits))*,
        $($rule: $value,)*
        ..PLAIN
    }),+]};
}

const PLAIN: Outline = Outline {
    language: Language::BLANK,
    grammar: None,
    query: "",
    mend: |_| {},
    separators: &[],
    traits: Traits::empty(),
    selves: &[],
    parent: "",
    constructor: "",
    index_file: "",
};

#[allow(clippy::useless_conversion, reason = "the grammars' crates give two types")]
pub(crate) const OUTLINES: &[Outline] = outlines! {
    "ada" "lang-ada" lang_ada::language(), { extensions: ["adb", "ads"] }, [ANY_CASE OUTER_MODULES GLOBALS],
        separators: &["."];
    "awk" "lang-awk" lang_awk::language(), { extensions: ["awk"], interpreters: ["awk", "gawk"] }, [SCRIPTS];
    "capnp" "lang-capnp" lang_capnp::language(), { extensions: ["capnp"] }, [], separators: &["."];
    "clojure" "lang-clojure" lang_clojure::language(), { extensions: ["clj", "cljc", "cljs"], interpreters: ["bb"] },
        [], separators: &["/"];
    "cmake" "lang-cmake" lang_cmake::language(), { extensions: ["cmake"], file_names: ["CMakeLists.txt"] },
        [ANY_CASE SCRIPTS], index_file: "CMakeLists.txt";
    "commonlisp" "lang-commonlisp" lang_commonlisp::language(), { extensions: ["lisp", "asd"] }, [ANY_CASE GLOBALS];
    "dart" "lang-dart" lang_dart::LANGUAGE, { extensions: ["dart"] }, [ARITY IMPLICIT_SELF], separators: &["."],
        selves: &["this"], parent: "super";
    "dockerfile" "lang-dockerfile" lang_dockerfile::language(),
        { extensions: ["dockerfile"], file_names: ["Dockerfile", "Dockerfile.*", "Containerfile"] }, [];
    "elisp" "lang-elisp" lang_elisp::language(), { extensions: ["el"] }, [SCRIPTS];
    "elixir" "lang-elixir" lang_elixir::LANGUAGE, { extensions: ["ex", "exs"], interpreters: ["elixir"] },
        [CLAUSES OVERLOADS RELATIVE_IMPORTS], separators: &["."], selves: &["__MODULE__"];
    "elm" "lang-elm" lang_elm::language(), { extensions: ["elm"] }, [CLAUSES], separators: &["."];
    "erlang" "lang-erlang" lang_erlang::language(), { extensions: ["erl", "hrl"] }, [CLAUSES OVERLOADS],
        separators: &[":"];
    "fish" "lang-fish" lang_fish::language(), { extensions: ["fish"], interpreters: ["fish"] }, [SCRIPTS];
    "fortran" "lang-fortran" lang_fortran::LANGUAGE, { extensions: ["f90", "f95", "f03", "f08"] }, [ANY_CASE GLOBALS],
        separators: &["::"];
    "gdscript" "lang-gdscript" lang_gdscript::LANGUAGE, { extensions: ["gd"] }, [GLOBALS IMPLICIT_SELF],
        separators: &["."], selves: &["self"], parent: "super";
    "gleam" "lang-gleam" lang_gleam::language(), { extensions: ["gleam"] }, [], separators: &["."];
    "glsl" "lang-glsl" lang_glsl::LANGUAGE_GLSL,
        { extensions: ["glsl", "vert", "frag", "geom", "comp", "tesc", "tese"] }, [OVERLOADS];
    "graphql" "lang-graphql" lang_graphql::language(), { extensions: ["graphql", "gql"] }, [GLOBALS];
    "haskell" "lang-haskell" lang_haskell::LANGUAGE, { extensions: ["hs"] }, [CLAUSES], separators: &["."];
    "hcl" "lang-hcl" lang_hcl::LANGUAGE, { extensions: ["tf", "hcl"] }, [];
    "jq" "lang-jq" lang_jq::language(), { extensions: ["jq"] }, [];
    "julia" "lang-julia" lang_julia::language(), { extensions: ["jl"], interpreters: ["julia"] }, [CLAUSES GLOBALS],
        separators: &["."];
    "just" "lang-just" lang_just::language(),
        { extensions: ["just"], file_names: ["justfile", "Justfile", ".justfile"] }, [];
    "lua" "lang-lua" lang_lua::LANGUAGE, { extensions: ["lua"], interpreters: ["lua", "luajit"] },
        [DOTTED_FILES GLOBALS], separators: &[".", ":"], selves: &["self"], index_file: "init.lua";
    "make" "lang-make" lang_make::language(),
        { extensions: ["mk"], file_names: ["Makefile", "makefile", "GNUmakefile"] }, [],
        mend: mending::make;
    "matlab" "lang-matlab" lang_matlab::language(), { claims: [("m", mending::is_matlab)] }, [GLOBALS],
        separators: &["."];
    "meson" "lang-meson" lang_meson::language(), { file_names: ["meson.build"] }, [], index_file: "meson.build";
    "nix" "lang-nix" lang_nix::LANGUAGE, { extensions: ["nix"] }, [IMPLICIT_SELF], separators: &["."],
        index_file: "default.nix";
    "objc" "lang-objc" lang_objc::LANGUAGE, { extensions: ["m", "mm"], claims: [("h", mending::is_objc_header)] },
        [GLOBALS IMPLICIT_SELF], separators: &["."], selves: &["self", "instancetype"], parent: "super",
        mend: mending::objc;
    "ocaml" "lang-ocaml" lang_ocaml::language(), { extensions: ["ml"] }, [FILE_MODULES RELATIVE_IMPORTS],
        separators: &["."];
    "odin" "lang-odin" lang_odin::language(), { extensions: ["odin"] }, [], separators: &["."];
    "pascal" "lang-pascal" lang_pascal::LANGUAGE, { extensions: ["pas", "dpr", "lpr"] }, [ANY_CASE IMPLICIT_SELF],
        separators: &["."], selves: &["Self"];
    "perl" "lang-perl" lang_perl::language(), { extensions: ["pl", "pm"], interpreters: ["perl"] },
        [GLOBALS IMPLICIT_SELF], separators: &["::"], selves: &["$self", "$class", "__PACKAGE__"];
    "php" "lang-php" lang_php::LANGUAGE_PHP, { extensions: ["php", "phtml"], interpreters: ["php"] },
        [ARITY DOC_TYPES GLOBALS INNER_MODULES], separators: &["\\"], selves: &["$this", "self", "static"],
        parent: "parent", constructor: "__construct";
    "powershell" "lang-powershell" lang_powershell::language(), { extensions: ["ps1", "psm1"], interpreters: ["pwsh"] },
        [ANY_CASE SCRIPTS], selves: &["$this"];
    "prolog" "lang-prolog" lang_prolog::language(), { extensions: ["prolog"], claims: [("pl", mending::is_prolog)] },
        [CLAUSES GLOBALS OVERLOADS];
    "proto" "lang-proto" lang_proto::language(), { extensions: ["proto"] }, [GLOBALS OUTER_MODULES], separators: &["."];
    "r" "lang-r" lang_r::language(), { extensions: ["r"], interpreters: ["Rscript"] }, [GLOBALS], separators: &["::"];
    "rego" "lang-rego" lang_rego::language(), { extensions: ["rego"] }, [CLAUSES], separators: &["."];
    "rescript" "lang-rescript" lang_rescript::language(), { extensions: ["res"] }, [FILE_MODULES RELATIVE_IMPORTS],
        separators: &["."];
    "scala" "lang-scala" lang_scala::LANGUAGE, { extensions: ["scala", "sc"] },
        [GLOBALS IMPLICIT_SELF INNER_MODULES OVERLOADS RELATIVE_IMPORTS], separators: &["."], selves: &["this"],
        parent: "super", constructor: "apply";
    "scheme" "lang-scheme" lang_scheme::language(), { extensions: ["scm", "ss", "sld"] }, [SCRIPTS];
    "scss" "lang-scss" lang_scss::language(), { extensions: ["scss"] }, [SCRIPTS], index_file: "_index.scss";
    "shell" "lang-shell" lang_shell::LANGUAGE,
        { extensions: ["sh", "bash"], interpreters: ["sh", "bash", "dash", "ash", "ksh"] }, [SCRIPTS], mend: mending::shell;
    "solidity" "lang-solidity" lang_solidity::LANGUAGE, { extensions: ["sol"] }, [IMPLICIT_SELF OVERLOADS],
        separators: &["."], selves: &["this"], parent: "super", constructor: "constructor";
    "starlark" "lang-starlark" tree_sitter_python::LANGUAGE,
        { extensions: ["bzl", "star", "bazel"], file_names: ["BUILD", "BUCK", "WORKSPACE"] }, [], separators: &["."];
    "swift" "lang-swift" lang_swift::LANGUAGE, { extensions: ["swift"] }, [GLOBALS IMPLICIT_SELF LABELS],
        separators: &["."], selves: &["self", "Self"], parent: "super", constructor: "init",
        mend: mending::swift;
    "thrift" "lang-thrift" lang_thrift::language(), { extensions: ["thrift"] }, [], separators: &["."];
    "vb" "lang-vb" lang_vb::language(), { extensions: ["vb"] }, [ANY_CASE GLOBALS IMPLICIT_SELF OUTER_MODULES],
        separators: &["."], selves: &["Me"], parent: "MyBase";
    "vhdl" "lang-vhdl" lang_vhdl::language(), { extensions: ["vhd", "vhdl"] }, [ANY_CASE GLOBALS IMPLICIT_SELF],
        separators: &["."];
    "vim" "lang-vim" lang_vim::language(), { extensions: ["vim"] }, [SCRIPTS];
    "wit" "lang-wit" lang_wit::language(), { extensions: ["wit"] }, [], separators: &["."];
    "zig" "lang-zig" lang_zig::LANGUAGE, { extensions: ["zig"] }, [IMPLICIT_SELF], separators: &["."];
};
