//! Where two versions' runs of one script first part.

use sneakpath_connect::calls::{Blame, Call, Datum, Script};
use sneakpath_emit::pinned::Checked;
use sneakpath_mutate::Seen;

use crate::difference::{Strictness, afterwards, are_alike};
use crate::wording::datum_in_words;

/// If the other version takes more ticks, one that passed the limit may merely be slower.
const FEW_TICKS: u64 = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    /// One has hung or died.
    Loss,
    Result,
    /// One throws, or they throw different classes.
    Ending,
    Message,
    Argument(usize),
}

pub(super) struct Parting {
    pub step: usize,
    pub way: Way,
    /// What each version does there.
    pub words: [String; 2],
    /// The same, without what varies with the arguments.
    pub gist: [String; 2],
    /// Whether one has taken an argument for one of the wrong type.
    pub may_be_a_misfit: bool,
}

impl Way {
    pub fn checked(self) -> Checked {
        match self {
            Self::Loss | Self::Ending => Checked::Ending,
            Self::Result => Checked::Result,
            Self::Message => Checked::Message,
            Self::Argument(place) => Checked::Argument(place),
        }
    }
}

/// `is_compared` is false for what a callable does only by chance.
pub(super) fn parting(
    script: &Script,
    seen @ [old, new]: &[Seen; 2],
    strictness: Strictness,
    is_compared: impl Fn(usize, Way) -> bool,
) -> Option<Parting> {
    if old.loss.is_some() || new.loss.is_some() {
        return loss(script, seen);
    }
    for (step, (one, two)) in old.run.results.iter().zip(&new.run.results).enumerate() {
        let Some(call) = script[step].call() else { continue };
        let blames = [one, two].map(|it| it.raised().map(|it| it.blame));
        let has = |blame| blames.contains(&Some(blame));
        let may_be_a_misfit = has(Blame::Misfit);
        let is_refused_by_both = !blames.contains(&None) && !has(Blame::Deliberate);
        if has(Blame::Endless) && old.trace.ticks.min(new.trace.ticks) > FEW_TICKS
            || may_be_a_misfit && (is_refused_by_both || strictness == Strictness::TwoLanguages)
        {
            return None;
        }
        let of_result = way_of([one, two], strictness).map(|way| (way, [one, two]));
        for (way, both) in of_result.into_iter().chain(of_arguments(call, step, seen, strictness)) {
            if is_compared(call.callable, way) {
                let words = both.map(|it| match way {
                    Way::Argument(at) => {
                        format!("leaves argument {} as {}", at + 1, datum_in_words(it))
                    }
                    _ => datum_in_words(it),
                });
                return Some(Parting { step, way, words, gist: both.map(gist), may_be_a_misfit });
            }
            // From here on they may rightly differ.
            if way == Way::Ending {
                return None;
            }
        }
    }
    None
}

fn way_of([one, two]: [&Datum; 2], strictness: Strictness) -> Option<Way> {
    match (one.raised(), two.raised()) {
        (None, None) => (!are_alike(one, two, strictness)).then_some(Way::Result),
        (Some(_), Some(_)) if strictness == Strictness::TwoLanguages => None,
        (Some(one), Some(two)) if one.class == two.class => {
            (one.message != two.message && one.blame == Blame::Deliberate).then_some(Way::Message)
        }
        _ => Some(Way::Ending),
    }
}

fn of_arguments<'a>(
    call: &'a Call,
    step: usize,
    seen: &'a [Seen; 2],
    strictness: Strictness,
) -> impl Iterator<Item = (Way, [&'a Datum; 2])> {
    let given = call.arguments.iter().enumerate();
    given.filter(move |_| strictness == Strictness::OneLanguage).filter_map(
        move |(place, given)| {
            let both = seen.each_ref().map(|it| afterwards(&it.run, step, place).unwrap_or(given));
            (!are_alike(both[0], both[1], strictness)).then_some((Way::Argument(place), both))
        },
    )
}

/// Which step it was is not known, so it counts for the last.
fn loss(script: &Script, [old, new]: &[Seen; 2]) -> Option<Parting> {
    let step = script.iter().rposition(|it| it.call().is_some())?;
    let said = |seen: &Seen| match &seen.loss {
        Some(loss) => loss.to_string().lines().next().map(str::to_owned),
        None => seen.run.results.get(step).map(datum_in_words),
    };
    let (words, gist) = ([said(old)?, said(new)?], Default::default());
    let parting = Parting { step, way: Way::Loss, words, gist, may_be_a_misfit: false };
    (old.loss.is_some() != new.loss.is_some()).then_some(parting)
}

fn gist(value: &Datum) -> String {
    match value.bare() {
        Datum::Null => "null".to_owned(),
        Datum::Bool(truth) => truth.to_string(),
        Datum::Member(_, name) => name.clone(),
        Datum::Raised(raised) => raised.class.clone(),
        Datum::Text(word)
            if word.len() > 3 && word.chars().all(|it| it.is_alphabetic() || it == '_') =>
        {
            word.clone()
        }
        _ => String::new(),
    }
}
