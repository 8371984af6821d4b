//! Strecker's detection model: the odds that a suite detects a fault, fitted on earlier runs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use sneakpath_engine::{Cell, UnknownName, random_within};
use sneakpath_stats::fit_logistic;

use super::sites::{Route, SiteMap, exposures, sites_of};
use crate::error::{Error, Result};
use crate::runs::characteristics::{FaultTraits, SuiteTraits};
use crate::runs::record::{Family, Mutant, Record, Status, Test};

/// The suites that are drawn from each run, of sizes from a twelfth of it to all.
const SUITES: u64 = 12;
/// The most faults to learn from, over all runs, for each family in and out of focus.
const FAULTS: usize = 600;
/// The weight of the faults in focus, where there are others too.
const IN_FOCUS: f64 = 0.9;
/// The share of the coming faults that are expected at the sites of earlier ones.
const RECURRING: f64 = 0.5;
/// On terms of unit variance and weights of mean 1. It keeps a fit to few runs finite.
const RIDGE: f64 = 1.0;

/// Those of the suite, of the suite at the fault's site, and of the fault.
const TERMS: [&str; 12] = [
    "log length",
    "log size",
    "pairs",
    "triples",
    "visited",
    "log visits",
    "log settings",
    "log sequels",
    "of code",
    "class level",
    "log branch points",
    "detectability",
];
type Four = [f64; 4];

/// The kinds of fault that matter most: `model` or `code`, operators, levels, functions or files.
pub struct Focus<'a>(pub &'a [String]);

impl Focus<'_> {
    fn kinds(mutant: &Mutant, is_code: bool) -> impl Iterator<Item = &str> {
        let changes = mutant.changes.iter();
        let own = changes.flat_map(|it| [&it.operator, &it.level, &it.function, &it.place.file]);
        let family = if is_code { "code" } else { "model" };
        own.map(String::as_str).filter(|kind| !kind.is_empty()).chain([family])
    }

    fn names(wanted: &str, kind: &str) -> bool {
        let wanted = wanted.trim().trim_start_matches("./");
        let path = Path::new(kind);
        let is_place = path.starts_with(wanted) || path.ends_with(wanted);
        !wanted.is_empty() && (kind.eq_ignore_ascii_case(wanted) || is_place)
    }

    fn holds(&self, mutant: &Mutant, is_code: bool) -> bool {
        Self::kinds(mutant, is_code).any(|kind| self.0.iter().any(|it| Self::names(it, kind)))
    }

    /// A misspelt kind would silently count for nothing.
    pub fn check(&self, runs: &[&Record]) -> Result<()> {
        let mut kinds = BTreeSet::new();
        for (is_code, mutants) in runs.iter().flat_map(|run| families(run)) {
            kinds.extend(mutants.iter().flat_map(|mutant| Self::kinds(mutant, is_code)));
        }
        match self.0.iter().find(|it| !kinds.iter().any(|kind| Self::names(it, kind))) {
            Some(wanted) => {
                let why =
                    UnknownName::new("earlier fault of the kind", wanted, &Vec::from_iter(kinds));
                Err(Error::Input(why.to_string()))
            }
            None => Ok(()),
        }
    }
}

fn families(record: &Record) -> [(bool, &[Mutant]); 2] {
    [(false, &record.model_mutants), (true, &record.code_mutants)]
}

/// A fault of an earlier run, with how each of the drawn suites fared.
struct Fault {
    /// Those that fit it equally well.
    sites: Vec<usize>,
    terms: Four,
    is_in_focus: bool,
    weight: f64,
    trials: Vec<([Four; 2], bool)>,
}

pub struct Forecast {
    intercept: f64,
    /// In the order of [`TERMS`].
    slopes: [Four; 3],
    /// The faults to expect: a site, the factor of the fault's own terms on the odds, and a weight.
    expected: Vec<(usize, f64, f64)>,
    pub faults: usize,
    pub pairs: usize,
}

