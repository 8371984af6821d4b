//! Vertices become states and edges inputs.
//!
//! From a shared vertex, a walk can go on from any other of its shared name. Such vertices are
//! therefore one state, or children of one, and their edges leave from that. A vertex with actions
//! keeps its own edges and is reached by an input, since going there changes what guards see.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Draft, Expr, Guard, Name, Priority, Signature, State, Transition};
use sneakpath_model::{Diagnostic, Span};

use super::graph::{Arc, Graph, Label, Vertex};
use super::overlap::may_overlap;
use crate::script;
use crate::syntax::text::excerpt;

/// Past this many edges of one name from one state, their guards are no longer compared.
const MAX_ALTERNATIVES: usize = 64;

/// Hands out each name once.
#[derive(Default)]
pub(super) struct Names {
    reserved: FxHashSet<String>,
    /// With the last number that was put after it.
    given: FxHashMap<String, usize>,
}

impl Names {
    /// The wish, or else that with a number which makes it neither given nor reserved.
    pub fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.given.contains_key(&name) || name != wish && self.reserved.contains(&name) {
            let number = self.given.entry(wish.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wish}_{number}");
        }
        self.given.insert(name.clone(), 1);
        name
    }
}

/// Indexes into the draft's states.
#[derive(Clone, Copy, Default)]
struct Home {
    arrival: usize,
    departure: usize,
}

type Alternative = (usize, Option<Expr>);

#[derive(Default)]
struct Builder {
    draft: Draft,
    state_names: Names,
    input_names: Names,
    inputs: IndexMap<String, Span>,
    /// By vertex.
    homes: Vec<Home>,
    /// The guards so far, by outermost state and edge name, each with the state that it leaves.
    alternatives: FxHashMap<(String, String), Vec<Alternative>>,
}

pub(super) fn build(graph: Graph) -> Draft {
    let Graph { name, actions, vertices, mut arcs, warnings } = graph;
    let mut builder =
        Builder { homes: vec![Home::default(); vertices.len()], ..Builder::default() };
    builder.draft = Draft { name, warnings, priority: Priority::FirstWins, ..Draft::default() };
    builder.draft.initial.action = actions;
    builder.state_names.reserved = vertices.iter().filter_map(|v| v.label.name.clone()).collect();
    for name in arcs.iter().filter_map(|arc| arc.label.name.as_ref()) {
        builder.input_names.given.insert(name.clone(), 1);
    }
    builder.add_states(&vertices, &arcs);
    let start = builder.add_start(&mut arcs);
    for arc in arcs {
        let source = arc.source.map_or(start, |vertex| builder.homes[vertex].departure);
        builder.add_transition(source, builder.homes[arc.target].arrival, arc.guard, arc.label);
    }
    let Builder { mut draft, inputs, .. } = builder;
    draft
        .inputs
        .extend(inputs.into_iter().map(|(name, span)| Signature::plain(Name::new(name, span))));
    for state in &mut draft.states {
        state.tags = IndexSet::<_>::from_iter(state.tags.drain(..)).into_iter().collect();
    }
    script::lift_conditions(&mut draft);
    script::declare_variables(&mut draft);
    script::bound_counters(&mut draft);
    draft
}

impl Builder {
    fn add_state(&mut self, shown: &str, span: Span) -> usize {
        let name = self.state_names.fresh(shown);
        let shown_as = (name != shown).then(|| shown.to_owned());
        self.draft.states.push(State { shown_as, ..State::new(Name::new(name, span)) });
        self.draft.states.len() - 1
    }

    fn add_states(&mut self, vertices: &[Vertex], arcs: &[Arc]) {
        let entered: FxHashSet<_> = arcs.iter().map(|arc| arc.target).collect();
        let mut groups: IndexMap<Result<&str, usize>, Vec<usize>> = IndexMap::new();
        for (index, vertex) in vertices.iter().enumerate() {
            groups.entry(vertex.shared.as_deref().ok_or(index)).or_default().push(index);
        }
        for members in groups.values() {
            self.add_group(members, vertices, &entered);
        }
    }

