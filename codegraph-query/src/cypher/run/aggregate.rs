//! Groups, and what is folded over each.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Machine, Row, Sink, keep, weight};
use crate::cypher::{
    budget::{Lease, Run, refuse},
    plan::{Aggregate, Expr, Group, Op, Operator},
    value::{Items, Types, VALUE_BYTES, Value},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Collect,
    Deviation,
    PopulationDeviation,
    ContinuousPercentile,
    DiscretePercentile,
}

impl Fold {
    pub const NAMES: [(&str, Self); 10] = [
        ("count", Self::Count),
        ("sum", Self::Sum),
        ("avg", Self::Average),
        ("min", Self::Min),
        ("max", Self::Max),
        ("collect", Self::Collect),
        ("stDev", Self::Deviation),
        ("stDevP", Self::PopulationDeviation),
        ("percentileCont", Self::ContinuousPercentile),
        ("percentileDisc", Self::DiscretePercentile),
    ];

    pub fn is_percentile(self) -> bool {
        matches!(self, Self::ContinuousPercentile | Self::DiscretePercentile)
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// What one aggregate has seen of one group.
#[derive(Default)]
struct Tally<'a> {
    count: i64,
    /// The sum, the least or greatest value, or the percentile that is asked for.
    value: Value<'a>,
    items: Option<Box<Items<'a>>>,
}

impl<'a> Machine<'a> {
    pub(super) fn group(&self, group: &Group<'a>, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let width = group.aggregates.len();
        let (mut keys, mut tallies) = (IndexSet::<Box<Row<'a>>, FxBuildHasher>::default(), Vec::new());
        let (mut key, mut last, mut lease) = (Vec::new(), 0, self.meter.lease());
        let mut seen = FxHashSet::default();
        // With nothing to group by, there is one group even of no rows.
        if group.keys.is_empty() {
            keys.insert(Box::default());
            tallies.resize_with(width, Tally::default);
        }
        self.run(input, row, &mut |row| {
            self.meter.spend(width)?;
            if !group.keys.is_empty() {
                key.clear();
                for (_, expr) in &group.keys {
                    key.push(self.eval(expr, row)?);
                }
                self.meter.spend(weight(&key))?;
                // The rows of a group tend to come together.
                if keys.get_index(last).is_none_or(|last| **last != *key) {
                    last = keys.get_index_of(&key[..]).unwrap_or(keys.len());
                }
                if last == keys.len() {
                    keys.insert(keep(&key, &mut lease)?);
                    lease.grow(width * size_of::<Tally<'_>>())?;
                    tallies.resize_with(keys.len() * width, Tally::default);
                }
            }
            for (aggregate, place) in group.aggregates.iter().zip(last * width..) {
                if let (Fold::Count, false, Some(value)) =
                    (aggregate.fold, aggregate.is_distinct, at_hand(&aggregate.argument, row))
                {
                    tallies[place].count += i64::from(!value.is_null());
                    continue;
                }
                let value = self.eval(&aggregate.argument, row)?;
                if !value.is_null() && (!aggregate.is_distinct || is_new(&mut seen, place, &value, &mut lease)?) {
                    self.tally(aggregate, &mut tallies[place], value, row)?;
                }
            }
            Ok(())
        })?;
        let mut tallies = tallies.into_iter();
        keys.into_iter().try_for_each(|key| {
            self.meter.spend(1)?;
            group.keys.iter().zip(key).for_each(|((slot, _), value)| row[*slot] = value);
            for (aggregate, tally) in group.aggregates.iter().zip(&mut tallies) {
                row[aggregate.slot] = self.conclude(aggregate.fold, tally)?;
            }
            sink(row)
        })
    }

    fn tally(&self, aggregate: &Aggregate<'a>, tally: &mut Tally<'a>, value: Value<'a>, row: &mut Row<'a>) -> Run {
        let fold = aggregate.fold;
        if !matches!(fold, Fold::Count | Fold::Min | Fold::Max | Fold::Collect) {
            value.expect(Types::NUMBER, fold.name())?;
        }
        if let Some(percentile) = &aggregate.percentile {
            tally.value = self.eval(percentile, row)?;
            if !tally.value.as_float().is_some_and(|share| (0.0..=1.0).contains(&share)) {
                return refuse(format_args!("the second argument of `{}` must be from 0 to 1", fold.name()));
            }
        }
        tally.count += 1;
        match fold {
            Fold::Count => {}
            Fold::Average => {
                tally.value = Value::Float([&tally.value, &value].into_iter().flat_map(Value::as_float).sum())
            }
            Fold::Sum | Fold::Min | Fold::Max if tally.count == 1 => tally.value = value,
            Fold::Sum => tally.value = self.combine(Operator::Add, &tally.value, &value)?,
            Fold::Min | Fold::Max => {
                self.meter.spend(value.weight())?;
                let ordering = value.order(&tally.value, self.store);
                if (fold == Fold::Min && ordering.is_lt()) || (fold == Fold::Max && ordering.is_gt()) {
                    tally.value = value;
                }
            }
            _ => match &mut tally.items {
                Some(items) => items.push(value)?,
                none => none.insert(Items::new(self.meter)?.into()).push(value)?,
            },
        }
        Ok(())
    }

    fn conclude(&self, fold: Fold, Tally { count, value, items }: Tally<'a>) -> Run<Value<'a>> {
        let list = || items.map_or_else(|| Value::list(self.meter, []), |items| Ok(items.finish()));
        Ok(match fold {
            Fold::Count => Value::Int(count),
            Fold::Sum if count == 0 => Value::Int(0),
            Fold::Sum | Fold::Min | Fold::Max => value,
            Fold::Average => value.as_float().map_or(Value::Null, |sum| Value::Float(sum / count as f64)),
            Fold::Collect => list()?,
            Fold::Deviation | Fold::PopulationDeviation => {
                let numbers = Vec::from_iter(list()?.items().iter().flat_map(Value::as_float));
                let mean = numbers.iter().sum::<f64>() / count as f64;
                let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
                let freedom = count - i64::from(fold == Fold::Deviation);
                Value::Float(if freedom > 0 { (squares / freedom as f64).sqrt() } else { 0.0 })
            }
            Fold::ContinuousPercentile | Fold::DiscretePercentile => {
                let Some(share) = value.as_float() else { return Ok(Value::Null) };
                let sorted = self.sorted(&list()?)?;
                if fold == Fold::DiscretePercentile {
                    return Ok(sorted[((share * count as f64).ceil() as usize).saturating_sub(1)].clone());
                }
                let place = share * (count - 1) as f64;
                let [low, high] = [place.floor(), place.ceil()].map(|at| sorted[at as usize].as_float().unwrap_or(0.0));
                Value::Float(low + (high - low) * place.fract())
            }
        })
    }

    pub(super) fn sorted(&self, list: &Value<'a>) -> Run<Vec<Value<'a>>> {
        self.meter.spend(list.weight().saturating_mul(list.items().len().max(1).ilog2() as usize))?;
        let mut items = list.items().to_vec();
        items.sort_by(|left, right| left.order(right, self.store));
        Ok(items)
    }
}

/// The value of `expr`, if that takes no work.
fn at_hand<'v, 'a>(expr: &'v Expr<'a>, row: &'v Row<'a>) -> Option<&'v Value<'a>> {
    match expr {
        Expr::Slot(slot) => Some(&row[*slot]),
        Expr::Const(value) => Some(value),
        _ => None,
    }
}

/// Whether the tally at `place` has not had `value` yet.
fn is_new<'a>(
    seen: &mut FxHashSet<(usize, Value<'a>)>,
    place: usize,
    value: &Value<'a>,
    lease: &mut Lease<'_>,
) -> Run<bool> {
    lease.meter.spend(1 + value.weight())?;
    let is_new = seen.insert((place, value.clone()));
    lease.grow(usize::from(is_new) * 2 * VALUE_BYTES)?;
    Ok(is_new)
}
