//! Optional values, handles and timers, in suites and in what `test` says.

use crate::sandbox::Sandbox;

const SESSIONS: &str = "machine Sessions
handle Token(2)
var live: map(Token, timer, 3) = {}
input login: Token, left(token: Token): bool?
initial Up
Up : login [len(live) < 3] / { let token = new Token; live[token] = 10s; return token }
Up : login [else] / throw Full
Up : left / return live[token] > 0 ? true : none
";

const SESSIONS_CLASS: &str = "import itertools, time
class Sessions:
    ids = itertools.count(100)
    def __init__(self):
        self.ends = {}
    def login(self):
        token = next(self.ids)
        self.ends[token] = time.monotonic_ns() + 10_000_000_000
        return token
    def left(self, token):
        return time.monotonic_ns() < self.ends[token] or None
";

#[test]
fn what_the_limit_of_a_handle_rules_out_is_said_with_that_limit() {
    let sandbox = Sandbox::with(&[("m.sneak", SESSIONS)]);
    sandbox
        .run("generate m.sneak")
        .exits(0)
        .prints("no test that makes at most 2 `Token` can cover");
    sandbox
        .run("test m.sneak --impl m.sneak --effort 0")
        .exits(0)
        .prints("makes at most 2 `Token`");
    sandbox.run("simulate m.sneak login login login").exits(2).complains("at most 2 `Token`");
}

#[test]
fn a_null_in_a_suite_is_held_to_the_model_where_the_result_is_optional() {
    let suite = |wait: u32| {
        format!(
            r#"{{"tests": [{{"steps": [{{"input": "login", "value": null}}, {{"wait_ms": {wait}}},
            {{"input": "left", "args": {{"token": "Token#1"}}, "value": null}}]}}]}}"#
        )
    };
    let (early, late) = (suite(9_999), suite(10_000));
    let sandbox =
        Sandbox::with(&[("m.sneak", SESSIONS), ("early.json", &early), ("late.json", &late)]);
    sandbox.run("test m.sneak --impl m.sneak --suite late.json").exits(0);
    sandbox
        .run("test m.sneak --impl m.sneak --suite early.json")
        .exits(2)
        .complains("the result null");
}

#[test]
#[ignore = "needs Python"]
fn a_second_instance_has_handles_of_its_own() {
    let left = r##""input": "left", "args": {"token": "Token#1"}"##;
    let suite = format!(
        r#"{{"tests": [{{"steps": [{{"input": "login"}}, {{"instance": 2, "input": "login"}},
        {{"instance": 2, {left}}}, {{{left}}}, {{"wait_ms": 10000}}, {{{left}}}]}}]}}"#
    );
    let sandbox =
        Sandbox::with(&[("m.sneak", SESSIONS), ("m.py", SESSIONS_CLASS), ("two.json", &suite)]);
    sandbox.run("test m.sneak --impl m.py --suite two.json").exits(0);
    sandbox.edit("m.py", "self.ends = {}", "Sessions.ends = {}");
    sandbox.run("test m.sneak --impl m.py --suite two.json").exits(1);
}

#[test]
fn a_failure_behind_a_random_id_is_replayed() {
    let model = "var id: int = 0\ninput open: int, read: int\ninitial A\n\
        A -> B : open / choose n in 0..4_000_000_000; id = n; return n\nB -> A : read / return id\n";
    let wrong = model.replace("return id", "return id + 1");
    let sandbox = Sandbox::with(&[("m.sneak", model), ("wrong.sneak", &wrong)]);
    let run = sandbox.run("test m.sneak --impl wrong.sneak --json").exits(1).json();
    sandbox.shell(run["failures"][0]["replay"].as_str().unwrap()).exits(1).prints("open, read");
}
