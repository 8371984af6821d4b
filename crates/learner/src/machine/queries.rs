//! Turns the system's answers into evidence, once they can be trusted.

use std::time::Duration;

use super::effort::Cost;
use super::evidence::{Evidence, Verdict};
use super::link::Link;
use super::outcome::Stop;
use super::vote::Votes;
use super::{Conflict, Ending, Event, LearnError, Machine, System, Trace, Word};

/// About 600 MB.
const MOST_NODES: usize = 30_000_000;
/// States so far from the start are those of a counter. If they keep coming after so many steps,
/// it probably has no end, and each costs more than the last.
const DEEP: usize = 130;
const MOST_STEPS_WHILE_DEEP: u64 = 1_000_000;
/// An implementation that changes its mind more often than this has no one behaviour to learn.
const MOST_REPAIRS: usize = 25;
/// A glitch in the tree makes states of its own. Once one was seen, a surprise is repeated so often.
const CONFIRMATIONS: usize = 2;
/// A batch is sent whole, so this bounds what is wasted after a counterexample: one part in so
/// many of what the search has cost.
const BATCH_SHARE: u64 = 16;
const MOST_BATCH_COST: u64 = 8192;
/// Also what a run that is killed may lose.
const MOST_BATCH_TIME: Duration = Duration::from_millis(500);

pub(super) struct Queries<'a> {
    pub link: Link<'a>,
    pub evidence: Evidence,
    pub votes: Votes,
    repairs: usize,
    most_states: usize,
}

impl<'a> Queries<'a> {
    pub fn new(system: &'a mut dyn System, evidence: Evidence, most_states: usize) -> Self {
        let link = Link { system, sent: Cost::default() };
        Self { link, evidence, votes: Votes::default(), repairs: 0, most_states }
    }

    /// Makes a query that picks each input from the outputs so far. After a glitch, less of it may
    /// be in the tree.
    pub fn converse(
        &mut self,
        mut next: impl FnMut(&Evidence, &Trace) -> Option<usize>,
    ) -> Result<(), Stop> {
        let trace = self.link.converse(|so_far| next(&self.evidence, so_far))?;
        self.admit(trace, false)
    }

    /// Sees to it that the tree has a word.
    pub fn ask(&mut self, word: &[usize]) -> Result<(), Stop> {
        while self.evidence.tree.find(word).is_none() {
            self.converse(|_, so_far| word.get(so_far.inputs.len()).copied())?;
        }
        Ok(())
    }

    /// Whether the system has had a glitch.
    pub fn is_noisy(&self) -> bool {
        self.votes.held > 0
    }

    /// Whether a batch of this cost should be sent without waiting for more tests.
    pub fn is_full_batch(&self, cost: Cost) -> bool {
        let most = (self.evidence.history.quiet.total() / BATCH_SHARE).min(MOST_BATCH_COST);
        // The time of a step is not known before the first.
        cost.total() >= most.min(self.link.sent.total())
            || !cost.fits(&self.link.system.allowance(), MOST_BATCH_TIME)
    }

    /// Runs tests of a hypothesis that fits the tree, and gives the place of one that refutes it.
    pub fn test(&mut self, hypothesis: &Machine, tests: &[Word]) -> Result<Option<usize>, Stop> {
        let is_wrong = |evidence: &Evidence, test: &Word| {
            matches!(evidence.verdict(hypothesis, test), Verdict::Wrong(_))
        };
        let mut refuting = None;
        for (place, trace) in self.link.send_batch(tests).into_iter().enumerate() {
            let is_expected = refuting.is_none() && hypothesis.agrees_with(&trace);
            self.admit(trace, is_expected)?;
            if !is_expected && is_wrong(&self.evidence, &tests[place]) {
                refuting.get_or_insert(place);
            }
        }
        if refuting.is_some() {
            return Ok(refuting);
        }
        for (place, test) in tests.iter().enumerate() {
            while self.evidence.verdict(hypothesis, test) == Verdict::Unknown {
                let mut expected = hypothesis.answers(test);
                let trace = self.link.converse(|so_far| {
                    let is_right =
                        so_far.outputs.last().is_none_or(|it| expected.next() == Some(it));
                    test.get(so_far.inputs.len()).copied().filter(|_| is_right)
                })?;
                let is_expected = hypothesis.agrees_with(&trace);
                self.admit(trace, is_expected)?;
            }
            if is_wrong(&self.evidence, test) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// A trace is expected if a hypothesis that fits the whole tree gives it.
    fn admit(&mut self, trace: Trace, is_expected: bool) -> Result<(), Stop> {
        if is_expected {
            self.link.system.note(Event::Observed(&trace));
            self.evidence.add_expected(&trace);
        } else {
            let trace = self.trusted(trace)?;
            self.record(&trace)?;
        }
        if self.is_too_large() { Err(Stop::Ended(Ending::TooLarge)) } else { Ok(()) }
    }

    fn is_too_large(&self) -> bool {
        let Evidence { basis, tree, history, .. } = &self.evidence;
        let has_just_grown = history.quiet.resets == 0;
        let is_deep = basis.access(basis.states() - 1).len() > DEEP;
        basis.states() > self.most_states
            || tree.len() > MOST_NODES
            || (has_just_grown && is_deep && self.link.sent.steps > MOST_STEPS_WHILE_DEEP)
    }

    /// The trace, or as much of a better one as a vote has settled.
    fn trusted(&mut self, trace: Trace) -> Result<Trace, Stop> {
        let earlier = self.evidence.dispute(&trace).map(|node| self.evidence.trace(node));
        let mut conflict = earlier.and_then(|it| Conflict::between(&it, &trace));
        for _ in 0..CONFIRMATIONS {
            if conflict.is_none() && self.is_noisy() {
                conflict = Conflict::between(&self.link.send(&trace.inputs)?, &trace);
            }
        }
        conflict.map_or(Ok(trace), |it| self.votes.settle(&mut self.link, it))
    }

    fn record(&mut self, trace: &Trace) -> Result<(), Stop> {
        let overruled = self.evidence.dispute(trace);
        if let Some(node) = overruled {
            self.repairs += 1;
            if self.repairs > MOST_REPAIRS
                && let Some(conflict) = Conflict::between(&self.evidence.trace(node), trace)
            {
                return Err(Stop::Failed(LearnError::Conflict(conflict)));
            }
            if self.evidence.is_inherited(node) {
                self.link.system.note(Event::Outdated);
                self.evidence = Evidence::of(self.evidence.basis.inputs(), Vec::new());
                // That was a change, and no glitch.
                self.votes = Votes::default();
            }
        }
        self.link.system.note(Event::Observed(trace));
        self.evidence.add(trace);
        overruled.map_or(Ok(()), |_| Err(Stop::Repaired))
    }
}
