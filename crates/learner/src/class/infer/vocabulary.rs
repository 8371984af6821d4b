//! The small terms that one input's guards and actions are made of.

use super::table::{CAPACITY, Context, Table};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};

pub const WORD: u32 = 10;
/// Stands in a column where a term has no number.
pub const UNDEFINED: i64 = i64::MIN;
const MAX_LITERALS: usize = 10;

#[derive(Clone)]
pub struct Phrase {
    pub term: Term,
    pub cost: u32,
    pub kind: Kind,
    /// Of the items or the keys of a collection.
    pub member: Option<Kind>,
    /// Of a timer, or a map of them: the values at which something happens.
    pub times: Vec<i64>,
}

/// A term with its value in each row.
pub struct Number {
    pub term: Term,
    pub cost: u32,
    pub column: Vec<i64>,
    pub is_constant: bool,
}

pub struct Vocabulary {
    /// Arguments, variables, and the parts and sizes of collections.
    pub phrases: Vec<Phrase>,
    /// Those of them that are numbers, and the constants.
    pub numbers: Vec<Number>,
    /// The sums and differences of two of those.
    pub sums: Vec<Number>,
}

impl Phrase {
    fn plain(term: Term, cost: u32, kind: Kind) -> Self {
        Self { term, cost, kind, member: None, times: Vec::new() }
    }
}

impl Number {
    pub fn with(&self, op: Op, other: &Self) -> Self {
        let value = |(&left, &right): (&i64, &i64)| combined(op, left, right);
        Self {
            term: op.of([&self.term, &other.term]),
            cost: self.cost + other.cost + WORD,
            column: self.column.iter().zip(&other.column).map(value).collect(),
            is_constant: self.is_constant && other.is_constant,
        }
    }
}

#[inline]
pub fn combined(op: Op, left: i64, right: i64) -> i64 {
    if left == UNDEFINED || right == UNDEFINED {
        UNDEFINED
    } else {
        op.on_numbers(left, right).unwrap_or(UNDEFINED)
    }
}

impl Vocabulary {
    pub fn of(context: Context<'_>, table: &Table<'_>, is_allowed: impl Fn(usize) -> bool) -> Self {
        let mut phrases = names(context, table, is_allowed);
        phrases.extend(parts(&phrases, table, false));
        phrases.extend(parts(&phrases, table, true));
        let number = |term: Term, cost, is_constant| {
            let column = table
                .rows
                .iter()
                .map(|it| it.value_of(&term).and_then(|it| it.int()).unwrap_or(UNDEFINED));
            Number { column: column.collect(), term, cost, is_constant }
        };
        let own = phrases.iter().filter(|it| it.kind == Kind::Int && it.times.is_empty());
        let own = own.map(|it| number(it.term.clone(), it.cost, false));
        let numbers = Vec::from_iter(
            own.chain(constants(context).map(|(term, cost)| number(term, cost, true))),
        );
        let mut sums = Vec::new();
        let short = || numbers.iter().filter(|it| it.cost <= 4 * WORD && it.term != Term::int(0));
        for (place, left) in short().enumerate() {
            for (other, right) in short().enumerate().filter(|it| it.0 != place) {
                let is_step = right.term == Term::int(1) && matches!(left.term, Term::Constant(..));
                if !left.is_constant || !right.is_constant || is_step {
                    let mut difference = left.with(Op::Sub, right);
                    // `1 - n` fits by chance more often than not.
                    difference.cost += if left.term == Term::int(1) { 4 * WORD } else { 0 };
                    sums.push(difference);
                    sums.extend((place < other || is_step).then(|| left.with(Op::Add, right)));
                }
            }
        }
        Self { phrases, numbers, sums }
    }

    /// Those that are short, and no timers.
    pub fn short(&self, kind: Option<Kind>) -> impl Iterator<Item = &Phrase> + Clone {
        self.phrases
            .iter()
            .filter(move |it| Some(it.kind) == kind && it.cost <= 4 * WORD && it.times.is_empty())
    }
}

