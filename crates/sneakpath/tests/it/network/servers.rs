//! Servers on loopback: Dovecot, and small ones in Python.

use std::net::{TcpListener, TcpStream};
use std::path::Path;

use crate::sandbox::{DOOR, Sandbox, failing_inputs};

/// A line server whose `answer(line, send)` is given. It notes its port, and all that it hears.
pub fn line_server(model: &str, tables: &str, answer: &str) -> Sandbox {
    let server = format!(
        "import os, socketserver, sys
is_open = False
{answer}
class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        global is_open
        for number, line in enumerate(self.rfile):
            is_open = is_open and number > 0
            open('heard', 'ab').write(line)
            if answer(line.decode().strip(), lambda text: self.wfile.write(text.encode())) == 'close':
                break
open('port', 'w').write(os.environ['SNEAKPATH_PORT'])
socketserver.ThreadingTCPServer(('127.0.0.1', int(sys.argv[1])), Handler).serve_forever()"
    );
    let config = format!(
        "impl = 'tcp://127.0.0.1:{{port}}'\n[server]\nstart = 'python3 server.py {{port}}'\n{tables}"
    );
    Sandbox::with(&[("model.sneak", model), ("server.py", &server), ("sneakpath.toml", &config)])
}

const DOOR_ANSWER: &str = "def answer(line, send):
    global is_open
    if line == ('pull' if is_open else 'push'):
        is_open = not is_open
        send('opened\\n' if is_open else 'closed\\r\\n')
    else:
        send('\\n')";

pub const PING: &str = "machine Ping\ninput ping\noutput pong\ninitial On\nOn : ping / emit pong";

/// An HTTP server whose `answer(request, body)` gives the status, the headers and the body.
pub fn http_server(model: &str, table: &str, answer: &str) -> Sandbox {
    let server = format!(
        "import http.server, json, sys, urllib.parse
{answer}
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get('Content-Length', 0))).decode()
        status, headers, body = answer(self, sent)
        self.send_response(status)
        for header in headers.items() if isinstance(headers, dict) else headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else body.encode())
    do_POST = do_PUT = do_GET
server = http.server.HTTPServer(('127.0.0.1', int(sys.argv[1])), Handler)
server.serve_forever()"
    );
    let config = format!(
        "impl = 'http://127.0.0.1:{{port}}'\nserver.start = 'python3 server.py {{port}}'\n[http]\n{table}"
    );
    Sandbox::with(&[("model.sneak", model), ("server.py", &server), ("sneakpath.toml", &config)])
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_passes_the_pop3_suite_but_not_with_another_maildrop() {
    assert!(Path::new("/usr/lib/dovecot/pop3").exists(), "Dovecot is missing: run scripts/test");
    let sandbox = Sandbox::example("pop3");
    sandbox.run("test --jobs 2").exits(0);
    sandbox.edit("dovecot.sh", "120 200 300", "120 201 300");
    sandbox.run("test --criterion transitions").exits(1).prints("201");
}

#[test]
#[ignore = "needs Python"]
fn the_library_api_passes_but_not_with_a_token_that_outlives_its_session() {
    let sandbox = Sandbox::example("library_api");
    // Nothing answers at this proxy, so going through it would fail.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = proxy.local_addr().unwrap();
    sandbox.shell(&format!("ALL_PROXY=http://{proxy} NO_PROXY= no_proxy= sneakpath test")).exits(0);
    sandbox.edit("server.py", "tokens.remove(token)", "pass");
    sandbox.run("test").exits(1).prints("log_out");
}

#[test]
#[ignore = "needs Python"]
fn with_no_table_a_line_is_the_input_and_the_reply_its_output() {
    let sandbox = line_server(DOOR, "stop = 'touch stopped'", DOOR_ANSWER);
    sandbox.run("test").exits(0);
    assert!(sandbox.read("heard").contains("push\r\n") && sandbox.path("stopped").exists());
    assert!(TcpStream::connect(format!("127.0.0.1:{}", sandbox.read("port"))).is_err());
    sandbox.edit("server.py", "'closed", "'ajar");
    assert_eq!(failing_inputs(&sandbox.run("test --json").exits(1).json()), ["push pull"]);
}

