//! The languages that cgraph knows, and what each gets.

use std::fmt;

use codegraph_index::languages::Language;
use serde::Serialize;

use crate::text::put;

/// Every language that cgraph knows, whether or not this build has its grammar.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LanguageList {
    /// The resolved tier and then the outline tier, each by name.
    pub result: Vec<ListedLanguage>,
    /// How many there are.
    pub total: usize,
    /// Always false.
    pub truncated: bool,
}

/// One language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedLanguage {
    /// What a graph calls it.
    pub name: &'static str,
    /// `resolved` (scopes, imports, types and overloads) or `outline` (every edge but `DEFINES` is inferred).
    pub tier: &'static str,
    /// Which of `definitions`, `imports` and `calls` its files give.
    pub gets: Vec<&'static str>,
    /// How its files are known: `*.extension`, a whole name, or `#!interpreter`.
    pub files: Vec<String>,
    /// The feature of `codegraph-index` that brings its grammar.
    pub feature: &'static str,
    /// Whether this build has it. If not, its files are reported as skipped.
    pub is_compiled: bool,
}

impl LanguageList {
    /// The languages of this build.
    pub fn all() -> Self {
        let mut languages = Vec::from_iter(Language::all());
        languages.sort_by_key(|language| (language.is_outline(), language.name));
        Self { total: languages.len(), result: languages.into_iter().map(Into::into).collect(), truncated: false }
    }
}

impl From<&Language> for ListedLanguage {
    fn from(language: &Language) -> Self {
        let (calls, imports) = language.has_calls_and_imports();
        let gets = [(true, "definitions"), (imports, "imports"), (calls, "calls")];
        let extensions = language.extensions.iter().copied().chain(language.shared_extensions());
        let files = (extensions.map(|extension| format!("*.{extension}")))
            .chain(language.file_names.iter().map(|&name| name.into()))
            .chain(language.interpreters.iter().map(|program| format!("#!{program}")));
        Self {
            name: language.name,
            tier: if language.is_outline() { "outline" } else { "resolved" },
            gets: gets.into_iter().filter_map(|(has, what)| has.then_some(what)).collect(),
            files: files.collect(),
            feature: language.feature,
            is_compiled: language.is_compiled,
        }
    }
}

impl fmt::Display for LanguageList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for tier in self.result.chunk_by(|a, b| a.tier == b.tier) {
            let how = match tier[0].tier {
                "outline" => "calls by scope or unique name, all inferred",
                _ => "calls by scopes, imports, types and overloads",
            };
            put!(f, "{} {}: {how}", tier.len(), tier[0].tier)?;
            for language in tier {
                let gets = if language.is_compiled { language.gets.join(", ") } else { "not in this build".into() };
                put!(f, "  {:<11} {gets:<28} {}", language.name, language.files.join(" "))?;
            }
        }
        Ok(())
    }
}
