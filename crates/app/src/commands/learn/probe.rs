//! An implementation as the learner sees it, with the count and the cost of what is sent.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use sneakpath_connect::Secrets;
use sneakpath_engine::{
    Batch, BatchCall, Implementation, ImplementationError, Progress, Reply, StepRequest,
};
use sneakpath_learner::machine::{Allowance, Event, System, Trace};
use sneakpath_model::{Call, counted};

use super::Round;
use super::alphabet::unnamed;
use super::answer::Answer;
use super::journal::Journal;
use crate::error::Error;
use crate::project::flag_values::Amount;

pub struct Probe<'a> {
    pub implementation: &'a mut dyn Implementation,
    pub journal: &'a Journal<'a>,
    pub reader: &'a Reader<'a>,
    pub progress: &'static dyn Progress,
    pub limit: Amount,
    /// With a call for each input.
    pub batch: Batch,
    pub test: Test,
    /// Traces that broke off. They are stored once the implementation runs again, since Ctrl-C ends
    /// it too, and that is no answer.
    pub doubtful: Vec<Trace>,
    pub account: Account,
}

/// Where the present test stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    None,
    Running,
    /// A step had no reply, so nothing more is sent.
    Broken,
}

/// What a run has done so far.
pub struct Account {
    began: Instant,
    pub steps: Spent,
    pub resets: Spent,
    pub rounds: Vec<Round>,
    /// Whether the stored observations turned out to be of another version.
    pub was_outdated: bool,
    /// The first crash or hang after a test.
    pub failed_clean_up: Option<ImplementationError>,
    has_broken: bool,
}

#[derive(Default)]
pub struct Spent {
    pub count: u64,
    time: Duration,
}

/// Makes answers of replies.
pub struct Reader<'a> {
    pub secrets: Secrets,
    /// Where the implementation is a model. Any other error of it is a step that it does not allow.
    pub exceptions: Option<&'a [String]>,
    /// The texts in which a secret was hidden.
    pub gapped: RefCell<HashSet<String>>,
}

pub fn batch_of(calls: Vec<Call>) -> Batch {
    let calls = calls.into_iter().map(|call| BatchCall { call, is_observed: false });
    Batch { calls: calls.collect(), tests: Vec::new() }
}

impl Account {
    pub fn from_now() -> Self {
        let (steps, resets, rounds, failed_clean_up) = Default::default();
        let (began, was_outdated, has_broken) = (Instant::now(), false, false);
        Self { began, steps, resets, rounds, was_outdated, failed_clean_up, has_broken }
    }
}

impl Spent {
    fn add(&mut self, count: usize, time: Duration) {
        self.count += count as u64;
        self.time += time;
    }

    fn mean(&self) -> Duration {
        Duration::from_nanos((self.time.as_nanos() as u64).checked_div(self.count).unwrap_or(0))
    }
}

impl Reader<'_> {
    fn answer(&self, reply: Reply) -> Answer {
        if self.exceptions.zip(reply.error.as_ref()).is_some_and(|(own, it)| !own.contains(it)) {
            return Answer::Impossible;
        }
        Answer::of(reply, &|text| {
            let hidden = self.secrets.hide_whole_in(text);
            if hidden != text {
                self.gapped.borrow_mut().insert(hidden.clone());
            }
            hidden
        })
    }
}

