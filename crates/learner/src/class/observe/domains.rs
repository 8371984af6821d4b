//! Chooses the values that each parameter gets. They are a guess, which the model's head says.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::calls::{Blame, Call, Catalogue, Datum, Script, Sort, Step};
use sneakpath_explorer::Sample;

use super::subject::Parameter;
use super::{Domain, Recorder, Source};
use crate::class::Result;
use crate::class::value::Val;

/// No object holds it by chance.
const MARK: i64 = 41;
/// They mean nothing to the code.
pub const PLAIN_TEXTS: [&str; 3] = ["a", "b", "c"];
const MAX_CANDIDATES: usize = 40;
const MAX_TEXTS: usize = 12;
/// Each argument is tried after so many different pasts.
const PASTS: usize = 12;

pub struct Domains<'a> {
    pub catalogue: &'a Catalogue,
    pub source: &'a Source,
    pub samples: &'a [Sample],
    /// The largest number that a collection is given.
    pub top: i64,
}

impl Domains<'_> {
    /// `None` if a model has no values for it.
    pub fn parameter(
        &self,
        recorder: &mut Recorder<'_, '_>,
        callable: usize,
        place: usize,
    ) -> Result<Option<Parameter>> {
        let (input, pasts) =
            (&self.catalogue.callables[callable].inputs[place], self.pasts(callable));
        let used = self.calls(callable).map(|it| &it.1.arguments[place]);
        let mut tried = |value: Datum| behaviours(recorder, &pasts, place, &value);
        let Some(sort) = plainest(&input.sort).or_else(|| commonest(&input.sort, used)) else {
            return Ok(None);
        };
        let (domain, is_stored) = match sort {
            Sort::Bool => (Domain::Among(vec![Datum::Bool(false), Datum::Bool(true)]), false),
            Sort::Among(values) => (Domain::Among(values), false),
            Sort::Text | Sort::Letter => {
                return Ok(self.texts(&mut tried)?.map(|(domain, is_stored)| Parameter {
                    name: input.name.clone(),
                    place,
                    domain,
                    is_stored,
                }));
            }
            Sort::List(_) | Sort::Set(_) => {
                (Domain::Items { most: self.top, is_set: matches!(sort, Sort::Set(_)) }, false)
            }
            _ => {
                let are_real = sort == Sort::Real;
                let mark = if are_real { (MARK as f64).into() } else { Datum::Int(MARK) };
                let is_stored = tried(mark.clone())?.iter().flatten().any(|it| holds(it, &mark));
                let (least, most) = if is_stored { (0, self.top) } else { self.range(&input.name) };
                let (low, high) =
                    if let Sort::Int(low, high) = sort { (low, high) } else { (least, most) };
                (
                    Domain::Numbers {
                        least: least.clamp(low, high),
                        most: most.clamp(low, high),
                        are_real,
                    },
                    is_stored,
                )
            }
        };
        Ok(Some(Parameter { name: input.name.clone(), place, domain, is_stored }))
    }

    /// It goes past each number that the parameter may be compared with.
    fn range(&self, name: &str) -> (i64, i64) {
        let own = self.source.partners(name);
        let names = self.catalogue.callables.iter().flat_map(|it| &it.inputs).map(|it| &*it.name);
        let taken = IndexSet::<_>::from_iter(
            IndexSet::<_>::from_iter(names)
                .into_iter()
                .flat_map(|it| self.source.partners(it))
                .map(|it| it.0),
        );
        let free = self.source.numbers.iter().filter(|&it| !taken.contains(it) && *it < 10_000);
        let largest = own
            .iter()
            .map(|it| &it.0)
            .chain(free)
            .copied()
            .max()
            .unwrap_or_default()
            .clamp(1, 1 << 40);
        let least =
            own.iter().filter(|it| it.1 && it.0 <= 0).map(|it| it.0).min().map_or(0, |it| it - 1);
        (least, 10_i64.pow((largest + 1).ilog10() + 1) - 1)
    }

    /// One plain text, or three if they are stored, and one for each other way that the code takes.
    fn texts(
        &self,
        tried: &mut impl FnMut(Datum) -> Result<Vec<Vec<Datum>>>,
    ) -> Result<Option<(Domain, bool)>> {
        let plain = PLAIN_TEXTS.map(|it| Datum::Text(it.to_owned()));
        let candidates =
            self.source.texts.iter().take(MAX_CANDIDATES).map(|it| Datum::Text(it.clone()));
        let mut ways = IndexMap::new();
        for text in [plain[0].clone()].into_iter().chain(candidates) {
            let mut seen = tried(text.clone())?;
            let mut change = |each: &dyn Fn(&mut Datum)| {
                seen.iter_mut().flatten().for_each(|it| it.visit_mut(&mut |it| each(it)));
                seen.clone()
            };
            let own = change(&|it| {
                if let Datum::Raised(raised) = it {
                    raised.message.clear()
                }
            });
            let as_if_plain = change(&|it| {
                if *it == text {
                    *it = plain[0].clone()
                }
            });
            let is_misfit = |it: &Datum| it.raised().is_some_and(|it| it.blame == Blame::Misfit);
            if !own.iter().flatten().any(is_misfit) && !ways.contains_key(&as_if_plain) {
                ways.entry(own).or_insert(text);
            }
        }
        let is_stored =
            ways.first().is_some_and(|it| it.0.iter().flatten().any(|it| holds(it, &plain[0])));
        let more = if is_stored { &plain[1..] } else { &[] };
        let texts = IndexSet::<_>::from_iter(
            more.iter().cloned().chain(ways.into_values().take(MAX_TEXTS)),
        );
        let mut texts = Vec::from_iter(texts);
        texts.sort();
        Ok((!texts.is_empty()).then_some((Domain::Among(texts), is_stored)))
    }

    /// Those that gave a result or a deliberate exception, each with the script up to it.
    fn calls(&self, callable: usize) -> impl Iterator<Item = (&[Step], &Call, &Datum)> {
        self.samples.iter().filter(|it| it.is_trusted).flat_map(
            move |Sample { script, run, .. }| {
                run.results.iter().enumerate().filter_map(move |(at, result)| {
                    let call = script[at].call().filter(|it| it.callable == callable)?;
                    result
                        .raised()
                        .is_none_or(|it| it.blame == Blame::Deliberate)
                        .then(|| (&script[..=at], call, result))
                })
            },
        )
    }

    /// Scripts that end in a call of it, which has given different things.
    fn pasts(&self, callable: usize) -> Vec<Script> {
        let mut by_result = IndexMap::<_, Vec<_>>::new();
        for (script, _, result) in self.calls(callable).take(2000) {
            let gist = result
                .raised()
                .map_or_else(|| Val::of(result), |it| Some(Val::Text(it.class.as_str().into())));
            by_result.entry(gist).or_default().push(script);
        }
        let in_turn = (0..PASTS).flat_map(|turn| {
            by_result.values().filter_map(move |it| it.get(turn * it.len().div_ceil(PASTS)))
        });
        in_turn.take(PASTS).map(|it| it.to_vec()).collect()
    }
}

