//! Random walks for as long as steps are cheap. Each favours some inputs, may change its mind, and
//! may repeat its last steps in a burst.

use rand::RngExt;
use rand::seq::IndexedRandom;
use sneakpath_model::{Model, Stimulus};

use super::mismatch::Mismatch;
use super::moves::{Moves, is_exact, most_outcomes};
use super::ongoing::{Ongoing, Prospect};
use super::tester::{Ended, Tester, Verdict};
use crate::execute::deeper::{Depth, Effort, Ending};
use crate::execute::implementation::Clock;
use crate::execute::verdicts::RunError;
use crate::explore::space::Node;
use crate::generate::deep::log_uniform;
use crate::generate::deep::odds::{GROWTH, LONGEST_CYCLE, MAX_TIME, MAX_WAITS, StepOdds};
use crate::{Observing, StateSpace};

const SHORTEST: usize = 4;
const LONGEST: usize = 1 << 13;
/// A walk ends once it has followed so many outcomes, as choices that never show can pile up.
const MAX_WORK: usize = 200_000;
/// With nothing observed the candidates multiply, so only walks up to this length go without.
const LONGEST_UNOBSERVED: usize = 32;
/// After so many walks in a row with no step, the model is taken to allow none.
const MAX_EMPTY: usize = 100;

/// Stops at the first walk that fails.
pub(super) fn go_deeper(
    space: &StateSpace<'_>,
    tester: &mut Tester<'_>,
    moves: &mut Moves,
    effort: Effort<'_>,
) -> Result<(Depth, Option<Mismatch>), RunError> {
    let time = match tester.is_in_real_time() {
        true => 2 * effort.longest_real_wait.as_millis() as i64,
        false => MAX_TIME,
    };
    tester.progress.begin("going deeper", effort.max_steps.map(|steps| steps as u64));
    let (mut depth, mut failed, mut empty) = (Depth::default(), None, 0);
    depth.ending = loop {
        match () {
            () if failed.is_some() => break Ending::Failure,
            () if empty == MAX_EMPTY => break Ending::Tests,
            () if effort.max_steps.is_some_and(|most| depth.steps >= most) => break Ending::Steps,
            () if !effort.stopwatch.has_time(tester.implementation.elapsed(Clock::Processor)) => {
                break Ending::Time;
            }
            () => {}
        }
        let longest = (depth.steps / GROWTH).clamp(2 * SHORTEST, LONGEST);
        let length = SHORTEST + log_uniform(&mut moves.rng, longest);
        let ended = Walk::new(moves, tester.model(), length, time).run(space, tester)?;
        let Ended { test, verdict } = tester.confirm(ended)?;
        empty = if test.steps.is_empty() { empty + 1 } else { 0 };
        depth.tests += 1;
        depth.steps += test.cost();
        depth.longest = depth.longest.max(test.cost());
        match verdict {
            Verdict::Passed => {}
            Verdict::Failed(mismatch) => failed = Some(*mismatch),
            Verdict::Unjudged => depth.unjudged += usize::from(tester.is_in_real_time()),
        }
    };
    depth.fault = tester.fault.take();
    Ok((depth, failed))
}

struct Walk<'w> {
    moves: &'w mut Moves,
    model: &'w Model,
    length: usize,
    odds: StepOdds,
    /// The steps of a running burst that repeat, and how many more it sends.
    burst: (usize, usize),
    waits_left: usize,
    time_left: i64,
    work: usize,
}

impl<'w> Walk<'w> {
    fn new(moves: &'w mut Moves, model: &'w Model, length: usize, time_left: i64) -> Self {
        moves.values.change_odds(&mut moves.rng);
        let (odds, burst, work) = Default::default();
        Self { moves, model, length, odds, burst, waits_left: MAX_WAITS, time_left, work }
    }

