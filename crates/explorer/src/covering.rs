//! Makes tests that cover the code's statements or branches, and runs them on mutants.
//!
//! No mutant has a say in them. Their oracle is what the original steadily gives.

use std::rc::Rc;

use sneakpath_connect::calls::{Blame, Loss, Run, Script};
use sneakpath_emit::pinned::Checked;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CallLab, MutantResult, ProbeKind, Seen, Version};

use crate::budget::Budget;
use crate::difference::{failed_checks, sound_steps};
use crate::exploring::Patience;
use crate::redundancy::without_redundant;
use crate::search::Entry;
use crate::shrink::shrink;
use crate::steady::{Strain, steady_steps};
use crate::{Result, Search, editing};

const PATIENCE: Patience = Patience { idle_rounds: 24, share: 1.0 };
/// No clock ends the search, so that a seed gives the same tests on every machine.
const MAX_STEPS: u64 = 500_000;
/// They only ever run in a caller, on its virtual clock and each from a fresh start.
const STRAIN: Strain = Strain { is_as_a_test: false, repeats: 16 };

/// What a suite is to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeCriterion {
    Statements,
    /// And the statements too, since a function may have no branch.
    Branches,
}

impl CodeCriterion {
    fn asks_for(self, probe: ProbeKind) -> bool {
        match probe {
            ProbeKind::Statement => true,
            ProbeKind::Branch(_) => self == Self::Branches,
            ProbeKind::Site { .. } => false,
        }
    }
}

/// Calls, then a look at their objects, and what all these gave on the original.
#[derive(Clone, Debug)]
pub struct CoveringTest {
    pub script: Script,
    /// The steps before the look.
    pub cost: usize,
    /// For each step, whether its values are compared.
    pub steady: Vec<bool>,
    expected: Run,
}

impl CoveringTest {
    /// A kill, unless the run is as expected. An exception's message is not compared.
    pub fn verdict(&self, seen: &Seen) -> Cell {
        let failed = failed_checks(&self.script, &self.expected, seen);
        let first = failed.into_iter().find(|check| match check.what {
            Checked::Ending => true,
            Checked::Message => false,
            Checked::Result | Checked::Argument(_) => self.steady[check.step],
        });
        let Some(check) = first else { return Cell::Passed };
        let raised = seen.run.results.get(check.step).and_then(|it| it.raised());
        let cause = match (&seen.loss, raised) {
            (Some(Loss::Hang), _) => Cause::Hang,
            (Some(Loss::Death(_)), _) => Cause::Crash,
            (None, Some(raised)) if raised.blame == Blame::Endless => Cause::Endless,
            (None, Some(_)) => Cause::Error,
            (None, None) => Cause::Wrong,
        };
        Cell::Killed { step: check.step as u32, cause }
    }
}

/// Code that has been explored with one seed.
pub struct Explored<'a, 'l> {
    lab: &'a mut CallLab<'l>,
    search: Search,
    budget: Budget,
    /// Those with likely arguments first, and of those the shortest.
    sound: Vec<Rc<Entry>>,
}

impl<'a, 'l> Explored<'a, 'l> {
    /// The lab should have no mutants, or their sites would guide the search.
    pub fn of(lab: &'a mut CallLab<'l>, seed: u64) -> Result<Self> {
        let mut search =
            Search::new(lab.catalogue().clone(), &lab.mutants().files, seed).with_waits();
        let (budget, mut sound) = (Budget::new(Some(MAX_STEPS), None, false), Vec::new());
        search.explore((lab, &budget), PATIENCE, |_, entry| {
            sound.extend(is_sound(entry).then(|| entry.clone()))
        })?;
        sound.sort_by_cached_key(|it| (!search.trusts(&it.script), it.body));
        Ok(Self { lab, search, budget, sound })
    }

