//! The terms that a collection may become: one or two of the usual changes to it.

use super::vocabulary::{Phrase, Vocabulary, WORD};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};

pub type Priced = (Term, u32);

fn joined<const N: usize>(op: Op, operands: [&Priced; N]) -> Priced {
    (op.of(operands.map(|it| &it.0)), WORD / 2 + operands.iter().map(|it| it.1).sum::<u32>())
}

fn priced(phrase: &Phrase) -> Priced {
    (phrase.term.clone(), phrase.cost)
}

/// `values` are those that a map was seen to hold.
pub fn edits(whole: &Phrase, vocabulary: &Vocabulary, values: &[Val]) -> Vec<Priced> {
    let own = priced(whole);
    let items = Vec::from_iter(vocabulary.short(whole.member).map(priced));
    let others = vocabulary
        .short(Some(whole.kind))
        .filter(|it| it.member == whole.member && it.term != whole.term);
    let with_others =
        others.flat_map(|it| [Op::Add, Op::Sub].map(|op| joined(op, [&own, &priced(it)])));
    let wrap = if whole.kind == Kind::List { Op::ListOf } else { Op::SetOf };
    let singles = Vec::from_iter(items.iter().map(|it| (wrap.of([&it.0]), it.1)));
    let mut shorter = vec![own.clone()];
    shorter.extend(singles.iter().map(|it| joined(Op::Sub, [&own, it])));
    let mut all = Vec::new();
    match whole.kind {
        Kind::Map => {
            for key in &items {
                let values = entry_values(whole, key, vocabulary, values);
                all.extend(shorter.iter().flat_map(|base| {
                    values.iter().map(move |it| joined(Op::Put, [base, key, it]))
                }));
            }
        }
        Kind::List => {
            shorter.extend([Op::Tail, Op::Front].map(|op| joined(op, [&own])));
            for index in &indexes(vocabulary) {
                shorter.push(joined(Op::Without, [&own, index]));
                all.extend(items.iter().flat_map(|it| {
                    [Op::Updated, Op::Inserted].map(|op| joined(op, [&own, index, it]))
                }));
            }
            all.extend(shorter.iter().flat_map(|base| {
                singles
                    .iter()
                    .flat_map(move |it| [joined(Op::Add, [base, it]), joined(Op::Add, [it, base])])
            }));
        }
        _ => all.extend(
            shorter
                .iter()
                .flat_map(|base| singles.iter().map(move |it| joined(Op::Add, [base, it]))),
        ),
    }
    if whole.kind != Kind::Map {
        all.extend(with_others.chain(singles));
    }
    [shorter, all].concat()
}

/// Names, and where an argument is in a list or belongs in a sorted one.
fn indexes(vocabulary: &Vocabulary) -> Vec<Priced> {
    let names = vocabulary.short(Some(Kind::Int)).filter(|it| !matches!(it.term, Term::Call(..)));
    let mut all = Vec::from_iter(names.map(priced));
    for list in vocabulary.short(Some(Kind::List)) {
        for item in
            vocabulary.short(list.member).filter(|it| it.term.has_arguments() && it.cost == WORD)
        {
            all.push(joined(Op::IndexOf, [&priced(list), &priced(item)]));
            all.extend(
                (item.kind == Kind::Int).then(|| joined(Op::Rank, [&priced(list), &priced(item)])),
            );
        }
    }
    all
}

fn entry_values(map: &Phrase, key: &Priced, vocabulary: &Vocabulary, seen: &[Val]) -> Vec<Priced> {
    let literals = seen.iter().take(6).map(|it| (Term::Value(it.clone()), WORD + 4));
    if !map.times.is_empty() {
        return seen.iter().max().map(|it| (Term::Value(it.clone()), WORD)).into_iter().collect();
    }
    let kind = Kind::of_all(seen);
    let mut all = Vec::from_iter(vocabulary.short(kind).map(priced).chain(literals));
    if kind == Some(Kind::Int) {
        let (old, one) = ((Op::At.of([&map.term, &key.0]), WORD), (Term::int(1), WORD));
        let steps = Vec::from_iter(all.iter().filter(|it| it.1 < 2 * WORD).cloned().chain([one]));
        all.extend(steps.iter().flat_map(|it| [Op::Add, Op::Sub].map(|op| joined(op, [&old, it]))));
    }
    all
}
