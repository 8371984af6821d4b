//! PlantUML, Mermaid, XState and KISS2 files, and what the machines read from them do.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

pub struct File(pub Sandbox, &'static str);

impl File {
    pub fn new(name: &'static str, text: &str) -> Self {
        Self(Sandbox::with(&[(name, text)]), name)
    }

    fn plantuml(body: &str) -> Self {
        Self::new("m.puml", &format!("@startuml\n{body}\n@enduml\n"))
    }

    fn mermaid(body: &str) -> Self {
        Self::new("m.mmd", &format!("stateDiagram-v2\n{body}\n"))
    }

    pub fn run(&self, command: &str, args: &str) -> Run {
        self.0.run(&format!("{command} {} {args}", self.1))
    }

    /// The last step leads to `states / outputs`.
    #[track_caller]
    pub fn after(&self, steps: &str, expected: &str) -> &Self {
        let run = self.run("simulate", &format!("{steps} --json")).exits(0).json();
        let last = run["steps"].as_array().unwrap().last().unwrap();
        let words = |list: &Value| {
            let words = list.as_array().into_iter().flatten().map(|it| it.as_str().unwrap());
            words.collect::<Vec<_>>().join(" ")
        };
        let seen = format!("{} / {}", words(&last["state"]), words(&last["outputs"]));
        assert_eq!(seen.trim_end_matches([' ', '/']), expected, "after {steps}");
        self
    }
}

#[test]
fn nested_states_run_their_entry_and_exit_actions_and_keep_a_history() {
    File::plantuml(
        "skinparam state {\n BackgroundColor red\n}\n[*] -> Off\nstate \"Switched on\" as On #pink {
           [*] --> Low\n Low -right-> High : up\n High : Entry: glow()\n High : tick / count\n }
         On : exit / click\nOn : fine V/I control\nOff --> On[H] : on\nOff <-- On : off, fail
         note left of Off\n a --> b\nend note",
    )
    .after("on up", "High / glow")
    .after("on up tick", "High / count")
    .after("on up fail", "Off / click")
    .after("on up off on", "High / glow");
}

#[test]
fn the_conditions_after_a_choice_are_arguments_of_the_step_into_it() {
    File::mermaid(
        "state c <<choice>>\nstate paid <<choice>>\n[*] --> A\nA --> c : go / first
         c --> B : if n < 0\nc --> paid : if n >= 0\npaid --> C : yes / second\npaid --> A : no",
    )
    .after("go(true,false)", "B / first")
    .after("go(false,true)", "C / first second")
    .after("go(false,false)", "A / first");
}

#[test]
fn a_comparison_and_its_opposite_are_one_condition_however_they_are_spelt() {
    for (guard, opposite) in [
        ("a = 1", "a != 1"),
        ("x < 3", "x ≥ 3"),
        ("oven heat > 5 °C", "oven heat<=5 °C"),
        ("p->n == -1", "p->n <> -1"),
        ("ready() == true", "ready = False"),
    ] {
        File::plantuml(&format!("[*] --> A\nA --> B : e [{guard}]\nA --> C : e [{opposite}]"))
            .after("e(true)", "B")
            .after("e(false)", "C");
    }
}

#[test]
fn a_condition_has_the_same_name_in_every_format() {
    let scxml = "<scxml><state><transition event='e' cond='x - 1 >= -5'/></state></scxml>";
    for file in [File::mermaid("A --> A : e [x - 1 >= -5]"), File::new("m.scxml", scxml)] {
        file.run("convert", "--to sneak").exits(0).prints("e [!x_minus_1_below_minus_5]");
    }
}

#[test]
fn delays_of_unknown_length_are_inputs_by_their_names() {
    let file = File::mermaid("[*] --> A\nA --> B : after(short)\nA --> C : after(long)");
    file.run("convert", "--to sneak").exits(0).prints("A -> C : `after(long)`");
}

