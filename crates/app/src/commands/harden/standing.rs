//! Where each mutant stands, as the user's tests, the search and the new tests meet it in turn.

use std::collections::HashSet;

use sneakpath_mutate::MutantResult;

use super::confirming::Written;
use super::{Added, CodeKills, Survivor};
use crate::measure::code_mutation::{Mutation, OwnVerdicts};

pub(super) fn is_kill(result: &MutantResult) -> bool {
    matches!(result, MutantResult::Row(_)) && !result.survives()
}

/// The mutants that the user's own tests leave alive, by their places.
pub(super) fn survivors_of(mutation: &Mutation, own: &OwnVerdicts) -> Vec<usize> {
    let mut open = mutation.open_mutants();
    open.retain(|it| own.results.get(it).is_none_or(MutantResult::survives));
    open
}

impl CodeKills {
    /// What the search cannot run is not viable, unless the user's tests have run it.
    pub(super) fn by_own_tests(
        mutation: &Mutation,
        own: &OwnVerdicts,
        is_unrunnable: impl Fn(&usize) -> bool,
    ) -> Self {
        let (mutants, open) = (&mutation.mutants, mutation.open_mutants());
        let (mut killed, mut not_viable, mut survivors) = (0, 0, Vec::new());
        for mutant in &open {
            match own.results.get(mutant) {
                Some(result) if is_kill(result) => killed += 1,
                Some(MutantResult::NotViable(_)) => not_viable += 1,
                None if is_unrunnable(mutant) => not_viable += 1,
                _ => survivors.push(Survivor::of(mutants, *mutant)),
            }
        }
        Self {
            total: mutants.list.len(),
            equivalent: mutants.list.len() - open.len(),
            not_viable,
            killed_before: killed,
            killed,
            survivors,
            skipped: mutants.skipped,
            passed_over: mutation.passed_over.clone(),
            added: Added { tests: 0, steps: 0 },
        }
    }

    pub(super) fn add(&mut self, Written { tests, .. }: &Written) {
        let killed = HashSet::<_>::from_iter(tests.iter().flat_map(|it| &it.mutants));
        self.killed += killed.len();
        self.survivors.retain(|it| !killed.contains(&it.id));
        let steps = tests.iter().map(|it| it.pin.script.len()).sum();
        self.added = Added { tests: tests.len(), steps };
    }
}
