//! What a running caller must know of the code.

use serde_json::{Value, json};

use super::harness::CALLS_FILE;
use crate::rust::driver::Options;
use crate::rust::driver::items::{File, Items};

const DELIBERATE: [&str; 4] = ["panic", "assert", "assert_eq", "assert_ne"];
/// As the compiler counts columns.
const TAB_WIDTH: usize = 4;

pub(super) fn of(items: &Items, options: &Options) -> Value {
    let has_hashing = |it: &File| it.text.contains("HashMap") || it.text.contains("HashSet");
    json!({
        "isolates": options.isolate.unwrap_or(items.has_mutable_statics),
        "has_hashing": items.files.iter().any(has_hashing),
        "calls_file": CALLS_FILE,
        "panics": Vec::from_iter(items.files.iter().flat_map(deliberate_panics)),
    })
}

/// Whether a static variable can change after it is first set.
pub(super) fn shares_state(items: &Items) -> bool {
    let lines = items.files.iter().flat_map(|file| file.text.lines());
    let mut statics = lines.filter(|line| line.split_whitespace().take(2).any(|it| it == "static"));
    statics
        .any(|line| ["static mut ", "Mutex", "RwLock", "Atomic"].iter().any(|it| line.contains(it)))
}

/// The place of each, as a panic gives its own, and how its message starts.
fn deliberate_panics(file: &File) -> Vec<(String, &str)> {
    let (name, text) = (file.path.file_name().unwrap_or_default().display(), &file.text);
    let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let panic = |(end, _)| {
        let before =
            text[..end].trim_end_matches(|it: char| it.is_alphanumeric() || "_:".contains(it));
        text[before.len()..end].rsplit(':').next().filter(|it| DELIBERATE.contains(it))?;
        let line = 1 + breaks.partition_point(|&at| at < end);
        let widths =
            before.rsplit('\n').next()?.chars().map(|it| if it == '\t' { TAB_WIDTH } else { 1 });
        let message = text[end..].split(");").next()?.split('"').nth(1).unwrap_or("assertion");
        let place = format!("{name}:{line}:{}", 1 + widths.sum::<usize>());
        Some((place, message.split(['{', '\\']).next()?))
    };
    text.match_indices('!').filter_map(panic).collect()
}
