//! Runs a plan as a stream. Each operator drives those before it, and hands every row on at once.

#![expect(clippy::mutable_key_type, reason = "a value's lease and index take no part in its hash")]

mod aggregate;
mod eval;
mod functions;
mod matching;
mod operators;
mod search;
mod walk;

use std::cell::RefCell;

pub use aggregate::Fold;
pub use functions::{FUNCTIONS, Function, NEGATE, PLUS, SLICE};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::{
    budget::{Lease, Meter, Run, Stop},
    plan::{Expr, Op, Slot, Sort},
    store::Store,
    value::{VALUE_BYTES, Value},
};

pub type Row<'a> = [Value<'a>];
/// Takes the rows of an operator. It gives `Stop::Enough` when it wants no more.
pub type Sink<'s, 'a> = &'s mut dyn FnMut(&mut Row<'a>) -> Run;

/// What keeping a row costs beside its values.
const ROW_BYTES: usize = 48;

pub struct Machine<'a> {
    pub store: &'a dyn Store,
    pub meter: &'a Meter,
    regexes: RefCell<Vec<(String, Regex)>>,
    /// Its seed is fixed, so that the pages of one answer fit together.
    chance: RefCell<fastrand::Rng>,
}

/// Treats a reader's having had enough as success.
pub fn until_enough(outcome: Run) -> Run {
    if matches!(outcome, Err(Stop::Enough)) { Ok(()) } else { outcome }
}

impl<'a> Machine<'a> {
    pub fn new(store: &'a dyn Store, meter: &'a Meter) -> Self {
        Self { store, meter, regexes: RefCell::default(), chance: fastrand::Rng::with_seed(0).into() }
    }

    /// Gives `sink` each row that `ops` make of `row`.
    pub fn run(&self, ops: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let Some((op, input)) = ops.split_last() else { return sink(row) };
        match op {
            Op::Scan(scan) => self.scan(scan, input, row, sink),
            Op::Expand(hop) => self.expand(hop, input, row, sink),
            Op::Walk(walk) => self.walk(walk, input, row, sink),
            Op::Path(parts) => self.run(input, row, &mut |row| {
                row[parts.slot] = self.path(parts, row)?;
                sink(row)
            }),
            Op::Filter(condition) => self.run(input, row, &mut |row| match self.holds(condition, row)? {
                true => sink(row),
                false => Ok(()),
            }),
            Op::Let(slot, expr) => self.run(input, row, &mut |row| {
                row[*slot] = self.eval(expr, row)?;
                sink(row)
            }),
            Op::Unwind(slot, list) => self.run(input, row, &mut |row| self.unwind(*slot, list, row, sink)),
            Op::Optional(ops, slots) => self.run(input, row, &mut |row| {
                let mut is_matched = false;
                self.run(ops, row, &mut |row| {
                    is_matched = true;
                    sink(row)
                })?;
                if is_matched {
                    return Ok(());
                }
                row[slots.clone()].fill(Value::Null);
                sink(row)
            }),
            Op::Group(group) => self.group(group, input, row, sink),
            Op::Distinct(slots) => self.distinct(slots, input, row, sink),
            Op::Sort(sort) => self.sort(sort, input, row, sink),
            Op::Slice { skip, limit } => self.slice(*skip, *limit, input, row, sink),
            Op::Union(branches) => {
                self.run(input, row, &mut |row| branches.iter().try_for_each(|branch| self.run(branch, row, sink)))
            }
        }
    }

    fn unwind(&self, slot: Slot, list: &Expr<'a>, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let list = self.eval(list, row)?;
        let items =
            if matches!(list, Value::List(_) | Value::Null) { list.items() } else { std::slice::from_ref(&list) };
        items.iter().try_for_each(|item| {
            self.meter.spend(1)?;
            row[slot] = item.clone();
            sink(row)
        })
    }

    fn slice(&self, skip: usize, limit: usize, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        if limit == 0 {
            return Ok(());
        }
        let (mut seen, mut is_full) = (0, false);
        let outcome = self.run(input, row, &mut |row| {
            seen += 1;
            if seen > skip {
                sink(row)?;
                is_full = seen - skip == limit;
            }
            if is_full { Err(Stop::Enough) } else { Ok(()) }
        });
        // What follows may still have to sort or count, so only its own "enough" is passed on.
        if is_full { Ok(()) } else { outcome }
    }

    fn distinct(&self, slots: &[Slot], input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let (mut seen, mut key, mut lease) = (FxHashSet::<Box<Row<'a>>>::default(), Vec::new(), self.meter.lease());
        self.run(input, row, &mut |row| {
            key.clear();
            key.extend(slots.iter().map(|&slot| row[slot].clone()));
            self.meter.spend(weight(&key))?;
            if seen.contains(&key[..]) {
                return Ok(());
            }
            seen.insert(keep(&key, &mut lease)?);
            sink(row)
        })
    }

    fn sort(&self, sort: &Sort<'a>, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let order = |left: &Row<'a>, right: &Row<'a>| {
            let mut orderings = sort.keys.iter().zip(left.iter().zip(right)).map(|((_, descends), (left, right))| {
                if *descends { right.order(left, self.store) } else { left.order(right, self.store) }
            });
            orderings.find(|ordering| ordering.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        };
        let settle = |rows: &mut Vec<Box<Row<'a>>>| {
            let reading: usize = rows.iter().map(|row| weight(&row[..sort.keys.len()])).sum();
            self.meter.spend(reading.saturating_mul(rows.len().max(1).ilog2() as usize))?;
            rows.sort_by(|left, right| order(left, right));
            rows.truncate(sort.keep);
            Run::Ok(())
        };
        // With a limit, the rows are cut to the best whenever they have doubled, and the last of those bars the worse.
        // Unlike a heap, that keeps equal rows in the order in which they came.
        let (mut rows, mut has_bar) = (Vec::<Box<Row<'a>>>::new(), false);
        let (mut next, mut lease) = (Vec::new(), self.meter.lease());
        self.run(input, row, &mut |row| {
            next.clear();
            for (key, _) in &sort.keys {
                next.push(self.eval(key, row)?);
            }
            self.meter.spend(weight(&next))?;
            if has_bar && order(&next, &rows[sort.keep - 1]).is_ge() {
                return Ok(());
            }
            next.extend(sort.carried.iter().map(|&slot| row[slot].clone()));
            lease.cover((rows.len() + 1) * (ROW_BYTES + next.len() * VALUE_BYTES))?;
            rows.push(next[..].into());
            if rows.len() / 2 >= sort.keep {
                settle(&mut rows)?;
                has_bar = true;
            }
            Ok(())
        })?;
        settle(&mut rows)?;
        rows.into_iter().try_for_each(|kept| {
            self.meter.spend(1)?;
            sort.carried
                .iter()
                .zip(kept.into_iter().skip(sort.keys.len()))
                .for_each(|(&slot, value)| row[slot] = value);
            sink(row)
        })
    }
}

/// How many steps it takes to hash or compare these.
fn weight(values: &Row<'_>) -> usize {
    values.iter().map(|value| 1 + value.weight()).sum()
}

fn keep<'a>(values: &Row<'a>, lease: &mut Lease<'_>) -> Run<Box<Row<'a>>> {
    lease.grow(ROW_BYTES + values.len() * VALUE_BYTES)?;
    Ok(values.into())
}
