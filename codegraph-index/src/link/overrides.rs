//! Which methods a method overrides.

use super::{Evaluator, Overloading};
use crate::{
    facts::{DeclKind, Flags},
    project::{DeclRef, Decls},
};

impl Evaluator<'_> {
    /// The nearest methods that `method` overrides: one along each line of its class's bases.
    pub(super) fn overridden(&mut self, method: DeclRef) -> Decls {
        let (mut nearest, row) = (Decls::new(), self.project.decl(method));
        let cannot_override = row.is(Flags::HIDDEN) || row.is(Flags::STATIC) && !self.rules.self_types;
        let Some(class) = self.class_of(method).filter(|_| row.kind() == DeclKind::Function && !cannot_override) else {
            return nearest;
        };
        let (name, mut covered, mut is_virtual) = (self.project.name(method), Decls::new(), row.is(Flags::VIRTUAL));
        for &ancestor in self.lineage(class).iter().skip(1) {
            let Some(base) = ancestor.class() else { continue };
            for other in self.project.members(base, name) {
                let other_row = self.project.decl(other);
                let is_match = other_row.kind() == DeclKind::Function
                    && match self.rules.overloading {
                        Overloading::FirstSignature => true,
                        _ => {
                            !other_row.is(Flags::STATIC | Flags::PRIVATE)
                                && self.has_same_parameters(method, other, ancestor)
                        }
                    };
                if is_match {
                    is_virtual |= other_row.is(Flags::VIRTUAL);
                    if !covered.contains(&base) {
                        nearest.push(other);
                        covered.extend(self.lineage(base).iter().filter_map(|above| above.class()));
                    }
                }
            }
        }
        if self.rules.virtual_by_request && !is_virtual { Decls::new() } else { nearest }
    }
}
