//! A drawing as a statechart: its states, where each starts, and what each does.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Draft, Initial, Priority, State, StateKind};

use super::assumptions::Assumptions;
use super::behaviour::Behaviour;
use super::code::assigns;
use super::drawing::{Arrow, Drawing, Kind, Node, NodeId, TOP};
use super::label::{Description, Label};
use super::routes::{Route, Router};
use super::transitions::{Departure, Transitions};
use crate::script;

struct Builder<'d> {
    drawing: &'d Drawing,
    children: Vec<Vec<NodeId>>,
    /// The states that a fork leads into, and that so need no start arrow.
    forked: FxHashSet<NodeId>,
    states: Vec<State>,
    transitions: Transitions<'d>,
}

pub(super) fn build(mut drawing: Drawing) -> Result<Draft, Diagnostic> {
    let mut assumptions = std::mem::take(&mut drawing.assumptions);
    let labels: Vec<_> = drawing.arrows.iter().map(|arrow| Label::parse(&arrow.label)).collect();
    let descriptions: Vec<_> =
        drawing.nodes.iter().map(|node| descriptions(node, &mut assumptions)).collect();
    let all_labels = labels.iter().chain(descriptions.iter().flatten().map(Description::label));
    let router = Router {
        drawing: &drawing,
        labels: &labels,
        outgoing: &drawing.arrows_by(|arrow| arrow.from),
        behaviour: Behaviour::new(all_labels, assumptions),
        exits_assign: false,
        stops: Default::default(),
        branches: FxHashMap::default(),
    };
    let forked = drawing.arrows.iter().filter(|it| drawing.nodes[it.from].kind == Kind::Fork);
    let mut builder = Builder {
        drawing: &drawing,
        children: drawing.children(),
        forked: forked.map(|arrow| drawing.nodes[arrow.to].parent).collect(),
        states: drawing.nodes.iter().map(|node| state(&drawing, node)).collect(),
        transitions: Transitions { router, all: Vec::new(), size: 0 },
    };
    builder.add_entries_and_exits(&descriptions);
    builder.add_transitions(&descriptions)?;
    Ok(builder.finish())
}

fn descriptions(node: &Node, assumptions: &mut Assumptions) -> Vec<Description> {
    let lines = node.descriptions.iter().flat_map(|it| it.text.lines().map(|line| (line, it.span)));
    let parse = |(line, span): (&str, _)| {
        let description = Description::parse(line, span);
        if description.is_none() && Description::is_doubtful(line) {
            let message = "`{}` is passed over as prose; behaviour is written `event / action`";
            assumptions.add(span, message, line);
        }
        description
    };
    lines.filter_map(parse).collect()
}

fn state(drawing: &Drawing, node: &Node) -> State {
    let kind = match node.kind {
        Kind::Parallel => StateKind::Parallel,
        Kind::End => StateKind::Final,
        Kind::ShallowHistory => StateKind::ShallowHistory,
        Kind::DeepHistory => StateKind::DeepHistory,
        _ => StateKind::Plain,
    };
    let parent = (node.parent != TOP).then(|| drawing.nodes[node.parent].name.clone());
    State { kind, parent, ..State::new(node.name.clone()) }
}

impl<'d> Builder<'d> {
    fn kind(&self, node: NodeId) -> Kind {
        self.drawing.nodes[node].kind
    }

