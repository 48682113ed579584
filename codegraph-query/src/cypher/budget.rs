//! What a query may spend, and how it ends early.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use crate::{Control, Error};

/// How many steps pass between two looks at the clock and at the caller.
const STEPS_BETWEEN_CHECKS: u64 = 4096;
const ADVICE: &str = "narrow the pattern, bound `*` as in `*1..3`, or add DISTINCT or LIMIT";

/// What one query may spend before it is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// How many nodes, edges, rows and list items it may look at.
    pub steps: u64,
    /// How long it may run. The steps usually end first, and they do so alike on every machine.
    pub time: Duration,
    /// How many bytes its values, groups and sorted rows may hold at once.
    pub memory: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 100_000_000, time: Duration::from_secs(10), memory: 256 << 20 }
    }
}

/// Why work ends before its input does.
#[derive(Debug)]
pub enum Stop {
    /// Whoever reads the rows needs no more.
    Enough,
    Failed(Box<Error>),
}

pub type Run<T = ()> = Result<T, Stop>;

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Failed(error) => *error,
            Stop::Enough => Self::Invalid("the query ended early".into()),
        }
    }
}

#[cold]
pub fn refuse<T>(reason: impl ToString) -> Run<T> {
    Err(Stop::Failed(Box::new(Error::Invalid(reason.to_string()))))
}

/// Counts a query's work against its budget.
pub struct Meter {
    budget: Budget,
    control: Control,
    start: Instant,
    steps: Cell<u64>,
    next_check: Cell<u64>,
    held: Cell<usize>,
}

impl Meter {
    pub fn new(budget: Budget, control: Control) -> Self {
        Self { budget, control, start: Instant::now(), steps: 0.into(), next_check: 0.into(), held: 0.into() }
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Run {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
        if self.steps.get() < self.next_check.get() { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&self) -> Run {
        let Budget { steps, time, .. } = self.budget;
        self.next_check.set(self.steps.get().saturating_add(STEPS_BETWEEN_CHECKS).min(steps));
        self.control.check().map_err(|cancelled| Stop::Failed(Box::new(cancelled.into())))?;
        if self.steps.get() > steps {
            refuse(format_args!("the query is past its budget of {steps} steps; {ADVICE}"))
        } else if self.start.elapsed() >= time {
            refuse(format_args!("the query is past its time budget of {time:?}; {ADVICE}"))
        } else {
            Ok(())
        }
    }

    /// Fails unless `bytes` more would be within the budget.
    #[inline]
    pub fn afford(&self, bytes: usize) -> Run {
        match self.held.get().saturating_add(bytes) <= self.budget.memory {
            true => Ok(()),
            false => refuse(format_args!(
                "the query is past its memory budget of {} MiB; build, collect or sort less",
                self.budget.memory >> 20
            )),
        }
    }

    pub fn lease(&self) -> Lease<'_> {
        Lease { meter: self, bytes: 0 }
    }
}

/// Memory that counts against the budget until this is dropped.
pub struct Lease<'a> {
    pub meter: &'a Meter,
    bytes: usize,
}

impl Lease<'_> {
    #[inline]
    pub fn grow(&mut self, bytes: usize) -> Run {
        self.meter.afford(bytes)?;
        self.meter.held.set(self.meter.held.get() + bytes);
        self.bytes += bytes;
        Ok(())
    }

    /// Holds at least `bytes` from now on.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Run {
        self.grow(bytes.saturating_sub(self.bytes))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.meter.held.set(self.meter.held.get() - self.bytes);
    }
}
