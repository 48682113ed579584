//! From text to a syntax tree that only reads, within limits that keep the parser quick and the stack shallow.

mod respell;

use std::fmt::Display;

use open_cypher::{
    Diagnostic, LexOutcome, Span, Token, TokenKind,
    ast::{self, ClauseKind, visit},
};
use respell::{Respelt, respell};

use super::budget::{Run, refuse};
use crate::text::{excerpt, optional};

const MAX_BYTES: usize = 32_768;
/// The parser's tree is walked and dropped by recursion, and can be as deep as it has tokens.
const MAX_TOKENS: usize = 2_000;
pub const MAX_NESTING: usize = 64;
/// How many tokens the parser may have to read, with all its retries. See [`Source::check_nesting`].
const MAX_PARSER_WORK: usize = 200_000;

/// The first words of what the parser does not know, and whether that would write.
const FOREIGN: &[(&[&str], bool)] = &[
    (&["CREATE"], true),
    (&["MERGE"], true),
    (&["DELETE"], true),
    (&["SET"], true),
    (&["REMOVE"], true),
    (&["FOREACH"], true),
    (&["INSERT"], true),
    (&["DROP"], true),
    (&["LOAD", "CSV"], false),
    (&["CALL", "{"], false),
    (&["CALL", "("], false),
    (&["EXPLAIN"], false),
    (&["PROFILE"], false),
    (&["USE"], false),
    (&["USING"], false),
    (&["SHOW"], false),
    (&["SELECT"], false),
    (&["GROUP", "BY"], false),
    (&["HAVING"], false),
    (&["NULLS"], false),
    (&["NOT", "IN"], false),
    (&["LIKE"], false),
    (&["IS", "::"], false),
];

/// A query's text, with its tokens but for spaces and comments. Its public methods take the spans of the parser's tree.
pub struct Source<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    respelt: Respelt,
}

impl<'t> Source<'t> {
    pub fn new(text: &'t str) -> Run<Self> {
        if text.len() > MAX_BYTES {
            return refuse(format_args!("the query is over {MAX_BYTES} bytes long; pass long values as parameters"));
        }
        let LexOutcome { mut tokens, diagnostics } = open_cypher::lex(text);
        tokens.retain(|token| !token.is_trivia());
        if tokens.len() > MAX_TOKENS {
            return refuse(format_args!("the query is over {MAX_TOKENS} tokens long; pass long lists as parameters"));
        }
        let mut source = Self { text, tokens, respelt: Respelt::default() };
        if let Some(Diagnostic { message, primary_span, .. }) = diagnostics.first() {
            let hint = if message.contains("escape sequence") { r"; a backslash is written `\\`" } else { "" };
            return source.refuse_written(*primary_span, format_args!("syntax error: {message}{hint}"));
        }
        source.check_nesting()?;
        source.respelt = respell(text, &source.tokens)
            .or_else(|span| source.refuse_written(span, "WHERE inside a node pattern is not supported"))?;
        Ok(source)
    }

    /// The parser reads a pattern inside an expression again for each reading that fails, and a comprehension again
    /// for each `|`. Those repeats multiply with nesting, so they are counted before it starts.
    fn check_nesting(&self) -> Run {
        use TokenKind::*;
        #[derive(Default)]
        struct Group {
            work: usize,
            pipes: usize,
            has_pattern: bool,
        }
        let close = |groups: &mut Vec<Group>| {
            let Group { work, pipes, has_pattern } = groups.pop().unwrap_or_default();
            let work = work.saturating_mul(if has_pattern { 2 + 2 * pipes } else { 1 });
            groups.last_mut().map(|outer| outer.work = outer.work.saturating_add(work)).map_or(work, |()| 0)
        };
        let mut groups = vec![Group::default()];
        let mut before = Invalid;
        for token in &self.tokens {
            match token.kind {
                LeftParen | LeftBracket | LeftBrace if groups.len() > MAX_NESTING => {
                    return self
                        .refuse_written(token.span, format_args!("the query is nested more than {MAX_NESTING} deep"));
                }
                LeftParen | LeftBracket | LeftBrace => groups.push(Group::default()),
                RightParen | RightBracket | RightBrace if groups.len() > 1 => _ = close(&mut groups),
                _ => {}
            }
            if let Some(group) = groups.last_mut() {
                group.work = group.work.saturating_add(1);
                group.pipes += usize::from(token.kind == Pipe);
                group.has_pattern |=
                    matches!((before, token.kind), (Minus | LeftArrow, Minus | RightArrow | LeftBracket));
            }
            before = token.kind;
        }
        let work: usize = (0..groups.len()).map(|_| close(&mut groups)).sum();
        if work > MAX_PARSER_WORK { refuse("the query's patterns are nested too deeply in each other") } else { Ok(()) }
    }

