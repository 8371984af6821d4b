use serde_json::{Value, json};

use super::{MUTATE, UNITS, UNITS_TEST, assert_survivors, installed, suite_of};
use crate::own_tests::{score_fast, tally};
use crate::sandbox::Sandbox;

fn with_scripts(scripts: &Value, test: &str) -> Sandbox {
    let package = json!({"name": "units", "scripts": scripts}).to_string();
    Sandbox::with(&[("package.json", &package), ("units.js", UNITS), ("units.test.js", test)])
}

#[test]
#[ignore = "needs Node.js"]
fn a_script_keeps_its_builds_and_variables_and_drops_linters_and_coverage() {
    let scripts = json!({
        "pretest": "npm run -s lint && cp units.js 'the copy.cjs'",
        "lint": "false",
        "test": "xo && cross-env \"MODE=a b\" c8 --check-coverage --lines 100 yarn unit",
        "unit": "export MORE=$MODE && node --test",
        "posttest": "nyc report | coveralls",
    });
    let check = "if (process.env.MORE + process.env.npm_package_name != 'a bunits') throw 1;";
    let test = format!("{check}\n{}", UNITS_TEST.replace("units.js", "the copy.cjs"));
    assert_survivors(&with_scripts(&scripts, &test), "", &["lb"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_script_may_start_its_runner_twice() {
    let scripts = json!({
        "test": "run-s test:*",
        "test:unit": "NAME=unit node --test",
        "test:spare": "NAME=spare node --test",
    });
    let test = "require('node:test')('one', (t) => t.assert.ok(require('./units.js')[process.env.NAME]()));";
    let scores = assert_survivors(&with_scripts(&scripts, test), "", &[]);
    assert_eq!(suite_of(&scores), ("node:test", 2));
}

#[test]
#[ignore = "needs Node.js"]
fn a_script_with_a_runner_that_we_do_not_know_is_judged_by_its_status() {
    let scripts = json!({"test": "eslint . && node units.test.js > /dev/null"});
    let test = "require('assert').equal(require('./units.js').unit(), 'kg');";
    let scores = assert_survivors(&with_scripts(&scripts, test), "", &["lb"]);
    assert_eq!(suite_of(&scores), ("npm test", 1));
}

/// Only `spare.js` checks `spare`.
fn with_second_test(scripts: &Value) -> Sandbox {
    let sandbox = with_scripts(scripts, UNITS_TEST);
    sandbox.write("checks/spare.js", "require('assert').ok(require('../units.js').spare());");
    sandbox
}

#[test]
#[ignore = "needs Node.js"]
fn no_test_of_a_script_is_taken_for_a_linter_or_a_build() {
    let after = |name: &str, text: &str| json!({"test": format!("node --test && npm run {name}"), name: text});
    for scripts in [
        after("lint", "eslint . && node --test checks/spare.js"),
        after("test:format", "node checks/spare.js"),
        after("more", "rm -rf out; node --test checks/spare.js"),
        after("more", "echo x | node checks/spare.js"),
        json!({"test": "node checks/spare.js && node --test"}),
        json!({"test": "node --test && npm run one checks/spare.js", "one": "node --test"}),
        json!({"pretest": "node checks/spare.js || exit 1", "test": "node --test"}),
        json!({"test": "run-s a:* \"b -- checks/spare.js\"", "a:a": "node --test", "a:a:slow": "false", "b": "node --test"}),
    ] {
        let scores = score_fast(
            &with_second_test(&scripts),
            &MUTATE.replace("--mutate", "--mutate units.js"),
        );
        assert_eq!(tally(&scores), (2, 2), "{scripts}");
    }
}

#[test]
#[ignore = "needs Node.js"]
fn a_script_keeps_what_it_sources_and_sets_in_its_shell() {
    let script = "export GONE=1 && . ./env.sh && unset GONE && umask 027 && node --test";
    let check = "const { KEPT, LOCAL, GONE } = process.env;
        if (!KEPT || LOCAL || GONE || process.umask() != 0o27) throw 1;";
    let sandbox = with_scripts(&json!({"test": script}), &format!("{check}\n{UNITS_TEST}"));
    sandbox.write("env.sh", "export KEPT=1\nLOCAL=1\n");
    assert_eq!(suite_of(&assert_survivors(&sandbox, "", &["lb"])), ("node:test", 1));
}

#[test]
fn a_task_that_names_no_script_is_not_passed_over() {
    let sandbox = with_scripts(&json!({"test": "run-s unit absent", "unit": "node --test"}), "");
    let run = sandbox.run(&format!("score {MUTATE}"));
    assert!(run.stderr.contains("run-s unit absent"), "{}", run.stderr);
}

#[test]
#[ignore = "needs TypeScript"]
fn a_survivor_that_the_scripts_compiler_refuses_counts_in_no_score() {
    let config = r#"{"compilerOptions": {"outDir": "lib", "lib": ["es5"], "types": [], "skipLibCheck": true}, "include": ["src"]}"#;
    let code = "export const unit = (): string => 'kg';\nexport const spare = (): 'lb' => 'lb';";
    let sandbox = installed(&[
        ("make.sh", "tsc"),
        ("tsconfig.json", config),
        ("src/units.ts", code),
        ("lib/units.js", UNITS),
        ("units.test.js", &UNITS_TEST.replace("./", "./lib/")),
    ]);
    for script in ["tsc && node --test", "sh make.sh && node --test"] {
        sandbox.write("package.json", json!({"scripts": {"test": script}}).to_string());
        assert_eq!(tally(&score_fast(&sandbox, MUTATE)), (1, 1), "{script}");
    }
}

#[test]
#[ignore = "needs Node.js"]
fn mocks_stories_settings_and_built_files_are_not_mutated() {
    let sandbox = with_scripts(&json!({"test": "node --test"}), UNITS_TEST);
    let others =
        ["__mocks__/a.js", "spec/a.js", "dist/a.js", "a.stories.jsx", "karma.conf.js", "a.js"];
    others.iter().for_each(|name| sandbox.write(name, UNITS));
    sandbox.write("a.js.map", "{}");
    sandbox.write("lib/spec/own.js", "exports.own = 'own';");
    assert_survivors(&sandbox, "", &["own", "lb"]);
}

#[test]
fn a_runner_that_is_not_installed_is_named() {
    let sandbox = with_scripts(&json!({"test": "ts-mocha -t 5"}), "");
    let run = sandbox.run(&format!("score {MUTATE}")).exits(3);
    run.complains("`ts-mocha -t 5` cannot start").complains("npm install");
}

#[test]
fn a_script_that_tests_nothing_or_calls_itself_is_no_suite() {
    for script in ["echo \"Error: no test specified\" && exit 1", "npm test", "", "&&"] {
        let sandbox = with_scripts(&json!({"test": script}), "");
        sandbox.run(&format!("score {MUTATE}")).exits(2).complains("no tests were found");
    }
}
