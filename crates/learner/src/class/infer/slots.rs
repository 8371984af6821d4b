//! Finds a few terms that, between them, give a slot's value in every row.

use std::rc::Rc;

use indexmap::IndexSet;

use super::atoms::Atom;
use super::edits::{Priced, edits};
use super::table::{Rows, Table, without};
use super::vocabulary::{UNDEFINED, Vocabulary, WORD, combined};
use crate::class::observe::{Outcome, Row};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};

const MAX_TERMS: usize = 6;
/// A term is tried on all the rows only if it is right in one of so many.
const SAMPLES: usize = 6;
/// The share of its worth that a term keeps for each unit of its cost.
const THRIFT: f64 = 0.988;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Result,
    /// An output, and the place of one of its arguments.
    Output(Rc<str>, usize),
    Next(usize),
}

#[derive(Clone)]
pub struct Fit {
    pub term: Term,
    pub cost: u32,
    /// Those where it is right, or where the slot has no value.
    pub rows: Rows,
}

impl Slot {
    pub fn value_in<'a>(&self, row: &'a Row) -> Option<&'a Val> {
        match (self, &row.outcome) {
            (Self::Next(variable), _) => row.after[*variable].as_ref(),
            (Self::Result, Outcome::Returns(value)) => Some(value),
            (Self::Output(name, place), Outcome::Emits(outputs)) => {
                outputs.iter().find(|it| it.0 == *name)?.1.get(*place)
            }
            _ => None,
        }
    }
}

pub struct Fitter<'a> {
    pub table: &'a Table<'a>,
    pub vocabulary: &'a Vocabulary,
    pub atoms: &'a [Atom],
}

