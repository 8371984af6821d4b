//! Turns the calls of the user's own tests into scripts, and their arguments into known values.

use indexmap::IndexSet;
use rand::seq::IndexedRandom;
use serde_json::Value as Json;
use sneakpath_connect::calls::{Call, Callable, Datum, Sort};
use sneakpath_connect::letters;

use super::draft::Draft;
use super::{Search, Trial};
use crate::values::fits;

const MAX_SCRIPTS: usize = 1500;
const MAX_CALLS_OF_A_TEST: usize = 40;

/// A callable, and those of its arguments that were plain data.
type Recorded = (usize, Vec<Option<Datum>>);

pub(super) fn trials(search: &mut Search, tests: &[Vec<Json>]) -> Vec<Trial> {
    let mut sequences = IndexSet::<Vec<Recorded>>::new();
    for test in tests {
        let mut on_objects = Vec::<Recorded>::new();
        for call in test.iter().filter_map(|it| it.as_array()?.split_first()).take(5000) {
            let Some(recorded) = read(search, call, on_objects.last().map(|it| it.0)) else {
                continue;
            };
            let habit = &mut search.habits.of[recorded.0];
            let inputs =
                habit.inputs.iter_mut().zip(&search.catalogue.callables[recorded.0].inputs);
            for ((input, declared), value) in inputs.zip(&recorded.1) {
                value.iter().for_each(|it| input.add(it));
                value
                    .iter()
                    .filter(|_| declared.sort == Sort::Any)
                    .for_each(|it| input.guesses.note_used(it));
            }
            if !search.catalogue.callables[recorded.0].needs_object() {
                sequences.insert(vec![recorded.clone()]);
            }
            if !search.catalogue.callables[recorded.0].owner.is_empty() {
                on_objects.push(recorded);
            }
        }
        on_objects.truncate(MAX_CALLS_OF_A_TEST);
        sequences.insert(on_objects);
    }
    let sequences = Vec::from_iter(sequences);
    let chosen = Vec::from_iter(sequences.sample(&mut search.random, MAX_SCRIPTS));
    chosen.into_iter().filter_map(|it| trial(search, it)).collect()
}

/// A runtime tells only a function's name, so the class is that of the call before where it can be.
fn read(
    search: &mut Search,
    (name, given): (&Json, &[Json]),
    before: Option<usize>,
) -> Option<Recorded> {
    let (callables, name) = (&search.catalogue.callables, name.as_str()?);
    let arguments = |callable: &Callable| {
        let value =
            |(place, input): (usize, &sneakpath_connect::calls::Input)| match given.get(place) {
                None => input.is_optional.then_some(Datum::Omitted()),
                Some(json) => datum(json, &input.sort).filter(|it| fits(&input.sort, it)),
            };
        Vec::from_iter(callable.inputs.iter().enumerate().map(value))
    };
    let namesakes = callables.iter().enumerate().filter(|(_, it)| it.name == name && !it.is_helper);
    let rated = Vec::from_iter(namesakes.map(|(place, callable)| {
        let own = arguments(callable);
        let is_of_the_same = before.is_some_and(|it| callables[it].owner == callable.owner);
        ((own.len() == given.len(), own.iter().flatten().count(), is_of_the_same), (place, own))
    }));
    let best = rated.iter().map(|it| it.0).max()?;
    let equals = Vec::from_iter(rated.into_iter().filter(|it| it.0 == best));
    equals.choose(&mut search.random).map(|it| it.1.clone())
}

/// Null also stands for what a runtime cannot record.
fn datum(json: &Json, sort: &Sort) -> Option<Datum> {
    let all = |items: &[Json], sort| items.iter().map(|it| datum(it, sort)).collect::<Option<_>>();
    Some(match (json, sort) {
        (Json::Null | Json::Object(_), _) => return None,
        (_, Sort::OneOf(sorts)) => {
            sorts.iter().find_map(|own| datum(json, own).filter(|it| fits(own, it)))?
        }
        (Json::String(text), Sort::Among(values)) => {
            let is_it = |it: &&Datum| matches!(it, Datum::Member(_, own) | Datum::Text(own) if letters(own) == letters(text));
            values.iter().find(is_it)?.clone()
        }
        (Json::Bool(truth), _) => Datum::Bool(*truth),
        (Json::Number(number), _) => match number.as_i64().filter(|_| *sort != Sort::Real) {
            Some(whole) => Datum::Int(whole),
            None => number.as_f64()?.into(),
        },
        (Json::String(text), _) => Datum::Text(Some(text).filter(|it| it.len() <= 200)?.clone()),
        (Json::Array(items), Sort::Set(item)) => Datum::Set(all(items, item)?),
        (Json::Array(items), Sort::List(item)) => Datum::List(all(items, item)?),
        (Json::Array(items), _) => Datum::List(all(items, &Sort::Any)?),
    })
}

fn trial(search: &mut Search, calls: &[Recorded]) -> Option<Trial> {
    let mut draft = Draft::new(search, &[]);
    let Draft { random, steps } = &mut draft;
    for (callable, given) in calls {
        let own = &steps.catalogue.callables[*callable];
        let latest = steps.objects.iter().rfind(|it| it.1 == own.owner).map(|it| it.0);
        let receiver = match own.needs_object() {
            true => Some(
                latest.or_else(|| steps.object(std::slice::from_ref(&own.owner), 1.0, random))?,
            ),
            false => None,
        };
        let argument = |(place, value): (usize, &Option<Datum>)| match value {
            None if own.inputs[place].is_optional => Some(Datum::Omitted()),
            None => steps.argument(*callable, place, random),
            Some(value) => Some(value.clone()),
        };
        let arguments = given.iter().enumerate().map(argument).collect::<Option<_>>()?;
        steps.push(Call { callable: *callable, receiver, arguments });
    }
    draft.finish()
}
