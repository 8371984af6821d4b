//! Runs suites against the code's mutants, and writes what happens into a record.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use serde_json::Value as Json;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cell, Progress, ShortKillers, Test};
use sneakpath_mutate::{
    Coverage, Lab, LabError, Level, ModelTests, MutantResult, OwnSuite, Probe, ProbeKind,
    Uncompiled,
};

use super::Mutation;
use super::cell_cache::{CellCache, ModelBatch};
use super::lineage::Lineage;
use super::own_rows::{Audited, OwnRows};
use crate::error::{Error, Result};
use crate::files::id_of;
use crate::project;
use crate::runs::record;
use crate::runs::record::{Family, Record, Status};

pub struct Campaign<'a> {
    pub(super) mutation: &'a Mutation,
    pub(super) cell_cache: &'a CellCache<'a>,
    pub(super) record: &'a mut Record,
    pub(super) progress: &'a dyn Progress,
    probes: HashMap<(usize, std::ops::Range<usize>, ProbeKind), usize>,
}

impl<'a> Campaign<'a> {
    /// The record must already have its suites, to which this adds their tests.
    pub fn new(
        mutation: &'a Mutation,
        cell_cache: &'a CellCache<'a>,
        record: &'a mut Record,
        progress: &'a dyn Progress,
    ) -> Self {
        let text = |file: &sneakpath_mutate::SourceFile| record::Text {
            file: file.path.display().to_string(),
            text: file.text.clone(),
        };
        record.sources = mutation.mutants.files.iter().map(text).collect();
        record.code_mutants =
            (0..mutation.mutants.list.len()).map(|it| entry(mutation, it)).collect();
        Self { mutation, cell_cache, record, progress, probes: HashMap::new() }
    }

    /// Runs each distinct test once. The suites are given by their places in the record.
    /// With `shrinks`, it adds the short tests that MS* needs.
    pub fn run_model_suites(
        &mut self,
        harness: &ModelTests<'_>,
        suites: &[(usize, &[Test])],
        shrinks: bool,
    ) -> Result<()> {
        let (model, mut seen) = (harness.machine.model(), HashSet::new());
        let (mut tests, mut columns) = (Vec::new(), Vec::new());
        for &(suite, own) in suites {
            self.record.suites[suite].tests = self.record.add_model_tests(model, own);
            for (test, &column) in own.iter().zip(&self.record.suites[suite].tests) {
                if seen.insert(column) {
                    tests.push(test.clone());
                    columns.push(column);
                }
            }
        }
        let plan = self.mutation.plan_for(&harness.target);
        self.progress.begin("building the mutants", None);
        let (lab, baseline) = &Lab::open(harness, &self.mutation.mutants, plan, &tests)?;
        let load_hits =
            self.note_hits((lab.probes(), lab.uncompiled()), &baseline.coverage, &columns);
        suites
            .iter()
            .for_each(|&(suite, _)| self.record.suites[suite].load_hits = load_hits.clone());
        let context = &self.cell_cache.model_context(harness);
        let batch = ModelBatch { lab, model, context, tests: &tests, baseline };
        self.fill(&batch, &columns)?;
        // It would build every mutant three times.
        if plan.is_isolated || !shrinks || self.cell_cache.puts_off_stage() {
            return Ok(());
        }
        let step_cost = harness.settings.step_cost(&harness.target);
        let shortener = ShortKillers::new(&project::start(harness.machine)?, &tests, step_cost);
        let cell_cache = self.cell_cache;
        match cell_cache.uncounted(|| self.add_short_tests(&batch, &columns, &shortener)) {
            Err(Error::Finding(why)) => {
                self.progress.warn(&format!("MS* is measured without shrunk tests, since {why}"));
                Ok(())
            }
            other => other,
        }
    }

