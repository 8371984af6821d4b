//! One row for each different step that was seen.

use std::rc::Rc;

use indexmap::IndexSet;
use sneakpath_connect::calls::Datum;
use sneakpath_model::split_arguments;

use super::recorder::Moment;
use super::variables::LARGEST;
use super::{Move, PLAIN_TEXTS, Subject, Trace, Variable};
use crate::class::term::State;
use crate::class::value::Val;

/// With more, an input's texts are data and no outputs.
const MAX_OUTPUTS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Throws(Rc<str>),
    Emits(Vec<(Rc<str>, Vec<Val>)>),
    Returns(Val),
    /// It returns what a model has no type for.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Row {
    pub before: State,
    pub arguments: Vec<Val>,
    pub outcome: Outcome,
    pub after: State,
}

/// `None` unless a driver would read the result as outputs.
pub fn outputs_in(result: &Datum) -> Option<Vec<(Rc<str>, Vec<Val>)>> {
    let output = |it: &Val| {
        let Val::Text(text) = it else { return None };
        let applied = text.strip_suffix(')').and_then(|it| it.split_once('('));
        let number = |it: sneakpath_model::Value| it.to_string().parse().ok().map(Val::Int);
        let numbers = applied.and_then(|(name, rest)| {
            Some((
                name.into(),
                split_arguments(rest).into_iter().map(number).collect::<Option<_>>()?,
            ))
        });
        (!PLAIN_TEXTS.contains(&&**text) && !text.trim().is_empty())
            .then(|| numbers.unwrap_or((text.clone(), Vec::new())))
    };
    match Val::of(result)? {
        Val::Missing => Some(Vec::new()),
        Val::List(items) => items.iter().map(output).collect(),
        other => Some(vec![output(&other)?]),
    }
}

pub fn rows_of(
    subject: &Subject,
    traces: &[Trace],
    states: &[State],
    variables: &[Variable],
) -> Vec<IndexSet<Row>> {
    let steps = || traces.iter().flat_map(|it| it.moves.iter().zip(&it.moments));
    let mut outputs = vec![Some(IndexSet::new()); subject.inputs.len()];
    for (sent, Moment { result, .. }) in steps().filter(|it| it.1.result.raised().is_none()) {
        let Move::Send(input, _) = sent else { continue };
        outputs[*input] =
            outputs[*input].take().zip(outputs_in(result)).and_then(|(mut known, own)| {
                known.extend(own.into_iter().map(|it| it.0));
                (known.len() <= MAX_OUTPUTS).then_some(known)
            });
    }
    let outcome = |result: &Datum, has_outputs: bool| match result.raised() {
        Some(raised) => Outcome::Throws(raised.class.as_str().into()),
        None if has_outputs => Outcome::Emits(outputs_in(result).unwrap_or_default()),
        None => Val::of(result).map_or(Outcome::Unknown, Outcome::Returns),
    };
    let is_whole = |state: &State| {
        variables
            .iter()
            .zip(state.iter())
            .all(|(own, it)| !own.is_unbounded || it.as_ref().and_then(Val::size) < Some(LARGEST))
    };
    let nothing = State::from(vec![None; variables.len()]);
    let mut rows = vec![IndexSet::new(); subject.inputs.len() + subject.observers.len()];
    for (at, (sent, moment)) in steps().enumerate().filter(|it| is_whole(&states[it.0])) {
        let mut add = |table: usize, before: &State, arguments: &[Val], outcome| {
            let after = if moment.is_last() { before } else { &states[at] }.clone();
            rows[table].insert(Row {
                before: before.clone(),
                arguments: arguments.to_vec(),
                outcome,
                after,
            });
        };
        match sent {
            Move::Make(values) if subject.is_made_by_an_input() => {
                add(0, &nothing, values, Outcome::Emits(Vec::new()))
            }
            Move::Send(input, values) if is_whole(&states[at - 1]) => add(
                *input,
                &states[at - 1],
                values,
                outcome(&moment.result, outputs[*input].is_some()),
            ),
            _ => {}
        }
        for (table, result) in (subject.inputs.len()..).zip(&moment.observed) {
            add(table, &states[at], &[], outcome(result, false));
        }
    }
    rows
}
