use std::os::unix::fs::symlink;

use serde_json::json;

use super::{MUTATE, UNITS, UNITS_TEST, assert_survivors, suite_of};
use crate::own_tests::tally;
use crate::sandbox::Sandbox;

/// Only a test of `shop` checks `spare` of `units`.
fn workspace(script: Option<&str>) -> Sandbox {
    let member =
        |name| json!({"name": name, "main": "units.js", "scripts": {"test": "node --test"}});
    let top = json!({"workspaces": ["packages/*"], "scripts": {"test": script}});
    let test = "require('node:test')('spare', (t) => t.assert.ok(require('@a/units').spare()));";
    let sandbox = Sandbox::with(&[
        ("package.json", &top.to_string()),
        ("packages/units/package.json", &member("@a/units").to_string()),
        ("packages/units/units.js", UNITS),
        ("packages/units/units.test.js", UNITS_TEST),
        ("packages/shop/package.json", &member("@a/shop").to_string()),
        ("packages/shop/shop.test.js", test),
        ("node_modules/@a/.keep", ""),
    ]);
    symlink("../../packages/units", sandbox.path("node_modules/@a/units")).unwrap();
    sandbox
}

#[test]
#[ignore = "needs Node.js"]
fn the_tests_of_each_member_run_whether_or_not_the_top_delegates_to_them() {
    for script in [None, Some("npm run test --workspaces --if-present"), Some("lerna run test")] {
        let scores = assert_survivors(&workspace(script), "", &[]);
        assert_eq!(suite_of(&scores), ("node:test", 2), "{script:?}");
    }
}

#[test]
#[ignore = "needs Node.js"]
fn a_filter_chooses_among_the_members_of_a_pnpm_workspace() {
    let sandbox = workspace(Some("pnpm -r --filter '!@a/shop' run test"));
    sandbox.edit("package.json", "workspaces", "unused");
    sandbox.write("pnpm-workspace.yaml", "packages:\n  # Ours.\n  - 'packages/*'\nother:\n  - x\n");
    assert_survivors(&sandbox, "", &["lb"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_member_is_scored_from_inside_with_the_links_of_its_workspace() {
    let sandbox = workspace(None);
    sandbox.edit("packages/units/units.test.js", "./units.js", "@a/units");
    let scores = sandbox
        .shell(&format!("cd packages/units && sneakpath score {MUTATE} --json"))
        .exits(0)
        .json();
    assert_eq!(tally(&scores), (1, 2));
    assert!(scores["suites"][0]["audit"]["fallback"].is_null());
}
