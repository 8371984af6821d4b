//! Random walks of many kinds. A walk that picks uniformly never gets far from the start, so
//! each favours some inputs and leaves others out (swarm testing: Groce et al., 2012).

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::smallvec;
use sneakpath_model::{InputId, Model, Stimulus};

use super::dead_ends::DeadEnds;
use super::odds::{LONGEST_CYCLE, MAX_TIME, MAX_WAITS, StepOdds, Waits};
use super::position::Position;
use super::values::{Values, log_uniform};
use crate::explore::space::{FaultTrace, Node, StateSpace};

/// From this length on, a walk keeps out of dead ends and has one input that it hammers.
const LONG: usize = 64;
/// A walk that changes nothing for this many steps, or a quarter of its length, tries even
/// odds. If that changes nothing either, it ends.
const PATIENCE: usize = 32;
/// How often a step that changes nothing is drawn again.
const REDRAWS: usize = 8;
/// The last steps of a walk are drawn evenly, so that the queries it left out show what it did.
const TAIL: usize = 16;
/// In real time, a timer runs on while steps are sent, so only this many go before it runs out.
const STEPS_UNDER_A_REAL_TIMER: usize = 6;

pub(crate) struct Swarm<'s> {
    model: &'s Model,
    here: Position<'s>,
    dead_ends: DeadEnds<'s>,
    /// Whether no step ever changes anything.
    is_stateless: bool,
    rng: ChaCha8Rng,
    values: Values,
    /// Where waits take real time, the most milliseconds that one may take.
    longest_wait: Option<i64>,
    waits: Waits,
    time: Time,
    long_walks: usize,
    /// A buffer.
    inputs: Vec<InputId>,
}

/// What a walk has used of its time.
#[derive(Default)]
struct Time {
    waits: usize,
    waited: i64,
    /// In real time, the steps since a timer started or ran out.
    timed_steps: usize,
}

impl<'s> Swarm<'s> {
    pub fn new(space: &'s StateSpace<'s>, seed: u64, longest_wait: Option<i64>) -> Self {
        Self {
            model: space.model(),
            here: Position::new(space.model(), space.config(Node::START)),
            dead_ends: DeadEnds::of(space),
            is_stateless: space.len() == 1,
            rng: ChaCha8Rng::seed_from_u64(seed),
            values: Values::default(),
            longest_wait,
            waits: Waits::default(),
            time: Time::default(),
            long_walks: 0,
            inputs: Vec::new(),
        }
    }

    /// The first error in the model that a walk came upon, and went round.
    pub fn fault(&self) -> Option<&FaultTrace> {
        self.here.fault.as_ref()
    }

    /// The opening, as far as it can be taken, and up to `length` more steps.
    pub fn walk(&mut self, opening: &[Stimulus], length: usize) -> Vec<Stimulus> {
        self.time = Time::default();
        let _ = opening.iter().all(|step| self.take_if_possible(step.clone()));
        let end = self.here.steps.len() + length;
        let tail = end - self.rng.random_range(0..=TAIL.min(length / 2));
        let favourite = (length >= LONG).then(|| self.next_favourite()).flatten();
        let has_phases = self.rng.random_ratio(1, 2);
        self.values.change_odds(&mut self.rng);
        let mut was_idle = false;
        while let taken = self.here.steps.len()
            && taken < end
        {
            let (is_even, stop) = match taken < tail {
                true if has_phases => {
                    (was_idle, tail.min(taken + log_uniform(&mut self.rng, length)))
                }
                true => (was_idle, tail),
                false => (true, end),
            };
            let mut odds = StepOdds::draw(self.model, &mut self.rng, is_even, favourite);
            odds.avoids_dead_ends = length >= LONG && taken < tail && !self.dead_ends.is_empty();
            was_idle = match self.stretch(&odds, stop) {
                Stretch::Whole => false,
                Stretch::Idle if !was_idle => true,
                Stretch::Idle | Stretch::Stuck => break,
            };
        }
        self.here.finish()
    }

    /// Each input has its turn, for the counter that wraps and the buffer that fills.
    fn next_favourite(&mut self) -> Option<InputId> {
        self.long_walks += 1;
        let inputs = self.model.sendable();
        let turn = (self.long_walks / 2).checked_rem(inputs.clone().count())?;
        inputs.into_iter().nth(turn).filter(|_| self.long_walks.is_multiple_of(2))
    }

    /// Goes on with the same odds until the walk has `stop` steps.
    fn stretch(&mut self, odds: &StepOdds, stop: usize) -> Stretch {
        let mut idle = 0;
        while self.here.steps.len() < stop {
            let Some(step) = self.choose(odds) else { return Stretch::Stuck };
            idle = if self.changes_something() { 0 } else { idle + 1 };
            self.take(step);
            if self.rng.random_bool(odds.bursts) {
                self.burst(odds, stop);
            }
            if idle > PATIENCE.max(stop / 4) {
                return Stretch::Idle;
            }
        }
        Stretch::Whole
    }