#[test]
fn a_slip_that_would_lose_behaviour_is_named_with_its_line() {
    let xstate = |state| format!("{{\"initial\": \"a\", \"states\": {{\"a\":\n{state}}}}}");
    let edge = r#"{"sourceVertexId": "a", "targetVertexId": "a", "guards": "false"}"#;
    for (name, text, told) in [
        ("m.json", xstate(r#"{"On": {"e": "a"}}"#), "did you mean `on`?"),
        ("m.json", xstate(r#"{"on": {"e": {"gaurd": "g"}}}"#), "did you mean `guard`?"),
        ("m.json", xstate(r#"{"invoke": {"src": "s", "done": "a"}}"#), "`done` means nothing"),
        ("m.json", format!("{{vertices: [{{id: 'a'}}], edges: [\n{edge}]}}"), "`guards` means"),
        (
            "m.scxml",
            "<scxml><state>\n<transition event='e' guard='g'/></state></scxml>".into(),
            "`guard` means",
        ),
        ("m.puml", "[*] --> A\nA : cancel/abort".into(), "`cancel/abort` is passed over"),
        ("m.puml", "[*] --> A\nA : exit: stop the fan".into(), "passed over as prose"),
    ] {
        File::new(name, &text).run("check", "").complains(told).complains(&format!("{name}:2"));
    }
}

#[test]
fn an_absurdly_nested_xstate_guard_is_refused() {
    let guard = format!("{}g{}", "(".repeat(100_000), ")".repeat(100_000));
    let text = r#"{"states": {"a": {"on": {"e": {"guard": "?"}}}}}"#.replace('?', &guard);
    File::new("m.json", &text).run("check", "").exits(2).complains("at most 1000 bytes");
}

#[test]
fn code_over_the_diagrams_own_variables_is_run() {
    File::plantuml(
        "state c <<choice>>\n[*] --> A : / tries = 0\nA --> c : fail / tries++
         c --> Locked : [tries >= 2] / emit alarm(tries)\nc --> A : [else]",
    )
    .after("fail", "A")
    .after("fail fail", "Locked / alarm(2)");
}

#[test]
fn a_number_that_is_only_reset_is_counted_by_something_else() {
    File::plantuml("[*] --> A\nA : enter / ms = 0;\nA --> B : [ms > 50]")
        .after("leave_A(true)", "B");
}

#[test]
fn unlabelled_and_ambiguous_arrows_are_inputs_of_their_own() {
    let file = File::mermaid("[*] --> A\nA --> B\nB --> C : init()\nB --> D : init()\nD --> [*]");
    file.after("A_to_B init_to_C", "C").after("A_to_B init_to_D", "D");
    file.run("check", "").exits(0).complains("an input of its own, `A_to_B`").complains("m.mmd:3");
}

#[test]
fn regions_finish_together_and_then_take_the_unlabelled_arrow() {
    File::mermaid(
        "[*] --> P\nstate P {\n[*] --> X\nX --> [*] : x\n--\n[*] --> Y\nY --> [*] : y\n}\nP --> Z",
    )
    .after("x", "P_region1_final Y")
    .after("x y", "Z");
}

#[test]
fn the_branches_of_a_fork_run_side_by_side_until_the_join() {
    File::mermaid(
        "state f <<fork>>\nstate j <<join>>\n[*] --> Idle\nIdle --> f : go\nf --> A\nf --> B
         A --> j : a\nB --> j : b\nB --> Idle : abort\nj --> Done",
    )
    .after("go", "A B")
    .after("go b", "A j_2")
    .after("go b a", "Done")
    .after("go a abort", "Idle");
}

#[test]
fn a_brace_on_its_own_line_and_a_closing_semicolon_change_nothing() {
    File::mermaid("[*] --> Note\nNote --> P : go;\nstate P\n{\n[*] --> X\n}").after("go", "X");
}

#[test]
fn a_timer_waits_on_the_clock() {
    File::plantuml("[*] --> A\nA --> B : after(2s) / ring")
        .after("wait(1999ms)", "A")
        .after("wait(2000ms)", "B / ring");
}

#[test]
fn markdown_gives_its_first_state_diagram_with_the_files_own_lines() {
    let text =
        "# Title\n```mermaid\ngraph TD\n```\n```mermaid\nstateDiagram\n[*] --> A\nA --> B : go\n```
        \n~~~mermaid\nstateDiagram\n[*] --> C\n~~~\n";
    let file = File::new("m.md", text);
    file.after("go", "B").run("check", "").complains("only the first").complains("m.md:12");
}

#[test]
fn what_is_no_state_diagram_is_refused_with_its_line() {
    File::plantuml("[*] --> A\nactor Bob").run("check", "").exits(2).complains("m.puml:3");
    File::mermaid("state A {\nB").run("check", "").exits(2).complains("never closed");
}

#[test]
fn xstate_takes_the_first_enabled_transition_and_ignores_the_rest() {
    let text = r##"{"id": "m", "initial": "log in", "on": {"reset": ".log in"}, "states": {
        "log in": {"on": {"go": [
            {"guard": {"type": "and", "guards": ["known", {"type": "not", "guards": ["banned"]}]},
             "target": "#m.v1.0.idle"}, {"actions": "deny"}]}},
        "v1.0": {"initial": "idle", "on": {"key.*": {"actions": "typed"}, "key.esc": "end"},
            "invoke": {"src": "load", "onError": "other"}, "states": {"idle": {"entry": "hello"}}},
        "other": {"initial": "idle", "after": {"SOON": "end"}, "states": {"idle": {}}},
        "end": {"type": "final"}}}"##;
    File::new("m.json", text)
        .after("go(true,true)", "log in / deny")
        .after("go(true,false)", "idle / hello")
        .after("key.esc", "log in")
        .after("go(true,false) key.other", "idle / typed")
        .after("go(true,false) key.esc", "end")
        .after("go(true,false) reset", "log in")
        .after("go(true,false) load_error after_SOON", "end");
}

#[test]
fn a_self_transition_enters_again_in_xstate_4_but_in_5_only_if_told() {
    let machine = |extra| {
        let text = r#"{"initial": "a", "states": {"a": {"entry": "hi", "on": {"e": {"target": "a"EXTRA}}}}}"#;
        File::new("m.json", &text.replace("EXTRA", extra))
    };
    machine("").after("e", "a");
    machine(r#", "reenter": true"#).after("e", "a / hi");
    machine(r#", "cond": "ok""#).after("e(true)", "a / hi");
    machine(r#", "internal": true"#).after("e", "a");
}

#[test]
fn json_and_markdown_models_are_found_by_content_and_never_overwritten() {
    let machine = r#"{"initial": "a", "states": {"a": {"on": {"go": "b"}}, "b": {}}}"#;
    let diagram = "```mermaid\nstateDiagram\n[*] --> a\na --> b : go\n```\n";
    let sandbox = Sandbox::with(&[("m.json", machine), ("README.md", diagram)]);
    sandbox.write("other/m.json", machine.replace(r#""go": "b""#, r#""go": "a""#));
    sandbox.write("prose/design.md", diagram);
    sandbox.write("prose/README.md", "# Nothing here\n");
    for _ in 0..2 {
        sandbox.run("generate -o suite.json").exits(0);
    }
    sandbox.run("simulate prose go").exits(0);
    sandbox.run("test prose --impl m.json").exits(0);
    sandbox.run("test prose --impl README.md").exits(0);
    sandbox.run("test --impl other/m.json").exits(1);
    for source in ["m.json", "other/m.json", "README.md"] {
        sandbox.run(&format!("generate -o {source}")).exits(2).complains("not overwritten");
    }
    sandbox.write("second.json", machine);
    sandbox.run("check").exits(2).complains("m.json and second.json");
}

#[test]
fn a_state_table_takes_its_bits_as_arguments() {
    let file = File::new("m.kiss2", ".i 2\n.o 2\n11 * a 00\n0- a b 10 # go\n-- b b 01\n.r a\n");
    file.after("step(0,1)", "b / out(1,0)").after("step(0,0) step(1,1)", "a / out(0,0)");
    file.run("check", "").complains("overlaps an earlier one");
}

#[test]
fn a_wide_state_table_has_an_input_for_each_pattern() {
    let (high, low) = (format!("1{}", "-".repeat(29)), format!("0{}", "-".repeat(29)));
    File::new("m.kiss", &format!("{high} a b 1\n{low} b a 0\n"))
        .after(&format!("{high} {low}"), "a / out(0)");
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_model_gets_a_suite_that_covers_its_transitions() {
    let corpus = super::corpus();
    let sandbox = Sandbox::with(&[]);
    for folder in ["plantuml", "mermaid", "xstate", "kiss2/gpl-2.0"] {
        let files: Vec<_> =
            corpus.join(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        assert!(!files.is_empty());
        for file in files {
            let name = file.file_name().unwrap().to_str().unwrap();
            sandbox.write(name, std::fs::read(&file).unwrap());
            let run = sandbox
                .run(&format!("generate {name} --criterion transitions -o suite.json --json"));
            let goals = &run.exits(0).json()["goals"];
            let count = |key: &str| goals[key].as_u64().unwrap();
            assert!(count("covered") > 0, "{name}");
            // No arrow leads to this diagram's `DealStatusCancelling`, and one leaves it.
            let unreachable = u64::from(name == "filecoin_retrieval_client.mmd");
            assert_eq!((count("infeasible"), count("unknown")), (unreachable, 0), "{name}");
        }
    }
}
