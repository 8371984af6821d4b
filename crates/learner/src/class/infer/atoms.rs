//! The comparisons that guards are made of. Of those that hold in the same rows, the cheapest stays.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::table::{Context, Rows, Table, without};
use super::vocabulary::{Number, Phrase, UNDEFINED, Vocabulary, WORD};
use crate::class::observe::{PLAIN_TEXTS, bare};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};
use crate::class::write::Names;

/// A number with no more values than so many is compared with each.
const FEW_VALUES: usize = 16;

#[derive(Clone)]
pub struct Atom {
    pub term: Term,
    pub cost: u32,
    pub holds: Rows,
    /// Where it is an error, so that an earlier atom has to keep those rows from it.
    pub undefined: Rows,
}

struct Pool<'a> {
    table: &'a Table<'a>,
    all: Rows,
    atoms: IndexMap<(Rows, Rows), (Term, u32), FxBuildHasher>,
}

/// The cheapest first.
pub fn atoms(context: Context<'_>, table: &Table<'_>, vocabulary: &Vocabulary) -> Vec<Atom> {
    let mut pool = Pool { table, all: table.those(|_| true), atoms: IndexMap::default() };
    vocabulary.phrases.iter().for_each(|it| pool.add_tests_of(it, vocabulary));
    let names = Names::of(context, Some(table.input));
    let Vocabulary { numbers, sums, .. } = vocabulary;
    let spelt =
        Vec::from_iter(numbers.iter().chain(sums).map(|it| (it, bare(&names.plain(&it.term)))));
    let written = IndexSet::<_>::from_iter(context.source.pairs.keys().map(|it| (&*it.0, &*it.1)));
    for (place, (one, one_code)) in spelt.iter().enumerate() {
        for (two, two_code) in spelt[..numbers.len().min(place)]
            .iter()
            .filter(|it| !(one.is_constant && it.0.is_constant))
        {
            let [is_written, is_turned] = [(&**one_code, &**two_code), (&**two_code, &**one_code)]
                .map(|it| written.contains(&it));
            let cost = one.cost + two.cost + if is_written || is_turned { 0 } else { WORD };
            let turns = one.is_constant
                || !two.is_constant && !is_written && (is_turned || place < numbers.len());
            let [left, right] = if turns { [two, one] } else { [one, two] };
            pool.add_comparisons(
                left,
                right,
                if is_written || is_turned { cost.min(2 * WORD + cost / 8) } else { cost },
            );
        }
    }
    for number in numbers.iter().filter(|it| !it.is_constant) {
        let values =
            IndexSet::<_>::from_iter(number.column.iter().copied().filter(|&it| it != UNDEFINED));
        for &value in values.iter().filter(|_| values.len() <= FEW_VALUES) {
            let literal = Number {
                term: Term::int(value),
                cost: 0,
                column: vec![value; table.rows.len()],
                is_constant: true,
            };
            pool.add_comparisons(number, &literal, number.cost + 5 * WORD / 2);
        }
    }
    let atoms = pool.atoms.into_iter().map(|((holds, undefined), (term, cost))| Atom {
        term,
        cost,
        holds,
        undefined,
    });
    let mut atoms = Vec::from_iter(atoms);
    atoms.sort_by_key(|it| it.cost);
    atoms
}

impl Pool<'_> {
    /// With its negation.
    fn add(&mut self, term: &dyn Fn() -> Term, [yes, no]: [u32; 2], holds: Rows, undefined: &Rows) {
        let fails = without(&without(&self.all, &holds), undefined);
        for (rows, cost, is_negated) in [(holds, yes, false), (fails, no, true)] {
            let key = (rows, undefined.clone());
            if !key.0.is_clear()
                && key.0 != self.all
                && self.atoms.get(&key).is_none_or(|it| cost < it.1)
            {
                self.atoms.insert(key, (if is_negated { term().negated() } else { term() }, cost));
            }
        }
    }

    fn add_term(&mut self, term: &Term, cost: u32) {
        let values = Vec::from_iter(self.table.rows.iter().map(|it| it.value_of(term)));
        let holds = self.table.those_at(|it| values[it] == Some(Val::Bool(true)));
        self.add(
            &|| term.clone(),
            [cost, cost + 1],
            holds,
            &self.table.those_at(|it| values[it].is_none()),
        );
    }

    fn add_comparisons(&mut self, left: &Number, right: &Number, cost: u32) {
        let blocks = |test: fn(i64, i64) -> bool| {
            let bits = usize::BITS as usize;
            let blocks = left.column.chunks(bits).zip(right.column.chunks(bits));
            let block = |(one, two): (&[i64], &[i64])| {
                (0..one.len()).fold(0, |all, at| all | usize::from(test(one[at], two[at])) << at)
            };
            Rows::with_capacity_and_blocks(left.column.len(), blocks.map(block))
        };
        let undefined = blocks(|one, two| one == UNDEFINED || two == UNDEFINED);
        let [less, equal] = [blocks(|one, two| one < two), blocks(|one, two| one == two)]
            .map(|it| without(&it, &undefined));
        // Where both would do, `n == 0` and `n > 0` read best.
        for (op, holds, costs) in
            [(Op::Le, &less | &equal, [1, 1]), (Op::Lt, less, [1, 1]), (Op::Eq, equal, [0, 2])]
        {
            self.add(
                &|| op.of([&left.term, &right.term]),
                costs.map(|it| it + cost),
                holds,
                &undefined,
            );
        }
    }

    fn add_tests_of(
        &mut self,
        Phrase { term, cost, kind, member, times }: &Phrase,
        vocabulary: &Vocabulary,
    ) {
        let values =
            IndexSet::<_>::from_iter(self.table.rows.iter().filter_map(|it| it.value_of(term)));
        let members = values.iter().flat_map(Val::members).filter(|it| matches!(it, Val::Text(_)));
        let texts = IndexSet::<_>::from_iter(members.cloned());
        if *kind == Kind::Bool && !values.contains(&Val::Missing) {
            return self.add_term(term, *cost);
        }
        for value in values
            .into_iter()
            .filter(|it| matches!(it, Val::Missing | Val::Text(_) | Val::Bool(_)))
            .take(FEW_VALUES)
        {
            let is_made_up = matches!(&value, Val::Text(text) if PLAIN_TEXTS.contains(&&**text));
            self.add_term(
                &Op::Eq.of([term, &Term::Value(value)]),
                cost + WORD + 2 * WORD * u32::from(is_made_up),
            );
        }
        for &time in times.iter().filter(|_| *kind == Kind::Int) {
            self.add_term(&Op::Gt.of([term, &Term::int(time)]), cost + WORD);
        }
        for text in texts.into_iter().take(FEW_VALUES) {
            self.add_term(&Op::In.of([&Term::Value(text), term]), cost + 2 * WORD);
        }
        for item in vocabulary.short(*member) {
            self.add_term(&Op::In.of([&item.term, term]), cost + item.cost);
        }
        for other in vocabulary
            .short(Some(*kind))
            .filter(|it| *kind != Kind::Int && it.member == *member && it.term > *term)
        {
            self.add_term(&Op::Eq.of([term, &other.term]), cost + other.cost + WORD);
        }
    }
}