/// For each past, what the call gives with this argument, and what its object then holds.
fn behaviours(
    recorder: &mut Recorder<'_, '_>,
    pasts: &[Script],
    place: usize,
    value: &Datum,
) -> Result<Vec<Vec<Datum>>> {
    let script = |past: &Script| {
        let mut script = past.clone();
        let Some(Step::Call(call)) = script.last_mut() else { return script };
        call.arguments[place] = value.clone();
        let object = call.receiver.unwrap_or(past.len() - 1);
        script.push(Step::Inspect(object));
        script
    };
    let runs = recorder.run(&Vec::from_iter(pasts.iter().map(script)))?;
    Ok(runs
        .into_iter()
        .zip(pasts)
        .map(|(run, past)| run.results.into_iter().skip(past.len() - 1).collect())
        .collect())
}

/// Whether the value is within a collection.
fn holds(fields: &Datum, value: &Datum) -> bool {
    let is_it = |it: &Datum| Val::of(it).is_some_and(|it| Some(it) == Val::of(value));
    fields.any(&|it| matches!(it, Datum::List(_) | Datum::Set(_) | Datum::Map(_)) && it.any(&is_it))
}

/// Of a declared sort, the part that a model has a type for.
fn plainest(sort: &Sort) -> Option<Sort> {
    match sort {
        Sort::Bool | Sort::Int(..) | Sort::Real | Sort::Text | Sort::Letter => Some(sort.clone()),
        Sort::List(item) | Sort::Set(item) if matches!(plainest(item), Some(Sort::Int(..))) => {
            Some(sort.clone())
        }
        Sort::Among(values) => {
            // A driver cannot pass a class or a sentinel by its name.
            let is_named = |it: &&Datum| match it.bare() {
                Datum::Member(holder, _) => !holder.is_empty(),
                other => matches!(other, Datum::Text(_)),
            };
            let named = values.iter().filter(is_named);
            let named = Vec::from_iter(named.take(MAX_TEXTS).cloned());
            (!named.is_empty()).then_some(Sort::Among(named))
        }
        Sort::OneOf(sorts) => sorts.iter().filter_map(plainest).min_by_key(|it| match it {
            Sort::Int(..) => 0,
            Sort::Among(_) => 1,
            Sort::List(_) | Sort::Set(_) => 3,
            _ => 2,
        }),
        _ => None,
    }
}

/// Where none is declared, what the explorer has found the code to take.
fn commonest<'a>(sort: &Sort, used: impl Iterator<Item = &'a Datum>) -> Option<Sort> {
    let is_open = |it: &Sort| *it == Sort::Any;
    if !is_open(sort) && !matches!(sort, Sort::OneOf(sorts) if sorts.iter().any(is_open)) {
        return None;
    }
    let mut counts = IndexMap::<_, usize>::new();
    for value in used.filter(|it| **it != Datum::Omitted()) {
        let sort = match value {
            Datum::Int(_) | Datum::Real(_) => Some(Sort::Int(i64::MIN, i64::MAX)),
            Datum::Bool(_) => Some(Sort::Bool),
            Datum::Text(_) => Some(Sort::Text),
            Datum::List(items) if items.iter().all(|it| matches!(it, Datum::Int(_))) => {
                Some(Sort::List(Sort::Any.into()))
            }
            _ => None,
        };
        *counts.entry(sort).or_default() += 1;
    }
    counts.into_iter().max_by_key(|it| it.1)?.0
}