    /// Runs a short killing test of each killed mutant on all of them, within a budget of steps.
    fn add_short_tests(
        &mut self,
        long: &ModelBatch<'_>,
        columns: &[usize],
        shortener: &ShortKillers<'_>,
    ) -> Result<()> {
        let ModelBatch { lab, model, .. } = *long;
        let places: HashMap<_, _> = columns.iter().zip(0..).collect();
        let first_kill = |(mutant, row): (usize, &record::Mutant)| {
            let kills = row.cells.iter().filter_map(|(column, cell)| match cell {
                Cell::Killed { step, .. } => Some((*step as usize, *places.get(column)?)),
                _ => None,
            });
            Some((mutant, kills.min()?))
        };
        let kills: Vec<_> =
            self.record.code_mutants.iter().enumerate().filter_map(first_kill).collect();
        let mut candidates = IndexSet::new();
        let tried = kills.iter().map(|&(mutant, (step, test))| {
            let own = shortener.to(test, step).into_iter();
            (mutant, own.map(|steps| candidates.insert_full(steps).0).collect())
        });
        let tried: Vec<(_, Vec<_>)> = tried.collect();
        let candidates: Vec<_> = candidates.into_iter().map(Test::new).collect();
        let killers = Mutex::new(HashMap::<_, Vec<_>>::new());
        let note = |mutant, places: &[usize], outcome| {
            let MutantResult::Row(cells) = outcome else { return };
            let own = places.iter().zip(cells).filter(|(_, cell)| cell.is_kill());
            let mut killers = killers.lock().unwrap_or_else(PoisonError::into_inner);
            killers.entry(mutant).or_default().extend(own.map(|(&place, _)| place));
        };
        let baseline = &lab.baseline(&Vec::from_iter(&candidates))?;
        // Apart, or the next stage would take these cells for an earlier run's.
        let context = &format!("{} shrinking", long.context);
        let batch = ModelBatch { tests: &candidates, baseline, context, ..*long };
        let stage = (self.progress, "shrinking the killing tests");
        self.cell_cache.run_model_tests(self.mutation, &batch, tried.into_iter(), stage, &note)?;
        if self.cell_cache.puts_off_stage() {
            return Ok(());
        }

        let killers = killers.into_inner().unwrap_or_else(PoisonError::into_inner);
        let shortest = kills.iter().map(|(mutant, (step, test))| {
            let own = killers.get(mutant).into_iter().flatten();
            let best = own.min_by_key(|&&place| (candidates[place].cost(), place));
            best.map_or_else(
                || long.tests[*test].prefix(step + 1),
                |&place| candidates[place].clone(),
            )
        });
        let mut short: Vec<_> = shortest.collect();
        short.sort_by_key(Test::cost);
        let mut seen: HashSet<_> = long.tests.iter().map(|test| test.id(model)).collect();
        let mut budget = shortener.budget();
        short.retain(|test| {
            let left = budget.checked_sub(test.cost()).filter(|_| seen.insert(test.id(model)));
            left.inspect(|&left| budget = left).is_some()
        });
        let baseline = &lab.baseline(&Vec::from_iter(&short))?;
        let columns = self.record.add_model_tests(model, &short);
        columns.iter().for_each(|&it| self.record.tests[it].only_for = Some(Family::Code));
        self.note_hits((lab.probes(), lab.uncompiled()), &baseline.coverage, &columns);
        self.fill(&ModelBatch { tests: &short, baseline, ..*long }, &columns)
    }

    /// Gives, for each of the suite's tests, its calls into the mutated code, if they are wanted.
    pub fn run_own_suite(
        &mut self,
        suite: usize,
        own_suite: &OwnSuite,
        usual: Settings,
        records_calls: bool,
    ) -> Result<(Vec<Vec<Json>>, Audited)> {
        let Self { mutation, cell_cache, progress, .. } = *self;
        let tests = &mutation.own_tests(own_suite, usual);
        progress.begin("running the tests with no mutant", None);
        let lab = &mutation.own_lab(tests, records_calls)?;
        let (first, coverage) = (self.record.tests.len(), lab.coverage());
        for (name, trace) in lab.names().iter().cloned().zip(&coverage.tests) {
            let id = id_of(format!("{}\0{name}", self.record.suites[suite].name));
            self.record.tests.push(record::Test {
                id,
                name,
                cost: trace.calls,
                ..Default::default()
            });
        }
        let columns = Vec::from_iter(first..self.record.tests.len());
        self.record.suites[suite].load_hits =
            self.note_hits((lab.probes(), lab.uncompiled()), coverage, &columns);
        let lineage = lab.dependence().map(|dependence| {
            Lineage::of(&mutation.mutants, &cell_cache.files, (lab.names(), &dependence))
        });
        let (rows, audited) = OwnRows::new(mutation, cell_cache, (tests, lab), lineage)
            .judge(&self.open_mutants())?
            .ok_or(LabError::NothingReached)?;
        for (mutant, result) in rows {
            enter(&mut self.record.code_mutants[mutant], columns.iter().copied(), result);
        }
        self.record.suites[suite].tests = columns;
        Ok((coverage.tests.iter().map(|trace| trace.recorded.clone()).collect(), audited))
    }

