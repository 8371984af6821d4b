//! Complete suites: any deterministic machine with few enough states that passes one agrees with
//! the model on every sequence that the model allows.

mod alphabet;
mod checker;
mod classic;
mod convergent;
mod draft;
mod evidence;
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
use mealy::{Exit, Input, Mealy, State};
pub(crate) use minimise::refine;
use problem::Problem;
use sneakpath_model::{Mark, Stimulus};
pub use too_large::TooLarge;
pub(crate) use within::strongest_within;

use crate::explore::space::{Edge, Label, Node, StateSpace, Walker};
use crate::generate::goal::{Coverage, Criterion, Guarantee, OpenGoal, Status, Tally};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::suite::Test;

/// The complete methods among some criteria, ready to make suites or to judge them.
pub(crate) struct Completeness {
    methods: Vec<Criterion>,
    problem: Problem,
    /// In order, so that an input's number is its place.
    alphabet: Vec<Stimulus>,
    guarantee: Guarantee,
}

fn guarantee(mealy: &Mealy, extra_states: usize, alphabet: &[Stimulus]) -> Guarantee {
    let counts_reset = mealy.states().any(|it| mealy.colour(it) != mealy.colour(State::START));
    Guarantee { states: mealy.len(), extra_states, stimuli: alphabet.len(), counts_reset }
}

impl Completeness {
    pub fn of(
        space: &StateSpace<'_>,
        criteria: &[Criterion],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>, TooLarge> {
        let is_asked_for = |method: &Criterion| method.is_complete() && criteria.contains(method);
        let methods: Vec<_> = Criterion::ALL.iter().copied().filter(is_asked_for).collect();
        if methods.is_empty() {
            return Ok(None);
        }
        progress.begin("minimising", None);
        let alphabet = alphabet::of(space)?;
        let mealy = unfold::unfold(&mut Walker::new(space), &alphabet, space.budget().steps())?;
        let extra_states = settings.extra_states;
        let guarantee = guarantee(&mealy, extra_states, &alphabet);
        Ok(Some(Self { methods, problem: Problem::new(mealy, extra_states), alphabet, guarantee }))
    }

    /// The tests of the classic methods alone, and their coverage. These are complete by their
    /// theorems, so the checker, which would double the time, only runs in debug builds.
    pub fn classic_suite(
        &self,
        space: &StateSpace<'_>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Vec<Test>, Coverage), TooLarge> {
        let mut tests = Vec::new();
        for &method in &self.methods {
            let words = self.tests(space, method, seed, progress)?;
            debug_assert!(checker::unconfirmed(&self.problem, &words).0.is_empty());
            let test = |word: Vec<_>| Test::new(self.stimuli(&word).cloned().collect());
            tests.extend(words.into_iter().map(test));
        }
        let mut coverage = Coverage::default();
        self.tally(0, &mut coverage);
        Ok((tests, coverage))
    }

    /// The tests of each method in turn.
    pub fn paths(
        &self,
        walker: &mut Walker<'_>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Edge>>, TooLarge> {
        let mut paths = Vec::new();
        for &method in &self.methods {
            let tests = self.tests(walker.space, method, seed, progress)?;
            paths.extend(tests.into_iter().map(|test| self.path(walker, &test)));
        }
        Ok(paths)
    }

    fn tests(
        &self,
        space: &StateSpace<'_>,
        method: Criterion,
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
            Criterion::W => Suffixes::w(problem),
            Criterion::Wp => Suffixes::wp(problem),
            Criterion::Hsi => Suffixes::hsi(problem, seed),
            _ => {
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

    fn path(&self, walker: &mut Walker<'_>, word: &[Input]) -> Vec<Edge> {
        walker.follow(Node::START, self.stimuli(word))
    }

    /// Adds what the checker finds of any tests.
    pub fn measure(
        &self,
        walker: &mut Walker<'_>,
        paths: &[Vec<Edge>],
        coverage: &mut Coverage,
        progress: &dyn Progress,
    ) {
        progress.begin("checking completeness", None);
        let place = |label: &Label| self.alphabet.binary_search(&label.stimulus).ok();
        let inputs: Vec<_> = walker.labels().map(|label| place(label).map(Input::new)).collect();
        let words = paths.iter().map(|path| path.iter().map_while(|it| inputs[it.label.index()]));
        let (open, _) = checker::unconfirmed_by(&self.problem, words);
        self.tally(open.len(), coverage);
        for &criterion in &self.methods {
            coverage.open.extend(open.iter().map(|&exit| self.open_goal(walker, criterion, exit)));
        }
    }

    /// Adds a row for each method. Its goals are the transitions of the minimised unfolding.
    fn tally(&self, uncovered: usize, coverage: &mut Coverage) {
        let covered = self.problem.mealy.exits().count() - uncovered;
        let tally = Tally { covered, uncovered, ..Tally::default() };
        coverage.by_criterion.extend(self.methods.iter().map(|&method| (method, tally)));
        coverage.guarantee = (uncovered == 0 && covered > 0).then(|| self.guarantee.clone());
    }

    fn open_goal(
        &self,
        walker: &mut Walker<'_>,
        criterion: Criterion,
        (from, input): Exit,
    ) -> OpenGoal {
        let mut word = self.problem.mealy.access_word(from);
        word.push(input);
        let (path, model) = (self.path(walker, &word), walker.model());
        let marks = path.last().map_or(&[][..], |edge| &walker.label(edge.label).marks);
        let span = marks.iter().find_map(|mark| match *mark {
            Mark::Fired(transition) => Some(model[transition].span),
            _ => None,
        });
        let span = span.unwrap_or(model[self.alphabet[input.index()].input].span);
        let description =
            format!("confirm the state after {}", model.show_steps(&walker.stimuli(&path)));
        OpenGoal { criterion, status: Status::Uncovered, description, span, tags: Vec::new() }
    }
}
