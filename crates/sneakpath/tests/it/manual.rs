//! The models that the manual shows.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::sandbox::Sandbox;

/// Each `sneak` block of a page, with the line of its opening fence.
fn models_in(page: &str) -> Vec<(usize, String)> {
    let mut lines = (1..).zip(page.lines());
    let mut models = Vec::new();
    while let Some((start, _)) = lines.find(|(_, line)| line.trim() == "```sneak") {
        let block = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        models.push((start, block.collect::<Vec<_>>().join("\n")));
    }
    models
}

#[test]
fn every_model_in_the_manual_passes_check_with_no_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut checked = 0;
    for page in pages.chain([root.join("README.md")]) {
        for (line, model) in models_in(&fs::read_to_string(&page).unwrap()) {
            let run = Sandbox::with(&[("model.sneak", &model)]).run("check --json");
            let place = format!("{}:{line}", page.display());
            assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{place}\n{}", run.stdout);
            assert_eq!(run.json()["findings"], json!([]), "{place}");
            checked += 1;
        }
    }
    assert!(checked > 0, "the manual has no `sneak` block");
}