    /// Settles the marked mutants, now that all kills are known.
    pub fn finish(self) {
        for mutant in &mut self.record.code_mutants {
            mutant.cells.sort_by_key(|&(test, _)| test);
            let Some(reason) = self.mutation.marks.reason(&mutant.id) else { continue };
            if let Some(&(test, _)) = mutant.cells.iter().find(|(_, cell)| cell.is_kill()) {
                self.progress.warn(&format!(
                    "the mutant {} is marked as equivalent, but `{}` kills it, so it counts",
                    mutant.id, self.record.tests[test].name
                ));
            } else if mutant.status == Status::Viable {
                (mutant.status, mutant.reason) = (Status::Marked, Some(reason.to_owned()));
            }
        }
    }

    /// Gives what is hit as the code loads. Each lab numbers its probes in its own way.
    pub(super) fn note_hits(
        &mut self,
        (probes, uncompiled): (&[Probe], &Uncompiled),
        coverage: &Coverage,
        columns: &[usize],
    ) -> Vec<usize> {
        let mut numbers = Vec::new();
        for probe in probes {
            let branch = match probe.kind {
                _ if uncompiled.holds(probe.file, &probe.range) => None,
                ProbeKind::Statement => Some(None),
                ProbeKind::Branch(way) => Some(Some(way)),
                ProbeKind::Site { .. } => None,
            };
            numbers.push(branch.map(|branch| {
                let key = (probe.file, probe.range.clone(), probe.kind);
                *self.probes.entry(key).or_insert_with(|| {
                    let place = place(self.mutation, probe.file, &probe.range);
                    self.record.probes.push(record::Probe { place, branch });
                    self.record.probes.len() - 1
                })
            }));
        }
        let renumbered = |hits: &mut dyn Iterator<Item = &usize>| {
            let mut hits: Vec<_> = hits.filter_map(|&probe| *numbers.get(probe)?).collect();
            hits.sort_unstable();
            hits.dedup();
            hits
        };
        for (&column, trace) in columns.iter().zip(&coverage.tests) {
            self.record.tests[column].hits = renumbered(&mut trace.probes.iter());
        }
        let by_tests: HashSet<_> = coverage.tests.iter().flat_map(|it| &it.probes).collect();
        renumbered(&mut coverage.once.iter().filter(|probe| !by_tests.contains(probe)))
    }

    /// Those that still count.
    pub(super) fn open_mutants(&self) -> Vec<usize> {
        let rows = &self.record.code_mutants;
        (0..rows.len()).filter(|&it| rows[it].status == Status::Viable).collect()
    }

    fn fill(&mut self, batch: &ModelBatch<'_>, columns: &[usize]) -> Result<()> {
        let wanted =
            self.open_mutants().into_iter().map(|it| (it, Vec::from_iter(0..columns.len())));
        let rows = Mutex::new(&mut self.record.code_mutants);
        let keep = |mutant: usize, places: &[usize], result: MutantResult| {
            let row = &mut rows.lock().unwrap_or_else(PoisonError::into_inner)[mutant];
            enter(row, places.iter().map(|&place| columns[place]), result);
        };
        let stage = (self.progress, "running the mutants");
        self.cell_cache.run_model_tests(self.mutation, batch, wanted, stage, &keep)
    }
}

pub(super) fn enter(
    row: &mut record::Mutant,
    columns: impl Iterator<Item = usize>,
    result: MutantResult,
) {
    match result {
        MutantResult::NotViable(why) => {
            (row.status, row.reason, row.cells) = (Status::NotViable, Some(why), Vec::new())
        }
        MutantResult::Row(cells) => {
            row.cells.extend(columns.zip(cells).filter(|&(_, cell)| cell != Cell::NotReached));
        }
    }
}

fn place(mutation: &Mutation, file: usize, range: &std::ops::Range<usize>) -> record::Place {
    let file = &mutation.mutants.files[file];
    let line = file.line_of(range.start);
    record::Place { file: file.path.display().to_string(), line, range: range.clone() }
}

/// A mutant before any test has run.
fn entry(mutation: &Mutation, mutant: usize) -> record::Mutant {
    let mutants = &mutation.mutants;
    let changes = mutants.changes_of(mutant).map(|change| record::Change {
        operator: change.operator.to_string(),
        place: place(mutation, change.file, &change.range),
        old: mutants.files[change.file].text[change.range.clone()].to_owned(),
        new: change.replacement.clone(),
        function: change.function.clone(),
        level: match change.level {
            Level::Expression => "expression",
            Level::Statement => "statement",
            Level::Class => "class",
        }
        .to_owned(),
        branch_points: change.branch_points,
    });
    let proof = mutation.proof(mutant);
    record::Mutant {
        id: mutants.list[mutant].id.clone(),
        changes: changes.collect(),
        status: if proof.is_some() { Status::Equivalent } else { Status::Viable },
        reason: proof.map(str::to_owned),
        cells: Vec::new(),
    }
}
