//! Finds what differs from run to run, or comes from the environment. No model may hold that.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::calls::Datum;
use sneakpath_explorer::is_local;

use super::fields::{Path, leaves};
use super::recorder::Moment;
use super::{Move, Recorder, Sequence, Subject};
use crate::class::{LeftOpen, Result};

const SEQUENCES: usize = 120;

#[derive(Clone, Default)]
pub struct Unsteady {
    fields: IndexSet<Path>,
    /// By their results.
    inputs: IndexSet<usize>,
}

impl Unsteady {
    /// Such observers are taken from the subject.
    pub fn find(
        recorder: &mut Recorder<'_, '_>,
        subject: &mut Subject,
        sequences: &[Sequence],
    ) -> Result<Self> {
        let some = Vec::from_iter(sequences.iter().take(SEQUENCES).cloned());
        let first = recorder.record(subject, some.clone())?;
        recorder.lab.restart();
        let second = recorder.record(subject, some)?;
        let (mut own, mut observers) = (Self::default(), IndexSet::new());
        let differs =
            |one: &Datum, two: Option<&Datum>| Some(one) != two || is_local(recorder.lab, one);
        for (one, two) in first.iter().zip(&second) {
            let moments = one.moves.iter().zip(one.moments.iter().zip(&two.moments));
            for (sent, (one, two)) in moments.take_while(|it| {
                it.1.0.result.raised().is_some() == it.1.1.result.raised().is_some()
            }) {
                let others = IndexMap::<_, _>::from_iter(leaves(&two.fields));
                own.fields.extend(
                    leaves(&one.fields)
                        .into_iter()
                        .filter(|it| differs(&it.1, others.get(&it.0)))
                        .map(|it| it.0),
                );
                observers.extend(
                    (0..one.observed.len())
                        .filter(|&it| differs(&one.observed[it], two.observed.get(it))),
                );
                if let Move::Send(input, _) = sent
                    && one.result.raised().is_none()
                    && differs(&one.result, Some(&two.result))
                {
                    own.inputs.insert(*input);
                }
            }
        }
        observers.sort();
        for observer in observers.into_iter().rev() {
            let why = "its value differs from run to run, or comes from the environment".to_owned();
            subject.left_open.push(LeftOpen { name: subject.observers.remove(observer).name, why });
        }
        Ok(own)
    }

    pub fn remove_from(&self, sent: &Move, moment: &mut Moment) {
        self.fields.iter().for_each(|path| remove(&mut moment.fields, path));
        if matches!(sent, Move::Send(input, _) if self.inputs.contains(input))
            && moment.result.raised().is_none()
        {
            moment.result = Datum::Object(Box::default());
        }
    }
}

/// The path may lead through the records of a collection.
fn remove(value: &mut Datum, path: &[String]) {
    let Some((name, rest)) = path.split_first() else { return *value = Datum::Null };
    let name = name.trim_start_matches("sorted ");
    match value {
        Datum::Record(fields) => {
            fields.iter_mut().filter(|it| it.0 == name).for_each(|it| remove(&mut it.1, rest))
        }
        Datum::Map(entries) => entries.iter_mut().for_each(|it| remove(&mut it.1, path)),
        Datum::List(items) | Datum::Tuple(items)
            if items.iter().all(|it| it.parts().is_empty()) =>
        {
            let place = name.parse::<usize>().ok().and_then(|it| it.checked_sub(1));
            place.and_then(|it| items.get_mut(it)).into_iter().for_each(|it| remove(it, rest));
        }
        whole => whole.parts_mut().into_iter().for_each(|it| remove(it, path)),
    }
}
