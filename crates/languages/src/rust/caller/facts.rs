//! What a running caller must know of the code.

use serde_json::{Value, json};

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

/// Their places, as a panic gives its own. No message would tell them from an `expect`.
fn deliberate_panics(file: &File) -> Vec<String> {
    let name = file.path.file_name().unwrap_or_default().display();
    let mut places = Vec::new();
    for (number, line) in (1..).zip(file.text.lines()) {
        for (end, _) in line.match_indices('!') {
            let is_in_path = |it: char| it.is_alphanumeric() || "_:".contains(it);
            let before = line[..end].trim_end_matches(is_in_path);
            if line[before.len()..end].rsplit(':').next().is_some_and(|it| DELIBERATE.contains(&it))
            {
                let widths = before.chars().map(|it| if it == '\t' { TAB_WIDTH } else { 1 });
                places.push(format!("{name}:{number}:{}", 1 + widths.sum::<usize>()));
            }
        }
    }
    places
}
