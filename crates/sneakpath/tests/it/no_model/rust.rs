//! Rust with no model.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow"]
fn tests_of_every_kind_of_type_pass_without_a_warning() {
    let manifest = "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";
    let code = include_str!("rust/shop.rs");
    let sandbox = Sandbox::with(&[("Cargo.toml", manifest), ("src/lib.rs", code)]);
    let run = sandbox.run("harden --mutate src -o tests/pinned.rs --effort 60000steps --jobs 1");
    let said = format!("{}{}", run.stdout, run.stderr);
    for expected in [
        "which pass under cargo test",
        "address: no value can be made for `host: std::net::Ipv4Addr`",
        "label: a call of it does not compile: the trait bound",
        "middle([])\n    throws panic(\"index out of bounds",
    ] {
        assert!(said.contains(expected), "no `{expected}` in:\n{said}");
    }
    assert!(!said.contains("the process exited"), "an endless loop is no crash:\n{said}");
    let tests = sandbox.read("tests/pinned.rs");
    for expected in [
        "panic_of(|| Match::<i32>::new(0))",
        "panic_of(|| widest([0",
        "Err(Refusal::Full { .. })",
        "let mut match_ = ",
        "matches!(Size::Small.grown(), Size::Box(1, ",
        "halve(&mut numbers, ",
        ".shout().as_deref()",
    ] {
        assert!(tests.contains(expected), "no `{expected}` in:\n{tests}");
    }
    for unwanted in ["save(", "is_stocked(", "is_loud(", "middle(&[])"] {
        assert!(!tests.contains(unwanted), "`{unwanted}` in:\n{tests}");
    }
    sandbox.shell("RUSTFLAGS=-Dwarnings cargo check --tests --target-dir target").exits(0);
}

#[test]
#[ignore = "slow"]
fn files_differ_by_their_results_and_not_by_hashing_or_statics() {
    let old = "use std::{collections::HashSet, sync::atomic::{AtomicU8, Ordering}};
        static NEXT: AtomicU8 = AtomicU8::new(0);
        pub fn ticket() -> u8 { NEXT.fetch_add(1, Ordering::Relaxed) }
        pub fn listed(codes: HashSet<u8>) -> Vec<u8> { codes.into_iter().collect() }
        pub fn fees(weight: u8) -> Vec<bool> { vec![weight > 20; 99] }
        pub fn home() -> std::net::Ipv4Addr { [127, 0, 0, 1].into() }";
    let sandbox = Sandbox::with(&[("old.rs", old), ("new.rs", &old.replace("> 20", ">= 20"))]);
    let result = sandbox.run("compare old.rs new.rs --effort 3000steps --json").exits(1).json();
    let [only] = &result["differences"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!(only["calls"], serde_json::json!(["fees(20)"]));
    assert_eq!(result["not_compared"][0]["name"], "home", "{result}");
}