    fn run(mut self, space: &StateSpace<'_>, tester: &mut Tester<'_>) -> Result<Ended, RunError> {
        let rng = &mut self.moves.rng;
        let is_unobserved = !self.model.observers.is_empty()
            && self.length <= LONGEST_UNOBSERVED
            && rng.random_ratio(1, 3);
        let phase = if rng.random() { self.length } else { log_uniform(rng, self.length) };
        // Chance alone seldom gets past a PIN or a counter, so some walks start behind one.
        let node = Node::new(rng.random_range(0..space.len()));
        let has_opening = rng.random_ratio(1, 4) && space.depth(node) as usize <= LONGEST;
        let opening = if has_opening { space.stimuli_to(node) } else { Vec::new() };

        let mut test =
            tester.begin(if is_unobserved { Observing::AtEnd } else { Observing::EachStep })?;
        for step in opening {
            let Some(prospect) = self.consider(&mut test, step) else { break };
            self.send(&mut test, prospect, false)?;
        }
        for sent in 0..self.length {
            if sent % phase == 0 {
                self.change_odds();
            }
            let prospect = self.repeat(&mut test).or_else(|| self.draw(&mut test));
            let Some(prospect) = prospect.filter(|_| self.work < MAX_WORK) else { break };
            self.send(&mut test, prospect, sent + 1 == self.length)?;
        }
        test.finish()
    }

    fn change_odds(&mut self) {
        self.odds = StepOdds::draw(self.model, &mut self.moves.rng, false, None);
        self.moves.at_boundaries = self.odds.at_boundaries;
    }

    /// The next step of a burst.
    fn repeat<'a>(&mut self, test: &mut Ongoing<'_, 'a>) -> Option<Prospect<'a>> {
        let (rng, sent) = (&mut self.moves.rng, test.steps.len());
        if self.burst.1 == 0 && sent > 0 && rng.random_bool(self.odds.bursts) {
            self.burst = (log_uniform(rng, LONGEST_CYCLE.min(sent)), log_uniform(rng, self.length));
        }
        let left = std::mem::take(&mut self.burst.1).checked_sub(1)?;
        let earlier = test.steps[sent - self.burst.0].clone();
        let prospect = self.consider(test, earlier)?;
        self.burst.1 = left;
        Some(prospect)
    }

    fn draw<'a>(&mut self, test: &mut Ongoing<'_, 'a>) -> Option<Prospect<'a>> {
        let (mut inputs, mut idle) = (self.moves.inputs(test), None);
        let longest_wait = if self.waits_left > 0 { self.time_left } else { 0 };
        while let Ok(&input) =
            inputs.choose_weighted(&mut self.moves.rng, |it| self.odds.weights[it.index()])
        {
            inputs.retain(|&other| other != input);
            let Some(prospect) = self.moves.on(test, input, longest_wait) else { continue };
            let changes = |it: &crate::Simulation<'_>| it.config() != it.passage().before;
            if prospect.outcomes.simulations().any(changes)
                || !self.moves.rng.random_bool(self.odds.redraw_idle)
            {
                return Some(prospect);
            }
            idle = idle.or(Some(prospect));
        }
        idle
    }

    fn waited(&self, Prospect { stimulus, .. }: &Prospect<'_>) -> Option<i64> {
        (Some(stimulus.input) == self.model.wait).then(|| stimulus.args[0])
    }

    fn consider<'a>(&self, test: &mut Ongoing<'_, 'a>, step: Stimulus) -> Option<Prospect<'a>> {
        let limit = most_outcomes(self.model, step.input);
        test.consider(step, limit).filter(|it| self.affords(it))
    }

    fn affords(&self, prospect: &Prospect<'_>) -> bool {
        self.waited(prospect).is_none_or(|ms| self.waits_left > 0 && ms <= self.time_left)
            && self.work < MAX_WORK
            && is_exact(prospect)
    }

    fn send<'a>(
        &mut self,
        test: &mut Ongoing<'_, 'a>,
        prospect: Prospect<'a>,
        is_last: bool,
    ) -> Result<(), RunError> {
        if let Some(ms) = self.waited(&prospect) {
            self.waits_left -= 1;
            self.time_left -= ms;
        }
        self.work += prospect.outcomes.0.len();
        test.send(prospect, is_last)
    }
}
