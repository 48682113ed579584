//! Steps along edges and across dynamic dispatch, and the breadth-first walk over them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Direction, Edge, Label, Node, Relation};

/// One move from a node to something that it uses, or that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step<'g> {
    /// Where the move ends.
    pub to: Node<'g>,
    /// The method that the source names, when the move reaches or leaves one that overrides it.
    pub via: Option<Node<'g>>,
    /// Where the move starts.
    pub from: Node<'g>,
    /// The edge that is written in the source.
    pub edge: Edge<'g>,
}

impl<'g> Node<'g> {
    /// The methods that this one overrides (`Outgoing`) or that override it (`Incoming`), at any distance, in order.
    pub fn overrides(self, direction: Direction) -> Vec<Node<'g>> {
        // A constructor is never chosen at run time.
        if !matches!(self.label(), Label::Method | Label::Function) {
            return Vec::new();
        }
        self.closure(Relation::Overrides, direction)
    }

    /// All that is declared inside this node, at any depth, in order.
    pub fn members(self) -> Vec<Node<'g>> {
        match self.label() {
            // A method's body may stand in another file than its class, so DEFINES would leave the file.
            Label::File => self.file().nodes().skip(1).collect(),
            _ => self.closure(Relation::Defines, Direction::Outgoing),
        }
    }

    /// The moves along this node's own edges, in order.
    pub fn direct_steps(self, direction: Direction, relations: &[Relation]) -> Vec<Step<'g>> {
        let mut edges: Vec<_> = self.edges_unordered(direction).filter(|e| relations.contains(&e.relation)).collect();
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.source, edge.target, edge.relation, edge.line));
        edges.into_iter().map(|edge| Step { to: edge.far_end(direction), via: None, from: self, edge }).collect()
    }

    /// The direct moves, then those that dispatch adds: to the users of what this method overrides (`Incoming`), or
    /// to the overrides of what it uses (`Outgoing`).
    pub fn steps(self, direction: Direction, relations: &[Relation]) -> Vec<Step<'g>> {
        self.steps_through(direction, relations, |_| true)
    }

    /// Like [`Self::steps`], but crosses dispatch only at the declared methods that are `wanted`.
    fn steps_through(
        self,
        direction: Direction,
        relations: &[Relation],
        mut wanted: impl FnMut(Node<'g>) -> bool,
    ) -> Vec<Step<'g>> {
        let is_use = |step: &&Step<'g>| matches!(step.edge.relation, Relation::Calls | Relation::References);
        let mut steps = self.direct_steps(direction, relations);
        let mut dispatched = Vec::new();
        match direction {
            Direction::Incoming => {
                for declared in self.overrides(Direction::Outgoing).into_iter().filter(|&node| wanted(node)) {
                    let uses = declared.direct_steps(direction, relations);
                    dispatched.extend(uses.iter().filter(is_use).map(|&s| Step {
                        via: Some(declared),
                        from: self,
                        ..s
                    }));
                }
            }
            Direction::Outgoing => {
                for uses in steps.chunk_by(|a, b| a.to == b.to).filter(|uses| wanted(uses[0].to)) {
                    for to in uses[0].to.overrides(Direction::Incoming) {
                        dispatched.extend(uses.iter().filter(is_use).map(|&s| Step { to, via: Some(s.to), ..s }));
                    }
                }
            }
        }
        steps.append(&mut dispatched);
        steps
    }

    fn closure(self, relation: Relation, direction: Direction) -> Vec<Node<'g>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let (mut next, mut done) = (Some(self), 0);
        while let Some(node) = next {
            let ends = node.edges_unordered(direction).filter(|e| e.relation == relation).map(|e| e.far_end(direction));
            found.extend(ends.filter(|&end| end != self && seen.insert(end)));
            next = found.get(done).copied();
            done += 1;
        }
        found.sort_unstable();
        found
    }
}

/// A breadth-first walk that crosses dispatch, one level at a time.
///
/// It visits nodes in the same order on every equal graph, so even a walk that was cut gives the same result.
pub struct Walk<'g> {
    direction: Direction,
    depths: FxHashMap<Node<'g>, u32>,
    frontier: Vec<Node<'g>>,
    /// Declared methods whose dispatch has nothing more to add.
    crossed: FxHashSet<Node<'g>>,
    depth: u32,
    budget: usize,
    cut: bool,
}

impl<'g> Walk<'g> {
    /// A walk from `starts` that stops once it has looked at `budget` steps.
    pub fn new(starts: &[Node<'g>], direction: Direction, budget: usize) -> Self {
        let depths = starts.iter().map(|&node| (node, 0)).collect();
        Self {
            direction,
            depths,
            frontier: starts.to_vec(),
            crossed: FxHashSet::default(),
            depth: 0,
            budget,
            cut: false,
        }
    }

    /// Goes one level further along the `allowed` steps, and returns one step to each new node, in the nodes' order.
    /// That is a direct and exact step where there is one.
    pub fn advance(&mut self, relations: &[Relation], allowed: impl Fn(&Step<'g>) -> bool) -> Vec<Step<'g>> {
        let mut level = Vec::new();
        for node in std::mem::take(&mut self.frontier) {
            if self.budget == 0 {
                self.cut = true;
                break;
            }
            let mut entered = Vec::new();
            let steps = node.steps_through(self.direction, relations, |declared| {
                let is_new = !self.crossed.contains(&declared);
                entered.extend(is_new.then_some(declared));
                is_new
            });
            self.budget = self.budget.saturating_sub(steps.len() + 1);
            // A step that is refused from this node may be allowed from the next.
            let mut refused = FxHashSet::default();
            for step in steps.into_iter().filter(|step| !self.depths.contains_key(&step.to)) {
                match allowed(&step) {
                    true => level.push(step),
                    false => refused.extend(step.via),
                }
            }
            self.crossed.extend(entered.into_iter().filter(|declared| !refused.contains(declared)));
        }
        level.sort_by_key(|step| (step.to, step.via.is_some(), step.edge.resolution));
        level.dedup_by_key(|step| step.to);
        self.depth += 1;
        self.frontier = level.iter().map(|step| step.to).collect();
        self.depths.extend(self.frontier.iter().map(|&node| (node, self.depth)));
        level
    }

    /// How many levels have been walked.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The level at which `node` was reached.
    pub fn depth_of(&self, node: Node<'g>) -> Option<u32> {
        self.depths.get(&node).copied()
    }

    /// Whether the last level was empty.
    pub fn is_finished(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Whether the budget ran out, so that nodes may be missing.
    pub fn was_cut(&self) -> bool {
        self.cut
    }
}
