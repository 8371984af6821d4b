//! Phrases that several commands share.

use std::borrow::Cow;

use sneakpath_engine::{Reply, Share, Test, count_steps};
use sneakpath_model::{Model, counted, grouped};

pub fn listed(names: &[impl ToString]) -> String {
    names.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// `a, b or c`
pub fn alternatives(names: &[impl ToString]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => {
            format!("{} or {}", listed(others), last.to_string())
        }
        _ => listed(names),
    }
}

/// `97.7%`, and nothing of no mutants. It rounds down, so that 100% means all.
pub fn percent(Share { killed, of }: Share) -> Option<String> {
    let tenths = (killed * 1000).checked_div(of)?;
    Some(format!("{}.{}%", tenths / 10, tenths % 10))
}

/// `43/44  97.7%`, to stand in a column.
pub fn share(share: Share) -> String {
    match percent(share) {
        Some(percent) => format!("{}/{} {percent:>6}", grouped(share.killed), grouped(share.of)),
        None => "-".to_owned(),
    }
}

pub fn outputs_or_none(outputs: &[String]) -> String {
    if outputs.is_empty() { "no output".to_owned() } else { outputs.join(", ") }
}

/// `beep; returns true; size = 1, full = false`, with the parts that there are.
pub fn response(Reply { outputs, value, error, observed, .. }: &Reply) -> String {
    let observed: Vec<_> =
        observed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let parts = [
        (!outputs.is_empty()).then(|| listed(outputs)),
        value.as_ref().map(|value| format!("returns {value}")),
        error.as_ref().map(|error| format!("throws {error}")),
        (!observed.is_empty()).then(|| listed(&observed)),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { outputs_or_none(outputs) } else { parts.join("; ") }
}

pub fn test_name(model: &Model, test: &Test) -> String {
    test.name.clone().unwrap_or_else(|| test.id(model))
}

/// `3 tests, 41 steps`
pub fn size(tests: &[Test]) -> String {
    size_of_suite(tests.len(), count_steps(tests))
}

/// The same from the two counts.
pub fn size_of_suite(tests: usize, steps: usize) -> String {
    format!("{}, {}", counted(tests, "test"), counted(steps, "step"))
}

/// Spells out what could steer a terminal or is not allowed in XML. Line ends and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |letter: char| match letter {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control(),
    };
    if !text.contains(is_harmful) {
        return text.into();
    }
    let mut shown = String::new();
    for letter in text.chars() {
        if is_harmful(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown.into()
}
