//! Random steps, for a configuration that the implementation may be in.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use smallvec::smallvec;
use sneakpath_model::{InputId, LeftOut, MAX_OUTCOMES, Model, Stimulus};

use super::ongoing::{Ongoing, Prospect};
use crate::execute::simulation::Simulation;
use crate::generate::deep::Values;
use crate::generate::deep::odds::{Waits, outgrows_doubles};

/// A long wait can pass so many choices that following them all is not worth the time.
const MAX_OUTCOMES_OF_WAIT: usize = 2_000;

pub(super) struct Moves {
    pub rng: ChaCha8Rng,
    pub values: Values,
    /// The chance that arguments come from the guards' boundaries.
    pub at_boundaries: f64,
    waits: Waits,
}

impl Moves {
    pub fn new(mut rng: ChaCha8Rng) -> Self {
        let mut values = Values::default();
        values.change_odds(&mut rng);
        Self { rng, values, at_boundaries: 0.5, waits: Waits::default() }
    }

    /// The input with arguments that are drawn, or else that lie at a boundary.
    pub fn stimuli(&mut self, here: &Simulation<'_>, input: InputId) -> Vec<Stimulus> {
        let model = here.model();
        if model[input].parameters.is_empty() {
            return vec![Stimulus { input, args: smallvec![] }];
        }
        let mut stimuli = here.variants(input);
        let is_wait = Some(input) == model.wait;
        let next_timer = stimuli.last().filter(|_| is_wait).map(|it| it.args[0]);
        stimuli.shuffle(&mut self.rng);
        if stimuli.is_empty() || !self.rng.random_bool(self.at_boundaries) {
            let drawn = match is_wait {
                true => self
                    .waits
                    .draw(next_timer, &mut self.rng)
                    .map(|ms| Stimulus { input, args: smallvec![ms] }),
                false => Some(self.values.stimulus(model, input, &mut self.rng)),
            };
            stimuli.splice(..0, drawn);
        }
        stimuli
    }

    /// A step on the input that every candidate allows. A wait lasts at most `longest_wait`.
    pub fn on<'a>(
        &mut self,
        test: &mut Ongoing<'_, 'a>,
        input: InputId,
        longest_wait: i64,
    ) -> Option<Prospect<'a>> {
        let here = &test.belief.0.choose(&mut self.rng)?.simulation;
        let is_wait = Some(input) == here.model().wait;
        let limit = most_outcomes(here.model(), input);
        let stimuli = self.stimuli(here, input).into_iter();
        let mut stimuli = stimuli.filter(|it| !is_wait || it.args[0] <= longest_wait);
        stimuli.find_map(|it| test.consider(it, limit).filter(is_exact))
    }

    /// The inputs that one of the candidates may allow.
    pub fn inputs(&mut self, test: &Ongoing<'_, '_>) -> Vec<InputId> {
        let mut inputs = Vec::new();
        if let Some(here) = test.belief.0.choose(&mut self.rng) {
            test.tester.machine.inputs_at(here.simulation.config(), &mut inputs);
        }
        inputs
    }
}

/// Whether correct code computes just what the model does, however it rounds.
pub(super) fn is_exact(prospect: &Prospect<'_>) -> bool {
    prospect.outcomes.simulations().all(|outcome| {
        let effects = outcome.effects();
        // A number that the implementation picks is one that it can hold.
        !effects.hangs_on_rounding
            && (effects.choices.left_out == LeftOut::UntilReply
                || !outgrows_doubles(outcome.model(), outcome.passage(), &effects.observation))
    })
}

/// The most outcomes that a random step may have.
pub(super) fn most_outcomes(model: &Model, input: InputId) -> usize {
    if Some(input) == model.wait { MAX_OUTCOMES_OF_WAIT } else { MAX_OUTCOMES }
}
