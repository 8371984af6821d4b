//! Finds the shortest calls on which two versions of some code differ.

mod causes;
mod pairing;
mod verdict;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_connect::calls::{COLLECTION, Callable, Catalogue, Datum, Script, Step};
use sneakpath_emit::pinned::{Check, Pin};
use sneakpath_engine::Progress;
use sneakpath_mutate::{CallLab, ProbeKind, Seen, Version};

use self::causes::Causes;
use self::pairing::Pairing;
use self::verdict::{Parting, Way, parting};
use crate::budget::Budget;
use crate::difference::{Strictness, failed_checks, is_whole, sound_steps};
use crate::search::{Aim, Corpus, Entry};
use crate::shrink::shrink;
use crate::steady::{Strain, steady_steps};
use crate::wording::calls_in_words;
use crate::{Result, Search, editing};

const ROUND: usize = 64;
/// Once there is a difference, the search ends after so many rounds with no new cause.
const IDLE_ROUNDS: usize = 40;
const MAX_CAUSES: usize = 50;
/// After so many differences by chance, that way of a callable's is no longer compared.
const MAX_DOUBTS: u32 = 4;
const STRAIN: Strain = Strain { is_as_a_test: false, repeats: 16 };

/// The shortest calls that show one cause.
pub struct Difference {
    /// The last is the one that differs.
    pub calls: Vec<String>,
    /// The callable that most likely has the cause: the last that may change anything.
    pub cause: String,
    pub old: String,
    pub new: String,
    /// The calls to the new version, with what the old gives. `None` if a test cannot expect that.
    pub test: Option<Pin>,
}

#[derive(Default)]
pub struct Comparison {
    /// The shortest first.
    pub differences: Vec<Difference>,
    pub scripts: usize,
    /// Whether any value was compared.
    pub has_seen_a_result: bool,
    /// The titles of callables.
    pub compared: Vec<String>,
    pub unsteady: Vec<String>,
    /// Those with results that cannot be seen into.
    pub outlined: Vec<String>,
    pub only_in_old: Vec<String>,
    pub only_in_new: Vec<String>,
    /// Each with the reason.
    pub uncalled: Vec<(String, String)>,
    /// For each version, its statements that ran, and all of them. A library has none.
    pub statements: [(usize, usize); 2],
}

struct Comparer<'a, 'l> {
    labs: [&'a mut CallLab<'l>; 2],
    pairing: &'a Pairing<'a>,
    catalogue: Rc<Catalogue>,
    strictness: Strictness,
    budget: &'a Budget,
    search: Search,
    doubts: FxHashMap<(usize, Way), u32>,
    causes: Causes,
    /// The callables that have given a value which could be compared, and those that have given
    /// one which could not.
    told: FxHashSet<usize>,
    outlined: FxHashSet<usize>,
    /// Those that have given a collection with objects, and those whose objects were taken out.
    holders: FxHashSet<usize>,
    emptied: FxHashSet<usize>,
    hit: [FxHashSet<usize>; 2],
}

pub fn compare<'l>(
    labs: [&mut CallLab<'l>; 2],
    are_in_one_language: bool,
    (seed, budget): (u64, &Budget),
    progress: &dyn Progress,
) -> Result<Comparison> {
    let [old, new] = [&labs[0], &labs[1]].map(|it| it.catalogue().clone());
    let strictness =
        if are_in_one_language { Strictness::OneLanguage } else { Strictness::TwoLanguages };
    let pairing = &Pairing::of(&old, &new, strictness);
    let catalogue = Rc::new(pairing.catalogue());
    let files = labs.iter().flat_map(|it| &it.mutants().files);
    let mut search = Search::new(catalogue.clone(), files, seed).with_waits();
    (0..pairing.partners.len())
        .filter(|&it| pairing.partners[it].is_none())
        .for_each(|it| search.retire(it));
    let mut comparer = Comparer {
        strictness,
        told: FxHashSet::default(),
        outlined: FxHashSet::default(),
        holders: FxHashSet::default(),
        emptied: FxHashSet::default(),
        doubts: FxHashMap::default(),
        causes: Causes::default(),
        hit: Default::default(),
        labs,
        pairing,
        catalogue,
        budget,
        search,
    };
    progress.begin("comparing", None);
    let (mut scripts, mut idle) = (0, 0);
    while budget.is_left()
        && comparer.causes.count() < MAX_CAUSES
        && (idle < IDLE_ROUNDS || budget.is_to_be_spent)
    {
        let causes = comparer.causes.count();
        match comparer.round()? {
            0 => break,
            count => scripts += count,
        }
        idle = if comparer.causes.count() == causes && causes > 0 { idle + 1 } else { 0 };
    }
    Ok(Comparison { scripts, ..comparer.conclude() })
}

