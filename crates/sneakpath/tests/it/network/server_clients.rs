//! `[server]` beside a class or an adapter that is its client.

use std::net::{TcpListener, TcpStream};

use crate::sandbox::Sandbox;

const MODEL: &str =
    "var n: 0..2 = 0\ninput inc: 0..2\ninitial S\nS : inc / n = (n + 1) % 3; return n";

/// Slow to start, and with a count for each connection. It notes its port.
const SERVER: &str = "import os, socketserver, sys, time
class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        n = 0
        for line in self.rfile:
            n = (n + 1) % 3
            self.wfile.write(b'%d\\n' % n)
time.sleep(0.1)
open('ports', 'a').write(sys.argv[1] + '\\n')
socketserver.ThreadingTCPServer(('127.0.0.1', int(sys.argv[1])), Handler).serve_forever()
";

const CLIENT: &str = "import os, socket
class Client:
    def __init__(self, port=None):
        port = port or int(os.environ['SNEAKPATH_PORT'])
        self._lines = socket.create_connection(('127.0.0.1', port + 0)).makefile('rw')
    def inc(self):
        print('inc', file=self._lines, flush=True)
        return int(self._lines.readline())
";

const ADAPTER: &str = "import json, sys
from client import Client
for line in sys.stdin:
    op = json.loads(line)['op']
    if op == 'reset':
        client = Client(int(sys.argv[1]))
    reply = {'protocol': 1} if op == 'hello' else {'value': client.inc()} if op == 'step' else {}
    print(json.dumps(reply), flush=True)
";

const START: &str = "[server]\nstart = 'python3 server.py {port}'";
const TEST: &str = "test --criterion random --tests 4 --length 20";

fn project(config: &str) -> Sandbox {
    Sandbox::with(&[
        ("counter.sneak", MODEL),
        ("server.py", SERVER),
        ("client.py", CLIENT),
        ("adapter.py", ADAPTER),
        ("sneakpath.toml", config),
    ])
}

