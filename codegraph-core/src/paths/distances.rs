//! How far nodes are from the targets of a search, learnt from both ends. A hub is thus left after one step.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Direction, Node, PathSearch, Relation, Step, Walk};

pub(crate) struct Distances<'s, 'g, Allowed> {
    search: PathSearch<'s, 'g>,
    allowed: Allowed,
    from_targets: Walk<'g>,
    /// The nodes that the sources lead to, and the farthest of them, whose moves are not yet in `users`.
    reached: FxHashSet<Node<'g>>,
    frontier: Vec<Node<'g>>,
    users: FxHashMap<Node<'g>, Vec<Node<'g>>>,
    /// The distances that `users` add to those of `from_targets`.
    near_sources: FxHashMap<Node<'g>, u32>,
    moves: FxHashMap<Node<'g>, Vec<Step<'g>>>,
    budget: usize,
}

impl<'s, 'g, Allowed: Fn(Node<'g>, Node<'g>, Relation) -> bool> Distances<'s, 'g, Allowed> {
    pub fn new(search: PathSearch<'s, 'g>, allowed: Allowed) -> Self {
        Self {
            search,
            allowed,
            from_targets: Walk::new(search.targets, Direction::Incoming, search.budget),
            reached: search.sources.iter().copied().collect(),
            frontier: search.sources.to_vec(),
            users: FxHashMap::default(),
            near_sources: FxHashMap::default(),
            moves: FxHashMap::default(),
            budget: search.budget,
        }
    }

    /// Goes one step further from the narrower end, unless it is cut. After `n` calls, every node on a path of `n`
    /// steps or fewer has its exact distance, and none has too small a one.
    pub fn extend(&mut self) -> Option<()> {
        if self.is_complete() {
            return Some(());
        }
        if self.frontier.len() <= self.from_targets.breadth() {
            self.advance_from_sources()?;
        } else {
            let allowed = |step: &Step<'g>| (self.allowed)(step.to, step.from, step.edge.relation);
            self.from_targets.advance_until(self.search.relations, allowed, self.search.stop);
        }
        self.join_ends();
        (!self.from_targets.was_cut()).then_some(())
    }

    /// Whether a node with no distance leads to no target at all.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty() || self.from_targets.is_finished()
    }

    pub fn of(&self, node: Node<'g>) -> Option<u32> {
        self.from_targets.depth_of(node).or_else(|| self.near_sources.get(&node).copied())
    }

    /// One step to each node that `node` uses: the first call, and a direct one where there is one.
    pub fn moves_from(&mut self, node: Node<'g>) -> &[Step<'g>] {
        self.moves.entry(node).or_insert_with(|| {
            let mut steps = node.steps(Direction::Outgoing, self.search.relations);
            steps.retain(|step| (self.allowed)(step.from, step.to, step.edge.relation));
            steps.sort_unstable();
            steps.dedup_by_key(|step| step.to);
            steps
        })
    }

    fn advance_from_sources(&mut self) -> Option<()> {
        for user in std::mem::take(&mut self.frontier) {
            let ends = Vec::from_iter(self.moves_from(user).iter().map(|step| step.to));
            self.budget = self.budget.checked_sub(ends.len() + 1).filter(|_| !(self.search.stop)())?;
            for used in ends {
                self.users.entry(used).or_default().push(user);
                // A path ends at the first target.
                let leads_on = self.reached.insert(used) && self.from_targets.depth_of(used) != Some(0);
                self.frontier.extend(leads_on.then_some(used));
            }
        }
        Some(())
    }

    /// A node that the walk from the targets lacks is farther than all that it has, so only its last level counts.
    fn join_ends(&mut self) {
        let farthest = self.from_targets.depth();
        let met = self.users.keys().filter(|&&node| self.from_targets.depth_of(node) == Some(farthest));
        let mut queue = VecDeque::from_iter(met.map(|&node| (node, farthest)));
        self.near_sources.clear();
        while let Some((node, distance)) = queue.pop_front() {
            for &user in self.users.get(&node).into_iter().flatten() {
                if self.of(user).is_none() {
                    self.near_sources.insert(user, distance + 1);
                    queue.push_back((user, distance + 1));
                }
            }
        }
    }
}
