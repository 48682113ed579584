//! Drops the work whose results nothing reads, in one pass from the last operator to the first.

use rustc_hash::FxHashSet;

use super::Effort;
use crate::cypher::{
    plan::{CHANCE, Expr, Op, Slot, Source, Wants},
    run::Fold,
};

/// Adds what `ops` read to `live`, which holds what is read after them. `ignores_repeats` says that it makes no
/// difference there how often a row comes.
pub fn prune(ops: &mut Vec<Op<'_>>, live: &mut FxHashSet<Slot>, mut ignores_repeats: bool, effort: Effort) {
    let is_optimised = effort == Effort::Optimised;
    for place in (0..ops.len()).rev() {
        let mut exprs: Vec<&Expr<'_>> = Vec::new();
        match &mut ops[place] {
            Op::Path(path) if is_optimised && !live.contains(&path.slot) => {
                ops.remove(place);
                continue;
            }
            Op::Path(path) => live.extend(path.edges.iter().chain([&path.start])),
            Op::Scan(scan) => {
                exprs.extend(&scan.filters);
                if let Source::Seek(_, values) = &scan.source {
                    exprs.push(values);
                }
            }
            Op::Expand(hop) => live.extend(hop.unlike.iter().chain([&hop.from, &hop.to])),
            Op::Walk(walk) => {
                walk.keeps_edges = !is_optimised || live.contains(&walk.hop.edge);
                // Whatever a trail reaches, the shortest path does, unless it has to be longer than one edge.
                if !walk.keeps_edges && ignores_repeats && walk.min <= 1 && !walk.wants.is_shortest() {
                    walk.wants = Wants::Ends;
                }
                live.extend(walk.hop.unlike.iter().chain([&walk.hop.from, &walk.hop.to]));
                exprs.extend(walk.edge_tests.iter().chain(&walk.node_tests).map(|(_, test)| test));
            }
            Op::Filter(expr) | Op::Let(_, expr) | Op::Unwind(_, expr) => exprs.push(expr),
            Op::Optional(inner, _) => prune(inner, live, ignores_repeats, effort),
            Op::Union(branches) => branches.iter_mut().for_each(|branch| prune(branch, live, ignores_repeats, effort)),
            Op::Group(group) => {
                ignores_repeats = (group.aggregates.iter())
                    .all(|aggregate| aggregate.is_distinct || matches!(aggregate.fold, Fold::Min | Fold::Max));
                exprs.extend(group.keys.iter().map(|(_, key)| key));
                exprs.extend(group.aggregates.iter().flat_map(|one| one.percentile.iter().chain([&one.argument])));
            }
            Op::Distinct(slots) => {
                ignores_repeats = true;
                live.extend(slots.iter());
            }
            Op::Sort(sort) => {
                sort.carried.retain(|slot| live.contains(slot));
                exprs.extend(sort.keys.iter().map(|(key, _)| key));
            }
            Op::Slice { .. } => ignores_repeats = false,
        }
        let reads = Vec::from_iter(exprs.into_iter().flat_map(Expr::reads));
        ignores_repeats &= !reads.contains(&CHANCE);
        live.extend(reads);
    }
}
