//! Runs a search on the original code, until it finds no more.

use std::rc::Rc;

use sneakpath_mutate::{CallLab, Version};
use tracing::debug;

use crate::budget::Budget;
use crate::search::{Aim, Entry};
use crate::{Result, Search};

/// The scripts of one round.
const ROUND: usize = 48;
/// Long scripts and boundaries could go on for ever. So many steps may pass with no new branch, or
/// as many as it took to find the last.
const IDLE_STEPS: u64 = 200_000;

/// When exploring ends.
#[derive(Clone, Copy)]
pub struct Patience {
    /// With no new branch. One more is allowed for every two callables.
    pub idle_rounds: usize,
    /// Of the budget.
    pub share: f64,
}

impl Search {
    /// `each` is shown every script that runs.
    pub(crate) fn explore(
        &mut self,
        (lab, budget): (&mut CallLab<'_>, &Budget),
        Patience { idle_rounds, share }: Patience,
        mut each: impl FnMut(&Self, &Rc<Entry>),
    ) -> Result<()> {
        let most_idle = idle_rounds + self.catalogue.callables.len().min(200) / 2;
        let (mut idle, mut last_find) = (0, 0);
        while idle < most_idle
            && budget.spent() - last_find < IDLE_STEPS.max(last_find)
            && budget.has_used_less_than(share)
        {
            let probes = self.corpus.probes_hit();
            let entries = self.round(lab, budget, &Aim::default())?;
            if entries.is_empty() {
                break;
            }
            entries.iter().for_each(|it| each(self, it));
            let has_found = self.corpus.probes_hit() > probes;
            idle = if has_found || self.has_waiting() { 0 } else { idle + 1 };
            last_find = if has_found { budget.spent() } else { last_find };
        }
        debug!("kept {} scripts in {} steps", self.corpus.entries.len(), budget.spent());
        Ok(())
    }

    /// Runs new scripts, and learns from them.
    pub(crate) fn round(
        &mut self,
        lab: &mut CallLab<'_>,
        budget: &Budget,
        aim: &Aim<'_>,
    ) -> Result<Vec<Rc<Entry>>> {
        let trials = self.propose(ROUND, aim);
        let scripts = Vec::from_iter(trials.iter().map(|it| &it.script));
        let all = budget.run(lab, Version::Original, &scripts)?;
        Ok(trials.into_iter().zip(all).map(|(trial, seen)| self.learn(trial, seen, &[])).collect())
    }
}
