//! Makes a test of a script on which a mutant differs: short, steady, and one that can be written.

use std::rc::Rc;

use sneakpath_connect::calls::{Script, Step};
use sneakpath_emit::pinned::{Check, Checked, Pin};
use sneakpath_mutate::Seen;

use super::{Hunter, Quarry};
use crate::difference::{failed_checks, sound_steps};
use crate::search::Entry;
use crate::shrink::shrink;
use crate::steady::{PAUSES, Strain, stands_pauses, steady_steps};
use crate::{Result, editing};

/// After so many in a row, a callable's results are held to be unsteady.
const MAX_DOUBTS: u32 = 6;
const AS_A_TEST: Strain = Strain { is_as_a_test: true, repeats: 8 };

impl Hunter<'_, '_> {
    pub(super) fn failures(&self, entry: &Entry, mutated: &Seen) -> Vec<Check> {
        let mut failed = failed_checks(&entry.script, &entry.seen.run, mutated);
        failed.retain(|check| {
            let call = entry.script[check.step].call();
            call.is_some_and(|it| self.doubts[it.callable] < MAX_DOUBTS)
        });
        failed
    }

    /// A message is the last resort, since people reword them.
    pub(super) fn first_failure(&self, entry: &Entry, mutated: &Seen) -> Option<Check> {
        self.failures(entry, mutated).into_iter().min_by_key(|it| it.what == Checked::Message)
    }

    pub(super) fn on_original(&mut self, script: Script) -> Result<Option<Entry>> {
        Ok(Some(self.hunt.budget.on_original(self.lab, script)?)
            .filter(|it| it.seen.loss.is_none()))
    }

    pub(super) fn against(&mut self, mutant: usize, entry: &Entry) -> Result<Option<Seen>> {
        Ok(self.on_mutant(mutant, &[&entry.script], entry.seen.trace.ticks)?.pop())
    }

    pub(super) fn secure(
        &mut self,
        quarry: &mut Quarry,
        entry: &Rc<Entry>,
        mutated: &Seen,
    ) -> Result<()> {
        quarry.killer = match self.killers.iter().any(|it| Rc::ptr_eq(it, entry)) {
            true => Some(entry.clone()),
            false => self.killer_from(quarry.mutant, entry, mutated)?,
        };
        match quarry.killer {
            Some(_) => self.hunt.progress.advance(1),
            None => quarry.false_kills += 1,
        }
        Ok(())
    }

    fn killer_from(
        &mut self,
        mutant: usize,
        entry: &Entry,
        mutated: &Seen,
    ) -> Result<Option<Rc<Entry>>> {
        let steady = self.steady(entry, Strain { repeats: 2, ..AS_A_TEST })?;
        // What is unsteady in a long script may be steady in a short one, as the order of a set is.
        let failures = self.failures(entry, mutated).into_iter();
        let Some(goal) = failures.min_by_key(|it| (!steady[it.step], it.what == Checked::Message))
        else {
            return Ok(None);
        };
        // An unsteady call could pass for the kill while it is shrunk.
        let shaky = Vec::from_iter(entry.script.iter().zip(&steady).filter(|it| !it.1));
        let shaky = Vec::from_iter(shaky.iter().filter_map(|it| it.0.call()).map(|it| it.callable));
        let own = entry.script[goal.step].call().map(|it| it.callable);
        // A smaller number may be a shorter time, which a slow machine lets pass.
        let mut pause = None;
        for long in PAUSES {
            if pause.is_none()
                && stands_pauses((self.lab, self.hunt.budget), entry, goal.step, long)?
            {
                pause = Some(long);
            }
        }
        let start = editing::without_inspections(&entry.script[..=goal.step]);
        let short = shrink((&self.lab.catalogue().clone(), self.hunt.budget), start, |script| {
            let Some(usual) = self.on_original(script.clone())? else { return Ok(None) };
            let Some(mutated) = self.against(mutant, &usual)? else { return Ok(None) };
            let counts = |check: &&Check| {
                let callable = script[check.step].call().map(|it| it.callable);
                (check.what != Checked::Message || goal.what == Checked::Message)
                    && (callable == own || !callable.is_some_and(|it| shaky.contains(&it)))
            };
            let Some(&Check { step, .. }) = self.failures(&usual, &mutated).iter().find(counts)
            else {
                return Ok(None);
            };
            let stands =
                pause.map(|it| stands_pauses((self.lab, self.hunt.budget), &usual, step, it));
            Ok(stands.unwrap_or(Ok(true))?.then_some(step + 1))
        })?;
        let last = short.last().and_then(Step::call).map(|it| it.callable);
        let Some(killer) = self.with_steady_looks(short)? else {
            last.into_iter().for_each(|it| self.doubts[it] += 1);
            return Ok(None);
        };
        last.into_iter().for_each(|it| self.doubts[it] = 0);
        let Some(mutated) = self.against(mutant, &killer)? else { return Ok(None) };
        let checks = Vec::from_iter(self.first_failure(&killer, &mutated));
        let pin = Pin::new(killer.script.clone(), killer.seen.run.clone(), checks);
        if pin.checks.is_empty() || !(self.hunt.can_write)(&pin) {
            return Ok(None);
        }
        self.killers.push(killer.into());
        Ok(self.killers.last().cloned())
    }

    /// The looks let it kill more. `None` if its own last step is not steady.
    fn with_steady_looks(&mut self, short: Script) -> Result<Option<Entry>> {
        let body = short.len();
        let Some(alone) = self.on_original(short)? else { return Ok(None) };
        let Some(script) = self.search.with_looks(&alone) else { return Ok(None) };
        let Some(whole) = self.on_original(script)? else { return Ok(None) };
        let (steady, sound) = (self.steady(&whole, AS_A_TEST)?, sound_steps(&whole.seen.run));
        if sound < body || !steady[body - 1] {
            return Ok(None);
        }
        let is_kept = |it: usize| {
            it < body || it < sound && steady[it] && whole.seen.run.results[it].raised().is_none()
        };
        let kept = self.on_original(editing::only(&whole.script, is_kept))?;
        Ok(kept.map(|it| Entry { body, ..it }))
    }

    pub(super) fn steady(&mut self, entry: &Entry, strain: Strain) -> Result<Vec<bool>> {
        let mut steady =
            steady_steps(self.lab, self.hunt.budget, (&entry.script, &entry.seen.run), strain)?;
        steady.resize(entry.script.len(), false);
        for (step, is_steady) in entry.script.iter().zip(&mut steady) {
            *is_steady |= matches!(step, Step::Inspect(_));
        }
        Ok(steady)
    }
}
