//! Mutants of C, from the command line: the README's first command, the driver, and the small programs.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
#[ignore = "slow"]
fn the_readme_s_first_command_scores_the_c_atm_as_it_shows() {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- "));
    let command = command.unwrap().replace("examples/atm/", "").replace("examples/atm", ".");
    assert!(command.contains("--impl atm.c"), "{command}");
    let sandbox = Sandbox::atm();
    let run = sandbox.run(&command).exits(0);
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.contains("model mutants") && shown.contains("code survivors"));
    assert!(run.stdout.lines().count() <= 30, "{}", run.stdout);
    for line in shown.lines().filter(|line| line.trim() != "...") {
        assert!(run.stdout.contains(&line.replace("examples/atm/", "")), "{line}\n{}", run.stdout);
    }
    let faulty = sandbox.run(&command.replace("atm.c", "faulty_atm.c"));
    assert!(faulty.status != Some(0) && faulty.stderr.contains("fails on the unmutated code"));
}

#[test]
fn the_driver_outlives_its_mutants_and_tells_why_each_survives() {
    let sandbox = Sandbox::with(&[
        (
            "bell.sneak",
            "machine Bell\ninput ring\noutput ding\ninitial Idle\nIdle -> Idle : ring / emit ding\n",
        ),
        ("bell.h", "typedef const char *Sound;\n"),
        (
            "bell.c",
            r#"#include "bell.h"
            static int rings, *counter;
            void bell_reset(void) { counter = &rings; }
            Sound bell_ring(void) {
                int two = 2, left = two + 2;
                while (left != 0) { left--; }
                if (left) return left - 7 ? "dong" : 0;
                return ++*counter ? "ding" : 0;
            }"#,
        ),
    ]);
    let command = "score --criterion transitions --impl bell.c --mutate bell.c --operators aor,std";
    let run = sandbox.run(&format!("{command} --matrix one.csv")).exits(0);
    for reason in ["not reached", "never infected", "infected but never seen"] {
        assert!(run.stdout.contains(reason), "{reason}\n{}", run.stdout);
    }
    let matrix = sandbox.read("one.csv").to_lowercase();
    assert!(matrix.contains("crash") && matrix.contains("endless"), "{matrix}");
}

#[test]
#[ignore = "slow"]
fn every_small_program_has_a_pool_that_passes_and_kills() {
    let sandbox = Sandbox::example("c_programs");
    let folders = fs::read_dir(sandbox.path("")).unwrap().flatten().filter(|it| it.path().is_dir());
    let names: Vec<_> = folders.map(|it| it.file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 10);
    for name in names {
        assert!(sandbox.read("README.md").contains(&format!("]({name})")), "{name}");
        let report = sandbox.run(&format!("score {name} --operators coi --json")).exits(0).json();
        let suite = &report["suites"][0];
        assert!(
            suite["tests"].as_u64() >= Some(30) && suite["code_killed"].as_u64() > Some(0),
            "{name}"
        );
    }
}
