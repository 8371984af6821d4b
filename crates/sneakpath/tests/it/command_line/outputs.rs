//! No command loses a user's file.

use std::os::unix::fs::symlink;

use crate::sandbox::{DOOR, Sandbox};

const STUDY: &str =
    "subjects = ['door.sneak']\ntechniques = ['transitions', 'random']\nseeds = 2\n";
const OWN_SUITE: &str = r#"{"tests": [{"name": "mine", "steps": [{"input": "push"}]}]}"#;

/// Each kind of result: the command up to the file, and a name for the file. People edit the first ten.
const WRITERS: [(&str, &str); 14] = [
    ("generate door.sneak -o", "suite.json"),
    ("convert door.sneak --to sneak -o", "copy.sneak"),
    ("convert door.sneak --to scxml -o", "copy.scxml"),
    ("convert door.sneak --to dot -o", "copy.dot"),
    ("convert door.sneak --to mermaid -o", "copy.mmd"),
    ("convert door.sneak --to plantuml -o", "copy.puml"),
    ("codegen door.sneak -o", "made.py"),
    ("codegen door.sneak -o", "Made.java"),
    ("export door.sneak --to pytest -o", "test_door.py"),
    ("draw door.sneak -o", "door.svg"),
    ("test door.sneak --impl door.py --criterion default --junit", "junit.xml"),
    ("score door.sneak --matrix", "kills.csv"),
    ("score door.sneak --matrix", "kills.json"),
    ("report -o", "report.html"),
];

#[track_caller]
fn keeps(sandbox: &Sandbox, command: &str, file: &str, why: &str) {
    let before = sandbox.read(file);
    let run = sandbox.run(&format!("{command} {file}")).exits(2).complains(why);
    assert_eq!(run.complains("not overwritten: name another file").stdout, "");
    assert_eq!(sandbox.read(file), before);
}

#[test]
#[ignore = "needs Python"]
fn an_earlier_result_or_an_empty_file_is_replaced_also_when_the_model_has_changed() {
    let sandbox = Sandbox::door();
    for (command, file) in WRITERS {
        sandbox.write("door.sneak", DOOR);
        sandbox.write(file, "");
        sandbox.run(&format!("{command} {file}")).exits(0);
        // Git may check it out so.
        let first = sandbox.read(file).replace('\n', "\r\n");
        sandbox.write(file, &first);
        sandbox.edit("door.sneak", "Open", "Ajar");
        sandbox.run(&format!("{command} {file}")).exits(0);
        assert_ne!(sandbox.read(file), first, "{file}");
    }
}