impl Comparer<'_, '_> {
    fn run(&mut self, scripts: &[&Script]) -> Result<Vec<[Seen; 2]>> {
        let both = Vec::from_iter(scripts.iter().map(|it| self.pairing.scripts(it)));
        let [old, new] = [0, 1].map(|side| {
            let own = Vec::from_iter(both.iter().map(|it| &it[side]));
            self.budget.run(self.labs[side], Version::Original, &own)
        });
        let mut new = new?;
        scripts
            .iter()
            .zip(&mut new)
            .for_each(|(it, seen)| self.pairing.renumber_changes(it, &mut seen.run));
        Ok(old?.into_iter().zip(new).map(Into::into).collect())
    }

    fn round(&mut self) -> Result<usize> {
        let trials = self.search.propose(ROUND, &Aim::default());
        let all = self.run(&Vec::from_iter(trials.iter().map(|it| &it.script)))?;
        let count = trials.len();
        for (trial, seen) in trials.into_iter().zip(all) {
            for (hit, seen) in self.hit.iter_mut().zip(&seen) {
                hit.extend(seen.trace.hits.keys());
            }
            self.note_results(&trial.script, &seen);
            let parting = self.parting(&trial.script, &seen);
            let [old, new] = seen;
            let marks = Corpus::marks_of_other(&new);
            let entry = self.search.learn(trial, old, &marks);
            parting.map(|it| self.examine(&entry, &it)).transpose()?;
        }
        Ok(count)
    }

    fn note_results(&mut self, script: &Script, [old, new]: &[Seen; 2]) {
        let results = old.run.results[..sound_steps(&old.run)].iter().zip(&new.run.results);
        for (step, (result, other)) in script.iter().zip(results) {
            let Some(call) = step.call() else { continue };
            if self.catalogue.callables[call.callable].owner == COLLECTION {
                let holder = call.receiver.filter(|_| !call.arguments.is_empty());
                self.emptied.extend(holder.and_then(|it| script[it].call()).map(|it| it.callable));
                // A length is no more than an outline.
                if holder.is_none() {
                    continue;
                }
            }
            match result.bare() {
                Datum::Void() => {}
                _ if is_whole(result, self.strictness) && !is_whole(other, self.strictness) => {
                    self.outlined.insert(call.callable);
                }
                _ if is_whole(result, self.strictness) => _ = self.told.insert(call.callable),
                _ if self.search.sees_into(result, &|it| is_whole(it, self.strictness)) => {
                    self.holders.extend(result.object().is_none().then_some(call.callable));
                }
                _ => _ = self.outlined.insert(call.callable),
            }
        }
    }

    fn compares(&self, callable: usize, way: Way) -> bool {
        self.doubts.get(&(callable, way)).is_none_or(|&it| it < MAX_DOUBTS)
    }

    fn parting(&self, script: &Script, seen: &[Seen; 2]) -> Option<Parting> {
        let parting = parting(script, seen, self.strictness, |it, way| self.compares(it, way))?;
        (!parting.may_be_a_misfit || self.search.trusts(&script[..=parting.step]))
            .then_some(parting)
    }

    /// The callable that shows it, and the one that has caused it.
    fn suspects(&self, script: &[Step]) -> (usize, usize) {
        let mut calls = script.iter().filter_map(Step::call).map(|it| it.callable).rev();
        let last = calls.clone().next().unwrap_or_default();
        (last, calls.find(|&it| !self.search.only_shows(it)).unwrap_or(last))
    }

    fn examine(&mut self, entry: &Entry, parting: &Parting) -> Result<()> {
        let script = editing::without_inspections(&entry.script[..=parting.step]);
        let (suspects, way) = (self.suspects(&script), parting.way);
        if !self.causes.wants(suspects, parting) {
            return Ok(());
        }
        let Some(long) = self.confirmed(&script, way)? else {
            *self.doubts.entry((suspects.0, way)).or_default() += 1;
            return Ok(());
        };
        self.causes.note_examined(suspects, parting);
        let mut shortest = (script.clone(), long);
        // It may shrink to a call that differs only by chance. Then it has to keep its last.
        for last in [None, Some(suspects.0)] {
            let short = shrink((&self.catalogue.clone(), self.budget), script.clone(), |script| {
                let own = self.run(&[script])?.pop().and_then(|it| self.parting(script, &it));
                let is_last =
                    |step: usize| last.is_none_or(|it| self.suspects(&script[..=step]).0 == it);
                Ok(own.filter(|it| it.way == way && is_last(it.step)).map(|it| it.step + 1))
            })?;
            if short == script {
                break;
            }
            if let Some(confirmed) = self.confirmed(&short, way)? {
                shortest = (short, confirmed);
                break;
            }
        }
        let (script, (parting, difference)) = shortest;
        self.causes.add(self.suspects(&script).1, &parting, script, difference);
        Ok(())
    }

