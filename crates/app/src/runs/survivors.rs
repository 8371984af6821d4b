//! The survivors as a reader meets them: the worst file first, and line by line.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, HashSet};

use sneakpath_engine::Share;

use super::record::{Family, Mutant, Record, Status, Suite};
use super::scores::Reason;

/// How some suites together fare on the mutants of one file.
pub struct FileScore<'a> {
    /// As the record names it.
    pub file: &'a str,
    pub score: Share,
    /// All of them, even those that count in no score.
    pub mutants: Vec<&'a Mutant>,
    /// The survivors of each line that has any. The first is the one to show for its line.
    pub lines: Vec<Vec<(&'a Mutant, Reason)>>,
}

/// The lower score comes first, or else that with more survivors. No score at all comes last.
pub fn worst_first(one: Share, other: Share) -> Ordering {
    let percent = |share: Share| share.percent().unwrap_or(f64::INFINITY);
    percent(one).total_cmp(&percent(other)).then(other.of.cmp(&one.of))
}

impl Record {
    /// A survivor here is one that none of the `suites` kills.
    pub fn file_scores(&self, family: Family, suites: &[Suite]) -> Vec<FileScore<'_>> {
        let tests: HashSet<_> = suites.iter().flat_map(|suite| &suite.tests).collect();
        let mut files = Vec::new();
        for (file, members) in self.by_file(family) {
            let mutants = Vec::from_iter(members.iter().map(|&it| &self.mutants(family)[it]));
            let (mut score, mut lines) = (Share { killed: 0, of: 0 }, BTreeMap::<_, Vec<_>>::new());
            for &mutant in mutants.iter().filter(|mutant| mutant.status == Status::Viable) {
                score.of += 1;
                match mutant.reason_to_survive(|test| tests.contains(&test)) {
                    Some(reason) => {
                        let line = mutant.changes[0].place.line;
                        lines.entry(line).or_default().push((mutant, reason));
                    }
                    None => score.killed += 1,
                }
            }
            lines.values_mut().for_each(|line| line.sort_by_key(plainest_first));
            files.push(FileScore { file, score, mutants, lines: lines.into_values().collect() });
        }
        files.sort_by(|one, other| worst_first(one.score, other.score));
        files
    }

    /// The plain line that says so, if `--since` has left no code mutant to score.
    pub fn lack_of_mutants(&self) -> Option<String> {
        let revision = self.setup.since.as_ref()?;
        let is_viable = |mutant: &Mutant| mutant.status == Status::Viable;
        (!self.code_mutants.iter().any(is_viable))
            .then(|| format!("No changed line has a mutant to score (since {revision})."))
    }
}

/// A change within the line, and then one that is known to give a wrong value.
fn plainest_first(&(mutant, reason): &(&Mutant, Reason)) -> impl Ord + use<> {
    let has_verdict = reason <= Reason::NeverSeen;
    (!has_verdict, mutant.changes[0].old.contains('\n'), Reverse(reason))
}
