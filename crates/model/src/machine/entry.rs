//! Works out which states a transition enters: SCXML's `computeEntrySet`.

use smallvec::SmallVec;

use super::Machine;
use super::chart::Domain;
use super::layout::States;
use super::patch::Patch;
use crate::draft::StateKind;
use crate::model::id::{ActionId, StateId};

/// The actions of default entries, each with the state after whose entry it runs.
type DefaultActions = SmallVec<[(StateId, ActionId); 2]>;

pub(super) struct EntrySet<'a> {
    machine: &'a Machine<'a>,
    states: States,
    default_actions: DefaultActions,
}

impl<'a> EntrySet<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        Self { machine, states: States::new(), default_actions: DefaultActions::new() }
    }

    /// The states in document order.
    pub fn finish(mut self) -> (States, DefaultActions) {
        self.states.sort_unstable();
        self.states.dedup();
        (self.states, self.default_actions)
    }

    /// Adds the targets, what they start in, and the states between them and the domain.
    pub fn add_targets(&mut self, targets: &[StateId], domain: Domain, config: &[i64]) {
        let model = self.machine.model;
        let targets = self.resolve_histories(targets, config);
        targets.iter().for_each(|&target| self.add_with_descendants(target, config));
        for &target in &targets {
            for ancestor in model
                .lineage(target)
                .skip(1)
                .take_while(|&ancestor| model.is_inside(ancestor, domain))
            {
                self.states.push(ancestor);
                self.add_missing_regions(ancestor, config);
            }
        }
    }

    fn resolve_histories(&mut self, targets: &[StateId], config: &[i64]) -> States {
        let (machine, mut resolved) = (self.machine, States::new());
        for &target in targets {
            let state = &machine.model[target];
            if !state.is_history() {
                resolved.push(target);
            } else if let Some(recorded) = machine.recorded(target, config) {
                resolved.extend(recorded);
            } else {
                self.default_actions.extend(state.parent.zip(state.initial.action));
                resolved
                    .extend(self.resolve_histories(machine.initial_targets(Some(target)), config));
            }
        }
        resolved
    }

    fn add_with_descendants(&mut self, state: StateId, config: &[i64]) {
        let machine = self.machine;
        self.states.push(state);
        if machine.model[state].is_compound() {
            self.default_actions
                .extend(machine.model[state].initial.action.map(|action| (state, action)));
            self.add_targets(machine.initial_targets(Some(state)), Some(state), config);
        }
        self.add_missing_regions(state, config);
    }

    fn add_missing_regions(&mut self, state: StateId, config: &[i64]) {
        let model = self.machine.model;
        for &region in
            model[state].children.iter().filter(|_| model[state].kind == StateKind::Parallel)
        {
            if !self.states.iter().any(|entered| model[region].subtree.contains(&entered.index())) {
                self.add_with_descendants(region, config);
            }
        }
    }
}

impl Machine<'_> {
    /// Where a state, a history or the whole model starts.
    pub(super) fn initial_targets(&self, of: Option<StateId>) -> &[StateId] {
        match self.patch() {
            Some(Patch::Initial { of: patched, state }) if *patched == of => {
                std::slice::from_ref(state)
            }
            _ => &of.map_or(&self.model.initial, |state| &self.model[state].initial).targets,
        }
    }

    /// The targets, with each history replaced by where it leads.
    pub(super) fn effective_targets(&self, targets: &[StateId], config: &[i64]) -> States {
        EntrySet::new(self).resolve_histories(targets, config)
    }

    /// The states that a history remembers, once its state has been left.
    fn recorded(&self, history: StateId, config: &[i64]) -> Option<States> {
        let (model, layout) = (self.model, &self.model.program.layout);
        let (record, parent) = (layout.records[history.index()], model[history].parent?);
        if config[record] == 0 {
            return None;
        }
        let first = layout.remembered(model, history).start;
        let mut states = States::new();
        match model[history].kind {
            StateKind::DeepHistory => layout.descend(
                model,
                parent,
                &|slot| config[record + 1 + slot - first],
                &mut |state| {
                    states.extend(model[state].is_atomic().then_some(state));
                },
            ),
            _ if model[parent].is_compound() => {
                states.push(StateId::new(config[record + 1] as usize))
            }
            _ => states.extend_from_slice(&model[parent].children),
        }
        Some(states)
    }
}
