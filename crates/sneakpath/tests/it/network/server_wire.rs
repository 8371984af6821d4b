//! Several clients, longer replies, frames, datagrams and time limits, on small servers in Python.

use super::servers::{PING, http_server, line_server};
use crate::sandbox::Sandbox;

const ONCE: &str = "test --criterion transitions";

/// It answers the first bytes that it gets by running `answer`, with the connection as `peer`.
fn frame_server(answer: &str) -> Sandbox {
    let server = format!(
        "import socketserver, sys, time
class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        peer = self.request
        if peer.recv(99):
            {answer}
socketserver.ThreadingTCPServer(('127.0.0.1', int(sys.argv[1])), Handler).serve_forever()"
    );
    let config = "impl = 'tcp://127.0.0.1:{port}'
server.start = 'python3 server.py {port}'
[tcp]
frame = '?? varint(...)'
inputs.ping = { bytes = '01 00', timeout = 0.5 }
replies = [{ bytes = '02 varint({word})', outputs = '{word}' }]";
    Sandbox::with(&[("model.sneak", PING), ("server.py", &server), ("sneakpath.toml", config)])
}

#[test]
#[ignore = "needs Python"]
fn a_frame_may_come_in_pieces_but_not_be_cut_off_too_long_or_endless() {
    frame_server(r"peer.send(b'\2\4po'); time.sleep(0.02); peer.send(b'ng')").run(ONCE).exits(0);
    for (answer, report) in [
        (
            r"peer.send(b'\2\4po')",
            "cut off, as the server closed the connection: a frame stops after 4 of its 6",
        ),
        (r"peer.send(b'\2\xff\xff\xff\x7f')", "a frame is too long: it announces 268435460 bytes"),
        (r"peer.send(b'\2' + b'\xff' * 20)", "its length never ends"),
        (
            r"peer.send(b'\2\4po'); peer.recv(1)",
            "within 0.5 s: a frame stops after 4 of its 6 bytes",
        ),
        (r"peer.send(b'\3\0')", "`03 00` matches no pattern"),
    ] {
        frame_server(answer).run(ONCE).exits(1).prints(report).prints("sent      01 00");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_reply_that_matches_nothing_is_quoted_without_its_secrets() {
    let sandbox = frame_server(r"peer.send(b'\3\x0ctoken=s3cr3t')");
    let run = sandbox.run(ONCE).exits(1).prints("matches no pattern");
    assert!(!run.stdout.contains("s3cr3t"), "{}", run.stdout);
}

#[test]
#[ignore = "needs Python"]
fn a_long_frame_is_masked_before_it_is_cut() {
    let sandbox = frame_server(r"peer.send(b'\3\x90\1' + b'12345678' * 18)");
    let kept = format!("[tcp]\nkept.token = '{}'", "12345678".repeat(18));
    sandbox.edit("sneakpath.toml", "[tcp]", &kept);
    let run = sandbox.run(ONCE).exits(1).prints("matches no pattern");
    assert!(!run.stdout.contains("1234"), "{}", run.stdout);
}

#[test]
#[ignore = "needs Python"]
fn a_kept_value_wins_over_a_part_of_the_reply_with_its_name() {
    let sandbox = frame_server(r"peer.send(b'\2\4pong')");
    sandbox.edit(
        "sneakpath.toml",
        "outputs = '{word}' }]",
        "outputs = '{port}' }]\nkept.port = 'pong'",
    );
    sandbox.run(ONCE).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_reply_has_as_many_lines_as_it_announces_and_may_be_a_map_with_gaps() {
    let model = "input all: map(1..2, {\"a\\nb\", \"none\"}?, 2)
initial On
var known: map(1..2, {\"a\\nb\", \"none\"}?, 2) = {}
On : all / known[1] = \"a\\nb\"; known[2] = none; return known";
    let tables = r"[[tcp.replies]]
match = '^\*(\d+)'
count = '{1}'
value = '{values}'
each = [
  { match = '^:(.*)', value = '{1}' },
  { match = '^\$-1', value = 'none' },
  { match = '^\$(\d+)', length = '{1}', value = '{text}' },
]";
    let answer = r"def answer(line, send): send('*4\r\n:1\r\n$3\r\na\nb\r\n:2\r\n$-1\r\n')";
    line_server(model, tables, answer).run(ONCE).exits(0);
    let short = answer.replace("*4", "*5") + "; return 'close'";
    line_server(model, tables, &short).run(ONCE).exits(1).prints("after 4 of the 5 parts");
}

#[test]
#[ignore = "needs Python"]
fn a_line_at_another_client_is_seen_before_a_pause() {
    let model = "input say(c: 1..2)\noutput ok, heard(c: 1..2)\ninitial On
var here: set(1..2, 2) = {}
On : say / here += {c}; emit ok; for other in here { if other != c { emit heard(other) } }
scenario s = say(2), say(1), say(2)";
    let answer = "import threading
everyone = {}
def answer(line, send):
    everyone[threading.current_thread()] = send
    for thread, tell in list(everyone.items()):
        if thread.is_alive() and tell is not send: tell('news\\n')
    send('ok\\n')";
    let tables =
        "[tcp]\nclient = '{c}'\npushes = [{ match = 'news', outputs = 'heard({client})' }]";
    let sandbox = line_server(model, tables, answer);
    sandbox.run("test --criterion scenarios").exits(0);
    assert_eq!(sandbox.read("heard"), "say\r\n".repeat(3));
}

#[test]
#[ignore = "needs Python"]
fn each_client_has_its_own_cookies_and_a_failure_shows_none() {
    let model = "input enter(who: 1..2), look(who: 1..2)\noutput member, guest\ninitial On
var members: set(1..2, 2) = {}
On : enter / members += {who}
On : look / if who in members { emit member } else { emit guest }
scenario s = enter(1), look(2), look(1)";
    let answer = "def answer(request, body):
    if request.path == '/enter': return 200, {'Set-Cookie': 'id=hunter2'}, ''
    return 200, {}, 'member' if request.headers['Cookie'] else 'guest'";
    let test = "test --criterion scenarios";
    http_server(model, "client = '{who}'", answer).run(test).exits(0);
    let run = http_server(model, "", answer).run(test).exits(1).prints("cookie: ...");
    assert!(!run.stdout.contains("hunter2"));
}

#[test]
#[ignore = "needs Python"]
fn a_json_null_or_a_missing_field_is_none_only_where_the_type_is_optional() {
    let model = "input a: int?, b: int?\ninitial On\nOn : a / return none\nOn : b / return none";
    let table = "inputs.a.replies = [{ value = '{/a}' }]\ninputs.b.replies = [{ value = '{/b}' }]";
    let answer = "def answer(request, body): return 200, {}, '{\"a\": null}'";
    http_server(model, table, answer).run(ONCE).exits(0);
    let required = model.replace('?', "").replace("none", "0");
    http_server(&required, table, answer).run(ONCE).exits(1).prints("has no value for {/a}");
    http_server(model, table, "def answer(request, body): return 200, {}, 'oops'")
        .run(ONCE)
        .exits(1);
}

#[test]
#[ignore = "needs Python"]
fn an_input_may_have_more_time_than_the_others() {
    let slow = "import time\ndef answer(request, body): time.sleep(0.3); return 200, {}, 'pong'";
    http_server(PING, "inputs.ping.timeout = 9", slow)
        .run(&format!("{ONCE} --timeout 0.1"))
        .exits(0);
    http_server(PING, "inputs.ping.timeout = 0.1", slow).run(ONCE).exits(1).prints("within 0.1 s");
}

#[test]
#[ignore = "needs Python"]
fn a_datagram_is_a_line_and_silence_can_be_an_output() {
    let model = "input ping, hush\noutput pong, nothing\ninitial On
On : ping / emit pong\nOn : hush / emit nothing";
    let server = "import socket, sys
own = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
own.bind(('127.0.0.1', int(sys.argv[1])))
while True:
    text, peer = own.recvfrom(99)
    if text == b'ping': own.sendto(b'pong', peer)";
    let config = "impl = 'udp://127.0.0.1:{port}'\nserver.start = 'python3 server.py {port}'
[udp]\nsilent = 'nothing'\ninputs.hush.silence = 0.05";
    let files = [("model.sneak", model), ("server.py", server), ("sneakpath.toml", config)];
    Sandbox::with(&files).run(ONCE).exits(0);
}

#[test]
fn mistakes_in_bytes_and_clients_are_shown_with_their_line() {
    for (line, complaint) in [
        ("inputs.ping.bytes = '0'", "cannot read `0` as bytes"),
        ("inputs.ping.bytes = 'u8(01'", "a `)` is missing"),
        ("inputs.ping.bytes = '01 ...'", "cannot be sent"),
        ("inputs.ping.bytes = '{n:u8}'", "nothing gives `{n}` a value"),
        ("inputs.ping.port = 69", "is for [udp]"),
        ("replies = [{ bytes = '{a} {b}' }]", "needs fixed bytes after it"),
        ("frame = '01 ...'", "does not tell where a frame ends"),
        ("sync = { send = 'PING' }", "needs `replies`"),
        ("client = 'who'", "in braces"),
        ("client = '{who}'", "nothing gives `{who}` a value"),
    ] {
        let run = line_server(PING, &format!("[tcp]\n{line}"), "").run("test");
        run.exits(2).complains(complaint).complains("sneakpath.toml:5:");
    }
}
