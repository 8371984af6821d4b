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
/// An implementation that changes its mind more often than this has no one behaviour to learn.
const MOST_REPAIRS: usize = 25;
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
        self.admit(trace, None)
    }

    /// Sees to it that the tree has a word.
    pub fn ask(&mut self, word: &[usize]) -> Result<(), Stop> {
        while self.evidence.tree.find(word).is_none() {
            self.converse(|_, so_far| word.get(so_far.inputs.len()).copied())?;
        }
        Ok(())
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
        let mut fitting = Some(hypothesis);
        for trace in self.link.send_batch(tests) {
            fitting = fitting.filter(|it| it.agrees_with(&trace));
            self.admit(trace, fitting)?;
        }
        let is_wrong = |evidence: &Evidence, test: &Word| {
            matches!(evidence.verdict(hypothesis, test), Verdict::Wrong(_))
        };
        if fitting.is_none()
            && let Some(place) = tests.iter().position(|test| is_wrong(&self.evidence, test))
        {
            return Ok(Some(place));
        }
        for (place, test) in tests.iter().enumerate() {
            while self.evidence.verdict(hypothesis, test) == Verdict::Unknown {
                let mut expected = hypothesis.answers(test);
                let trace = self.link.converse(|so_far| {
                    let is_right =
                        so_far.outputs.last().is_none_or(|it| expected.next() == Some(it));
                    test.get(so_far.inputs.len()).copied().filter(|_| is_right)
                })?;
                self.admit(trace, Some(hypothesis))?;
            }
            if is_wrong(&self.evidence, test) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// `fitting` is a hypothesis that fits the whole tree.
    fn admit(&mut self, trace: Trace, fitting: Option<&Machine>) -> Result<(), Stop> {
        let is_expected = fitting.is_some_and(|it| it.agrees_with(&trace));
        if is_expected {
            self.link.system.note(Event::Observed(&trace));
            self.evidence.add_expected(&trace);
        } else {
            let trace = self.trusted(trace)?;
            self.record(&trace)?;
        }
        if self.evidence.basis.states() > self.most_states || self.evidence.tree.len() > MOST_NODES
        {
            return Err(Stop::Ended(Ending::TooLarge));
        }
        Ok(())
    }

    /// The trace, or as much of a better one as a vote has settled.
    fn trusted(&mut self, trace: Trace) -> Result<Trace, Stop> {
        let other = match self.evidence.dispute(&trace) {
            Some(node) => self.evidence.trace(node),
            // A glitch in the tree would make a state of its own. Where they occur, look twice.
            None if self.votes.held > 0 => self.link.send(&trace.inputs)?,
            None => return Ok(trace),
        };
        match Conflict::between(&other, &trace) {
            Some(conflict) => self.votes.settle(&mut self.link, conflict),
            None => Ok(trace),
        }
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