    /// The vertices of one shared name, or a single one.
    fn add_group(&mut self, members: &[usize], vertices: &[Vertex], entered: &FxHashSet<usize>) {
        let label = |member: usize| &vertices[member].label;
        // Vertices that a test cannot tell apart are one state, which the first of them stands for.
        let is_seen = |&member: &usize| label(member).name.is_some() && entered.contains(&member);
        let passive = || members.iter().copied().filter(|&member| label(member).action.is_empty());
        let fallback = passive().find(is_seen).or_else(|| passive().next());
        let mut first_named = FxHashMap::default();
        let mut classes: IndexMap<usize, Vec<usize>> = IndexMap::new();
        for &member in members {
            let leader = match fallback.filter(|_| label(member).action.is_empty()) {
                Some(_) if is_seen(&member) => {
                    *first_named.entry(&label(member).name).or_insert(member)
                }
                other => other.unwrap_or(member),
            };
            classes.entry(leader).or_default().push(member);
        }
        let first = &vertices[members[0]];
        let parent = (first.shared.as_ref().filter(|_| classes.len() > 1))
            .map(|shared| self.add_state(&format!("shared_{shared}"), first.label.span));
        for (leader, class) in classes {
            let Vertex { id, label: leading, shared } = &vertices[leader];
            let shown = leading.name.as_ref().or(shared.as_ref()).unwrap_or(id);
            let arrival =
                self.add_state(if shown.is_empty() { "vertex" } else { shown }, leading.span);
            let parent_name = parent.map(|parent| self.draft.states[parent].name.clone());
            let state = &mut self.draft.states[arrival];
            state.parent = parent_name;
            state.entry = leading.action.clone();
            state.tags = class.iter().flat_map(|&member| label(member).tags.clone()).collect();
            let departure = parent.filter(|_| leading.action.is_empty()).unwrap_or(arrival);
            class.iter().for_each(|&member| self.homes[member] = Home { arrival, departure });
            if let Some(parent) = parent.filter(|_| departure == arrival) {
                let jump = Label { span: leading.span, ..Label::default() };
                self.add_transition(parent, arrival, None, jump);
            }
        }
    }

    /// A lone arrow with no name and no guard only marks the start. Any other is a step.
    fn add_start(&mut self, arcs: &mut Vec<Arc>) -> usize {
        let starts: Vec<_> = (0..arcs.len()).filter(|&arc| arcs[arc].source.is_none()).collect();
        let first = &arcs[starts[0]];
        let start = if starts.len() == 1 && first.label.name.is_none() && first.guard.is_none() {
            let Arc { target, label, .. } = arcs.remove(starts[0]);
            let start = self.homes[target].arrival;
            self.draft.initial.action.extend(label.action);
            self.draft.states[start].tags.extend(label.tags);
            start
        } else {
            self.add_state("Start", first.label.span)
        };
        self.draft.initial.targets = vec![self.draft.states[start].name.clone()];
        start
    }

    fn add_transition(&mut self, source: usize, target: usize, guard: Option<Expr>, label: Label) {
        let [from, to] = [source, target].map(|state| self.draft.states[state].name.clone());
        let input = match label.name {
            Some(name) if self.claim(&name, source, guard.as_ref()) => name,
            Some(name) => {
                let own = self.input_names.fresh(&format!("{name}_to_{}", to.text));
                let [name, shown] = [&name, &own].map(|name| excerpt(name));
                let message = format!(
                    "another edge `{name}` can be taken here too, so this one is the input `{shown}`"
                );
                self.draft.warnings.push(Diagnostic::warning(label.span, message));
                own
            }
            None => {
                let own = self.input_names.fresh(&format!("{}_to_{}", from.text, to.text));
                let message =
                    format!("this step has no name, so it is the input `{}`", excerpt(&own));
                self.draft.warnings.push(Diagnostic::warning(label.span, message));
                own
            }
        };
        self.inputs.entry(input.clone()).or_insert(label.span);
        self.draft.transitions.push(Transition {
            guard: guard.map_or(Guard::Always, |guard| Guard::When(Box::new(guard))),
            action: label.action,
            tags: label.tags,
            ..Transition::new(from, to, Name::new(input, label.span), label.span)
        });
    }

    /// Whether an edge can keep its name: no earlier one of that name can be taken along with it.
    fn claim(&mut self, name: &str, source: usize, guard: Option<&Expr>) -> bool {
        let states = &self.draft.states;
        let outermost = states[source].parent.as_ref().unwrap_or(&states[source].name);
        let earlier =
            self.alternatives.entry((outermost.text.clone(), name.to_owned())).or_default();
        let are_siblings =
            |a: usize, b: usize| a != b && states[a].parent.is_some() && states[b].parent.is_some();
        let is_free = earlier.len() < MAX_ALTERNATIVES
            && earlier.iter().all(|(other, other_guard)| {
                are_siblings(source, *other) || !may_overlap([guard, other_guard.as_ref()])
            });
        if is_free {
            earlier.push((source, guard.cloned()));
        }
        is_free
    }
}
