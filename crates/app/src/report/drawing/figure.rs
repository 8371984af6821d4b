//! What there is to draw, before anything has a place.

use indexmap::IndexMap;
use sneakpath_formats::{action_caption, event_caption};
use sneakpath_model::{ActionId, Initial, Model, StateId, StateKind, TransitionId};

use super::geometry::Size;
use super::text::{BODY_COLUMNS, Covered, LABEL_COLUMNS, Text, least};
use super::visits::Visits;

/// Between a state's border and its text, across and down.
pub const INSET: Size = Size { width: 12.0, height: 8.0 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    State,
    /// A child of a parallel state.
    Region,
    Final,
    History,
    Start,
    Fork,
}

pub struct Node {
    pub shape: Shape,
    pub parent: Option<usize>,
    pub name: Text,
    /// Entry and exit actions, and transitions with no target.
    pub body: Text,
    pub covered: Covered,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: Text,
    pub covered: Covered,
}

/// The states come first among the nodes, each under its own number. Parents precede children.
pub struct Figure {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

impl Node {
    pub fn name_height(&self) -> f64 {
        self.name.size().height + 2.0 * INSET.height
    }

    /// The room for its own text, or for its symbol.
    pub fn head(&self) -> Size {
        let (name, body) = (self.name.size(), self.body.size());
        match self.shape {
            Shape::Start => Size { width: 14.0, height: 14.0 },
            Shape::Fork => Size { width: 10.0, height: 10.0 },
            Shape::History => Size { width: 28.0, height: 28.0 },
            Shape::State | Shape::Region | Shape::Final => {
                let below =
                    if self.body.is_empty() { 0.0 } else { body.height + 1.5 * INSET.height };
                let width = name.width.max(body.width).max(32.0) + 2.0 * INSET.width;
                Size { width, height: self.name_height() + below }
            }
        }
    }
}

impl Figure {
    pub fn of(model: &Model, visits: Option<&Visits>) -> Self {
        let figure = Self { nodes: Vec::new(), arrows: Vec::new() };
        let mut builder = Builder { model, visits, figure };
        let mut ways = IndexMap::<_, Vec<_>>::new();
        for id in model.transition_ids() {
            ways.entry((model[id].source, &model[id].targets[..])).or_default().push(id);
        }
        for state in model.state_ids() {
            builder.state(state, ways.get(&(state, &[][..])).map_or(&[], Vec::as_slice));
        }
        builder.start(None, &model.initial);
        for state in model.state_ids() {
            builder.start(Some(state), &model[state].initial);
        }
        for ((source, targets), transitions) in ways {
            let covered = least(transitions.iter().map(|&id| builder.covered(id)));
            let label = Text::listing(builder.entries(&transitions), LABEL_COLUMNS);
            builder.connect(source.index(), targets, label, covered);
        }
        builder.figure
    }

    /// The innermost node that holds both ends of the arrow, or is one and holds the other.
    pub fn container(&self, &Arrow { from, to, .. }: &Arrow) -> Option<usize> {
        let lineage =
            |node| std::iter::successors(Some(node), |&node: &usize| self.nodes[node].parent);
        let mut outward = lineage(from).skip(usize::from(from == to));
        outward.find(|&outer| lineage(to).any(|other| other == outer))
    }
}

struct Builder<'a> {
    model: &'a Model,
    visits: Option<&'a Visits>,
    figure: Figure,
}

impl Builder<'_> {
    fn covered(&self, transition: TransitionId) -> Covered {
        self.visits.map(|visits| visits.transitions[transition.index()])
    }

    fn state(&mut self, id: StateId, targetless: &[TransitionId]) {
        let (model, state) = (self.model, &self.model[id]);
        let is_region = state.parent.is_some_and(|outer| model[outer].kind == StateKind::Parallel);
        let (shape, name) = match state.kind {
            StateKind::ShallowHistory => (Shape::History, "H"),
            StateKind::DeepHistory => (Shape::History, "H*"),
            StateKind::Final => (Shape::Final, state.shown_name()),
            _ if is_region => (Shape::Region, state.shown_name()),
            _ => (Shape::State, state.shown_name()),
        };
        let actions = [("entry", state.entry), ("exit", state.exit)].into_iter();
        let actions = actions.filter_map(|(when, action)| {
            let effect = self.effect(action);
            (!effect.is_empty()).then(|| (format!("{when}{effect}"), None))
        });
        let body = Text::listing(actions.chain(self.entries(targetless)).collect(), BODY_COLUMNS);
        self.figure.nodes.push(Node {
            shape,
            parent: state.parent.map(StateId::index),
            name: Text::plain(name),
            body,
            covered: self.visits.and_then(|visits| visits.states[id.index()]),
        });
    }

    /// The action after its slash, or nothing.
    fn effect(&self, action: Option<ActionId>) -> String {
        let caption = action.map(|action| action_caption(self.model, action));
        caption.filter(|it| !it.is_empty()).map_or_else(String::new, |it| format!(" / {it}"))
    }

    /// Transitions that differ only in their events share an entry.
    fn entries(&self, transitions: &[TransitionId]) -> Vec<(String, Covered)> {
        let model = self.model;
        let mut alike = IndexMap::<_, Vec<_>>::new();
        for &id in transitions {
            let transition = &model[id];
            let stays_inside = |&target: &StateId| model.is_inside(target, Some(transition.source));
            let is_local = transition.local && transition.targets.iter().any(stays_inside);
            let rest = model.show_guard(&transition.guard) + &self.effect(Some(transition.action));
            let is_eventless =
                transition.sole_trigger().is_some_and(|it| Some(it) == model.eventless);
            let events = transition.triggers.iter().map(|&event| event_caption(model, event));
            alike
                .entry((rest, is_local, is_eventless, self.covered(id)))
                .or_default()
                .extend(events);
        }
        let entries = alike.into_iter().map(|((rest, is_local, _, covered), mut events)| {
            events.dedup();
            let kind = if is_local { "«local» " } else { "" };
            (format!("{kind}{}{rest}", events.join(", ")), covered)
        });
        entries.collect()
    }

    fn marker(&mut self, shape: Shape, parent: Option<usize>, covered: Covered) -> usize {
        let (name, body) = Default::default();
        self.figure.nodes.push(Node { shape, parent, name, body, covered });
        self.figure.nodes.len() - 1
    }

    fn start(&mut self, of: Option<StateId>, initial: &Initial) {
        if initial.targets.is_empty() {
            return;
        }
        let from = match of {
            Some(history) if self.model[history].is_history() => history.index(),
            _ => self.marker(Shape::Start, of.map(StateId::index), None),
        };
        self.connect(from, &initial.targets, Text::plain(&self.effect(initial.action)), None);
    }

    fn connect(&mut self, from: usize, targets: &[StateId], label: Text, covered: Covered) {
        let to = match targets {
            [] => return,
            [only] => only.index(),
            _ => self.marker(Shape::Fork, self.figure.nodes[from].parent, covered),
        };
        self.figure.arrows.push(Arrow { from, to, label, covered });
        for target in targets.iter().filter(|_| targets.len() > 1) {
            let label = Text::default();
            self.figure.arrows.push(Arrow { from: to, to: target.index(), label, covered });
        }
    }
}
