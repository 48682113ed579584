//! Finds the definition that a macro's name has in one file, and substitutes its arguments.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{super::includes, directives::Definition};
use crate::{
    extract::lexer::{Dialect, Lexer, Token, TokenKind},
    facts::{Flags, Name, Shelf},
    languages::{Surroundings, is_translation_unit},
    project::Decls,
};

/// Tokens this many expansions deep are not expanded again, which also ends recursion.
pub(super) const MAX_DEPTH: u8 = 16;
const MAX_PASTINGS: usize = 100_000;
const MAX_PASTING_DEPTH: u8 = 32;

pub(super) struct Macro<'a> {
    pub definition: Definition<'a>,
    flags: Flags,
    /// The line after which it holds; zero if it comes from another file.
    from_line: u32,
}

impl Macro<'_> {
    pub fn is_shaping(&self) -> bool {
        self.flags.contains(Flags::SHAPING)
    }
}

pub(super) struct Macros<'a, 's> {
    surroundings: Surroundings<'a, 's>,
    /// By the hash of their name, and then by line.
    known: FxHashMap<u64, Box<[Rc<Macro<'a>>]>>,
    /// How many more arguments may be expanded in advance.
    pastings_left: usize,
    pasting_depth: u8,
}

impl<'a, 's> Macros<'a, 's> {
    pub fn new(surroundings: Surroundings<'a, 's>) -> Self {
        Self {
            surroundings,
            known: FxHashMap::with_capacity_and_hasher(512, Default::default()),
            pastings_left: MAX_PASTINGS,
            pasting_depth: 0,
        }
    }

    /// The macro that `word` names on `line`, if it is one that may have to be expanded.
    #[inline]
    pub fn get(&mut self, word: &str, line: u32) -> Option<Rc<Macro<'a>>> {
        let name = Name::new(word);
        let candidates = self.known.entry(name.hash).or_insert_with(|| find(&mut self.surroundings, name));
        candidates[..candidates.partition_point(|it| it.from_line < line)].last().cloned()
    }

    /// Whether code that uses `found` does not parse as written, perhaps because of a macro that it starts with.
    pub fn is_shaping(&mut self, found: &Rc<Macro<'a>>, line: u32) -> bool {
        let mut next = Some(found.clone());
        for _ in 0..MAX_DEPTH {
            let Some(current) = next else { break };
            if current.is_shaping() {
                return true;
            }
            let Some(first) = current.definition.body.first() else {
                return found.definition.parameters.is_none() || current.definition.name.text.starts_with("__");
            };
            next = self.get(first.text, line);
        }
        false
    }

