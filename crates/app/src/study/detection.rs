//! Samples pairs of a suite and a fault, as Strecker does, and finds how far each fault gets.

use indexmap::IndexSet;
use sneakpath_engine::{Cell, EventPool, EventSuite, Progress, StateSpace};
use sneakpath_model::Machine;

use super::data::{Pair, Place};
use super::plan::Detection;
use super::tally;
use crate::error::{Error, Result};
use crate::measure::CodeRun;
use crate::measure::code_mutation::Campaign;
use crate::runs::record::{Family, Record, Status, Suite};

/// `run` has a sample of the mutants, each of which gets a suite of its own.
pub fn sample(
    (subject, condition): Place<'_>,
    run: &CodeRun<'_>,
    space: &StateSpace<'_>,
    (wanted, seed): (&Detection, u64),
    progress: &dyn Progress,
) -> Result<Vec<Pair>> {
    let (model, pool) = (space.model(), EventPool::new(space, wanted.rounds, wanted.length, seed));
    if pool.suites(seed).next().is_none() {
        return Err(Error::Input("`detection` needs tests of two events or more".to_owned()));
    }
    let machine = Machine::new(model);
    let harness = run.harness(&machine)?;
    let mut record = Record { suites: vec![Suite::default()], ..Record::default() };
    let mut campaign = Campaign::new(run.mutation, run.cell_cache, &mut record, progress);
    campaign.run_model_suites(&harness, &[(0, &pool.tests)], false)?;
    campaign.finish();
    if run.cell_cache.puts_off_stage() {
        return Ok(Vec::new());
    } else if !run.cell_cache.is_shard() {
        tally::settle(&mut record, Family::Code, false)?;
    }
    let faults = record.fault_traits(&record.code_mutants, seed);

    let viable = (0..faults.len()).filter(|&it| record.code_mutants[it].status == Status::Viable);
    let pairs: Vec<(usize, EventSuite)> = viable.zip(pool.suites(seed)).collect();
    let columns = record.suites[0].tests.clone();
    let whole = |mutant: usize, test: usize| {
        let cells = &record.code_mutants[mutant].cells;
        let place = cells.binary_search_by_key(&columns[test], |&(column, _)| column);
        place.map_or(Cell::NotReached, |place| cells[place].1)
    };
    // The whole test tells whether a prefix detects a fault, but not whether it reaches it.
    let (mut prefixes, mut open, mut detected) = (IndexSet::new(), Vec::new(), Vec::new());
    for &(mutant, ref suite) in &pairs {
        let detects = |&(test, steps): &(usize, usize)| matches!(whole(mutant, test), Cell::Killed { step, .. } if (step as usize) < steps);
        let is_detected = suite.prefixes.iter().any(detects);
        let may_reach = |(test, _): &&(usize, usize)| whole(mutant, *test) != Cell::NotReached;
        let doubtful = suite.prefixes.iter().filter(|_| !is_detected).filter(may_reach);
        open.push((mutant, Vec::from_iter(doubtful.map(|&it| prefixes.insert_full(it).0))));
        detected.push(is_detected);
    }
    let prefix = |&(test, steps): &(usize, usize)| pool.tests[test].prefix(steps);
    let tests: Vec<_> = prefixes.iter().map(prefix).collect();
    let cells = run.mutation.cells((&harness, run.cell_cache), &tests, open.clone(), progress)?;
    if run.cell_cache.is_shard() {
        return Ok(Vec::new());
    }

    let mut rows = Vec::new();
    for (((mutant, suite), (_, places)), is_detected) in pairs.iter().zip(open).zip(detected) {
        let cells = places.iter().map(|&place| cells.get(&(*mutant, place)).copied());
        let cells: Vec<_> = cells.map(|cell| cell.unwrap_or(Cell::NotRun)).collect();
        let [reached, infected, detected] = stages(is_detected, &cells);
        let mut alone = Record::default();
        let tests =
            alone.add_model_tests(model, &Vec::from_iter(suite.prefixes.iter().map(prefix)));
        let (traits, fault) = (alone.suite_traits(&tests), faults[*mutant]);
        let mutant = &record.code_mutants[*mutant];
        let unknown =
            || Error::Harness(format!("a test could not be run on the mutant {}", mutant.id));
        rows.push(Pair {
            subject: subject.to_owned(),
            condition: condition.clone(),
            mutant: mutant.id.clone(),
            operator: mutant.operator(),
            length: suite.length,
            size: traits.size,
            event_pairs: traits.pairs,
            event_triples: traits.triples,
            class_level: fault.is_class_level.into(),
            branch_points: fault.branch_points,
            detectability: fault.detectability,
            reached: reached.ok_or_else(unknown)?.into(),
            infected: infected.map(u8::from),
            detected: detected.ok_or_else(unknown)?.into(),
        });
    }
    Ok(rows)
}

/// Whether a suite with these cells reaches, infects and detects, where that is known.
fn stages(is_detected: bool, cells: &[Cell]) -> [Option<bool>; 3] {
    let any = |wanted: Cell| cells.contains(&wanted);
    if is_detected || cells.iter().any(|cell| cell.is_kill()) {
        [Some(true); 3]
    } else if any(Cell::NotRun) || any(Cell::HarnessError) {
        [None; 3]
    } else {
        let is_reached = cells.iter().any(|&cell| cell != Cell::NotReached);
        let infected = (any(Cell::Unseen) || !any(Cell::Passed)).then(|| any(Cell::Unseen));
        [Some(is_reached), infected, Some(false)]
    }
}