    /// `None` unless its last step differs so, and that is no chance.
    fn confirmed(&mut self, script: &Script, way: Way) -> Result<Option<(Parting, Difference)>> {
        let (Some(seen), step) = (self.run(&[script])?.pop(), script.len() - 1) else {
            return Ok(None);
        };
        let parting = self.parting(script, &seen).filter(|it| (it.step, it.way) == (step, way));
        let Some(parting) = parting else { return Ok(None) };
        let scripts = self.pairing.scripts(script);
        let mut is_steady = [true; 2];
        for side in (0..2).filter(|&it| seen[it].loss.is_none()) {
            let own = (&scripts[side], &seen[side].run);
            let steady = steady_steps(self.labs[side], self.budget, own, STRAIN)?;
            is_steady[side] = steady.get(step) == Some(&true);
        }
        let stands = match is_steady {
            [true, true] => true,
            // One has become random. Across languages, one may only lack a clock that can be moved.
            [true, false] | [false, true] if self.strictness == Strictness::OneLanguage => {
                let again = self.run(&[script; STRAIN.repeats])?;
                again.iter().all(|it| self.parting(script, it).is_some_and(|it| it.step == step))
            }
            _ => false,
        };
        if !stands {
            return Ok(None);
        }
        let ([_, for_new], [of_old, of_new]) = (scripts, seen);
        let checks = vec![Check { step, what: way.checked() }];
        let would_fail =
            is_steady[0] && failed_checks(script, &of_old.run, &of_new).contains(&checks[0]);
        let [old, new] = parting.words.clone();
        let difference = Difference {
            calls: calls_in_words(&self.catalogue, script),
            cause: self.catalogue.callables[self.suspects(script).1].title(),
            test: would_fail.then_some(Pin::new(for_new, of_old.run, checks)),
            old,
            new,
        };
        Ok(Some((parting, difference)))
    }

    fn conclude(self) -> Comparison {
        let Pairing { old, new, partners, .. } = self.pairing;
        let titles = |catalogue: &Catalogue, places: &mut dyn Iterator<Item = usize>| {
            let own = places.map(|it| &catalogue.callables[it]).filter(|it| !it.is_helper);
            Vec::from_iter(IndexSet::<_>::from_iter(own.map(|it| it.title())))
        };
        let (called, mut uncalled) = (self.search.called(), self.search.uncalled());
        let compared = titles(old, &mut called.iter().copied());
        uncalled.retain(|it| {
            partners[it.0].is_some() && !compared.contains(&old.callables[it.0].title())
        });
        let is_unsteady =
            |&it: &usize| [Way::Result, Way::Ending].iter().any(|&way| !self.compares(it, way));
        let is_outlined = |it: &usize| {
            self.outlined.contains(it) || self.holders.contains(it) && !self.emptied.contains(it)
        };
        let statements = [0, 1].map(|side| {
            let probes = self.labs[side].probes().iter().enumerate();
            let own = Vec::from_iter(
                probes.filter(|it| it.1.kind == ProbeKind::Statement).map(|it| it.0),
            );
            let has_run =
                |it: &&usize| self.hit[side].contains(it) || self.labs[side].is_hit_at_load(**it);
            (own.iter().filter(has_run).count(), own.len())
        });
        Comparison {
            has_seen_a_result: self.told.iter().any(|it| !is_unsteady(it)),
            compared: titles(old, &mut called.iter().copied().filter(|it| !is_unsteady(it))),
            outlined: titles(old, &mut called.iter().copied().filter(|it| is_outlined(it))),
            unsteady: titles(old, &mut called.iter().copied().filter(is_unsteady)),
            uncalled: uncalled
                .into_iter()
                .map(|(it, why)| (old.callables[it].title(), why))
                .collect(),
            only_in_old: [unpaired(old, |it| partners[it].is_some()), self.pairing.lost_inputs()]
                .concat(),
            only_in_new: unpaired(new, |it| partners.contains(&Some(it))),
            differences: self.causes.into_differences(),
            statements,
            scripts: 0,
        }
    }
}

/// An overload is told from the others by its inputs.
fn unpaired(catalogue: &Catalogue, is_paired: impl Fn(usize) -> bool) -> Vec<String> {
    let all = &catalogue.callables;
    let own = (0..all.len()).filter(|&it| !is_paired(it) && !all[it].is_helper).map(|it| &all[it]);
    let title = |one: &Callable| match all
        .iter()
        .filter(|it| (&it.owner, &it.name) == (&one.owner, &one.name))
        .count()
    {
        1 => one.title(),
        _ => format!(
            "{}({})",
            one.title(),
            Vec::from_iter(one.inputs.iter().map(|it| &*it.name)).join(", ")
        ),
    };
    own.map(title).collect()
}
