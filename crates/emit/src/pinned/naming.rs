//! Names a test for what it pins down, and its variables for what they hold.

use std::collections::HashSet;

use sneakpath_connect::calls::{Call, Callable, Catalogue, Datum, Sort, Step, Usage};

use super::{Check, Checked, Occasion, Pin};
use crate::identifiers;

/// Of a text that stands in a name.
const MAX_VALUE_WORDS: usize = 3;
const MAX_VALUE_LETTERS: usize = 24;

pub(super) fn has_many_classes(catalogue: &Catalogue, pins: &[Pin]) -> bool {
    let calls = pins.iter().flat_map(|pin| &pin.script).filter_map(Step::call);
    let callables = calls.map(|call| &catalogue.callables[call.callable]);
    let owners = callables.filter(|it| !it.is_helper).map(|it| &it.owner);
    HashSet::<_>::from_iter(owners).iter().filter(|it| catalogue.is_entrance(it)).count() > 1
}

/// As in `pop after push gives 1`, or `pop fails with Empty when size is 0`. More is said only if that tells it from an earlier test.
pub(super) fn words(
    catalogue: &Catalogue,
    pin: &Pin,
    names_class: bool,
    taken: &mut HashSet<String>,
) -> String {
    let step = point_of(catalogue, pin);
    let Some(call) = pin.script[step].call() else { return numbered("waiting", taken) };
    let callable = &catalogue.callables[call.callable];
    let is_member = callable.usage != Usage::Constructor && !callable.is_helper;
    let class = if names_class && is_member { &callable.owner } else { "" };
    let (subject, outcome) =
        (format!("{class} {}", action(callable)), outcome(pin, step, callable));
    let (past, with) = (Past::of(catalogue, pin, step), arguments(callable, call));
    let usual = [
        past.last_change().map(|_| past.in_words(1, false)),
        Some(format!("{with} {}", past.in_words(1, false))),
        Some(format!("{with} {}", past.in_words(2, false))),
        Some(format!("{with} {}", past.in_words(1, true))),
    ];
    let usual = usual.into_iter().flatten().map(|it| format!("{subject} {it} {outcome}"));
    let when = |is_telling: bool| {
        let own = pin.occasions.iter().filter(move |it| it.is_telling == is_telling);
        own.filter_map(|Occasion { step: at, words, .. }| match *at == step {
            true => Some(format!("{subject} {outcome} when {words}")),
            false => (Some(*at) == past.last_change())
                .then(|| format!("{subject} {outcome} {} when {words}", past.in_words(1, false))),
        })
    };
    let all = when(true).take(1).chain(usual).chain(when(true)).chain(when(false));
    let all = Vec::from_iter(all.map(|it| plain(&it)));
    numbered(all.iter().find(|it| !taken.contains(*it)).unwrap_or(&all[0]), taken)
}

/// The step that a test is about. An exception, or what the last action gives, says more than a
/// getter after it.
fn point_of(catalogue: &Catalogue, Pin { script, run, checks, .. }: &Pin) -> usize {
    let is_checked = |&step: &usize| checks.iter().any(|it| it.step == step);
    let is_asserted = |&step: &usize| checks.contains(&Check { step, what: Checked::Result });
    let is_action = |call: &Call| catalogue.callables[call.callable].usage != Usage::Getter;
    let refusal = run.results[..script.len()].iter().rposition(|it| it.raised().is_some());
    let action = script.iter().rposition(|it| it.call().is_some_and(is_action));
    let last_check = checks.iter().max().map_or(script.len() - 1, |it| it.step);
    refusal.filter(is_checked).or(action.filter(is_asserted)).unwrap_or(last_check)
}

/// The calls that lead up to a step, the latest first, each with its place.
struct Past<'a>(Vec<(usize, &'a Callable, &'a Call)>);

impl<'a> Past<'a> {
    fn of(catalogue: &'a Catalogue, pin: &'a Pin, step: usize) -> Self {
        let calls = (0..=step).rev().filter_map(|at| {
            let call = pin.script[at].call()?;
            Some((at, &catalogue.callables[call.callable], call))
        });
        // A helper only shows what the call before it has given.
        let is_shown = calls.clone().next().is_some_and(|it| it.1.is_helper);
        let own = calls.skip(1).filter(|it| !it.1.is_helper).enumerate();
        let own = own.filter(|(age, it)| it.1.usage != Usage::Getter || is_shown && *age == 0);
        Self(own.map(|it| it.1).collect())
    }

    fn last_change(&self) -> Option<usize> {
        self.0.iter().find(|it| !only_makes(it.1)).map(|it| it.0)
    }

    /// As in `after push 3 times and pop`. How an object was made matters only by its arguments.
    fn in_words(&self, count: usize, has_arguments: bool) -> String {
        let own = Vec::from_iter(self.0.iter().filter(|it| has_arguments || !only_makes(it.1)));
        let runs = own.chunk_by(|one, other| one.2.callable == other.2.callable).take(count);
        let mut said = Vec::from_iter(runs.map(|run| {
            let (_, callable, call) = run[0];
            let times = if run.len() > 1 { format!("{} times", run.len()) } else { String::new() };
            let with = if has_arguments { arguments(callable, call) } else { String::new() };
            format!("{} {with} {times}", action(callable))
        }));
        said.reverse();
        if said.is_empty() { String::new() } else { format!("after {}", said.join(" and ")) }
    }
}

