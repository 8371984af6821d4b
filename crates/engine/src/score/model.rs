//! Scores suites against a model's mutants.

use sneakpath_model::{Patch, Stimulus};

use super::arithmetic::{Fate, Overlap, Scores, Share};
use super::matrix::KillMatrix;
use super::mutation;
use super::mutation::Mutant;
use super::replay::Recording;
use super::transfer_count::{Table, TransferCount};
use crate::explore::monitor::{Monitor, Rival};
use crate::explore::space::{FastSet, Node, StateSpace, Walker};
use crate::explore::witness;
use crate::explore::witness::SearchResult;
use crate::operator::Operator;
use crate::progress::Progress;
use crate::settings::Settings;
use crate::suite::Test;

/// The full kill matrix of some suites on a model's mutants, over a pool that also holds a shortest killing test for
/// each mutant. Without those, one long test would make all killed mutants look alike to MS*.
pub struct Scoring {
    pub mutants: Vec<Mutant>,
    /// How many mutants there are in all. `mutants` is a seeded sample if that is past the budget.
    pub population: usize,
    pub fates: Vec<Fate>,
    /// The matrix's columns.
    pub pool: Vec<Vec<Stimulus>>,
    pub scores: Scores,
    /// The counts over all transfer mutants, where `mutants` has only a sample of them.
    pub transfer_count: Option<TransferCount>,
}

