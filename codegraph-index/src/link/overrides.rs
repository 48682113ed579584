//! Which methods a method overrides, and which of those a call can reach.

use codegraph_core::{Dispatch, NodeKey};

use super::{Evaluator, ExprRef, Mode, Topic, Traits, Ty};
use crate::{
    facts::{Access, DeclKind, Expr, Flags},
    project::{DeclRef, Decls},
};

impl<'a> Evaluator<'a> {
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
            let class = self.upper_bound(callee.receiver).class();
            class.filter(|&class| Some(class) != callee.owner.class() && !callee.is_bound)
        });
        let receiver = receiver.filter(|&class| self.project.decl(class).kind().is_class());
        receiver.and_then(|class| self.project.node(class)).map_or(Dispatch::Open, Dispatch::Within)
    }

    pub(super) fn implicit_interfaces(&mut self, class: DeclRef) -> &'a [DeclRef] {
        self.listed(class, Topic::ImplicitInterfaces, |ev| ev.policy.implicit_interfaces(ev, class))
    }

    /// The methods that `class` inherits from a type that knows nothing of one of its interfaces, each with the
    /// method of that interface which it implements for `class`.
    pub(super) fn inherited_implementations(&mut self, class: DeclRef) -> Vec<(DeclRef, DeclRef)> {
        let is_interface = |ev: &mut Self, class| ev.project.decl(class).kind() == DeclKind::Interface;
        let (lineage, implicit) = (self.lineage(class), self.implicit_interfaces(class));
        let mut pairs = self.policy.sibling_overrides(self, class);
        let Some(parent) = lineage
            .get(1)
            .and_then(|parent| parent.class())
            .filter(|&parent| !self.project.is_prelude(parent.file) && !is_interface(self, parent))
        else {
            return pairs;
        };
        let interfaces = lineage.iter().copied().chain(implicit.iter().map(|&interface| Ty::Instance(interface, &[])));
        for (view, interface) in interfaces.filter_map(|view| Some((view, view.class()?))) {
            let is_known_to = |ev: &mut Self, base| {
                ev.as_ancestor(Ty::Instance(base, &[]), interface).is_some()
                    || ev.implicit_interfaces(base).contains(&interface)
            };
            if self.project.is_prelude(interface.file) || !is_interface(self, interface) || is_known_to(self, parent) {
                continue;
            }
            for wanted in self.project.children(interface) {
                let name = self.project.name(wanted);
                let Some(Ty::Functions(found)) =
                    self.member_of_class(lineage[0], lineage[0], name, Mode::Call).map(|found| found.ty)
                else {
                    continue;
                };
                let is_match = |ev: &mut Self, method| {
                    ev.rules.has(Traits::OVERRIDES_BY_NAME) || ev.has_same_parameters(method, wanted, view)
                };
                let method = found.iter().find(|method| is_match(self, method.decl));
                let inherited = method.filter(|method| {
                    method
                        .owner
                        .class()
                        .is_some_and(|base| base != class && !is_interface(self, base) && !is_known_to(self, base))
                });
                pairs.extend(inherited.map(|method| (method.decl, wanted)));
            }
        }
        pairs
    }

    /// The nearest methods that `method` overrides: one along each line of its class's bases.
    pub(super) fn overridden(&mut self, method: DeclRef) -> Decls {
        let (mut nearest, row) = (Decls::new(), self.project.decl(method));
        let cannot_override =
            row.is(Flags::HIDDEN) || row.is(Flags::STATIC) && !self.rules.has(Traits::OVERRIDES_BY_NAME);
        let Some(class) = self.class_of(method).filter(|_| row.can_override() && !cannot_override) else {
            return nearest;
        };
        let (name, mut covered, mut is_virtual) = (self.project.name(method), Decls::new(), row.is(Flags::VIRTUAL));
        let implicit = self.implicit_interfaces(class).iter().map(|&interface| Ty::Instance(interface, &[]));
        let declared = if self.rules.has(Traits::EMBEDDING) { &[] } else { self.lineage(class) };
        for ancestor in declared.iter().skip(1).copied().chain(implicit) {
            let Some(base) = ancestor.class() else { continue };
            for other in self.members_of_parts(base, name) {
                let other_row = self.project.decl(other);
                let is_match = other_row.can_override()
                    && match self.rules.has(Traits::OVERRIDES_BY_NAME) {
                        true => !self.rules.has(Traits::MIXINS) || row.is(Flags::STATIC) == other_row.is(Flags::STATIC),
                        _ => {
                            !other_row.is(Flags::STATIC | Flags::PRIVATE)
                                && self.has_same_parameters(method, other, ancestor)
                                && self.policy.may_override(self, method, other)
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