fn constants(Context { source, evidence, .. }: Context<'_>) -> impl Iterator<Item = (Term, u32)> {
    let named = Vec::from_iter(
        source
            .constants
            .iter()
            .chain(evidence.constants.iter().filter(|it| !source.constants.contains_key(it.0))),
    );
    let is_named = |whole: &&i64| named.iter().any(|it| it.1 == *whole);
    let others = Vec::from_iter(
        source.numbers.iter().filter(|it| **it > 1 && !is_named(it)).take(MAX_LITERALS),
    );
    let named = named
        .into_iter()
        .take(MAX_LITERALS)
        .map(|(name, &it)| (Term::Constant(name.as_str().into(), it), WORD - 1));
    let is_bounded_here = evidence.variables.iter().any(|it| it.is_unbounded);
    let bound =
        is_bounded_here.then(|| (Term::Constant("LARGEST_TESTED".into(), CAPACITY as i64), WORD));
    [0, 1]
        .map(|it| (Term::int(it), WORD - 2))
        .into_iter()
        .chain(named)
        .chain(bound)
        .chain(others.into_iter().map(|&it| (Term::int(it), WORD + 1)))
}

fn names(
    Context { evidence, .. }: Context<'_>,
    table: &Table<'_>,
    is_allowed: impl Fn(usize) -> bool,
) -> Vec<Phrase> {
    let arguments = table.input.parameters.iter().enumerate();
    let arguments = arguments.filter_map(|(place, it)| {
        Some(Phrase::plain(Term::Argument(place), WORD, it.domain.kind()?))
    });
    let variables =
        evidence.variables.iter().enumerate().filter(|it| is_allowed(it.0)).map(|(place, it)| {
            let length = it.times.iter().max().copied().unwrap_or_default();
            let times = it.times.iter().map(|it| length - it).collect();
            Phrase { times, ..Phrase::plain(Term::Variable(place), WORD + it.surcharge, it.kind) }
        });
    let with_member = |it: Phrase| {
        let values = Vec::from_iter(
            table
                .rows
                .iter()
                .flat_map(|row| {
                    [&row.before, &row.after].map(|state| it.term.value(state, &row.arguments))
                })
                .flatten(),
        );
        Phrase { member: Kind::of_all(values.iter().flat_map(Val::members)), ..it }
    };
    arguments.chain(variables).map(with_member).collect()
}

/// What a collection gives by itself, or else by a key or an index that is known by now.
fn parts(known: &[Phrase], table: &Table<'_>, takes_keys: bool) -> Vec<Phrase> {
    let mut all = Vec::new();
    for whole in known.iter().filter(|it| it.kind.is_collection()) {
        let mut add = |term: Term, more: u32| {
            let values =
                Vec::from_iter(table.rows.iter().filter_map(|it| it.value_of(&term)).take(20));
            let times = if matches!(term, Term::Call(Op::At, _)) {
                whole.times.clone()
            } else {
                Vec::new()
            };
            all.extend(
                Kind::of_all(&values)
                    .map(|kind| Phrase { times, ..Phrase::plain(term, whole.cost + more, kind) }),
            );
        };
        let own = &whole.term;
        if takes_keys {
            let wanted = if whole.kind == Kind::Map { whole.member } else { Some(Kind::Int) };
            let is_first = |it: &Phrase| matches!(&it.term, Term::Call(Op::At | Op::Last, list) if list[0] != *own);
            let is_key = |it: &&Phrase| {
                !matches!(it.term, Term::Call(..)) || whole.kind == Kind::Map && is_first(it)
            };
            for key in known
                .iter()
                .filter(|it| Some(it.kind) == wanted && it.times.is_empty())
                .filter(is_key)
            {
                add(Op::At.of([own, &key.term]), key.cost);
            }
            for item in known
                .iter()
                .filter(|it| matches!(it.term, Term::Argument(_)) && whole.kind != Kind::Map)
            {
                if Some(item.kind) == whole.member {
                    add(Op::IndexOf.of([own, &item.term]), 3 * WORD);
                } else if item.kind == whole.kind && item.term != *own {
                    add(Op::Len.of([&Op::Add.of([own, &item.term])]), 3 * WORD);
                }
            }
            continue;
        }
        add(Op::Len.of([own]), 0);
        if whole.kind != Kind::Map {
            add(Op::At.of([own, &Term::int(0)]), WORD);
            add(Op::Last.of([own]), WORD + 1);
        }
        if whole.kind == Kind::List && whole.member == Some(Kind::Int) {
            [Op::Sum, Op::Min, Op::Max].into_iter().for_each(|op| add(op.of([own]), 3 * WORD + 1));
        }
    }
    all
}