impl Probe<'_> {
    pub fn end_test(&mut self) -> Result<(), ImplementationError> {
        if std::mem::replace(&mut self.test, Test::None) == Test::Running {
            match self.implementation.clean_up() {
                Err(error @ ImplementationError::Harness(_)) => return Err(error),
                Err(error) => _ = self.account.failed_clean_up.get_or_insert(error),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Starts over, with none of what was observed.
    pub fn forget(&mut self) {
        self.account.was_outdated = true;
        self.doubtful.clear();
        if let Err(Error::Input(why)) = self.journal.forget() {
            self.progress.warn(&why);
        }
    }

    fn store(&mut self, newest: Option<&Trace>) {
        for trace in std::mem::take(&mut self.doubtful).iter().chain(newest) {
            let answers = trace.outputs.iter().map(String::as_str);
            self.journal.add(trace.inputs.iter().copied().zip(answers));
        }
    }

    /// The message may hold what a child printed, so it goes only to the terminal.
    fn breakdown(&mut self, input: usize, error: &ImplementationError) {
        if !std::mem::replace(&mut self.account.has_broken, true) {
            let call = &self.batch.calls[input].call;
            self.progress.warn(&format!("`{call}` got no reply, and learning goes on: {error}"));
            if matches!(call, Call::Input { args, .. } if args.contains_key(&unnamed(0))) {
                self.progress.warn(&format!(
                    "its first argument was sent as `{}`: name it as in pin(code=1234), or put \
                     the whole input between backticks if it is one name",
                    unnamed(0)
                ));
            }
        }
    }
}

impl System for Probe<'_> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        let began = Instant::now();
        self.end_test()?;
        self.implementation.reset()?;
        self.account.resets.add(1, began.elapsed());
        self.test = Test::Running;
        self.store(None);
        Ok(())
    }

    fn step(&mut self, input: usize) -> Result<String, ImplementationError> {
        if self.test == Test::Broken {
            return Ok(Answer::Impossible.into_text());
        }
        let began = Instant::now();
        let reply =
            self.implementation.step(StepRequest::unobserved(&self.batch.calls[input].call));
        self.account.steps.add(1, began.elapsed());
        self.progress.advance(1);
        let answer = match reply {
            Ok(reply) => self.reader.answer(reply),
            Err(error @ ImplementationError::Harness(_)) => return Err(error),
            Err(error) => {
                self.breakdown(input, &error);
                if matches!(error, ImplementationError::Hang(_)) {
                    Answer::Hang
                } else {
                    Answer::Crash
                }
            }
        };
        if !answer.is_reply() {
            self.test = Test::Broken;
        }
        Ok(answer.into_text())
    }

    fn run(&mut self, tests: &[Vec<usize>]) -> Vec<Vec<String>> {
        let began = Instant::now();
        // Step by step, the error comes again.
        if self.end_test().is_err() {
            return Vec::new();
        }
        self.account.resets.add(0, began.elapsed());
        let began = Instant::now();
        self.batch.tests =
            tests.iter().map(|test| test.iter().map(|&input| input as u32).collect()).collect();
        let replies = self.implementation.run(&self.batch);
        let steps = replies.iter().map(Vec::len).sum();
        self.account.steps.add(steps, began.elapsed());
        self.account.resets.add(replies.len(), Duration::ZERO);
        self.progress.advance(steps as u64);
        let text = |reply| self.reader.answer(reply).into_text();
        replies.into_iter().map(|test| test.into_iter().map(text).collect()).collect()
    }

    fn note(&mut self, event: Event<'_>) {
        let Account { steps, resets, rounds, .. } = &mut self.account;
        match event {
            Event::Observed(trace) if self.test == Test::Broken => {
                self.doubtful.push(trace.clone())
            }
            Event::Observed(trace) => self.store(Some(trace)),
            Event::Outdated => {
                self.progress.warn("the stored observations no longer hold, so all is asked anew");
                self.forget();
            }
            Event::Hypothesis(round) => {
                rounds.push(Round {
                    states: round.states,
                    steps: steps.count,
                    resets: resets.count,
                });
                let states = counted(round.states, "state");
                self.progress.begin(&format!("testing a hypothesis of {states}; steps:"), None);
                self.progress.advance(steps.count);
            }
            Event::Suite { extra_states } => {
                let states = counted(rounds.last().map_or(0, |round| round.states), "state");
                self.progress.begin(&format!("ruling out {states} + {extra_states}; steps:"), None);
                self.progress.advance(steps.count);
            }
        }
    }

    fn allowance(&self) -> Allowance {
        let Account { began, steps, resets, .. } = &self.account;
        let (steps_left, time_left) = match self.limit {
            Amount::Steps(most) => (Some((most as u64).saturating_sub(steps.count)), None),
            Amount::Time(most) => (None, Some(most.saturating_sub(began.elapsed()))),
        };
        Allowance { step: steps.mean(), reset: resets.mean(), steps_left, time_left }
    }
}
