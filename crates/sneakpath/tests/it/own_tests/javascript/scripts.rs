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

#[test]
#[ignore = "needs TypeScript"]
fn a_survivor_that_the_scripts_compiler_refuses_counts_in_no_score() {
    let config = r#"{"compilerOptions": {"outDir": "lib", "lib": ["es5"], "types": [], "skipLibCheck": true}, "include": ["src"]}"#;
    let code = "export const unit = (): string => 'kg';\nexport const spare = (): 'lb' => 'lb';";
    let sandbox = installed(&[
        ("package.json", r#"{"scripts": {"test": "tsc && node --test"}}"#),
        ("tsconfig.json", config),
        ("src/units.ts", code),
        ("lib/units.js", UNITS),
        ("units.test.js", &UNITS_TEST.replace("./", "./lib/")),
    ]);
    assert_eq!(tally(&score_fast(&sandbox, MUTATE)), (1, 1));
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
