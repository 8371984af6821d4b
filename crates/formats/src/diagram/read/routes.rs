//! Follows an arrow through choices and forks to the states in which it ends, so that one step
//! takes all of the way.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use sneakpath_model::Span;
use sneakpath_model::draft::Statement;

use super::behaviour::Behaviour;
use super::code::{assigns, reads_any};
use super::drawing::{Drawing, Kind, NodeId};
use super::guard::Formula;
use super::label::Label;

/// Past either of these, a way ends in the choice that it has come to.
const MAX_CHOICES: usize = 16;
const MAX_ROUTES: usize = 256;

#[derive(Clone)]
pub(super) struct Route {
    pub guards: Vec<Formula>,
    pub action: Vec<Statement>,
    pub targets: Vec<NodeId>,
    /// That of its last arrow.
    pub span: Span,
}

pub(super) struct Router<'d> {
    pub drawing: &'d Drawing,
    pub labels: &'d [Label],
    pub outgoing: &'d [Vec<usize>],
    pub behaviour: Behaviour,
    /// Whether leaving a state can change a variable.
    pub exits_assign: bool,
    /// The pseudo-states in which a way ends, and which so have to be states.
    pub stops: IndexSet<NodeId>,
    pub branches: FxHashMap<NodeId, Rc<[Route]>>,
}

impl Router<'_> {
    /// The way along one arrow, or with no target along none.
    pub fn leg(&mut self, label: &Label, to: Option<NodeId>, span: Span) -> Route {
        let guards = self.behaviour.guard(label).into_iter().collect();
        Route { guards, action: self.behaviour.actions(label), targets: Vec::from_iter(to), span }
    }

    /// All the ways on, in the order in which their guards are tried.
    pub fn follow(&mut self, route: Route) -> Vec<Route> {
        let mut routes = Vec::new();
        self.extend(route, &mut Vec::new(), &mut routes);
        routes
    }

    fn extend(&mut self, route: Route, passed: &mut Vec<NodeId>, routes: &mut Vec<Route>) {
        let choice = route.targets.first().copied();
        let choice = choice.filter(|&node| self.drawing.nodes[node].kind == Kind::Choice);
        let Some(choice) =
            choice.filter(|&choice| self.can_pass(&route, choice, passed, routes.len()))
        else {
            return routes.push(self.end(route));
        };
        passed.push(choice);
        for branch in self.branches(choice).iter() {
            let guards = [&route.guards[..], &branch.guards].concat();
            let action = [&route.action[..], &branch.action].concat();
            let targets = branch.targets.clone();
            self.extend(Route { guards, action, targets, span: branch.span }, passed, routes);
        }
        passed.pop();
    }

    fn can_pass(&mut self, route: &Route, choice: NodeId, passed: &[NodeId], found: usize) -> bool {
        let branches = self.branches(choice);
        if passed.len() >= MAX_CHOICES
            || passed.contains(&choice)
            || found + branches.len() > MAX_ROUTES
        {
            return false;
        }
        // A choice sees the values that the way to it has assigned.
        let mut guards = branches.iter().flat_map(|branch| &branch.guards);
        !((self.exits_assign || assigns(&route.action))
            && guards.any(|guard| reads_any(&guard.expr, &self.behaviour.code.variables)))
    }

    /// Spreads the route over the branches of a fork. A choice in which it ends becomes a stop.
    pub fn end(&mut self, mut route: Route) -> Route {
        let kind = |node: NodeId| self.drawing.nodes[node].kind;
        let (mut pending, mut seen) = (std::mem::take(&mut route.targets), IndexSet::new());
        while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            if kind(node) != Kind::Fork {
                route.targets.push(node);
                self.stops.extend((kind(node) == Kind::Choice).then_some(node));
                continue;
            }
            for &arrow in &self.outgoing[node] {
                self.pass_over_trigger(&self.labels[arrow]);
                route.action.extend(self.behaviour.actions(&self.labels[arrow]));
            }
            pending.extend(self.outgoing[node].iter().rev().map(|&it| self.drawing.arrows[it].to));
        }
        route
    }

    /// For an arrow that is taken as a matter of course.
    pub fn pass_over_trigger(&mut self, label: &Label) {
        if let Some(text) = [&label.trigger, &label.guard].into_iter().find(|it| !it.is_empty()) {
            let message = "this arrow needs no event and has no guard, so `{}` is passed over";
            self.behaviour.assumptions.add(label.span, message, text);
        }
    }

    /// The arrows out of a choice, with the one that has no guard last.
    pub fn branches(&mut self, choice: NodeId) -> Rc<[Route]> {
        if let Some(known) = self.branches.get(&choice) {
            return Rc::clone(known);
        }
        let mut branches: Vec<_> =
            self.outgoing[choice].iter().map(|&it| self.branch(it)).collect();
        branches.sort_by_key(|branch| branch.guards.is_empty());
        let name = |node: NodeId| &self.drawing.nodes[node].name.text;
        for branch in branches.iter_mut().rev().skip(1).filter(|branch| branch.guards.is_empty()) {
            let text = format!("{}_to_{}", name(choice), name(branch.targets[0]));
            branch.guards.push(self.behaviour.condition(&text, branch.span));
        }
        Rc::clone(self.branches.entry(choice).or_insert(branches.into()))
    }

    fn branch(&mut self, index: usize) -> Route {
        let (arrow, label) = (&self.drawing.arrows[index], &self.labels[index]);
        if !label.trigger.is_empty() && !label.guard.is_empty() {
            let message = "an arrow out of a choice needs no event, so `{}` is passed over";
            self.behaviour.assumptions.add(label.span, message, &label.trigger);
        }
        let mut label = label.clone().into_branch();
        // The choice's own name is then the question.
        let answer = match label.guard.to_ascii_lowercase().as_str() {
            "yes" | "y" | "true" => true,
            "no" | "n" | "false" => false,
            _ => return self.leg(&label, Some(arrow.to), arrow.span),
        };
        label.guard.clear();
        let question =
            self.behaviour.condition(&self.drawing.nodes[arrow.from].name.text, label.span);
        let guards = vec![if answer { question } else { question.negated() }];
        Route { guards, ..self.leg(&label, Some(arrow.to), arrow.span) }
    }
}
