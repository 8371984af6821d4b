//! Finds what a script gives only by chance, by the clock, or because of where and when it runs.

use std::sync::LazyLock;

use sneakpath_connect::calls::{Datum, Run, Script, Step};
use sneakpath_mutate::{CallLab, Version};

use crate::budget::Budget;
use crate::search::Entry;
use crate::{Result, editing};

const HOUR: u64 = 3_600_000;
/// Each leads to another year, month, weekday and time of day.
const SHIFTS: [u64; 4] =
    [9_607 * HOUR + 780_123, 22_814 * HOUR + 61_007, 40_003 * HOUR, 71_019 * HOUR];
/// A slow machine may let so many milliseconds pass between two calls.
const DRIFT: u64 = 250;
/// A test had better stand the first of these too.
pub const PAUSES: [u64; 2] = [20 * DRIFT, DRIFT];

/// A shorter value of a variable occurs in results by chance.
const SHORTEST_SETTING: usize = 5;

/// The values of the environment. A result with one differs on another machine, and may be a secret.
static SURROUNDINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let values = std::env::vars_os().filter_map(|(_, value)| value.into_string().ok());
    let is_word = |it: &str| it.len() < 12 && it.chars().all(char::is_alphabetic);
    values.filter(|it| it.len() >= SHORTEST_SETTING && !is_word(it)).collect()
});

/// What the script will have to stand.
#[derive(Clone, Copy)]
pub struct Strain {
    /// As a test: on a real clock, and after other tests in its process.
    pub is_as_a_test: bool,
    pub repeats: usize,
}

/// For each step, whether it gave the same every time. None is steady after a step that only at
/// times throws.
pub fn steady_steps(
    lab: &mut CallLab<'_>,
    budget: &Budget,
    (script, usual): (&Script, &Run),
    Strain { is_as_a_test, repeats }: Strain,
) -> Result<Vec<bool>> {
    let mut steady = Vec::from_iter(usual.results.iter().map(|it| !is_local(lab, it)));
    let drift = if is_as_a_test && !has_own_clock(script) { DRIFT } else { 0 };
    let shifts = SHIFTS.iter().filter(|_| usual.uses_time);
    let shifted = Vec::from_iter(shifts.map(|&it| editing::with_waits(script, it, drift)));
    let scripts = Vec::from_iter(shifted.iter().chain([script]));
    let afresh = budget.run(lab, Version::Disturbed { keeps_state: false }, &scripts)?;
    let version = Version::Disturbed { keeps_state: is_as_a_test };
    let again = budget.run(lab, version, &vec![script; repeats])?;
    for (index, seen) in afresh.into_iter().chain(again).enumerate() {
        let run = if index < shifted.len() { without_waits(seen.run) } else { seen.run };
        note_differences(&mut steady, usual, &run);
    }
    Ok(steady)
}

/// Whether the step gives the same if so many milliseconds pass before each.
pub fn stands_pauses(
    (lab, budget): (&mut CallLab<'_>, &Budget),
    Entry { script, seen, .. }: &Entry,
    step: usize,
    pause: u64,
) -> Result<bool> {
    if !seen.run.uses_time || has_own_clock(script) {
        return Ok(true);
    }
    let paused = budget.on_original(lab, editing::with_waits(&script[..=step], 0, pause))?;
    let mut steady = vec![true; seen.run.results.len()];
    note_differences(&mut steady, &seen.run, &without_waits(paused.seen.run));
    Ok(steady[step])
}

/// A test that lets time pass does not run on the real clock.
fn has_own_clock(script: &Script) -> bool {
    script.iter().any(|it| matches!(it, Step::Wait(_)))
}

/// Whether it holds the value of an environment variable, or the path of the copy.
pub fn is_local(lab: &CallLab<'_>, value: &Datum) -> bool {
    names(value, &lab.place().to_string_lossy()) || SURROUNDINGS.iter().any(|it| names(value, it))
}

pub fn note_differences(steady: &mut [bool], usual: &Run, other: &Run) {
    for (step, expected) in usual.results.iter().enumerate() {
        let got = other.results.get(step);
        let class = |it: &Datum| it.raised().map(|it| it.class.clone());
        if got.map(class) != Some(class(expected)) {
            return steady[step..].fill(false);
        }
        let [one, two] = [usual, other].map(|it| it.changes.iter().filter(move |it| it.0 == step));
        steady[step] &= got == Some(expected) && one.eq(two);
    }
}

fn without_waits(mut run: Run) -> Run {
    run.results = run.results.into_iter().skip(1).step_by(2).collect();
    run.changes.iter_mut().for_each(|change| change.0 /= 2);
    for result in run.results.iter_mut().chain(run.changes.iter_mut().map(|it| &mut it.2)) {
        result.visit_mut(&mut |it| {
            if let Datum::Object(object) = it {
                object.same_as = object.same_as.map(|step| step / 2);
            }
        });
    }
    run
}

fn names(value: &Datum, place: &str) -> bool {
    match value {
        Datum::Text(text) => text.contains(place),
        Datum::Object(object) => object.text.as_ref().is_some_and(|it| it.contains(place)),
        Datum::Raised(raised) => raised.message.contains(place),
        _ => value.parts().into_iter().any(|it| names(it, place)),
    }
}
