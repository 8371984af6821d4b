//! Sorts the members of a class into inputs and observers, by what they were seen to do.

use indexmap::IndexSet;
use sneakpath_connect::calls::{Blame, Catalogue, Datum, Usage};
use sneakpath_connect::letters;

use super::fields::leaves;
use super::rows::outputs_in;
use super::{Domain, Move, Subject, Trace};
use crate::class::LeftOpen;
use crate::class::value::Val;

const MAX_PROBES: usize = 2;

/// What a member was seen to do.
#[derive(Default)]
struct Conduct<'a> {
    changes: bool,
    results: Vec<&'a Datum>,
}

/// Gives each input's new place, if it is still one.
pub fn sort_members(
    subject: &mut Subject,
    catalogue: &Catalogue,
    traces: &[Trace],
) -> Vec<Option<usize>> {
    let mut conducts = Vec::from_iter(subject.inputs.iter().map(|_| Conduct::default()));
    for Trace { moves, moments } in traces {
        for (sent, pair) in moves[1..].iter().zip(moments.windows(2)) {
            let Move::Send(input, _) = sent else { continue };
            conducts[*input].changes |= !pair[1].is_last() && pair[0].fields != pair[1].fields;
            conducts[*input].results.push(&pair[1].result);
        }
    }
    let fields = Vec::from_iter(
        traces.iter().filter_map(|it| it.moments.first()).take(1).flat_map(|it| leaves(&it.fields)),
    );
    let is_blind = fields.is_empty();
    let has_outputs = conducts.iter().any(|it| {
        it.changes && it.results.iter().any(|it| outputs_in(it).is_some_and(|it| !it.is_empty()))
    });
    let has_array = fields.iter().any(|it| matches!(it.1, Datum::List(_)));
    let mut places = Vec::new();
    for (mut input, Conduct { changes, results }) in
        std::mem::take(&mut subject.inputs).into_iter().zip(conducts)
    {
        let callable = &catalogue.callables[input.callable];
        let blames = Vec::from_iter(results.iter().filter_map(|it| Some(it.raised()?.blame)));
        let tells = results.iter().any(|it| Val::of(it).is_some_and(|it| it != Val::Missing));
        let only_reads = !changes && (!is_blind || callable.usage == Usage::Getter);
        let is_field =
            fields.iter().any(|it| it.0.len() == 1 && letters(&it.0[0]) == letters(&callable.name));
        let stays = if input.callable == subject.constructor.callable {
            true
        } else if results.is_empty() {
            subject.left_open.push(LeftOpen {
                name: input.name.clone(),
                why: "no call of it went through".to_owned(),
            });
            false
        } else if input.parameters.is_empty()
            && only_reads
            && blames.is_empty()
            && (tells || callable.usage == Usage::Getter)
        {
            // Where outputs show what it does, its plain fields are its own affair.
            let varies = results.iter().any(|it| *it != results[0]);
            if varies && !(has_outputs && is_field && callable.is_property) {
                input.name = noun(&input.name);
                subject.observers.push(input.clone());
            }
            false
        } else if only_reads && !tells && blames.is_empty() {
            subject.left_open.push(LeftOpen {
                name: input.name.clone(),
                why: "it was never seen to do anything".to_owned(),
            });
            false
        } else if callable.is_property {
            subject.left_open.push(LeftOpen {
                name: input.name.clone(),
                why: "reading it may throw, or change the object".to_owned(),
            });
            false
        } else {
            let is_probe = only_reads
                && tells
                && has_array
                && input.parameters.len() == 1
                && !blames.contains(&Blame::Crash);
            if is_probe
                && subject.probes.len() < MAX_PROBES
                && !matches!(input.parameters[0].domain, Domain::Items { .. })
            {
                subject.probes.push(subject.inputs.len());
            }
            true
        };
        places.push(stays.then_some(subject.inputs.len()));
        subject.inputs.extend(stays.then_some(input));
    }
    let mut names = IndexSet::<_>::from_iter(subject.inputs.iter().map(|it| it.name.clone()));
    subject.observers.retain(|it| names.insert(it.name.clone()));
    places
}

/// A driver finds the observer `size` as `get_size` or `is_size` too.
fn noun(name: &str) -> String {
    ["get_", "is_"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name).to_owned()
}
