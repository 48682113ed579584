//! Makes C and C++ parseable with no compiler: keeps every `#if` arm that it can, and expands only the macros that
//! give code its shape. All other macros stay as they are written, and are linked like functions and constants.

mod conditionals;
mod directives;
mod macros;
mod masking;
mod words;

pub(super) use directives::{ANGLED, add_directives, scan};

use crate::{
    extract::{
        Prepared,
        lexer::{Dialect, Lexer, Token},
    },
    languages::{Language, Surroundings},
};

/// A name that is put in where the grammar needs one and the source has none.
pub(super) const PLACEHOLDER: &str = "$";

/// A text that needs no macros, such as the prelude.
pub(super) fn prepare_alone(text: &str) -> Prepared<'_> {
    let mut prepared = Prepared::from_tokens(text, Lexer::new(text, Dialect::C));
    prepared.language = Some(if cfg!(feature = "lang-cpp") { "cpp" } else { "c" });
    prepared
}

pub(super) fn prepare<'a>(text: &'a str, surroundings: Surroundings<'a, '_>) -> Prepared<'a> {
    let mut lexer = Lexer::new(text, Dialect::C);
    let mut tokens = Vec::with_capacity(text.len() / 5);
    tokens.extend(lexer.by_ref());
    let path = surroundings.project.path(surroundings.project.home);
    let is_cpp = match Language::of_path(path).map(|language| language.name) {
        Some("c") if path.ends_with(['h', 'H']) => {
            cfg!(feature = "lang-cpp") && (surroundings.mostly_cpp || looks_like_cpp(&tokens))
        }
        language => language == Some("cpp"),
    };
    let directives = conditionals::choose_arms(&mut tokens, Some(is_cpp));
    let masked = masking::mask(tokens, macros::Macros::new(surroundings), is_cpp);
    let mut prepared = Prepared::from_tokens(text, masked.tokens.into_iter());
    (prepared.comments, prepared.directives, prepared.language) =
        (lexer.comments, directives, Some(if is_cpp { "cpp" } else { "c" }));
    (prepared.expanded, prepared.macro_blocks, prepared.cut_short) =
        (masked.expanded, masked.macro_blocks, masked.cut_short);
    prepared
}

/// Whether a header has anything that only C++ allows, outside `#ifdef __cplusplus`.
fn looks_like_cpp(tokens: &[Token<'_>]) -> bool {
    let mut tokens = tokens.to_vec();
    conditionals::choose_arms(&mut tokens, Some(false));
    let (mut depth, mut struct_depth) = (0u32, None);
    tokens.windows(3).any(|run| {
        match [run[0].text, run[1].text, run[2].text] {
            ["struct", _, "{"] if struct_depth.is_none() => struct_depth = Some(depth + 1),
            ["{", ..] => depth += 1,
            ["}", ..] => {
                (struct_depth, depth) = (struct_depth.filter(|&inside| inside < depth), depth.saturating_sub(1))
            }
            ["class" | "namespace" | "struct", _, ":"]
            | ["class" | "namespace", _, "{"]
            | ["using", "namespace", _] => return true,
            ["template", "<", _] | [_, "public" | "private" | "protected", ":"] => return true,
            [_, "::", _] => return run[0].is_word() && run[2].is_word() && !run[1].spaced,
            // A function with a body inside a struct.
            [")", "{", _] | [")", "const", "{" | ";"] => return struct_depth == Some(depth),
            _ => {}
        }
        false
    })
}