#[test]
#[ignore = "needs Python"]
fn the_port_reaches_a_class_or_an_adapter_and_the_server_ends_with_the_run() {
    for client in [
        "impl = 'client.py'",
        "impl = 'client.py'\narguments = ['{port}']",
        "command = 'python3 adapter.py {port}'",
    ] {
        let sandbox = project(&format!("{client}\n{START}"));
        sandbox.run(&format!("{TEST} --jobs 2")).exits(0);
        let ports = sandbox.read("ports");
        assert_eq!(ports.lines().count(), 2);
        assert!(ports.lines().all(|port| TcpStream::connect(format!("127.0.0.1:{port}")).is_err()));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_server_with_a_port_of_its_own_is_waited_for() {
    for is_named in [true, false].into_iter().filter(|&it| it || cfg!(target_os = "linux")) {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let key = if is_named { format!("port = {port}") } else { String::new() };
        let sandbox = project(&format!(
            "impl = 'client.py'\narguments = [{port}]\n[server]\nstart = 'python3 server.py {port}'\n{key}"
        ));
        let run = sandbox.run(TEST).exits(0);
        assert_eq!((sandbox.read("ports").lines().count(), run.stderr.as_str()), (1, ""));
        sandbox.run("score --criterion default --mutate client.py").exits(3).complains("{port}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_restart_gives_the_client_the_new_server() {
    let sandbox = project(&format!("impl = 'client.py'\n{START}\nrestart = true"));
    sandbox.run(TEST).exits(0);
    assert_eq!(sandbox.read("ports").lines().count(), 4);
}

#[test]
#[ignore = "needs Python"]
fn the_servers_death_fails_the_run_with_its_last_words() {
    let sandbox = project(&format!("impl = 'client.py'\n{START}"));
    let dying =
        "n = (n + 1) % 3\n            if n == 2: print('out of numbers', flush=True); os._exit(7)";
    sandbox.edit("server.py", "n = (n + 1) % 3", dying);
    sandbox.run(TEST).exits(1).prints("out of numbers");
    sandbox.write("server.py", "raise SystemExit('no licence')");
    sandbox.run(TEST).exits(3).complains("no licence");
}

#[test]
#[ignore = "needs Python"]
fn mutants_of_the_client_and_of_the_server_are_killed() {
    let sandbox = project(&format!("impl = 'client.py'\n{START}"));
    sandbox.edit("client.py", "int(self._lines.readline())", "parse(self._lines.readline())");
    sandbox.edit("client.py", "import os, socket", "import os, socket\nfrom sums import parse");
    sandbox.edit("server.py", "(n + 1) % 3", "__import__('sums').after(n)");
    sandbox.write(
        "sums.py",
        "def parse(line):\n    return int(line)\ndef after(n):\n    return (n + 1) % 3\n",
    );
    let run = sandbox
        .run("score --criterion default --mutate sums.py --operators aor,evr --all")
        .exits(0);
    // One that never became active in its process would survive.
    assert!(run.stdout.contains("evr") && !run.stdout.contains("survivor"), "{}", run.stdout);
}

#[test]
#[ignore = "needs Python"]
fn a_class_named_in_place_of_an_address_replaces_the_server_unless_it_asks_for_its_port() {
    let sandbox = project(&format!("impl = 'tcp://127.0.0.1:{{port}}'\n{START}"));
    let alone =
        "class C:\n    n = 0\n    def inc(self):\n        self.n += 1\n        return self.n % 3";
    sandbox.write("alone.py", alone);
    sandbox.run(&format!("{TEST} --impl alone.py")).exits(0);
    assert!(!sandbox.path("ports").exists());
    sandbox.run(&format!("{TEST} -- python3 adapter.py {{port}}")).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_client_that_was_taken_to_replace_the_server_is_told_so() {
    let sandbox = project(&format!("impl = 'tcp://127.0.0.1:{{port}}'\n{START}"));
    for client in ["--impl client.py", "-- python3 adapter.py"] {
        let run = sandbox.run(&format!("{TEST} {client}")).exits(3);
        run.complains("[server] was not started").complains("{port}");
    }
}

#[test]
#[ignore = "needs Python"]
fn exported_tests_start_no_server() {
    let sandbox = project(&format!("impl = 'client.py'\n{START}"));
    sandbox.run("export").exits(0).complains("run nothing of [server]");
    sandbox.edit("sneakpath.toml", "[server]", "arguments = ['{port}']\n[server]");
    sandbox.run("export").exits(2).complains("{port} in `arguments` would have no value");
}

#[test]
#[ignore = "needs Python"]
fn a_wait_that_is_too_long_for_real_time_is_refused() {
    let sandbox = project(&format!("impl = 'client.py'\n{START}"));
    sandbox.write("counter.sneak", format!("{MODEL}\nS -> T : after 1h\nT : inc / return 0"));
    sandbox.run("test --criterion transitions").exits(3).complains("would take real time");
}

#[test]
#[ignore = "needs Python"]
fn time_passes_for_an_adapter_that_asks_for_it_with_or_without_a_server() {
    let model =
        "input take, held: bool\ninitial Free\nFree -> Held : take\nHeld -> Free : after 300ms
Free : held / return false\nHeld : held / return true";
    let adapter = "import json, sys, time
for line in sys.stdin:
    request, reply = json.loads(line), {'protocol': 1, 'real_time': True}
    if request['op'] == 'reset':
        end = 0
    elif request.get('input') == 'take' and end < time.time():
        end = time.time() + float(sys.argv[1])
    elif request.get('input') == 'held':
        reply = {'value': time.time() < end}
    print(json.dumps(reply), flush=True)
";
    for config in ["", START] {
        let sandbox = project(config);
        sandbox.write("counter.sneak", model);
        sandbox.write("adapter.py", adapter);
        sandbox.run("test --criterion default -- python3 adapter.py 0.3").exits(0);
        sandbox.run("test --criterion default -- python3 adapter.py 60").exits(1);
    }
}

#[test]
#[ignore = "needs Python, Java and Node.js"]
fn a_client_keeps_the_real_date_that_its_server_has() {
    let model = "input is_recent: bool\ninitial A\nA -> B : after 50ms\n\
        A : is_recent / return true\nB : is_recent / return true";
    let in_2020 = "1600000000";
    for (file, class) in [
        ("c.py", "import time\nclass C:\n    def is_recent(self): return time.time() > THEN"),
        ("c.mjs", "export class C { isRecent() { return Date.now() / 1000 > THEN; } }"),
        (
            "C.java",
            "public class C { public boolean isRecent() { return java.time.Instant.now().getEpochSecond() > THEN; } }",
        ),
    ] {
        let sandbox = project(&format!("impl = '{file}'\n{START}"));
        sandbox.write("counter.sneak", model);
        sandbox.write(file, class.replace("THEN", in_2020));
        sandbox.run("test --criterion transitions").exits(0);
    }
}
