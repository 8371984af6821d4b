//! Chooses few tests that make all the kills, and in each the fewest assertions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sneakpath_connect::calls::{Datum, Script, Step};
use sneakpath_emit::pinned::{Check, Checked, Pin};
use sneakpath_mutate::Version;

use super::{Hunter, Quarry};
use crate::difference::{is_plain, sound_steps};
use crate::search::Entry;
use crate::steady::{Strain, note_differences};
use crate::{Result, editing};

/// A result that differs once in twenty runs gets by this one time in twenty-five.
const AT_LAST: Strain = Strain { is_as_a_test: true, repeats: 64 };

/// By the mutant, the checks that it fails.
type Failures = BTreeMap<usize, Vec<Check>>;

impl Hunter<'_, '_> {
    pub(super) fn choose_tests(&mut self, all: &[Quarry]) -> Result<Vec<(Pin, Vec<usize>)>> {
        self.lab.restart();
        let killers = self.killers.clone();
        let mut failures = vec![Failures::new(); killers.len()];
        let steady =
            killers.iter().map(|it| self.steady(it, AT_LAST)).collect::<Result<Vec<_>>>()?;
        for quarry in all.iter().filter(|it| it.killer.is_some()) {
            let places =
                Vec::from_iter((0..killers.len()).filter(|&it| quarry.may_show_in(&killers[it])));
            let mut places = places.into_iter().rev().collect::<Vec<_>>();
            // Its own comes first, since a lost process ends the row.
            places.sort_by_key(|&it| {
                quarry.killer.as_ref().is_none_or(|own| own.script != killers[it].script)
            });
            let scripts = Vec::from_iter(places.iter().map(|&it| &killers[it].script));
            let ticks =
                places.iter().map(|&it| killers[it].seen.trace.ticks).max().unwrap_or_default();
            for (&place, seen) in
                places.iter().zip(self.on_mutant(quarry.mutant, &scripts, ticks)?)
            {
                let mut failed = self.failures(&killers[place], &seen);
                failed.retain(|it| steady[place][it.step]);
                failures[place].extend((!failed.is_empty()).then_some((quarry.mutant, failed)));
            }
        }
        spare_messages(&mut failures);
        let mut tests = Vec::new();
        for (place, mutants) in fewest(&failures, |it| killers[it].body) {
            failures[place].retain(|mutant, _| mutants.contains(mutant));
            let pin = self.pinned(&killers[place], &failures[place], &steady[place])?;
            tests.extend(pin.map(|it| (it, mutants)));
        }
        // Tests of one callable stand together, the simplest first.
        let last_call = |pin: &Pin| {
            let mut calls = pin.script.iter().filter_map(Step::call).map(|it| it.callable).rev();
            calls.clone().find(|&it| !self.search.only_reads(it)).or(calls.next())
        };
        tests.sort_by_key(|(pin, _)| (last_call(pin), pin.script.len()));
        self.keep_those_that_get_along(tests)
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
        let is_kept = |step: usize| {
            step <= last && (step < killer.body || checks.iter().any(|it| it.step == step))
        };
        let place_of = |step: usize| (0..step).filter(|&it| is_kept(it)).count();
        let mut pin = Pin {
            script: killer.script[..=last].to_vec(),
            run: killer.seen.run.clone(),
            checks: checks.clone(),
        };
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
                pin = Pin { script: short.script, run: short.seen.run, checks };
            }
        }
        pin.run.results.truncate(pin.script.len());
        Ok(Some(pin).filter(|it| (self.hunt.can_write)(it)))
    }

    /// They will share a process, in any order. One that leaves something behind goes before those
    /// that it disturbs.
    fn keep_those_that_get_along(
        &mut self,
        mut tests: Vec<(Pin, Vec<usize>)>,
    ) -> Result<Vec<(Pin, Vec<usize>)>> {
        loop {
            self.lab.restart();
            let order = Vec::from_iter((0..tests.len()).chain((0..tests.len()).rev()));
            let scripts: Vec<&Script> = order.iter().map(|&it| &tests[it].0.script).collect();
            let all = self.hunt.budget.run(
                self.lab,
                Version::Disturbed { keeps_state: true },
                &scripts,
            )?;
            let fails = |&(&test, seen): &(&usize, &sneakpath_mutate::Seen)| {
                let Pin { run, checks, .. } = &tests[test].0;
                let mut steady = vec![true; run.results.len()];
                note_differences(&mut steady, run, &seen.run);
                checks.iter().any(|it| !steady[it.step])
            };
            let Some(failure) = order.iter().zip(&all).position(|it| fails(&it)) else {
                return Ok(tests);
            };
            let culprit = order[..failure].iter().rfind(|&&it| tests[it].0.run.leaves_state);
            tests.remove(*culprit.unwrap_or(&order[failure]));
        }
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
    chosen.sort_by_key(|&it| length(it));
    for test in chosen.clone().into_iter().rev() {
        let has_other =
            |mutant| chosen.iter().any(|&it| it != test && failures[it].contains_key(mutant));
        if failures[test].keys().all(has_other) {
            chosen.retain(|&it| it != test);
        }
    }
    let mut taken = BTreeSet::new();
    let own = |test: usize| {
        (test, failures[test].keys().copied().filter(|&it| taken.insert(it)).collect())
    };
    chosen.into_iter().map(own).collect()
}

/// The last of them asserts a value or an exception, even if the mutants only need the call.
fn fewest_checks(killer: &Entry, failures: &Failures, steady: &[bool]) -> Vec<Check> {
    let ending = |checks: &Vec<Check>| checks.iter().find(|it| it.what == Checked::Ending).copied();
    let mut chosen = BTreeSet::from_iter(failures.values().filter_map(ending));
    let mut open = Vec::from_iter(failures.values().filter(|it| ending(it).is_none()));
    while !open.is_empty() {
        let worth = |check: &&Check| {
            let kills = open.iter().filter(|it| it.contains(check)).count();
            let size = crate::datum_in_words(&killer.seen.run.results[check.step]).len();
            (kills, Reverse(size / 30), Reverse(check.step))
        };
        let Some(&best) = open.iter().copied().flatten().max_by_key(worth) else { break };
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
