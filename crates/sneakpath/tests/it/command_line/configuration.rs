use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox};

fn project(config: &str) -> Sandbox {
    Sandbox::with(&[
        ("p/door.sneak", DOOR),
        ("p/door.py", DOOR_CLASS),
        ("p/sneakpath.toml", config),
    ])
}

#[test]
#[ignore = "needs Python"]
fn paths_start_at_the_file_and_flags_win() {
    let sandbox = project("\u{feff}impl = 'door.py'\r\nsuite = 's.json'\r\ntimeout = 30.5\r\n");
    sandbox.write("p/s.json", r#"{"tests": [{"steps": [{"input": "push"}]}]}"#);
    sandbox.write("broken.py", DOOR_CLASS.replace("'opened'", "None"));
    for model in ["p", "p/door.sneak", "p/sneakpath.toml"] {
        sandbox.run(&format!("test {model}")).exits(0).prints("1 test, 1 step");
    }
    sandbox.run("test p --criterion transitions").exits(0).prints("1 test, 2 steps");
    sandbox.run("test p --impl broken.py").exits(1);
}

#[test]
#[ignore = "needs Python"]
fn it_applies_only_to_the_model_that_it_names() {
    let sandbox = project("model = 'door.sneak'\nimpl = 'door.py'");
    sandbox.write("p/other.sneak", DOOR);
    sandbox.run("test p/door.sneak").exits(0);
    sandbox.run("test p/other.sneak").exits(2).complains("no implementation");
}

#[test]
fn a_folder_without_it_needs_exactly_one_model() {
    let sandbox = Sandbox::with(&[("two/a.sneak", DOOR), ("two/b.sneak", DOOR)]);
    sandbox.run("check").exits(2).complains("no model in this folder");
    sandbox.run("check two").exits(2).complains("several models in two");
}

#[test]
fn it_sets_how_suites_are_made() {
    let sandbox = project(
        "criteria = ['random', 'mutants']\noperators = 'output, missing'\nseed = 0x10\nbudget = 1_000",
    );
    sandbox.run("generate p -o s.json").exits(0);
    let recipe = r#""criteria":["random","mutants"],"operators":["output","missing"],"seed":16,"budget":1000"#;
    assert!(sandbox.read("s.json").contains(recipe));
}

#[test]
#[ignore = "needs Python"]
fn it_maps_methods_and_names_the_interpreter_or_a_command() {
    let sandbox = project("impl = 'door.py'\n[methods]\npull = 'tug'");
    sandbox.write("p/door.py", DOOR_CLASS.replace("def pull", "def tug"));
    sandbox.run("test p").exits(0);
    sandbox.write("p/sneakpath.toml", "impl = 'door.py'\npython.interpreter = 'venv/python'");
    sandbox.run("test p").exits(3).complains("p/venv/python` was not found");
    sandbox.write("p/sneakpath.toml", "command = \"sh -c 'cat door.sneak >&2'\"");
    sandbox.run("test p").exits(3).complains("machine Door");
}

#[test]
fn a_mistake_in_it_is_shown_with_its_line() {
    for (line, why) in [
        ("critera = ['default']", "did you mean `criteria`?"),
        ("criteria = ['transitons']", "did you mean `transitions`?"),
        ("seed = -1", "not a whole number"),
        ("timeout = 0", "seconds above 0"),
        ("suite = 3", "expected a text in quotes"),
        ("command = ['sh']", "either `impl` or `command`"),
        ("methods.pul = 'tug'", "did you mean `pull`?"),
        ("suite = 'unclosed", "error"),
        (&format!("seed = {}", "[".repeat(100_000)), "error"),
    ] {
        let sandbox = project(&format!("impl = 'door.py'\n{line}"));
        sandbox.run("test p").exits(2).complains("sneakpath.toml:2").complains(why);
    }
}
