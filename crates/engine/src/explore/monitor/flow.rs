//! Watches for a variable's value to get from one definition to a use.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sneakpath_model::Mark;

use super::Phase;

pub(crate) struct Flow {
    pub definition: Mark,
    /// Any one of them will do.
    pub uses: Arc<FxHashSet<Mark>>,
    /// Every definition of the variable.
    pub definitions: Arc<FxHashSet<Mark>>,
}

impl Flow {
    /// A statement that uses the variable and defines it does so in that order.
    pub(super) fn advance(&self, mut phase: Phase, marks: &[Mark]) -> Phase {
        for mark in marks {
            if phase != Phase::Idle && self.uses.contains(mark) {
                return Phase::Met;
            } else if *mark == self.definition {
                phase = Phase::Partway(0);
            } else if phase != Phase::Idle && self.definitions.contains(mark) {
                phase = Phase::Idle;
            }
        }
        phase
    }
}