#[test]
fn a_result_that_was_edited_is_kept() {
    let sandbox = Sandbox::door();
    for (command, file) in &WRITERS[..10] {
        sandbox.run(&format!("{command} {file}")).exits(0);
        let made = sandbox.read(file);
        for edited in [made.replacen("push", "pull", 1), format!("{made}more\n")] {
            sandbox.write(file, edited);
            keeps(&sandbox, command, file, "was edited");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn neither_the_user_s_file_nor_a_result_of_another_kind_is_replaced() {
    let sandbox = Sandbox::door();
    let made = WRITERS.map(|(command, file)| {
        sandbox.run(&format!("{command} {file}")).exits(0);
        (command.split(' ').next(), sandbox.read(file))
    });
    let own = [DOOR, OWN_SUITE, "<testsuites name=\"pytest\"/>\n", "a,b\n1,2\n"];
    for (command, file) in WRITERS {
        let others = made.iter().filter(|(by, _)| *by != command.split(' ').next());
        for text in others.map(|(_, text)| text.as_str()).chain(own) {
            sandbox.write(file, text);
            keeps(&sandbox, command, file, "that Sneakpath wrote");
        }
    }
}

#[test]
fn a_hand_written_suite_is_replaced_only_by_one_that_keeps_its_tests() {
    let sandbox = Sandbox::door();
    sandbox.write("mine.json", OWN_SUITE);
    for command in ["harden --suite mine.json -o", "select --suite mine.json --prioritise -o"] {
        for _ in 0..2 {
            keeps(&sandbox, "harden -o", "mine.json", "is not a generated suite");
            keeps(&sandbox, "select --suite mine.json -o", "mine.json", "is not a generated suite");
            sandbox.run(&format!("{command} mine.json")).exits(0);
            assert!(sandbox.read("mine.json").contains("\"mine\""));
        }
    }
    for command in ["generate", "harden --suite s.json", "select --suite s.json", "generate"] {
        sandbox.run(&format!("{command} -o s.json")).exits(0);
    }
}

#[test]
fn results_of_the_first_release_are_replaced_where_they_can_be_told() {
    let sandbox = Sandbox::door();
    let as_released = |file: &str, text: String| {
        let lines = text.split_inclusive('\n');
        let text = String::from_iter(lines.filter(|it| !it.contains("while it is unedited")));
        match file {
            "suite.json" => text.split_once("\n],\n").unwrap().0.to_owned() + "\n]}\n",
            "made.py" => text.replacen('\n', "\n# Generating it again discards any edits.\n", 1),
            "test_door.py" => format!(
                "# Exported by Sneakpath. Delete this line to keep `export` from replacing the \
                 file.\n{text}"
            ),
            _ => text,
        }
    };
    for (command, file) in [0, 1, 4, 6, 8, 9].map(|index| WRITERS[index]) {
        sandbox.run(&format!("{command} {file}")).exits(0);
        let (sealed, released) = (sandbox.read(file), as_released(file, sandbox.read(file)));
        sandbox.write(file, &released);
        sandbox.run(&format!("{command} {file}")).exits(0);
        assert!(sandbox.read(file) == sealed && sealed != released, "{file}");
        if file == "suite.json" {
            sandbox.write(file, released.replace("\n]}", ",\n  {\"steps\": []}\n]}"));
            keeps(&sandbox, command, file, "was edited");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn a_study_and_a_shard_spare_the_files_in_their_folders() {
    let sandbox = Sandbox::door();
    sandbox.write("s.toml", STUDY);
    let shard = "score --impl door.py --mutate --operators lvr --shard 1/2 --shard-dir out";
    let study = "study s.toml -o out";
    for (command, file) in
        [(study, "out/pairs.csv"), (study, "out/report.html"), (shard, "out/shard-1-of-2.json")]
    {
        sandbox.write(file, "mine");
        sandbox.run(command).exits(2).complains(file).complains("not overwritten");
        assert_eq!(sandbox.read(file), "mine");
        sandbox.write(file, "");
        sandbox.run(command).exits(0);
        sandbox.run(command).exits(0);
    }
}

#[test]
fn a_link_stays_and_its_target_is_judged() {
    let sandbox = Sandbox::door();
    symlink("door.py", sandbox.path("to-source.json")).unwrap();
    keeps(&sandbox, "generate -o", "to-source.json", "is not a generated suite");
    symlink("new.json", sandbox.path("dangling.json")).unwrap();
    for _ in 0..2 {
        sandbox.run("generate -o dangling.json").exits(0);
        assert!(sandbox.path("dangling.json").is_symlink());
        assert!(sandbox.read("new.json").contains("push"));
    }
}

#[test]
fn a_stream_is_added_to_even_if_it_leads_to_a_file() {
    let sandbox = Sandbox::door();
    sandbox.run("generate -o /dev/stdout").exits(0).prints("\"made_by\"");
    sandbox.run("generate -o /dev/null").exits(0);
    for line in [
        "{ echo earlier; sneakpath generate -o /dev/stdout; } > log",
        "echo earlier > log; sneakpath generate -o /dev/fd/3 3>> log >> log",
    ] {
        sandbox.shell(line).exits(0);
        let log = sandbox.read("log");
        assert!(log.starts_with("earlier\n{\"format\":") && log.contains("covered"), "{log}");
    }
}

#[test]
fn the_refusal_comes_before_the_implementation_starts() {
    let sandbox = Sandbox::door();
    sandbox.run("test --junit door.py -- touch started").exits(2).complains("not overwritten");
    sandbox.run("test --junit door.py/x -- touch started").exits(2).complains("cannot write");
    assert!(!sandbox.path("started").exists());
}

#[test]
fn a_suite_that_is_rewritten_in_place_loses_no_named_test_and_no_field() {
    let sandbox = Sandbox::door();
    let twin = r#"[{"name": "twin", "steps": [{"input": "push"}]}, {"#;
    sandbox.write("mine.json", OWN_SUITE.replacen("[{", twin, 1));
    for command in ["select --suite mine.json --prioritise -o", "harden --suite mine.json -o"] {
        sandbox.run(&format!("{command} mine.json")).exits(0);
        let suite = sandbox.read("mine.json");
        assert_eq!(["\"mine\"", "\"twin\""].map(|name| suite.matches(name).count()), [1, 1]);
        for field in ["\"tests\"", "\"name\"", "\"input\""] {
            sandbox.write("noted.json", OWN_SUITE.replace(field, &format!("\"note\": 1, {field}")));
            keeps(&sandbox, &command.replace("mine", "noted"), "noted.json", "its field `note`");
        }
    }
}

#[test]
fn a_named_test_in_a_suite_of_the_first_release_is_replaced_only_from_its_source() {
    let sandbox = Sandbox::door();
    sandbox.write("mine.json", OWN_SUITE);
    sandbox.write("other.json", OWN_SUITE.replace("mine", "other"));
    let harden = "harden --suite mine.json -o more.json";
    sandbox.run(harden).exits(0);
    let sealed = sandbox.read("more.json");
    sandbox.write("more.json", sealed.split_once("\n],\n").unwrap().0.to_owned() + "\n]}\n");
    for command in ["generate -o", "harden --suite other.json -o", "select --suite more.json -o"] {
        keeps(&sandbox, command, "more.json", "holds a test of your own");
    }
    sandbox.run(harden).exits(0);
    assert_eq!(sandbox.read("more.json"), sealed);
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_appears_during_the_run_is_kept() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", sandbox.read("door.py") + "\nopen('j.xml', 'w').write('mine')\n");
    let run = sandbox.run("test --impl door.py --criterion transitions --junit j.xml");
    run.exits(2).complains("not overwritten");
    assert_eq!(sandbox.read("j.xml"), "mine");
}
