//! The shortest paths between two sets of nodes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Direction, Node, Relation, Step, Walk};

/// What [`PathSearch::run`] looks for.
#[derive(Clone, Copy)]
pub struct PathSearch<'a, 'g> {
    /// Where a path may start. It passes through no other of these.
    pub sources: &'a [Node<'g>],
    /// Where it ends. A node that is also a source is reached only by a cycle.
    pub targets: &'a [Node<'g>],
    /// The edges that it may follow. Dispatch is always crossed.
    pub relations: &'a [Relation],
    /// How many paths are wanted.
    pub count: usize,
    /// By how many steps a path may be longer than the shortest.
    pub slack: u32,
    /// How many steps may be looked at, in each of the two directions.
    pub budget: usize,
    /// Asked at every step. The search is cut as soon as it holds.
    pub stop: &'a dyn Fn() -> bool,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathsEnd {
    /// There are no other paths.
    Complete,
    /// There are more paths than were wanted.
    More,
    /// Any other path has more than this many steps.
    Longer(u32),
    /// The budget ran out, or the search was stopped.
    Cut,
}

impl<'g> PathSearch<'_, 'g> {
    /// Paths that repeat no node, shortest first. `allowed` sees each step as its user, what is used, and the relation.
    pub fn run(&self, allowed: impl Fn(Node<'g>, Node<'g>, Relation) -> bool) -> (Vec<Vec<Step<'g>>>, PathsEnd) {
        // Distances to the targets keep the depth-first search on paths that can arrive in time.
        let mut distances = Walk::new(self.targets, Direction::Incoming, self.budget);
        let sources: FxHashSet<_> = self.sources.iter().copied().collect();
        let mut moves: FxHashMap<Node<'g>, Vec<Step<'g>>> = FxHashMap::default();
        let (mut paths, mut budget) = (Vec::<Vec<Step<'g>>>::new(), self.budget);
        let mut length = 0;
        loop {
            length += 1;
            distances.advance_until(self.relations, |step| allowed(step.to, step.from, step.edge.relation), self.stop);
            if distances.was_cut() {
                return (paths, PathsEnd::Cut);
            }
            let mut may_be_longer = false;
            for &source in self.sources {
                // `tried[i]` counts the moves tried from the node that `path[..i]` ends at.
                let (mut path, mut tried) = (Vec::<Step<'g>>::new(), vec![0]);
                while let Some(next) = tried.last_mut() {
                    let here = path.last().map_or(source, |step| step.to);
                    let options = moves.entry(here).or_insert_with(|| self.moves_from(here, &allowed));
                    let Some(&step) = options.get(*next) else {
                        tried.pop();
                        path.pop();
                        continue;
                    };
                    *next += 1;
                    let Some(left) = budget.checked_sub(1).filter(|_| !(self.stop)()) else {
                        return (paths, PathsEnd::Cut);
                    };
                    budget = left;
                    let taken = path.len() as u32 + 1;
                    match distances.depth_of(step.to) {
                        Some(0) if taken < length => {}
                        Some(0) if paths.len() == self.count => return (paths, PathsEnd::More),
                        Some(0) => paths.push(path.iter().copied().chain([step]).collect()),
                        _ if sources.contains(&step.to) || path.iter().any(|earlier| earlier.to == step.to) => {}
                        Some(distance) if taken + distance <= length => {
                            path.push(step);
                            tried.push(0);
                        }
                        Some(_) => may_be_longer = true,
                        None => may_be_longer |= !distances.is_finished(),
                    }
                }
            }
            if !may_be_longer {
                return (paths, PathsEnd::Complete);
            }
            if paths.first().is_some_and(|shortest| length >= (shortest.len() as u32).saturating_add(self.slack)) {
                return (paths, PathsEnd::Longer(length));
            }
        }
    }

    /// One step to each node that `node` uses: the first call, and a direct one where there is one.
    fn moves_from(&self, node: Node<'g>, allowed: impl Fn(Node<'g>, Node<'g>, Relation) -> bool) -> Vec<Step<'g>> {
        let mut steps = node.steps(Direction::Outgoing, self.relations);
        steps.retain(|step| allowed(step.from, step.to, step.edge.relation));
        steps.sort_unstable();
        steps.dedup_by_key(|step| step.to);
        steps
    }
}
