//! What the chapters ask of a run's mutants.

use sneakpath_engine::{Cell, Operator, Scores, Share};

use crate::runs::record::{Change, Family, Mutant, Record, Status, Suite, TransferCount};
use crate::runs::scores::Reason;
use crate::runs::survivors::worst_first;

/// One family of a record's mutants, with its scores.
pub struct Scored<'a> {
    pub family: Family,
    pub record: &'a Record,
    pub mutants: &'a [Mutant],
    pub scores: Scores,
    /// For each test, whether some suite has it.
    pooled: Vec<bool>,
}

impl<'a> Scored<'a> {
    /// The families that have mutants, the code's first.
    pub fn all(record: &'a Record) -> Vec<Self> {
        let all = [(Family::Code, &record.code_mutants), (Family::Model, &record.model_mutants)];
        let present = all.into_iter().filter(|(_, mutants)| !mutants.is_empty());
        present
            .map(|(family, mutants)| Self {
                family,
                record,
                mutants,
                scores: record.scores(mutants),
                pooled: members(record, &record.pool()),
            })
            .collect()
    }

    pub fn title(&self) -> &'static str {
        match self.family {
            Family::Code => "Code mutants",
            Family::Model => "Model mutants",
        }
    }

    /// Each operator in order, with whether each mutant has it.
    pub fn by_operator(&self) -> std::collections::BTreeMap<&str, Vec<bool>> {
        self.record.by_operator(self.family)
    }

    pub fn transfer_count(&self) -> Option<&TransferCount> {
        self.record.transfer_count.as_ref().filter(|_| self.family == Family::Model)
    }

    /// Whether the count of all transfer mutants speaks for a mutant, so that it must not be counted again.
    pub fn is_counted_transfer(&self, mutant: usize) -> bool {
        let is_transfer = |it: &Change| it.operator == Operator::Transfer.name();
        self.transfer_count().is_some() && self.mutants[mutant].changes.iter().any(is_transfer)
    }

    /// MS over all transfer mutants, if they were counted.
    pub fn transfer_share(&self, killed: impl Fn(&TransferCount) -> usize) -> Share {
        let share = |it: &TransferCount| Share {
            killed: killed(it),
            of: it.total - it.equivalent - it.unspecified,
        };
        self.transfer_count().map_or(Share { killed: 0, of: 0 }, share)
    }

    pub fn score(&self, suite: usize) -> Share {
        self.scores.score_where(suite, |mutant| !self.is_counted_transfer(mutant))
            + self.transfer_share(|it| it.killed[suite])
    }

    pub fn is_circular(&self, suite: &Suite) -> bool {
        self.family == Family::Model && !suite.circular.is_empty()
    }

    /// MS*, the curves and detectability rest on every cell.
    pub fn is_complete(&self) -> bool {
        let mut cells = self.mutants.iter().flat_map(|mutant| &mutant.cells);
        cells.all(|&(_, cell)| cell != Cell::NotRun)
    }

    /// A lone suite that has all the tests kills every subsuming mutant, however weak it is.
    pub fn has_subsuming_score(&self) -> bool {
        let mut tests = self.record.tests.iter().zip(&self.pooled);
        let has_others = tests.any(|(test, is_pooled)| {
            !is_pooled && test.only_for.is_none_or(|family| family == self.family)
        });
        self.is_complete() && (self.record.suites.len() > 1 || has_others)
    }

    /// How all suites together fare against some of the mutants.
    pub fn tally(&self, mutants: impl IntoIterator<Item = usize>) -> Tally {
        let mut tally = Tally { share: Share { killed: 0, of: 0 }, survivors: 0, unreached: 0 };
        let mutants = mutants.into_iter().map(|it| &self.mutants[it]);
        for mutant in mutants.filter(|it| it.status == Status::Viable) {
            tally.share.of += 1;
            match mutant.reason_to_survive(|test| self.pooled[test]) {
                None => tally.share.killed += 1,
                Some(Reason::NotRun | Reason::HarnessError) => {}
                Some(reason) => {
                    tally.survivors += 1;
                    tally.unreached += usize::from(reason == Reason::NotReached);
                }
            }
        }
        tally
    }

    /// Groups of mutants, the worst first.
    pub fn ranked<Name>(
        &self,
        groups: impl IntoIterator<Item = (Name, Vec<usize>)>,
    ) -> Vec<Group<Name>> {
        let group = |(name, mutants): (Name, Vec<usize>)| Group {
            name,
            tally: self.tally(mutants.iter().copied()),
            mutants,
        };
        let mut groups: Vec<_> = groups.into_iter().map(group).collect();
        groups.sort_by(|one, other| worst_first(one.tally.share, other.tally.share));
        groups
    }

    /// Those that have mutants, the worst first.
    pub fn files(&self) -> Vec<Group<&'a str>> {
        self.ranked(self.record.by_file(self.family))
    }
}

/// A mutant whose fate is unknown counts in the share, but is no survivor.
#[derive(Clone, Copy)]
pub struct Tally {
    pub share: Share,
    pub survivors: usize,
    /// Of the survivors.
    pub unreached: usize,
}

/// The mutants of a file or of a function.
pub struct Group<Name> {
    pub name: Name,
    pub mutants: Vec<usize>,
    pub tally: Tally,
}

/// For each of the record's tests, whether it is one of these.
pub fn members(record: &Record, tests: &[usize]) -> Vec<bool> {
    let mut members = vec![false; record.tests.len()];
    tests.iter().for_each(|&test| members[test] = true);
    members
}
