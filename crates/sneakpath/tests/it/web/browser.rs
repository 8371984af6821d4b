//! Small pages in a real Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use serde_json::json;
use sneakpath_connect::web::{Action, Page, Pattern};
use sneakpath_connect::{Settings, Target};
use sneakpath_engine::ImplementationError;

use crate::sandbox::{Sandbox, failing_inputs};

struct Visit {
    page: Page,
    _sandbox: Sandbox,
}

impl Visit {
    fn to(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::with(files);
        let step_deadline = Duration::from_secs(4);
        let settings = Settings { folder: sandbox.path(""), step_deadline, ..Settings::default() };
        let mut page = Page::open(&Target::Page(files[0].0.into()), &settings, Vec::new()).unwrap();
        page.reset().unwrap();
        Self { page, _sandbox: sandbox }
    }

    fn lines(&mut self) -> Vec<String> {
        self.page.gui().unwrap().lines
    }

    #[track_caller]
    fn gives(&mut self, action: &str, line: &str) {
        assert_eq!(self.page.perform(&action.parse().unwrap()), Ok(None), "{action}");
        let lines = self.lines();
        assert!(lines.iter().any(|own| own == line), "no `{line}` after `{action}`: {lines:#?}");
    }

    fn breaks(&mut self, action: &str) -> ImplementationError {
        self.page.perform(&action.parse().unwrap()).unwrap_err()
    }
}