    fn arrows(&self, node: NodeId) -> impl Iterator<Item = (&'d Arrow, &'d Label)> + use<'d> {
        let Router { drawing, labels, outgoing, .. } = self.transitions.router;
        outgoing[node].iter().map(move |&index| (&drawing.arrows[index], &labels[index]))
    }

    fn add_entries_and_exits(&mut self, descriptions: &[Vec<Description>]) {
        let router = &mut self.transitions.router;
        for (state, descriptions) in self.states.iter_mut().zip(descriptions) {
            for description in descriptions {
                match description {
                    Description::Entry(label) => {
                        state.entry.extend(router.behaviour.state_actions(label))
                    }
                    Description::Exit(label) => {
                        state.exit.extend(router.behaviour.state_actions(label))
                    }
                    Description::Internal(_) => {}
                }
            }
            router.exits_assign |= assigns(&state.exit);
        }
    }

    fn add_transitions(&mut self, descriptions: &'d [Vec<Description>]) -> Result<(), Diagnostic> {
        for (node, descriptions) in descriptions.iter().enumerate() {
            if self.kind(node) == Kind::State {
                self.add_start(node)?;
            }
            if self.kind(node).is_state() {
                let internal = descriptions.iter().filter_map(|description| match description {
                    Description::Internal(label) => {
                        Some(Departure { label, to: None, awaits: &[], span: label.span })
                    }
                    _ => None,
                });
                let departures: Vec<_> = self.arrows(node).map(departure).chain(internal).collect();
                self.transitions.leave_state(node, &departures, self.finishes(node))?;
            }
        }
        for node in
            (0..self.states.len()).filter(|&node| self.drawing.nodes[node].kind.is_history())
        {
            self.add_history_default(node);
        }
        // Leaving one choice may stop in another.
        let mut next = 0;
        while let Some(&stop) = self.transitions.router.stops.get_index(next) {
            if self.kind(stop) == Kind::Choice {
                self.transitions.leave_choice(stop)?;
            }
            next += 1;
        }
        Ok(())
    }

    fn finishes(&self, node: NodeId) -> bool {
        let mut children = self.children[node].iter().copied();
        match self.kind(node) {
            Kind::Parallel => children.all(|it| !self.kind(it).is_state() || self.finishes(it)),
            _ => children.any(|child| self.kind(child) == Kind::End),
        }
    }

    fn add_start(&mut self, scope: NodeId) -> Result<(), Diagnostic> {
        let starts = self.children[scope].iter().filter(|&&child| self.kind(child) == Kind::Start);
        let mut seen = FxHashSet::default();
        let arrows = starts.flat_map(|&start| self.arrows(start));
        let arrows: Vec<_> =
            arrows.filter(|(it, _)| seen.insert((it.to, &it.label.text))).collect();
        let Some(&(first, label)) = arrows.first() else {
            self.start_at_first_state(scope);
            return Ok(());
        };
        if let Some(initial) =
            (arrows.len() == 1).then(|| self.way_in(scope, first, label)).flatten()
        {
            self.states[scope].initial = initial;
            return Ok(());
        }
        let (start, router) = (&self.drawing.nodes[first.from].name, &mut self.transitions.router);
        let message =
            "there is no one state to start in, so `{}` is a state with an input for each arrow";
        router.behaviour.assumptions.add(first.span, message, &start.text);
        router.stops.insert(first.from);
        self.states[scope].initial = start.clone().into();
        let departures: Vec<_> = arrows.into_iter().map(departure).collect();
        self.transitions.leave_state(first.from, &departures, false)
    }

    /// An arrow that is taken on entering the scope, if it stays inside.
    fn way_in(&mut self, scope: NodeId, arrow: &Arrow, label: &Label) -> Option<Initial> {
        let (drawing, router) = (self.drawing, &mut self.transitions.router);
        let action = router.behaviour.actions(label);
        let Route { targets, action, .. } = router.end(Route {
            guards: Vec::new(),
            action,
            targets: vec![arrow.to],
            span: arrow.span,
        });
        let is_history = |node: NodeId| drawing.nodes[node].kind.is_history();
        let is_astray = |&target: &NodeId| {
            drawing.child_towards(scope, target).is_none()
                || (is_history(arrow.from) && is_history(target))
        };
        if targets.iter().any(is_astray) {
            return None;
        }
        router.pass_over_trigger(label);
        let targets =
            targets.into_iter().map(|target| drawing.nodes[target].name.clone()).collect();
        Some(Initial { targets, action })
    }

    fn inner_states(&self, scope: NodeId) -> impl Iterator<Item = &'d Node> {
        let nodes = &self.drawing.nodes;
        let children = self.children[scope].iter().map(move |&child| &nodes[child]);
        let ends = children.clone().filter(|node| node.kind == Kind::End);
        children.filter(|node| node.kind.is_state()).chain(ends)
    }

    fn start_at_first_state(&mut self, scope: NodeId) {
        let Some(Node { name, .. }) = self.inner_states(scope).next() else { return };
        if self.inner_states(scope).nth(1).is_some() && !self.forked.contains(&scope) {
            let message = "no arrow from `[*]` says where to start, so it is the first state, `{}`";
            self.transitions.router.behaviour.assumptions.add(name.span, message, &name.text);
        }
        self.states[scope].initial = name.clone().into();
    }

    fn add_history_default(&mut self, history: NodeId) {
        let scope = self.drawing.nodes[history].parent;
        for (arrow, label) in self.arrows(history) {
            let is_usable = self.states[history].initial.targets.is_empty();
            match is_usable.then(|| self.way_in(scope, arrow, label)).flatten() {
                Some(initial) => self.states[history].initial = initial,
                None => {
                    let message =
                        "a history has one arrow, to a state beside it, so this one is left out";
                    self.transitions.router.behaviour.assumptions.add(arrow.span, message, "");
                }
            }
        }
        let start = &self.states[scope].initial.targets;
        let starts_here = start.contains(&self.drawing.nodes[history].name);
        if starts_here && self.states[history].initial.targets.is_empty() {
            let first = self.inner_states(scope).next();
            self.states[history].initial.targets.extend(first.map(|node| node.name.clone()));
        }
    }

    fn finish(mut self) -> Draft {
        let Transitions { router, all, .. } = self.transitions;
        let is_real = |&node: &NodeId| {
            let kind = self.drawing.nodes[node].kind;
            kind.is_state()
                || kind.is_history()
                || kind == Kind::End
                || router.stops.contains(&node)
        };
        let mut draft = Draft {
            name: self.drawing.name.clone(),
            initial: std::mem::take(&mut self.states[TOP].initial),
            transitions: all,
            priority: Priority::FirstWins,
            observes_state: true,
            ..Draft::default()
        };
        let mut pending: Vec<_> = self.children[TOP].iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            draft.states.extend(is_real(&node).then(|| self.states[node].clone()));
            pending.extend(self.children[node].iter().rev());
        }
        let Behaviour { alphabet, mut assumptions, .. } = router.behaviour;
        alphabet.declare(&mut draft, &mut assumptions);
        draft.warnings = assumptions.into_warnings();
        script::declare_variables(&mut draft);
        script::bound_counters(&mut draft);
        draft
    }
}

fn departure<'d>((arrow, label): (&'d Arrow, &'d Label)) -> Departure<'d> {
    Departure { label, to: Some(arrow.to), awaits: &arrow.awaits, span: arrow.span }
}
