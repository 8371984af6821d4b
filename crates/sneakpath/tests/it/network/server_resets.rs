//! A server that nothing resets, and whose state outlives a test.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::sandbox::Sandbox;

const MODEL: &str =
    "var n: 0..2 = 0\ninput inc: 0..2\ninitial S\nS : inc / n = (n + 1) % 3; return n";

const SERVER: &str = "import socketserver, sys
n = 0
class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        global n
        for line in self.rfile:
            n += 1
            self.wfile.write(b'%d\\n' % (n % 3))
socketserver.ThreadingTCPServer(('127.0.0.1', int(sys.argv[1])), Handler).serve_forever()
";

const TEST: &str = "test --effort 300steps";

#[test]
#[ignore = "needs Python"]
fn one_that_was_started_for_the_run_is_restarted_and_its_faults_still_show() {
    let config = "impl = 'tcp://127.0.0.1:{port}'\nserver.start = 'python3 server.py {port}'";
    let sandbox =
        Sandbox::with(&[("m.sneak", MODEL), ("server.py", SERVER), ("sneakpath.toml", config)]);
    sandbox.run(TEST).exits(0).complains("each now gets a new server");
    sandbox.edit("server.py", "n % 3", "n % 4");
    sandbox.run(TEST).exits(1);
}

/// Tests a server that runs already. Its answer is from the lines of all time, and of this test.
fn test_running(answer: fn(usize, usize) -> usize) -> crate::sandbox::Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut all = 0;
        for stream in listener.incoming().flatten() {
            for (own, _) in (1..).zip(BufReader::new(&stream).lines().map_while(Result::ok)) {
                all += 1;
                (&stream).write_all(format!("{}\n", answer(all, own)).as_bytes()).unwrap();
            }
        }
    });
    Sandbox::with(&[("m.sneak", MODEL)]).run(&format!("{TEST} --impl tcp://{address}"))
}

#[test]
fn one_that_runs_already_fails_a_deeper_test_only_by_a_fault() {
    test_running(|all, _| all % 3).exits(0).prints("outlive a test; set `reset` or `restart`");
    test_running(|_, own| if own == 12 { 1 } else { own % 3 }).exits(1);
}
