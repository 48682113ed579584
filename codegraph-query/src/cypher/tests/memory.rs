//! A graph in memory, which `CREATE` can fill.

use std::cmp::Ordering;

use indexmap::IndexMap;
use open_cypher::ast::{self, ClauseKind, LabelExpressionKind, PathFactorKind, RelationshipDirection};

use crate::{
    Control, Error,
    cypher::{
        Budget, Cypher, Effort, Outcome, Properties, Value,
        budget::{Meter, Run},
        run::Machine,
        store::{Edge, Labels, Mask, NodeId, Store, TextTest, Vocabulary},
        value,
    },
    graph::Direction,
};

/// The variables of one row of a script.
type Bindings = IndexMap<String, Value>;

pub struct Memory {
    vocabulary: Vocabulary,
    nodes: Vec<(Mask, Properties)>,
    edges: Vec<Edge>,
    /// By each edge's serial.
    edge_properties: Vec<Properties>,
    meter: Meter,
}

fn place(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    })
}

fn names(labels: &ast::LabelExpression) -> Vec<&str> {
    match &labels.kind {
        LabelExpressionKind::Name(name) => vec![&name.kind.text],
        LabelExpressionKind::And(parts) => parts.iter().flat_map(names).collect(),
        other => panic!("cannot create {other:?}"),
    }
}

impl Memory {
    pub fn new() -> Self {
        let (vocabulary, meter) = (Vocabulary::default(), Self::meter());
        Self { vocabulary, nodes: Vec::new(), edges: Vec::new(), edge_properties: Vec::new(), meter }
    }

    fn meter() -> Meter {
        Meter::new(Budget { time: std::time::Duration::MAX, ..Budget::default() }, Control::default())
    }

    pub fn query(&self, query: &Cypher, effort: Effort) -> Result<Outcome, Error> {
        let meter = Self::meter();
        Ok(query.run(&Machine::new(self, &meter), 0..usize::MAX, usize::MAX, effort)?)
    }

    /// Runs a script. The engine does its reading clauses, and this its `CREATE` and `DELETE`.
    pub fn load(&mut self, script: &str) -> Result<(), Error> {
        let program = open_cypher::parse(script).unwrap().program;
        let ast::StatementKind::Query(statement) = &program.statements[0].kind else { panic!("{script}") };
        let ast::QueryKind::Regular(query) = &statement.query.kind else { panic!("{script}") };
        let writes = |clause: &ast::Clause| matches!(clause.kind, ClauseKind::Create(_) | ClauseKind::Delete(_));
        let mut rows = vec![Bindings::new()];
        for clauses in query.head.kind.clauses.chunk_by(|one, next| !writes(one) && !writes(next)) {
            match &clauses[0].kind {
                ClauseKind::Create(create) => {
                    for row in &mut rows {
                        create.pattern.parts.iter().try_for_each(|part| self.create(script, &part.kind.path, row))?;
                    }
                }
                ClauseKind::Delete(delete) => {
                    for (row, name) in
                        rows.iter().flat_map(|row| delete.expressions.iter().map(move |name| (row, name)))
                    {
                        let Value::Edge(gone) = &row[&script[name.span.range()]] else { panic!("{script}") };
                        self.edges.retain(|edge| i64::from(edge.serial) != gone.id);
                    }
                }
                _ => {
                    let text = &script[clauses[0].span.start..clauses[clauses.len() - 1].span.end];
                    let ending =
                        if matches!(clauses[clauses.len() - 1].kind, ClauseKind::Return(_)) { "" } else { "RETURN *" };
                    rows = self.resume(&rows, &format!("{text} {ending}"), &script[clauses[0].span.start..])?;
                }
            }
        }
        Ok(())
    }

    /// Runs `clauses` on `rows`, of whose variables it passes those that `rest` spells.
    fn resume(&self, rows: &[Bindings], clauses: &str, rest: &str) -> Result<Vec<Bindings>, Error> {
        let is_spelt = |name: &str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        let needed = |row: &Bindings| Bindings::from_iter(row.clone().into_iter().filter(|(name, _)| is_spelt(name)));
        let rows = Vec::from_iter(rows.iter().map(needed));
        let variables = String::from_iter(rows.iter().take(1).flatten().map(|(name, value)| match value {
            Value::Node(_) => {
                format!(", head(COLLECT {{ MATCH (n_) WHERE id(n_) = row_.{name}.id RETURN n_ }}) AS {name}")
            }
            _ => format!(", row_.{name} AS {name}"),
        }));
        let query = Cypher::new(format!("UNWIND $rows AS row_ WITH row_{variables} {clauses}"));
        let Outcome { columns, rows, .. } =
            self.query(&query.with("rows", serde_json::json!(rows)), Effort::Optimised)?;
        Ok(rows.into_iter().map(|row| columns.iter().cloned().zip(row).collect()).collect())
    }

    fn evaluate(&self, script: &str, map: Option<&ast::Expr>, row: &Bindings) -> Result<Properties, Error> {
        let Some(text) = map.map(|map| &script[map.span.range()]) else { return Ok(Properties::new()) };
        match self
            .resume(std::slice::from_ref(row), &format!("RETURN {text} AS map"), text)?
            .remove(0)
            .swap_remove("map")
        {
            Some(Value::Map(map)) => Ok(*map),
            other => panic!("{other:?} is not a map"),
        }
    }

