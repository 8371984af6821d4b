//! `score --mutate` on code that runs in a process of the user's own: a server or a test command.

use crate::sandbox::{DOOR, Sandbox};

const SERVER: &str = "import socket, sys
def serve(listener):
    while True:
        is_open, talk = False, listener.accept()[0].makefile('rw')
        for line in talk:
            moves = line.strip() == ('pull' if is_open else 'push')
            is_open ^= moves
            print(('opened' if is_open else 'closed') * moves, file=talk, flush=True)
            log = 'on' if moves else 'off'
if sys.argv[1]:
    serve(socket.create_server(('127.0.0.1', int(sys.argv[1]))))
";

const SCORE: &str = "score model.sneak --mutate server.py --operators coi --json";

#[test]
#[ignore = "needs Python"]
fn a_server_runs_in_the_copy_and_a_mutant_that_never_listens_is_killed() {
    let sandbox = Sandbox::with(&[("model.sneak", DOOR), ("server.py", SERVER)]);
    let script = sandbox.path("server.py").canonicalize().unwrap();
    let start = format!("start = ['python3', {script:?}, '{{port}}']");
    sandbox.write("sneakpath.toml", format!("impl = 'tcp://127.0.0.1:{{port}}'\nserver.{start}"));
    let scores = sandbox.run(SCORE).exits(0).json();
    let survivors = scores["suites"][0]["code_survivors"].as_array().unwrap();
    assert_eq!(Vec::from_iter(survivors.iter().map(|it| &it["line"])), [9], "{scores}");
    assert_eq!(sandbox.read("server.py"), SERVER);
}

#[test]
fn a_server_that_runs_already_is_refused() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let config = format!("impl = 'tcp://{}'", listener.local_addr().unwrap());
    Sandbox::with(&[("model.sneak", DOOR), ("server.py", SERVER), ("sneakpath.toml", &config)])
        .run(SCORE)
        .exits(3)
        .complains("`start` in [server]");
}

#[test]
#[ignore = "needs Python"]
fn untidy_reports_give_the_same_tests() {
    let sandbox = Sandbox::with(&[
        ("f.py", "def f(n):\n    return not n\nf(1)\n"),
        ("tap", "1..3\rok 1 - a\rnot ok 2 - bug #12 # TODO\rok 3 - b\r"),
    ]);
    let xml = "\u{feff}<testsuite><testcase name='a'/><testcase name='é'/></testsuite>";
    sandbox.write("xml", Vec::from_iter(xml.encode_utf16().flat_map(u16::to_le_bytes)));
    for report in ["cat tap", "cp xml {report}"] {
        let command = format!("test_command = ['sh', '-c', 'python3 f.py; {report}']");
        sandbox.write("sneakpath.toml", command);
        let scores = sandbox.run("score --mutate f.py --operators cod --json").exits(0).json();
        assert_eq!(scores["suites"][0]["tests"], 2, "{report}");
    }
}
