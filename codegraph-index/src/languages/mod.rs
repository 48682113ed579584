//! The table of languages. Each has an extractor, a policy and a prelude, shared within its family.

#[cfg(feature = "lang-c")]
mod c;
#[cfg(feature = "lang-csharp")]
mod csharp;
#[cfg(feature = "lang-go")]
mod go;
#[cfg(feature = "lang-java")]
mod java;
#[cfg(feature = "lang-kotlin")]
mod kotlin;
mod naming;
#[cfg(feature = "lang-python")]
mod python;
#[cfg(feature = "lang-ruby")]
mod ruby;
#[cfg(feature = "lang-rust")]
mod rust;
#[cfg(feature = "lang-typescript")]
mod script;

use std::sync::OnceLock;

use bumpalo::Bump;
pub(crate) use naming::{SHEBANG_BYTES, may_be_script};

use crate::{
    extract::{Prepared, TooHard},
    facts::Facts,
    inputs::FactsKey,
    link::Policy,
    project::{ExportIndex, ExportRow, Family, Lookups, Prelude, SourceFile, Spelled, extension, file_name},
};

const FAMILIES: [Family; 9] = [
    Family::C,
    Family::CSharp,
    Family::Go,
    Family::Java,
    Family::Kotlin,
    Family::Python,
    Family::Ruby,
    Family::Rust,
    Family::Script,
];

/// A language, and how its files are known.
#[derive(Debug)]
pub struct Language {
    /// What a graph calls it.
    pub name: &'static str,
    /// The Cargo feature that brings its grammar.
    pub feature: &'static str,
    /// Whether this build has its grammar.
    pub is_compiled: bool,
    /// Without their dots. Case does not matter.
    pub extensions: &'static [&'static str],
    /// Whole names of files. One that ends in `*` takes any ending.
    pub file_names: &'static [&'static str],
    /// The programs, without their versions, that a `#!` line may name.
    pub interpreters: &'static [&'static str],
    /// Extensions of other languages, each with a test of whether a file is in this one instead.
    claims: &'static [(&'static str, Claim)],
    pub(crate) family: Family,
}

type Claim = fn(&str) -> bool;

/// A row of the table: a language's name, feature and family, and then the lists by which its files are known.
macro_rules! language {
    ($name:literal, $feature:literal, $family:ident $(, $list:ident: $items:expr)+) => {
        Language {
            name: $name,
            feature: $feature,
            is_compiled: cfg!(feature = $feature),
            family: Family::$family,
            $($list: &$items,)+
            ..Language::BLANK
        }
    };
}

pub(crate) mod outline;

/// A file that says how a family's modules map to files. It has facts, but no nodes.
pub(crate) struct Manifest {
    /// Tells it by its file name.
    pub is_named: fn(&str) -> bool,
    pub extract: fn(&str) -> Facts,
    /// For a family that resolves imports outside [`Lookups`]: whether a manifest may lead to the file at a path by
    /// other words than its own name.
    pub may_lead_to: Option<fn(&Facts, &str) -> bool>,
}

/// The file in which a build system lists each C or C++ source file with its flags.
pub(crate) const COMPILATION_DATABASE: &str = "compile_commands.json";

const LANGUAGES: &[Language] = &[
    language!("c", "lang-c", C, extensions: ["c", "h"]),
    language!("cpp", "lang-cpp", C,
        extensions: ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc", "tpp"]),
    language!("csharp", "lang-csharp", CSharp, extensions: ["cs"]),
    language!("go", "lang-go", Go, extensions: ["go"]),
    language!("java", "lang-java", Java, extensions: ["java"]),
    language!("kotlin", "lang-kotlin", Kotlin, extensions: ["kt", "kts"]),
    language!("python", "lang-python", Python, extensions: ["py", "pyi", "pyw"], interpreters: ["python", "pypy"]),
    language!("ruby", "lang-ruby", Ruby, extensions: ["rb", "rake", "gemspec", "ru"],
        file_names: ["Rakefile", "Gemfile", "Guardfile", "Podfile", "Vagrantfile"], interpreters: ["ruby", "jruby"]),
    language!("rust", "lang-rust", Rust, extensions: ["rs"]),
    language!("javascript", "lang-typescript", Script, extensions: ["js", "jsx", "mjs", "cjs"], interpreters: ["node"]),
    language!("typescript", "lang-typescript", Script,
        extensions: ["ts", "tsx", "mts", "cts"], interpreters: ["bun", "deno", "ts-node", "tsx"]),
    language!("svelte", "lang-typescript", Script, extensions: ["svelte"]),
    language!("vue", "lang-typescript", Script, extensions: ["vue"]),
];

/// All the code of one family.
pub(crate) struct FrontEnd {
    /// Makes the text to parse from a file on its own, given its text and its name's extension.
    pub prepare: for<'s> fn(&'s str, &str) -> Prepared<'s>,
    pub preprocessor: Option<Preprocessor>,
    pub manifest: Option<Manifest>,
    pub extract: fn(&Prepared<'_>) -> Result<Facts, TooHard>,
    pub policy: &'static dyn Policy,
    /// Declarations, in the language itself, that say what its library does to types.
    pub prelude: &'static str,
}

/// For a family whose text depends on other files, and so cannot be prepared before all have been scanned.
pub(crate) struct Preprocessor {
    /// Finds, without parsing, the facts that `prepare` needs of a file.
    pub scan: fn(&str) -> Facts,
    pub prepare: for<'a> fn(&'a str, Surroundings<'a, '_>) -> Prepared<'a>,
}

