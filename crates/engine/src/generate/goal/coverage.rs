//! Measures any suite against goals, with the same monitors that generation uses.

use sneakpath_model::Span;

use super::{Criterion, Goal, Goals, Part, Topic};
use crate::explore::space::{Edge, Walker};
use crate::explore::witness::SearchResult;
use crate::mealy::complete::Guarantee;
use crate::progress::Progress;
use crate::score::replay::Recording;

/// Why a goal is not covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Some test covers it, but none of this suite. A generated suite has no such goals.
    Uncovered,
    /// The search ended with neither a test nor a proof.
    Unknown,
    /// Proved: no test covers it.
    Infeasible,
}

/// A goal that a suite does not cover.
#[derive(Clone, Debug)]
pub struct OpenGoal {
    pub criterion: Criterion,
    pub status: Status,
    pub description: String,
    pub span: Span,
    /// Of the states and transitions that it concerns.
    pub tags: Vec<String>,
}

/// How many goals have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub covered: usize,
    pub uncovered: usize,
    pub infeasible: usize,
    pub unknown: usize,
}

impl Tally {
    pub fn total(self) -> usize {
        self.covered + self.uncovered + self.infeasible + self.unknown
    }
}

/// How far one suite meets some criteria.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// `default` appears as its parts.
    pub by_criterion: Vec<(Criterion, Tally)>,
    /// The goals that are not covered, in the order of their criteria.
    pub open: Vec<OpenGoal>,
    /// Goals past the budget, which count as unknown and are not in `open`.
    pub unlisted: usize,
    /// If a complete method was asked for, and the suite is shown to be complete.
    pub guarantee: Option<Guarantee>,
}

impl Coverage {
    pub fn tally(&self) -> Tally {
        self.by_criterion.iter().fold(Tally::default(), |all, (_, one)| Tally {
            covered: all.covered + one.covered,
            uncovered: all.uncovered + one.uncovered,
            infeasible: all.infeasible + one.infeasible,
            unknown: all.unknown + one.unknown,
        })
    }
}

pub(crate) fn measure(
    walker: &Walker<'_>,
    goals: &Goals<'_>,
    outcomes: &[SearchResult],
    paths: &[Vec<Edge>],
    progress: &dyn Progress,
) -> Coverage {
    progress.begin("measuring", Some(goals.monitors.len() as u64));
    let met = Recording::new(walker, paths, &goals.monitors).met(walker, progress);
    let trips = goals.trips.as_ref().map(|trips| (trips, trips.taken(walker, paths)));
    let status = |Goal { criterion, monitors, topic }: &Goal| {
        if let (Criterion::RoundTrip, Topic::Part(Part::Trail(_, path)), Some((trips, taken))) =
            (criterion, topic, &trips)
        {
            return trips.status(path, taken);
        }
        let is_missed = |monitor: usize| !met[monitor] && outcomes[monitor].witness().is_some();
        let decisive = match topic {
            Topic::Part(Part::Rest(_)) => return Some(Status::Unknown),
            // One part that is not covered settles a requirement, and the worst comes first.
            Topic::Part(Part::Requirement { .. }) => monitors
                .clone()
                .min_by_key(|&at| (met[at], outcomes[at] != SearchResult::Impossible)),
            _ => monitors.clone().next(),
        };
        let is_ruled_out = || {
            matches!(*topic, Topic::Boundary { transition, clause, side }
                if side.is_ruled_out(walker.space, transition, clause))
        };
        match decisive {
            None if walker.space.is_exhaustive() || is_ruled_out() => Some(Status::Infeasible),
            _ if monitors.clone().any(is_missed) => Some(Status::Uncovered),
            Some(first) if met[first] => None,
            Some(first)
                if matches!(
                    outcomes[first],
                    SearchResult::Impossible | SearchResult::Unspecified
                ) =>
            {
                Some(Status::Infeasible)
            }
            _ => Some(Status::Unknown),
        }
    };
    let mut coverage = Coverage::default();
    for &(criterion, unlisted) in &goals.criteria {
        let mut tally = Tally { unknown: unlisted, ..Tally::default() };
        for goal in goals.goals.iter().filter(|goal| goal.criterion == criterion) {
            let status = status(goal);
            *match status {
                None => &mut tally.covered,
                Some(Status::Uncovered) => &mut tally.uncovered,
                Some(Status::Unknown) => &mut tally.unknown,
                Some(Status::Infeasible) => &mut tally.infeasible,
            } += goal.topic.count(walker.model());
            coverage.open.extend(status.map(|status| {
                let (mut description, span) =
                    (goal.topic.describe(walker.model()), goal.topic.span(walker.model()));
                if goal.monitors.clone().take(1).any(|at| outcomes[at] == SearchResult::Unspecified)
                {
                    description += " (unspecified: no test is sure to show it)";
                }
                let tags = goal.topic.tags(walker.model());
                OpenGoal { criterion, status, description, span, tags }
            }));
        }
        coverage.by_criterion.push((criterion, tally));
        coverage.unlisted += unlisted;
    }
    coverage
}
