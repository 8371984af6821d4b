//! Finds tests that kill mutants, with the unmutated code as their oracle.
//!
//! It first explores the original. Each mutant then meets the scripts that reach it. The survivors
//! take turns, in which new scripts are made from those that came nearest to killing them.

mod choice;
mod occasions;
mod quarry;
mod securing;
mod sharing;

use std::rc::Rc;

use serde_json::Value as Json;
use sneakpath_connect::calls::{Datum, Run, Script, Step};
use sneakpath_emit::pinned::Pin;
use sneakpath_engine::Progress;
use sneakpath_mutate::{CallLab, Seen, Version};
use tracing::debug;

use self::quarry::Quarry;
use crate::budget::Budget;
use crate::crashes::{Crash, Crashes};
use crate::exploring::Patience;
use crate::search::{Aim, Entry};
use crate::{Result, Search};

const PATIENCE: Patience = Patience { idle_rounds: 12, share: 0.4 };
/// The steps that a survivor's turns may take, unless the user has asked for an effort.
const STEPS_OF_A_SURVIVOR: u64 = 60_000;
/// Few survivors share so many, since the last to fall are the hardest.
const STEPS_OF_FEW_SURVIVORS: u64 = 400_000;
const LEAST_OF_A_TURN: u64 = 200;
/// Of the scripts that are known, a mutant meets at most so many.
const MAX_KNOWN_SCRIPTS: usize = 400;

/// What to kill, and how.
pub struct Hunt<'a> {
    pub mutants: &'a [usize],
    /// For each of the user's own tests, its calls.
    pub own_calls: &'a [Vec<Json>],
    pub seed: u64,
    pub budget: &'a Budget,
    /// Whether a test can be written.
    pub can_write: &'a dyn Fn(&Pin) -> bool,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Kills {
    /// Each test, with the mutants that it is there for.
    pub tests: Vec<(Pin, Vec<usize>)>,
    /// Those that do not compile, or change what can be called.
    pub unrunnable: Vec<usize>,
    /// The survivors that no script has reached.
    pub unreached: Vec<usize>,
    pub crashes: Vec<Crash>,
    /// The callables under test that ran, and those that never did, with the reason.
    pub called: Vec<usize>,
    pub uncalled: Vec<(usize, String)>,
}

struct Hunter<'a, 'l> {
    hunt: &'a Hunt<'a>,
    lab: &'a mut CallLab<'l>,
    search: Search,
    crashes: Crashes,
    /// Short, steady and with only the looks that are steady too.
    killers: Vec<Rc<Entry>>,
    /// By the callable, how often a difference in its result was no more than chance.
    doubts: Vec<u32>,
}

pub fn kill(lab: &mut CallLab<'_>, hunt: &Hunt<'_>) -> Result<Kills> {
    let mut search = Search::new(lab.catalogue().clone(), &lab.mutants().files, hunt.seed);
    let run = Run { results: vec![Datum::Void()], ..Run::default() };
    if (hunt.can_write)(&Pin::new(vec![Step::Wait(1)], run, Vec::new())) {
        search = search.with_waits();
    }
    search.learn_from(hunt.own_calls);
    let doubts = vec![0; lab.catalogue().callables.len()];
    let mut all = Vec::from_iter(hunt.mutants.iter().map(|&it| Quarry::new(lab, it)));
    let mut hunter =
        Hunter { hunt, lab, search, crashes: Crashes::default(), killers: Vec::new(), doubts };
    hunter.explore()?;
    hunt.progress.begin("killing the mutants", Some(all.len() as u64));
    // Even with no budget left, or a slow exploration would have been for nothing.
    all.iter_mut().try_for_each(|quarry| hunter.catch_up(quarry))?;
    debug!("{} survive the first scripts", all.iter().filter(|it| it.is_open()).count());
    let share = |survivors: usize| match hunt.budget.is_to_be_spent {
        true => u64::MAX,
        false => STEPS_OF_A_SURVIVOR.max(STEPS_OF_FEW_SURVIVORS / survivors as u64),
    };
    while hunt.budget.is_left()
        && !hunter.search.corpus.entries.is_empty()
        && let survivors = all.iter().filter(|it| it.is_open()).count()
        && let Some(quarry) = all.iter_mut().filter(|it| it.is_open()).min_by_key(|it| it.spent)
        && quarry.spent < share(survivors)
    {
        let before = hunt.budget.spent();
        hunter.take_turn(quarry)?;
        // Where nothing can be called, a turn would cost nothing, and never be the last.
        hunt.budget.charge(LEAST_OF_A_TURN);
        quarry.spent += hunt.budget.spent() - before;
    }
    for quarry in all.iter_mut().filter(|it| it.is_open()) {
        hunter.catch_up(quarry)?;
        hunter.resort(quarry)?;
    }
    debug!(
        "{} survive {} steps",
        all.iter().filter(|it| it.is_open()).count(),
        hunt.budget.spent()
    );

    hunt.progress.begin("choosing the tests", None);
    let mut tests = hunter.choose_tests(&all)?;
    hunter.add_occasions(&mut tests)?;
    let Hunter { lab, search, crashes, .. } = hunter;
    let those = |is_one: &dyn Fn(&Quarry) -> bool| {
        all.iter().filter(|it| is_one(it)).map(|it| it.mutant).collect()
    };
    let (called, uncalled) = (search.called(), search.uncalled());
    Ok(Kills {
        tests,
        unrunnable: those(&|it| it.is_unrunnable),
        unreached: those(&|it| it.is_open() && it.reaching.is_empty()),
        crashes: crashes.shrunk(lab, hunt.budget)?,
        called,
        uncalled,
    })
}

