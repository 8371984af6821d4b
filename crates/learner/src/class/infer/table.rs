//! The rows of one input or observer that are learned from.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::class::observe::{Evidence, Input, Outcome, Row, Source, Subject};
use crate::class::term::Term;
use crate::class::value::Val;

/// The others are only checked against what is learned.
const MAX_ROWS: usize = 640;
/// What a model gives a collection that has no bound.
pub const CAPACITY: usize = 8;

pub type Rows = FixedBitSet;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub subject: &'a Subject,
    pub source: &'a Source,
    pub evidence: &'a Evidence,
    /// By the table, the places of the rows that have refuted a chart.
    pub pinned: &'a [Vec<usize>],
}

pub struct Table<'a> {
    pub input: &'a Input,
    pub rows: Vec<&'a Row>,
}

impl<'a> Table<'a> {
    /// It takes as many rows of each sort, so that the rare ones are all there.
    pub fn of(Context { subject, evidence, pinned, .. }: Context<'a>, number: usize) -> Self {
        let (all, mut sorts) = (&evidence.rows[number], IndexMap::<_, Vec<_>>::new());
        for row in all {
            sorts.entry(sort_of(row)).or_default().push(row);
        }
        sorts.values_mut().for_each(|it| {
            it.sort_by_cached_key(|row| FxBuildHasher.hash_one(row).rotate_left(20))
        });
        let in_turn = (0..MAX_ROWS)
            .flat_map(|turn| sorts.values().filter_map(move |it| it.get(turn).copied()));
        let pinned = pinned[number].iter().filter_map(|&it| all.get_index(it));
        let input = subject
            .inputs
            .get(number)
            .unwrap_or_else(|| &subject.observers[number - subject.inputs.len()]);
        Self { input, rows: pinned.chain(in_turn.take(MAX_ROWS)).collect() }
    }

    pub fn those(&self, is_one: impl Fn(&Row) -> bool) -> Rows {
        self.those_at(|it| is_one(self.rows[it]))
    }

    pub fn those_at(&self, is_one: impl Fn(usize) -> bool) -> Rows {
        let mut rows = Rows::with_capacity(self.rows.len());
        (0..self.rows.len()).filter(|&it| is_one(it)).for_each(|it| rows.insert(it));
        rows
    }
}

impl Row {
    pub fn value_of(&self, term: &Term) -> Option<Val> {
        term.value(&self.before, &self.arguments)
    }
}

/// The same for rows that most likely take the same way through the code.
fn sort_of(row: &Row) -> u64 {
    let gist = |it: &Val| match it {
        Val::Int(whole) => Val::Int(whole.signum()),
        _ => it.size().map_or_else(|| it.clone(), |it| Val::Int(it.min(1) as i64)),
    };
    let outcome = match &row.outcome {
        Outcome::Returns(value) => Outcome::Returns(gist(value)),
        Outcome::Emits(outputs) => {
            Outcome::Emits(outputs.iter().map(|it| (it.0.clone(), Vec::new())).collect())
        }
        other => other.clone(),
    };
    let variables = row.before.iter().zip(row.after.iter()).map(|(old, new)| {
        let sizes = [old, new].map(|it| it.as_ref().and_then(Val::size));
        ([old, new].map(|it| it.as_ref().map(gist)), old == new, sizes[0].cmp(&sizes[1]))
    });
    FxBuildHasher.hash_one((outcome, Vec::from_iter(variables)))
}

pub fn without(rows: &Rows, gone: &Rows) -> Rows {
    let mut rest = rows.clone();
    rest.difference_with(gone);
    rest
}