    /// The shortest test for each goal that is still open, from the hardest goal to the easiest.
    /// None of them could go.
    pub fn suite(&mut self, criterion: CodeCriterion) -> Result<Vec<CoveringTest>> {
        let probes = self.lab.probes();
        let goals = (0..probes.len())
            .filter(|&it| criterion.asks_for(probes[it].kind) && !self.lab.is_hit_at_load(it));
        let route = |goal| Some((goal, self.sound.iter().find(|it| it.hits(goal))?.clone()));
        let mut routes = Vec::from_iter(goals.filter_map(route));
        routes.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.body));

        let mut tests = Vec::<(CoveringTest, Vec<usize>)>::new();
        for (goal, entry) in &routes {
            if !tests.iter().any(|(_, covered)| covered.contains(goal))
                && let Some((test, whole)) = self.test_of(entry, *goal)?
            {
                let covered = routes.iter().map(|it| it.0).filter(|&it| whole.hits(it));
                tests.push((test, covered.collect()));
            }
        }
        let tests = without_redundant(tests, |it| it.1.clone());
        Ok(tests.into_iter().map(|it| it.0).collect())
    }

    /// `None` if the code does not do the same again.
    fn test_of(&mut self, entry: &Entry, goal: usize) -> Result<Option<(CoveringTest, Entry)>> {
        let start = editing::without_inspections(&entry.script);
        let short = shrink((&self.lab.catalogue().clone(), &self.budget), start, |script| {
            let entry = self.budget.on_original(self.lab, script.clone())?;
            Ok((is_sound(&entry) && entry.hits(goal)).then_some(entry.body))
        })?;
        let Some(alone) = self.sound_run(short)? else { return Ok(None) };
        let (cost, mut whole) = (alone.body, self.with_looks(alone)?);
        let usual = (&whole.script, &whole.seen.run);
        let mut steady = steady_steps(self.lab, &self.budget, usual, STRAIN)?;
        // Up to the last steady step, every call steadily returns or steadily throws.
        let is_checked = |&it: &usize| steady[it] && whole.script[it].call().is_some();
        let Some(last) = (0..steady.len()).rfind(is_checked) else { return Ok(None) };
        steady.truncate(last + 1);
        whole.script.truncate(last + 1);
        let Some(whole) = self.sound_run(whole.script)? else { return Ok(None) };
        let (script, expected) = (whole.script.clone(), whole.seen.run.clone());
        Ok(Some((CoveringTest { cost: cost.min(script.len()), script, steady, expected }, whole)))
    }

    /// A getter that crashes here is left out.
    fn with_looks(&mut self, alone: Entry) -> Result<Entry> {
        let Some(mut script) = self.search.with_looks(&alone) else { return Ok(alone) };
        loop {
            let whole = self.budget.on_original(self.lab, script)?;
            match sound_steps(&whole.seen.run) {
                all if all == whole.body => return Ok(Entry { body: alone.body, ..whole }),
                look if look >= alone.body => {
                    script = editing::without(&whole.script, look..look + 1)
                }
                _ => return Ok(alone),
            }
        }
    }

    fn sound_run(&mut self, script: Script) -> Result<Option<Entry>> {
        Ok(Some(self.budget.on_original(self.lab, script)?).filter(is_sound))
    }
}

/// Whether a test may expect all that it did.
fn is_sound(entry: &Entry) -> bool {
    entry.seen.loss.is_none() && sound_steps(&entry.seen.run) == entry.script.len()
}

/// The cells of one mutant. Each test comes with what it does to the original in this lab.
pub fn covering_row(
    lab: &mut CallLab<'_>,
    mutant: usize,
    tests: &[(&CoveringTest, &Seen)],
) -> Result<MutantResult> {
    // An earlier mutant may have left something in the process, so a doubtful row gets a new one.
    for _ in 0..2 {
        let Some(cells) = cells_of(lab, mutant, tests)? else {
            let why = "it does not compile, or changes what can be called";
            return Ok(MutantResult::NotViable(why.to_owned()));
        };
        let killers = tests.iter().zip(&cells).filter(|it| it.1.is_kill()).map(|it| it.0.0);
        let control = killers.min_by_key(|it| it.script.len());
        let again = lab.run(Version::Original, &Vec::from_iter(control.map(|it| &it.script)))?;
        if !control.zip(again.first()).is_some_and(|(test, seen)| test.verdict(seen).is_kill()) {
            return Ok(MutantResult::Row(cells));
        }
        lab.restart();
    }
    Ok(MutantResult::Row(vec![Cell::HarnessError; tests.len()]))
}

/// `None` for a mutant that cannot be run.
fn cells_of(
    lab: &mut CallLab<'_>,
    mutant: usize,
    tests: &[(&CoveringTest, &Seen)],
) -> Result<Option<Vec<Cell>>> {
    // A mutant with no switch may act where no probe is.
    let sites = lab.sites_of(mutant).filter(|_| !lab.is_lone(mutant));
    let reaches = |&place: &usize| {
        let hits = &tests[place].1.trace.hits;
        sites.as_ref().is_none_or(|sites| sites.iter().any(|it| hits.contains_key(it)))
    };
    let reaching = Vec::from_iter((0..tests.len()).filter(reaches));
    let usual_ticks = tests.iter().map(|it| it.1.trace.ticks).max().unwrap_or_default();
    let (mut cells, mut left) = (vec![Cell::NotReached; tests.len()], &reaching[..]);
    while !left.is_empty() {
        let scripts = Vec::from_iter(left.iter().map(|&it| &tests[it].0.script));
        let mut all = lab.run(Version::Mutant { mutant, usual_ticks }, &scripts)?;
        // A busy machine can be late too, so a hang counts only if it comes again.
        if all.pop_if(|it| it.loss == Some(Loss::Hang)).is_some() {
            let late = &scripts[all.len()..=all.len()];
            all.extend(lab.run(Version::Mutant { mutant, usual_ticks }, late)?);
        }
        if all.is_empty() {
            return Ok(None);
        }
        left.iter().zip(&all).for_each(|(&it, seen)| cells[it] = tests[it].0.verdict(seen));
        left = &left[all.len()..];
    }
    Ok(Some(cells))
}
