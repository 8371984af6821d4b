//! Random walks of many kinds. A walk that picks uniformly never gets far from the start, so
//! each favours some inputs and leaves others out (swarm testing: Groce et al., 2012).

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::smallvec;
use sneakpath_model::{InputId, Model, Stimulus};

use super::dead_ends::DeadEnds;
use super::position::Position;
use super::values::{Values, log_uniform};
use crate::explore::space::{FaultTrace, Node, StateSpace};

/// The weight of an input that is left out, which is still sent where nothing else can be.
const SHUNNED: f64 = 1e-6;
/// From this length on, a walk keeps out of dead ends and has one input that it hammers.
const LONG: usize = 64;
/// A walk that changes nothing for this many steps, or a quarter of its length, tries even
/// odds. If that changes nothing either, it ends.
const PATIENCE: usize = 32;
/// How often a step that changes nothing is drawn again.
const REDRAWS: usize = 8;
const LONGEST_CYCLE: usize = 7;
/// The last steps of a walk are drawn evenly, so that the queries it left out show what it did.
const TAIL: usize = 16;
/// In real time, a timer runs on while steps are sent, so only this many go before it runs out.
const STEPS_UNDER_A_REAL_TIMER: usize = 6;
/// A walk waits no more often than this, and no more milliseconds in all: ten years. Past that,
/// correct code meets the ends of its clocks, or the rounding of their floats.
const MAX_WAITS: usize = 300;
const MAX_TIME: i64 = 10 * 365 * 24 * 3_600_000;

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
    /// The longest that a timer has been seen to run.
    longest_timer: i64,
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

/// How one stretch of a walk chooses its steps.
struct StepOdds {
    /// For each event, by its number.
    weights: Vec<f64>,
    /// The chances that arguments come from the guards, that a step which changes nothing is drawn
    /// again, and that a step starts a burst.
    at_boundaries: f64,
    redraw_idle: f64,
    bursts: f64,
    avoids_dead_ends: bool,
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
            longest_timer: 0,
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
            let mut odds = self.odds(is_even, favourite);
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

    fn odds(&mut self, is_even: bool, favourite: Option<InputId>) -> StepOdds {
        let rng = &mut self.rng;
        let mut any = |chances: &[f64]| chances.choose(rng).copied().unwrap_or_default();
        let (shunned, skew) = (any(&[0.0, 0.0, 0.25, 0.5, 0.75]), any(&[0.0, 1.0, 3.0]) as i32);
        let (at_boundaries, redraw_idle) = (any(&[0.05, 0.2, 0.6]), any(&[0.0, 0.5, 0.9, 0.97]));
        let redraw_idle = if is_even { 0.0 } else { redraw_idle };
        let bursts = if is_even { 0.0 } else { any(&[0.0, 0.0, 0.02, 0.1]) };
        let weight = |_| match rng.random_range(0.1..1.0_f64).powi(skew) {
            _ if is_even => 1.0,
            _ if rng.random_bool(shunned) => SHUNNED,
            weight => weight,
        };
        let events = self.model.sendable().map(|input| input.index() + 1).max().unwrap_or(0);
        let mut weights: Vec<_> = (0..events).map(weight).collect();
        if let Some(favourite) = favourite.filter(|_| !is_even) {
            weights[favourite.index()] = self.model.sendable().map(|it| weights[it.index()]).sum();
        }
        StepOdds { weights, at_boundaries, redraw_idle, bursts, avoids_dead_ends: false }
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
                true => Stimulus { input, args: smallvec![self.wait()?] },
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

    /// Also with no timer running, since the implementation may have forgotten to stop one.
    fn wait(&mut self) -> Option<i64> {
        let next = self.here.next_timer();
        self.longest_timer = self.longest_timer.max(next.unwrap_or(0));
        let usual = next.unwrap_or(self.longest_timer);
        (usual > 0).then(|| match self.rng.random_range(0..8) {
            0 | 1 => usual,
            2 => usual.saturating_add(1),
            3 => log_uniform(&mut self.rng, usual as usize) as i64,
            4 | 5 => self.rng.random_range(1..=usual),
            6 => self.rng.random_range(1..=usual.saturating_mul(3)),
            _ => self.longest_timer,
        })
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
