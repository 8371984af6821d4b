//! How much of what the model shows an implementation let be compared.

use indexmap::IndexSet;
use sneakpath_model::Model;

use super::simulation::Simulation;
use crate::implementation::Reply;

#[derive(Default)]
pub(super) struct Visibility<'m> {
    /// Whether any reply had something to compare, and whether any had nothing.
    has_telling_reply: bool,
    has_blank_reply: bool,
    observers: IndexSet<&'m str>,
    has_state: bool,
    /// Atomic states that were neither reported nor checked on arrival.
    unchecked: IndexSet<&'m str>,
}

impl<'m> Visibility<'m> {
    pub fn note_reply(&mut self, expected: &Simulation<'m>, reply: &Reply) {
        let is_telling = expected.can_judge(reply);
        self.has_telling_reply |= is_telling;
        self.has_blank_reply |= !is_telling && reply.error.is_none();
        self.has_state |= reply.state.is_some();
        let names = expected.model().observers.iter().map(|observer| observer.name.as_str());
        self.observers.extend(names.filter(|&name| reply.observed.contains_key(name)));
    }

    pub fn note_check(&mut self) {
        (self.has_telling_reply, self.has_state) = (true, true);
    }

    pub fn note_unchecked(&mut self, state: &'m str) {
        self.unchecked.insert(state);
    }

    pub fn is_blind(&self) -> bool {
        self.has_blank_reply && !self.has_telling_reply
    }

    pub fn unseen(&self, model: &Model) -> Unseen {
        let observers = model.observers.iter().map(|observer| &observer.name);
        let observers = observers.filter(|name| !self.observers.contains(name.as_str()));
        let states = self.unchecked.iter().filter(|_| self.has_state);
        Unseen {
            observers: observers.cloned().collect(),
            state: !self.has_state && !self.unchecked.is_empty(),
            states: states.map(|&name| name.to_owned()).collect(),
        }
    }
}

/// What the model shows and the implementation did not, so that it was not compared.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Unseen {
    pub observers: Vec<String>,
    /// No state at all.
    pub state: bool,
    /// These states, although others were.
    pub states: Vec<String>,
}
