//! Suites that cover the code and know no model: how they are made, and how they are scored.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use sneakpath_connect::Settings;
use sneakpath_explorer::{CodeCriterion, CoveringTest, Explored, calls_in_words, covering_row};
use sneakpath_languages::Language;
use sneakpath_mutate::{
    CallLab, CallTarget, Coverage, Keep, LabError, MutantResult, Mutants, Seen, TestTrace,
    Uncompiled, Version, Wanted,
};

use super::Mutation;
use super::campaign::{Campaign, enter};
use super::cell_cache::Batch;
use crate::error::{Error, Result};
use crate::files::id_of;
use crate::runs::record;

/// By the criterion and the seed.
pub type CoveringSuites = HashMap<(CodeCriterion, u64), Vec<CoveringTest>>;

impl Mutation {
    /// They depend on the mutated files, but not on their mutants.
    pub fn covering_suites(
        &self,
        criteria: &[CodeCriterion],
        seeds: &[u64],
        usual: Settings,
    ) -> Result<CoveringSuites> {
        let target = self.target_to_cover(usual)?;
        let unmutated = Mutants { changes: Vec::new(), list: Vec::new(), ..self.mutants.clone() };
        self.progress.begin("covering the code", Some(seeds.len() as u64));
        let (mut lab, mut suites) = (CallLab::open(&target, &unmutated)?, CoveringSuites::new());
        for &seed in seeds {
            let mut explored = Explored::of(&mut lab, seed).map_err(LabError::from)?;
            for &criterion in criteria {
                let tests = explored.suite(criterion).map_err(LabError::from)?;
                if tests.is_empty() {
                    let why = "no call was found that runs the mutated code and gives a steady \
                               result, so there is no suite that covers it";
                    return Err(Error::Input(why.to_owned()));
                }
                suites.insert((criterion, seed), tests);
            }
            self.progress.advance(1);
        }
        Ok(suites)
    }

    fn target_to_cover(&self, usual: Settings) -> Result<CallTarget> {
        let mut languages = self.mutants.files.iter().map(|it| Language::of(&it.path));
        match languages.next().flatten() {
            Some(first) if languages.all(|it| it == Some(first)) => Ok(self.call_target(first, usual)),
            _ => Err(Error::Input(
                "to be covered with no model, the mutated files must be in one language, and no page"
                    .to_owned(),
            )),
        }
    }
}

impl Campaign<'_> {
    /// Runs each distinct test once. The suites are given by their places in the record.
    pub fn run_covering_suites(
        &mut self,
        suites: &[(usize, &[CoveringTest])],
        usual: Settings,
    ) -> Result<()> {
        let Self { mutation, cell_cache, progress, .. } = *self;
        let (first, mut distinct) = (self.record.tests.len(), IndexMap::new());
        for &(suite, own) in suites {
            let id = |it: &CoveringTest| id_of(format!("{:?} {:?}", it.script, it.steady));
            let columns = own.iter().map(|it| first + distinct.insert_full(id(it), it).0);
            self.record.suites[suite].tests = columns.collect();
        }
        let (ids, tests): (Vec<_>, Vec<_>) = distinct.into_iter().unzip();

        let target = mutation.target_to_cover(usual)?;
        progress.begin("building the mutants", None);
        let mut lab = CallLab::open(&target, &mutation.mutants)?;
        let scripts = Vec::from_iter(tests.iter().map(|it| &it.script));
        let baseline = lab.run(Version::Original, &scripts).map_err(LabError::from)?;
        for ((id, test), seen) in ids.iter().zip(&tests).zip(&baseline) {
            let steps = calls_in_words(lab.catalogue(), &test.script);
            let name = steps.join("; ");
            if test.verdict(seen).is_kill() {
                let why = format!("with no mutant, `{name}` no longer gives what it gave before");
                return Err(Error::Harness(why));
            }
            let (id, cost) = (id.clone(), test.cost as u64);
            self.record.tests.push(record::Test { id, name, cost, steps, ..Default::default() });
        }
        let (coverage, columns) = (coverage(&lab, &baseline), first..self.record.tests.len());
        let uncompiled = lab.uncompiled(&coverage);
        let load_hits =
            self.note_hits((lab.probes(), &uncompiled), &coverage, &Vec::from_iter(columns));
        for &(suite, _) in suites {
            self.record.suites[suite].load_hits.clone_from(&load_hits);
        }

        let lab = RefCell::new(lab);
        let run = &|wanted: &Wanted, keep: &Keep<'_>| {
            for (mutant, places) in wanted {
                let own = Vec::from_iter(places.iter().map(|&it| (tests[it], &baseline[it])));
                let row = match uncompiled.holds_mutant(&mutation.mutants, *mutant) {
                    true => MutantResult::NotViable(Uncompiled::REASON.to_owned()),
                    false => covering_row(&mut lab.borrow_mut(), *mutant, &own)?,
                };
                keep(*mutant, places, row);
            }
            Ok(())
        };
        let context = &cell_cache.context(&"covering the code", &target.settings);
        let batch =
            Batch { context, ids, is_fresh: false, stops_at_kill: false, lineage: None, run };
        let wanted = self.open_mutants().into_iter().map(|it| (it, Vec::from_iter(0..tests.len())));
        let rows = Mutex::new(&mut self.record.code_mutants);
        let keep = |mutant: usize, places: &[usize], result: MutantResult| {
            let row = &mut rows.lock().unwrap_or_else(PoisonError::into_inner)[mutant];
            enter(row, places.iter().map(|place| first + place), result);
        };
        cell_cache.run(mutation, &batch, wanted, (progress, "running the mutants"), &keep)
    }
}

fn coverage(lab: &CallLab<'_>, baseline: &[Seen]) -> Coverage {
    let trace = |seen: &Seen| {
        let mut trace = TestTrace::default();
        trace.probes.extend(seen.trace.hits.keys());
        trace.probes.sort_unstable();
        trace
    };
    let once = (0..lab.probes().len()).filter(|&it| lab.is_hit_at_load(it)).collect();
    Coverage { tests: baseline.iter().map(trace).collect(), once }
}
