//! Which methods a method overrides, and which of those a call can reach.

use codegraph_core::{Dispatch, NodeKey};

use super::{Evaluator, ExprRef, Mode, Overloading, Traits, Ty};
use crate::{
    facts::{Access, DeclKind, Expr, Flags},
    project::{DeclRef, Decls},
};

impl Evaluator<'_> {
    /// Which overrides of `target` the call `at` can reach.
    pub(super) fn dispatch(&mut self, at: ExprRef, target: DeclRef) -> Dispatch<NodeKey> {
        let (Expr::Call(callee, _), row) = (self.expr(at), self.project.decl(target)) else { return Dispatch::Open };
        if let Expr::Member(object, _, access) = self.expr(at.sibling(callee)) {
            let object =
                self.eval(at.sibling(object), if access == Access::Scope { Mode::Type } else { Mode::Value }).ty;
            // An interface has no code of its own to name.
            let names_class = |ev: &mut Self, class| ev.project.decl(class).kind() != DeclKind::Interface;
            if matches!(object, Ty::Super(_))
                || matches!(object, Ty::Type(&Ty::Instance(class, _)) if names_class(self, class))
            {
                return Dispatch::Direct;
            }
        }
        if row.kind() != DeclKind::Function || self.rules.has(Traits::VIRTUAL_BY_REQUEST) && !row.is(Flags::VIRTUAL) {
            return Dispatch::Open;
        }
        let called = self.call(at).callees.iter().find(|callee| callee.decl == target);
        let receiver = called.and_then(|callee| {
            self.upper_bound(callee.receiver).class().filter(|&class| Some(class) != callee.owner.class())
        });
        let receiver = receiver.filter(|&class| self.project.decl(class).kind().is_class());
        receiver.and_then(|class| self.project.node(class)).map_or(Dispatch::Open, Dispatch::Within)
    }

    /// The nearest methods that `method` overrides: one along each line of its class's bases.
    pub(super) fn overridden(&mut self, method: DeclRef) -> Decls {
        let (mut nearest, row) = (Decls::new(), self.project.decl(method));
        let cannot_override =
            row.is(Flags::HIDDEN) || row.is(Flags::STATIC) && self.rules.overloading != Overloading::FirstSignature;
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
        if self.rules.has(Traits::VIRTUAL_BY_REQUEST) && !is_virtual { Decls::new() } else { nearest }
    }
}
