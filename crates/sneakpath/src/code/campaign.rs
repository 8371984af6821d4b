//! Runs suites against the code's mutants, and writes what happens into a record.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use serde_json::Value as Json;
use sneakpath_engine::{Cell, Progress, Test};
use sneakpath_run::Settings;
use sneakpath_run::mutate::{
    Baseline, Framework, Harness, Lab, Level, ModelTests, Outcome, OwnTests, ProbeKind,
};

use super::{Mutation, lab_error};
use crate::error::Result;
use crate::record::{self, Record, Status};
use crate::terminal;

pub struct Campaign<'a> {
    mutation: &'a Mutation,
    record: &'a mut Record,
    progress: &'a dyn Progress,
    probes: HashMap<(usize, std::ops::Range<usize>, ProbeKind), usize>,
}

impl<'a> Campaign<'a> {
    /// The record must already have its suites, to which this adds their tests.
    pub fn new(mutation: &'a Mutation, record: &'a mut Record, progress: &'a dyn Progress) -> Self {
        let text = |file: &sneakpath_run::mutate::SourceFile| record::Text {
            file: file.path.display().to_string(),
            text: file.text.clone(),
        };
        record.sources = mutation.mutants.files.iter().map(text).collect();
        record.code_mutants =
            (0..mutation.mutants.list.len()).map(|it| entry(mutation, it)).collect();
        Self { mutation, record, progress, probes: HashMap::new() }
    }

    /// Runs each distinct test once. The suites are given by their places in the record.
    pub fn run_model_suites(
        &mut self,
        harness: &ModelTests<'_>,
        suites: &[(usize, &[Test])],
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
        let (lab, tests, baseline) =
            Lab::open(harness, &self.mutation.mutants, plan, |_| Ok(tests.clone()))
                .map_err(lab_error)?;
        let load_hits = self.note_hits(&lab, &baseline, &columns);
        suites
            .iter()
            .for_each(|&(suite, _)| self.record.suites[suite].load_hits = load_hits.clone());
        self.fill(&lab, &tests, &baseline, &columns)
    }

    /// Gives, for each of the suite's tests, its calls into the mutated code, if they are wanted.
    pub fn run_own_suite(
        &mut self,
        suite: usize,
        framework: &Framework,
        usual: Settings,
        records_calls: bool,
    ) -> Result<Vec<Vec<Json>>> {
        let harness =
            OwnTests { framework: framework.clone(), settings: self.mutation.settings(usual) };
        let mut plan = self.mutation.plan(matches!(framework, Framework::Command(_)));
        plan.records_calls = records_calls;
        self.progress.begin("building the mutants", None);
        let (lab, names, baseline) =
            Lab::open(&harness, &self.mutation.mutants, plan, |built| built.list())
                .map_err(lab_error)?;
        let first = self.record.tests.len();
        for (name, trace) in names.iter().zip(&baseline.tests) {
            let id = record::id_of(&format!("{}\0{name}", self.record.suites[suite].name));
            let (name, cost) = (name.clone(), trace.calls);
            self.record.tests.push(record::Test { id, name, cost, ..Default::default() });
        }
        let columns = Vec::from_iter(first..self.record.tests.len());
        self.record.suites[suite].load_hits = self.note_hits(&lab, &baseline, &columns);
        self.fill(&lab, &names, &baseline, &columns)?;
        self.record.suites[suite].tests = columns;
        Ok(baseline.tests.into_iter().map(|trace| trace.recorded).collect())
    }

    /// Settles the marked mutants, now that all kills are known.
    pub fn finish(self) {
        for mutant in &mut self.record.code_mutants {
            mutant.cells.sort_by_key(|&(test, _)| test);
            let Some(reason) = self.mutation.marks.reason(&mutant.id) else { continue };
            if let Some(&(test, _)) = mutant.cells.iter().find(|(_, cell)| cell.is_kill()) {
                terminal::warn(&format!(
                    "the mutant {} is marked as equivalent, but `{}` kills it, so it counts",
                    mutant.id, self.record.tests[test].name
                ));
            } else if mutant.status == Status::Viable {
                (mutant.status, mutant.reason) = (Status::Ignored, Some(reason.to_owned()));
            }
        }
    }

    /// Gives what is hit as the code loads. Each lab numbers its probes in its own way.
    fn note_hits<H: Harness>(
        &mut self,
        lab: &Lab<'_, H>,
        baseline: &Baseline,
        columns: &[usize],
    ) -> Vec<usize> {
        let mut numbers = Vec::new();
        for probe in lab.probes() {
            let branch = match probe.kind {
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
        for (&column, trace) in columns.iter().zip(&baseline.tests) {
            self.record.tests[column].hits = renumbered(&mut trace.probes.iter());
        }
        let by_tests: HashSet<_> = baseline.tests.iter().flat_map(|it| &it.probes).collect();
        renumbered(&mut baseline.once.iter().filter(|probe| !by_tests.contains(probe)))
    }

    fn fill<H: Harness>(
        &mut self,
        lab: &Lab<'_, H>,
        tests: &[H::Test],
        baseline: &Baseline,
        columns: &[usize],
    ) -> Result<()> {
        let rows = &mut self.record.code_mutants;
        let open = (0..rows.len()).filter(|&mutant| rows[mutant].status == Status::Viable);
        let wanted: Vec<_> = open.map(|mutant| (mutant, Vec::from_iter(0..tests.len()))).collect();
        self.progress.begin("running the mutants", Some(wanted.len() as u64));
        let (rows, progress) = (Mutex::new(rows), self.progress);
        let keep = |mutant: usize, places: &[usize], outcome: Outcome| {
            let row = &mut rows.lock().unwrap_or_else(PoisonError::into_inner)[mutant];
            match outcome {
                Outcome::NotViable(why) => {
                    (row.status, row.reason, row.cells) = (Status::NotViable, Some(why), Vec::new())
                }
                Outcome::Row(cells) => {
                    let cells = places.iter().map(|&place| columns[place]).zip(cells);
                    row.cells.extend(cells.filter(|&(_, cell)| cell != Cell::NotReached));
                }
            }
            progress.advance(1);
            Ok(())
        };
        lab.run(&Vec::from_iter(tests), baseline, &wanted, &keep).map_err(lab_error)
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
