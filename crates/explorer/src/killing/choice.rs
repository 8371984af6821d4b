//! Chooses few tests that make all the kills, and in each the fewest assertions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sneakpath_connect::calls::{Datum, Step};
use sneakpath_emit::pinned::{Check, Checked, Pin};

use super::{Hunter, Quarry};
use crate::difference::{is_plain, sound_steps};
use crate::redundancy::without_redundant;
use crate::search::Entry;
use crate::steady::Strain;
use crate::{Result, editing};

/// A result that differs once in twenty runs gets by this one time in twenty-five.
const AT_LAST: Strain = Strain { is_as_a_test: true, repeats: 64 };
const MAX_CHOICES: usize = 3;

/// By the mutant, the checks that it fails.
type Failures = BTreeMap<usize, Vec<Check>>;

impl Hunter<'_, '_> {
    pub(super) fn choose_tests(&mut self, all: &[Quarry]) -> Result<Vec<(Pin, Vec<usize>)>> {
        self.lab.restart();
        let killers = self.killers.clone();
        let steady =
            killers.iter().map(|it| self.steady(it, AT_LAST)).collect::<Result<Vec<_>>>()?;
        let mut failures = self.failures_of_all(all, &steady)?;
        let mut tests = Vec::new();
        // Where a test has to go, others may take over its mutants.
        for _ in 0..MAX_CHOICES {
            let (mut chosen, mut refused) = (Vec::new(), Vec::new());
            let mut spared = failures.clone();
            spare_messages(&mut spared);
            for (place, mutants) in fewest(&spared, |it| killers[it].body) {
                spared[place].retain(|mutant, _| mutants.contains(mutant));
                match self.pinned(&killers[place], &spared[place], &steady[place])? {
                    Some(pin) => chosen.push((place, (pin, mutants))),
                    None => refused.push(place),
                }
            }
            let gone = self.troublemakers(&Vec::from_iter(chosen.iter().map(|it| &it.1.0)))?;
            refused.extend(gone.into_iter().map(|it| chosen[it].0));
            tests =
                chosen.into_iter().filter(|it| !refused.contains(&it.0)).map(|it| it.1).collect();
            if refused.is_empty() {
                break;
            }
            refused.into_iter().for_each(|it| failures[it].clear());
        }
        // Tests of one callable stand together, the simplest first.
        let last_call = |pin: &Pin| {
            let mut calls = pin.script.iter().filter_map(Step::call).map(|it| it.callable).rev();
            calls.clone().find(|&it| !self.search.only_reads(it)).or(calls.next())
        };
        tests.sort_by_key(|(pin, _)| (last_call(pin), pin.script.len()));
        Ok(tests)
    }

    /// For each killer, what it does to all the mutants that are killed.
    fn failures_of_all(&mut self, all: &[Quarry], steady: &[Vec<bool>]) -> Result<Vec<Failures>> {
        let killers = self.killers.clone();
        let mut failures = vec![Failures::new(); killers.len()];
        for quarry in all {
            let Some(own) = &quarry.killer else { continue };
            let places = (0..killers.len()).rev().filter(|&it| quarry.may_show_in(&killers[it]));
            let mut places = Vec::from_iter(places);
            // Its own comes first, since a lost process ends the row.
            places.sort_by_key(|&it| own.script != killers[it].script);
            let scripts = Vec::from_iter(places.iter().map(|&it| &killers[it].script));
            let ticks = places.iter().map(|&it| killers[it].seen.trace.ticks).max();
            let row = self.on_mutant(quarry.mutant, &scripts, ticks.unwrap_or_default())?;
            for (&place, seen) in places.iter().zip(row) {
                let mut failed = self.failures(&killers[place], &seen);
                failed.retain(|it| steady[place][it.step]);
                failures[place].extend((!failed.is_empty()).then_some((quarry.mutant, failed)));
            }
        }
        Ok(failures)
    }

    /// Without the looks that no check needs, if it kills as well so.
    fn pinned(
        &mut self,
        killer: &Entry,
        failures: &Failures,
        steady: &[bool],
    ) -> Result<Option<Pin>> {
        let checks = fewest_checks(killer, failures, steady);
        let last = checks.iter().map(|it| it.step).max().unwrap_or_default();
        let wanted = (0..killer.body.min(last + 1)).chain(checks.iter().map(|it| it.step));
        let kept = editing::with_needs(&killer.script, wanted);
        let is_kept = |step: usize| kept.contains(&step);
        let place_of = |step: usize| (0..step).filter(|&it| is_kept(it)).count();
        let mut pin =
            Pin::new(killer.script[..=last].to_vec(), killer.seen.run.clone(), checks.clone());
        if let Some(short) = self.on_original(editing::only(&killer.script, is_kept))? {
            let checks =
                Vec::from_iter(checks.iter().map(|it| Check { step: place_of(it.step), ..*it }));
            let mut kills_all = sound_steps(&short.seen.run) == short.script.len();
            for &mutant in failures.keys().filter(|_| short.script.len() <= last) {
                let failed = self.against(mutant, &short)?.map(|it| self.failures(&short, &it));
                kills_all &= failed
                    .iter()
                    .flatten()
                    .any(|it| it.what == Checked::Ending || checks.contains(it));
            }
            if kills_all {
                pin = Pin::new(short.script, short.seen.run, checks);
            }
        }
        pin.run.results.truncate(pin.script.len());
        Ok(Some(pin).filter(|it| (self.hunt.can_write)(it)))
    }
}

