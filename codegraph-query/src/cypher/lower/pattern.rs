//! Patterns, as the nodes, links and conditions that the planner arranges.

use open_cypher::{
    Span,
    ast::{self, ExprKind, PathFactorKind, QuantifierKind, RelationshipDirection},
};

use super::{Lowering, MAX_PARTS};
use crate::cypher::{
    budget::Run,
    optimise::{Pattern, arrange},
    plan::{Each, Expr, Gives, Hop, Op, Operator, PathParts, Slot, Walk, Wants, Way},
    run::Function,
    store::{Labels, Mask},
    value::Types,
};

/// A pattern while it is read. Its expressions wait until all its variables are known.
struct Draft<'q, 'a> {
    pattern: Pattern<'a>,
    /// The first slot that is its own.
    first: Slot,
    /// Each element's slot, map of properties and `WHERE`.
    details: Vec<(Slot, Option<&'q ast::Expr>, Option<&'q ast::Expr>)>,
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn match_clause(&mut self, clause: &ast::MatchClause) -> Run<Vec<Op<'a>>> {
        if let Some(mode) = clause.mode.as_ref().filter(|mode| mode.kind != ast::PathMode::Trail) {
            return self.source.unsupported(mode.span, format_args!("the path mode {}", self.source.slice(mode.span)));
        }
        let mut draft = self.draft();
        for part in &clause.pattern.parts {
            let wants = match part.kind.selector.as_ref().map(|selector| (&selector.kind, selector.span)) {
                None | Some((ast::PathSelector::All, _)) => Wants::Trails,
                Some((ast::PathSelector::AnyShortest, _)) => Wants::Shortest,
                Some((ast::PathSelector::AllShortest, _)) => Wants::AllShortest,
                Some((_, span)) => return self.source.unsupported(span, format_args!("`{}`", self.source.slice(span))),
            };
            self.path(&mut draft, &part.kind.path, part.kind.binding.as_ref(), wants)?;
        }
        let first = draft.first;
        let ops = self.finish(draft, clause.where_clause.as_ref())?;
        Ok(if clause.optional { vec![Op::Optional(ops, first..self.types.len())] } else { ops })
    }

    /// The operators of a pattern of one path, and the slot of that path.
    pub(super) fn inner_pattern(
        &mut self,
        pattern: &ast::Pattern,
        name: Option<&ast::Name>,
        condition: Option<&ast::Expr>,
        wants: Wants,
    ) -> Run<(Vec<Op<'a>>, Slot)> {
        let [part] = &pattern.parts[..] else {
            return self.source.unsupported(pattern.span, "a list of patterns here");
        };
        let mut draft = self.draft();
        let slot = self.path(&mut draft, &part.kind.path, name, wants)?;
        let ops = self.finish(draft, condition)?;
        self.count_parts(ops.len(), pattern.span)?;
        Ok((ops, slot))
    }

    fn draft<'q>(&self) -> Draft<'q, 'a> {
        Draft { pattern: Pattern::default(), first: self.types.len(), details: Vec::new() }
    }

    fn finish(
        &mut self,
        Draft { mut pattern, details, .. }: Draft<'_, 'a>,
        condition: Option<&ast::Expr>,
    ) -> Run<Vec<Op<'a>>> {
        for &(slot, properties, _) in &details {
            match properties {
                Some(ast::Expr { kind: ExprKind::Map(entries), .. }) => {
                    for entry in entries {
                        pattern.conditions.push(self.property_test(slot, entry)?);
                    }
                }
                Some(other) => {
                    return self.source.unsupported(other.span, "a parameter for all of a pattern's properties");
                }
                None => {}
            }
        }
        for condition in details.iter().filter_map(|&(_, _, condition)| condition).chain(condition) {
            self.typed(condition, Types::BOOL, "WHERE")?.split_into(&mut pattern.conditions);
        }
        arrange(self.machine, self.effort, pattern, &mut self.unknown)
    }

    /// That the element in `slot`, or every edge of the list there, has a property.
    fn property_test(&mut self, slot: Slot, entry: &ast::MapEntry) -> Run<Expr<'a>> {
        let element = if self.types[slot] == Types::LIST { self.slot(Types::EDGE) } else { slot };
        let body =
            Expr::binary(Operator::Equal, self.property(Expr::Slot(element), &entry.key), self.expr(&entry.value)?);
        Ok(match element == slot {
            true => body,
            false => Expr::Each(Box::new(Each { slot: element, list: Expr::Slot(slot), body, gives: Gives::All })),
        })
    }

    /// Adds a path to `draft`, and gives its slot.
    fn path<'q>(
        &mut self,
        draft: &mut Draft<'q, 'a>,
        path: &'q ast::PathPattern,
        name: Option<&ast::Name>,
        wants: Wants,
    ) -> Run<Slot> {
        let (start, rest) = match &path.kind.factors[..] {
            [ast::PathFactor { kind: PathFactorKind::LegacyShortest { all, pattern }, .. }] => {
                return self.path(draft, pattern, name, if *all { Wants::AllShortest } else { Wants::Shortest });
            }
            [start, rest @ ..] if rest.len() == 2 || !wants.is_shortest() => (start, rest),
            _ => return self.source.unsupported(path.span, "a shortest path of other than one relationship"),
        };
        let start = self.node(draft, start)?;
        let (mut from, mut edges) = (start, Vec::new());
        for pair in rest.chunks(2) {
            let [ast::PathFactor { kind: PathFactorKind::Relationship(link), span }, end] = pair else {
                return self.source.unsupported(pair[0].span, "a parenthesised or quantified path");
            };
            let to = self.node(draft, end)?;
            edges.push(self.link(draft, link, [from, to], wants, *span)?);
            from = to;
        }
        let slot = match name {
            Some(name) => self.declare_new(name, Types::PATH)?,
            None => self.slot(Types::PATH),
        };
        if name.is_some() || wants.is_shortest() {
            draft.pattern.paths.push(PathParts { slot, start, edges });
        }
        Ok(slot)
    }

    /// The slot of a variable that is already defined, if it may be of `types`.
    fn existing(&self, name: Option<&ast::Name>, types: Types) -> Run<Option<Slot>> {
        match name.and_then(|name| Some((name, self.find(name)?))) {
            Some((name, slot)) if !self.types[slot].meets(types) => {
                self.refuse(name.span, format_args!("`{}` is {}, not {types}", name.kind.text, self.types[slot]))
            }
            found => Ok(found.map(|(_, slot)| slot)),
        }
    }

    fn fresh(&mut self, name: Option<&ast::Name>, types: Types) -> Slot {
        match name {
            Some(name) => self.declare(name, types),
            None => self.slot(types),
        }
    }

    fn node<'q>(&mut self, draft: &mut Draft<'q, 'a>, factor: &'q ast::PathFactor) -> Run<Slot> {
        let PathFactorKind::Node(ast::NodePattern { variable, labels, properties, where_clause }) = &factor.kind else {
            return self.source.unsupported(factor.span, "a parenthesised or quantified path");
        };
        // Planning takes time in the cube of this number.
        if draft.details.len() > MAX_PARTS {
            self.count_parts(draft.details.len(), factor.span)?;
        }
        let slot = self.existing(variable.as_ref(), Types::NODE)?.unwrap_or_else(|| {
            let slot = self.fresh(variable.as_ref(), Types::NODE);
            draft.pattern.nodes.push(slot);
            slot
        });
        if slot < draft.first {
            // It may be null, which matches nothing.
            draft.pattern.conditions.push(Expr::Is(Expr::Slot(slot).into(), Labels::ANY, 0));
        }
        if let Some(labels) = labels {
            draft.pattern.conditions.push(Expr::Is(Expr::Slot(slot).into(), self.labels(labels, Types::NODE)?, 0));
        }
        draft.details.push((slot, properties.as_deref(), where_clause.as_deref()));
        Ok(slot)
    }

    fn link<'q>(
        &mut self,
        draft: &mut Draft<'q, 'a>,
        link: &'q ast::RelationshipPattern,
        [from, to]: [Slot; 2],
        wants: Wants,
        span: Span,
    ) -> Run<Slot> {
        let length = match (&link.legacy_quantifier, &link.graph_quantifier) {
            (None, None) => None,
            (Some(quantifier), None) => Some(bounds(&quantifier.kind, 1)),
            (None, Some(quantifier)) => Some(bounds(&quantifier.kind, 0)),
            _ => return self.source.unsupported(span, "a relationship with two quantifiers"),
        };
        match length {
            Some(_) if link.where_clause.is_some() => {
                return self.source.unsupported(span, "WHERE inside a `*` relationship");
            }
            None if wants.is_shortest() => return self.refuse(span, "a shortest path needs `*` in its relationship"),
            Some((2.., _)) if wants.is_shortest() => {
                return self.source.unsupported(span, "a shortest path of at least 2 edges");
            }
            Some(_) if wants.is_shortest() && from == to => return self.source.unsupported(span, "a shortest cycle"),
            _ => {}
        }
        let edge = self.edge_slot(
            draft,
            link.variable.as_ref(),
            if length.is_some() { Types::LIST } else { Types::EDGE },
            from,
        )?;
        let way = match link.direction.kind {
            RelationshipDirection::Right => Way::Out,
            RelationshipDirection::Left => Way::In,
            _ => Way::Both,
        };
        let relations = link.labels.as_ref().map_or(Ok(Mask::MAX), |relations| self.relations(relations))?;
        let hop = Hop { from, edge, to, way, relations, is_closed: false, unlike: Vec::new() };
        draft.pattern.links.push(match length {
            None => Op::Expand(hop),
            Some((min, max)) => {
                let (edge_tests, node_tests) = (Vec::new(), Vec::new());
                Op::Walk(Walk { hop, min, max, wants, is_backward: false, keeps_edges: true, edge_tests, node_tests })
            }
        });
        draft.details.push((edge, link.properties.as_deref(), link.where_clause.as_deref()));
        Ok(edge)
    }

    /// A relationship is always matched into a slot of its own. If its variable is bound, the two must then be equal.
    fn edge_slot(
        &mut self,
        draft: &mut Draft<'_, 'a>,
        name: Option<&ast::Name>,
        types: Types,
        from: Slot,
    ) -> Run<Slot> {
        let Some((bound, name)) = self.existing(name, types)?.zip(name) else { return Ok(self.fresh(name, types)) };
        if bound >= draft.first {
            return self
                .refuse(name.span, format_args!("one pattern cannot use the relationship `{}` twice", name.kind.text));
        }
        let own = self.slot(types);
        draft.pattern.conditions.push(Expr::binary(Operator::Equal, Expr::Slot(own), Expr::Slot(bound)));
        if types == Types::EDGE {
            // This follows from the above, and tells the planner where to start.
            let ends = ["startNode", "endNode"].into_iter().filter_map(Function::named);
            let ends = Expr::List(ends.map(|end| Expr::Call(end, vec![Expr::Slot(bound)])).collect());
            draft.pattern.conditions.push(Expr::binary(Operator::In, Expr::Slot(from), ends));
        }
        Ok(own)
    }
}

/// The least and the most edges of a quantifier, which starts at `least` unless it says otherwise.
fn bounds(quantifier: &QuantifierKind, least: usize) -> (usize, usize) {
    let number = |digits: &String| digits.replace('_', "").parse().unwrap_or(usize::MAX);
    match quantifier {
        QuantifierKind::OneOrMore => (1, usize::MAX),
        QuantifierKind::Optional => (0, 1),
        QuantifierKind::Fixed(count) => (number(count), number(count)),
        QuantifierKind::Range { lower, upper } => {
            (lower.as_ref().map_or(least, number), upper.as_ref().map_or(usize::MAX, number))
        }
        _ => (least, usize::MAX),
    }
}
