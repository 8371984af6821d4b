use serde_json::json;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CodeOperator, Mutants, OwnTests, ProbeKind};
use sneakpath_process::Words;

use super::{assert_one_build_is_exact, cells, matrix, mutants, open, place};
use crate::project::Project;
use crate::tools::tool;

macro_rules! fixture {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("javascript/", $name)))),*]
    };
}

fn node_test(project: &Project, tests: &str) -> OwnTests {
    let folder = project.path("").canonicalize().unwrap();
    let suite = super::own_suite("node:test", folder.join(tests));
    OwnTests { suite, settings: Settings { folder, ..Settings::default() } }
}

/// Also shows that the tests pass with all of those switches in place.
fn assert_most_are_switched(harness: &OwnTests, mutants: &Mutants, percent: usize) {
    let lab = open(harness, mutants);
    let sites = lab.probes().iter().filter(|probe| matches!(probe.kind, ProbeKind::Site { .. }));
    let sites: Vec<_> = sites.map(|site| (site.file, &site.range)).collect();
    let alone = mutants.changes.iter().filter(|each| !sites.contains(&(each.file, &each.range)));
    let alone: Vec<_> =
        alone.map(|each| &mutants.files[each.file].text[each.range.clone()]).collect();
    assert!(
        alone.len() * 100 <= mutants.changes.len() * (100 - percent),
        "{alone:#?} of {}",
        mutants.changes.len()
    );
}

fn keep(mutants: &mut Mutants, chosen: &[(&str, &str)]) {
    let chosen = chosen.iter().map(|(old, new)| mutants.list[place(mutants, old, new)].clone());
    mutants.list = chosen.collect();
}

