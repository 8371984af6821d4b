//! What a suite file holds besides its steps. No model is needed to see that.

use std::path::Path;

use serde_json::Value as Json;

use crate::files;

const SUITE_FIELDS: &[&str] = &["format", "made_by", "tests", "seal"];
const TEST_FIELDS: &[&str] = &["name", "observe", "steps"];
const STEP_FIELDS: &[&str] =
    &["instance", "input", "wait_ms", "args", "outputs", "state", "value", "error", "observed"];

/// A field of the user's own, such as a note. Writing the suite again would drop it.
pub fn extra_field(path: &Path) -> Option<String> {
    let suite = parse(path);
    let steps = items(&suite, "tests").flat_map(|test| items(test, "steps"));
    extra_in(&suite, SUITE_FIELDS)
        .or_else(|| items(&suite, "tests").find_map(|test| extra_in(test, TEST_FIELDS)))
        .or_else(|| steps.into_iter().find_map(|step| extra_in(step, STEP_FIELDS)))
}

/// The names that the user gave to tests.
pub fn own_names(path: &Path) -> Vec<String> {
    let suite = parse(path);
    let names = items(&suite, "tests").filter_map(|test| test["name"].as_str());
    names.filter(|name| is_own_name(name)).map(str::to_owned).collect()
}

/// A generated test is named by its id, which is sixteen hex digits.
pub fn is_own_name(name: &str) -> bool {
    name.len() != 16 || !name.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Null if it cannot be read, which the reader of suites explains.
fn parse(path: &Path) -> Json {
    let source = files::read(path).ok();
    source.and_then(|source| serde_json::from_str(source.text()).ok()).unwrap_or_default()
}

fn items<'a>(object: &'a Json, field: &str) -> impl Iterator<Item = &'a Json> + use<'a> {
    object[field].as_array().into_iter().flatten()
}

fn extra_in(object: &Json, known: &[&str]) -> Option<String> {
    object.as_object()?.keys().find(|field| !known.contains(&field.as_str())).cloned()
}
