//! Survivors as SARIF 2.1.0, with all that GitHub's code scanning asks for.

use std::io::{self, Write};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sneakpath_model::counted;

use super::Findings;
use crate::messages::harmless;
use crate::runs::exchange::positions::{Lines, Location};
use crate::runs::record::{Family, Place};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;
const SOURCE_ROOT: &str = "%SRCROOT%";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
const CODE_HELP: &str = "Add a test that fails with this change. If no test could, mark the mutant \
    as equivalent: put its id in sneakpath-ignore.toml, as ID = \"the reason\".";
const MODEL_HELP: &str = "`sneakpath harden` adds the tests that expose such faults.";

pub fn write(findings: &Findings<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (files, mut operators, mut results) = (findings.files(), IndexSet::new(), Vec::new());
    for file in &files {
        let artifact = Artifact::of(findings, file.file);
        for &(mutant, reason) in file.lines.iter().flatten().take(MAX_RESULTS - results.len()) {
            let text = format!("{} Mutant {}.", findings.sentence(mutant, reason), mutant.id);
            let mut result = json!({
                "ruleId": mutant.operator(),
                "ruleIndex": operators.insert_full(mutant.operator()).0,
                "level": "warning",
                "message": message(&text),
                "locations": [artifact.location(&mutant.changes[0].place)],
                // The one key that GitHub reads. An id stays when lines move.
                "partialFingerprints": { "primaryLocationLineHash": format!("{}:1", mutant.id) },
                "properties": { "mutant": mutant.id },
            });
            if let Some(second) = mutant.changes.get(1).map(|change| &change.place) {
                let location = Artifact::of(findings, &second.file).location(second);
                result["relatedLocations"] = json!([location]);
            }
            results.push(result);
        }
    }
    let survivors: usize = files.iter().map(|file| file.score.of - file.score.killed).sum();
    let rules = Vec::from_iter(operators.iter().map(|operator| rule(operator, findings.family())));
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Sneakpath",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications(findings, survivors - results.len()),
            }],
            "originalUriBaseIds": {
                SOURCE_ROOT: { "description": message("The top of the repository.") },
            },
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    });
    serde_json::to_writer(&mut *out, &log)?;
    writeln!(out)
}

/// A survivor's reason changes with the tests, so a rule is an operator.
fn rule(operator: &str, family: Family) -> Value {
    let (what, help) = match family {
        Family::Code => ("code", CODE_HELP),
        Family::Model => ("model", MODEL_HELP),
    };
    json!({
        "id": operator,
        "shortDescription": message(&format!("Surviving mutant ({operator})")),
        "fullDescription": message(&format!(
            "The operator {operator} made a small change to the {what}, and no test failed."
        )),
        "help": message(help),
        "defaultConfiguration": { "level": "warning" },
        "properties": { "tags": ["testability"], "problem.severity": "warning" },
    })
}

fn notifications(findings: &Findings<'_>, left_out: usize) -> Vec<Value> {
    let passed_over = findings.passed_over.iter();
    let passed_over = passed_over.map(|(place, why)| format!("Passed over {place}: {why}."));
    let cut = (left_out > 0).then(|| format!("Left out: {}.", counted(left_out, "survivor")));
    let notes = findings.record.lack_of_mutants().into_iter().chain(cut).chain(passed_over);
    notes.map(|text| json!({ "level": "note", "message": message(&text) })).collect()
}

/// In SARIF's plain text, `{0}` is a placeholder and `[a](b)` a link.
fn message(text: &str) -> Value {
    json!({ "text": harmless(text).replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

struct Artifact<'a> {
    uri: String,
    lines: Lines<'a>,
}

impl<'a> Artifact<'a> {
    fn of(findings: &Findings<'a>, file: &str) -> Self {
        let mut texts = findings.record.sources.iter().chain(&findings.record.model);
        Self {
            uri: utf8_percent_encode(&findings.path(file), ESCAPED_IN_PATH).to_string(),
            lines: Lines::of(texts.find(|text| text.file == file).map_or("", |it| &it.text)),
        }
    }

    fn location(&self, place: &Place) -> Value {
        let Location { start, end } = self.lines.location(place);
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": self.uri, "uriBaseId": SOURCE_ROOT },
            "region": {
                "startLine": start.line,
                "startColumn": start.column,
                "endLine": end.line,
                "endColumn": end.column,
            },
        } })
    }
}