#[test]
#[ignore = "needs Node.js"]
fn one_build_equals_building_each_javascript_mutant_alone() {
    let project = Project::new(fixture!("traps.mjs", "loose.cjs", "traps.test.mjs"));
    let (files, harness) = (["traps.mjs", "loose.cjs"], node_test(&project, ""));
    let mut all = mutants(&project, &files, CodeOperator::preset("all").unwrap());
    assert_most_are_switched(&harness, &all, 90);

    // One mutant for each operator and line, of these operators.
    let operators = [CodeOperator::Aor, CodeOperator::Std, CodeOperator::Bcr, CodeOperator::Coi];
    let mut seen = std::collections::HashSet::new();
    all.list.retain(|mutant| {
        let change = &all.changes[mutant.changes[0]];
        let line = all.files[change.file].line_of(change.range.start);
        operators.contains(&change.operator)
            && seen.insert((change.file, line, change.operator as u8))
    });
    assert_one_build_is_exact(&harness, &all);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_loops_crashes_and_hogs_cost_only_their_own_cells() {
    let project = Project::new(fixture!("hazards.cjs", "hazards.test.cjs"));
    let mut mutants = mutants(&project, &["hazards.cjs"], &[CodeOperator::Std]);
    let guards = ["if (left--", "if (isSafe)", "if (kept", "if (depth"];
    keep(&mut mutants, &guards.map(|guard| (guard, "")));
    let rows = assert_one_build_is_exact(&node_test(&project, ""), &mutants);
    let causes = [Cause::Endless, Cause::Crash, Cause::Crash, Cause::Endless];
    for (test, (row, cause)) in rows.iter().zip(causes).enumerate() {
        let mut expected = [Cell::NotReached; 4];
        expected[test] = Cell::Killed { step: 0, cause };
        // On a busy machine, the clock ends the hog before it has filled its memory.
        if test == 2 && cells(row)[test].is_kill() {
            expected[test] = cells(row)[test];
        }
        assert_eq!(cells(row), expected);
    }
}

#[test]
#[ignore = "needs TypeScript"]
fn typescript_mutants_pass_the_users_own_compiler() {
    let project = Project::new(fixture!("typed.ts", "typed.test.ts"));
    let options = json!({"strict": true, "module": "commonjs", "target": "es2020", "lib": ["es5"],
        "outDir": "dist", "types": [], "skipLibCheck": true, "esModuleInterop": true});
    let config = json!({"compilerOptions": options});
    std::fs::write(project.path("tsconfig.json"), config.to_string()).unwrap();
    let modules = "declare module 'node:assert';\ndeclare module 'node:test';";
    std::fs::write(project.path("node.d.ts"), modules).unwrap();
    let tsc = tool("node/node_modules/.bin/tsc");
    let mut harness = node_test(&project, "dist");
    harness.settings.build = Some(Words(vec![tsc.display().to_string()]));

    let mut mutants = mutants(&project, &["typed.ts"], CodeOperator::preset("major").unwrap());
    assert_most_are_switched(&harness, &mutants, 60);
    keep(&mut mutants, &[("value * this", "+"), ("\"b\"", "\"\"")]);
    let rows = assert_one_build_is_exact(&harness, &mutants);
    assert!(rows.iter().all(|row| cells(row).iter().any(|cell| cell.is_kill())));
}

#[test]
#[ignore = "needs Node.js"]
fn the_features_of_node_test_each_judge_a_mutant() {
    let project = Project::new(fixture!("framework.test.mjs"));
    let sign = "export function sign(value) { if (value > 0) return 1; }";
    std::fs::write(project.path("sign.mjs"), sign).unwrap();
    let mut mutants = mutants(&project, &["sign.mjs"], &[CodeOperator::Std]);
    keep(&mut mutants, &[("if", "")]);
    let harness = node_test(&project, "framework.test.mjs");

    let tests = open(&harness, &mutants).names().to_vec();
    let names = tests.iter().map(|test| test.strip_prefix("framework.test.mjs > ").unwrap());
    let rows = matrix(&harness, &mutants, false);
    let killed = |cause| Cell::Killed { step: 0, cause };
    let expected = [
        ("hooks > inner > runs", Cell::NotReached),
        ("state > is fresh", Cell::Passed),
        ("same name", Cell::Passed),
        ("subtests", killed(Cause::Wrong)),
        ("callback", killed(Cause::Error)),
        ("mocks", killed(Cause::Wrong)),
        ("never settles", killed(Cause::Error)),
    ];
    assert_eq!(Vec::from_iter(names.zip(cells(&rows[0]).iter().copied())), expected);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_tests_have_coverage_calls_and_reasons_for_survivors() {
    let code = "\u{feff}export async function fee(n) {\r\n  await null;\r\n  if (n > 9) return n - 9;\r\n  \
                return twice(n) > 0;\r\n}\r\nconst twice = (n) => n + 2;\r\n";
    let test = "import test from 'node:test';\nimport { fee } from './bank.mjs';\n\
                test('fee', async (t) => t.assert.ok((await Promise.all([fee(2), fee(2)]))[0]));";
    let project = Project::new(&[("bank.mjs", code), ("bank.test.mjs", test)]);
    let (mutants, harness) =
        (mutants(&project, &["bank.mjs"], &[CodeOperator::Aor]), node_test(&project, ""));

    let lab = open(&harness, &mutants);
    let missed = super::missed(&lab, &mutants);
    assert_eq!(missed, [(ProbeKind::Branch(0), "n > 9"), (ProbeKind::Statement, "return n - 9;")]);
    assert_eq!(lab.coverage().tests[0].calls, 2);
    assert_eq!(lab.coverage().tests[0].recorded, [json!(["fee", 2]), json!(["fee", 2])]);

    let rows = matrix(&harness, &mutants, false);
    let cell = |old, new| cells(&rows[place(&mutants, old, new)])[0];
    assert_eq!(cell("n - 9", "+"), Cell::NotReached);
    assert_eq!(cell("n + 2", "*"), Cell::Uninfected);
    assert_eq!(cell("n + 2", "/"), Cell::Unseen);
    assert!(cell("n + 2", "-").is_kill());
}

#[test]
#[ignore = "needs Node.js"]
fn what_node_tests_leave_in_a_private_field_reaches_no_other_mutant() {
    let code = "class Store { #kept = new Map(); keep(key) { this.#kept.set(key, 1); }\n\
                has(key) { return this.#kept.has(key); } }\nexport const store = new Store();";
    let test = "import test from 'node:test';\nimport { store } from './bank.mjs';\n\
                test('keeps', (t) => { store.keep('a'); t.assert.ok(store.has('a')); });";
    let project = Project::new(&[("bank.mjs", code), ("bank.test.mjs", test)]);
    super::assert_no_state_passes_between_mutants(&project, "bank.mjs", &node_test(&project, ""));
}
