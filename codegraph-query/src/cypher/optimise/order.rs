//! Where a pattern starts, in which order its parts are joined, and when each condition is tested.

use super::{
    Effort, FEW_NODES,
    seek::{Seek, seeks},
};
use crate::cypher::{
    budget::Run,
    plan::{CHANCE, Expr, Gives, Hop, Index, Op, Operator, PathParts, Scan, Slot, Source, Unknown, Walk, Wants, Way},
    run::Machine,
    store::{Labels, NodeId, TextTest},
};

/// The parts of one `MATCH`, in no order yet.
#[derive(Default)]
pub struct Pattern<'a> {
    /// The nodes that are not bound before it.
    pub nodes: Vec<Slot>,
    /// Each an `Op::Expand` or an `Op::Walk`, from left to right.
    pub links: Vec<Op<'a>>,
    pub paths: Vec<PathParts>,
    pub conditions: Vec<Expr<'a>>,
}

struct Planner<'p, 'a> {
    machine: &'p Machine<'a>,
    effort: Effort,
    pattern: Pattern<'a>,
    /// The conditions that are not placed yet, each with the slots that it reads.
    conditions: Vec<(Expr<'a>, Vec<Slot>)>,
    unbound: Vec<Slot>,
    /// The nodes that constants narrow a slot down to.
    known: Vec<(Slot, Vec<NodeId>)>,
    /// The seeks whose values come from the row, each with the slots that it reads.
    seeks: Vec<(Seek<'a>, Vec<Slot>)>,
    ops: Vec<Op<'a>>,
}

/// The operators that match `pattern`. Names that it seeks in vain are added to `unknown`.
pub fn arrange<'a>(
    machine: &Machine<'a>,
    effort: Effort,
    mut pattern: Pattern<'a>,
    unknown: &mut Vec<Unknown>,
) -> Run<Vec<Op<'a>>> {
    let mut unbound = pattern.nodes.clone();
    unbound.extend(pattern.links.iter().filter_map(hop_of).map(|hop| hop.edge));
    unbound.extend(pattern.paths.iter().map(|path| path.slot).chain([CHANCE]));
    let conditions = std::mem::take(&mut pattern.conditions).into_iter().map(|condition| {
        let reads = condition.reads();
        (condition, reads)
    });
    let (conditions, known, seeks, ops) = (conditions.collect(), Vec::new(), Vec::new(), Vec::new());
    let mut planner = Planner { machine, effort, pattern, conditions, unbound, known, seeks, ops };
    planner.move_tests_into_walks();
    if effort == Effort::Optimised {
        // A subquery costs far more than a look at a property.
        planner.conditions.sort_by_key(|(condition, _)| match condition {
            Expr::Is(..) => 0,
            Expr::Subquery(_) => 2,
            Expr::Not(inner) if matches!(**inner, Expr::Subquery(_)) => 2,
            _ => 1,
        });
        planner.find_seeks(unknown)?;
    }
    while planner.advance() {}
    planner.ops.extend(planner.conditions.into_iter().map(|(condition, _)| Op::Filter(condition)));
    Ok(planner.ops)
}

fn hop_of<'o>(op: &'o Op<'_>) -> Option<&'o Hop> {
    match op {
        Op::Expand(hop) | Op::Walk(Walk { hop, .. }) => Some(hop),
        _ => None,
    }
}

fn is_shortest(op: &Op<'_>) -> bool {
    matches!(op, Op::Walk(walk) if walk.wants.is_shortest())
}

