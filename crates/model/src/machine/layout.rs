//! Where things lie in a configuration, which is a row of 64-bit slots.

use crate::id::{StateId, VariableId};
use crate::model::Model;
use crate::value::Value;

pub(super) const STATE_SLOT: usize = 0;

pub(super) fn slot_of(variable: VariableId) -> usize {
    STATE_SLOT + 1 + variable.index()
}

pub(super) fn state_in(config: &[i64]) -> StateId {
    StateId::new(config[STATE_SLOT] as usize)
}

impl Model {
    /// The least and the greatest value of each slot. Only a mutant can leave them.
    pub fn slot_bounds(&self) -> Vec<(i64, i64)> {
        let variables = self.variables.iter().map(|variable| variable.ty.bounds());
        std::iter::once((0, self.states.len() as i64 - 1)).chain(variables).collect()
    }

    pub(super) fn start_slots(&self) -> Vec<i64> {
        let variables = self.variables.iter().map(|variable| variable.start);
        std::iter::once(self.initial.index() as i64).chain(variables).collect()
    }

    pub fn active_states(&self, config: &[i64]) -> impl Iterator<Item = StateId> + use<> {
        std::iter::once(state_in(config))
    }

    /// The names of the active states, as suites and adapters give them.
    pub fn state_names(&self, config: &[i64]) -> Vec<String> {
        self.active_states(config).map(|state| self[state].name.clone()).collect()
    }

    /// Whether two configurations are in the same states, with different values.
    pub fn differ_only_in_data(&self, one: &[i64], other: &[i64]) -> bool {
        one[STATE_SLOT] == other[STATE_SLOT] && one != other
    }

    pub fn value_of(&self, variable: VariableId, config: &[i64]) -> Value {
        self[variable].ty.decode(config[slot_of(variable)])
    }

    /// `Menu, tries = 0, balance = 100`
    pub fn show_configuration(&self, config: &[i64]) -> String {
        let values = self
            .variable_ids()
            .map(|id| format!("{} = {}", self[id].name, self.value_of(id, config)));
        self.state_names(config).into_iter().chain(values).collect::<Vec<_>>().join(", ")
    }
}
