//! From criteria to a suite, and from a suite to its coverage of them.

use super::complete::Completeness;
use super::goal::{Coverage, Criterion, Goals};
use super::plan::Length;
use super::tour::Tour;
use super::{goal, random, tour};
use crate::explore::space::{Node, StateSpace, Walker};
use crate::explore::witness;
use crate::mealy::complete::TooLarge;
use crate::progress::Progress;
use crate::settings::Settings;
use crate::suite::Test;

/// A suite, and what it covers.
pub struct Generated {
    /// The existing tests, unchanged, and then the new ones.
    pub tests: Vec<Test>,
    pub coverage: Coverage,
    pub tour: Option<Tour>,
}

/// Adds tests to the existing ones until every goal is covered that is known to be feasible.
pub fn generate(
    space: &StateSpace<'_>,
    criteria: &[Criterion],
    settings: &Settings,
    existing: &[Test],
    progress: &dyn Progress,
) -> Result<Generated, TooLarge> {
    let completeness = Completeness::of(space, criteria, settings, progress)?;
    // With no other goal to plan for, millions of steps need not be followed through the graph.
    if let Some(completeness) = &completeness
        && criteria.iter().all(|criterion| criterion.is_classic())
    {
        let (new, coverage) = completeness.classic_suite(space, settings.seed, progress)?;
        let tests = existing.iter().cloned().chain(new).collect();
        return Ok(Generated { tests, coverage, tour: None });
    }
    let mut goals = Goals::of(space, criteria, settings);
    let mut outcomes = witness::search_all(space, &goals.monitors, progress);
    if criteria.contains(&Criterion::Default) {
        goals.add_hopes(space, &mut outcomes);
    }

    let mut walker = Walker::new(space);
    let mut paths: Vec<_> =
        existing.iter().map(|test| walker.follow(Node::START, &test.steps)).collect();
    if criteria.contains(&Criterion::Random) {
        paths.extend(random::walks(&mut walker, settings));
    }
    if let Some(completeness) = &completeness {
        paths.extend(completeness.paths(&mut walker, settings.seed, progress)?);
    }
    paths.extend(goals.direct_tests(&walker, &paths));
    let length =
        if criteria.contains(&Criterion::Default) { Length::Readable } else { Length::Any };
    let searched = (&goals.monitors[..], &outcomes[..]);
    let (planned, tour) = tour::cover(&mut walker, criteria, searched, &paths, length, progress);
    paths.extend(planned);

    let mut coverage = goal::measure(&walker, &goals, &outcomes, &paths, progress);
    if let Some(completeness) = completeness {
        completeness.measure(&mut walker, &paths, &mut coverage, progress);
    }
    // Each path is freed as its test is made, which then reuses the memory.
    let new = paths.into_iter().skip(existing.len()).map(|path| Test::new(walker.stimuli(&path)));
    let tests = existing.iter().cloned().chain(new).collect();
    Ok(Generated { tests, coverage, tour })
}

/// The coverage of each suite. The model must allow every step of every test.
pub fn coverage(
    space: &StateSpace<'_>,
    criteria: &[Criterion],
    settings: &Settings,
    suites: &[&[Test]],
    progress: &dyn Progress,
) -> Result<Vec<Coverage>, TooLarge> {
    let completeness = Completeness::of(space, criteria, settings, progress)?;
    let goals = Goals::of(space, criteria, settings);
    let outcomes = witness::search_all(space, &goals.monitors, progress);
    let of_suite = |tests: &&[Test]| {
        let mut walker = Walker::new(space);
        let paths: Vec<_> =
            tests.iter().map(|test| walker.follow(Node::START, &test.steps)).collect();
        let mut coverage = goal::measure(&walker, &goals, &outcomes, &paths, progress);
        if let Some(completeness) = &completeness {
            completeness.measure(&mut walker, &paths, &mut coverage, progress);
        }
        coverage
    };
    Ok(suites.iter().map(of_suite).collect())
}
