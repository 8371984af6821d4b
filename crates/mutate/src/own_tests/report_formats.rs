//! The results that a test command reports, as TAP or JUnit XML.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use sneakpath_engine::Cause;
use sneakpath_formats::Xml;
use sneakpath_model::Source;

pub use crate::harness::ReportError;
use crate::harness::Verdict;

/// In the order of the report, without the skipped tests. No two have the same name.
pub type Results = Vec<(String, Verdict)>;

fn plans(output: &str) -> impl Iterator<Item = usize> {
    lines(output).filter_map(|line| line.strip_prefix("1..")?.split(' ').next()?.parse().ok())
}

/// Each line that reports an outermost test, with what follows its `ok`.
fn points(output: &str) -> impl Iterator<Item = (&str, &str)> {
    lines(output).filter_map(|line| {
        let rest = line.strip_prefix("not ").unwrap_or(line).strip_prefix("ok")?;
        (rest.is_empty() || rest.starts_with(' ')).then_some((line, rest))
    })
}

fn lines(output: &str) -> impl Iterator<Item = &str> {
    output.trim_start_matches('\u{feff}').split(['\n', '\r'])
}

/// What tells TAP from other text with "ok" in it.
pub(super) fn has_plan(output: &str) -> bool {
    plans(output).next().is_some()
}

pub(super) fn is_complete(output: &str) -> bool {
    plans(output).fold(0, usize::saturating_add) == points(output).count()
}

pub(super) fn tap(output: &str) -> Results {
    let result = |(index, (line, rest)): (usize, (&str, &str))| {
        // Not every producer escapes a `#` in a name, so a directive may follow a later one.
        let mut parts = rest.split(" #");
        let name = parts.next().unwrap_or_default();
        let is_left_out = parts
            .map(|comment| comment.trim_start().to_lowercase())
            .any(|comment| comment.starts_with("skip") || comment.starts_with("todo"));
        let name = name.trim_start().trim_start_matches(char::is_numeric).trim_start();
        let name = name.strip_prefix('-').unwrap_or(name).trim();
        let name = if name.is_empty() { (index + 1).to_string() } else { name.to_owned() };
        let verdict = if line.starts_with("ok") {
            Verdict::Passed
        } else {
            Verdict::failed(Cause::Wrong, line)
        };
        (!is_left_out).then_some((name, verdict))
    };
    numbered(points(output).enumerate().filter_map(result).collect())
}

/// `place` is a file, or a folder of `.xml` files.
pub fn junit(place: &Path) -> Result<Results, ReportError> {
    let mut files = vec![place.to_owned()];
    if let Ok(entries) = fs::read_dir(place) {
        files = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|it| it == "xml"));
        files.sort();
    }
    let mut results = Vec::new();
    for file in files {
        let bytes = fs::read(file).map_err(ReportError::Missing)?;
        let source = Source::decode("", &bytes);
        let document = Xml::parse(0, source.text())
            .map_err(|error| ReportError::NotXml { message: error.message })?;
        for case in document.root().descendants().filter(|node| node.has_tag_name("testcase")) {
            let child = |name| case.children().find(|child| child.has_tag_name(name));
            let fault = |name, cause| {
                child(name).map(|it| {
                    Verdict::failed(cause, it.attribute("message").or(it.text()).unwrap_or(name))
                })
            };
            let verdict = fault("failure", Cause::Wrong).or(fault("error", Cause::Error));
            // A test that is expected to fail may be written as both skipped and failed.
            if child("skipped").is_none()
                && (verdict.is_some() || case.attribute("status") != Some("notrun"))
            {
                let parts = ["classname", "name"].into_iter().filter_map(|it| case.attribute(it));
                let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
                parts.dedup();
                results.push((parts.join("."), verdict.unwrap_or(Verdict::Passed)));
            }
        }
    }
    Ok(numbered(results))
}

fn numbered(mut results: Results) -> Results {
    let mut counts = HashMap::<String, usize>::new();
    for (name, _) in &mut results {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name += &format!(" #{count}");
        }
    }
    results
}
