//! Spells a query so that the parser reads it as it is meant.
//!
//! The parser tells a pattern from an expression by looking back for the last keyword or `|`, and it takes keywords
//! for names only in some places. Each rule here steers a common, valid form around that.

use open_cypher::{Keyword, Span, Token, TokenKind as Kind};

/// The text that the parser gets.
#[derive(Default)]
pub struct Respelt {
    pub text: String,
    /// Where each piece of it starts, and what that stands for in the query.
    pieces: Vec<(usize, Span)>,
}

impl Respelt {
    /// The part of the query that a part of this text stands for.
    pub fn origin(&self, span: Span) -> Span {
        let before = |end: usize| self.pieces[..self.pieces.partition_point(|piece| piece.0 < end)].last();
        let start = before(span.start + 1).map_or(0, |&(at, from)| (from.start + (span.start - at)).min(from.end));
        Span::new(start, before(span.end).map_or(0, |(_, from)| from.end).max(start))
    }

    fn push(&mut self, text: &str, from: Span) {
        // Only what touches in the query may touch here.
        if from.is_empty() || self.pieces.last().is_some_and(|(_, last)| last.is_empty() || last.end < from.start) {
            self.text.push(' ');
        }
        self.pieces.push((self.text.len(), from));
        self.text.push_str(text);
    }
}

/// Respells `query`, or gives the place of a `WHERE` inside a node pattern, for which there is no way around.
pub fn respell(query: &str, tokens: &[Token]) -> Result<Respelt, Span> {
    let (words, mut out) = (Words::new(query, tokens), Respelt::default());
    // For each open bracket: its kind, and whether the clause in it is a `MATCH`.
    let (mut frames, mut at) = (vec![(Kind::Invalid, false)], 0);
    while let Some(&Token { span, .. }) = tokens.get(at) {
        let (kind, text, level) = (words.kind(at), &query[span.range()], frames.len() - 1);
        let (bracket, is_matching) = frames[level];
        let quoted = || format!("`{text}`");
        match kind {
            Kind::LeftParen => frames.push((kind, is_matching)),
            Kind::LeftBracket | Kind::LeftBrace => frames.push((kind, false)),
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace if level > 0 => _ = frames.pop(),
            Kind::Keyword(Keyword::Match) => frames[level].1 = true,
            Kind::Keyword(Keyword::Where) if is_matching && bracket == Kind::LeftParen => return Err(span),
            Kind::Keyword(Keyword::Where | Keyword::With | Keyword::Return | Keyword::Unwind) => {
                frames[level].1 = false
            }
            _ => {}
        }
        if let Some(last) = words.label_choice(at) {
            // `(n:A|B)` gets one quoted label, which is split again after parsing.
            let names = (at..=last).filter(|&at| words.is_word(at)).map(|at| &query[tokens[at].span.range()]);
            out.push(&format!("`{}`", Vec::from_iter(names).join("|")), span.cover(tokens[last].span));
            at = last;
        } else if let Some(last) = words.label_test(at, bracket).filter(|_| level > 0) {
            out.push("(", Span::empty(span.start));
            tokens[at..=last].iter().for_each(|token| out.push(&query[token.span.range()], token.span));
            out.push(")", Span::empty(tokens[last].span.end));
            at = last;
        } else if words.opens_bare_pattern(at) {
            out.push(text, span);
            out.push("MATCH", Span::empty(span.end));
            frames[level + 1].1 = true;
        } else {
            match kind {
                Kind::EscapedIdentifier if kind != tokens[at].kind => out.push(&quoted(), span),
                Kind::Keyword(Keyword::ShortestPath | Keyword::AllShortestPaths) if !is_matching => {
                    out.push(&quoted(), span)
                }
                Kind::LeftArrow if words.kind(at + 1).is_literal() => out.push("< -", span),
                _ => out.push(text, span),
            }
        }
        at += 1;
    }
    Ok(out)
}

/// The kinds of a query's tokens, in which a keyword that is used as a name counts as a quoted name.
struct Words(Vec<Kind>);

