//! Finds the conditions of the code that each test is about, for its name.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sneakpath_emit::pinned::{Occasion, Pin};
use sneakpath_mutate::syntax::Condition;
use sneakpath_mutate::{CallLab, ProbeKind, Version};

use super::Hunter;
use crate::Result;

/// A name speaks only of a test's last steps.
const LAST_STEPS: usize = 4;

/// One way out of a condition.
struct Branch {
    file: usize,
    whole: Range<usize>,
    holds: bool,
    words: String,
}

impl Hunter<'_, '_> {
    /// Each test comes with the mutants that it is there for.
    pub(super) fn add_occasions(&mut self, tests: &mut [(Pin, Vec<usize>)]) -> Result<()> {
        let branches = branches(self.lab);
        let taken = tests.iter().map(|(pin, _)| self.taken_by(pin, &branches));
        let taken = taken.collect::<Result<Vec<_>>>()?;
        let takers =
            |probe: usize| taken.iter().filter(|it| it.iter().any(|it| it.1 == probe)).count();
        let (count, mutants) = (tests.len(), self.lab.mutants());
        for ((pin, own), taken) in tests.iter_mut().zip(&taken) {
            let changes = Vec::from_iter(own.iter().flat_map(|&it| mutants.changes_of(it)));
            let rated = taken.iter().map(|&(step, probe)| {
                let Branch { file, whole, holds, words } = &branches[&probe];
                let is_in = |at: &Range<usize>| whole.start <= at.start && at.end <= whole.end;
                let is_aim = changes.iter().any(|it| it.file == *file && is_in(&it.range));
                let takers = takers(probe);
                let is_telling = is_aim && (takers == 1 || 3 * takers <= count);
                let rank = (!is_telling, takers, !holds, whole.len(), probe);
                (rank, Occasion { step, words: words.clone(), is_telling })
            });
            let mut rated = Vec::from_iter(rated);
            rated.sort_by_key(|it| it.0);
            pin.occasions = rated.into_iter().map(|it| it.1).collect();
        }
        Ok(())
    }

    /// Steps, each with the probe of a branch that it takes. A trace is of a whole script, so a step's
    /// is what it adds to that of the steps before.
    fn taken_by(
        &mut self,
        pin: &Pin,
        branches: &FxHashMap<usize, Branch>,
    ) -> Result<Vec<(usize, usize)>> {
        let first = pin.script.len().saturating_sub(LAST_STEPS);
        let starts = Vec::from_iter((first..=pin.script.len()).map(|it| pin.script[..it].to_vec()));
        let all = self.hunt.budget.run(self.lab, Version::Original, &Vec::from_iter(&starts))?;
        let mut taken = Vec::new();
        for (step, pair) in (first..).zip(all.windows(2)) {
            let count = |side: usize, probe| pair[side].trace.hits.get(probe).map(|it| it.values.0);
            let own = pair[1].trace.hits.keys().filter(|&it| count(1, it) > count(0, it));
            taken.extend(own.filter(|it| branches.contains_key(it)).map(|&it| (step, it)));
        }
        Ok(taken)
    }
}

/// By their probes.
fn branches(lab: &CallLab<'_>) -> FxHashMap<usize, Branch> {
    let of_file = |file: &sneakpath_mutate::SourceFile| {
        let mut conditions = file.parse().map(|it| it.conditions()).unwrap_or_default();
        conditions.sort_by_key(|it| it.range.start);
        conditions
    };
    let files = &lab.mutants().files;
    let conditions = Vec::from_iter(files.iter().map(of_file));
    let branches = lab.probes().iter().enumerate().filter_map(|(place, probe)| {
        let ProbeKind::Branch(way @ (0 | 1)) = probe.kind else { return None };
        let (all, text) = (&conditions[probe.file], &files[probe.file].text);
        let Condition { range, whole, words } =
            all.get(all.partition_point(|it| it.range.start < probe.range.start))?;
        // Some languages' probes hold the brackets too.
        let around = [probe.range.start..range.start, range.end..probe.range.end];
        let is_brackets = |it: &str| it.chars().all(|it| "()".contains(it) || it.is_whitespace());
        around.into_iter().all(|it| text.get(it).is_some_and(is_brackets)).then(|| {
            let words = words[usize::from(way)].clone();
            (place, Branch { file: probe.file, whole: whole.clone(), holds: way == 0, words })
        })
    });
    branches.collect()
}
