//! The tests will share a process, in any order, so none may disturb another.

use sneakpath_emit::pinned::Pin;
use sneakpath_mutate::{Seen, Version};

use super::Hunter;
use crate::Result;
use crate::steady::note_differences;

/// Each costs a new process.
const MAX_SUSPECTS: usize = 12;

impl Hunter<'_, '_> {
    /// The places of the tests that have to go for the others to pass.
    pub(super) fn troublemakers(&mut self, tests: &[&Pin]) -> Result<Vec<usize>> {
        let (mut kept, mut gone) = (Vec::from_iter(0..tests.len()), Vec::new());
        loop {
            let order = Vec::from_iter(kept.iter().chain(kept.iter().rev()).copied());
            let Some(failure) = self.first_to_fail(tests, &order)? else { return Ok(gone) };
            let culprit = self.culprit(tests, &order[..failure], order[failure])?;
            kept.retain(|&it| it != culprit);
            gone.push(culprit);
        }
    }

    /// It is the victim itself if that fails alone, or after no single one of the others.
    fn culprit(&mut self, tests: &[&Pin], before: &[usize], victim: usize) -> Result<usize> {
        let suspects = before.iter().rev().copied().filter(|&it| tests[it].run.leaves_state);
        for suspect in [victim].into_iter().chain(suspects.take(MAX_SUSPECTS)) {
            if self.first_to_fail(tests, &[suspect, victim])?.is_some() {
                return Ok(suspect);
            }
        }
        Ok(victim)
    }

    /// In a new process.
    fn first_to_fail(&mut self, tests: &[&Pin], order: &[usize]) -> Result<Option<usize>> {
        self.lab.restart();
        let scripts = Vec::from_iter(order.iter().map(|&it| &tests[it].script));
        let version = Version::Disturbed { keeps_state: true };
        let all = self.hunt.budget.run(self.lab, version, &scripts)?;
        Ok(order.iter().zip(&all).position(|(&it, seen)| fails(tests[it], seen)))
    }
}

fn fails(Pin { run, checks, .. }: &Pin, seen: &Seen) -> bool {
    let mut steady = vec![true; run.results.len()];
    note_differences(&mut steady, run, &seen.run);
    checks.iter().any(|it| !steady[it.step])
}
