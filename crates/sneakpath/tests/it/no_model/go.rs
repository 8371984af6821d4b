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
    // They write a file, read the environment, and read the clock.
    assert!(["Save(", "Home(", "Year("].iter().all(|it| !tests.contains(it)), "{tests}");
}

#[test]
#[ignore = "needs Go"]
fn a_call_gets_no_test_if_a_library_would_remove_files_for_it() {
    let library = "package tidy\nimport \"os\"\nfunc Up(path string) { _ = os.RemoveAll(path) }\n";
    let code = r#"package shop
        import "tidy"
        func Close() int { tidy.Up("stock"); return 1 }
        func Open() int { return 2 }"#;
    let sandbox = Sandbox::with(&[
        ("go.mod", "module shop\ngo 1.18\nrequire tidy v0.0.0\nreplace tidy => ./tidy\n"),
        ("tidy/go.mod", "module tidy\n"),
        ("tidy/tidy.go", library),
        ("shop.go", code),
    ]);
    let run = sandbox.run("harden --mutate shop.go -o shop_test.go --effort 1000steps --jobs 1");
    run.exits(0).prints("it uses os.RemoveAll");
    let tests = sandbox.read("shop_test.go");
    assert!(tests.contains("Open()") && !tests.contains("Close()"), "{tests}");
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

// Its result is too large to show.
func Fees(weight int) []bool { return append(make([]bool, 99), weight > 20) }

func main() {}
"#;
    let sandbox =
        Sandbox::with(&[("old/main.go", OLD), ("new/main.go", &OLD.replace("> 20", ">= 20"))]);
    let run = sandbox
        .run("compare old/main.go new/main.go --effort 3000steps")
        .exits(1)
        .prints("Fees(20)");
    assert!(!run.stdout.contains("Join({"), "{}", run.stdout);
}
