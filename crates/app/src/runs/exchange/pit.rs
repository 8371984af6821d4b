//! PIT's `mutations.xml`, with or without its full matrix.

use roxmltree::Node;
use sneakpath_engine::Cause;
use sneakpath_formats::Xml;
use sneakpath_model::{Diagnostic, Source};

use super::import::{Report, Reported, Verdict};
use crate::error::{Error, Result};
use crate::runs::record::{Change, Place};

/// What is wrong with an element of the report.
#[derive(Debug, thiserror::Error)]
enum PitError {
    #[error("PIT's report starts with <mutations>")]
    WrongRoot,
    #[error("this mutation has no <{0}>")]
    NoElement(&'static str),
    #[error("this mutation has no status")]
    NoStatus,
    #[error("`{0}` is not one of PIT's statuses")]
    UnknownStatus(String),
    #[error("`{0}` is not a line number")]
    BadLine(String),
}

pub(super) fn read(source: &Source) -> Result<Report> {
    let xml = Xml::parse(0, source.text()).map_err(|why| Error::in_file(source, why))?;
    let refusal = |node, why: PitError| {
        Error::in_file(source, Diagnostic::error(xml.span(node), why.to_string()))
    };
    if !xml.root().has_tag_name("mutations") {
        return Err(refusal(xml.root(), PitError::WrongRoot));
    }
    let mut report = Report::default();
    for node in xml.root().children().filter(|node| node.has_tag_name("mutation")) {
        let mutant = mutation(node, &mut report).map_err(|why| refusal(node, why))?;
        report.mutants.push(mutant);
    }
    Ok(report)
}

fn mutation(node: Node<'_, '_>, report: &mut Report) -> std::result::Result<Reported, PitError> {
    let text = |name: &str| {
        let child = node.children().find(|child| child.has_tag_name(name));
        child.map(|child| child.text().unwrap_or("").trim())
    };
    let required = |name: &'static str| text(name).ok_or(PitError::NoElement(name));
    let verdict = match node.attribute("status").ok_or(PitError::NoStatus)?.trim() {
        "KILLED" => Verdict::Killed(Cause::Wrong),
        "TIMED_OUT" => Verdict::Killed(Cause::Hang),
        "MEMORY_ERROR" => Verdict::Killed(Cause::Crash),
        "SURVIVED" => Verdict::Survived,
        "NO_COVERAGE" => Verdict::NotCovered,
        "NON_VIABLE" => Verdict::NotViable("the JVM could not load it".to_owned()),
        "RUN_ERROR" | "STARTED" | "NOT_STARTED" | "EQUIVALENT" => Verdict::Unknown,
        other => return Err(PitError::UnknownStatus(other.to_owned())),
    };

    let mut columns = |name: &str| -> Option<Vec<usize>> {
        Some(test_names(text(name)?).into_iter().map(|test| report.column(test)).collect())
    };
    let full = columns("killingTests");
    let passing = columns("succeedingTests").unwrap_or_default();
    let has_ended = matches!(verdict, Verdict::Killed(Cause::Wrong) | Verdict::Survived);
    // Older versions list no covering tests, but a full row that has ended names them all.
    let listed = columns("coveringTests").filter(|tests| !tests.is_empty());
    let covering = listed.or_else(|| (has_ended && full.is_some()).then(Vec::new));
    let killing = full.or_else(|| columns("killingTest")).unwrap_or_default();

    let (class, method) = (required("mutatedClass")?, required("mutatedMethod")?);
    let (package, simple_name) = class.split_at(class.rfind('.').map_or(0, |dot| dot + 1));
    let file = package.replace('.', "/") + required("sourceFile")?;
    let line = required("lineNumber")?;
    let line = line.parse().map_err(|_| PitError::BadLine(line.to_owned()))?;
    let operator = required("mutator")?.rsplit('.').next().unwrap_or_default();
    let indexes = node.descendants().filter(|node| node.has_tag_name("index"));
    let indexes: Vec<_> = indexes.filter_map(|index| Some(index.text()?.trim())).collect();
    let signature = text("methodDescription").unwrap_or_default();
    Ok(Reported {
        id: format!("{class}.{method}{signature}:{operator}:{}", indexes.join(",")),
        change: Change {
            operator: operator.to_owned(),
            place: Place { file, line, range: 0..0 },
            new: text("description").unwrap_or_default().to_owned(),
            function: format!("{simple_name}.{method}"),
            ..Change::default()
        },
        is_complete: matches!(verdict, Verdict::Survived),
        verdict,
        killing,
        passing,
        covering,
    })
}

/// Bars part the names, but also stand unescaped in a test's parameters. A name starts with its
/// class and a dot.
fn test_names(list: &str) -> Vec<&str> {
    let starts_name = |text: &str| {
        let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_$".contains(c));
        text.starts_with(|c: char| c.is_alphabetic() || c == '_') && rest.starts_with('.')
    };
    let (mut names, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, byte) in list.bytes().enumerate() {
        match byte {
            b'[' => depth += 1,
            b']' => depth = depth.saturating_sub(1),
            b'|' if depth == 0 || starts_name(&list[at + 1..]) => {
                names.push(list[start..at].trim());
                (start, depth) = (at + 1, 0);
            }
            _ => {}
        }
    }
    names.push(list[start..].trim());
    names.retain(|name| !name.is_empty());
    names
}