impl<'a> Planner<'_, 'a> {
    fn is_bound(&self, slot: Slot) -> bool {
        !self.unbound.contains(&slot)
    }

    /// Turns `all` and `none` over a walk's edges or nodes into tests of each step. For a shortest path that is part of
    /// the meaning: it is the shortest of those that pass.
    fn move_tests_into_walks(&mut self) {
        let Self { conditions, pattern, unbound, effort, .. } = self;
        conditions.retain(|(condition, _)| {
            let Expr::Each(each) = condition else { return true };
            let test = match each.gives {
                _ if each.body.reads().iter().any(|slot| unbound.contains(slot)) => return true,
                Gives::All => each.body.clone(),
                Gives::None => Expr::Not(each.body.clone().into()),
                _ => return true,
            };
            let (edges, is_of_nodes) = match &each.list {
                Expr::Slot(slot) => (std::slice::from_ref(slot), false),
                Expr::Call(function, arguments) if matches!(function.name, "nodes" | "relationships") => {
                    let is_meant = |path: &&PathParts| matches!(arguments[..], [Expr::Slot(slot)] if slot == path.slot);
                    (pattern.paths.iter().find(is_meant).map_or(&[][..], |path| &path.edges), function.name == "nodes")
                }
                _ => return true,
            };
            let mut moved = 0;
            for link in &mut pattern.links {
                if let Op::Walk(walk) = link
                    && edges.contains(&walk.hop.edge)
                    && (*effort == Effort::Optimised || walk.wants.is_shortest())
                {
                    if is_of_nodes { &mut walk.node_tests } else { &mut walk.edge_tests }
                        .push((each.slot, test.clone()));
                    moved += 1;
                }
            }
            moved == 0 || moved < edges.len()
        });
    }

    fn find_seeks(&mut self, unknown: &mut Vec<Unknown>) -> Run {
        let all = self.conditions.iter().flat_map(|(condition, _)| seeks(condition, self.machine.store));
        for seek in all.filter(|seek| self.pattern.nodes.contains(&seek.slot)) {
            let reads = seek.values.reads();
            let is_constant = match &seek.values {
                Expr::List(values) => values.iter().all(|value| matches!(value, Expr::Const(_))),
                values => matches!(values, Expr::Const(_)),
            };
            if !is_constant {
                self.seeks.push((seek, reads));
                continue;
            }
            let values = self.machine.eval(&seek.values, &mut [])?;
            let nodes = self.machine.seek(seek.index, &values)?;
            if let (Index::Text(key, TextTest::Equals), [value], []) = (seek.index, values.items(), &nodes[..]) {
                unknown.extend(value.as_str().map(|text| Unknown::Text(key, text.into())));
            }
            match self.known.iter_mut().find(|(slot, _)| *slot == seek.slot) {
                Some((_, fewest)) if nodes.len() < fewest.len() => *fewest = nodes,
                Some(_) => {}
                None => self.known.push((seek.slot, nodes)),
            }
        }
        Ok(())
    }

    /// Places what has become possible, then one more link or node. Says whether there was one.
    fn advance(&mut self) -> bool {
        let (unbound, ops) = (&mut self.unbound, &mut self.ops);
        self.pattern.paths.retain(|path| {
            let is_ready = path.edges.iter().chain([&path.start]).all(|slot| !unbound.contains(slot));
            if is_ready {
                unbound.retain(|&slot| slot != path.slot);
                ops.push(Op::Path(path.clone()));
            }
            !is_ready
        });
        if self.effort == Effort::Optimised {
            let ready = self.conditions.extract_if(.., |(_, reads)| reads.iter().all(|slot| !unbound.contains(slot)));
            ops.extend(ready.map(|(condition, _)| Op::Filter(condition)));
        }

        let reachable = self.pattern.links.iter().enumerate().filter_map(|(place, link)| {
            let hop = hop_of(link).filter(|hop| self.is_bound(hop.from) || self.is_bound(hop.to))?;
            let open_end = [hop.from, hop.to].into_iter().find(|&end| !self.is_bound(end));
            Some((matches!(link, Op::Walk(_)), open_end.map(|end| self.estimate(end)), place, open_end))
        });
        let next = match self.effort {
            Effort::Optimised => reachable.min(),
            Effort::Literal => reachable.min_by_key(|&(_, _, place, _)| place),
        };
        match next {
            Some((_, _, place, Some(end))) if self.is_worth_fixing(end, &self.pattern.links[place]) => self.scan(end),
            Some((_, _, place, _)) => self.follow(place),
            None => {
                let open = self.pattern.nodes.iter().copied().filter(|&node| !self.is_bound(node));
                let Some(start) = open.min_by_key(|&node| self.estimate(node)) else { return false };
                self.scan(start);
            }
        }
        true
    }

    /// Whether a long walk had better know its end before it starts.
    fn is_worth_fixing(&self, end: Slot, link: &Op<'a>) -> bool {
        matches!(link, Op::Walk(walk) if walk.max > 2)
            && self.best_seek(end).is_some_and(|(count, _)| count <= FEW_NODES)
    }

    /// How many nodes the best usable seek for `slot` gives, and its place in `seeks` unless they are `known`.
    fn best_seek(&self, slot: Slot) -> Option<(usize, Option<usize>)> {
        let known = self.known.iter().filter(|(other, _)| *other == slot).map(|(_, nodes)| (nodes.len(), None));
        let usable = (self.seeks.iter().enumerate())
            .filter(|(_, (seek, reads))| seek.slot == slot && reads.iter().all(|&read| self.is_bound(read)));
        known.chain(usable.map(|(place, (seek, _))| (seek.guess(), Some(place)))).min()
    }

    /// Whether a condition reads `slot` and nothing else.
    fn is_own(reads: &[Slot], slot: Slot) -> bool {
        !reads.is_empty() && reads.iter().all(|&read| read == slot)
    }

    fn own_conditions(&self, slot: Slot) -> impl Iterator<Item = &Expr<'a>> {
        let own = self.conditions.iter().filter(move |(_, reads)| Self::is_own(reads, slot));
        own.map(|(condition, _)| condition).filter(|_| self.effort == Effort::Optimised)
    }

    fn labels(&self, slot: Slot) -> Labels {
        Labels::All(self.own_conditions(slot).filter_map(label_test).cloned().collect())
    }

    /// About how many nodes can be in `slot`.
    fn estimate(&self, slot: Slot) -> usize {
        if let Some((count, _)) = self.best_seek(slot) {
            return count;
        }
        let narrowing = |condition: &Expr<'_>| match condition {
            Expr::Is(..) => 1,
            Expr::Binary(Operator::Text(_) | Operator::Matches, _) => 30,
            Expr::Binary(Operator::Equal | Operator::In, _) => 5,
            _ => 2,
        };
        let labelled = self.machine.store.estimate(&self.labels(slot));
        // A scan reads every node, so even the narrowest is worse than a seek that gives a few.
        FEW_NODES + self.own_conditions(slot).fold(labelled, |count, condition| count / narrowing(condition))
    }

    fn scan(&mut self, slot: Slot) {
        let known = || self.known.iter().filter(|(other, _)| *other == slot).flat_map(|(_, nodes)| nodes).copied();
        let source = match self.best_seek(slot) {
            Some((_, Some(place))) => Source::Seek(self.seeks[place].0.index, self.seeks[place].0.values.clone()),
            Some((_, None)) => Source::Known(known().collect()),
            None => Source::Labelled(self.labels(slot)),
        };
        let is_optimised = self.effort == Effort::Optimised;
        let own = self.conditions.extract_if(.., |(_, reads)| is_optimised && Self::is_own(reads, slot));
        let is_implied = |filter: &Expr<'_>| matches!(source, Source::Labelled(_)) && label_test(filter).is_some();
        let filters = own.map(|(condition, _)| condition).filter(|filter| !is_implied(filter)).collect();
        self.unbound.retain(|&other| other != slot);
        self.ops.push(Op::Scan(Scan { slot, source, filters }));
    }

    fn follow(&mut self, place: usize) {
        let mut link = self.pattern.links.remove(place);
        // A shortest path is found on its own, whatever edges the rest of the pattern takes.
        let rivals = self.ops.iter().filter(|op| !is_shortest(op) && !is_shortest(&link)).filter_map(hop_of);
        let relations = hop_of(&link).map_or(0, |hop| hop.relations);
        let unlike = rivals.filter(|rival| rival.relations & relations != 0).map(|rival| rival.edge).collect();
        let (Op::Expand(hop) | Op::Walk(Walk { hop, .. })) = &mut link else { return };
        let is_closed = self.is_bound(hop.from) && self.is_bound(hop.to);
        let is_optimised = self.effort == Effort::Optimised;
        // Between two bound nodes, go the way of the edges: few nodes use thousands, but many are used so often.
        let is_backward = !self.is_bound(hop.from) || (is_closed && hop.way == Way::In && is_optimised);
        if is_backward {
            (hop.from, hop.to, hop.way) = (hop.to, hop.from, hop.way.reversed());
        }
        (hop.is_closed, hop.unlike) = (is_closed, unlike);
        self.unbound.retain(|&slot| slot != hop.to && slot != hop.edge);
        if let Op::Walk(walk) = &mut link {
            walk.is_backward = is_backward;
            if is_closed && is_optimised && walk.wants == Wants::Trails && walk.max > 2 {
                walk.wants = Wants::GuidedTrails;
            }
        }
        self.ops.push(link);
    }
}

/// The labels that a condition asks of a variable.
fn label_test<'e>(condition: &'e Expr<'_>) -> Option<&'e Labels> {
    match condition {
        Expr::Is(subject, labels, _) if matches!(**subject, Expr::Slot(_)) => Some(labels),
        _ => None,
    }
}
