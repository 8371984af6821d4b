//! The example that tests a generic type from Go's registry.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs Go and its registry"]
fn golang_lru_passes_with_no_code_of_ours_until_the_model_is_wrong() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("init --example golang_lru").exits(0);
    assert!(sandbox.read("golang_lru.sneak").lines().count() <= 50);
    assert_eq!(sandbox.run("test --criterion default").exits(0).prints("PASS").stderr, "");
    sandbox.run("export -o lru_test.go").exits(0);
    sandbox.shell("go test").exits(0);

    sandbox.edit("golang_lru.sneak", "/ order = order - [k] + [k]; return", "/ return");
    sandbox.run("test --criterion default").exits(1).prints("keys");
    sandbox.run("export -o lru_test.go").exits(0);
    sandbox.shell("go test").exits(1).prints("expected");
}