impl Forecast {
    /// There is none if the runs show no difference between suites that detect and those that miss.
    pub fn fit(
        runs: &[&Record],
        site_map: &mut SiteMap<'_>,
        focus: &Focus<'_>,
        seed: u64,
    ) -> Option<Self> {
        let most = FAULTS.div_ceil(runs.len().max(1));
        let mut faults = Vec::new();
        for (run, number) in runs.iter().zip(0..) {
            faults.extend(faults_of(
                run,
                site_map,
                focus,
                most,
                seed.wrapping_add(number * SUITES),
            ));
        }
        let total = |is_in_focus: bool| -> f64 {
            faults.iter().filter(|it| it.is_in_focus == is_in_focus).map(|it| it.weight).sum()
        };
        let scales = [(1.0 - IN_FOCUS) / total(false), IN_FOCUS / total(true)];
        faults.iter_mut().for_each(|it| it.weight *= scales[usize::from(it.is_in_focus)]);
        let total: f64 = faults.iter().map(|it| it.weight).sum();
        faults.iter_mut().for_each(|it| it.weight /= total);

        let (intercept, slopes) = regress(&faults)?;
        let offset = |fault: &Fault| dot(slopes[2], fault.terms);
        // Alike faults are merged, since the search judges thousands of suites on them.
        let mut expected = BTreeMap::<_, f64>::new();
        let mut expect = |site: usize, offset: f64, weight: f64| {
            *expected.entry((site, (offset * 2.0).round() as i64)).or_default() += weight;
        };
        for fault in &faults {
            let share = RECURRING * fault.weight / fault.sites.len() as f64;
            fault.sites.iter().for_each(|&site| expect(site, offset(fault), share));
        }
        let usual = faults.iter().map(|fault| fault.weight * offset(fault)).sum();
        let anywhere = sites_of(&site_map.routes.concat());
        anywhere
            .iter()
            .for_each(|&it| expect(it, usual, (1.0 - RECURRING) / anywhere.len() as f64));
        let expected = expected.into_iter();
        Some(Self {
            intercept,
            slopes,
            expected: expected
                .map(|((at, odds), weight)| (at, (odds as f64 / 2.0).exp(), weight))
                .collect(),
            faults: faults.len(),
            pairs: faults.iter().map(|fault| fault.trials.len()).sum(),
        })
    }

    /// The share of the expected faults that some of the candidates are forecast to detect.
    pub fn fitness(&self, candidates: &Record, site_map: &SiteMap<'_>, suite: &[usize]) -> f64 {
        let base =
            self.intercept + dot(self.slopes[0], suite_terms(candidates.suite_traits(suite)));
        let odds = |&counts: &[u32; 3]| (base + dot(self.slopes[1], site_terms(counts))).exp();
        let odds = Vec::from_iter(exposures(site_map, &site_map.routes, suite).iter().map(odds));
        let detected = |&(site, factor, weight): &(usize, f64, f64)| {
            weight * (1.0 - 1.0 / (1.0 + odds[site] * factor))
        };
        self.expected.iter().map(detected).sum()
    }

    /// On the log odds.
    pub fn coefficients(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let slopes = TERMS.into_iter().zip(self.slopes.into_iter().flatten());
        [("intercept", self.intercept)].into_iter().chain(slopes)
    }
}

fn dot([a, b, c, d]: Four, [e, f, g, h]: Four) -> f64 {
    a * e + b * f + c * g + d * h
}

fn suite_terms(SuiteTraits { length, size, pairs, triples }: SuiteTraits) -> Four {
    [length.ln_1p(), size.ln_1p(), pairs, triples]
}

fn site_terms([visits, settings, sequels]: [u32; 3]) -> Four {
    let log = |count: u32| f64::from(count).ln_1p();
    [f64::from(visits.min(1)), log(visits), log(settings), log(sequels)]
}

fn fault_terms(traits: FaultTraits, is_code: bool) -> Four {
    let branching = (traits.branch_points as f64).ln_1p();
    [f64::from(is_code), f64::from(traits.is_class_level), branching, traits.detectability]
}

/// A sample of a run's faults. Each family has the same weight, however many mutants it has.
fn faults_of(
    run: &Record,
    site_map: &mut SiteMap<'_>,
    focus: &Focus<'_>,
    most: usize,
    seed: u64,
) -> Vec<Fault> {
    let routes = site_map.routes_in(run);
    let pool = Vec::from_iter(run.pool().into_iter().filter(|&test| !routes[test].is_empty()));
    let draw = |number: u64| {
        let size = (pool.len() as u64 * (number + 1)).div_ceil(SUITES);
        let places = random_within(&vec![1; pool.len()], size, seed.wrapping_add(number));
        let tests = Vec::from_iter(places.into_iter().map(|place| pool[place]));
        let terms = suite_terms(run.suite_traits(&tests));
        (terms, exposures(site_map, &routes, &tests), HashSet::<usize>::from_iter(tests))
    };
    let suites = Vec::from_iter((0..SUITES).filter(|_| !pool.is_empty()).map(draw));
    let mut faults = Vec::new();
    for (is_code, mutants) in families(run) {
        let locator = Locator::new(run, &routes, is_code, site_map.site_count());
        let viable = Vec::from_iter(mutants.iter().filter(|it| it.status == Status::Viable));
        for is_in_focus in [false, true] {
            let kind =
                Vec::from_iter(viable.iter().filter(|it| focus.holds(it, is_code) == is_in_focus));
            let places = random_within(&vec![1; kind.len()], most as u64, seed);
            let sample = Vec::from_iter(places.into_iter().map(|place| Mutant::clone(kind[place])));
            if sample.is_empty() {
                continue;
            }
            let weight = kind.len() as f64 / (viable.len() * sample.len()) as f64;
            for (mutant, traits) in sample.iter().zip(run.fault_traits(&sample, seed)) {
                let sites = locator.sites(mutant);
                let trial = |(terms, counts, tests): &(Four, Vec<[u32; 3]>, HashSet<usize>)| {
                    let is_detected = detects(mutant, tests)?;
                    Some(([*terms, site_terms(counts[*sites.first()?])], is_detected))
                };
                let trials = Vec::from_iter(suites.iter().filter_map(trial));
                if !trials.is_empty() {
                    let terms = fault_terms(traits, is_code);
                    faults.push(Fault { sites, terms, is_in_focus, weight, trials });
                }
            }
        }
    }
    faults
}

