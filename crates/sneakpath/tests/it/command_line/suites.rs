use crate::sandbox::{DOOR, Sandbox};

const TEST: &str = "test --suite s.json --impl door.sneak";

#[test]
fn a_hand_written_suite_needs_only_inputs_however_it_is_saved() {
    let sandbox = Sandbox::door();
    let text = "\u{feff}{\"tests\": [\r\n{\"steps\": [{\"input\": \"push\", \"outputs\": \"opened\"},\r\n\
        {\"input\": \"pull\", \"note\": 1}]}]}\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        sandbox.write("s.json", bytes);
        sandbox.run(TEST).exits(0).prints("1 test, 2 steps");
    }
}

#[test]
fn a_step_that_the_model_contradicts_is_named_by_line_test_and_step() {
    let sandbox =
        Sandbox::with(&[("door.sneak", &DOOR.replace("otherwise ignore", "otherwise impossible"))]);
    for (step, why) in [
        (
            r#"{"input": "pull", "outputs": []}"#,
            "the suite expects no output from `pull`, but the model gives closed",
        ),
        (
            r#"{"input": "pull", "state": ["Open"]}"#,
            "the suite expects state Open after `pull`, but the model is in Shut",
        ),
        (r#"{"input": "pul"}"#, "there is no input `pul`; did you mean `pull`?"),
        (r#"{"input": "pull", "args": {"hard": true}}"#, "`pull` has no parameter `hard`"),
        (r#"{"input": "push"}"#, "`push` is impossible in Open"),
        (r#"{"wait_ms": 5}"#, "the model has no time"),
        (r#"{"input": 5}"#, "invalid type: integer `5`, expected a string"),
        ("{}", "a step has either `input` or `wait_ms`"),
    ] {
        let first = r#"{"tests": [{"steps": []}, {"name": "twice", "steps": ["#;
        sandbox.write("s.json", format!("{first}\n{{\"input\": \"push\"}},\n{step}]}}]}}"));
        sandbox
            .run(TEST)
            .exits(2)
            .complains("s.json:3")
            .complains(&format!("test 2 (`twice`), step 2: {why}"));
    }
}

#[test]
fn a_file_that_is_no_usable_suite_is_refused() {
    let sandbox = Sandbox::door();
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    for (text, why) in [
        (r#"{"format": 2, "tests": {"shape": "new"}}"#, "a newer format, 2"),
        ("", "this is no suite"),
        (r#"{"tests": [{"steps": [{"inp"#, "this is no suite"),
        ("{}", "it has no `tests`"),
        (r#"{"tests": []}"#, "the suite has no steps"),
        (r#"{"tests": [{"steps": []}]}"#, "the suite has no steps"),
        (&format!(r#"{{"tests": [{{"steps": [{{"outputs": {deep}}}]}}]}}"#), "recursion limit"),
    ] {
        sandbox.write("s.json", text);
        sandbox.run(TEST).exits(2).complains(why);
    }
}
