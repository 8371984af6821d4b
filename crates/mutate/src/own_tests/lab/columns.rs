//! The tests that the unmutated code has, and which of them a mutant's results belong to.

use std::collections::{BTreeMap, HashMap};

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::mutant_switch::Trace;
use sneakpath_engine::Cause;

use super::bench::{Choice, Sitting, Unit};
use crate::harness::Verdict;
use crate::own_tests::TestResult;

/// The columns of the kill matrix, in the order in which the tests run.
#[derive(Default)]
pub(super) struct Columns {
    pub units: IndexSet<Unit>,
    /// By its part and its name, the number of each test's unit.
    tests: IndexMap<(usize, String), usize>,
    /// For each unit, its tests.
    members: Vec<Vec<usize>>,
}

/// By the number of each test that has one.
pub(super) type Verdicts = BTreeMap<usize, Verdict>;

impl Columns {
    pub fn of(sittings: &[Sitting]) -> Self {
        let mut columns = Self::default();
        for Sitting { part, report, .. } in sittings {
            for TestResult { unit, name, .. } in
                report.results.iter().filter(|it| !it.name.is_empty())
            {
                if !columns.tests.contains_key(&(*part, name.clone())) {
                    let unit =
                        columns.units.insert_full(Unit { part: *part, name: unit.clone() }).0;
                    columns.members.resize(columns.units.len(), Vec::new());
                    columns.members[unit]
                        .push(columns.tests.insert_full((*part, name.clone()), unit).0);
                }
            }
        }
        columns
    }

    pub fn len(&self) -> usize {
        self.tests.len()
    }

    /// Each with its part.
    pub fn names(&self) -> impl Iterator<Item = &(usize, String)> {
        self.tests.keys()
    }

    pub fn name(&self, test: usize) -> &(usize, String) {
        self.tests.get_index(test).expect("each column has a name").0
    }

    /// Only these tests, in this order.
    pub fn choice_of(&self, tests: &[usize]) -> Choice {
        let units = IndexSet::<_>::from_iter(tests.iter().map(|&test| self.unit_of(test)));
        Choice {
            tests: Some(tests.iter().map(|&test| self.name(test).clone()).collect()),
            ..Choice::of_units(units.into_iter().map(|unit| self.units[unit].clone()))
        }
    }

    /// All the tests of this one's unit.
    pub fn choice_around(&self, test: usize) -> Choice {
        Choice::of_units([self.units[self.unit_of(test)].clone()])
    }

    pub fn unit_of(&self, test: usize) -> usize {
        self.tests[test]
    }

    pub fn tests_of(&self, unit: usize) -> &[usize] {
        &self.members[unit]
    }

    fn find(&self, part: usize, name: &str) -> Option<usize> {
        self.tests.get_index_of(&(part, name.to_owned()))
    }

    /// The numbers of the units that it was asked to run.
    pub fn units_in(&self, Sitting { part, units, .. }: &Sitting) -> Vec<usize> {
        let find =
            |name: &String| self.units.get_index_of(&Unit { part: *part, name: name.clone() });
        match units {
            Some(units) => units.iter().filter_map(find).collect(),
            None => (0..self.units.len()).filter(|&unit| self.units[unit].part == *part).collect(),
        }
    }

    /// What each test hit by itself. A unit that ran alone with one test needs no marks for that.
    pub fn traces<'a>(&self, sitting: &'a Sitting) -> HashMap<usize, &'a Trace> {
        if let ([unit], true) = (&self.units_in(sitting)[..], sitting.traces.is_empty())
            && let [only] = self.tests_of(*unit)
        {
            return [(*only, &sitting.outside)].into();
        }
        let numbered = |(name, trace): (&String, _)| Some((self.find(sitting.part, name)?, trace));
        sitting.traces.iter().filter_map(numbered).collect()
    }

    /// Every failure of the sitting comes to stand in some column, by preference one that `reaches`
    /// the mutant. Also gives the units that a crash or a hang has kept from starting.
    pub fn verdicts(
        &self,
        sitting: &Sitting,
        reaches: &dyn Fn(usize) -> bool,
    ) -> (Verdicts, Vec<usize>) {
        let (asked, part) = (self.units_in(sitting), sitting.part);
        let tests_in = |units: &[usize]| {
            Vec::from_iter(units.iter().flat_map(|&it| self.tests_of(it)).copied())
        };
        let mut sheet = Sheet { verdicts: Verdicts::new(), reaches };
        let mut strangers = Vec::new();
        for result in &sitting.report.results {
            match self.find(part, &result.name) {
                Some(test) => sheet.enter(test, &result.verdict),
                None => strangers.push(result),
            }
        }
        for TestResult { unit, name, verdict } in strangers {
            let unit = self.units.get_index_of(&Unit { part, name: unit.clone() });
            let tests = unit.map_or_else(|| tests_in(&asked), |unit| tests_in(&[unit]));
            // A mutant may change a test's name, as where that holds a constant.
            match tests.iter().find(|test| !sheet.verdicts.contains_key(test)) {
                Some(&renamed) if !name.is_empty() && unit.is_some() => {
                    sheet.enter(renamed, verdict)
                }
                _ if verdict.is_failure() => sheet.fail_rest(&tests, verdict),
                _ => {}
            }
        }
        let mut left = Vec::new();
        if sitting.report.end.is_failure() {
            match sitting.unfinished.as_ref().and_then(|name| self.find(part, name)) {
                Some(culprit) => {
                    let unit = self.unit_of(culprit);
                    let later = self.tests_of(unit).iter().copied().filter(|&test| test >= culprit);
                    sheet.fail_rest(&Vec::from_iter(later), &sitting.report.end);
                    sheet.enter(culprit, &sitting.report.end);
                    let is_open = |&unit: &usize| {
                        self.tests_of(unit).iter().all(|test| !sheet.verdicts.contains_key(test))
                    };
                    left = asked.into_iter().filter(is_open).collect();
                }
                None => sheet.fail_rest(&tests_in(&asked), &sitting.report.end),
            }
        }
        self.note_overruns(sitting, &mut sheet.verdicts);
        (sheet.verdicts, left)
    }

    fn note_overruns(&self, sitting: &Sitting, verdicts: &mut Verdicts) {
        let (traces, has_any) = (self.traces(sitting), sitting.all_traces().any(|it| it.overran));
        for (test, verdict) in verdicts {
            if let Verdict::Failed { cause, .. } = verdict
                && traces.get(test).map_or(has_any, |own| own.overran || sitting.outside.overran)
            {
                *cause = Cause::Endless;
            }
        }
    }
}

struct Sheet<'a> {
    verdicts: Verdicts,
    reaches: &'a dyn Fn(usize) -> bool,
}

impl Sheet<'_> {
    /// The first failure stands.
    fn enter(&mut self, test: usize, verdict: &Verdict) {
        let known = self.verdicts.entry(test).or_default();
        if !known.is_failure() {
            *known = verdict.clone();
        }
    }

    /// For a failure that none of the tests owns: it fails those that it kept from running, or else the last.
    fn fail_rest(&mut self, tests: &[usize], verdict: &Verdict) {
        let reaching = Vec::from_iter(tests.iter().copied().filter(|&test| (self.reaches)(test)));
        let mut failed = reaching.clone();
        failed.retain(|test| !self.verdicts.contains_key(test));
        if failed.is_empty() {
            failed.extend(reaching.last().or(tests.last()));
        }
        failed.into_iter().for_each(|test| self.enter(test, verdict));
    }
}
