//! Steps along edges and across dynamic dispatch, and the breadth-first walk over them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Direction, Dispatch, Edge, Label, Node, NodeIndex, Relation};

const INHERITANCE: &[Relation] = &[Relation::Extends, Relation::Implements];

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
        closure(&[self], &[Relation::Overrides], direction, |_| true)
    }

    /// All that is declared inside this node, at any depth, in order.
    pub fn members(self) -> Vec<Node<'g>> {
        match self.label() {
            // A method's body may stand in another file than its class, so DEFINES would leave the file.
            Label::File => self.file().nodes().skip(1).collect(),
            _ => closure(&[self], &[Relation::Defines], Direction::Outgoing, |_| true),
        }
    }

    /// What this node is declared in; nothing for a file.
    pub fn parent(self) -> Option<Node<'g>> {
        let definers = self.edges_where(Direction::Incoming, |relation| relation == Relation::Defines);
        definers.into_iter().map(|edge| edge.source).min_by_key(|&node| (!node.label().is_type(), node))
    }

    /// The moves along this node's own edges, in order.
    pub fn direct_steps(self, direction: Direction, relations: &[Relation]) -> Vec<Step<'g>> {
        let edges = self.edges_where(direction, |relation| relations.contains(&relation));
        edges.into_iter().map(|edge| Step { to: edge.far_end(direction), via: None, from: self, edge }).collect()
    }

    /// The direct moves, then those that dispatch adds: to the users of what this method overrides (`Incoming`), or
    /// to the overrides of what it uses (`Outgoing`). A use reaches only the overrides that its [`Dispatch`] allows.
    pub fn steps(self, direction: Direction, relations: &[Relation]) -> Vec<Step<'g>> {
        Dispatcher::default().steps(self, direction, relations, |_| true).taken
    }

    /// The types through which a call can reach this method: those that have it, and their supertypes.
    fn receivers(self) -> Option<FxHashSet<Node<'g>>> {
        let owner = self.parent().filter(|owner| owner.label().is_type())?;
        let replacing = FxHashSet::from_iter(self.overrides(Direction::Incoming).into_iter().filter_map(Node::parent));
        let mut heirs = closure(&[owner], INHERITANCE, Direction::Incoming, |heir| !replacing.contains(&heir));
        heirs.push(owner);
        Some(closure(&heirs, INHERITANCE, Direction::Outgoing, |_| true).into_iter().chain(heirs).collect())
    }
}

/// The other nodes that `relations` lead to from `starts`, through `open` nodes only, in order.
fn closure<'g>(
    starts: &[Node<'g>],
    relations: &[Relation],
    direction: Direction,
    open: impl Fn(Node<'g>) -> bool,
) -> Vec<Node<'g>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut done = 0;
    while let Some(&node) = starts.get(done).or_else(|| found.get(done - starts.len())) {
        node.visit_edges(
            direction,
            |relation| relations.contains(&relation),
            |edge| {
                // Most nodes have no such edge, and then nothing is allocated.
                if seen.is_empty() {
                    seen.extend(starts.iter().copied());
                }
                found.extend(Some(edge.far_end(direction)).filter(|&end| open(end) && seen.insert(end)));
            },
        );
        done += 1;
    }
    found.sort_unstable();
    found
}

/// Takes steps across dispatch, and remembers what it learns of the type hierarchy.
#[derive(Default)]
struct Dispatcher<'g> {
    receivers: FxHashMap<Node<'g>, Option<FxHashSet<Node<'g>>>>,
}

/// The moves from one node.
struct Moves<'g> {
    taken: Vec<Step<'g>>,
    /// Those that a call's dispatch rules out here. Another call or override may still lead to their ends.
    withheld: Vec<Step<'g>>,
}

impl<'g> Dispatcher<'g> {
    /// Crosses dispatch only at the declared methods that are `wanted`.
    fn steps(
        &mut self,
        node: Node<'g>,
        direction: Direction,
        relations: &[Relation],
        mut wanted: impl FnMut(Node<'g>) -> bool,
    ) -> Moves<'g> {
        let is_use = |step: &&Step<'g>| matches!(step.edge.relation, Relation::Calls | Relation::References);
        let mut taken = node.direct_steps(direction, relations);
        let mut dispatched = Vec::new();
        match direction {
            Direction::Incoming => {
                for declared in node.overrides(Direction::Outgoing).into_iter().filter(|&node| wanted(node)) {
                    let uses = declared.direct_steps(direction, relations);
                    let uses = uses.iter().filter(is_use).filter(|step| step.edge.dispatch != Dispatch::Direct);
                    dispatched.extend(uses.map(|&step| Step { via: Some(declared), from: node, ..step }));
                }
            }
            Direction::Outgoing => {
                let is_direct = |step: &Step<'g>| step.edge.dispatch == Dispatch::Direct;
                for uses in taken.chunk_by(|a, b| a.to == b.to) {
                    if !uses.iter().filter(is_use).all(is_direct) && wanted(uses[0].to) {
                        for to in uses[0].to.overrides(Direction::Incoming) {
                            dispatched.extend(uses.iter().filter(is_use).map(|&s| Step { to, via: Some(s.to), ..s }));
                        }
                    }
                }
            }
        }
        let (possible, withheld) = dispatched.into_iter().partition::<Vec<_>, _>(|step| {
            self.can_reach(step.edge.dispatch, if direction == Direction::Incoming { step.from } else { step.to })
        });
        taken.extend(possible);
        Moves { taken, withheld }
    }

