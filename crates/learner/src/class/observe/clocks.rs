//! Finds the fields that hold a time, and how long after each was set the object acts otherwise.
//!
//! Such a field becomes a timer that starts whenever the field changes. So its unit does not matter,
//! nor whether it holds a start or a deadline.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::calls::Datum;

use super::fields::{Path, leaves};
use super::{Move, Recorder, Sequence, Subject, Trace};
use crate::class::Result;

const SHIFT: u64 = 1_000_003;
const LONGEST_TIME: u64 = 40 * 86_400_000;
const SEQUENCES: usize = 60;
/// For each field, the moments at which it was set that are looked into.
const STARTS: usize = 6;

#[derive(Default)]
pub struct Clocks {
    /// For each such field, the times in milliseconds after which something differs.
    pub fields: IndexMap<Path, IndexSet<u64>>,
    /// Whether time alone changes a field, as where the code sets a timer.
    pub runs_by_itself: bool,
}

impl Clocks {
    pub fn find(
        recorder: &mut Recorder<'_, '_>,
        subject: &Subject,
        sequences: &[Sequence],
    ) -> Result<Self> {
        let mut clocks = Self::default();
        if !sequences.iter().flatten().any(|it| matches!(it, Move::Wait(_))) {
            return Ok(clocks);
        }
        let first = sequences.iter().take(SEQUENCES);
        let shifted = first.clone().map(|it| [&it[..1], &[Move::Wait(SHIFT)], &it[1..]].concat());
        let usual = recorder.record(subject, first.cloned().collect())?;
        let shifted = recorder.record(subject, shifted.collect())?;
        for (usual, shifted) in usual.iter().zip(&shifted) {
            let mut waits = usual.moves[1..]
                .iter()
                .zip(usual.moments.windows(2))
                .filter(|it| matches!(it.0, Move::Wait(_)));
            clocks.runs_by_itself |= waits.any(|(_, it)| it[0].fields != it[1].fields);
            let pairs = usual.moments.iter().skip(1).zip(shifted.moments.iter().skip(2));
            for (one, two) in pairs.take_while(|it| it.0.result == it.1.result) {
                let others = IndexMap::<_, _>::from_iter(leaves(&two.fields));
                let moved = leaves(&one.fields).into_iter().filter(|(path, it)| {
                    others
                        .get(path)
                        .is_some_and(|other| other != it && other.parts().len() == it.parts().len())
                });
                clocks.fields.extend(moved.map(|it| (it.0, IndexSet::new())));
            }
        }
        for path in Vec::from_iter(clocks.fields.keys().filter(|_| !clocks.runs_by_itself).cloned())
        {
            for start in starts(&usual, &path) {
                let times = clocks.times_after(recorder, subject, start, sequences)?;
                clocks.fields[&path].extend(times);
            }
        }
        Ok(clocks)
    }

    /// Whether a model can let time pass.
    pub fn has_timers(&self) -> bool {
        self.fields.values().any(|it| !it.is_empty())
    }

    /// By halving, for a call of each input, with the arguments that were used last.
    fn times_after(
        &self,
        recorder: &mut Recorder<'_, '_>,
        subject: &Subject,
        start: &[Move],
        sequences: &[Sequence],
    ) -> Result<Vec<u64>> {
        let mut calls = IndexMap::new();
        for sent in start.iter().rev().chain(sequences.iter().flatten()) {
            let Move::Send(input, values) = sent else { continue };
            let own = match start.last() {
                Some(Move::Send(_, last))
                    if last.len() >= values.len()
                        && subject.inputs[*input].call(true, &last[..values.len()]).is_some() =>
                {
                    &last[..values.len()]
                }
                _ => values,
            };
            calls.entry(*input).or_insert_with(|| Move::Send(*input, own.to_vec()));
        }
        let mut times = Vec::new();
        for call in calls.into_values() {
            let mut after = |time| -> Result<_> {
                let trace = recorder
                    .record(subject, vec![[start, &[Move::Wait(time), call.clone()]].concat()])?;
                let moments = trace.into_iter().flat_map(|it| it.moments).skip(start.len());
                let timeless = |it: &Datum| {
                    Vec::from_iter(
                        leaves(it).into_iter().filter(|it| !self.fields.contains_key(&it.0)),
                    )
                };
                let gist = |it: &Datum| {
                    it.raised().map_or_else(|| it.clone(), |it| Datum::Text(it.class.clone()))
                };
                Ok(Vec::from_iter(
                    moments.map(|it| (gist(&it.result), timeless(&it.fields), it.observed)),
                ))
            };
            let (at_once, (mut low, mut high)) = (after(0)?, (0, LONGEST_TIME));
            if after(high)? == at_once {
                continue;
            }
            while high - low > 1 {
                let middle = low.midpoint(high);
                if after(middle)? == at_once { low = middle } else { high = middle }
            }
            times.push(high);
        }
        Ok(times)
    }
}

/// Sequences with no wait, whose last move sets the field.
fn starts<'a>(traces: &'a [Trace], path: &Path) -> Vec<&'a [Move]> {
    let starts = traces.iter().filter_map(|Trace { moves, moments }| {
        let value = |at: usize| {
            leaves(&moments[at].fields).into_iter().find(|it| it.0 == *path).map(|it| it.1)
        };
        let mut instant = (1..moments.len()).take_while(|&it| !matches!(moves[it], Move::Wait(_)));
        instant
            .find(|&it| value(it).is_some() && value(it) != value(it - 1))
            .map(|it| &moves[..=it])
    });
    IndexSet::<_>::from_iter(starts).into_iter().take(STARTS).collect()
}
