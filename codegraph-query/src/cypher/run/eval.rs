//! The value of an expression in a row.

use std::rc::Rc;

use super::{Function, Machine, Row, until_enough};
use crate::cypher::{
    budget::{Run, Stop},
    plan::{Case, Each, Expr, Gives, Key, Subquery, Yields},
    value::{Items, Types, Value},
};

impl<'a> Machine<'a> {
    /// Most of what is evaluated is a variable or a node's property, which are read without a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval(&self, expr: &Expr<'a>, row: &mut Row<'a>) -> Run<Value<'a>> {
        match expr {
            Expr::Slot(slot) => Ok(row[*slot].clone()),
            Expr::Property(base, Key { of_node: Some(key), .. })
                if let Expr::Slot(slot) = **base
                    && let Value::Node(node) = row[slot] =>
            {
                Ok(self.store.node_property(node, *key))
            }
            _ => self.compute(expr, row),
        }
    }

    /// Whether a condition is true, as against false or unknown.
    #[inline]
    pub(super) fn holds(&self, condition: &Expr<'a>, row: &mut Row<'a>) -> Run<bool> {
        Ok(self.truth(condition, row, "WHERE")? == Some(true))
    }

    fn truth(&self, expr: &Expr<'a>, row: &mut Row<'a>, user: &str) -> Run<Option<bool>> {
        self.meter.spend(1)?;
        match expr {
            Expr::Is(inner, labels, relations) => match self.eval(inner, row)? {
                Value::Node(node) => Ok(Some(labels.admit(self.store.labels(node)))),
                Value::Edge(edge) => Ok(Some(relations >> edge.relation & 1 != 0)),
                other => other.expect(Types::ELEMENT, "a pattern or label").map(|()| None),
            },
            Expr::Binary(operator, operands) if operator.is_test() => {
                let left = self.eval(&operands[0], row)?;
                match &operands[1] {
                    Expr::Const(right) => self.test(*operator, &left, right),
                    right => self.test(*operator, &left, &self.eval(right, row)?),
                }
            }
            Expr::Not(inner) => Ok(self.truth(inner, row, "NOT")?.map(|truth| !truth)),
            Expr::And(parts) => self.connect(parts, false, row, "AND"),
            Expr::Or(parts) => self.connect(parts, true, row, "OR"),
            _ => match self.eval(expr, row)? {
                Value::Bool(truth) => Ok(Some(truth)),
                other => other.expect(Types::BOOL, user).map(|()| None),
            },
        }
    }

    fn compute(&self, expr: &Expr<'a>, row: &mut Row<'a>) -> Run<Value<'a>> {
        self.meter.spend(1)?;
        match expr {
            Expr::Slot(slot) => Ok(row[*slot].clone()),
            Expr::Const(value) => Ok(value.clone()),
            Expr::Property(base, key) => self.property(&self.eval(base, row)?, key),
            Expr::Binary(operator, operands) if !operator.is_test() => {
                self.combine(*operator, &self.eval(&operands[0], row)?, &self.eval(&operands[1], row)?)
            }
            Expr::Binary(..) | Expr::Is(..) | Expr::Not(_) | Expr::And(_) | Expr::Or(_) => {
                self.truth(expr, row, "a condition").map(Value::from)
            }
            Expr::IsNull(inner) => Ok(Value::Bool(self.eval(inner, row)?.is_null())),
            Expr::List(items) => Value::try_list(self.meter, items.iter().map(|item| self.eval(item, row))),
            Expr::Map(entries) => self.map(Vec::new(), entries, row),
            Expr::Projection(base, takes_all, entries) => self.project(base, *takes_all, entries, row),
            Expr::Call(function, arguments) => self.call(function, arguments, row),
            Expr::Case(case) => self.choose(case, row),
            Expr::Each(each) => self.each(each, row),
            Expr::Subquery(subquery) => self.subquery(subquery, row),
        }
    }

    /// `AND`, which one false part decides, or `OR`, which one true part does.
    fn connect(&self, parts: &[Expr<'a>], decisive: bool, row: &mut Row<'a>, user: &str) -> Run<Option<bool>> {
        let mut outcome = Some(!decisive);
        for part in parts {
            match self.truth(part, row, user)? {
                Some(truth) if truth == decisive => return Ok(Some(decisive)),
                Some(_) => {}
                None => outcome = None,
            }
        }
        Ok(outcome)
    }

    pub fn key(&self, name: &str) -> Key {
        let (vocabulary, place) = (self.store.vocabulary(), |keys: &[String]| keys.iter().position(|key| key == name));
        Key { name: name.into(), of_node: place(&vocabulary.node_keys), of_edge: place(&vocabulary.edge_keys) }
    }

    #[inline]
    pub(super) fn property(&self, base: &Value<'a>, key: &Key) -> Run<Value<'a>> {
        let value = match base {
            Value::Node(node) => key.of_node.map(|key| self.store.node_property(*node, key)),
            Value::Edge(edge) => key.of_edge.map(|key| self.store.edge_property(*edge, key)),
            Value::Map(map) => map.get(&key.name).cloned(),
            _ => base.expect(Types::KEYED, &format!(".{}", key.name)).map(|()| None)?,
        };
        Ok(value.unwrap_or_default())
    }

    /// The properties of a node, an edge or a map.
    pub fn properties(&self, base: &Value<'a>) -> Vec<(Rc<str>, Value<'a>)> {
        let present = |keys: &[String], read: &dyn Fn(usize) -> Value<'a>| {
            let all = keys.iter().enumerate().map(|(key, name)| (name, read(key)));
            all.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.as_str().into(), value)).collect()
        };
        match base {
            Value::Node(node) => {
                present(&self.store.vocabulary().node_keys, &|key| self.store.node_property(*node, key))
            }
            Value::Edge(edge) => {
                present(&self.store.vocabulary().edge_keys, &|key| self.store.edge_property(*edge, key))
            }
            Value::Map(map) => map.iter().map(|(key, value)| (key.clone(), value.clone())).collect(),
            _ => Vec::new(),
        }
    }

    fn map(&self, first: Vec<(Rc<str>, Value<'a>)>, rest: &[(Rc<str>, Expr<'a>)], row: &mut Row<'a>) -> Run<Value<'a>> {
        let rest = rest.iter().map(|(key, value)| Ok((key.clone(), self.eval(value, row)?)));
        Value::map(self.meter, first.into_iter().map(Ok).chain(rest))
    }

    fn project(
        &self,
        base: &Expr<'a>,
        takes_all: bool,
        rest: &[(Rc<str>, Expr<'a>)],
        row: &mut Row<'a>,
    ) -> Run<Value<'a>> {
        let base = self.eval(base, row)?;
        base.expect(Types::KEYED, "a map projection")?;
        match base {
            Value::Null => Ok(base),
            _ => self.map(if takes_all { self.properties(&base) } else { Vec::new() }, rest, row),
        }
    }

    fn call(&self, function: &Function, arguments: &[Expr<'a>], row: &mut Row<'a>) -> Run<Value<'a>> {
        if let [only] = arguments {
            return function.call(self, &[self.eval(only, row)?]);
        }
        function.call(self, &arguments.iter().map(|argument| self.eval(argument, row)).collect::<Run<Vec<_>>>()?)
    }

    fn choose(&self, case: &Case<'a>, row: &mut Row<'a>) -> Run<Value<'a>> {
        let subject = case.subject.as_ref().map(|subject| self.eval(subject, row)).transpose()?;
        for (tests, result) in &case.arms {
            for test in tests {
                self.meter.spend(1 + subject.as_ref().map_or(0, Value::weight))?;
                let truth = match &subject {
                    Some(subject) => subject.equals(&self.eval(test, row)?),
                    None => self.truth(test, row, "WHEN")?,
                };
                if truth == Some(true) {
                    return self.eval(result, row);
                }
            }
        }
        self.eval(&case.otherwise, row)
    }

    fn each(&self, each: &Each<'a>, row: &mut Row<'a>) -> Run<Value<'a>> {
        let list = self.eval(&each.list, row)?;
        list.expect(Types::LIST, "IN")?;
        if list.is_null() {
            return Ok(list);
        }
        self.meter.spend(list.items().len())?;
        match &each.gives {
            Gives::List(condition) => {
                let mut results = Items::new(self.meter)?;
                for item in list.items() {
                    row[each.slot] = item.clone();
                    if self.holds(condition, row)? {
                        results.push(self.eval(&each.body, row)?)?;
                    }
                }
                Ok(results.finish())
            }
            Gives::Last(slot, first) => list.items().iter().try_fold(self.eval(first, row)?, |so_far, item| {
                (row[*slot], row[each.slot]) = (so_far, item.clone());
                self.eval(&each.body, row)
            }),
            _ => self.quantify(each, list.items(), row).map(Value::from),
        }
    }

    fn quantify(&self, each: &Each<'a>, items: &[Value<'a>], row: &mut Row<'a>) -> Run<Option<bool>> {
        let (mut trues, mut has_unknown) = (0, false);
        for item in items {
            row[each.slot] = item.clone();
            match (self.truth(&each.body, row, "WHERE")?, &each.gives) {
                (Some(true), Gives::Any) => return Ok(Some(true)),
                (Some(true), Gives::None) | (Some(false), Gives::All) => return Ok(Some(false)),
                (Some(true), Gives::Single) if trues == 1 => return Ok(Some(false)),
                (Some(truth), _) => trues += usize::from(truth),
                (None, _) => has_unknown = true,
            }
        }
        Ok((!has_unknown).then_some(match each.gives {
            Gives::Any => false,
            Gives::Single => trues == 1,
            _ => true,
        }))
    }

    fn subquery(&self, Subquery { ops, yields, .. }: &Subquery<'a>, row: &mut Row<'a>) -> Run<Value<'a>> {
        if let Yields::List(slot) = *yields {
            let mut results = Items::new(self.meter)?;
            self.run(ops, row, &mut |row| results.push(row[slot].clone()))?;
            return Ok(results.finish());
        }
        let mut count = 0;
        until_enough(self.run(ops, row, &mut |_| {
            count += 1;
            if *yields == Yields::Count { Ok(()) } else { Err(Stop::Enough) }
        }))?;
        Ok(match *yields {
            Yields::Exists => Value::Bool(count > 0),
            Yields::Count => Value::Int(count),
            Yields::First(slot) if count > 0 => row[slot].clone(),
            _ => Value::Null,
        })
    }
}
