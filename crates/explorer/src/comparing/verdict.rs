//! Where two versions' runs of one script first part.

use sneakpath_connect::calls::{Blame, Datum, Script};
use sneakpath_emit::pinned::Checked;
use sneakpath_mutate::Seen;

use crate::difference::{Strictness, afterwards, are_alike};
use crate::wording::datum_in_words;

pub(super) struct Parting {
    pub step: usize,
    pub what: Checked,
    /// The same for partings of one kind, such as all in which only the new version throws.
    pub way: u8,
    /// What each version does there.
    pub words: [String; 2],
    /// Whether one has hung or died.
    pub is_loss: bool,
    /// Whether one has taken an argument for one of the wrong type.
    pub may_be_a_misfit: bool,
}

pub(super) fn parting(
    script: &Script,
    [old, new]: &[Seen; 2],
    strictness: Strictness,
    is_compared: impl Fn(usize) -> bool,
) -> Option<Parting> {
    let plain = |step, what, way, words| Parting {
        step,
        what,
        way,
        words,
        is_loss: false,
        may_be_a_misfit: false,
    };
    if old.loss.is_some() || new.loss.is_some() {
        let step = script.iter().rposition(|it| it.call().is_some())?;
        let result = |seen: &Seen| seen.run.results.get(step).map(datum_in_words);
        let words = |it: &Seen| {
            it.loss
                .as_ref()
                .and_then(|it| Some(it.to_string().lines().next()?.to_owned()))
                .or(result(it))
        };
        let parting = plain(step, Checked::Ending, 0, [words(old)?, words(new)?]);
        return (old.loss.is_some() != new.loss.is_some())
            .then_some(Parting { is_loss: true, ..parting });
    }
    let is_loose = strictness == Strictness::TwoLanguages;
    for (step, (one, two)) in old.run.results.iter().zip(&new.run.results).enumerate() {
        let Some(call) = script[step].call() else { continue };
        let words = || [one, two].map(datum_in_words);
        let blames = [one, two].map(|it| it.raised().map(|it| it.blame));
        let may_be_a_misfit = blames.contains(&Some(Blame::Misfit));
        let ending =
            |way| Some(Parting { may_be_a_misfit, ..plain(step, Checked::Ending, way, words()) });
        // One that only takes more statements would end too.
        let is_merely_slow =
            blames.contains(&Some(Blame::Endless)) && old.trace.ticks.min(new.trace.ticks) > 2_000;
        match (one.raised(), two.raised()) {
            _ if is_merely_slow || may_be_a_misfit && is_loose => return None,
            (None, None) if are_alike(one, two, strictness) || !is_compared(call.callable) => {}
            (None, None) => return Some(plain(step, Checked::Result, 1, words())),
            (Some(_), Some(_)) if may_be_a_misfit && !blames.contains(&Some(Blame::Deliberate)) => {
                return None;
            }
            (Some(_), Some(_)) if is_loose => {}
            _ if !is_compared(call.callable)
                && one.raised().map(|it| &it.class) != two.raised().map(|it| &it.class) =>
            {
                return None;
            }
            (None, Some(_)) => return ending(2),
            (Some(_), None) => return ending(3),
            (Some(one), Some(two)) if one.class != two.class => return ending(4),
            (Some(one), Some(two)) => {
                if one.message != two.message
                    && one.blame == Blame::Deliberate
                    && is_compared(call.callable)
                {
                    return Some(plain(step, Checked::Message, 5, words()));
                }
            }
        }
        for (place, given) in
            call.arguments.iter().enumerate().filter(|_| !is_loose && is_compared(call.callable))
        {
            let both = [old, new].map(|it| afterwards(&it.run, step, place).unwrap_or(given));
            if !are_alike(both[0], both[1], strictness) {
                let words = both.map(|it: &Datum| {
                    format!("leaves argument {} as {}", place + 1, datum_in_words(it))
                });
                return Some(plain(step, Checked::Argument(place), 6, words));
            }
        }
    }
    None
}
