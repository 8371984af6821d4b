//! Builds the tree of states, and checks how each is entered.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::expr::Scope;
use super::{Checked, Checker};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, Draft, MAX_DEPTH, Name, StateKind};
use crate::model::id::{ActionId, StateId};
use crate::model::{Initial, Owner, State, Targets};
use crate::source::Span;

/// A state before it has its number.
struct Sketch<'d> {
    name: &'d Name,
    declared: Option<&'d draft::State>,
    children: Vec<usize>,
}

type Sketches<'d> = IndexMap<&'d str, Sketch<'d>, FxBuildHasher>;

impl Checker {
    /// Numbers the states in document order. Naming a state in a transition declares it.
    pub(super) fn state_tree(&mut self, draft: &Draft) -> Checked<()> {
        let mut sketches = Sketches::default();
        for state @ draft::State { name, .. } in &draft.states {
            let sketch = Sketch { name, declared: Some(state), children: Vec::new() };
            if let Some(first) = sketches.insert(&name.text, sketch) {
                return self.declared_twice(name, first.name.span);
            }
        }
        for name in draft
            .transitions
            .iter()
            .flat_map(|each| std::iter::once(&each.source).chain(&each.targets))
        {
            sketches.entry(&name.text).or_insert(Sketch {
                name,
                declared: None,
                children: Vec::new(),
            });
        }
        if sketches.is_empty() {
            let span = draft.initial.targets.first().map_or_else(Span::default, |name| name.span);
            return self.fail(|_| {
                Diagnostic::error(span, "the model has no transitions")
                    .help("a transition is written `From -> To : input`")
            });
        }
        let mut top = Vec::new();
        for at in 0..sketches.len() {
            match sketches[at].declared.and_then(|state| state.parent.as_ref()) {
                None => top.push(at),
                Some(parent) => match sketches.get_mut(parent.text.as_str()) {
                    Some(parent) => parent.children.push(at),
                    None => {
                        return self
                            .refuse(parent.span, format!("there is no state `{}`", parent.text));
                    }
                },
            }
        }
        top.into_iter().try_for_each(|at| self.add_state(&sketches, at, None, 1))?;
        match sketches.values().find(|sketch| !self.states.contains_key(&sketch.name.text)) {
            Some(Sketch { name, .. }) => self.refuse(
                name.span,
                format!("`{}` lies inside a state that contains itself", name.text),
            ),
            None => Ok(()),
        }
    }

    fn add_state(
        &mut self,
        sketches: &Sketches<'_>,
        at: usize,
        parent: Option<StateId>,
        depth: usize,
    ) -> Checked<()> {
        let Sketch { name: Name { text: name, span }, declared, children } = &sketches[at];
        let (id, kind) = (
            StateId::new(self.model.states.len()),
            declared.map_or(StateKind::Plain, |state| state.kind),
        );
        let state = State {
            name: name.clone(),
            shown_as: declared
                .and_then(|state| state.shown_as.clone())
                .filter(|shown| shown != name),
            kind,
            parent,
            children: Vec::new(),
            histories: Vec::new(),
            initial: Initial::default(),
            entry: None,
            exit: None,
            timers: Vec::new(),
            done: None,
            invariants: Vec::new(),
            shows: declared.map_or_else(Vec::new, |state| state.shows.clone()),
            tags: declared.map_or_else(Vec::new, |state| state.tags.clone()),
            span: *span,
            subtree: id.index()..id.index(),
        };
        if depth > MAX_DEPTH {
            return self.refuse(*span, format!("states are nested more than {MAX_DEPTH} deep"));
        }
        if !children.is_empty() && !matches!(kind, StateKind::Plain | StateKind::Parallel) {
            return self.refuse(
                *span,
                format!("`{name}` is a final state or a history, so it cannot contain states"),
            );
        }
        match (parent, state.is_history()) {
            (Some(parent), true) => self.model.states[parent.index()].histories.push(id),
            (Some(parent), false) => self.model.states[parent.index()].children.push(id),
            (None, true) => {
                return self.refuse(*span, format!("the history `{name}` must lie inside a state"));
            }
            (None, false) => {}
        }
        self.states.insert(name.clone(), id);
        self.model.states.push(state);
        children
            .iter()
            .try_for_each(|&child| self.add_state(sketches, child, Some(id), depth + 1))?;
        self.model.states[id.index()].subtree.end = self.model.states.len();
        if self.model[id].children.is_empty() && !self.model[id].histories.is_empty() {
            return self.refuse(*span, format!("`{name}` has a history but no states to remember"));
        }
        Ok(())
    }

