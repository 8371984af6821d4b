//! The complete methods as criteria. Their goals are the transitions of the minimised unfolding.

mod alphabet;

use sneakpath_model::{Mark, Stimulus};

use super::goal::{Coverage, Criterion, OpenGoal, Status, Tally};
use crate::explore::space::{Edge, Node, StateSpace, Walker};
use crate::mealy::complete::{
    CompleteMethod, Guarantee, MinimalMachine, TooLarge, strongest_suite,
};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::suite::Test;

/// The complete methods among some criteria, ready to make suites or to judge them.
pub(super) struct Completeness {
    methods: Vec<(Criterion, CompleteMethod)>,
    machine: MinimalMachine,
}

impl Completeness {
    pub fn of(
        space: &StateSpace<'_>,
        criteria: &[Criterion],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>, TooLarge> {
        let asked_for = Criterion::ALL.iter().filter(|criterion| criteria.contains(criterion));
        let methods: Vec<_> =
            asked_for.filter_map(|&it| Some((it, it.complete_method()?))).collect();
        if methods.is_empty() {
            return Ok(None);
        }
        progress.begin("minimising", None);
        let machine = MinimalMachine::of(space, alphabet::of(space)?, settings.extra_states)?;
        Ok(Some(Self { methods, machine }))
    }

    /// The tests and their coverage, where all the methods are classic.
    pub fn classic_suite(
        &self,
        space: &StateSpace<'_>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Vec<Test>, Coverage), TooLarge> {
        let mut tests = Vec::new();
        for &(_, method) in &self.methods {
            tests.extend(self.machine.classic_suite(space, method, seed, progress)?);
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
        for &(_, method) in &self.methods {
            paths.extend(self.machine.paths(walker, method, seed, progress)?);
        }
        Ok(paths)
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
        let open = self.machine.unconfirmed(walker, paths);
        self.tally(open.len(), coverage);
        for &(criterion, _) in &self.methods {
            coverage.open.extend(open.iter().map(|steps| open_goal(walker, criterion, steps)));
        }
    }

    /// Adds a row for each method.
    fn tally(&self, uncovered: usize, coverage: &mut Coverage) {
        let covered = self.machine.transition_count() - uncovered;
        let tally = Tally { covered, uncovered, ..Tally::default() };
        coverage.by_criterion.extend(self.methods.iter().map(|&(criterion, _)| (criterion, tally)));
        coverage.guarantee =
            (uncovered == 0 && covered > 0).then(|| self.machine.guarantee().clone());
    }
}

/// For the transition that the last of the steps takes.
fn open_goal(walker: &mut Walker<'_>, criterion: Criterion, steps: &[Stimulus]) -> OpenGoal {
    let (path, model) = (walker.follow(Node::START, steps), walker.model());
    let marks = path.last().map_or(&[][..], |edge| &walker.label(edge.label).marks);
    let span = marks.iter().find_map(|mark| match *mark {
        Mark::Fired(transition) => Some(model[transition].span),
        _ => None,
    });
    let span = span.unwrap_or(model[steps[steps.len() - 1].input].span);
    let description =
        format!("confirm the state after {}", model.show_steps(&walker.stimuli(&path)));
    OpenGoal { criterion, status: Status::Uncovered, description, span, tags: Vec::new() }
}

/// As [`strongest_suite`], unless the model is plainly too large for so many steps.
pub(super) fn strongest_within(
    space: &StateSpace<'_>,
    steps: usize,
    reset_steps: usize,
    seed: u64,
) -> Option<(Vec<Test>, Option<Guarantee>)> {
    if !space.is_exhaustive() || space.edge_count() > steps {
        return None;
    }
    let alphabet = alphabet::of(space).ok().filter(|it| it.len() * space.len() <= steps)?;
    strongest_suite(space, &alphabet, steps, reset_steps, seed)
}