impl Scoring {
    /// The model must allow every step of every test.
    pub fn new(
        space: &StateSpace<'_>,
        suites: &[&[Test]],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Self {
        Self::of_mutants(space, suites, mutation::mutants(space, settings), None, progress)
    }

    /// As [`Self::new`], but past the budget the transfer mutants of a plain Mealy machine are all
    /// counted. Few of them are listed then, and the other operators have the budget to themselves.
    pub fn counting_transfers(
        space: &StateSpace<'_>,
        suites: &[&[Test]],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Self {
        let (model, budget) = (space.model(), space.budget());
        let draw = |operators: &[_], limit| mutation::draw(space, operators, limit, settings.seed);
        let (transfer, others): (Vec<_>, Vec<_>) =
            settings.operators.iter().partition(|&&operator| operator == Operator::Transfer);
        let is_wanted = !transfer.is_empty() && draw(&settings.operators, 0).1 > budget.mutants();
        let Some(table) = is_wanted.then(|| Table::of(model)).flatten() else {
            return Self::new(space, suites, settings, progress);
        };
        let transfer_count = TransferCount::take(&table, space, suites, progress);
        let (mut mutants, transfers) = draw(&transfer, budget.listed_transfers());
        let (more, rest) = draw(&others, budget.mutants());
        mutants.extend(more);
        let drawn = (mutants, transfers + rest);
        Self {
            transfer_count: Some(transfer_count),
            ..Self::of_mutants(space, suites, drawn, Some(&table), progress)
        }
    }

    fn of_mutants(
        space: &StateSpace<'_>,
        suites: &[&[Test]],
        (mutants, population): (Vec<Mutant>, usize),
        table: Option<&Table>,
        progress: &dyn Progress,
    ) -> Self {
        let monitor =
            |mutant: &Mutant| Monitor::Kill(Rival::new(space.model(), mutant.patch.clone()));
        let monitors: Vec<_> = mutants.iter().map(monitor).collect();
        let outcomes = witness::search_all(space, &monitors, progress);

        let mut pool = FastSet::default();
        let suites = suites
            .iter()
            .map(|tests| tests.iter().map(|test| pool.insert_full(test.steps.clone()).0).collect())
            .collect();
        let witnesses: FastSet<_> = outcomes.iter().filter_map(SearchResult::witness).collect();
        pool.extend(witnesses.iter().map(|witness| witness.stimuli(space)));

        let mut walker = Walker::new(space);
        let paths: Vec<_> = pool.iter().map(|steps| walker.follow(Node::START, steps)).collect();
        progress.begin("scoring", Some(monitors.len() as u64));
        let rows = Recording::new(&walker, &paths, &monitors).rows(&walker, progress);
        let matrix = KillMatrix::new(rows, pool.len());

        let is_harmless = |mutant: usize| match (table, &mutants[mutant].patch) {
            (Some(table), &Patch::Target { transition, target }) => {
                table.is_harmless(transition, target.index())
            }
            _ => false,
        };
        let fates = outcomes.iter().enumerate().map(|(mutant, outcome)| match outcome {
            _ if matrix.killers(mutant).next().is_some() => Fate::Killable,
            SearchResult::Impossible => Fate::Equivalent,
            SearchResult::Unspecified => Fate::Unspecified,
            _ if is_harmless(mutant) => Fate::Equivalent,
            _ => Fate::Unknown,
        });
        let fates: Vec<_> = fates.collect();
        let counts = fates.iter().map(|fate| fate.counts()).collect();
        let scores = Scores::new(matrix, suites, counts);
        Self {
            mutants,
            population,
            fates,
            pool: pool.into_iter().collect(),
            scores,
            transfer_count: None,
        }
    }

    /// How many mutants are scored, of one operator or of all.
    pub fn total(&self, operator: Option<Operator>) -> usize {
        let listed = (0..self.mutants.len()).filter(|&mutant| self.stands_alone(mutant, operator));
        listed.count() + self.counted(operator).map_or(0, |all| all.total)
    }

    /// Of the scored mutants.
    pub fn count(&self, fate: Fate) -> usize {
        self.count_among(fate, None)
    }

    /// The same, of one operator or of all.
    pub fn count_among(&self, fate: Fate, operator: Option<Operator>) -> usize {
        let has_fate =
            |&mutant: &usize| self.fates[mutant] == fate && self.stands_alone(mutant, operator);
        let listed = (0..self.mutants.len()).filter(has_fate);
        listed.count() + self.counted(operator).map_or(0, |all| all.with_fate(fate))
    }

    /// MS over the scored mutants, of one operator or of all.
    pub fn whole_score(&self, suite: usize, operator: Option<Operator>) -> Share {
        let listed = self.score_where(suite, |mutant| self.stands_alone(mutant, operator));
        self.counted(operator).map_or(listed, |all| listed + all.score(suite))
    }

    pub fn whole_overlap(&self, suites: [usize; 2], operator: Option<Operator>) -> Overlap {
        let listed = self.overlap(suites, |mutant| self.stands_alone(mutant, operator));
        let counted = self.counted(operator).map(|it| it.overlap(suites)).unwrap_or_default();
        Overlap {
            both: listed.both + counted.both,
            only: [0, 1].map(|side| listed.only[side] + counted.only[side]),
            neither: listed.neither + counted.neither,
        }
    }

    /// Whether this listed mutant is also in [`Self::transfer_count`].
    pub fn is_counted(&self, mutant: usize) -> bool {
        self.counted(Some(self.mutants[mutant].operator)).is_some()
    }

    fn stands_alone(&self, mutant: usize, operator: Option<Operator>) -> bool {
        operator.is_none_or(|it| it == self.mutants[mutant].operator) && !self.is_counted(mutant)
    }

    fn counted(&self, operator: Option<Operator>) -> Option<&TransferCount> {
        self.transfer_count.as_ref().filter(|_| operator.is_none_or(|it| it == Operator::Transfer))
    }

    /// MS over the chosen ones of the listed mutants.
    pub fn score(&self, suite: usize, chosen: impl Fn(&Mutant) -> bool) -> Share {
        self.score_where(suite, |mutant| chosen(&self.mutants[mutant]))
    }

    /// The shortest known test that kills a mutant.
    pub fn killing_test(&self, mutant: usize) -> Option<&[Stimulus]> {
        let (test, step) = self.matrix.killers(mutant).min_by_key(|&(_, step)| step)?;
        Some(&self.pool[test][..=step])
    }
}

impl std::ops::Deref for Scoring {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}
