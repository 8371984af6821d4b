//! The head of a report: what was run and how, and the main figures.

use maud::{Markup, html};
use sneakpath_model::{counted, grouped};

use super::{Runs, Scored, failures, files, suites, widgets};
use crate::runs::record::{Record, Text};
use crate::runs::setup::Setup;
use crate::runs::store::{Kind, SavedRun};
use crate::runs::test_record::TestRecord;

/// More mutated files are only counted.
const FILES_NAMED: usize = 3;

pub fn of_runs(runs: &Runs, families: &[Scored<'_>]) -> Markup {
    let tested = runs.test.as_ref().and_then(|it| it.setup.implementation.as_deref());
    let scored = runs.score.as_ref().and_then(|it| it.setup.implementation.as_deref());
    html! {
        ul.runs {
            @for run in &runs.saved {
                @match (run.kind, &runs.test, &runs.score) {
                    (Kind::Test, Some(test), _) => (entry(run, of_test(test), options(&test.setup))),
                    (Kind::Score, _, Some(score)) => (entry(run, of_score(score), score_options(score))),
                    _ => {}
                }
            }
        }
        @if let Some((tested, scored)) = tested.zip(scored).filter(|(one, other)| differ(one, other)) {
            p.note {
                "These runs are of two implementations. The verdicts are those of " code { (tested) }
                ", and the scores on the code are those of " code { (scored) } "."
            }
        }
        @if let Some(lack) = runs.score.as_ref().and_then(Record::lack_of_mutants) {
            (widgets::note(&lack))
        }
        div.tiles {
            @if let Some(test) = &runs.test { (failures::tile(test)) }
            @for family in families {
                (suites::tile(family))
                @if let Some(tile) = files::tile(family) { (tile) }
            }
        }
    }
}

/// `door.py` is `door.py:Door`, since the name can be left out only where there is no other.
fn differ(one: &str, other: &str) -> bool {
    let is_named =
        |whole: &str, file| whole.strip_prefix(file).is_some_and(|it| it.starts_with(':'));
    one != other && !is_named(one, other) && !is_named(other, one)
}

/// A flag, and what it means for the result.
type Choice = (String, String);

fn entry(run: &SavedRun, subject: Markup, choices: Vec<Choice>) -> Markup {
    html! {
        li {
            b { (run.kind.name()) } " " (subject) " "
            span.quiet {
                "· run " (run.id) ", "
                time datetime=(run.saved) { (run.saved.replace('T', " ").replace('Z', " UTC")) }
            }
            @for (flag, meaning) in choices { div.choice { code { (flag) } " " (meaning) } }
        }
    }
}

fn of_test(test: &TestRecord) -> Markup {
    html! {
        @match &test.setup.implementation {
            Some(name) => { "of " code { (name) } }
            None => "of an implementation whose name was not stored",
        }
        @if let Some(model) = test.model.first() { " against " code { (model.file) } }
    }
}

fn of_score(record: &Record) -> Markup {
    let names = |texts: &[Text]| match texts.len() {
        count if count > FILES_NAMED => widgets::text(counted(count, "file")),
        _ => {
            html! { @for (at, it) in texts.iter().enumerate() { @if at > 0 { ", " } code { (it.file) } } }
        }
    };
    html! {
        "of "
        @match &record.suites[..] {
            [only] => code { (only.name) },
            suites => (counted(suites.len(), "suite")),
        }
        @if let Some(name) = &record.setup.implementation { " on " code { (name) } }
        @if !record.sources.is_empty() { ", with mutants of " (names(&record.sources)) }
        @if let Some(model) = record.model.first() { ", for the model " code { (model.file) } }
        @if record.is_imported { ", imported" }
    }
}

fn options(setup: &Setup) -> Vec<Choice> {
    let Setup { oracle, sample, is_second_order, seed, since, .. } = setup;
    let mut choices = Vec::new();
    if let Some(level) = oracle {
        choices.push((format!("--oracle {level}"), "Steps are compared at this level.".into()));
    }
    if let Some(revision) = since {
        choices.push((format!("--since {revision}"), "Only changed lines are mutated.".into()));
    }
    if *is_second_order {
        choices.push(("--order 2".into(), "Each code mutant makes two changes.".into()));
    }
    if let Some(size) = *sample {
        let meaning =
            format!("At most {} code mutants, drawn at random with seed {seed}.", grouped(size));
        choices.push((format!("--sample {size}"), meaning));
    }
    choices
}

fn score_options(record: &Record) -> Vec<Choice> {
    let mut choices = options(&record.setup);
    if record.is_sampled && record.setup.sample.is_none() && record.setup.since.is_none() {
        choices.push(("--sample or --since".into(), "Only some code mutants were run.".into()));
    }
    if record.first_kills.is_some() {
        let meaning = "A mutant met tests only up to its first kill.";
        choices.push(("--kills first".into(), meaning.into()));
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_the_same_implementation_as_its_only_class() {
        assert!(!differ("door.py", "door.py:Door") && !differ("door.py:Door", "door.py"));
        assert!(differ("door.py:Gate", "door.py:Door") && differ("door.c", "door.cc"));
    }
}
