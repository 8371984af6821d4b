//! What is special to the driver for Go.

use super::conformance::test;
use crate::sandbox::{DOOR, Sandbox};

const MODULE: (&str, &str) = ("go.mod", "module shop\n\ngo 1.18\n");
const DOOR_TYPE: &str = r#"package door

type Door struct{ isOpen bool }

func (d *Door) Push() string {
	if d.isOpen {
		return ""
	}
	d.isOpen = true
	return "opened"
}

func (d *Door) Pull() string {
	if !d.isOpen {
		return ""
	}
	d.isOpen = false
	return "closed"
}
"#;
/// No deeper tests follow.
const SUITE: &[&str] = &["--criterion", "default"];

fn door() -> Sandbox {
    Sandbox::with(&[("door.sneak", DOOR), ("door.go", DOOR_TYPE)])
}

#[test]
#[ignore = "needs Go"]
fn a_generic_type_in_an_internal_package_takes_records_maps_and_handles() {
    let sandbox = Sandbox::with(&[
        MODULE,
        ("store.sneak", include_str!("go/store.sneak")),
        ("internal/store/store.go", include_str!("go/store.go")),
        ("internal/kinds/kinds.go", include_str!("go/kinds.go")),
        ("sneakpath.toml", "arguments = { name = 'north' }"),
    ]);
    let target = "internal/store:Store[Parcel]";
    assert_eq!(test(&sandbox, target, SUITE).exits(0).stderr, "");
    let files = sandbox.shell("find . -name '*.go' -o -name 'go.*' | sort").stdout;
    assert_eq!(files, "./go.mod\n./internal/kinds/kinds.go\n./internal/store/store.go\n");

    // Exported tests do not restore a package's variables.
    sandbox.edit("internal/store/store.go", "kinds.Issued[\"tickets\"]++", "");
    let export = format!("export --budget 300 --impl {target} -o internal/store/model_test.go");
    sandbox.run(&export).exits(0);
    sandbox.shell("go test ./internal/store").exits(0);

    sandbox.edit("internal/store/store.go", "kinds.ErrNotFound", "context.Canceled");
    test(&sandbox, target, SUITE).exits(1).prints("Canceled: fetching");
}

#[test]
#[ignore = "needs Go"]
fn a_goroutine_of_package_main_runs_on_the_virtual_clock() {
    let sandbox = Sandbox::with(&[
        MODULE,
        ("alarm.sneak", include_str!("go/alarm.sneak")),
        ("alarm.go", include_str!("go/alarm.go")),
    ]);
    test(&sandbox, ".", SUITE).exits(0);
    sandbox.edit("alarm.go", "time.Hour", "time.Hour + time.Millisecond");
    test(&sandbox, ".", SUITE).exits(1).prints("ring(1)");
}

#[test]
#[ignore = "needs Go"]
fn state_in_a_closure_gets_each_test_a_process() {
    let sandbox = door();
    sandbox.edit("door.go", "d.isOpen", "*isOpen()");
    let state =
        "var isOpen = func() func() *bool { it := false; return func() *bool { return &it } }()";
    sandbox.edit("door.go", "type Door", &format!("{state}\ntype Door"));
    test(&sandbox, "door.go", &["--criterion", "random", "--tests", "10"]).exits(0);
}

#[test]
#[ignore = "needs Go"]
fn a_crash_a_hang_and_a_panic_in_close_each_fail_their_test() {
    for (old, new, words) in [
        ("return \"closed\"", "go panic(\"elsewhere\"); select {}", "exited"),
        ("return \"closed\"", "for {}", "hung"),
        ("type Door", "func (*Door) Close() { panic(\"ajar\") }\ntype Door", "ajar (door.go:3)"),
    ] {
        let sandbox = door();
        sandbox.edit("door.go", old, new);
        test(&sandbox, "door.go", &["--timeout", "0.5"]).exits(1).prints(words);
    }
}

#[test]
#[ignore = "needs Go"]
fn expressions_drive_a_type_of_the_standard_library() {
    let model = "machine Queue
        var items: list(0..1, 2) = []
        input push(x: 0..1), clear, walk
        output saw(x: 0..1)
        observer size: int = len(items)
        initial S
        S : push [len(items) < 2] / items += [x]
        S : clear / items = []
        S : walk / for x in items { emit saw(x) }";
    let settings = r#"construct = "list.New()"
        [methods]
        push = "func() { it.PushBack(strconv.Itoa(x)) }()"
        clear = "Init"
        walk = 'func() { for e := it.Front(); e != nil; e = e.Next() { emit("saw", e.Value) } }()'
        size = "it.Len() + 0""#;
    let sandbox = Sandbox::with(&[("queue.sneak", model), ("sneakpath.toml", settings)]);
    assert_eq!(test(&sandbox, "container/list:List", SUITE).exits(0).stderr, "");
    sandbox.edit("sneakpath.toml", "it.Len()", "it.Length()");
    test(&sandbox, "container/list:List", SUITE).exits(3).complains("methods.size:1");
}

#[test]
#[ignore = "needs Go"]
fn a_models_tests_kill_mutants_of_go() {
    let sandbox = door();
    sandbox.edit("door.go", "type Door", "func unused() bool { return true }\ntype Door");
    let run = sandbox.run("score --impl door.go --mutate door.go --operators lvr --jobs 1 --json");
    let scores = run.exits(0).json();
    assert_eq!(crate::own_tests::tally(&scores), (4, 5));
}

#[test]
#[ignore = "needs Go"]
fn tests_exported_to_another_folder_import_the_package() {
    let sandbox = door();
    sandbox.write(MODULE.0, MODULE.1);
    sandbox.run("export --impl door.go -o checks/model_test.go").exits(0);
    sandbox.shell("go test -vet=off ./checks").exits(0);
    sandbox.run("export --impl door.go -o checks/model.go").exits(2).complains("_test.go");
}
