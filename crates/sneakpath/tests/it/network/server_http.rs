//! HTTP as its RFCs have it: redirects, cookies, content codings and character sets.

use super::servers::{PING, http_server};
use crate::sandbox::Sandbox;

const ONCE: &str = "test --criterion transitions";

#[test]
#[ignore = "needs Python"]
fn a_redirect_may_be_any_reference() {
    let answer = r"
port = sys.argv[1]
hops = [('/a/b/c?q', '../d'), ('/a/d', './e/../f/'), ('/a/f/', '?x=1:2#top'), ('/a/f/?x=1:2', '..'),
        ('/a/', f'//127.0.0.1:{port}/g/./h'), ('/g/h', f'HTTP://u:p@127.0.0.1:{port}?y'),
        ('/?y', '../../i j'), ('/i%20j', '/k/../end')]
def answer(request, body):
    if request.path in dict(hops) and not request.headers['Authorization']:
        return 302, {'Location': dict(hops)[request.path]}, ''
    return 200, {}, 'pong' if request.path == '/end' else request.path";
    let table = "follow_redirects = true\ninputs.ping = 'GET /a/b/c?q'";
    http_server(PING, table, answer).run(ONCE).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_redirect_keeps_or_drops_the_method_and_the_body_as_its_status_says() {
    let answer = "def answer(request, body):
    if request.path != '/end':
        return int(request.path[1:]), {'Location': '/end'}, ''
    has_body = bool(body) + bool(request.headers['Content-Type'])
    return 200, {}, request.command + ['', '_in_part', '_whole'][has_body]";
    let (mut model, mut table) =
        ("initial On\noutput GET, POST_whole, PUT_whole\n".to_owned(), String::new());
    for (method, status, next) in [
        ("POST", 301, "GET"),
        ("POST", 302, "GET"),
        ("PUT", 302, "PUT_whole"),
        ("PUT", 303, "GET"),
        ("POST", 307, "POST_whole"),
        ("POST", 308, "POST_whole"),
    ] {
        model += &format!("input {method}{status}\nOn : {method}{status} / emit {next}\n");
        table +=
            &format!("inputs.{method}{status} = {{ send = '{method} /{status}', json.n = 1 }}\n");
    }
    http_server(&model, &format!("{table}follow_redirects = true"), answer).run(ONCE).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_cookie_goes_only_where_its_path_and_domain_allow() {
    let model =
        "input enter, look\noutput ok\ninitial A\nA -> B : enter / emit ok\nB : look / emit ok";
    let answer = "def answer(request, body):
    if request.path == '/app/enter':
        cookies = ['root=1; Path=/', 'folder=1', 'near=1; Path=/ap', 'other=1; Domain=other.test',
                   'parent=1; Domain=shop.test; Path=/', 'secure=1; Secure', 'root=2; Path=/',
                   'gone=1', 'gone=; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
                   'utc=1', 'utc=; expires=Thu, 1 Jan 1970 00:00:00 UTC',
                   'kept=1; Max-Age=99; Expires=Thu, 01 Jan 1970 00:00:00 GMT']
        return 200, [('Set-Cookie', cookie) for cookie in cookies], 'ok'
    sent = request.headers['Cookie']
    return 200, {}, 'ok' if sent == 'folder=1; kept=1; root=2; parent=1' else sent";
    let table = "headers.Host = 'www.shop.test'\ninputs = { enter = 'GET /app/enter', look = 'GET /app/look' }";
    http_server(model, table, answer).run(ONCE).exits(0);
}

/// A session that only its cookie ends. `lifetime` is an attribute of that, as a Python f-string.
fn session(delay: &str, table: &str, lifetime: &str) -> Sandbox {
    let model = format!(
        "input enter, look\noutput member, guest\ninitial Out
Out -> In : enter / emit member\nIn -> Out : after {delay}
Out : look / emit guest\nIn : look / emit member"
    );
    let answer = format!(
        "from email.utils import formatdate
now = 2e9
http.server.BaseHTTPRequestHandler.date_time_string = lambda self: formatdate(now, usegmt=True)
def answer(request, body):
    global now
    if request.path == '/wait':
        now += json.loads(body)['ms'] / 1000
        return 200, {{}}, ''
    if request.path == '/enter':
        return 200, {{'Set-Cookie': f'id=1; {lifetime}'}}, 'member'
    return 200, {{}}, 'member' if request.headers['Cookie'] else 'guest'"
    );
    http_server(&model, table, &answer)
}

#[test]
#[ignore = "needs Python"]
fn a_cookie_ends_by_the_clock_that_the_model_waits_by() {
    let (test, moved) = ("test --criterion default", "inputs.wait = {}");
    session("1s", "", "Max-Age=1").run(test).exits(0);
    session("1h", moved, "Max-Age=3600").run(test).exits(0);
    session("1h", moved, "Expires={formatdate(now + 3600, usegmt=True)}").run(test).exits(0);
    session("1h", moved, "Max-Age=3599").run(test).exits(1);
    session("1h", moved, "Max-Age=3601").run(test).exits(1);
}

fn packed(coding: &str, body: &str) -> Sandbox {
    let answer = format!(
        "import gzip, zlib\ndef answer(request, body): return 200, {{'Content-Encoding': '{coding}'}}, {body}"
    );
    http_server(PING, "", &answer)
}

#[test]
#[ignore = "needs Python"]
fn a_body_is_unpacked_up_to_a_limit() {
    packed("GZIP", "gzip.compress(b'po') + gzip.compress(b'ng')").run(ONCE).exits(0);
    packed("deflate, gzip", "gzip.compress(zlib.compress(b'pong'))").run(ONCE).exits(0);
    packed("br", r"b'\x8b\x01\x80pong\x03'").run(ONCE).exits(0);
    packed("deflate", "zlib.compress(b'pong')[2:-4]").run(ONCE).exits(0);
    packed("UTF-8, none", "'pong'").run(ONCE).exits(0);
    packed("gzip", "'pong'").run(ONCE).exits(1).prints("not valid gzip");
    packed("gzip", "gzip.compress(bytes(17 << 20))").run(ONCE).exits(1).prints("more than 16 MiB");
    packed("zstd", "'pong'").run(ONCE).exits(3).complains("cannot unpack");
}

#[test]
#[ignore = "needs Python"]
fn a_body_is_read_in_its_character_set() {
    for (kind, codec) in [
        ("text/plain; charset=ISO-8859-1", "latin-1"),
        ("application/json;Charset=\"utf-16\"", "utf-16"),
        ("text/plain", "utf-8-sig"),
        ("text/plain ;;\tcharset=latin1 ;", "latin-1"),
    ] {
        let answer = format!(
            "def answer(request, body): return 200, {{'Content-Type': '{kind}'}}, 'café'.encode('{codec}')"
        );
        http_server(&PING.replace("pong", "`café`"), "", &answer).run(ONCE).exits(0);
    }
}

#[test]
#[ignore = "needs Python"]
fn an_unknown_character_set_is_read_only_if_it_is_plain_ascii() {
    for (word, codec, status) in [("café", "cp850", 3), ("pong", "utf-32", 3), ("pong", "cp850", 0)]
    {
        let answer = format!(
            "def answer(request, body):
    return 200, {{'Content-Type': 'text/plain; charset={codec}'}}, '{word}'.encode('{codec}')"
        );
        http_server(&PING.replace("pong", &format!("`{word}`")), "", &answer)
            .run(ONCE)
            .exits(status);
    }
}

#[test]
#[ignore = "needs Python"]
fn plain_text_is_read_as_the_models_type_but_json_must_have_it() {
    let pointer = "replies = [{ value = '{/n}' }]";
    for (ty, value, kind, body, table, status) in [
        ("int", "1", "text/plain", "01", "", 0),
        ("bool", "true", "text/plain", "1", "", 0),
        ("{\"1\", \"2\"}", "\"1\"", "text/plain", "1", "", 0),
        ("int", "1", "text/plain", "n=1", r"replies = [{ match = '=(.)', value = '{1}' }]", 0),
        ("int", "1", "application/json", r#"{"n": 1}"#, pointer, 0),
        ("int", "1", "application/json", r#"{"n": "1"}"#, pointer, 1),
        ("int", "1", "application/json", r#"{"n": null}"#, pointer, 1),
        ("int", "1", "application/json", r#""1""#, "", 1),
        ("int", "1", "application/json", "null", "", 1),
    ] {
        let model = format!("input get: {ty}\ninitial On\nOn : get / return {value}");
        let answer = format!(
            "def answer(request, body): return 200, {{'Content-Type': '{kind}'}}, '{body}'"
        );
        http_server(&model, table, &answer).run(ONCE).exits(status);
    }
}