/// One word, which is free, and is the name of no class or function, so that it hides none.
pub(super) fn variable(
    noun: &str,
    catalogue: &Catalogue,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let words = plain(noun);
    let words = Vec::from_iter(words.split(' ').filter(|it| it.starts_with(char::is_alphabetic)));
    let (word, whole) = words.last().map_or(("value", String::new()), |it| (it, words.concat()));
    let hides = |name: &str| {
        let mut callables = catalogue.callables.iter();
        callables.any(|it| it.owner == name || it.owner.is_empty() && it.name == name)
    };
    let numbered = (2..).map(|number| format!("{word}{number}"));
    let mut names = [word.to_owned(), whole].into_iter().chain(numbered);
    names.find(|it| !it.is_empty() && !hides(it) && is_free(it)).unwrap_or_default()
}

fn numbered(words: &str, taken: &mut HashSet<String>) -> String {
    let cases = (2..).map(|number| format!("{words} case {number}"));
    let mut all = [words.to_owned()].into_iter().chain(cases);
    all.find(|it| taken.insert(it.clone())).unwrap_or_default()
}

/// As a constructor or a factory does.
fn only_makes(callable: &Callable) -> bool {
    let is_object = |sort: &Sort| matches!(sort, Sort::Object(_));
    let gives_object = matches!(&callable.returns, Sort::OneOf(sorts) if sorts.iter().any(is_object))
        || is_object(&callable.returns);
    callable.usage == Usage::Constructor || callable.usage == Usage::Function && gives_object
}

fn action(callable: &Callable) -> String {
    match callable.usage {
        Usage::Constructor => format!("new {}", callable.owner),
        Usage::Setter => format!("setting {}", callable.words()),
        _ => callable.words().to_owned(),
    }
}

/// The first two that can be said in a few words.
fn arguments(callable: &Callable, call: &Call) -> String {
    let said = callable.inputs.iter().zip(&call.arguments).filter_map(|(input, value)| {
        let name = if input.is_optional { &input.name } else { "" };
        Some(format!("{name} {}", in_words(value)?))
    });
    let said = Vec::from_iter(said.take(2)).join(" and ");
    if said.is_empty() { said } else { format!("with {said}") }
}

fn outcome(pin: &Pin, step: usize, callable: &Callable) -> String {
    let result = pin.run.results[step].bare();
    let last = pin.checks.iter().filter(|it| it.step == step).map(|it| it.what).max();
    match (result, last) {
        (Datum::Raised(raised), _) => format!("fails with {}", raised.class),
        (_, Some(Checked::Argument(place))) => {
            let is_changed = pin.run.changes.iter().any(|it| (it.0, it.1) == (step, place));
            let verb = if is_changed { "changes" } else { "keeps" };
            format!("{verb} its {}", callable.inputs[place].name)
        }
        (_, None | Some(Checked::Ending)) => "succeeds".to_owned(),
        (Datum::Object(object), _) if object.same_as.is_some() => {
            "gives the same object".to_owned()
        }
        (Datum::Object(object), _) => format!("gives {}", object.class),
        _ => {
            let verb = if callable.usage == Usage::Getter { "is" } else { "gives" };
            in_words(result).map_or_else(String::new, |it| format!("{verb} {it}"))
        }
    }
}

fn in_words(value: &Datum) -> Option<String> {
    Some(match value.bare() {
        Datum::Null | Datum::Void() => "nothing".to_owned(),
        Datum::Bool(truth) => truth.to_string(),
        Datum::Int(whole) => whole.to_string().replace('-', "minus "),
        Datum::Real(real) => {
            let text = real
                .get()
                .to_string()
                .to_lowercase()
                .replace('-', "minus ")
                .replace('.', " point ");
            (text.len() <= MAX_VALUE_LETTERS - 6).then_some(text)?
        }
        Datum::Member(_, name) => name.clone(),
        Datum::Text(text) if text.is_empty() => "empty text".to_owned(),
        Datum::Text(text) => {
            // A name has no capitals, and no spaces at its ends.
            let is_wordy = text.is_ascii() && plain(text) == text.replace('_', " ");
            let is_short = text.len() <= MAX_VALUE_LETTERS
                && plain(text).split(' ').count() <= MAX_VALUE_WORDS;
            (is_wordy && is_short).then(|| text.clone())?
        }
        whole @ (Datum::List(_) | Datum::Set(_) | Datum::Map(_)) => {
            match whole.parts().len() / if matches!(whole, Datum::Map(_)) { 2 } else { 1 } {
                0 => "no items".to_owned(),
                1 => "one item".to_owned(),
                count => format!("{count} items"),
            }
        }
        _ => return None,
    })
}

fn plain(text: &str) -> String {
    let letters = Vec::from_iter(text.chars());
    // The `C` of `LRUCache` starts a word.
    let follows_capitals = |at: usize| {
        let around = letters.get(at.wrapping_sub(2)..at + 3);
        around.is_some_and(|it| {
            it[..3].iter().all(|it| it.is_uppercase()) && it[3..].iter().all(|it| it.is_lowercase())
        })
    };
    let spaced = (0..letters.len())
        .flat_map(|at| follows_capitals(at).then_some(' ').into_iter().chain([letters[at]]));
    identifiers::words(&String::from_iter(spaced)).join(" ").to_lowercase()
}