impl Hunter<'_, '_> {
    fn explore(&mut self) -> Result<()> {
        let Self { hunt, lab, search, crashes, .. } = self;
        hunt.progress.begin("exploring the code", None);
        search.explore((lab, hunt.budget), PATIENCE, |search, it| crashes.note(search, it))
    }

    fn round(&mut self, aim: &Aim<'_>) -> Result<Vec<Rc<Entry>>> {
        let entries = self.search.round(self.lab, self.hunt.budget, aim)?;
        entries.iter().for_each(|it| self.crashes.note(&self.search, it));
        Ok(entries)
    }

    /// Has the mutant meet what was found since its last turn: the killers of others first.
    fn catch_up(&mut self, quarry: &mut Quarry) -> Result<()> {
        let killers = self.killers[quarry.killers_met..].to_vec();
        let mut known = self.search.corpus.entries[quarry.entries_met..].to_vec();
        (quarry.killers_met, quarry.entries_met) =
            (self.killers.len(), self.search.corpus.entries.len());
        known.retain(|it| quarry.may_show_in(it));
        known.sort_by_key(|it| it.body);
        // The longest have most often gone furthest.
        let surplus = known.len().saturating_sub(MAX_KNOWN_SCRIPTS);
        known.drain(known.len() / 2 - surplus / 2..known.len() / 2 + surplus / 2);
        self.meet(quarry, killers)?;
        self.meet(quarry, known)
    }

    fn take_turn(&mut self, quarry: &mut Quarry) -> Result<()> {
        self.catch_up(quarry)?;
        if !quarry.is_open() {
            return Ok(());
        }
        let parents = quarry.parents(self.lab, &self.search.corpus);
        let change = self.lab.mutants().changes_of(quarry.mutant).next();
        let literals = change.map(|it| self.search.literals_around(it));
        let aim = Aim { parents: &parents, literals: literals.as_ref().map_or(&[], |it| it) };
        // One with a process of its own has to repay its start.
        let rounds = if self.lab.is_lone(quarry.mutant) { 6 } else { 2 };
        let entries = (0..rounds).map(|_| self.round(&aim)).collect::<Result<Vec<_>>>()?;
        quarry.entries_met = self.search.corpus.entries.len();
        self.meet(quarry, entries.concat())?;
        if quarry.spent > 0 { self.resort(quarry) } else { Ok(()) }
    }

    /// A test with arguments of an odd type is better than none.
    fn resort(&mut self, quarry: &mut Quarry) -> Result<()> {
        quarry.takes_any_script = true;
        let script = quarry.last_resort.take();
        self.meet(quarry, script.into_iter().collect())
    }

    /// In growing batches, since most mutants fall to the first few scripts.
    fn meet(&mut self, quarry: &mut Quarry, mut entries: Vec<Rc<Entry>>) -> Result<()> {
        entries.retain(|it| quarry.may_show_in(it));
        let (mut left, mut size) = (&entries[..], 4);
        while !left.is_empty() && quarry.is_open() {
            let batch = &left[..size.min(left.len())];
            let scripts = Vec::from_iter(batch.iter().map(|it| &it.script));
            let ticks = batch.iter().map(|it| it.seen.trace.ticks).max().unwrap_or_default();
            let all = self.on_mutant(quarry.mutant, &scripts, ticks)?;
            quarry.is_unrunnable = all.is_empty();
            let mut pairs = Vec::from_iter(batch.iter().zip(&all));
            pairs.sort_by_key(|(entry, _)| (!self.search.is_natural(entry), entry.body));
            for (entry, seen) in pairs {
                quarry.note(self.lab, entry, seen);
                if !quarry.is_open() || self.first_failure(entry, seen).is_none() {
                    continue;
                }
                if quarry.takes_any_script || self.search.is_natural(entry) {
                    self.secure(quarry, entry, seen)?;
                } else {
                    quarry.last_resort.get_or_insert_with(|| entry.clone());
                }
            }
            (left, size) = (&left[all.len()..], (4 * size).min(128));
        }
        Ok(())
    }

    fn on_mutant(
        &mut self,
        mutant: usize,
        scripts: &[&Script],
        usual_ticks: u64,
    ) -> Result<Vec<Seen>> {
        self.hunt.budget.run(self.lab, Version::Mutant { mutant, usual_ticks }, scripts)
    }
}