/// Without a kill, a cell that was not run leaves it open.
fn detects(mutant: &Mutant, tests: &HashSet<usize>) -> Option<bool> {
    let mut is_known = true;
    for (_, cell) in mutant.cells.iter().filter(|(test, _)| tests.contains(test)) {
        if cell.is_kill() {
            return Some(true);
        }
        is_known &= !matches!(cell, Cell::NotRun | Cell::HarnessError);
    }
    is_known.then_some(false)
}

/// Finds a fault's site, which no record states for a fault of the code.
struct Locator {
    /// Of each test that was run on the family.
    sites: Vec<Vec<usize>>,
    visitors: Vec<usize>,
}

impl Locator {
    fn new(run: &Record, routes: &[Route], is_code: bool, sites: usize) -> Self {
        let family = if is_code { Family::Code } else { Family::Model };
        let own = |(test, route): (&Test, &Route)| {
            if test.only_for.is_none_or(|it| it == family) { sites_of(route) } else { Vec::new() }
        };
        let mut locator = Self {
            sites: run.tests.iter().zip(routes).map(own).collect(),
            visitors: vec![0; sites],
        };
        locator.sites.iter().flatten().for_each(|&site| locator.visitors[site] += 1);
        locator
    }

    /// Those whose visitors are most like the tests that reach and that kill it, by Jaccard's index.
    fn sites(&self, mutant: &Mutant) -> Vec<usize> {
        let mut likeness = vec![0.0; self.visitors.len()];
        for is_wanted in [|_| true, Cell::is_kill] as [fn(Cell) -> bool; 2] {
            let (mut shared, mut tests) = (vec![0; self.visitors.len()], 0);
            for &(test, _) in mutant.cells.iter().filter(|&&(_, cell)| is_wanted(cell)) {
                tests += usize::from(!self.sites[test].is_empty());
                self.sites[test].iter().for_each(|&site| shared[site] += 1);
            }
            for (site, &both) in shared.iter().enumerate().filter(|(_, both)| **both > 0) {
                likeness[site] += both as f64 / (tests + self.visitors[site] - both) as f64;
            }
        }
        let best = likeness.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        (0..likeness.len()).filter(|&site| likeness[site] == best).collect()
    }
}

/// Fits on standardised terms, so that the ridge treats them alike, and leaves out constant ones.
fn regress(faults: &[Fault]) -> Option<(f64, [Four; 3])> {
    let (mut rows, mut outcomes, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    for fault in faults {
        for &([suite, site], is_detected) in &fault.trials {
            rows.push([suite, site, fault.terms].concat());
            outcomes.push(is_detected);
            // The trials of one fault are far from independent, so together they count as one.
            weights.push(fault.weight * faults.len() as f64 / fault.trials.len() as f64);
        }
    }
    if !outcomes.contains(&true) || !outcomes.contains(&false) {
        return None;
    }
    let scale = |term: usize| {
        let summary = sneakpath_stats::summary(&Vec::from_iter(rows.iter().map(|row| row[term])))?;
        Some((term, summary.mean, summary.sd.filter(|&sd| sd > 1e-9)?))
    };
    let scales = Vec::from_iter((0..TERMS.len()).filter_map(scale));
    for row in &mut rows {
        *row = scales.iter().map(|&(term, mean, sd)| (row[term] - mean) / sd).collect();
    }
    let coefficients = fit_logistic(&rows, &outcomes, &weights, RIDGE).ok()?.coefficients;
    let (mut intercept, mut slopes) = (coefficients[0], [[0.0; 4]; 3]);
    for (&(term, mean, sd), coefficient) in scales.iter().zip(&coefficients[1..]) {
        slopes.as_flattened_mut()[term] = coefficient / sd;
        intercept -= coefficient * mean / sd;
    }
    Some((intercept, slopes))
}