impl Fitter<'_> {
    /// A variable that stays as it is comes first, and costs nothing.
    pub fn fits(&self, slot: &Slot) -> Option<Vec<Fit>> {
        let wanted = Vec::from_iter(self.table.rows.iter().map(|it| slot.value_in(it)));
        let (mut open, mut fits) = (self.table.those_at(|it| wanted[it].is_some()), Vec::new());
        if let Slot::Next(variable) = *slot {
            fits.push(self.fit((Term::Variable(variable), 0), &wanted));
            open.difference_with(&fits[0].rows);
        }
        let candidates =
            if open.is_clear() { Vec::new() } else { self.candidates(slot, &wanted, &open) };
        while !open.is_clear() {
            let best = self.best(&candidates, &wanted, &open).filter(|_| fits.len() < MAX_TERMS)?;
            open.difference_with(&best.rows);
            fits.push(best);
        }
        Some(fits)
    }

    fn fit(&self, (term, cost): Priced, wanted: &[Option<&Val>]) -> Fit {
        let rows = self.table.those_at(|at| {
            wanted[at].is_none_or(|it| self.table.rows[at].value_of(&term).as_ref() == Some(it))
        });
        Fit { term, cost, rows }
    }

    /// All but arithmetic.
    fn candidates(&self, slot: &Slot, wanted: &[Option<&Val>], open: &Rows) -> Vec<Priced> {
        let (vocabulary, values) = (self.vocabulary, || wanted.iter().flatten().copied());
        let kind = Kind::of_all(values());
        let same_kind =
            vocabulary.phrases.iter().filter(|it| Some(it.kind) == kind && it.times.is_empty());
        let mut all = Vec::from_iter(same_kind.map(|it| (it.term.clone(), it.cost)));
        let sized = |it: &Val| {
            (Term::Value(it.clone()), WORD + 4 + 2 * WORD * it.size().unwrap_or_default() as u32)
        };
        all.extend(
            IndexSet::<_>::from_iter(open.ones().filter_map(|it| wanted[it]))
                .into_iter()
                .take(40)
                .map(sized),
        );
        let collections = vocabulary.phrases.iter().filter(|it| it.kind.is_collection());
        if kind == Some(Kind::Bool) && !matches!(slot, Slot::Next(_)) {
            let [yes, no] = [true, false]
                .map(|truth| self.table.those_at(|it| wanted[it] == Some(&Val::Bool(truth))));
            let exact = self.atoms.iter().find(|it| {
                yes.is_subset(&it.holds)
                    && no.is_disjoint(&it.holds)
                    && no.is_disjoint(&it.undefined)
            });
            all.extend(exact.map(|it| (it.term.clone(), it.cost)));
        } else if kind.is_some_and(Kind::is_collection) {
            let held = values().filter_map(Val::entries).flatten().map(|it| it.1.clone());
            let held = Vec::from_iter(IndexSet::<_>::from_iter(held));
            for whole in collections {
                let is_own = if let Slot::Next(own) = slot {
                    whole.term == Term::Variable(*own)
                } else {
                    Some(whole.kind) == kind
                };
                let convert = if kind == Some(Kind::List) { Op::ToList } else { Op::ToSet };
                all.extend(if is_own {
                    edits(whole, vocabulary, &held)
                } else {
                    vec![(convert.of([&whole.term]), whole.cost + WORD)]
                });
            }
            all.extend(self.tuple(wanted));
        }
        all
    }

    /// For a result such as a key with its value.
    fn tuple(&self, wanted: &[Option<&Val>]) -> Option<Priced> {
        let sizes =
            IndexSet::<_>::from_iter(wanted.iter().flatten().map(|it| it.items().map(<[_]>::len)));
        let size = sizes.first()?.filter(|it| sizes.len() == 1 && (1..=4).contains(it))?;
        let part = |place: usize| {
            let wanted = Vec::from_iter(
                wanted.iter().map(|it| it.and_then(Val::items).map(|it| &it[place])),
            );
            let fits = self
                .vocabulary
                .phrases
                .iter()
                .map(|it| self.fit((it.term.clone(), it.cost), &wanted));
            fits.filter(|it| it.rows.is_full()).min_by_key(|it| it.cost)
        };
        let parts = (0..size).map(part).collect::<Option<Vec<_>>>()?;
        Some((
            Term::Call(Op::ListOf, parts.iter().map(|it| it.term.clone()).collect()),
            parts.iter().map(|it| it.cost).sum(),
        ))
    }

    fn best(&self, candidates: &[Priced], wanted: &[Option<&Val>], open: &Rows) -> Option<Fit> {
        let (rows, count) = (&self.table.rows, open.count_ones(..));
        let samples = Vec::from_iter(open.ones().step_by(count.div_ceil(SAMPLES)));
        let worth = |right: usize, cost: u32| {
            right as f64 * THRIFT.powi(cost as i32) * if right == count { 1.3 } else { 1.0 }
        };
        let is_right = |term: &Term, at: usize| rows[at].value_of(term).as_ref() == wanted[at];
        let mut best: Option<(f64, Priced)> = None;
        for (term, cost) in candidates {
            let is_hopeful = best.as_ref().is_none_or(|it| worth(count, *cost) > it.0);
            if is_hopeful && samples.iter().any(|&at| is_right(term, at)) {
                let own = worth(open.ones().filter(|&at| is_right(term, at)).count(), *cost);
                best = best.filter(|it| it.0 >= own).or(Some((own, (term.clone(), *cost))));
            }
        }
        let numbers = Vec::from_iter(open.ones().filter_map(|at| Some((at, wanted[at]?.int()?))));
        let mut offer = |cost: u32, value: &dyn Fn(usize) -> i64, term: &dyn Fn() -> Term| {
            // Most numbers are right once by chance.
            let hits = || {
                numbers
                    .iter()
                    .step_by(numbers.len().div_ceil(2 * SAMPLES))
                    .filter(|it| value(it.0) == it.1)
                    .count()
            };
            if best.as_ref().is_none_or(|it| worth(count, cost) > it.0)
                && (cost < 4 * WORD || hits() >= SAMPLES.min(numbers.len()))
            {
                let own = worth(
                    numbers.iter().filter(|it| value(it.0) == it.1 && it.1 != UNDEFINED).count(),
                    cost,
                );
                if own > best.as_ref().map_or(0.0, |it| it.0) {
                    best = Some((own, (term(), cost)));
                }
            }
        };
        let Vocabulary { numbers: small, sums, .. } = self.vocabulary;
        for left in small.iter().chain(sums).filter(|_| !numbers.is_empty()) {
            offer(left.cost, &|at| left.column[at], &|| left.term.clone());
        }
        for left in small.iter().chain(sums).filter(|it| !numbers.is_empty() && !it.is_constant) {
            for right in small.iter().filter(|it| it.cost < 3 * WORD) {
                for op in [Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max, Op::Rem, Op::Div] {
                    let cost = left.cost
                        + right.cost
                        + if matches!(op, Op::Add | Op::Sub | Op::Mul) { WORD } else { 2 * WORD };
                    offer(cost, &|at| combined(op, left.column[at], right.column[at]), &|| {
                        op.of([&left.term, &right.term])
                    });
                }
            }
        }
        Some(self.fit(best?.1, wanted)).filter(|it| without(open, &it.rows) != *open)
    }
}
