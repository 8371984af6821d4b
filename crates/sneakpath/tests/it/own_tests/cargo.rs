//! cargo. With `lvr`, each text in the code is one mutant, which is named by that text.

use super::{score_fast, score_switched, survivors, tally, uncounted};
use crate::sandbox::Sandbox;

const TEXTS: &str = "--mutate --operators lvr --jobs 1";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n{rest}\n")
}

fn package(rest: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.write("Cargo.toml", manifest("shop", &format!("{rest}\n[workspace]")));
    sandbox
}

#[test]
#[ignore = "slow"]
fn tests_get_the_variables_and_the_folder_that_cargo_gives_them() {
    let check = r#"use std::{env::var, fs, process::Command};
        #[test] fn surroundings() {
            for name in ["MODE", "with-dash", "FROM_SCRIPT", "CARGO_PKG_NAME", "OUT_DIR"] { var(name).unwrap(); }
            assert!(fs::exists("Cargo.toml").unwrap());
            fs::create_dir(concat!(env!("CARGO_TARGET_TMPDIR"), "/once")).unwrap();
            fs::create_dir("target/debug/once").unwrap();
            fs::create_dir(std::env::current_exe().unwrap().with_file_name("once")).unwrap();
        }
        #[test] fn child() {
            let output = Command::new("target/debug/shop").env_clear().output().unwrap();
            assert_eq!(output.stdout, b"open\n");
        }"#;
    let main = r#"fn sign() -> &'static str { let _ = String::from("idle"); "open" }
        fn main() { println!("{}", sign()); }"#;
    let sandbox = package(
        "",
        &[
            (".cargo/config.toml", "[env]\nMODE = 'test'\nwith-dash = '1'\n[term]\nquiet = true\n"),
            ("build.rs", r#"fn main() { println!("cargo::rustc-env=FROM_SCRIPT=1"); }"#),
            ("src/main.rs", main),
            ("tests/check.rs", check),
        ],
    );
    let (scores, _) = score_switched(&sandbox, TEXTS);
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((1, 2), vec!["\"idle\""]));
    assert!(!sandbox.path("target").exists() && !sandbox.path("Cargo.lock").exists());
}

#[test]
#[ignore = "slow"]
fn documentation_tests_kill_and_are_compiled_once_for_all_switches() {
    let code = r#"
        /// ```
        /// assert_eq!(shop::currency(), "EUR");
        /// ```
        /// ```no_run
        /// assert_eq!(shop::unit(), "kg");
        /// ```
        /// ```ignore
        /// panic!();
        /// ```
        pub fn currency() -> &'static str { "EUR" }
        /// ```should_panic
        /// assert!(shop::name().is_empty());
        /// ```
        pub fn name() -> &'static str { "Ann" }
        pub fn unit() -> &'static str { "kg" }"#;
    let (scores, log) = score_switched(&package("", &[("src/lib.rs", code)]), TEXTS);
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((2, 3), vec!["\"kg\""]));
    assert_eq!(scores["suites"][0]["tests"], 3);
    assert!(log.contains("rust_out"), "{log}");
}

