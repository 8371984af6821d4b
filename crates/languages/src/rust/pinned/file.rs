//! Puts tests together as one integration test.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Stdio;

use sneakpath_emit::pinned::Setting;
use sneakpath_process::{Invocation, temporary_file};

use super::imports::Imports;
use crate::rust::caller::form::Notes;
use crate::rust::driver::items::LONE_FILE;
use crate::rust::spelling::SPELLING;

/// Unlike `#[should_panic]`, it tells which call panics, and lets the test go on.
const PANIC_OF: &str = r#"/// The message with which the call panics, if it does.
fn panic_of<T>(call: impl FnOnce() -> T) -> Option<String> {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).err()?;
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.or_else(|| payload.downcast_ref().cloned()).or_else(|| Some(String::new()))
}
"#;

const TAKE_TURN: &str = r"/// The code has static variables, so these tests must not run at once.
fn take_turn() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(|poison| poison.into_inner())
}
";

/// What the tests need besides themselves.
#[derive(Default)]
pub(super) struct Needs {
    pub traits: Vec<String>,
    pub catches_panics: bool,
}

pub(super) fn text(
    setting: &Setting<'_>,
    notes: &Notes,
    needs: &Needs,
    header: &[String],
    tests: &[String],
) -> String {
    let mut imports = Imports::new(&notes.root);
    let is_in_prelude = |path: &str| path.starts_with("std::") && notes.edition.as_str() >= "2021";
    let traits = needs.traits.iter().filter(|path| !is_in_prelude(path));
    let hidden = traits.filter(|path| !imports.add(path)).map(|it| format!("use {it} as _;\n\n"));
    let hidden = String::from_iter(hidden);
    let tests = Vec::from_iter(tests.iter().map(|test| imports.shortened(test))).join("\n");
    let declaration = match notes.edition.as_str() {
        _ if notes.root == LONE_FILE => {
            let path = SPELLING.string_literal(&(setting.way_to)(&setting.root.join(&notes.home)));
            format!("#[allow(dead_code)]\n#[path = {path}]\nmod subject;\n\n")
        }
        "2015" => format!("extern crate {};\n\n", notes.root),
        _ => String::new(),
    };
    let header = String::from_iter(header.iter().map(|line| SPELLING.comment(line) + "\n"));
    let helpers =
        [needs.catches_panics.then_some(PANIC_OF), notes.shares_state.then_some(TAKE_TURN)];
    let helpers = String::from_iter(helpers.into_iter().flatten().flat_map(|it| ["\n", it]));
    let text = format!("{header}\n{declaration}{}{hidden}{tests}{helpers}", imports.lines());
    formatted(&text, setting.file, &notes.edition).unwrap_or(text)
}

/// By the project's own rules. `None` if `rustfmt` is not there.
fn formatted(text: &str, file: &Path, edition: &str) -> Option<String> {
    let mut input = temporary_file().ok()?;
    input.write_all(text.as_bytes()).and_then(|()| input.rewind()).ok()?;
    let folder = file.ancestors().find(|it| it.is_dir())?;
    let mut rustfmt = Invocation::new(folder, "rustfmt").args(["--edition", edition]).command();
    let output = rustfmt.stdin(input).stdout(Stdio::piped()).stderr(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|it| output.status.success() && !it.is_empty())
}