/// A message is asserted only for a mutant that nothing else kills.
fn spare_messages(failures: &mut [Failures]) {
    let is_other = |check: &Check| check.what != Checked::Message;
    let rows = failures.iter().flatten().filter(|(_, checks)| checks.iter().any(is_other));
    let killed_otherwise = BTreeSet::from_iter(rows.map(|it| *it.0));
    for own in failures {
        own.retain(|mutant, checks| {
            checks.retain(|it| is_other(it) || !killed_otherwise.contains(mutant));
            !checks.is_empty()
        });
    }
}

/// Tests that kill all, none of which could go. Each mutant is left to the shortest that kills it.
fn fewest(failures: &[Failures], length: impl Fn(usize) -> usize) -> Vec<(usize, Vec<usize>)> {
    let mut open = BTreeSet::from_iter(failures.iter().flat_map(|it| it.keys()));
    let mut chosen = Vec::new();
    while !open.is_empty() {
        let worth = |&test: &usize| {
            let kills = failures[test].keys().filter(|it| open.contains(it)).count();
            (1000 * kills).div_ceil(length(test) + 3)
        };
        let Some(best) = (0..failures.len()).rev().max_by_key(worth) else { break };
        open.retain(|it| !failures[best].contains_key(it));
        chosen.push(best);
    }
    chosen.sort_by_key(|&it| Reverse(length(it)));
    let chosen = without_redundant(chosen, |&it| failures[it].keys().copied().collect());
    let mut taken = BTreeSet::new();
    let own = |test: usize| {
        (test, failures[test].keys().copied().filter(|&it| taken.insert(it)).collect())
    };
    chosen.into_iter().rev().map(own).collect()
}

/// The last of them asserts a value or an exception, even if the mutants only need the call.
fn fewest_checks(killer: &Entry, failures: &Failures, steady: &[bool]) -> Vec<Check> {
    // A look is not kept for a mutant that shows before it.
    let ending = |checks: &Vec<Check>| {
        let is_needed = |it: &&Check| it.step < killer.body || checks.len() == 1;
        checks.iter().find(|it| it.what == Checked::Ending).filter(is_needed).copied()
    };
    let mut chosen = BTreeSet::from_iter(failures.values().filter_map(ending));
    let mut open = Vec::from_iter(failures.values().filter(|it| ending(it).is_none()));
    while !open.is_empty() {
        let worth = |check: &&Check| {
            let kills = open.iter().filter(|it| it.contains(check)).count();
            let size = crate::datum_in_words(&killer.seen.run.results[check.step]).len();
            (kills, Reverse(size / 30), Reverse(check.step))
        };
        let all = open.iter().copied().flatten().filter(|it| it.what != Checked::Ending);
        let Some(&best) = all.max_by_key(worth) else { break };
        open.retain(|it| !it.contains(&best));
        chosen.insert(best);
    }
    let results = &killer.seen.run.results;
    // A call whose result is dropped would puzzle a reader.
    let calls = chosen.iter().filter(|it| it.what == Checked::Ending);
    let calls = Vec::from_iter(calls.filter(|it| is_telling(&results[it.step])).copied());
    chosen.extend(calls.into_iter().map(|it| Check { what: Checked::Result, ..it }));
    if let Some(&Check { step, what: Checked::Ending }) =
        chosen.last().filter(|it| results[it.step].raised().is_none())
    {
        let steps = (step..results.len()).filter(|&it| steady[it]);
        let told = steps
            .clone()
            .find(|&it| is_telling(&results[it]))
            .or(steps.clone().find(|&it| results[it] != Datum::Void()));
        chosen.extend(told.map(|step| Check { step, what: Checked::Result }));
    }
    chosen.into_iter().collect()
}

fn is_telling(result: &Datum) -> bool {
    match result.bare() {
        Datum::Void() | Datum::Raised(_) => false,
        Datum::Object(object) => object.text.is_some(),
        other => is_plain(other),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_chosen_tests_kill_all_and_none_could_go() {
        let random = &mut crate::Random::seed_from_u64(0);
        for _ in 0..300 {
            let mut row =
                || (0..8).filter(|_| random.random_bool(0.3)).map(|it| (it, vec![])).collect();
            let failures: Vec<Failures> = (0..6).map(|_| row()).collect();
            let killed_by = |tests: &[usize]| {
                BTreeSet::from_iter(tests.iter().flat_map(|&it| failures[it].keys().copied()))
            };
            let (tests, mutants): (Vec<_>, Vec<_>) = fewest(&failures, |it| it).into_iter().unzip();
            let all = killed_by(&[0, 1, 2, 3, 4, 5]);
            assert_eq!((killed_by(&tests), mutants.concat().len()), (all.clone(), all.len()));
            for gone in 0..tests.len() {
                assert_ne!(killed_by(&[&tests[..gone], &tests[gone + 1..]].concat()), all);
            }
        }
    }
}
