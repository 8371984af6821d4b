//! How much of what the oracle asks for an implementation let be compared.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use sneakpath_model::{Contract, ContractKind, ObserverId, Origin, Span, StateId};

use super::contracts::describe;
use super::implementation::Reply;
use super::judge::{Judge, Oracle};

#[derive(Default)]
pub(super) struct Visibility {
    /// Whether any reply was no error, so that it could have passed on nothing.
    has_calm_reply: bool,
    /// Whether an output, a result or an exception was compared.
    pub has_answer: bool,
    /// Whether a state was reported or checked.
    pub has_state: bool,
    /// Whether some reply lacked the state. A check only confirms one, and tells none from another.
    pub lacked_state: bool,
    /// Whether a test meant other handles than it was planned for, and whether one had to end early.
    pub has_strayed: bool,
    pub was_cut_short: bool,
    observers: FixedBitSet,
    /// Those that some reply lacked, though the model predicted them.
    missing_observers: FixedBitSet,
    /// Atomic states that were neither reported nor checked on arrival.
    unchecked: IndexSet<StateId, FxBuildHasher>,
    due_contracts: FixedBitSet,
    evaluated_contracts: FixedBitSet,
}

impl Visibility {
    pub fn note_reply(&mut self, reply: &Reply) {
        self.has_calm_reply |= reply.error.is_none();
    }

    pub fn note_observer(&mut self, observer: ObserverId) {
        self.observers.grow_and_insert(observer.index());
    }

    pub fn note_missing(&mut self, observer: ObserverId) {
        self.missing_observers.grow_and_insert(observer.index());
    }

    pub fn note_unchecked(&mut self, state: StateId) {
        self.unchecked.insert(state);
    }

    pub fn note_contract(&mut self, index: usize, was_evaluated: bool) {
        self.due_contracts.grow_and_insert(index);
        if was_evaluated {
            self.evaluated_contracts.grow_and_insert(index);
        }
    }

    pub fn absorb(&mut self, later: Self) {
        self.has_calm_reply |= later.has_calm_reply;
        self.has_answer |= later.has_answer;
        self.has_state |= later.has_state;
        self.lacked_state |= later.lacked_state;
        self.has_strayed |= later.has_strayed;
        self.was_cut_short |= later.was_cut_short;
        self.observers.union_with(&later.observers);
        self.missing_observers.union_with(&later.missing_observers);
        self.unchecked.extend(later.unchecked);
        self.due_contracts.union_with(&later.due_contracts);
        self.evaluated_contracts.union_with(&later.evaluated_contracts);
    }

    pub fn is_blind(&self) -> bool {
        self.has_calm_reply
            && !(self.has_answer || self.has_state)
            && self.observers.is_clear()
            && self.evaluated_contracts.is_clear()
    }

    /// Whether all that the model shows was compared, as the complete methods assume.
    pub fn is_whole(&self, judge: &Judge<'_>) -> bool {
        let has_observers = self.observers.count_ones(..) == judge.model.observers.len();
        let has_state = judge.compares_state() && !self.lacked_state;
        has_observers
            && !(self.has_strayed || self.was_cut_short)
            && self.missing_observers.is_clear()
            && (has_state || !judge.model.observes_state())
    }

    pub fn unseen(&self, judge: &Judge<'_>) -> Unseen {
        let (model, contracts) = (judge.model, judge.contracts.all());
        let observers = (model.observer_ids().filter(|_| judge.compares_observers()))
            .filter(|id| !self.observers.contains(id.index()));
        let patchy = model.observer_ids().filter(|id| {
            self.observers.contains(id.index()) && self.missing_observers.contains(id.index())
        });

        let (mut by_invariant, mut has_contract) = (Vec::new(), false);
        for index in self.evaluated_contracts.ones() {
            match contracts[index].kind {
                ContractKind::StateInvariant(state) => by_invariant.push(state),
                _ => has_contract = true,
            }
        }
        let has_state = self.has_state || !by_invariant.is_empty();
        let states = self.unchecked.iter().filter(|it| has_state && !by_invariant.contains(it));
        let states: IndexSet<_> = states.map(|&it| model[it].shown_name().to_owned()).collect();

        let skipped = self.due_contracts.difference(&self.evaluated_contracts);
        let skipped = skipped.map(|index| Unevaluated {
            contract: describe(model, &contracts[index]),
            span: contracts[index].condition.span,
            reason: why_not(&contracts[index]),
        });
        let is_idle = |level: &Oracle| match level {
            Oracle::Outputs | Oracle::State => false,
            Oracle::Contracts => !has_contract,
            Oracle::Full => self.observers.is_clear(),
        };
        Unseen {
            observers: observers.map(|id| model[id].name.clone()).collect(),
            patchy_observers: patchy.map(|id| model[id].name.clone()).collect(),
            state: !has_state && !self.unchecked.is_empty(),
            states: states.into_iter().collect(),
            contracts: skipped.collect(),
            idle_level: judge.level.filter(is_idle),
            ends_of_tests: self.was_cut_short,
        }
    }
}

fn why_not(contract: &Contract<'_>) -> String {
    let names = |only_hidden: bool| {
        let readings = contract.readings.iter();
        let named = readings.filter(|each| !only_hidden || each.origin == Origin::Hidden);
        named.map(|each| format!("`{}`", each.name)).collect::<Vec<_>>().join(", ")
    };
    match (names(true), names(false)) {
        (hidden, _) if !hidden.is_empty() => format!("no observer shows {hidden}"),
        (_, all) if all.is_empty() => "it names no variable, observer or result".to_owned(),
        (_, all) => format!("the implementation did not show all that it needs: {all}"),
    }
}

/// What the oracle asks for and the implementation did not show, so that it was not compared.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Unseen {
    pub observers: Vec<String>,
    /// Those that it showed after some steps only.
    pub patchy_observers: Vec<String>,
    /// No state at all.
    pub state: bool,
    /// These states, although others were.
    pub states: Vec<String>,
    pub contracts: Vec<Unevaluated>,
    /// `contracts` or `full`, if it was asked for and compared no more than the level below.
    pub idle_level: Option<Oracle>,
    /// Steps that were not sent, as they may be impossible while it is open which handle is which.
    pub ends_of_tests: bool,
}

/// A condition of a contract that applied to some steps, and could be evaluated at none.
#[derive(Debug, PartialEq, Eq)]
pub struct Unevaluated {
    pub contract: String,
    pub span: Span,
    pub reason: String,
}
