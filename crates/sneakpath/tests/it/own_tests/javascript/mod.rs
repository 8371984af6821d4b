//! node:test, Jest, Vitest and Mocha.

mod node_test;
mod runners;
mod runtime;
mod scripts;
mod warm;
mod workspaces;

use std::os::unix::fs::symlink;

use serde_json::Value;

use super::{score_fast, survivors};
use crate::sandbox::Sandbox;
use crate::tools::tool;

/// Each text has one mutant.
const MUTATE: &str = "--mutate --operators lvr --jobs 1";
const UNITS: &str = "exports.unit = () => 'kg';\nexports.spare = () => 'lb';\n";
/// For [`UNITS`] in `units.js`. It runs `spare`, and checks only `unit`.
const UNITS_TEST: &str = "const { unit, spare } = require('./units.js');
require('node:test')('unit', (t) => { spare(); t.assert.equal(unit(), 'kg'); });";

/// With the runners and TypeScript installed.
fn installed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    symlink(tool("node/node_modules"), sandbox.path("node_modules")).unwrap();
    sandbox
}

/// Scores the project the fast way, and checks which texts have survivors.
#[track_caller]
fn assert_survivors(sandbox: &Sandbox, arguments: &str, expected: &[&str]) -> Value {
    let scores = score_fast(sandbox, &format!("{arguments} {MUTATE}"));
    let texts = survivors(&scores, "old").into_iter().map(|old| old.trim_matches('\''));
    assert_eq!(Vec::from_iter(texts), expected);
    assert_ne!(scores["suites"][0]["code_killed"], 0);
    scores
}

/// The name of the runner, and the number of its tests.
fn suite_of(scores: &Value) -> (&str, u64) {
    let suite = &scores["suites"][0];
    (suite["name"].as_str().unwrap(), suite["tests"].as_u64().unwrap())
}