/// What a preprocessor knows beside a file's text.
pub(crate) struct Surroundings<'a, 's> {
    pub project: Lookups<'a>,
    pub arena: &'a Bump,
    /// Receives each word that would be expanded if it were a macro.
    pub spelled: &'s mut Spelled,
    /// From [`is_mostly_cpp`].
    pub mostly_cpp: bool,
}

impl Family {
    /// The family of a source file or manifest, as far as its name tells.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::of_file(path, Language::of_path(path))
    }

    /// The family of a file that is in `language`, or else is a manifest.
    pub fn of_file(path: &str, language: Option<&Language>) -> Option<Self> {
        language.map(|language| language.family).or_else(|| Self::of_manifest(path).map(|(family, _)| family))
    }

    pub fn of_manifest(path: &str) -> Option<(Self, &'static Manifest)> {
        let manifests = FAMILIES.iter().filter_map(|&family| Some((family, family.front_end()?.manifest.as_ref()?)));
        manifests.into_iter().find(|(_, manifest)| (manifest.is_named)(file_name(path)))
    }

    pub fn front_end(self) -> Option<&'static FrontEnd> {
        match self {
            #[cfg(feature = "lang-c")]
            Self::C => Some(&c::FRONT_END),
            #[cfg(feature = "lang-csharp")]
            Self::CSharp => Some(&csharp::FRONT_END),
            #[cfg(feature = "lang-go")]
            Self::Go => Some(&go::FRONT_END),
            #[cfg(feature = "lang-java")]
            Self::Java => Some(&java::FRONT_END),
            #[cfg(feature = "lang-kotlin")]
            Self::Kotlin => Some(&kotlin::FRONT_END),
            #[cfg(feature = "lang-python")]
            Self::Python => Some(&python::FRONT_END),
            #[cfg(feature = "lang-ruby")]
            Self::Ruby => Some(&ruby::FRONT_END),
            #[cfg(feature = "lang-rust")]
            Self::Rust => Some(&rust::FRONT_END),
            #[cfg(feature = "lang-typescript")]
            Self::Script => Some(&script::FRONT_END),
            _ => None,
        }
    }
}

impl Language {
    const BLANK: Self = Self {
        name: "",
        feature: "",
        is_compiled: false,
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        claims: &[],
        family: Family::C,
    };

    /// Every language, compiled in or not: the resolved tier, then the outline tier.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        LANGUAGES.iter().chain(outline::OUTLINES.iter().map(|outline| &outline.language))
    }

    /// The language with this [`Self::name`].
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|language| language.name == name)
    }

    /// Whether its calls are found by scope and name alone, and so are all inferred.
    pub fn is_outline(&self) -> bool {
        self.family == Family::Outline
    }

    /// Whether its calls, and whether its imports, become edges.
    pub fn has_calls_and_imports(&self) -> (bool, bool) {
        outline::Outline::of(self).map_or((true, true), outline::Outline::has_calls_and_imports)
    }

    /// The extensions that it shares with another language. A file's text tells which it is in.
    pub fn shared_extensions(&self) -> impl Iterator<Item = &'static str> {
        self.claims.iter().map(|claim| claim.0)
    }

    /// The language with this [`Facts::language`].
    pub(crate) fn of_code(code: u8) -> &'static Self {
        Self::all().nth(code.into()).unwrap_or(&LANGUAGES[0])
    }

    pub(crate) fn code_of(name: &str) -> u8 {
        Self::all().position(|language| language.name == name).unwrap_or_default() as u8
    }
}

/// A file of a project, whose facts are at hand or else in the cache under `key`. A manifest has no `language`.
pub(crate) fn source_file<'p>(
    path: &'p str,
    language: Option<&Language>,
    key: FactsKey,
    facts: Option<&Facts>,
) -> Option<SourceFile<'p>> {
    Some(SourceFile::new(path, Family::of_file(path, language)?, language.is_none(), key, facts))
}

/// Whether the file at `path` can affect a graph. Discovery lists these, and scripts.
pub(crate) fn is_input(path: &str) -> bool {
    Family::of_path(path).is_some()
}

/// Whether a C or C++ file is one that is compiled, not included.
pub(crate) fn is_translation_unit(path: &str) -> bool {
    extension(path).is_some_and(|extension| extension.starts_with(['c', 'C']))
}

/// Whether `.h` files that could be either are C++: they are if most of the project's other such files are.
pub(crate) fn is_mostly_cpp<'p>(paths: impl Iterator<Item = &'p str>) -> bool {
    let lean = |path| match Language::of_path(path)?.name {
        "cpp" => Some(1),
        "c" => is_translation_unit(path).then_some(-1),
        _ => None,
    };
    paths.filter_map(lean).sum::<i64>() > 0
}

/// The prelude of the family with this number, extracted once in a process.
pub(crate) fn prelude(family: usize) -> &'static Prelude {
    static PRELUDES: [OnceLock<Prelude>; FAMILIES.len()] = [const { OnceLock::new() }; FAMILIES.len()];
    let family = FAMILIES[family % FAMILIES.len()];
    PRELUDES[family as usize].get_or_init(|| {
        let facts = family.front_end().and_then(|front| (front.extract)(&(front.prepare)(front.prelude, "")).ok());
        let facts = facts.unwrap_or_default();
        let exports = ExportIndex::small(facts.exports().map(|export| ExportRow::new(family, export, 0)).collect());
        Prelude { facts, exports }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn preludes_parse() {
        for family in super::FAMILIES.into_iter().filter(|family| family.front_end().is_some()) {
            let facts = &super::prelude(family as usize).facts;
            assert!(facts.decls().len() > 1, "{family:?}");
            assert_eq!(facts.broken_line, 0, "{family:?}");
        }
    }
}
