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
    let of = |call: &Call| &catalogue.callables[call.callable];
    // What the last action gives says more than a getter after it.
    let is_action =
        |step: usize| pin.script[step].call().is_some_and(|it| of(it).usage != Usage::Getter);
    let last_action = (0..pin.script.len()).rfind(|&it| is_action(it));
    let is_asserted = |&step: &usize| pin.checks.contains(&Check { step, what: Checked::Result });
    let last_check = pin.checks.iter().max().map_or(pin.script.len() - 1, |check| check.step);
    let refusal = (0..pin.script.len()).rfind(|&it| pin.run.results[it].raised().is_some());
    let is_its_point = |&step: &usize| pin.checks.iter().any(|it| it.step == step);
    let last =
        refusal.filter(is_its_point).or(last_action.filter(is_asserted)).unwrap_or(last_check);
    let Some(call) = pin.script[last].call() else { return numbered("waiting", taken) };
    let callable = of(call);
    let class =
        if names_class && callable.usage != Usage::Constructor { &callable.owner } else { "" };
    let before = pin.script[..last].iter().filter_map(Step::call).rev();
    let mut causes = Vec::from_iter(before.filter(|it| !of(it).is_helper));
    causes.retain(|it| of(it).usage != Usage::Getter);
    let outcome = outcome(pin, last, callable);
    let with = arguments(callable, call);
    let after = |count: usize, has_arguments: bool| {
        let mut own = Vec::from_iter(causes.iter().copied());
        own.retain(|it| has_arguments || !only_makes(of(it)));
        let said =
            own.chunk_by(|one, other| one.callable == other.callable).take(count).map(|it| {
                let times =
                    if it.len() > 1 { format!("{} times", it.len()) } else { String::new() };
                let with = if has_arguments { arguments(of(it[0]), it[0]) } else { String::new() };
                format!("{} {with} {times}", action(of(it[0])))
            });
        let said = Vec::from_iter(said).into_iter().rev().collect::<Vec<_>>().join(" and ");
        if said.is_empty() { said } else { format!("after {said}") }
    };
    let wordings = [("", after(1, false)), (&with, after(1, false))]
        .into_iter()
        .chain([(&*with, after(2, false)), (&with, after(1, true))])
        .skip(usize::from(causes.iter().all(|it| only_makes(of(it)))))
        .map(|(with, after)| {
            plain(&format!("{class} {} {with} {after} {outcome}", action(callable)))
        });
    let is_cause = |step: usize| {
        is_action(step) && pin.script[step].call().is_some_and(|it| !of(it).is_helper)
    };
    let cause = (0..last).rfind(|&it| is_cause(it));
    let when = |is_telling: bool| {
        let own = pin.occasions.iter().filter(move |it| it.is_telling == is_telling);
        own.filter_map(|Occasion { step, words, .. }| {
            let after = if *step == last { String::new() } else { after(1, false) };
            let said = format!("{class} {} {after} {outcome} when {words}", action(callable));
            (*step == last || Some(*step) == cause).then(|| plain(&said))
        })
    };
    let wordings =
        Vec::from_iter(when(true).take(1).chain(wordings).chain(when(true)).chain(when(false)));
    numbered(wordings.iter().find(|it| !taken.contains(*it)).unwrap_or(&wordings[0]), taken)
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
            let text = real.get().to_string().replace('-', "minus ").replace('.', " point ");
            (text.len() <= MAX_VALUE_LETTERS - 6).then_some(text)?
        }
        Datum::Member(_, name) => name.clone(),
        Datum::Text(text) if text.is_empty() => "empty text".to_owned(),
        Datum::Text(text) => {
            let is_wordy = text.chars().all(|it| it.is_ascii_alphanumeric() || " _".contains(it));
            let is_short = text.len() <= MAX_VALUE_LETTERS
                && plain(text).split(' ').count() <= MAX_VALUE_WORDS;
            (is_wordy && is_short && !plain(text).is_empty()).then(|| text.clone())?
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
    identifiers::words(text).join(" ").to_lowercase()
}
