//! The conditions that an index can answer.

use crate::cypher::{
    plan::{Expr, Index, Operator, Slot},
    store::{Store, TextTest},
};

/// A way to find every node that may be in `slot`.
pub struct Seek<'a> {
    pub slot: Slot,
    pub index: Index,
    /// A list of what is looked up.
    pub values: Expr<'a>,
}

/// The seeks that `condition` allows.
pub fn seeks<'a>(condition: &Expr<'a>, store: &dyn Store) -> Vec<Seek<'a>> {
    let seek = |subject, test, values: &dyn Fn() -> Expr<'a>| {
        indexed(subject, test, store).map(|(slot, index)| Seek { slot, index, values: values() })
    };
    let one = |subject, test, value: &Expr<'a>| seek(subject, test, &|| Expr::List(vec![value.clone()]));
    match condition {
        Expr::Binary(operator, operands) => {
            let [left, right] = &**operands;
            match *operator {
                Operator::Equal => {
                    one(left, TextTest::Equals, right).into_iter().chain(one(right, TextTest::Equals, left)).collect()
                }
                Operator::In => Vec::from_iter(seek(left, TextTest::Equals, &|| right.clone())),
                Operator::Text(test) => Vec::from_iter(one(left, test, right)),
                _ => Vec::new(),
            }
        }
        Expr::Or(choices) => {
            let mut choices = choices.iter().map(|choice| seeks(choice, store).into_iter().next());
            let first = choices.next().flatten();
            Vec::from_iter(first.and_then(|first| choices.try_fold(first, |so_far, next| so_far.or(next?))))
        }
        _ => Vec::new(),
    }
}

impl Seek<'_> {
    /// One seek for both, if they use the same index with single values.
    fn or(mut self, other: Self) -> Option<Self> {
        let (Expr::List(values), Expr::List(more)) = (&mut self.values, other.values) else { return None };
        values.extend(more);
        ((self.slot, self.index) == (other.slot, other.index)).then_some(self)
    }

    /// About how many nodes it finds, when its values are not known yet.
    pub fn guess(&self) -> usize {
        let values = if let Expr::List(values) = &self.values { values.len() } else { 50 };
        values
            * match self.index {
                Index::Itself | Index::Id => 1,
                Index::Text(_, TextTest::Equals) => 10,
                Index::Text(..) => 1000,
            }
    }
}

fn indexed(subject: &Expr<'_>, test: TextTest, store: &dyn Store) -> Option<(Slot, Index)> {
    match subject {
        Expr::Slot(slot) if test == TextTest::Equals => Some((*slot, Index::Itself)),
        Expr::Call(function, arguments) if function.name == "id" && test == TextTest::Equals => match arguments[..] {
            [Expr::Slot(slot)] => Some((slot, Index::Id)),
            _ => None,
        },
        Expr::Property(base, key) => match (&**base, key.of_node) {
            (Expr::Slot(slot), Some(key)) if store.can_seek(key, test) => Some((*slot, Index::Text(key, test))),
            _ => None,
        },
        _ => None,
    }
}
