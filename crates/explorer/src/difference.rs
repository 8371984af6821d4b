//! What an assertion could tell of two runs of one script.

use sneakpath_connect::calls::{Blame, Datum, Run, Step};
use sneakpath_connect::letters;
use sneakpath_emit::pinned::{Check, Checked};
use sneakpath_mutate::Seen;

/// Reals that differ by less of their size are equal. Written tests allow a tenth of it.
const TOLERANCE: f64 = 1e-8;

/// How many steps went as a test may expect: with a result, or a deliberate exception.
pub fn sound_steps(run: &Run) -> usize {
    let is_unsound = |it: &Datum| it.raised().is_some_and(|it| it.blame != Blame::Deliberate);
    run.results.iter().position(is_unsound).unwrap_or(run.results.len())
}

/// The checks of `usual` that `other` would fail, in order.
pub fn failed_checks(script: &[Step], usual: &Run, other: &Seen) -> Vec<Check> {
    let (sound, mut failed) = (sound_steps(usual), Vec::new());
    let mut calls = (0..sound).filter(|&step| script[step].call().is_some());
    if other.loss.is_some() {
        // Which step it was is not known, so all of them have to be sound.
        let last = calls.next_back().filter(|_| sound == script.len());
        return Vec::from_iter(last.map(|step| Check { step, what: Checked::Ending }));
    }
    for step in calls {
        let mut fail = |what| failed.push(Check { step, what });
        let (expected, Some(got)) = (&usual.results[step], other.run.results.get(step)) else {
            fail(Checked::Ending);
            break;
        };
        match (expected.raised(), got.raised()) {
            (None, None) if tells_apart(expected, got) => fail(Checked::Result),
            (None, None) => {}
            (Some(one), Some(two)) if one.class == two.class => {
                (one.message != two.message).then(|| fail(Checked::Message));
            }
            _ => {
                fail(Checked::Ending);
                break;
            }
        }
        let arguments = script[step].call().map_or(&[][..], |it| &it.arguments);
        for (place, given) in arguments.iter().enumerate() {
            let [one, two] = [usual, &other.run].map(|run| afterwards(run, step, place));
            if one != two && tells_apart(one.unwrap_or(given), two.unwrap_or(given)) {
                fail(Checked::Argument(place));
            }
        }
    }
    failed
}

/// An argument that the step has changed.
pub fn afterwards(run: &Run, step: usize, place: usize) -> Option<&Datum> {
    run.changes.iter().find(|it| (it.0, it.1) == (step, place)).map(|it| &it.2)
}

/// Whether an assertion of the one can be written, and fails on the other.
fn tells_apart(expected: &Datum, got: &Datum) -> bool {
    match (expected.bare(), got.bare()) {
        _ if expected == got => false,
        (Datum::Void(), _) => false,
        (Datum::Object(one), Datum::Object(two)) => match one.same_as {
            Some(_) => one.same_as != two.same_as,
            None => (&one.class, &one.text) != (&two.class, &two.text),
        },
        (Datum::Object(_), _) => true,
        (Datum::Int(whole), Datum::Bool(truth)) => *whole != i64::from(*truth),
        _ => is_plain(expected) && !are_alike(expected, got, Strictness::OneLanguage),
    }
}

pub fn is_plain(value: &Datum) -> bool {
    !matches!(value, Datum::Object(_) | Datum::Earlier(_) | Datum::Callback(_))
        && value.parts().into_iter().all(is_plain)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    OneLanguage,
    /// Each language has its own way to say the same: an enum for a text, or 1 for true.
    TwoLanguages,
}

/// Whether [`are_alike`] sees all of it.
pub fn is_whole(value: &Datum, strictness: Strictness) -> bool {
    match value {
        Datum::Object(object) => {
            strictness == Strictness::OneLanguage
                && (object.text.is_some() || object.digest.is_some())
        }
        _ => value.parts().into_iter().all(|it| is_whole(it, strictness)),
    }
}

pub fn are_alike(one: &Datum, two: &Datum, strictness: Strictness) -> bool {
    use Datum::{Bool, Int, List, Map, Member, Null, Object, Real, Record, Set, Text, Tuple, Void};
    let alike = |one: &Datum, two: &Datum| are_alike(one, two, strictness);
    let in_order = |one: &[Datum], two: &[Datum]| {
        one.len() == two.len() && one.iter().zip(two).all(|(one, two)| alike(one, two))
    };
    let in_any_order = |one: &[Datum], two: &[Datum]| {
        one.len() == two.len()
            && one.iter().all(|one| two.iter().any(|two| alike(one, two)))
            && two.iter().all(|two| one.iter().any(|one| alike(one, two)))
    };
    let is_loose = strictness == Strictness::TwoLanguages;
    match (one.bare(), two.bare()) {
        (one, two) if one == two => true,
        (Real(one), Real(two)) => are_near(one.get(), two.get()),
        (Real(real), Int(whole)) | (Int(whole), Real(real)) => are_near(real.get(), *whole as f64),
        (List(one), List(two)) | (Tuple(one), Tuple(two)) => in_order(one, two),
        (Set(one), Set(two)) => in_any_order(one, two),
        (one @ (Map(_) | Record(_)), two @ (Map(_) | Record(_))) => {
            in_any_order(&entries(one), &entries(two))
        }
        // Two versions may have named their classes otherwise. Their getters tell the rest.
        (Object(one), Object(two)) => {
            is_loose
                || (&one.text, &one.digest, one.same_as) == (&two.text, &two.digest, two.same_as)
        }
        (Member(_, one), Member(_, two)) if !is_loose => one == two,
        (Void() | Null, Void() | Null) => true,
        _ if !is_loose => false,
        (List(one) | Tuple(one), List(two) | Tuple(two)) => in_order(one, two),
        (Set(one), List(two)) | (List(one), Set(two)) => in_any_order(one, two),
        (Bool(truth), Int(whole)) | (Int(whole), Bool(truth)) => *truth == (*whole != 0),
        (Member(_, one), Member(_, two) | Text(two)) | (Text(two), Member(_, one)) => {
            let (one, two) = (letters(one), letters(two));
            // C's members start with the name of their enum.
            one.ends_with(&two) && !two.is_empty() || two.ends_with(&one) && !one.is_empty()
        }
        (Text(text), Null) | (Null, Text(text)) => text.is_empty(),
        // A caller that cannot read a type gives no more than its name.
        (Object(object), other) | (other, Object(object)) if *other != Null => {
            object.text.is_none() && object.digest.is_none() || *other == Void()
        }
        // One says that all went well, and the other says nothing.
        (Void(), _) | (_, Void()) => true,
        _ => false,
    }
}

fn are_near(one: f64, two: f64) -> bool {
    let gap = (one - two).abs();
    one == two || gap.is_finite() && gap <= TOLERANCE * one.abs().max(two.abs()).max(1e-3)
}

fn entries(map: &Datum) -> Vec<Datum> {
    let pair = |key: Datum, value: &Datum| Datum::Tuple(vec![key, value.clone()]);
    match map {
        Datum::Map(entries) => entries.iter().map(|(key, it)| pair(key.clone(), it)).collect(),
        Datum::Record(fields) => {
            fields.iter().map(|(name, it)| pair(Datum::Text(name.clone()), it)).collect()
        }
        _ => Vec::new(),
    }
}