    fn can_reach(&mut self, dispatch: Dispatch<Node<'g>>, method: Node<'g>) -> bool {
        match dispatch {
            Dispatch::Open => true,
            Dispatch::Direct => false,
            Dispatch::Within(class) => {
                let receivers = self.receivers.entry(method).or_insert_with(|| method.receivers());
                receivers.as_ref().is_none_or(|receivers| receivers.contains(&class))
            }
        }
    }
}

/// A breadth-first walk that crosses dispatch, one level at a time.
///
/// It visits nodes in the same order on every equal graph, so even a walk that was cut gives the same result.
pub struct Walk<'g> {
    direction: Direction,
    depths: FxHashMap<NodeIndex, u32>,
    frontier: Vec<Node<'g>>,
    /// Declared methods whose dispatch has nothing more to add.
    crossed: FxHashSet<Node<'g>>,
    dispatcher: Dispatcher<'g>,
    depth: u32,
    budget: usize,
    cut: bool,
}

impl<'g> Walk<'g> {
    /// A walk from `starts` that stops once it has looked at `budget` steps.
    pub fn new(starts: &[Node<'g>], direction: Direction, budget: usize) -> Self {
        let depths = starts.iter().map(|node| (node.index, 0)).collect();
        Self {
            direction,
            depths,
            frontier: starts.to_vec(),
            crossed: FxHashSet::default(),
            dispatcher: Dispatcher::default(),
            depth: 0,
            budget,
            cut: false,
        }
    }

    /// Goes one level further along the `allowed` steps, and returns one step to each new node, in the nodes' order.
    /// That is a direct and exact step where there is one.
    pub fn advance(&mut self, relations: &[Relation], allowed: impl Fn(&Step<'g>) -> bool) -> Vec<Step<'g>> {
        self.advance_until(relations, allowed, &|| false)
    }

    /// Like [`Self::advance`], but the walk is cut as soon as `stop` holds.
    pub fn advance_until(
        &mut self,
        relations: &[Relation],
        allowed: impl Fn(&Step<'g>) -> bool,
        stop: &dyn Fn() -> bool,
    ) -> Vec<Step<'g>> {
        let (mut level, mut positions) = (Vec::<Step<'g>>::new(), FxHashMap::default());
        let rank = |step: &Step<'g>| (step.via.is_some(), step.edge.resolution);
        for node in std::mem::take(&mut self.frontier) {
            if self.budget == 0 || stop() {
                self.cut = true;
                break;
            }
            let mut entered = Vec::new();
            let Moves { taken, withheld } = self.dispatcher.steps(node, self.direction, relations, |declared| {
                let is_new = !self.crossed.contains(&declared);
                entered.extend(is_new.then_some(declared));
                is_new
            });
            self.budget = self.budget.saturating_sub(taken.len() + withheld.len() + 1);
            // A step that is refused from this node may be allowed from the next.
            let is_new = |step: &Step<'g>| !self.depths.contains_key(&step.to.index);
            let mut refused = FxHashSet::from_iter(withheld.into_iter().filter(is_new).filter_map(|step| step.via));
            for step in taken.into_iter().filter(is_new) {
                if !allowed(&step) {
                    refused.extend(step.via);
                    continue;
                }
                let position = *positions.entry(step.to.index).or_insert(level.len() as u32);
                match level.get_mut(position as usize) {
                    None => level.push(step),
                    Some(kept) if rank(&step) < rank(kept) => *kept = step,
                    Some(_) => {}
                }
            }
            self.crossed.extend(entered.into_iter().filter(|declared| !refused.contains(declared)));
        }
        level.sort_by_cached_key(|step| step.to);
        self.depth += 1;
        self.frontier = level.iter().map(|step| step.to).collect();
        self.depths.extend(self.frontier.iter().map(|node| (node.index, self.depth)));
        level
    }

    /// How many levels have been walked.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The level at which `node` was reached.
    pub fn depth_of(&self, node: Node<'g>) -> Option<u32> {
        self.depths.get(&node.index).copied()
    }

    /// How many nodes the last level had.
    pub(crate) fn breadth(&self) -> usize {
        self.frontier.len()
    }

    /// Whether the last level was empty.
    pub fn is_finished(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Whether the budget ran out or the walk was stopped, so that nodes may be missing.
    pub fn was_cut(&self) -> bool {
        self.cut
    }
}
