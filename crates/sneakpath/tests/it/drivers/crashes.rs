//! Crashes and hangs outside a test's steps, and those that do not come back.

use crate::sandbox::{Run, Sandbox};

const MODEL: &str = "machine Flag\ninput set, get: bool\nvar on: bool = false\ninitial S
S : set / on = true\nS : get / return on\n";

const SET: &str = r#"{"steps":[{"input":"set"},{"input":"get"}]}"#;
const GET: &str = r#"{"steps":[{"input":"get"}]}"#;

/// Runs the tests, with a deadline that they can wait out.
fn run(file: &str, source: &str, tests: &[&str], target: &str) -> Run {
    let suite = format!(r#"{{"tests":[{}]}}"#, tests.join(","));
    let sandbox = Sandbox::with(&[("flag.sneak", MODEL), ("suite.json", &suite), (file, source)]);
    sandbox.run(&format!("test --suite suite.json --timeout 2 {target}"))
}

/// Only an object that was set breaks, and so it is that test which must fail, wherever it stands.
#[track_caller]
fn assert_charged(file: &str, source: &str, target: &str, words: &str) {
    for tests in [&[SET][..], &[GET, SET, GET]] {
        let run = run(file, source, tests, target).exits(1).prints(words).prints("      set");
        assert!(!run.stdout.contains("flaky"), "{}", run.stdout);
    }
}

fn python(finaliser: &str) -> String {
    format!(
        "import os, time
class Flag:
    on = False
    def set(self): self.on = self.itself = True
    def get(self): return self.on
    def __del__(self):
        if self.on: {finaliser}
"
    )
}

#[test]
#[ignore = "needs Python"]
fn a_python_finaliser_that_exits_or_raises_fails_its_test() {
    let charged = |source: &str, words| assert_charged("flag.py", source, "--impl flag.py", words);
    charged(&python("os._exit(0)"), "exited with status 0 in the clean-up");
    charged(&python("1 / 0"), "a finaliser raised ZeroDivisionError");
    charged(
        &python("os.abort()").replace("= self.itself = True", ", self.me = True, self"),
        "ABRT",
    );
    run("flag.py", &python("pass"), &[SET, GET], "--impl flag.py").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_finaliser_that_hangs_fails_its_test() {
    run("flag.py", &python("time.sleep(600)"), &[SET], "--impl flag.py")
        .exits(1)
        .prints("hung in the clean-up");
}

#[test]
#[ignore = "needs Python"]
fn a_crash_as_python_exits_fails_the_run() {
    let source = python("pass") + "import atexit; atexit.register(os._exit, 3)";
    run("flag.py", &source, &[GET], "--impl flag.py").exits(1).prints("status 3 after its last");
}

#[test]
#[ignore = "needs Python, Java and Node.js"]
fn an_exit_hook_that_hangs_fails_the_run() {
    let java = "class Flag { void set() {} boolean get() { return false; }
        static { Runtime.getRuntime().addShutdownHook(new Thread(() -> { for (;;) Thread.yield(); })); } }";
    let node = "process.on('exit', () => { for (;;); }); export class Flag { set() {} get() { return false; } }";
    let python = python("pass") + "import atexit; atexit.register(time.sleep, 600)";
    for (file, source) in [("flag.py", &*python), ("Flag.java", java), ("flag.mjs", node)] {
        run(file, source, &[GET], &format!("--impl {file}"))
            .exits(1)
            .prints("hung after its last test");
    }
}

#[test]
#[ignore = "needs Python and Java"]
fn what_only_keeps_a_program_alive_is_no_hang() {
    let java = "class Flag { void set() {} boolean get() { return false; }
        static { new java.util.Timer(); Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try { main.join(); } catch (InterruptedException error) {} })); } }";
    run("Flag.java", java, &[GET], "--impl Flag.java").exits(0);
    for start in [
        "import threading; threading.Thread(target=time.sleep, args=[600]).start()",
        "import multiprocessing; multiprocessing.Process(target=time.sleep, args=[600]).start()",
        "import atexit; atexit.register(print, 'x' * 300_000)",
        "Flag.__init__ = lambda _: __import__('atexit').register(time.sleep, 0.1) and None",
    ] {
        run("flag.py", &(python("pass") + start), &[GET; 40], "--impl flag.py --jobs 1").exits(0);
    }
}