    fn create(&mut self, script: &str, path: &ast::PathPattern, row: &mut Bindings) -> Result<(), Error> {
        let (mut last, mut link) = (0, None::<&ast::RelationshipPattern>);
        for factor in &path.kind.factors {
            let pattern = match &factor.kind {
                PathFactorKind::Node(pattern) => pattern,
                PathFactorKind::Relationship(pattern) => {
                    link = Some(pattern);
                    continue;
                }
                other => panic!("cannot create {other:?}"),
            };
            let name = pattern.variable.as_ref().map(|name| name.kind.text.clone());
            let node = match name.as_ref().and_then(|name| row.get(name)) {
                Some(Value::Node(node)) => node.id as NodeId,
                _ => {
                    let properties = self.evaluate(script, pattern.properties.as_deref(), row)?;
                    self.add_node(pattern.labels.iter().flat_map(names), properties)
                }
            };
            let bound = crate::cypher::Node { id: node.into(), labels: Vec::new(), properties: Properties::new() };
            row.extend(name.map(|name| (name, Value::Node(bound.into()))));
            if let Some(link) = link {
                let ends = if link.direction.kind == RelationshipDirection::Left { [node, last] } else { [last, node] };
                let properties = self.evaluate(script, link.properties.as_deref(), row)?;
                self.add_edge(ends, names(link.labels.as_ref().unwrap())[0], properties);
            }
            last = node;
        }
        Ok(())
    }

    pub fn add_node<'l>(&mut self, labels: impl IntoIterator<Item = &'l str>, properties: Properties) -> NodeId {
        let mask = labels.into_iter().fold(0, |mask, label| mask | 1 << place(&mut self.vocabulary.labels, label));
        properties.keys().for_each(|key| _ = place(&mut self.vocabulary.node_keys, key));
        self.nodes.push((mask, properties));
        self.nodes.len() as NodeId - 1
    }

    pub fn add_edge(&mut self, [source, target]: [NodeId; 2], relation: &str, properties: Properties) {
        let (relation, serial) =
            (place(&mut self.vocabulary.relations, relation) as u8, self.edge_properties.len() as u32);
        properties.keys().for_each(|key| _ = place(&mut self.vocabulary.edge_keys, key));
        self.edges.push(Edge { source, target, relation, serial, detail: [0; 3] });
        self.edge_properties.push(properties);
    }

    fn borrow<'m>(&'m self, stored: Option<&'m Value>) -> value::Value<'m> {
        match stored {
            None | Some(Value::Null) => value::Value::Null,
            Some(Value::Bool(truth)) => value::Value::Bool(*truth),
            Some(Value::Int(number)) => value::Value::Int(*number),
            Some(Value::Float(number)) => value::Value::Float(*number),
            Some(Value::String(text)) => value::Value::Str(text),
            Some(Value::List(items)) => {
                value::Value::list(&self.meter, items.iter().map(|item| self.borrow(Some(item)))).unwrap()
            }
            Some(other) => panic!("{other:?} is not a property"),
        }
    }
}

impl Store for Memory {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn scan(&self, labels: &Labels, visit: &mut dyn FnMut(NodeId, usize) -> Run) -> Run<usize> {
        let mut admitted = self.nodes.iter().zip(0..).filter(|((mask, _), _)| labels.admit(*mask));
        admitted.try_for_each(|(_, node)| visit(node, 0)).map(|()| 0)
    }

    fn estimate(&self, labels: &Labels) -> usize {
        self.nodes.iter().filter(|(mask, _)| labels.admit(*mask)).count()
    }

    fn can_seek(&self, key: usize, _: TextTest) -> bool {
        let mut values = self.nodes.iter().filter_map(|(_, own)| own.get(&self.vocabulary.node_keys[key]));
        values.all(|value| matches!(value, Value::String(_)))
    }

    fn seek(&self, key: usize, test: TextTest, text: &str, found: &mut Vec<NodeId>) -> usize {
        let passes = |&node: &NodeId| self.node_property(node, key).as_str().is_some_and(|own| test.holds(own, text));
        found.extend((0..self.nodes.len() as NodeId).rev().filter(passes));
        self.nodes.len()
    }

    fn node_with_id(&self, id: i64) -> Option<NodeId> {
        NodeId::try_from(id).ok().filter(|&node| (node as usize) < self.nodes.len())
    }

    fn edges(&self, node: NodeId, direction: Direction, relations: Mask, found: &mut Vec<Edge>) -> usize {
        let near = |edge: &Edge| if direction == Direction::Outgoing { edge.source } else { edge.target };
        found.extend(self.edges.iter().filter(|edge| near(edge) == node && relations >> edge.relation & 1 != 0));
        0
    }

    fn compare(&self, left: NodeId, right: NodeId) -> Ordering {
        left.cmp(&right)
    }

    fn node_id(&self, node: NodeId) -> i64 {
        node.into()
    }

    fn edge_id(&self, edge: Edge) -> i64 {
        edge.serial.into()
    }

    fn labels(&self, node: NodeId) -> Mask {
        self.nodes[node as usize].0
    }

    fn node_property(&self, node: NodeId, key: usize) -> value::Value<'_> {
        self.borrow(self.nodes[node as usize].1.get(&self.vocabulary.node_keys[key]))
    }

    fn edge_property(&self, edge: Edge, key: usize) -> value::Value<'_> {
        self.borrow(self.edge_properties[edge.serial as usize].get(&self.vocabulary.edge_keys[key]))
    }
}
