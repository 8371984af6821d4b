//! From criteria to a suite.

use crate::goal::{self, Coverage, Criterion, Goals};
use crate::plan::{self, Length};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::space::{Node, StateSpace, Walker};
use crate::suite::Test;
use crate::{random, witness};

pub struct Generated {
    /// The existing tests, unchanged, and then the new ones.
    pub tests: Vec<Test>,
    pub coverage: Coverage,
}

/// Adds tests to the existing ones until every goal is covered that is known to be feasible.
pub fn generate(
    space: &StateSpace<'_>,
    criteria: &[Criterion],
    settings: &Settings,
    existing: &[Test],
    progress: &dyn Progress,
) -> Generated {
    let goals = Goals::of(space, criteria, settings);
    let outcomes = witness::search_all(space, &goals.monitors, progress);

    let mut walker = Walker::new(space);
    let mut paths: Vec<_> =
        existing.iter().map(|test| walker.follow(Node::START, &test.steps)).collect();
    if criteria.contains(&Criterion::Random) {
        paths.extend(random::walks(&mut walker, settings));
    }
    let length =
        if criteria.contains(&Criterion::Default) { Length::Readable } else { Length::Any };
    let planned = plan::cover(&mut walker, &goals.monitors, &outcomes, &paths, length, progress);
    paths.extend(planned);

    let new = paths[existing.len()..].iter().map(|path| Test::new(walker.stimuli(path)));
    let tests = existing.iter().cloned().chain(new).collect();
    Generated { tests, coverage: goal::measure(&walker, &goals, &outcomes, &paths, progress) }
}
