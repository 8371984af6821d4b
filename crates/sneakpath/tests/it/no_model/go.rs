//! What is special to Go.

use crate::sandbox::Sandbox;

const MODULE: (&str, &str) = ("go.mod", "module shop\n\ngo 1.18\n");
const EFFORT: &str = "--effort 8000steps --jobs 1";

#[test]
#[ignore = "needs Go"]
fn each_kind_of_signature_gets_tests_that_pass_gofmt_and_vet() {
    let sandbox =
        Sandbox::with(&[MODULE, ("a/internal/shelf/shelf.go", include_str!("go/shelf.go"))]);
    sandbox
        .run(&format!(
            "harden --mutate a/internal/shelf/shelf.go -o a/internal/shelf/shelf_test.go {EFFORT}"
        ))
        .exits(0)
        .prints("which pass under go test")
        .prints("Shelf.Watch: no `chan<- shelf.Parcel` can be made")
        .prints("Label[fmt.Stringer]: it does not take these type arguments")
        .prints("index out of range");
    assert_eq!(sandbox.shell("gofmt -l . && go vet ./...").exits(0).stdout, "");

    let tests = sandbox.read("a/internal/shelf/shelf_test.go");
    for code in [
        "New(WithLimit(",
        "errors.Is(err, ErrFull)",
        "&Stack[int]{}",
        "recover()",
        "time.RFC3339Nano",
    ] {
        assert!(tests.contains(code), "no `{code}` in:\n{tests}");
    }
    // One writes a file, and the other reads the clock.
    assert!(!tests.contains("Save(") && !tests.contains("Year("), "{tests}");
}

#[test]
#[ignore = "needs Go"]
fn two_programs_differ_in_their_results_and_not_in_the_order_of_a_map() {
    const OLD: &str = r#"package main

func Join(counts map[string]int) (text string) {
	for key := range counts {
		text += key
	}
	return text
}

func Wait() { <-make(chan int) }

func Fee(weight int) int {
	if weight > 20 {
		return 5
	}
	return 2
}

func main() {}
"#;
    let sandbox =
        Sandbox::with(&[("old/main.go", OLD), ("new/main.go", &OLD.replace("> 20", ">= 20"))]);
    let run = sandbox
        .run("compare old/main.go new/main.go --effort 3000steps")
        .exits(1)
        .prints("Fee(20)");
    assert!(!run.stdout.contains("Join({"), "{}", run.stdout);
}
