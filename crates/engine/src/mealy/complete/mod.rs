//! Complete suites: any deterministic machine with few enough states that passes one agrees with
//! the model on every sequence that the model allows.

mod checker;
mod classic;
mod convergent;
mod draft;
mod evidence;
mod guarantee;
mod identifiers;
mod mealy;
mod minimise;
mod problem;
mod routes;
mod separating_search;
mod separation;
mod shortest;
mod size;
mod too_large;
mod traversal;
mod tuning;
mod unfold;
mod within;

use classic::Suffixes;
pub use guarantee::Guarantee;
use mealy::{Input, Mealy, State};
pub(crate) use minimise::refine;
use problem::Problem;
use sneakpath_model::Stimulus;
pub use too_large::TooLarge;
pub(crate) use within::strongest_suite;

use crate::explore::space::{Edge, Label, Node, StateSpace, Walker};
use crate::named::named_enum;
use crate::progress::Progress;
use crate::suite::Test;

named_enum! {
    /// A way to make a complete suite. Each is named as the criterion that asks for it.
    CompleteMethod, "complete method" {
        W = "w",
        Wp = "wp",
        Hsi = "hsi",
        /// A search for a short suite, which the checker has to accept.
        Shortest = "complete",
    }
}

/// A model's minimised unfolding, ready to make complete suites or to judge them.
pub(crate) struct MinimalMachine {
    problem: Problem,
    /// In order, so that an input's number is its place.
    alphabet: Vec<Stimulus>,
    guarantee: Guarantee,
}

fn guarantee(mealy: &Mealy, extra_states: usize, alphabet: &[Stimulus]) -> Guarantee {
    let counts_reset = mealy.states().any(|it| mealy.colour(it) != mealy.colour(State::START));
    Guarantee { states: mealy.len(), extra_states, stimuli: alphabet.len(), counts_reset }
}

impl MinimalMachine {
    /// `alphabet` is in order.
    pub fn of(
        space: &StateSpace<'_>,
        alphabet: Vec<Stimulus>,
        extra_states: usize,
    ) -> Result<Self, TooLarge> {
        let mealy = unfold::unfold(&mut Walker::new(space), &alphabet, space.budget().steps())?;
        let guarantee = guarantee(&mealy, extra_states, &alphabet);
        Ok(Self { problem: Problem::new(mealy, extra_states), alphabet, guarantee })
    }

    pub fn guarantee(&self) -> &Guarantee {
        &self.guarantee
    }

    pub fn transition_count(&self) -> usize {
        self.problem.mealy.exits().count()
    }

    /// The tests of a classic method. These are complete by its theorem, so the checker, which
    /// would double the time, only runs in debug builds.
    pub fn classic_suite(
        &self,
        space: &StateSpace<'_>,
        method: CompleteMethod,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<impl Iterator<Item = Test>, TooLarge> {
        let words = self.tests(space, method, seed, progress)?;
        debug_assert!(checker::unconfirmed(&self.problem, &words).0.is_empty());
        Ok(words.into_iter().map(|word| Test::new(self.stimuli(&word).cloned().collect())))
    }

    /// The tests of any method.
    pub fn paths(
        &self,
        walker: &mut Walker<'_>,
        method: CompleteMethod,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Edge>>, TooLarge> {
        let words = self.tests(walker.space, method, seed, progress)?;
        Ok(words.into_iter().map(|word| walker.follow(Node::START, self.stimuli(&word))).collect())
    }

    /// For each transition whose target the checker finds that these tests do not confirm: the
    /// steps from the start that end with it.
    pub fn unconfirmed(&self, walker: &Walker<'_>, paths: &[Vec<Edge>]) -> Vec<Vec<Stimulus>> {
        let place = |label: &Label| self.alphabet.binary_search(&label.stimulus).ok();
        let inputs: Vec<_> = walker.labels().map(|label| place(label).map(Input::new)).collect();
        let words = paths.iter().map(|path| path.iter().map_while(|it| inputs[it.label.index()]));
        let (open, _) = checker::unconfirmed_by(&self.problem, words);
        let steps = |&(from, input)| {
            let mut word = self.problem.mealy.access_word(from);
            word.push(input);
            self.stimuli(&word).cloned().collect()
        };
        open.iter().map(steps).collect()
    }

    fn tests(
        &self,
        space: &StateSpace<'_>,
        method: CompleteMethod,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<draft::Tests, TooLarge> {
        let (problem, limit) = (&self.problem, space.budget().suite_steps());
        let Problem { mealy, separation, .. } = problem;
        let within_limit = |steps: f64| {
            let refusal =
                || TooLarge::Suite { method, steps, limit, guarantee: self.guarantee.clone() };
            (steps <= limit as f64).then_some(()).ok_or_else(refusal)
        };
        let hardest =
            |state: State| mealy.states().filter_map(|other| separation.length(state, other)).max();
        let hardest: Vec<_> =
            mealy.states().map(|state| usize::from(hardest(state).unwrap_or(0))).collect();
        // One word for each node, and half the way from the start.
        let cost = |depth, length: usize, state: State| {
            length as f64 + (depth / 2 + hardest[state.index()]) as f64
        };
        within_limit(size::estimate(problem, limit, cost))?;

        progress.begin("identifying states", None);
        let suffixes = match method {
            CompleteMethod::W => Suffixes::w(problem),
            CompleteMethod::Wp => Suffixes::wp(problem),
            CompleteMethod::Hsi => Suffixes::hsi(problem, seed),
            CompleteMethod::Shortest => {
                return Ok(shortest::suite(
                    problem,
                    seed,
                    space.budget().shortening_work(),
                    progress,
                ));
            }
        };
        within_limit(classic::estimate(problem, &suffixes, limit))?;
        Ok(classic::suite(problem, &suffixes))
    }

    fn stimuli(&self, word: &[Input]) -> impl Iterator<Item = &Stimulus> {
        word.iter().map(|input| &self.alphabet[input.index()])
    }
}
