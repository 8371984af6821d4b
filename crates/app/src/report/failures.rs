//! The verdicts of a run of `test`, and its failures as traces.

use maud::{Markup, html};
use sneakpath_model::{counted, grouped};

use super::page::Chapter;
use super::widgets;
use crate::runs::test_record::{TestRecord, Trace, Verdict};

/// A longer trace shows only its last steps.
const STEPS_SHOWN: usize = 200;

fn failed(run: &TestRecord) -> usize {
    run.tests.iter().filter(|test| !test.passed).count()
}

fn size(run: &TestRecord) -> String {
    let steps = run.tests.iter().map(|test| test.steps.len()).sum();
    format!("{}, {}", counted(run.tests.len(), "test"), counted(steps, "step"))
}

pub fn tile(run: &TestRecord) -> Markup {
    let figure = match failed(run) {
        0 => html! { span.good { "All pass" } },
        failed => html! { span.bad { (grouped(failed)) " failed" } },
    };
    let label = run.setup.implementation.as_ref().map(|it| format!("Tests of {it}"));
    widgets::tile("#verdicts", label.as_deref().unwrap_or("Tests"), figure, &size(run))
}

pub fn chapter(run: &TestRecord) -> Chapter {
    let mut tests: Vec<_> = run.tests.iter().collect();
    tests.sort_by_key(|test| test.passed);
    let body = html! {
        @if run.failures.is_empty() { p { "No test fails." } } @else {
            p {
                (counted(failed(run), "test")) " failed, from " (counted(run.failures.len(), "cause"))
                ". Each trace shows what the model does; the implementation differs in the last step."
            }
        }
        @for failure in &run.failures { (trace(failure)) }
        details { summary { (size(run)) } (widgets::capped(tests.into_iter().map(verdict))) }
    };
    Chapter::new("verdicts", if run.failures.is_empty() { "Verdicts" } else { "Failures" }, body)
}

fn verdict(test: &Verdict) -> Markup {
    html! {
        (mark(test.passed)) " " code { (test.name) } " "
        span.quiet { (super::mutants::steps_in_short(&test.steps)) }
    }
}

pub fn mark(passed: bool) -> Markup {
    html! { @if passed { span.badge.killed { "pass" } } @else { span.badge.survived { "fail" } } }
}

fn trace(failure: &Trace) -> Markup {
    let skipped = failure.steps.len().saturating_sub(STEPS_SHOWN);
    html! {
        article.failure {
            h3 { (failure.headline) }
            p.quiet {
                (failure.place) " · " (counted(failure.tests, "test"))
                @if !failure.history.is_empty() { " · " (failure.history) }
            }
            ol.trace {
                @for (index, step) in failure.steps.iter().enumerate().skip(skipped) {
                    li value=(index + 1) { code { (step.call) } span { (step.response) } span.quiet { (step.state) } }
                }
            }
            dl {
                dt { "expected" } dd.good { (failure.expected) }
                dt { "got" } dd.bad { (failure.got) }
                @if !failure.missing.is_empty() { dt { "missing" } dd { (failure.missing.join("\n")) } }
                @if !failure.extra.is_empty() { dt { "extra" } dd { (failure.extra.join("\n")) } }
                @if let Some(because) = &failure.because { dt { "because" } dd { (because) } }
                @if let Some(replay) = &failure.replay { dt { "replay" } dd { code.command tabindex="0" { (replay) } } }
            }
            @if let Some(png) = &failure.screenshot {
                img src={"data:image/png;base64," (png)} alt="The implementation as it failed";
            }
        }
    }
}
