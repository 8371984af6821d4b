//! How each suite's score grows as its tests run, in their order.

use sneakpath_engine::Cell;

use super::Scored;
use crate::document::{Marks, Plot};
use crate::runs::record::{Mutant, Record, Status, Suite};

pub fn plot(family: &Scored<'_>) -> Plot {
    let Scored { record, mutants, .. } = family;
    // Imported tests have no costs, and nor have own tests whose calls were not counted.
    let by_steps = (0..record.suites.len()).all(|suite| record.cost(suite) > 0);
    let unit = if by_steps { "steps" } else { "tests" };
    let sample = if family.transfer_count().is_some() { " (a sample)" } else { "" };
    let curves =
        record.suites.iter().map(|it| (it.name.clone(), curve(record, it, mutants, by_steps)));
    Plot {
        title: format!("{}{sample}: score against {unit}", family.title()),
        x: unit.to_owned(),
        y: "MS, %".to_owned(),
        marks: Marks::Steps(curves.collect()),
    }
}

fn curve(record: &Record, suite: &Suite, mutants: &[Mutant], by_steps: bool) -> Vec<[f64; 2]> {
    let cost = |test: usize| if by_steps { record.tests[test].cost } else { 1 };
    let (mut starts, mut end) = (vec![None; record.tests.len()], 0);
    for &test in &suite.tests {
        starts[test].get_or_insert(end);
        end += cost(test);
    }
    let moment = |&(test, cell): &(usize, Cell)| match cell {
        // One of the user's own tests fails as a whole.
        Cell::Killed { .. } if suite.is_own => Some(starts[test]? + cost(test)),
        Cell::Killed { step, .. } => Some(starts[test]? + cost(test).min(u64::from(step) + 1)),
        _ => None,
    };
    let counted: Vec<_> = mutants.iter().filter(|it| it.status == Status::Viable).collect();
    let deaths = counted.iter().filter_map(|mutant| mutant.cells.iter().filter_map(moment).min());
    let mut deaths: Vec<_> = deaths.collect();
    deaths.sort_unstable();

    let point = |at: u64| {
        let killed = deaths.partition_point(|&death| death <= at);
        [at as f64, 100.0 * killed as f64 / counted.len().max(1) as f64]
    };
    let mut moments = [&[0], &deaths[..], &[end]].concat();
    moments.dedup();
    moments.into_iter().map(point).collect()
}

#[cfg(test)]
mod tests {
    use sneakpath_engine::Cause;

    use super::*;
    use crate::runs::record::Test;

    #[test]
    fn a_mutant_dies_at_the_first_step_that_kills_it_in_the_order_of_the_suite() {
        let kill = |test, step| (test, Cell::Killed { step, cause: Cause::Wrong });
        let rows = [vec![kill(0, 0), kill(1, 2)], vec![kill(0, 1)], vec![kill(2, 0)], vec![]];
        let mutants = rows.map(|cells| Mutant { cells, ..Mutant::default() });
        let tests = vec![Test { cost: 5, ..Test::default() }; 3];
        let record = Record { tests, ..Record::default() };
        let mut suite = Suite { tests: vec![1, 0], ..Suite::default() };
        let points = curve(&record, &suite, &mutants, true);
        assert_eq!(points, [[0.0, 0.0], [3.0, 25.0], [7.0, 50.0], [10.0, 50.0]]);
        suite.is_own = true;
        assert_eq!(curve(&record, &suite, &mutants, true), [[0.0, 0.0], [5.0, 25.0], [10.0, 50.0]]);
    }
}
