//! The XML reports that Maven and Gradle write, one for each class.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use roxmltree::{Document, Node};
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use walkdir::{DirEntry, WalkDir};

/// Folders that hold no reports, but perhaps fixtures that look so.
const PASSED_OVER: [&str; 3] = [".git", "node_modules", "test-classes"];
/// The same, in these folders. Elsewhere such a name may be a module's.
const PASSED_OVER_IN: [(&str, &str); 4] =
    [("src", "main"), ("src", "test"), ("target", "classes"), ("build", "resources")];

pub(super) struct ClassReport {
    pub class: String,
    pub cases: Vec<Case>,
}

pub(super) struct Case {
    /// Not that of its report, if that is of a suite or an outer class.
    pub class: String,
    pub name: String,
    /// `None` if it was skipped.
    pub verdict: Option<Verdict>,
    pub seconds: f64,
}

/// Those below `top` that were written after `start`, the oldest first. A build may put them anywhere.
pub(super) fn since(start: SystemTime, top: &Path) -> Vec<ClassReport> {
    let may_hold = |it: &DirEntry| {
        let is_in =
            |(folder, name): &(&str, &str)| it.path().ends_with(Path::new(folder).join(name));
        it.depth() == 0
            || !PASSED_OVER.iter().any(|name| it.file_name() == *name)
                && !PASSED_OVER_IN.iter().any(is_in)
    };
    let is_report = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        name.starts_with(b"TEST-") && name.ends_with(b".xml")
    };
    let files = WalkDir::new(top).into_iter().filter_entry(may_hold).flatten().filter(is_report);
    let dated = files.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.into_path())));
    let mut files = Vec::from_iter(dated.filter(|(time, _)| *time >= start));
    files.sort();
    files.iter().filter_map(|(_, file)| read(file)).collect()
}

/// `None` for one that a crash has cut off.
fn read(file: &Path) -> Option<ClassReport> {
    let bytes = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let document = Document::parse(&text).ok()?;
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let class = document.root_element().attribute("name")?.to_owned();
    Some(ClassReport { class, cases: cases.map(case).collect() })
}

fn case(node: Node<'_, '_>) -> Case {
    let child = |name| node.children().find(|child| child.has_tag_name(name));
    let verdict = match child("failure").or(child("error")) {
        Some(fault) => {
            let kind = fault.attribute("type").unwrap_or_default();
            // Gradle calls every exception a failure.
            let is_assertion =
                ["Assertion", "Comparison", "MultipleFailures"].iter().any(|it| kind.contains(it));
            let why = fault.attribute("message").unwrap_or(kind);
            Some(Verdict::failed(if is_assertion { Cause::Wrong } else { Cause::Error }, why))
        }
        None => child("skipped").is_none().then_some(Verdict::Passed),
    };
    let text = |name| node.attribute(name).unwrap_or_default().to_owned();
    let seconds = text("time").replace(',', "").parse().unwrap_or_default();
    Case { class: text("classname"), name: text("name"), verdict, seconds }
}