    /// The syntax tree, unless it writes or calls a procedure, which might.
    pub fn parse(&self) -> Run<ast::Query> {
        let program = match open_cypher::parse(&self.respelt.text) {
            Ok(parsed) => parsed.program,
            Err(errors) => return self.explain(errors.diagnostics()),
        };
        let mut effect = FirstEffect(None);
        visit::walk_program(&mut effect, &program);
        match effect.0 {
            Some(ast::Clause { kind: ClauseKind::Call(_), span }) => return self.unsupported(*span, "CALL"),
            Some(clause) => return self.refuse_change(self.respelt.origin(clause.span)),
            None => {}
        }
        match program.statements.into_iter().next().map(|statement| statement.kind) {
            Some(ast::StatementKind::Query(statement)) => Ok(statement.query),
            _ => refuse("the query is empty"),
        }
    }

    /// Names what the parser stopped at.
    fn explain<T>(&self, diagnostics: &[Diagnostic]) -> Run<T> {
        let Some(Diagnostic { message, primary_span, .. }) = diagnostics.first() else { return refuse("syntax error") };
        let span = self.respelt.origin(*primary_span);
        let at = self.tokens.partition_point(|token| token.span.end <= span.start);
        // A word that the parser does not know may pass for a name, and then it stops a little later.
        for start in (at.saturating_sub(2)..self.tokens.len().min(at + 1)).rev() {
            let (span, written) =
                (self.tokens[start].span, self.tokens[start..].iter().map(|token| self.written(token.span)));
            let is_name = start > 0 && matches!(self.tokens[start - 1].kind, TokenKind::Dot | TokenKind::Colon);
            let is_here =
                |words: &[&str]| written.clone().take(words.len()).map(str::to_uppercase).eq(words.iter().copied());
            match FOREIGN.iter().find(|(words, _)| !is_name && is_here(words)) {
                Some((_, true)) => return self.refuse_change(span),
                Some((words, _)) => {
                    return self.refuse_written(span, format!("`{}` is not supported", words.join(" ")));
                }
                None => {}
            }
        }
        let problem = match self.tokens.get(at) {
            Some(token) if token.kind == TokenKind::Semicolon => "only one statement can be run".into(),
            _ if message.contains("delimiter") => message.clone(),
            Some(token) => format!("unexpected `{}`", excerpt(self.written(token.span), "", 40)),
            None => "the query ends too early".into(),
        };
        let expected = message.split_once("; expected ").map(|(_, list)| list).filter(|list| list.len() < 80);
        self.refuse_written(span, format_args!("syntax error: {problem}{}", optional("; expected ", expected)))
    }

    fn refuse_change<T>(&self, clause: Span) -> Run<T> {
        let word = self.written(clause).split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_uppercase();
        self.refuse_written(clause, format_args!("the graph is read-only, and {word} would change it"))
    }

    fn refuse_written<T>(&self, span: Span, reason: impl Display) -> Run<T> {
        let before = &self.text[..self.text.floor_char_boundary(span.start)];
        let (line, last) = before.split('\n').enumerate().last().unwrap_or_default();
        refuse(format_args!("{reason} (line {}, column {})", line + 1, last.chars().count() + 1))
    }

    fn written(&self, span: Span) -> &'t str {
        span.text(self.text).unwrap_or_default()
    }

    pub fn refuse<T>(&self, span: Span, reason: impl Display) -> Run<T> {
        self.refuse_written(self.respelt.origin(span), reason)
    }

    pub fn unsupported<T>(&self, span: Span, what: impl Display) -> Run<T> {
        self.refuse(span, format_args!("{what} is not supported"))
    }

    /// The text of `span` as the query has it.
    pub fn slice(&self, span: Span) -> &'t str {
        self.written(self.respelt.origin(span))
    }

    /// The labels that `name` stands for: itself, or the choice that was quoted for the parser.
    pub fn choices<'n>(&self, name: &'n ast::Name) -> impl Iterator<Item = &'n str> + use<'n> {
        let is_choice = !self.slice(name.span).starts_with('`');
        name.kind.text.split(move |c| is_choice && c == '|')
    }

    /// The tokens of `span`, spelt so that two ways to write one expression give the same.
    pub fn words(&self, span: Span) -> Vec<String> {
        let span = self.respelt.origin(span);
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let tokens = self.tokens[first..].iter().zip(first + 1..).take_while(|(token, _)| token.span.end <= span.end);
        let word = |(token, next): (&Token, usize)| match self.tokens.get(next) {
            Some(next) if next.kind == TokenKind::LeftParen => self.written(token.span).to_lowercase(),
            _ => self.written(token.span).trim_matches('`').into(),
        };
        tokens.map(word).collect()
    }
}

/// Finds the first clause that is not known to only read.
struct FirstEffect<'q>(Option<&'q ast::Clause>);

impl<'q> visit::Visitor<'q> for FirstEffect<'q> {
    fn visit_clause(&mut self, clause: &'q ast::Clause) {
        match clause.kind {
            ClauseKind::Match(_) | ClauseKind::Unwind(_) | ClauseKind::With(_) | ClauseKind::Return(_) => {
                visit::walk_clause(self, clause);
            }
            _ => _ = self.0.get_or_insert(clause),
        }
    }
}