impl Words {
    fn new(query: &str, tokens: &[Token]) -> Self {
        use Kind::*;
        let mut words = Self(tokens.iter().map(|token| token.kind).collect());
        let text = |at: usize| &query[tokens[at].span.range()];
        let keywords =
            (0..tokens.len()).filter(|&at| matches!(tokens[at].kind, Keyword(_)) && !tokens[at].kind.is_literal());
        let declares = |&at: &usize| {
            matches!(
                (words.before(at, 1), words.kind(at + 1)),
                (Keyword(self::Keyword::As), _)
                    | (LeftParen | LeftBracket, Colon | RightParen | RightBracket | Star | Keyword(self::Keyword::In))
                    | (LeftBrace | Comma, Colon)
                    | (Keyword(self::Keyword::Match), Equal)
            )
        };
        let declared = Vec::from_iter(keywords.clone().filter(declares).map(text));
        for at in keywords {
            let is_called = words.kind(at + 1) == LeftParen || words.opens_subquery(at + 1);
            if !is_called && (words.before(at, 1) == Dot || (declared.contains(&text(at)) && !words.follows_value(at)))
            {
                words.0[at] = EscapedIdentifier;
            }
        }
        words
    }

    fn kind(&self, at: usize) -> Kind {
        self.0.get(at).copied().unwrap_or(Kind::Invalid)
    }

    fn before(&self, at: usize, steps: usize) -> Kind {
        self.kind(at.wrapping_sub(steps))
    }

    fn is_word(&self, at: usize) -> bool {
        matches!(self.kind(at), Kind::Identifier | Kind::Keyword(_))
    }

    fn is_name(&self, at: usize) -> bool {
        self.is_word(at) || self.kind(at) == Kind::EscapedIdentifier
    }

    /// Whether a value ends before `at`, so that a word there is no variable.
    fn follows_value(&self, at: usize) -> bool {
        use Keyword::*;
        match self.before(at, 1) {
            Kind::Identifier | Kind::EscapedIdentifier | Kind::Parameter | Kind::Invalid => true,
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => true,
            Kind::Keyword(End | Asc | Ascending | Desc | Descending | Order | Optional | Starts | Ends | Union) => true,
            Kind::Star => matches!(self.before(at, 2), Kind::Keyword(With | Return | Distinct)),
            other => other.is_literal(),
        }
    }

    fn opens_subquery(&self, at: usize) -> bool {
        self.kind(at) == Kind::LeftBrace
            && matches!(self.before(at, 1), Kind::Keyword(Keyword::Exists | Keyword::Count | Keyword::Collect))
    }

    /// Whether `at` is the brace of a subquery that is only a pattern.
    fn opens_bare_pattern(&self, at: usize) -> bool {
        self.opens_subquery(at) && (self.kind(at + 1) == Kind::LeftParen || self.kind(at + 2) == Kind::Equal)
    }

    /// If a node's labels `A|B` start at `at`, where they end.
    fn label_choice(&self, at: usize) -> Option<usize> {
        let is_in_node = self.before(at, 2) == Kind::LeftParen
            || (self.before(at, 3) == Kind::LeftParen && self.is_name(at.wrapping_sub(2)));
        let mut last = Some(at).filter(|_| is_in_node && self.before(at, 1) == Kind::Colon && self.is_word(at))?;
        while self.kind(last + 1) == Kind::Pipe {
            last =
                Some(last + 2 + usize::from(self.kind(last + 2) == Kind::Colon)).filter(|&next| self.is_word(next))?;
        }
        (last > at && matches!(self.kind(last + 1), Kind::RightParen | Kind::LeftBrace)).then_some(last)
    }

    /// If a condition `n:Label` starts at `at`, where it ends. In a list, the last `|` starts the projection.
    fn label_test(&self, at: usize, bracket: Kind) -> Option<usize> {
        let is_condition = matches!(self.before(at, 1), Kind::Keyword(_)) && self.kind(at + 1) == Kind::Colon;
        let mut last = Some(at).filter(|_| is_condition && self.kind(at) == Kind::Identifier)?;
        let continues = |last: usize| match self.kind(last + 1) {
            Kind::Pipe => bracket != Kind::LeftBracket || self.has_pipe_from(last + 2),
            other => matches!(other, Kind::Colon | Kind::Ampersand),
        };
        while continues(last) {
            last = Some(last + 2).filter(|&next| self.is_name(next))?;
        }
        Some(last)
    }

    /// Whether a `|` follows before the bracket that is open at `at` closes.
    fn has_pipe_from(&self, at: usize) -> bool {
        let depths = self.0.iter().skip(at).scan(0usize, |depth, &kind| {
            *depth = match kind {
                Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => *depth + 1,
                Kind::RightParen | Kind::RightBracket | Kind::RightBrace => depth.checked_sub(1)?,
                _ => *depth,
            };
            Some((*depth, kind))
        });
        depths.into_iter().any(|found| found == (0, Kind::Pipe))
    }
}