const WIDGETS: &str = r#"<!doctype html><title>All</title>
<style>.drop { display: none } li:hover .drop { display: inline } .tick { opacity: 0 }</style>
<script>var say = (text) => { out.textContent = text }</script>
<h1>Shop</h1><p id=out>It is <b>calm</b></p><p hidden>unseen</p>
<label>Title <input onkeyup="say(`${event.key} ${event.isTrusted} ${value}`)"></label>
<select aria-label=Size onchange="say(value)"><option>Small<option>Large</select>
<ul><li><input type=checkbox class=tick><span ondblclick="say('twice')">Milk</span>
<button class=drop onclick="say('dropped')"></button></ul>
<button disabled>Pay</button><div style="cursor: pointer" onclick="say('div')">More</div>
<button onclick="setTimeout(async () => say(await (await fetch('word.txt')).text()), 80)">Load it</button>
<button onclick="localStorage.a = sessionStorage.a = document.cookie = 'a=1'; location = 'index.html?b'">Keep</button>
<button onclick="null.x">Throw</button><div id=host></div>
<iframe srcdoc="<button onclick=&quot;parent.say('framed')&quot;>Inner</button>"></iframe>
<script>
host.attachShadow({ mode: 'open' }).innerHTML = `<button onclick="say('shadow')">Deep</button>`
if (localStorage.a || sessionStorage.a || document.cookie) say('kept')
onpagehide = () => { localStorage.a = 1 }
</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn a_page_is_read_worked_and_reset() {
    let mut visit = Visit::to(&[("index.html", WIDGETS), ("word.txt", "loaded")]);
    let start = [
        r#"title "All""#,
        r#"location "/index.html""#,
        r#"heading "Shop""#,
        r#"text "It is calm""#,
        r#"textbox "Title""#,
        r#"combobox "Size" value "Small""#,
        r#"checkbox "tick: Milk" item 1"#,
        r#"text "Milk" item 1"#,
        r#"button "drop: Milk" item 1"#,
        r#"button "Pay" disabled"#,
        r#"clickable "More""#,
        r#"button "Load it""#,
        r#"button "Keep""#,
        r#"button "Throw""#,
        r#"button "Deep""#,
        r#"button "Inner""#,
    ];
    assert_eq!(visit.lines(), start);
    visit.gives(r#"type "é; \"a" into textbox "Title""#, r#"text "a true é; \"a""#);
    visit.gives(r#"type "b" into css "input"; press Enter"#, r#"text "Enter true b""#);
    visit.gives(r#"select "Large" in combobox "Size""#, r#"text "Large""#);
    visit.gives(r#"check checkbox "tick: Milk""#, r#"checkbox "tick: Milk" checked item 1"#);
    visit.gives(r#"double-click text "Milk""#, r#"text "twice""#);
    visit.gives(r#"click button "drop: Milk""#, r#"text "dropped""#);
    visit.gives(r#"click button "more!""#, r#"text "div""#);
    visit.gives(r#"click button "Load""#, r#"text "loaded""#);
    visit.gives(r#"click button "Deep""#, r#"text "shadow""#);
    visit.gives(r#"click button "Inner""#, r#"text "framed""#);
    let error = visit.page.perform(&r#"click button "Throw""#.parse().unwrap());
    assert!(error.unwrap().unwrap().starts_with("TypeError"));
    assert!(visit.breaks(r#"click button "Pay""#).to_string().ends_with("it is disabled"));
    assert!(visit.breaks(r#"click link "Away""#).to_string().ends_with(r#"no link "Away""#));
    visit.gives(r#"click button "Keep""#, r#"text "kept""#);
    visit.page.reset().unwrap();
    assert_eq!(visit.lines(), start);
}

const LATECOMERS: &str = r#"<!doctype html><p id=out></p>
<style>#fade { transition: opacity 9s } .gone { opacity: 0 } .pop { animation: pop 9s }
#spin { animation: pop 1s infinite } @keyframes pop { to { rotate: 90deg } }</style>
<script>var say = (text) => { out.textContent = text }
const socket = new WebSocket('ws://ECHO'), worker = new Worker('worker.js')
socket.onmessage = worker.onmessage = (event) => say(event.data)</script>
<button id=fade onclick="className = 'gone'; this.ontransitionend = () => say('faded')">Fade</button>
<button onclick="className = 'pop'; this.onanimationend = () => say('popped')">Pop</button>
<button id=spin onclick="animate({ opacity: 0 }, 9000).onfinish = () => say('ended')">Spin</button>
<button onclick="document.startViewTransition(() => say('viewed'))">View</button>
<button onclick="import('./a.js')">Import</button>
<button onclick="worker.postMessage('worked')">Work</button>
<button onclick="socket.send('echoed')">Send</button>"#;

#[test]
#[ignore = "needs Chromium"]
fn animations_modules_workers_and_sockets_are_waited_for() {
    let echo = TcpListener::bind("127.0.0.1:0").unwrap();
    let page = LATECOMERS.replace("ECHO", &echo.local_addr().unwrap().to_string());
    std::thread::spawn(move || {
        let mut socket = tungstenite::accept(echo.accept().unwrap().0).unwrap();
        let message = socket.read().unwrap();
        std::thread::sleep(Duration::from_millis(50));
        socket.send(message).unwrap();
    });
    let mut visit = Visit::to(&[
        ("index.html", &page),
        ("a.js", "import './b.js'"),
        ("b.js", "import './c.js'"),
        ("c.js", "say('imported')"),
        ("worker.js", "onmessage = (event) => setTimeout(() => postMessage(event.data), 50)"),
    ]);
    for (button, text) in [
        ("Fade", "faded"),
        ("Pop", "popped"),
        ("Spin", "ended"),
        ("View", "viewed"),
        ("Import", "imported"),
        ("Work", "worked"),
        ("Send", "echoed"),
    ] {
        visit.gives(&format!("click button \"{button}\""), &format!("text \"{text}\""));
    }
}

const HOMEMADE: &str = r#"<!doctype html><p id=out></p>
<style>.modal { opacity: 0; pointer-events: none } .open { opacity: 1; pointer-events: auto }
.drop { opacity: 0; pointer-events: none }
li:not(.editing):hover .drop { opacity: 1; pointer-events: auto }</style>
<script>const URL = '/api', history = [], say = (text) => { out.textContent = text }
class Node {} class Event {} class Map {} class Set {} var frames = 0
function stop() { throw 1 }</script>
<a href="?a">Link</a><select aria-label=Size onchange="say(value)"><option>S<option>L</select>
<ul><li onclick="say('row')">Milk <button class=drop onclick="say('dropped'); event.stopPropagation()">x</button></ul>
<button onclick="modal.className = 'open'">Open</button><div id=modal class=modal>Sure?</div>
<button onclick="setTimeout(say, 600, 'saved')">Save</button>"#;

#[test]
#[ignore = "needs Chromium"]
fn a_page_may_take_the_browsers_names_fade_things_out_and_answer_late() {
    let mut visit = Visit::to(&[("index.html", HOMEMADE)]);
    assert!(!visit.lines().contains(&r#"text "Sure?""#.to_owned()));
    visit.gives(r#"click button "Open""#, r#"text "Sure?""#);
    visit.gives(r#"select "L" in combobox "Size""#, r#"text "L""#);
    visit.gives(r#"click clickable "Milk*""#, r#"text "row""#);
    visit.gives(r#"click button "x""#, r#"text "dropped""#);
    visit.gives(r#"click button "Save""#, r#"text "saved""#);
    visit.page.reset().unwrap();
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_timer_runs_by_the_models_time_and_not_by_the_machines() {
    let page = r#"<!doctype html><p id=out>Calm</p><button id=save>Save</button>
<button onclick="for (const end = Date.now() + 500; Date.now() < end;);">Work</button>
<script>save.onclick = () => {
  out.textContent = 'Saved'
  setTimeout(() => { out.textContent = 'Calm' }, 400)
}</script>"#;
    let model = r#"machine Toast
input `click button "Save"`, `click button "Work"`
state Page {
  shows `location "/index.html"`, `button "Save"`, `button "Work"`
  state Calm { shows `text "Calm"` }
  state Saved { shows `text "Saved"` }
}
initial Calm
Calm -> Saved : `click button "Save"`
Saved : `click button "Work"`
Saved -> Calm : after 400ms
"#;
    let click = |name: &str| json!({ "input": format!("click button \"{name}\"") });
    let steps = [click("Save"), click("Work"), json!({"wait_ms": 399}), json!({"wait_ms": 1})];
    let suite = json!({ "format": 1, "tests": [{ "steps": steps }] }).to_string();
    let sandbox =
        Sandbox::with(&[("index.html", page), ("toast.sneak", model), ("s.json", &suite)]);
    sandbox.run("test --suite s.json --impl index.html").exits(0);
}

#[test]
#[ignore = "needs Chromium"]
fn only_the_modal_dialog_on_top_is_read_wherever_it_is() {
    let page = r#"<button onclick="first.showModal()">Open</button>
        <div id=host><button onclick="second.showModal()">More</button></div>
        <form><input type=hidden name=inert><input name=control> Kept</form>
        <select name=size><option>S<optgroup disabled><option>L</select><script>
        host.attachShadow({ mode: 'open' }).innerHTML = '<dialog>Sure?</dialog><dialog><slot>'
        var [second, first] = host.shadowRoot.children</script>"#;
    let mut visit = Visit::to(&[("index.html", page)]);
    assert_eq!(visit.lines()[2..4], [r#"textbox "control""#, r#"text "Kept""#]);
    assert_eq!(visit.page.gui().unwrap().widgets[2].options, ["S"]);
    assert!(visit.breaks(r#"click css "p[""#).to_string().ends_with("no CSS selector"));
    visit.gives(r#"click button "Open""#, r#"dialog """#);
    assert_eq!(visit.lines()[2..], [r#"button "More""#]);
    visit.gives(r#"click button "More""#, r#"dialog """#);
    assert_eq!(visit.lines()[2..], [r#"text "Sure?""#]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_stays_on_its_origin_and_in_its_folder() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let away = format!("http://{}/", other.local_addr().unwrap());
    let page = format!(
        r#"<a href="{away}">Link</a> <a href="{away}" target=_blank>Tab</a>
        <a href="index.html" target=_blank>Own</a> <a href="a.bin" download>File</a>
        <a href="about:blank">Blank</a> <a href="refresh.html">Refresh</a>
        <form action="{away}" method=post><button>Form</button></form>
        <button onclick="location = '{away}'">Script</button>
        <button onclick="window.open('{away}')">Open</button>
        <button onclick="alert(confirm('Sure?') + prompt('Name?', 'x'))">Ask</button>
        <button onclick="Promise.all(['a.bin', '..%2fsecret', '.env'].map((it) => fetch(it)))
            .then((all) => alert(all.map((it) => it.status)))">Peek</button>"#
    );
    let refresh = format!("<meta http-equiv=refresh content='0;url={away}'>Wait");
    let mut visit = Visit::to(&[
        ("site/index.html", &page),
        ("site/refresh.html", &refresh),
        ("site/a.bin", "a"),
        ("site/.env", "a"),
        ("secret", "a"),
    ]);
    let links = ["Link", "Tab", "Own", "File", "Blank"].map(|name| format!("link \"{name}\""));
    let buttons = ["Form", "Script", "Open"].map(|name| format!("button \"{name}\""));
    for widget in links.iter().chain(&buttons) {
        visit.gives(&format!("click {widget}"), r#"location "/index.html""#);
    }
    visit.gives(r#"click button "Ask""#, r#"alert "truex""#);
    assert!(visit.lines().contains(&r#"confirm "Sure?""#.to_owned()));
    visit.gives(r#"click button "Peek""#, r#"alert "200,404,404""#);
    visit.gives(r#"click link "Refresh""#, r#"text "Wait""#);
    drop(visit);
    assert_unasked(&other);
}

#[test]
#[ignore = "needs Chromium"]
fn a_redirect_to_another_origin_is_not_followed() {
    let [own, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [url, away] = [&own, &other].map(|it| format!("http://{}/", it.local_addr().unwrap()));
    std::thread::spawn(move || {
        for mut stream in own.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            let status = if head.starts_with("GET /out") { "302 Found" } else { "200 OK" };
            let headers = format!("Location: {away}\r\nContent-Type: text/html");
            let _ = write!(stream, "HTTP/1.0 {status}\r\n{headers}\r\n\r\n<a href=out>Out</a>");
        }
    });
    let mut page = Page::open(
        &sneakpath_languages::parse_target(&url, "".as_ref()).unwrap(),
        &Settings::default(),
        Vec::new(),
    )
    .unwrap();
    page.reset().unwrap();
    assert_eq!(page.perform(&r#"click link "Out""#.parse().unwrap()), Ok(None));
    assert_eq!(page.gui().unwrap().lines, [r#"location "/""#, r#"link "Out""#]);
    drop(page);
    assert_unasked(&other);
}

fn assert_unasked(other: &TcpListener) {
    other.set_nonblocking(true).unwrap();
    while let Ok((mut stream, _)) = other.accept() {
        let mut request = String::new();
        let _ = stream.read_to_string(&mut request);
        assert_eq!(request, "");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_restless_page_is_read_and_an_endless_loop_is_a_hang() {
    let page = r#"<p id=clock>0</p><button onclick="alert(1)">Go</button>
        <button onclick="for (;;);">Loop</button><script>
        setInterval(() => { clock.textContent = Date.now() }, 20)
        const draw = () => requestAnimationFrame(draw); draw()
        const poll = () => fetch('index.html').then(() => setTimeout(poll, 50)); poll()
        </script>"#;
    let mut visit = Visit::to(&[("index.html", page)]);
    visit.gives(r#"click button "Go""#, r#"alert "1""#);
    assert!(matches!(visit.breaks(r#"click button "Loop""#), ImplementationError::Hang(_)));
    visit.page.reset().unwrap();
    visit.gives(r#"click button "Go""#, r#"alert "1""#);
}

#[test]
#[ignore = "needs Chromium"]
fn a_widget_that_moves_away_from_a_click_is_aimed_at_again() {
    // As the pointer arrives, another button takes the place of the one that was aimed at.
    let page = r#"<p><button id=wrong hidden onclick="log.append('wrong ')">Undo it all</button></p>
        <p><button onclick="log.append('right')">Go</button></p><p id=log></p>
        <script>addEventListener('mousemove', () => { wrong.hidden = false })</script>"#;
    Visit::to(&[("index.html", page)]).gives(r#"click button "Go""#, r#"text "right""#);
}

const COUNTER: &str = r#"machine Counter
input add(word: {"a\"; b"}), `click button "Clear"`
var count: 0..2 = 0
observer left: int = count
observe state
initial Empty
Empty -> Some : add / count = 1
Some : add [count < 2] / count = count + 1
Some -> Empty : `click button "Clear"` / count = 0
"#;

const COUNTER_PAGE: &str = r#"<input aria-label=Word><p id=out>0 left</p><script>let n = 0
const show = (m) => { n = m; out.textContent = `${n} left`; wipe.hidden = n == 0 }</script>
<button onclick="show(n + (document.querySelector('input').value == 'a&quot;; b'))">Add</button>
<button id=wipe hidden onclick="show(0)">Clear</button>"#;

const COUNTER_TABLE: &str = r#"impl = "index.html"
[web]
inputs.add = 'type "{word}" into textbox "Word"; click button "Add"'
states.Empty = 'no button "Clear"'
states.Some = ['button "Clear"']
observers.left = 'text "{} left"'
"#;

fn counter() -> Sandbox {
    Sandbox::with(&[
        ("model.sneak", COUNTER),
        ("index.html", COUNTER_PAGE),
        ("sneakpath.toml", COUNTER_TABLE),
    ])
}

#[test]
#[ignore = "needs Chromium"]
fn a_table_binds_a_model_to_a_page() {
    let sandbox = counter();
    sandbox.run("test model.sneak").exits(0).prints("PASS");
    sandbox.edit("index.html", "show(0)", "show(1)");
    sandbox.run("test model.sneak").exits(1).prints("left = 1");
}

#[test]
fn a_mistake_in_the_web_table_is_shown_at_its_line() {
    for (old, new, line, message) in [
        ("{word}", "{ward}", 3, "nothing gives `{ward}` a value"),
        ("click button", "clack button", 3, "an action starts with"),
        ("click button", "click buton", 3, "there is no role `buton`"),
        ("no button", "no buton", 4, "there is no role `buton`"),
        ("\"Clear\"']", "\"Clear\" disabled checked']", 5, "in this order"),
        ("states.Empty", "states.Void", 4, "there is no state `Void`"),
        ("['button \"Clear\"']", "['button']", 5, "a role and a name"),
        ("\"{} left\"", "{}", 6, "inside quotes"),
    ] {
        let sandbox = counter();
        sandbox.edit("sneakpath.toml", old, new);
        let place = format!("sneakpath.toml:{line}");
        sandbox.run("test model.sneak").exits(2).complains(message).complains(&place);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_missing_or_crashed_browser_is_status_3() {
    let sandbox = counter();
    sandbox.edit("sneakpath.toml", "[web]", "[web]\nbrowser = './browser'");
    sandbox.run("test model.sneak").exits(3).complains("cannot start the browser");
    // The page never loads, so the browser is in use when it is killed.
    sandbox.edit("index.html", "let n = 0", "for (;;);");
    let script = "#!/bin/sh\n(for last; do :; done
        until [ -s \"${last#*=}/DevToolsActivePort\" ]; do sleep 0.1; done
        sleep 1; kill -KILL $$) &\nexec chromium \"$@\"\n";
    sandbox.write("browser", script);
    sandbox.shell("chmod +x browser").exits(0);
    sandbox.run("test model.sneak").exits(3).complains("the browser crashed");
}

#[test]
#[ignore = "needs Chromium"]
fn a_crashed_tab_fails_its_test_alone() {
    let model = r#"machine Bell
input `click button "Fill"`, ring
output rang
initial On
On : `click button "Fill"`
On : ring / emit rang"#;
    let page = r#"<button onclick="for (const all = []; ;) all.push(Array(1e5).fill(0))">Fill</button>
        <button onclick="alert('ding')">Ring</button>"#;
    let table = r#"impl = "index.html"
[web]
browser = "./browser"
inputs.ring = 'click button "Ring"'
outputs.rang = 'alert "d*"'"#;
    let browser =
        "#!/bin/sh\nulimit -c 0\nexec chromium --js-flags=--max-old-space-size=16 \"$@\"\n";
    let sandbox = Sandbox::with(&[
        ("model.sneak", model),
        ("index.html", page),
        ("sneakpath.toml", table),
        ("browser", browser),
    ]);
    sandbox.shell("chmod +x browser").exits(0);
    let verdicts = sandbox.run("test model.sneak --json").exits(1).json();
    assert_eq!(failing_inputs(&verdicts), [r#"click button "Fill""#]);
    assert_eq!(verdicts["failures"][0]["got"], "a crash: the tab crashed");
}

#[test]
#[ignore = "needs Chromium"]
fn a_failure_shows_the_lines_that_differ_and_a_screenshot() {
    let model = r#"machine Lamp
input `click button "Flip"`
initial Off
state Page {
  shows `location "*"`, `button "Flip"`
  state Off { shows `text "off"` }
  state On { shows `text "on"` }
}
Off -> On : `click button "Flip"`
On -> Off : `click button "Flip"`
"#;
    let page = "<p id=out>off</p><button onclick=\"out.textContent = 'on'\">Flip</button>";
    let sandbox = Sandbox::with(&[("model.sneak", model), ("index.html", page)]);
    let verdicts = sandbox.run("test model.sneak --impl index.html --json").exits(1).json();
    assert_eq!(failing_inputs(&verdicts), [r#"click button "Flip" click button "Flip""#]);
    let failure = &verdicts["failures"][0];
    assert_eq!(failure["missing"], json!([r#"text "off""#]));
    assert_eq!(failure["extra"], json!([r#"text "on""#]));
    let png = std::fs::read(sandbox.path(failure["screenshot"].as_str().unwrap())).unwrap();
    assert!(png.starts_with(b"\x89PNG"));

    sandbox.edit("index.html", ">off<", ">dim<");
    let run = sandbox.run("test model.sneak --impl index.html").exits(1);
    run.prints("the start must be Off").prints("extra     text \"dim\"").prints(".png");

    sandbox.edit("model.sneak", "text \"on\"", "text on");
    sandbox.run("check model.sneak").exits(2).complains("cannot show").complains("model.sneak:7");
}

#[test]
fn actions_and_patterns_are_written_as_they_are_read() {
    let text = r#"type "a\"; *" into textbox "T" #2; press Control+a; go to "/x"; hover css "p""#;
    assert_eq!(text.parse::<Action>().unwrap().to_string(), text);
    for bad in ["", "click", "click button \"a", "press Entr", "click link \"a\" #0"] {
        assert!(bad.parse::<Action>().is_err(), "{bad}");
    }
    assert!("text \"5\u{a0}kg\"".parse::<Pattern>().unwrap().matches(r#"text "5 kg""#));
    let pattern: Pattern = r#"text "a*\*""#.parse().unwrap();
    assert_eq!(pattern.to_string(), r#"text "a*\*""#);
    assert!(pattern.matches(r#"text "a \" b*""#));
    assert!(!pattern.matches(r#"text "ab""#) && !pattern.matches(r#"text "a" value "*""#));
}