    pub(super) fn state(&mut self, Name { text, span }: &Name) -> Checked<StateId> {
        self.states.get(text).copied().ok_or(()).or_else(|()| {
            self.fail(|checker| {
                Diagnostic::error(*span, format!("there is no state `{text}`"))
                    .suggest(text, checker.model.states.iter().map(|state| state.name.as_str()))
            })
        })
    }

    /// States that can be entered together.
    pub(super) fn targets(&mut self, names: &[Name]) -> Checked<Targets> {
        let mut targets = Targets::new();
        for name in names {
            let target = self.state(name)?;
            let model = &self.model;
            let apart = |&other: &StateId| {
                let common = model
                    .lineage(target)
                    .find(|&outer| outer == other || model.is_inside(other, Some(outer)));
                common.is_some_and(|common| {
                    common != target && common != other && model[common].kind == StateKind::Parallel
                })
            };
            if let Some(&other) = targets.iter().find(|other| !apart(other)) {
                let message = format!(
                    "`{}` and `{}` do not lie in different regions of a parallel state",
                    model[other].name, name.text
                );
                return self.refuse(name.span, message);
            }
            targets.push(target);
        }
        Ok(targets)
    }

    fn optional_action(
        &mut self,
        body: &[draft::Statement],
        owner: Owner,
    ) -> Checked<Option<ActionId>> {
        (!body.is_empty()).then(|| self.action(body, Scope::Action(None), owner)).transpose()
    }

    pub(super) fn state_code(&mut self, written: &draft::State) -> Checked<()> {
        let id = self.state(&written.name)?;
        let entry = self.optional_action(&written.entry, Owner::Entry(id))?;
        let exit = self.optional_action(&written.exit, Owner::Exit(id))?;
        let invariants = self.invariants(&written.invariants);
        let state = &mut self.model.states[id.index()];
        (state.entry, state.exit, state.invariants) = (entry, exit, invariants);
        self.initial(Some(id), &written.initial)
    }

    /// The default entry of a state, or of the whole model.
    pub(super) fn initial(&mut self, of: Option<StateId>, written: &draft::Initial) -> Checked<()> {
        let mut targets = self.targets(&written.targets)?;
        let action = self.optional_action(&written.action, Owner::Initial(of))?;
        let Some(of) = of else {
            if targets.is_empty() {
                let first = &self.model.states[0];
                let message =
                    format!("no state is marked initial, so the first is: `{}`", first.name);
                self.model.warnings.push(Diagnostic::warning(first.span, message));
                targets.push(StateId::new(0));
            }
            self.model.initial = Initial { targets, action };
            return Ok(());
        };
        let (model, state) = (&self.model, &self.model[of]);
        let container = state.parent.filter(|_| state.is_history()).unwrap_or(of);
        // A history that led to one of its own state's histories would never come to an end.
        let fits = |&target: &StateId| {
            model.is_inside(target, Some(container))
                && !(state.is_history() && model[container].histories.contains(&target))
        };
        if let Some(at) = targets.iter().position(|target| !fits(target)) {
            let Name { text, span } = &written.targets[at];
            return self
                .refuse(*span, format!("`{text}` is no state inside `{}`", model[container].name));
        }
        if state.kind == StateKind::Parallel && !targets.is_empty() {
            return self
                .refuse(written.targets[0].span, "a parallel state starts in all its regions");
        }
        self.model.states[of.index()].initial = Initial { targets, action };
        Ok(())
    }

    /// Gives each compound state and each history that does not say where it starts a default.
    pub(super) fn default_entries(&mut self) {
        for state in &mut self.model.states {
            if state.is_compound() && state.initial.targets.is_empty() {
                state.initial.targets.push(state.children[0]);
            }
        }
        for id in self.model.state_ids() {
            let state = &self.model[id];
            let Some(parent) =
                state.parent.filter(|_| state.is_history() && state.initial.targets.is_empty())
            else {
                continue;
            };
            let State { initial, children, histories, kind, .. } = &self.model[parent];
            self.model.states[id.index()].initial.targets = match kind {
                StateKind::Parallel => children.as_slice().into(),
                _ if initial.targets.iter().any(|target| histories.contains(target)) => {
                    children[..1].into()
                }
                _ => initial.targets.clone(),
            };
        }
    }
}