#[test]
#[ignore = "slow"]
fn the_tests_of_a_program_share_its_state_and_one_without_a_harness_is_one_test() {
    let code = r#"use std::sync::Mutex;
        pub static LAST: Mutex<&str> = Mutex::new("");
        pub fn store() { *LAST.lock().unwrap() = "stored"; }
        pub fn alone() -> &'static str { "alone" }
        #[test] fn a_writes() { store(); }
        #[test] fn b_reads() { assert_eq!(*LAST.lock().unwrap(), "stored"); }
        #[test] #[ignore] fn c_is_ignored() { panic!(); }"#;
    let sandbox = package(
        "[[test]]\nname = 'own'\nharness = false",
        &[
            ("src/lib.rs", code),
            ("tests/own.rs", r#"fn main() { assert_eq!(shop::alone(), "alone"); }"#),
        ],
    );
    let (scores, _) = score_switched(&sandbox, &format!("{TEXTS} --matrix kills.csv"));
    assert_eq!(tally(&scores), (2, 2));
    let kills = sandbox.read("kills.csv");
    assert!(kills.contains("src/lib.rs::b_reads") && kills.contains("tests/own.rs"), "{kills}");
    assert!(!kills.contains("c_is_ignored"), "{kills}");
}

#[test]
#[ignore = "slow"]
fn a_workspace_has_its_macros_and_the_code_of_its_build_scripts_mutated() {
    let rest = "[dependencies]\nwords.path = 'words'\n[build-dependencies]\ntool.path = 'tool'";
    let macros = r#"#[proc_macro]
        pub fn word(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            proc_macro::TokenTree::from(proc_macro::Literal::string("macro")).into()
        }"#;
    let tool = r#"pub fn stamp() -> &'static str { "script" }
        pub fn own() -> &'static str { "member" }
        #[test] fn is_own() { assert_eq!(own(), "member"); }"#;
    let check = r#"#[test] fn built() { assert_eq!((words::word!(), env!("STAMP")), ("macro", "script")); }"#;
    let sandbox = package(
        rest,
        &[
            ("build.rs", r#"fn main() { println!("cargo::rustc-env=STAMP={}", tool::stamp()); }"#),
            ("src/lib.rs", check),
            ("words/Cargo.toml", &manifest("words", "[lib]\nproc-macro = true")),
            ("words/src/lib.rs", macros),
            ("tool/Cargo.toml", &manifest("tool", "")),
            ("tool/src/lib.rs", tool),
        ],
    );
    sandbox.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['fuzz']");
    sandbox.write("fuzz/Cargo.toml", manifest("fuzz", "metadata.cargo-fuzz = true"));
    sandbox.write("fuzz/src/main.rs", "#![no_main]\nuse libfuzzer_sys::fuzz_target;");
    assert_eq!(tally(&score_fast(&sandbox, "--mutate --operators lvr --jobs 2")), (3, 3));
}

#[test]
#[ignore = "slow"]
fn code_that_cfg_leaves_out_counts_in_no_score() {
    let code = r#"
        #[cfg(windows)] mod windows;
        #[cfg(feature = "on")] pub fn on() -> &'static str { "untested" }
        #[cfg(feature = "off")] pub fn off() -> &'static str { "item" }
        pub fn system(is_known: bool) -> &'static str {
            #[cfg(windows)] drop("statement");
            let _ = match is_known { #[cfg(windows)] true => Some("arm"), _ => None::<&str> };
            #[cfg(unix)] { "unix" }
            #[cfg(windows)] { "block" }
        }
        #[test] fn knows() { assert_eq!(system(true), "unix"); }"#;
    let sandbox = package(
        "[features]\non = []\noff = []",
        &[
            ("sneakpath.toml", "[rust]\nfeatures = 'on'\n"),
            ("src/lib.rs", code),
            ("src/windows.rs", r#"pub fn name() -> &'static str { "file" }"#),
        ],
    );
    let (scores, _) = score_switched(&sandbox, TEXTS);
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((1, 2), vec!["\"untested\""]));
    let left_out = uncounted(&scores, "leaves this code out").join(" ");
    assert_eq!(left_out, r#""item" "statement" "arm" "block" "file""#);
}

#[test]
#[ignore = "slow"]
fn a_model_s_tests_are_not_scored_on_code_that_cfg_leaves_out() {
    let code = r#"#[derive(Default)] pub struct Bell;
        impl Bell {
            pub fn ring(&mut self) -> &'static str { "ding" }
            #[cfg(windows)] pub fn other(&self) -> &'static str { "dong" }
        }"#;
    let model = "machine Bell\ninput ring\noutput ding\ninitial On\nOn -> On : ring / emit ding\n";
    let sandbox = Sandbox::with(&[("bell.sneak", model), ("bell.rs", code)]);
    let line = "--criterion transitions --impl bell.rs --mutate bell.rs --operators lvr";
    assert_eq!(tally(&super::score(&sandbox, line)), (1, 1));
}

#[test]
#[ignore = "slow"]
fn a_survivor_that_the_compiler_refuses_as_a_plain_edit_counts_in_no_score() {
    let code = "#![deny(warnings)]\n#![forbid(unsafe_code)]
        pub fn log(n: i32) { keep(1); keep(n); }
        pub fn keep(_: i32) {}
        pub fn list() { let mut all = Vec::new(); all.push(()); all.clear(); }
        #[test] fn runs() { log(1); list(); }";
    let sandbox = package("", &[("src/lib.rs", code)]);
    let (scores, _) = score_switched(&sandbox, "--mutate --operators std --jobs 1");
    assert_eq!(survivors(&scores, "old"), ["keep(1);", "all.clear();"]);
    assert_eq!(uncounted(&scores, "unused variable"), ["keep(n);"]);
    assert_eq!(uncounted(&scores, "type annotations"), ["all.push(());"]);
}

#[test]
#[ignore = "slow"]
fn a_runner_of_the_user_s_own_still_starts_each_test() {
    let code = r#"pub fn unit() -> &'static str { "kg" }
        #[test] fn is_run() { assert_eq!(std::env::var("UNIT").unwrap(), unit()); }"#;
    let sandbox = package(
        "",
        &[
            (".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'env UNIT=kg'\n"),
            ("src/lib.rs", code),
        ],
    );
    assert_eq!(tally(&score_switched(&sandbox, TEXTS).0), (1, 1));
}

#[test]
#[ignore = "slow"]
fn a_failing_test_is_named_with_the_command() {
    let code = "pub fn one() -> i32 { 1 }\n#[test] fn is_two() { assert_eq!(one(), 2); }";
    let run = package("", &[("src/lib.rs", code)]).run("score --mutate");
    assert_ne!(run.status, Some(0));
    run.complains("`cargo test`").complains("src/lib.rs::is_two").complains("left: 1");
}
