//! Finds the shortest calls on which two versions of some code differ.

mod pairing;
mod verdict;

use std::rc::Rc;

use indexmap::IndexMap;
use sneakpath_connect::calls::{Catalogue, Script, Step, Usage};
use sneakpath_emit::pinned::{Check, Pin};
use sneakpath_engine::Progress;
use sneakpath_mutate::{CallLab, ProbeKind, Seen, Version};

use self::pairing::Pairing;
use self::verdict::{Parting, parting};
use crate::budget::Budget;
use crate::difference::Strictness;
use crate::search::{Aim, Entry};
use crate::shrink::shrink;
use crate::steady::{Strain, steady_steps};
use crate::wording::calls_in_words;
use crate::{Result, Search, editing};

const ROUND: usize = 64;
/// Once there is a difference, the search ends after so many rounds with no new cause.
const IDLE_ROUNDS: usize = 40;
const MAX_CAUSES: usize = 50;
/// Of the scripts that part in the same way, so many are shrunk.
const SHRUNK_OF_A_KIND: u32 = 2;
/// After so many differences by chance, a callable's results are no longer compared.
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
    /// Whether more than the making of objects was compared.
    pub has_seen_a_result: bool,
    /// The titles of callables.
    pub compared: Vec<String>,
    pub uncalled: Vec<String>,
    pub unsteady: Vec<String>,
    pub only_in_old: Vec<String>,
    pub only_in_new: Vec<String>,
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
    doubts: Vec<u32>,
    /// How often scripts have parted in each way.
    kinds: IndexMap<(usize, usize, u8), u32>,
    /// By the callable that has the cause, and the way of parting.
    causes: IndexMap<(usize, u8), (Script, Difference)>,
    hit: [rustc_hash::FxHashSet<usize>; 2],
}

