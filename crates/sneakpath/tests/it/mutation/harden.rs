use crate::sandbox::Sandbox;

/// The model has no reason to send 37, so only a search over the code's mutants does.
const MODEL: &str = "input put(n: 0..60)\noutput ok\ninitial S\nS -> S : put / emit ok\n";
const CODE: &str = "\
class Box:
    def put(self, n):
        if n * n == 1369:
            return 'ok'
        return 'ok'
";

#[test]
#[ignore = "needs Python"]
fn harden_adds_a_short_test_for_what_only_the_code_shows() {
    let sandbox = Sandbox::with(&[("m.sneak", MODEL), ("box.py", CODE)]);
    let options = "m.sneak --impl box.py --mutate --operators lvr --json";
    let made = sandbox.run(&format!("harden {options} -o suite.json")).exits(0).json();
    let code = &made["code_mutants"];
    assert!(code["killed"].as_u64() > code["killed_before"].as_u64(), "{made}");
    assert!(
        sandbox
            .read("suite.json")
            .contains("\"steps\":[\n    {\"input\":\"put\",\"args\":{\"n\":37}")
    );
    let scored = sandbox.run(&format!("score {options} --suite suite.json")).exits(0).json();
    assert_eq!(scored["suites"][0]["code_killed"], code["killed"]);
}

#[test]
#[ignore = "needs Java"]
fn a_second_instance_exposes_a_static_field() {
    let model =
        "var n: 0..2 = 0\ninput bump: int\ninitial S\nS : bump / n = (n + 1) % 3; return n\n";
    let code = "class Counter {\n  private int n;\n  Counter() { n = 0; }\n  int bump() { n = (n + 1) % 3; return n; }\n}\n";
    let sandbox = Sandbox::with(&[("m.sneak", model), ("Counter.java", code)]);
    let harden = "harden m.sneak --impl Counter.java --mutate --operators jsi -o suite.json --json";
    let made = sandbox.run(harden).exits(0).json();
    assert_eq!(made["code_mutants"]["killed_before"], 0);
    assert_eq!(made["code_mutants"]["killed"], 1);

    let test = "test m.sneak --impl Counter.java --suite suite.json";
    sandbox.run(test).exits(0);
    sandbox.edit("Counter.java", "private int", "private static int");
    sandbox.run(test).exits(1).prints("only while a second instance takes bump");
}

#[test]
#[ignore = "needs Python"]
fn a_bug_that_the_search_meets_is_saved_for_replay() {
    let sandbox = Sandbox::door();
    let worn = "    uses = 0\n    def push(self):\n        self.uses += 1\n        if self.uses == 12:\n            return 'stuck'\n";
    sandbox.edit("door.py", "    def push(self):\n", worn);
    sandbox.run("test --impl door.py --criterion default").exits(0);
    let run = sandbox.run("harden --impl door.py --mutate --operators lvr -o suite.json").exits(1);
    let saved = run.stderr.trim().rsplit(' ').next().unwrap();
    sandbox.run(&format!("test --impl door.py --suite {saved}")).exits(1).prints("stuck");
}