    /// The body of `found` with `arguments` in place of its parameters, as if written where `at` stands.
    pub fn substitute(&mut self, found: &Macro<'a>, arguments: &[Token<'a>], at: Token<'a>) -> Vec<Token<'a>> {
        let (definition, arena) = (&found.definition, self.surroundings.arena);
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let arguments = split(arguments, if definition.is_variadic { parameters.len() } else { usize::MAX });
        let has_pasting = definition.body.iter().any(|token| token.text == "##");
        let pasted = Vec::from_iter(arguments.iter().map(|&it| has_pasting.then(|| self.pasted_word(it))?));
        let (mut out, mut pastes, mut quotes) = (Vec::<Token<'a>>::new(), false, false);
        for token in &definition.body {
            let depth = if token.text == definition.name.text { MAX_DEPTH } else { at.depth + 1 };
            let own = [Token { line: at.line, depth, ..*token }];
            let argument = parameters.iter().position(|&name| name == token.text).map(|at| match pasted.get(at) {
                Some(Some(word)) => std::slice::from_ref(word),
                _ => arguments.get(at).copied().unwrap_or_default(),
            });
            let quoted = [Token { text: "\"\"", kind: TokenKind::Quoted, ..own[0] }];
            let mut piece = match token.text {
                "##" | "#" => {
                    (pastes, quotes) = (pastes || token.text == "##", token.text == "#");
                    continue;
                }
                _ if quotes => &quoted,
                _ => argument.unwrap_or(&own),
            };
            let start = out.len();
            match (out.last_mut().filter(|_| pastes), piece.first()) {
                (Some(comma), None) if comma.text == "," => _ = out.pop(),
                (Some(left), Some(right))
                    if [left.kind, right.kind]
                        .iter()
                        .all(|kind| matches!(kind, TokenKind::Word | TokenKind::Number)) =>
                {
                    (left.text, piece) = (arena.alloc_str(&[left.text, right.text].concat()), &piece[1..]);
                }
                _ => {}
            }
            out.extend(piece.iter().map(|token| Token { depth: token.depth.max(at.depth + 1), ..*token }));
            if let Some(first) = out.get_mut(start) {
                first.spaced = token.spaced || first.kind != TokenKind::Punctuation || argument.is_some();
            }
            (pastes, quotes) = (false, false);
        }
        out
    }

    /// The one word that `argument` stands for, if it is made by pasting. An argument is expanded before it is handed
    /// on, which is how `PASTE(PASTE(a, b), __LINE__)` works.
    fn pasted_word(&mut self, argument: &[Token<'a>]) -> Option<Token<'a>> {
        match argument {
            [only] if matches!(only.text, "__LINE__" | "__COUNTER__") => {
                Some(Token { text: "0", kind: TokenKind::Number, ..*only })
            }
            [only] => Some(*only),
            [name, open, inner @ .., close]
                if (open.text, close.text) == ("(", ")") && self.pasting_depth < MAX_PASTING_DEPTH =>
            {
                // Only a macro that hands its arguments to one other, or pastes them, can give one word.
                let is_short =
                    |it: &Rc<Macro<'a>>| it.definition.parameters.is_some() && it.definition.body.len() <= 64;
                self.pastings_left = self.pastings_left.checked_sub(1)?;
                let found = self.get(name.text, name.line).filter(is_short)?;
                self.pasting_depth += 1;
                let replacement = self.substitute(&found, inner, Token { depth: 0, ..*name });
                let word = self.pasted_word(&replacement);
                self.pasting_depth -= 1;
                word.map(|word| Token { depth: name.depth, ..word })
            }
            _ => None,
        }
    }
}

/// Splits a macro's arguments at their commas, into `most` at most.
pub(super) fn split<'t, 'a>(tokens: &'t [Token<'a>], most: usize) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let is_separator = |token: &Token<'a>| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0 && token.text == ","
    };
    tokens.splitn(most.max(1), is_separator).collect()
}

/// The file's own definitions of `name` hold from their lines on. Before them holds the last one of the nearest
/// header that it includes; failing that, of any header, if that only decorates, as a forced include's would.
fn find<'a>(surroundings: &mut Surroundings<'a, '_>, name: Name<'_>) -> Box<[Rc<Macro<'a>>]> {
    surroundings.spelled.insert(name);
    let project = &mut surroundings.project;
    let all = project.exported(Shelf::Expandable, name);
    if all.is_empty() || super::words::is_keyword(name.text()) {
        return Box::default();
    }
    let home = project.home;
    let (own, others): (Decls, Decls) = all.into_iter().partition(|decl| decl.file == home);
    let mut outer: Decls =
        others.iter().copied().filter(|decl| project.is_included(decl.file, includes::resolve)).collect();
    if outer.is_empty()
        && (name.text().starts_with("__") || super::words::looks_like_macro(name.text()) && name.text().contains('_'))
    {
        outer = others.into_iter().filter(|decl| !is_translation_unit(project.path(decl.file))).collect();
    }
    if outer.len() > 1 && outer.iter().any(|&decl| !project.decl(decl).is(Flags::PRIVATE)) {
        outer.retain(|&mut decl| !project.decl(decl).is(Flags::PRIVATE));
    }
    project.keep_nearest(&mut outer, home);
    let chosen = outer.iter().copied().take_while(|decl| decl.file == outer[0].file).last();
    let read = |decl| {
        let row = project.decl(decl);
        let text = project.facts(decl.file).text(row).signature;
        let definition = Definition::parse(Lexer::new(text, Dialect::Directive).skip(2))?;
        Some(Rc::new(Macro {
            definition,
            flags: row.flags,
            from_line: if decl.file == home { row.start_line } else { 0 },
        }))
    };
    chosen.into_iter().chain(own).filter_map(read).collect()
}