pub fn compare<'l>(
    labs: [&mut CallLab<'l>; 2],
    are_in_one_language: bool,
    (seed, budget): (u64, &Budget),
    progress: &dyn Progress,
) -> Result<Comparison> {
    let [old, new] = [&labs[0], &labs[1]].map(|it| it.catalogue().clone());
    let pairing = &Pairing::of(&old, &new);
    let catalogue = Rc::new(pairing.catalogue());
    let files = labs.iter().flat_map(|it| &it.mutants().files);
    let mut search = Search::new(catalogue.clone(), files, seed).with_waits();
    (0..pairing.partners.len())
        .filter(|&it| pairing.partners[it].is_none())
        .for_each(|it| search.retire(it));
    let mut comparer = Comparer {
        strictness: if are_in_one_language {
            Strictness::OneLanguage
        } else {
            Strictness::TwoLanguages
        },
        doubts: vec![0; catalogue.callables.len()],
        kinds: IndexMap::new(),
        causes: IndexMap::new(),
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
        && comparer.causes.len() < MAX_CAUSES
        && (idle < IDLE_ROUNDS || budget.is_to_be_spent)
    {
        let causes = comparer.causes.len();
        match comparer.round()? {
            0 => break,
            count => scripts += count,
        }
        idle = if comparer.causes.len() == causes && causes > 0 { idle + 1 } else { 0 };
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
        Ok(old?.into_iter().zip(new?).map(Into::into).collect())
    }

    fn round(&mut self) -> Result<usize> {
        let trials = self.search.propose(ROUND, &Aim::default());
        let all = self.run(&Vec::from_iter(trials.iter().map(|it| &it.script)))?;
        let count = trials.len();
        for (trial, seen) in trials.into_iter().zip(all) {
            for (hit, seen) in self.hit.iter_mut().zip(&seen) {
                hit.extend(seen.trace.hits.keys());
            }
            let parting = self.parting(&trial.script, &seen);
            let [old, new] = seen;
            let marks =
                new.trace.hits.iter().map(|(&it, hits)| {
                    !(it as u64) ^ u64::from(hits.values.0.max(1).ilog2()) << 32
                });
            let mut marks = Vec::from_iter(marks);
            marks.sort_unstable();
            let entry = self.search.learn(trial, old, &marks);
            parting.map(|it| self.examine(&entry, &it)).transpose()?;
        }
        Ok(count)
    }

    fn parting(&self, script: &Script, seen: &[Seen; 2]) -> Option<Parting> {
        let is_compared = |callable: usize| self.doubts[callable] < MAX_DOUBTS;
        let parting = parting(script, seen, self.strictness, is_compared)?;
        (!parting.may_be_a_misfit || self.search.trusts(&script[..=parting.step]))
            .then_some(parting)
    }

    /// The callable that shows it, and the one that has caused it.
    fn suspects(&self, script: &[Step]) -> (usize, usize) {
        let mut calls = script.iter().filter_map(Step::call).map(|it| it.callable).rev();
        let last = calls.clone().next().unwrap_or_default();
        (last, calls.find(|&it| !self.search.only_reads(it)).unwrap_or(last))
    }

    fn examine(&mut self, entry: &Entry, parting: &Parting) -> Result<()> {
        let is_sent = |it: usize| !matches!(entry.script[it], Step::Inspect(_));
        let script = editing::only(&entry.script[..=parting.step], is_sent);
        let (shown_by, cause) = self.suspects(&script);
        let count = self.kinds.entry((shown_by, cause, parting.way)).or_default();
        if *count >= if parting.is_loss { 1 } else { SHRUNK_OF_A_KIND } {
            return Ok(());
        }
        *count += 1;
        let Some(long) = self.confirmed(&script, parting.is_loss)? else {
            self.doubts[shown_by] += 1;
            self.kinds.entry((shown_by, cause, parting.way)).and_modify(|it| *it -= 1);
            return Ok(());
        };
        let (catalogue, mut losses) = (self.catalogue.clone(), 0);
        let short = shrink(&catalogue, script.clone(), |script| {
            let seen = if losses < 3 { self.run(&[script])?.pop() } else { None };
            let own = seen.and_then(|it| self.parting(script, &it));
            losses += u32::from(own.as_ref().is_some_and(|it| it.is_loss));
            Ok(own.filter(|it| it.way == parting.way).map(|it| it.step + 1))
        })?;
        let shorter = if short == script { None } else { self.confirmed(&short, parting.is_loss)? };
        let (script, difference) = shorter.map_or((script, long), |it| (short, it));
        let key = (self.suspects(&script).1, parting.way);
        if self.causes.get(&key).is_none_or(|(old, _)| script.len() < old.len()) {
            self.causes.insert(key, (script, difference));
        }
        Ok(())
    }

    /// `None` unless its last step differs, and each version gives the same there every time.
    fn confirmed(&mut self, script: &Script, is_loss: bool) -> Result<Option<Difference>> {
        let Some(seen) = self.run(&[script])?.pop() else { return Ok(None) };
        let parting = self
            .parting(script, &seen)
            .filter(|it| it.step + 1 == script.len() && it.is_loss == is_loss);
        let Some(Parting { step, what, words: [old, new], .. }) = parting else { return Ok(None) };
        let scripts = self.pairing.scripts(script);
        for side in (0..2).filter(|&it| seen[it].loss.is_none()) {
            let steady = steady_steps(
                self.labs[side],
                self.budget,
                (&scripts[side], &seen[side].run),
                STRAIN,
            )?;
            if steady.get(step) != Some(&true) {
                return Ok(None);
            }
        }
        let ([_, for_new], [Seen { run, .. }, _]) = (scripts, seen);
        let is_sound = crate::difference::sound_steps(&run) == script.len();
        Ok(Some(Difference {
            calls: calls_in_words(&self.catalogue, script),
            cause: self.catalogue.callables[self.suspects(script).1].title(),
            test: is_sound.then(|| Pin {
                script: for_new,
                run,
                checks: vec![Check { step, what }],
            }),
            old,
            new,
        }))
    }

    fn conclude(self) -> Comparison {
        let Pairing { old, new, partners } = self.pairing;
        let titles = |catalogue: &Catalogue, places: &mut dyn Iterator<Item = usize>| {
            let own = places.map(|it| &catalogue.callables[it]).filter(|it| !it.is_helper);
            Vec::from_iter(indexmap::IndexSet::<_>::from_iter(own.map(|it| it.title())))
        };
        let (called, uncalled) = self.search.called();
        let is_unsteady = |it: &usize| self.doubts[*it] >= MAX_DOUBTS;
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
            has_seen_a_result: called
                .iter()
                .any(|it| !is_unsteady(it) && old.callables[*it].usage != Usage::Constructor),
            compared: titles(old, &mut called.iter().copied().filter(|it| !is_unsteady(it))),
            unsteady: titles(old, &mut called.iter().copied().filter(is_unsteady)),
            uncalled: titles(old, &mut uncalled.into_iter().filter(|&it| partners[it].is_some())),
            only_in_old: titles(old, &mut (0..partners.len()).filter(|&it| partners[it].is_none())),
            only_in_new: titles(
                new,
                &mut (0..new.callables.len()).filter(|&it| !partners.contains(&Some(it))),
            ),
            differences: distinct(self.causes.into_values().collect()),
            statements,
            scripts: 0,
        }
    }
}

/// A wrong state shows in many calls, so scripts that differ only in their last one have one cause.
fn distinct(mut all: Vec<(Script, Difference)>) -> Vec<Difference> {
    all.sort_by_key(|(script, _)| script.len());
    let run_up = |script: &Script| {
        let calls = script[..script.len() - 1].iter().map(|it| it.call().map(|it| it.callable));
        Some(Vec::from_iter(calls)).filter(|it| it.len() > 2)
    };
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|(script, _)| run_up(script).is_none_or(|it| seen.insert(it)));
    all.into_iter().map(|it| it.1).collect()
}