#[test]
fn a_crash_in_a_c_destructor_or_exit_handler_fails_the_run() {
    let source = |more: &str| {
        format!(
            "#include <stdlib.h>
typedef struct {{ int on; }} Flag;
void flag_set(Flag *flag) {{ flag->on = 1; }}
int flag_get(Flag *flag) {{ return flag->on; }}
{more}"
        )
    };
    let at_end =
        "void flag_init(Flag *flag) {} __attribute__((destructor)) void end(void) { abort(); }";
    let added = "void flag_init(Flag *flag) { atexit(abort); }";
    for more in [at_end, added] {
        for statics in ["", "int forces_a_fork;"] {
            run("flag.c", &(source(more) + statics), &[GET], "--impl flag.c")
                .exits(1)
                .prints("SIGABRT");
        }
    }
    // It would abort if it ran at the end of each test's copy of the process too.
    let once = "#include <stdio.h>
void flag_init(Flag *flag) {} int forces_a_fork;
__attribute__((constructor)) void start(void) { fclose(fopen(\"held\", \"w\")); }
__attribute__((destructor)) void end(void) { if (remove(\"held\")) abort(); }";
    run("flag.c", &source(once), &[GET, SET], "--impl flag.c --jobs 1").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn an_exception_in_a_thread_that_a_step_joins_is_the_step_s() {
    let source = |work: &str| {
        let join = format!("True; it = Thread(target=lambda: {work}); it.start(); it.join()");
        python("pass").replace("self.itself = True", &join) + "from threading import Thread"
    };
    assert_charged("flag.py", &source("1 / 0"), "--impl flag.py", "ZeroDivisionError");
    run("flag.py", &source("__import__('sys').exit()"), &[SET], "--impl flag.py").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_crash_or_a_hang_that_does_not_come_back_fails() {
    for (once, words) in [("os._exit(7)", "status 7"), ("time.sleep(600)", "a hang")] {
        let first = format!("not os.path.exists('seen') and open('seen', 'w') and {once}");
        let source = python("pass").replace("self.itself = True", &format!("True; {first}"));
        run("flag.py", &source, &[GET, SET], "--impl flag.py").exits(1).prints(words);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_test_that_is_slower_than_one_step_may_be_has_not_hung() {
    let source = python("pass").replace("return self.on", "return time.sleep(0.6) or self.on");
    let slow = format!(r#"{{"steps":[{}]}}"#, [r#"{"input":"get"}"#; 4].join(","));
    run("flag.py", &source, &[&slow], "--impl flag.py").exits(0);
}

#[test]
fn a_crash_in_freeing_or_resetting_a_c_module_fails_its_test() {
    let handle = "#include <stdlib.h>
typedef struct { int on; } Flag;
Flag *flag_new(void) { return calloc(1, sizeof(Flag)); }
void flag_set(Flag *flag) { flag->on = 1; }
int flag_get(Flag *flag) { return flag->on; }
void flag_free(Flag *flag) { if (flag->on) abort(); free(flag); }
";
    let statics = "#include <stdlib.h>
static int on;
void flag_reset(void) { if (on) abort(); }
void flag_set(void) { on = 1; }
int flag_get(void) { return on; }
";
    for source in [handle, &format!("{handle}int forces_a_fork;"), statics] {
        assert_charged("flag.c", source, "--impl flag.c", "SIGABRT in the clean-up");
    }
}

#[test]
#[ignore = "slow"]
fn a_panic_or_an_abort_in_drop_fails_its_test() {
    for (ending, more, words) in [
        ("panic!(\"stuck\")", "", "panic: stuck (flag.rs:4)"),
        ("std::process::abort()", "thread_local!(static FORCES_A_FORK: u8 = 0);", "SIGABRT"),
    ] {
        let source = format!(
            "#[derive(Default)] pub struct Flag(bool);
impl Flag {{ pub fn set(&mut self) {{ self.0 = true }} pub fn get(&self) -> bool {{ self.0 }} }}
{more}
impl Drop for Flag {{ fn drop(&mut self) {{ if self.0 {{ {ending} }} }} }}"
        );
        run("flag.rs", &source, &[GET, SET], "--impl flag.rs").exits(1).prints(words);
    }
}

#[test]
#[ignore = "needs Java"]
fn an_exit_or_a_mistake_in_close_fails_its_test_and_a_refusal_does_not() {
    let close = |ending: &str| {
        let source = format!(
            "class Flag implements AutoCloseable {{ boolean on; void set() {{ on = true; }}
             boolean get() {{ return on; }} public void close() {{ if (on) {ending}; }} }}"
        );
        run("Flag.java", &source, &[GET, SET], "--impl Flag.java")
    };
    close("System.exit(0)").exits(1).prints("status 0 in the clean-up");
    close("((Object) null).hashCode()").exits(1).prints("`close` raised NullPointerException");
    close("throw new IllegalStateException()").exits(0);
}

#[test]
#[ignore = "needs Node.js"]
fn an_error_that_javascript_throws_after_the_last_step_fails_the_test() {
    for (later, words) in [
        ("setTimeout(() => { throw new Error('late'); })", "Error: late"),
        ("setTimeout(() => Promise.reject(new Error('late')), 1)", "Error: late"),
        ("setTimeout(() => process.exit(0))", "status 0"),
    ] {
        let source = format!(
            "export class Flag {{ on = false; set() {{ this.on = true; {later}; }} \
             get() {{ return this.on; }} }}"
        );
        run("flag.mjs", &source, &[GET, SET], "--impl flag.mjs").exits(1).prints(words);
    }
}

/// It does `at_reset` if it is reset while on, and `at_end` at the end of its input.
fn adapter(takes_batches: bool, at_reset: &str, at_end: &str) -> String {
    format!(
        "import json, os, sys
on = False
def answer(request):
    global on
    if request['op'] == 'hello': return {{'protocol': 1, 'batch': {takes_batches} == true}}
    if request['op'] == 'reset':
        if on: {at_reset}
        on = False
        return {{}}
    on = on or request['input'] == 'set'
    return {{'value': on}}
true, false = True, False
for request in map(json.loads, sys.stdin):
    if request['op'] != 'run': print(json.dumps(answer(request)), flush=True)
    for test in request.get('tests', []):
        answer({{'op': 'reset'}})
        print(json.dumps([answer(request['calls'][at]) for at in test]), flush=True)
{at_end}
"
    )
}

const ADAPTER: &str = "-- python3 adapter.py";

#[test]
#[ignore = "needs Python"]
fn an_adapter_that_dies_in_a_reset_fails_the_test_before() {
    for takes_batches in [false, true] {
        let source = adapter(takes_batches, "sys.exit(5)", "");
        assert_charged("adapter.py", &source, ADAPTER, "status 5 in the clean-up");
    }
}

#[test]
#[ignore = "needs Python"]
fn an_adapter_may_ask_for_a_new_child_and_exit_as_it_likes() {
    for takes_batches in [false, true] {
        let source = adapter(takes_batches, "sys.exit(0)", "sys.exit(1)");
        run("adapter.py", &source, &[GET, SET, GET, SET], ADAPTER).exits(0);
    }
    let stays = adapter(false, "return {'error': 'used up'}", "import time; time.sleep(600)");
    run("adapter.py", &stays, &[SET, GET], ADAPTER).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn an_adapter_that_crashes_as_it_exits_fails_the_run() {
    let source = adapter(false, "pass", "import time; time.sleep(0.25); os.abort()");
    run("adapter.py", &source, &[GET], ADAPTER).exits(1).prints("SIGABRT after its last test");
    run("adapter.py", &adapter(false, "pass", "sys.exit(128 + 6)"), &[GET], ADAPTER)
        .exits(1)
        .prints("status 134 after its last test");
}

#[test]
#[ignore = "needs Python"]
fn an_input_that_has_hung_is_not_waited_for_as_long_again() {
    let model = "input spin, other\noutput ok\ninitial S\nS : spin, other / emit ok";
    let class = "import time
class C:
    def other(self): return 'ok'
    def spin(self):
        while True: time.sleep(1)";
    let suite = r#"{"tests": [{"steps": [{"input": "other"}, {"input": "spin"}]}]}"#;
    let sandbox = Sandbox::with(&[("m.sneak", model), ("c.py", class), ("s.json", suite)]);
    // The failure that is shown is the shrunk one, which came later.
    let run = sandbox.run("test --impl c.py --suite s.json --timeout 4").exits(1).prints("a hang");
    assert!(!run.stdout.contains("within 4 s"), "{}", run.stdout);
}
