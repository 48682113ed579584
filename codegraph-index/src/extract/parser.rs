//! Runs tree-sitter within limits. They count work and not time, so that a file is skipped on every run or on none.

use std::{
    cell::{Cell, RefCell},
    ops::ControlFlow,
};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::guards::{self, Guarded};

/// A file whose parse took more work than its size warrants.
#[derive(Debug, thiserror::Error)]
#[error("parsing it took too much work; it is probably not source code")]
pub(crate) struct TooHard;

/// tree-sitter reports every 100 steps.
const STEPS_PER_REPORT: usize = 100;
/// The parser is handed this much of the text at a time, so that reading it again and again is counted.
const CHUNK_BYTES: usize = 256;

/// What any text may cost, and what each of its bytes adds.
struct Allowance(usize, usize);

// For each byte, real code has taken up to 3.5 steps and 140 bytes of allocation. Most is read twice, but Perl's
// scanner goes back to the start of the line again and again.
const STEPS: Allowance = Allowance(100_000, 12);
const BYTES_READ: Allowance = Allowance(8 << 20, 128);
const BYTES_ALLOCATED: Allowance = Allowance(8 << 20, 500);
const MAX_BYTES_ALLOCATED: usize = 3 << 30;

impl Allowance {
    fn of(&self, text: &[u8]) -> usize {
        self.0.saturating_add(self.1.saturating_mul(text.len()))
    }
}

/// Answers tree-sitter's reports of progress on `text`, and stops it once it has taken the steps that the size allows.
pub(crate) fn budget(text: &[u8]) -> impl FnMut() -> ControlFlow<()> {
    let mut reports_left = STEPS.of(text) / STEPS_PER_REPORT;
    move || {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub(crate) fn parse(grammar: &Guarded, text: &[u8]) -> Result<Tree, TooHard> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    let (mut spend, unread) = (budget(text), Cell::new(BYTES_READ.of(text)));
    let most_allocated = BYTES_ALLOCATED.of(text).min(MAX_BYTES_ALLOCATED);
    let is_spent = || unread.get() == 0 || guards::is_overgrown() || guards::allocated() > most_allocated;
    let mut progress = |_: &ParseState| if is_spent() { ControlFlow::Break(()) } else { spend() };
    let mut read = |offset: usize, _| {
        let rest = text.get(offset..).unwrap_or_default();
        let chunk = &rest[..rest.len().min(CHUNK_BYTES)];
        unread.set(unread.get().saturating_sub(chunk.len()));
        chunk
    };
    let parsed = PARSER.with_borrow_mut(|parser| {
        parser.set_language(&grammar.language).ok()?;
        grammar.enter();
        let parsed =
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)));
        // A parse that was given up keeps its stack, to be resumed.
        parser.reset();
        parsed
    });
    parsed.filter(|_| !guards::is_overgrown()).ok_or(TooHard)
}
