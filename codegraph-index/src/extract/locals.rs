//! The locals in scope while a body is walked, each as the expression that gives its type.

use crate::facts::{ExprId, NameId};

/// What names mean at one point of a walk, with the means to go back to an earlier point.
#[derive(Default)]
pub(crate) struct Locals {
    bound: Vec<Option<ExprId>>,
    undo: Vec<(NameId, Option<ExprId>)>,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl Locals {
    #[inline]
    pub fn get(&self, name: NameId) -> Option<ExprId> {
        self.bound.get(name.0 as usize).copied().flatten()
    }

    pub fn bind(&mut self, name: NameId, value: ExprId) {
        self.set(name, Some(value));
    }

    /// Makes `name` mean what it does outside every function.
    pub fn unbind(&mut self, name: NameId) {
        self.set(name, None);
    }

    fn set(&mut self, name: NameId, value: Option<ExprId>) {
        let index = name.0 as usize;
        if self.bound.len() <= index {
            self.bound.resize(index + 1, None);
        }
        self.undo.push((name, std::mem::replace(&mut self.bound[index], value)));
    }

    pub fn mark(&self) -> Mark {
        Mark(self.undo.len())
    }

    /// Forgets all that was bound since `mark`.
    pub fn restore(&mut self, mark: Mark) {
        for (name, before) in self.undo.drain(mark.0..).rev() {
            self.bound[name.0 as usize] = before;
        }
    }

    /// What the names that were bound since `mark` mean now, sorted by name.
    pub fn since(&self, mark: Mark) -> Vec<(NameId, ExprId)> {
        let mut bound: Vec<_> =
            self.undo[mark.0..].iter().filter_map(|&(name, _)| Some((name, self.get(name)?))).collect();
        bound.sort_unstable();
        bound.dedup();
        bound
    }

    /// [`Self::since`], then [`Self::restore`].
    pub fn take(&mut self, mark: Mark) -> Vec<(NameId, ExprId)> {
        let taken = self.since(mark);
        self.restore(mark);
        taken
    }
}
