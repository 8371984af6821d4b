//! The manual is true: its models load, its commands run, and its links lead somewhere.
//!
//! A page's blocks run in order in one folder, which starts with the ATM and the files of `reader`.
//!
//! | block | what happens |
//! | --- | --- |
//! | `sh` | every command must succeed |
//! | `console` | each `$` command must print the lines after it, where `...` is any text |
//! | `sh parse-only` | needs minutes, a cluster or the reader's server, so only its flags are checked |
//! | any, with `file=NAME` | is saved under that name |

mod page;

use std::path::Path;

use rayon::prelude::*;
use serde_json::json;

use crate::sandbox::{Run, Sandbox, quoted};
use crate::tools::tool;
use page::{Block, Page, root};

#[test]
fn every_model_passes_check_with_no_warning() {
    let blocks = Page::all().into_iter().flat_map(|page| page.blocks());
    let models = Vec::from_iter(blocks.filter(|block| block.language == "sneak"));
    assert!(!models.is_empty());
    for Block { place, text, .. } in models {
        let run = Sandbox::with(&[("model.sneak", &text)]).run("check --json");
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{place}\n{}", run.stdout);
        assert_eq!(run.json()["findings"], json!([]), "{place}");
    }
}

#[test]
#[ignore = "needs every tool that the manual uses"]
fn every_command_does_what_its_page_shows() {
    let outcomes: Vec<_> = Page::all().par_iter().flat_map(follow).collect();
    assert!(outcomes.len() > 30, "only {} blocks have commands", outcomes.len());
    let surprises = Vec::from_iter(outcomes.into_iter().filter_map(Result::err));
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().replace(' ', "-").to_lowercase();
        kept.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let mut broken = Vec::new();
    for Page { path, text } in Page::all() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            if !target.exists() || !wanted.is_empty() && !anchors.any(|it| it == wanted) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// One outcome for each block of commands.
fn follow(page: &Page) -> Vec<Result<(), String>> {
    let sandbox = Sandbox::atm();
    std::fs::remove_file(sandbox.path("sneakpath.toml")).unwrap();
    sandbox.copy(&root().join("examples/atm"), "examples/atm/");
    sandbox.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/manual/reader"), "");
    let outcome_of = |block: &Block| {
        if let Some(name) = block.marks.iter().find_map(|mark| mark.strip_prefix("file=")) {
            sandbox.write(name, &block.text);
        }
        let outcome = match block.language.as_str() {
            "sh" if block.marks == ["parse-only"] => parse(&sandbox, block),
            "sh" => succeed(shell(&sandbox, block, &block.text)),
            "console" => converse(&sandbox, block),
            "" if block.text.starts_with("sneakpath ") => Err("mark it as `sh`".to_owned()),
            _ => return None,
        };
        Some(outcome.map_err(|why| format!("{}\n{why}", block.place)))
    };
    page.blocks().iter().filter_map(outcome_of).collect()
}

/// Its `python3` has pytest.
fn shell(sandbox: &Sandbox, block: &Block, lines: &str) -> Run {
    let pytest = quoted(&tool("pytest/bin"));
    sandbox.shell(&format!("set -e; PATH={pytest}:$PATH\n{}\n{lines}", block.given))
}

fn succeed(run: Run) -> Result<(), String> {
    (run.status == Some(0)).then_some(()).ok_or(run.stdout + &run.stderr)
}

fn parse(sandbox: &Sandbox, block: &Block) -> Result<(), String> {
    let lines = block.text.lines().filter_map(|line| line.strip_prefix("sneakpath "));
    lines.into_iter().try_for_each(|line| {
        let words = shlex::split(line).unwrap();
        let own = words.iter().map(String::as_str).take_while(|it| !["--", ">"].contains(it));
        succeed(sandbox.run(&format!("{} --help", shlex::try_join(own).unwrap())))
    })
}

fn converse(sandbox: &Sandbox, block: &Block) -> Result<(), String> {
    format!("\n{}", block.text).split("\n$ ").skip(1).try_for_each(|exchange| {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let run = shell(sandbox, block, command);
        if matches!(run.status, Some(0 | 1)) && is_excerpt(shown.trim(), run.stdout.trim()) {
            Ok(())
        } else {
            Err(format!("$ {command}\n{}{}", run.stdout, run.stderr))
        }
    })
}

fn is_excerpt(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown == printed };
    let (middle, end) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inner = printed.strip_prefix(start.trim()).and_then(|it| it.strip_suffix(end.trim()));
    let after = |text: &'_ str, piece: &str| text.find(piece).map(|at| at + piece.len());
    inner.is_some_and(|inner| {
        let mut pieces = middle.split("...").map(str::trim);
        pieces.try_fold(0, |from, piece| Some(from + after(&inner[from..], piece)?)).is_some()
    })
}
