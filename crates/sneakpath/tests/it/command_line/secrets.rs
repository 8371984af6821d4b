//! What is on a command line stays out of every file.

use std::fs;

use walkdir::WalkDir;

use crate::sandbox::{DOOR, Sandbox};

const SECRET: &str = "tr0ub4dor";

/// Its `pull` is `PULL`, in which `told` is all that it was given.
const ADAPTER: &str = r#"import json, os, sys, time
told = repr(sys.argv[1:] + [os.environ.get("TOKEN")])
is_open = False
for line in sys.stdin:
    request, reply = json.loads(line), {}
    if request["op"] == "hello":
        reply = {"protocol": 1}
    elif request["op"] == "reset":
        is_open = False
    elif request["input"] == "push":
        reply, is_open = {"outputs": [] if is_open else ["opened"]}, True
    elif is_open:
        PULL
    print(json.dumps(reply), flush=True)
"#;
const CRASH: &str = "sys.exit('cannot log in with ' + told)";

fn with_adapter(pull: &str) -> Sandbox {
    Sandbox::with(&[("door.sneak", DOOR), ("adapter.py", &ADAPTER.replace("PULL", pull))])
}

#[track_caller]
fn has_no_secret(sandbox: &Sandbox) {
    for entry in WalkDir::new(sandbox.path("")).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() && entry.path().extension().is_none_or(|it| it != "toml") {
            let text = String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned();
            assert!(!text.contains(SECRET), "{}", entry.path().display());
        }
    }
}

/// Gives the JUnit XML.
#[track_caller]
fn fails_discreetly(sandbox: &Sandbox, implementation: &str) -> String {
    let command = "test --criterion transitions --timeout 1 --junit j.xml";
    let run = sandbox.run(&format!("{command} {implementation}")).exits(1);
    let replay = run.stdout.lines().find_map(|line| line.trim().strip_prefix("replay")).unwrap();
    sandbox.shell(replay).exits(1).prints(SECRET);
    sandbox.run("report").exits(0);
    has_no_secret(sandbox);
    sandbox.read("j.xml")
}

#[test]
#[ignore = "needs Python"]
fn no_argument_of_an_adapter_is_kept_though_the_terminal_s_replay_has_it() {
    for command in [
        format!("python3 adapter.py --token {SECRET}"),
        format!("python3 adapter.py --password={SECRET}"),
        format!("python3 adapter.py -p{SECRET}"),
        format!("env TOKEN={SECRET} python3 adapter.py"),
        format!("python3 adapter.py db://me:{SECRET}@localhost/door"),
        format!("sh -c 'python3 adapter.py {SECRET}'"),
    ] {
        let junit = fails_discreetly(&with_adapter(CRASH), &format!("-- {command}"));
        assert!(junit.contains("only in the terminal") && junit.contains("--suite"), "{junit}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_secret_is_not_kept_from_a_hang_an_error_or_an_output() {
    for pull in [
        "print(told, file=sys.stderr, flush=True); time.sleep(60)",
        "reply = {'error': told}",
        "reply = {'outputs': [told]}",
    ] {
        let sandbox = with_adapter(pull);
        sandbox.write("sneakpath.toml", format!("command = 'python3 adapter.py {SECRET}'"));
        fails_discreetly(&sandbox, "");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_secret_of_short_pieces_is_not_kept_and_standard_error_only_with_no_arguments() {
    let test = "test --criterion transitions --junit j.xml -- python3 adapter.py";
    for pull in [CRASH, "reply = {'error': told}"] {
        let sandbox = with_adapter(pull);
        for (secret, piece) in [("p@s$w", "p@s"), ("ab cd ef", "cd ef"), (r"x\y!z#1$", "y!z")] {
            sandbox.run(&format!("{test} --pw '{secret}'")).exits(1).prints(piece);
            assert!(!sandbox.read("j.xml").contains(piece), "{secret}");
        }
        sandbox.run(test).exits(1);
        assert!(sandbox.read("j.xml").contains("[None]"));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_word_of_the_model_is_no_secret() {
    let sandbox = with_adapter("reply = {'outputs': ['opened', sys.argv[2]]}");
    let junit = fails_discreetly(&sandbox, &format!("-- python3 adapter.py opened {SECRET}"));
    assert!(junit.contains("opened, ..."), "{junit}");
}

#[test]
#[ignore = "needs Python"]
fn a_url_is_kept_without_its_path_and_a_server_s_log_without_its_arguments() {
    let server = "import http.server, os, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        print(sys.argv, self.path, flush=True)
        os._exit(1)
http.server.HTTPServer(('127.0.0.1', int(sys.argv[1])), Handler).serve_forever()
";
    for (argument, path) in [(SECRET, "api"), ("", SECRET)] {
        let settings = format!(
            "[server]\nstart = 'python3 server.py {{port}} {argument}'\n[http.inputs]\n\
             push.send = 'GET /push'\npull.send = 'GET /pull'\n"
        );
        let sandbox = Sandbox::with(&[
            ("door.sneak", DOOR),
            ("server.py", server),
            ("sneakpath.toml", &settings),
        ]);
        let junit = fails_discreetly(&sandbox, &format!("--impl http://127.0.0.1:{{port}}/{path}"));
        assert!(junit.contains("http://127.0.0.1:{port}/..."), "{junit}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_test_command_is_stored_under_a_label_by_which_select_finds_it() {
    let sandbox = Sandbox::with(&[
        ("sign.py", "def is_positive(n):\n    return n > 0\n"),
        ("check.py", "import sign\nassert sign.is_positive(1) and not sign.is_positive(0)\n"),
    ]);
    let command = format!("python3 check.py --token {SECRET}");
    let score = format!("score --mutate sign.py --operators ror --test-command '{command}'");
    for more in ["--shard 1/1", "--matrix kills.csv", "--matrix kills.json"] {
        sandbox.run(&format!("{score} {more}")).exits(0);
    }
    assert_eq!(sandbox.run(&format!("{score} --json")).json()["suites"][0]["name"], command);
    assert!(sandbox.read("kills.csv").contains("python3 check.py ... ["));
    sandbox.run(&format!("select --suite '{command}'")).exits(0);
    sandbox.run("report -o score.html").exits(0);

    let study = format!(
        "subjects = [{{ path = '.', mutate = ['sign.py'] }}]\nmutants = 'code'\noperators = ['ror']\n\
         techniques = [{{ test_command = '{command}' }}, {{ test_command = '{command} -v' }}]\n"
    );
    sandbox.write("study.toml", study);
    sandbox.run("study study.toml").exits(0);
    has_no_secret(&sandbox);
}

#[test]
fn a_build_that_refuses_a_mutant_does_not_give_its_arguments_away() {
    let source = "static const int limit = 5;\nint main(void) { return limit != 5; }\n";
    let settings =
        format!("build = 'sh build.sh {SECRET}'\ntest_command = './limit'\nmutate = ['limit.c']\n");
    let script = "echo \"signing with $1\"\ngrep -q 'limit = 5;' limit.c && cc -o limit limit.c\n";
    let sandbox =
        Sandbox::with(&[("limit.c", source), ("build.sh", script), ("sneakpath.toml", &settings)]);
    let scored = sandbox.run("score --mutate --operators lvr --matrix kills.json --json");
    assert!(scored.exits(0).json()["code_mutants"]["not_viable"].as_u64() > Some(0));
    assert!(sandbox.read("kills.json").contains("signing with ..."));
    has_no_secret(&sandbox);
}