#[test]
#[ignore = "needs Python"]
fn silence_passes_only_where_it_is_allowed_for() {
    let answer = DOOR_ANSWER.replace("send('\\n')", "pass");
    let test = "test --criterion sneak-paths --timeout 1";
    line_server(DOOR, "[tcp]\nsilence = 0.3", &answer).run(test).exits(0);
    let mute = line_server(PING, "", "def answer(line, send): pass");
    mute.run("test --timeout 0.2").exits(1).prints("did not finish its reply");
}

#[test]
#[ignore = "needs Python"]
fn patterns_give_values_observers_errors_and_the_state() {
    let model = "machine Door
input toggle: bool, kick
observer ajar: bool = active(Open)
observe state
initial Shut
otherwise throw Refused
Shut -> Open : toggle / return true
Open -> Shut : toggle / return false";
    let answer = "def answer(line, send):
    global is_open
    is_open ^= line == 'toggle'
    send(f'= {is_open} {\"Open\" if is_open else \"Shut\"}\\n' if line != 'kick' else '! no\\n')";
    let tables = r"[tcp]
line_ending = '''

'''
replies = [{ match = '^= (?<now>\w+)', value = '{now}' }, { match = '^!', error = 'Refused' }]
observe = [{ send = 'look', replies = [{ match = '= (.*) (.*)', observed.ajar = '{1}', state = '{2}' }] }]";
    let sandbox = line_server(model, tables, answer);
    sandbox.run("test").exits(0);
    assert!(sandbox.read("heard").contains("toggle\nlook\n"));
    for (right, wrong) in [("{now}", "true"), ("{1}", "true"), ("{2}", "Open"), ("^!", "^x")] {
        let faulty = line_server(model, &tables.replace(right, wrong), answer);
        faulty.run("test --criterion states,sneak-paths,transitions").exits(1);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_wait_takes_real_time_unless_it_has_a_request() {
    let model = "machine Bell\ninput set\noutput ring\ninitial Off\nOff -> On : set\nOn -> Off : after 1h / emit ring";
    let answer = "def answer(line, send): send('ring\\n' if line == 'TICK 3600000' else '\\n')";
    let test = "test --criterion transitions";
    line_server(model, "", answer).run(test).exits(3).complains("would take real time");
    line_server(model, "[tcp.inputs]\nwait = 'TICK {ms}'", answer).run(test).exits(0);
    let early = "def answer(line, send): send('\\nring\\n')";
    line_server(&model.replace("1h", "300ms"), "", early).run(test).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn real_waits_keep_clear_of_a_timers_end_but_show_a_wrong_one() {
    let model = "input take: bool, held: bool\ninitial Free
Free -> Held : take / return true\nHeld -> Free : after 400ms
Free : held / return false\nHeld : held / return true
scenario lease = take, wait(399ms), held, wait(1ms), held";
    let holds = |seconds: &str| {
        format!(
            "import time
def holds(request):
    global until
    time.sleep(0.004)
    until = time.monotonic() + {seconds} if 'take' in request else until
    return str(time.monotonic() < until)\n"
        )
    };
    let test = "test --criterion scenarios";
    let over_tcp = "def answer(line, send): send(holds(line) + '\\n')";
    line_server(model, "", &(holds("0.4") + over_tcp)).run(test).exits(0);
    line_server(model, "", &(holds("99") + over_tcp)).run(test).exits(1);
    let over_http = "def answer(request, body): return 200, {}, holds(request.path)";
    http_server(model, "", &(holds("0.4") + over_http)).run(test).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn no_query_follows_a_step_whose_observers_are_not_read_unless_it_keeps_a_value() {
    let answer = "def answer(line, send): send('pong\\n')";
    let tables =
        "[tcp]\nobserve = ['look', { send = 'token', replies = [{ keep.token = '{line}' }] }]";
    let sandbox = line_server(PING, tables, answer);
    sandbox.run("test --criterion transitions --oracle outputs").exits(0);
    assert_eq!(sandbox.read("heard"), "ping\r\ntoken\r\n");
}

#[test]
#[ignore = "needs Python"]
fn a_crash_or_a_hang_outside_the_steps_fails_the_run_although_it_happens_once() {
    let test = "test --criterion random --tests 3 --length 1 --timeout 2";
    for (trouble, resets_before, report) in [
        ("os._exit(7)", 1, "ended (exit status: 7) between tests"),
        ("os._exit(7)", 3, "ended (exit status: 7) between tests"),
        ("__import__('time').sleep(99)", 1, "in its reset"),
    ] {
        let answer = format!(
            "def answer(line, send):
    if line == 'clear' and open('heard').read().count('clear') == {resets_before} + 1:
        {trouble}
    send('pong\\n')"
        );
        let sandbox = line_server(PING, "[tcp]\nreset = 'clear'", &answer);
        sandbox.run(test).exits(1).prints(report);
    }
    let sandbox = line_server(PING, "", "def answer(line, send): send('pong\\n')");
    sandbox.edit(
        "server.py",
        "open('port'",
        "    def finish(self):\n        if os.path.exists('heard'): os._exit(7)\nopen('port'",
    );
    sandbox.run("test --criterion transitions").exits(1).prints("exit status: 7");
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_cannot_bind_its_last_port_again_is_restarted_on_another() {
    let sandbox = line_server(
        PING,
        "restart = true\n[tcp]\nclosed = 'pong'",
        "def answer(line, send): return 'close'",
    );
    sandbox.run("test --criterion random --tests 3 --length 1").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_is_down_or_a_stranger_is_status_3() {
    let sandbox = line_server(PING, "", "sys.exit('no licence')");
    sandbox.run("test").exits(3).complains("before it listened").complains("no licence");
    let sandbox = line_server(PING, "reset = 'false'", DOOR_ANSWER);
    sandbox.run("test").exits(3).complains("`reset` command failed");
    let sandbox = line_server(PING, "[tcp]\ngreeting = 'hello'", DOOR_ANSWER);
    sandbox.run("test --timeout 0.2").exits(3).complains("in place of the greeting");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let test = format!("test --impl tcp://{}", listener.local_addr().unwrap());
    sandbox.run(&test).exits(3).complains("already");
    drop(listener);
    Sandbox::door().run(&test).exits(3).complains("is down");
    Sandbox::door().run(&test.replace("tcp:", "http:")).exits(3).complains("add an [http] table");
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_dies_or_hangs_up_fails_the_test() {
    let dying = "def answer(line, send): print('out of pongs', flush=True); os._exit(7)";
    line_server(PING, "", dying).run("test").exits(1).prints("out of pongs");
    let rude = "def answer(line, send): return 'close'";
    line_server(PING, "", rude).run("test").exits(1).prints("closed the connection");
    line_server(PING, "[tcp]\nclosed = 'pong'", rude).run("test").exits(0);
}

#[test]
fn mistakes_in_the_tables_are_shown_with_their_line() {
    for (line, complaint) in [
        ("inputs.pish = 'PUSH'", "did you mean `push`"),
        ("inputs.push = 'PUSH {force}'", "nothing gives `{force}` a value"),
        ("inputs.push = 'PUSH {'", "has no partner"),
        ("inputs.push.sned = 'PUSH'", "unknown field `sned`"),
        ("greeting = '('", "unclosed group"),
        ("silence = -1", "0 to 3600"),
        ("replies = [{ match = '(a)', outputs = '{2}' }]", "nothing gives `{2}` a value"),
        ("replies = [{ outputs = '{/*[by=$usr]/#}' }]", "nothing gives `{usr}` a value"),
        ("replies = [{ observed.size = 1 }]", "no observer `size`"),
        ("replies = [{ status = 200 }]", "are for [http]"),
    ] {
        let run = line_server(DOOR, &format!("[tcp]\n{line}"), DOOR_ANSWER).run("test");
        run.exits(2).complains(complaint).complains("sneakpath.toml:5:");
    }
    Sandbox::door().run("test --impl tcp://127.0.0.1").exits(2).complains("needs a port");
}

#[test]
#[ignore = "needs Python"]
fn text_stays_text_in_paths_queries_json_and_forms_and_is_refused_in_lines() {
    let model = r#"machine Echo
input say(text: {"a/b?c#d&e=%41+ é", "\"}, \\", "..", "x\r\nQUIT"}): bool
var last: {"", "a/b?c#d&e=%41+ é", "\"}, \\", "..", "x\r\nQUIT"} = ""
initial On
On : say / last = text; return true
scenario all = say("a/b?c#d&e=%41+ é"), say("\"}, \\"), say(".."), say("x\r\nQUIT")"#;
    let answer = r#"def answer(request, body):
    path, query = request.path.split('?')
    _, _, segment = path.split('/')
    is_json = request.headers['Content-Type'] == 'application/json'
    sent = json.loads(body) if is_json else dict(urllib.parse.parse_qsl(body))
    texts = {urllib.parse.unquote(segment), urllib.parse.parse_qs(query)['q'][0], sent['t']}
    known = {'a/b?c#d&e=%41+ é', '"}, \\', '..', 'x\r\nQUIT'}
    return 200, {}, json.dumps(len(texts) == 1 and texts < known and segment != '..')"#;
    let test = "test --criterion scenarios";
    let say = "[http.inputs.say]\nsend = 'POST /say/{text}?q={text}'\n";
    http_server(model, &format!("{say}json.t = '{{text}}'"), answer).run(test).exits(0);
    http_server(model, &format!("{say}form.t = '{{text}}'"), answer).run(test).exits(0);

    let header = "inputs.say.headers.X-Text = '{text}'";
    let agreeing = "def answer(request, body): return 200, {}, 'true'";
    http_server(model, header, agreeing).run(test).exits(3).complains("cannot hold a line end");
    let lines = line_server(model, "", "def answer(line, send): send('true\\n')");
    lines.run(test).exits(3).complains("cannot hold a line end");
    assert!(!lines.read("heard").contains("QUIT"));
}

#[test]
#[ignore = "needs Python"]
fn cookies_last_for_one_test_and_redirects_stay_on_the_origin() {
    let model = "machine Site
input enter, look, leave, wander
output member, guest, away
initial Out
Out -> In : enter / emit member
In -> Out : leave / emit guest
Out : look / emit guest
In : look / emit member
In : wander / emit away
scenario one = enter, look, wander, leave, look, enter";
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let answer = format!(
        "def answer(request, body):
    cookie = {{'/enter': 'id=1', '/leave': 'id=1; Max-Age=0'}}.get(request.path)
    if cookie:
        return 303, {{'Set-Cookie': cookie, 'Location': 'look'}}, ''
    if request.path == '/wander':
        return 302, {{'Location': 'http://{}/'}}, ''
    return 200, {{}}, 'member' if request.headers['Cookie'] == 'id=1' else 'guest'",
        elsewhere.local_addr().unwrap()
    );
    let table = "follow_redirects = true
reset = { send = 'GET /look', replies = [{ match = 'guest' }] }
inputs.wander.replies = [{ status = '3xx', outputs = 'away' }]";
    let sandbox = http_server(model, table, &answer);
    sandbox.run("generate --criterion scenarios -o suite.json").exits(0);
    let mut suite: serde_json::Value = serde_json::from_str(&sandbox.read("suite.json")).unwrap();
    let mut again = suite["tests"][0].clone();
    again["name"] = "again".into();
    suite["tests"].as_array_mut().unwrap().push(again);
    sandbox.write("suite.json", suite.to_string());
    sandbox.run("test --suite suite.json").exits(0);
    elsewhere.set_nonblocking(true).unwrap();
    assert!(elsewhere.accept().is_err());
}

#[test]
#[ignore = "needs Python and OpenSSL"]
fn https_needs_a_trusted_certificate() {
    let sandbox = http_server(PING, "", "def answer(request, body): return 200, {}, 'pong'");
    let certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem \
        -out own.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    sandbox.shell(certify).exits(0);
    let secure = "import ssl
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain('own.pem', 'key.pem')
server.socket = context.wrap_socket(server.socket, server_side=True)
server.serve_forever()";
    sandbox.edit("server.py", "server.serve_forever()", secure);
    sandbox.edit(
        "server.py",
        "self.end_headers()",
        "self.send_header('Content-Length', 4); self.end_headers()",
    );
    sandbox.edit("sneakpath.toml", "http:", "https:");
    sandbox.run("test").exits(3).complains("no secure connection");
    sandbox.edit("sneakpath.toml", "[http]", "[http]\ncertificates = 'own.pem'");
    sandbox.run("test").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_server_that_seemed_ready_too_soon_is_waited_for_again() {
    let stranger = "import socket, time
with socket.create_server(('127.0.0.1', int(sys.argv[1]))) as early:
    early.accept()
time.sleep(0.5)
def answer(request, body): return 200, {}, 'pong'";
    let sandbox = http_server(PING, "reset = 'GET /'", stranger);
    sandbox.run("test --criterion transitions").exits(0);
}
