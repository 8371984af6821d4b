//! The mutated code that each unit of tests depends on. After an edit elsewhere, its verdicts hold.
//!
//! A unit depends on the functions that it runs, and on all code outside functions. A mutant may lead
//! it into other functions. Such a mutant *strays*, and its verdict outlasts no edit.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::OwnLab;
use super::baseline::Baseline;
use super::bench::Sitting;
use crate::change::covers;
use crate::dialect::Outline;
use crate::placer::{Probe, ProbeKind, SourceFile};

/// More would not fit in a runtime's orders.
const MOST_WATCHED: usize = 5000;

/// What the verdicts of a test depend on, among the mutated files.
#[derive(Clone)]
pub struct Dependence {
    /// The name of its unit, if that runs without the files of other units.
    pub unit: Option<String>,
    /// A hash of the code.
    pub code: String,
}

/// The mutated files, as their outermost functions and the rest.
pub(super) struct Functions {
    /// For each function, the probe of its first statement, and a hash of its text.
    all: Vec<(usize, blake3::Hash)>,
    /// It holds the names of the functions too, since a new one may take another's calls.
    rest: blake3::Hasher,
    /// The mutants that are known not to stray.
    steady: Mutex<BTreeSet<usize>>,
}

impl OwnLab<'_> {
    /// For each test. `None` unless each unit has passed by itself, with probes.
    pub fn dependence(&self) -> Option<Vec<Dependence>> {
        let (functions, baseline) = (self.functions.as_ref()?, &self.baseline);
        let of_unit = |unit: usize| {
            let mut hasher = functions.rest.clone();
            for (probe, text) in &functions.all {
                if baseline.reach.by_unit(unit, &[*probe]) || baseline.built_in.contains(probe) {
                    hasher.update(text.as_bytes());
                }
            }
            let name = &baseline.columns.units[unit].name;
            let code = hasher.finalize().to_hex()[..32].to_owned();
            Dependence { unit: (!self.loads_all_units).then(|| name.clone()), code }
        };
        let (columns, units) = (&baseline.columns, 0..baseline.columns.units.len());
        let units = Vec::from_iter(units.map(of_unit));
        Some((0..columns.len()).map(|test| units[columns.unit_of(test)].clone()).collect())
    }

    /// Whether a mutant that has just run depends on no more than its tests do.
    pub fn is_steady(&self, mutant: usize) -> bool {
        let holds = |it: &Functions| {
            it.steady.lock().unwrap_or_else(PoisonError::into_inner).contains(&mutant)
        };
        self.functions.as_ref().is_some_and(holds)
    }
}

impl Functions {
    pub fn of(files: &[SourceFile], probes: &[Probe]) -> Option<Self> {
        let mut statements = vec![Vec::new(); files.len()];
        for (number, probe) in probes.iter().enumerate() {
            statements[probe.file].extend((probe.kind == ProbeKind::Statement).then_some(number));
        }
        let (mut all, mut rest) = (Vec::new(), blake3::Hasher::new());
        for (file, mut own) in files.iter().zip(statements) {
            own.sort_by_key(|&it| probes[it].range.start);
            let mut end = 0;
            for (name, range) in functions_in(file) {
                // A definition may be a statement itself, which runs as its file loads.
                let first =
                    own.get(own.partition_point(|&it| probes[it].range.start <= range.start));
                // Without a probe, as in Rust's tests, nothing tells whether it runs.
                let first =
                    first.filter(|&&it| range.start >= end && covers(&range, &probes[it].range));
                let Some(&first) = first else { continue };
                rest.update(format!("{}\0{name}\0", &file.text[end..range.start]).as_bytes());
                end = range.end;
                all.push((first, blake3::hash(file.text[range].as_bytes())));
            }
            rest.update(format!("{}\0", &file.text[end..]).as_bytes());
        }
        (all.len() <= MOST_WATCHED).then(|| Self { all, rest, steady: Mutex::default() })
    }

    /// The probes whose hits may show that a mutant strays, when it meets these units.
    pub fn to_watch(&self, units: &BTreeSet<usize>, baseline: &Baseline) -> Vec<usize> {
        let is_usual = |probe| units.iter().all(|&unit| baseline.reach.by_unit(unit, &[probe]));
        self.all.iter().map(|it| it.0).filter(|&probe| !is_usual(probe)).collect()
    }

    pub fn note(&self, mutant: usize, is_steady: bool) {
        let mut steady = self.steady.lock().unwrap_or_else(PoisonError::into_inner);
        if is_steady {
            steady.insert(mutant)
        } else {
            steady.remove(&mutant)
        };
    }
}

/// Whether a test has hit a probe that its unit does not hit with no mutant.
pub(super) fn has_strayed(sitting: &Sitting, Baseline { columns, reach, .. }: &Baseline) -> bool {
    let (asked, traces) = (columns.units_in(sitting), columns.traces(sitting));
    let is_new =
        |probe: &usize, units: &[usize]| units.iter().all(|&it| !reach.by_unit(it, &[*probe]));
    let mut hits = sitting.all_traces().flat_map(|trace| trace.hits.keys());
    hits.any(|probe| is_new(probe, &asked))
        || traces.iter().any(|(&test, trace)| {
            trace.hits.keys().any(|probe| is_new(probe, &[columns.unit_of(test)]))
        })
}

/// In the order in which they start.
fn functions_in(file: &SourceFile) -> Vec<(String, Range<usize>)> {
    let Ok(source) = file.parse() else { return Vec::new() };
    let outline = Outline::of(file.dialect, &source);
    let functions = source.root().descendants().filter(|&node| outline.is_named_function(node));
    functions.map(|node| (outline.label(node).to_owned(), node.range())).collect()
}
