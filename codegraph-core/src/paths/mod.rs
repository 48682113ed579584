//! The shortest paths between two sets of nodes.

mod distances;

use distances::Distances;
use rustc_hash::FxHashSet;

use crate::{Node, Relation, Step};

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
        let mut distances = Distances::new(*self, allowed);
        let sources: FxHashSet<_> = self.sources.iter().copied().collect();
        let (mut paths, mut budget) = (Vec::<Vec<Step<'g>>>::new(), self.budget);
        let mut length = 0;
        loop {
            length += 1;
            if distances.extend().is_none() {
                return (paths, PathsEnd::Cut);
            }
            let mut may_be_longer = false;
            for &source in self.sources {
                // `tried[i]` counts the moves tried from the node that `path[..i]` ends at.
                let (mut path, mut tried) = (Vec::<Step<'g>>::new(), vec![0]);
                while let Some(next) = tried.last_mut() {
                    let here = path.last().map_or(source, |step| step.to);
                    let Some(&step) = distances.moves_from(here).get(*next) else {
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
                    match distances.of(step.to) {
                        Some(0) if taken < length => {}
                        Some(0) if paths.len() == self.count => return (paths, PathsEnd::More),
                        Some(0) => paths.push(path.iter().copied().chain([step]).collect()),
                        _ if sources.contains(&step.to) || path.iter().any(|earlier| earlier.to == step.to) => {}
                        Some(distance) if taken + distance <= length => {
                            path.push(step);
                            tried.push(0);
                        }
                        Some(_) => may_be_longer = true,
                        None => may_be_longer |= !distances.is_complete(),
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
}
