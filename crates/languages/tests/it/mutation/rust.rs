use serde_json::json;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CodeOperator, Mutants, OwnTests, ProbeKind};

use super::{assert_one_build_is_exact, cells, matrix, missed, mutants, open, place};
use crate::project::Project;

fn own_tests(project: &Project, file: &str) -> OwnTests {
    let folder = project.path("").canonicalize().unwrap();
    let suite = super::own_suite("cargo test", folder.join(file));
    OwnTests { suite, settings: Settings { folder, ..Settings::default() } }
}

/// A lone build costs a compile, so there is one mutant for each trap.
fn keep(mutants: &mut Mutants, traps: &[(&str, &str)]) {
    let chosen = traps.iter().map(|(old, new)| mutants.list[place(mutants, old, new)].clone());
    mutants.list = chosen.collect();
}

#[test]
#[ignore = "slow"]
fn one_build_equals_building_each_rust_mutant_alone() {
    let main = r#"fn main() { println!("{} {}", traps::double(4), traps::fill(3).len()); }"#;
    let project = Project::new(&[
        ("Cargo.toml", "[package]\nname = \"traps\"\nedition = \"2021\"\n[workspace]\n"),
        ("src/lib.rs", include_str!("rust/traps.rs")),
        ("src/main.rs", main),
        ("tests/checks.rs", include_str!("rust/checks.rs")),
    ]);
    let mut mutants = mutants(&project, &["src/lib.rs"], CodeOperator::ALL);
    let traps = [
        ("1", "0"),
        ("size >>= 8", "{}"),
        ("size >>= 60", "{}"),
        ("left = less", "{}"),
        ("one + other", "-"),
    ];
    keep(&mut mutants, &traps);
    let harness = own_tests(&project, "Cargo.toml");
    let rows = assert_one_build_is_exact(&harness, &mutants);
    for (row, cause) in rows.iter().zip([Cause::Wrong, Cause::Endless, Cause::Crash, Cause::Crash])
    {
        assert_eq!(cells(row).len(), 5);
        assert!(cells(row).contains(&Cell::Killed { step: 0, cause }), "{row:?}");
    }
}

#[test]
fn switches_in_rust_keep_places_constants_and_literals() {
    let project = Project::new(&[("places.rs", include_str!("rust/places.rs"))]);
    let mutants = mutants(&project, &["places.rs"], CodeOperator::ALL);
    let harness = own_tests(&project, "places.rs");
    let lab = open(&harness, &mutants);
    let sites = lab.probes().iter().filter(|at| matches!(at.kind, ProbeKind::Site { .. }));
    let sites = Vec::from_iter(sites.map(|site| &mutants.files[0].text[site.range.clone()]));
    for site in ["&[7, 8]", "3_000_000_000 as u64", "one.0 < other.1", "slot.1 += 1;"] {
        assert!(sites.contains(&site), "{site} is not in {sites:?}");
    }
}

#[test]
fn rust_tests_have_coverage_calls_and_reasons_for_survivors() {
    let code = "\u{feff}fn fee(n: i32) -> i32 {\r\n if n > 9 { return n - 9; }\r\n twice(n) }\r\n\
                fn twice(n: i32) -> i32 { n + 2 }\r\n#[test] fn pays() { assert!(fee(2) > 0); }";
    let project = Project::new(&[("bank.rs", code)]);
    let mutants = mutants(&project, &["bank.rs"], &[CodeOperator::Aor]);
    let harness = own_tests(&project, "bank.rs");

    let lab = open(&harness, &mutants);
    let tests = lab.names();
    assert_eq!(tests, ["bank.rs::pays"]);
    let missed = missed(&lab, &mutants);
    assert_eq!(missed, [(ProbeKind::Branch(0), "n > 9"), (ProbeKind::Statement, "return n - 9;")]);
    assert_eq!(lab.coverage().tests[0].calls, 1);
    assert_eq!(lab.coverage().tests[0].recorded, [json!(["fee", 2])]);

    let rows = matrix(&harness, &mutants, false);
    let cell = |old, new| cells(&rows[place(&mutants, old, new)])[0];
    assert_eq!(cell("n - 9", "+"), Cell::NotReached);
    assert_eq!(cell("n + 2", "*"), Cell::Uninfected);
    assert_eq!(cell("n + 2", "/"), Cell::Unseen);
    assert!(cell("n + 2", "-").is_kill());
}