    /// A step that has been tried, unless the model allows none.
    fn choose(&mut self, odds: &StepOdds) -> Option<Stimulus> {
        let mut inputs = std::mem::take(&mut self.inputs);
        self.here.inputs(&mut inputs);
        let (mut redraws, mut chosen) = (REDRAWS, None);
        while let Ok(&input) = inputs.choose_weighted(&mut self.rng, |it| odds.weights[it.index()])
        {
            chosen = self.try_input(input, odds);
            let Position { ahead, config, .. } = &self.here;
            let is_accepted = match chosen {
                None => false,
                Some(_) if ahead != config => {
                    !(odds.avoids_dead_ends && self.dead_ends.contains(ahead))
                }
                Some(_) if redraws == 0 => true,
                Some(_) => {
                    redraws -= 1;
                    !self.rng.random_bool(odds.redraw_idle)
                }
            };
            if is_accepted {
                break;
            }
            inputs.retain(|&other| other != input);
        }
        self.inputs = inputs;
        chosen
    }

    /// Where the drawn arguments are impossible, those at a boundary stand in.
    fn try_input(&mut self, input: InputId, odds: &StepOdds) -> Option<Stimulus> {
        let has_arguments = !self.model[input].parameters.is_empty();
        if !has_arguments || !self.rng.random_bool(odds.at_boundaries) {
            let drawn = match Some(input) == self.model.wait {
                true => {
                    let ms = self.waits.draw(self.here.next_timer(), &mut self.rng)?;
                    Stimulus { input, args: smallvec![ms] }
                }
                false => self.values.stimulus(self.model, input, &mut self.rng),
            };
            if self.is_possible(&drawn) {
                return Some(drawn);
            }
        }
        let mut derived = if has_arguments { self.here.boundaries(input) } else { Vec::new() };
        derived.shuffle(&mut self.rng);
        derived.into_iter().find(|step| self.is_possible(step))
    }

    /// Repeats the last few steps over and over, as they were or with new arguments.
    fn burst(&mut self, odds: &StepOdds, stop: usize) {
        let taken = self.here.steps.len();
        let cycle = log_uniform(&mut self.rng, LONGEST_CYCLE.min(taken));
        let (length, is_exact) = (log_uniform(&mut self.rng, stop - taken), self.rng.random());
        // Most end soon after they have run into a wall, such as a full queue.
        let (patience, mut idle) =
            (if self.rng.random_ratio(1, 8) { length } else { 2 * cycle }, 0);
        for at in taken..stop.min(taken + length) {
            let earlier = self.here.steps[at - cycle].clone();
            let next = match is_exact {
                true => Some(earlier).filter(|step| self.is_possible(step)),
                false => self.try_input(earlier.input, odds),
            };
            let Some(step) = next else { return };
            idle = if self.changes_something() { 0 } else { idle + 1 };
            if idle > patience || odds.avoids_dead_ends && self.dead_ends.contains(&self.here.ahead)
            {
                return;
            }
            self.take(step);
        }
    }

    /// Of the step that was last tried. With no state to change, every step is as good as the next.
    fn changes_something(&self) -> bool {
        self.is_stateless || self.here.ahead != self.here.config
    }

    fn take(&mut self, step: Stimulus) {
        let waited = if Some(step.input) == self.model.wait { step.args[0] } else { 0 };
        self.time.waits += usize::from(waited > 0);
        self.time.waited += waited;
        if self.longest_wait.is_some() {
            let runs_on = self.here.next_timer().is_some_and(|left| waited < left);
            self.time.timed_steps = if runs_on { self.time.timed_steps + 1 } else { 0 };
        }
        self.here.take(step);
    }

    fn take_if_possible(&mut self, step: Stimulus) -> bool {
        self.is_possible(&step).then(|| self.take(step)).is_some()
    }

    fn is_possible(&mut self, step: &Stimulus) -> bool {
        self.has_time_for(step) && self.here.can_take(step)
    }

    fn has_time_for(&self, step: &Stimulus) -> bool {
        let Time { waits, waited, timed_steps } = self.time;
        if Some(step.input) != self.model.wait {
            return timed_steps < STEPS_UNDER_A_REAL_TIMER;
        }
        waits < MAX_WAITS && step.args[0] <= self.longest_wait.unwrap_or(MAX_TIME - waited)
    }
}

enum Stretch {
    Whole,
    /// It ended early, since its steps changed nothing.
    Idle,
    /// The model allows no step.
    Stuck,
}
