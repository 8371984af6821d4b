//! What `compare` calls a difference, whatever the language.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

fn compare(old: &str, new: &str, flags: &str) -> Run {
    let sandbox = Sandbox::with(&[("old.py", old), ("new.py", new)]);
    sandbox.run(&format!("compare old.py new.py --effort 40000steps {flags}"))
}

#[test]
#[ignore = "needs Python"]
fn times_random_numbers_and_addresses_are_no_difference() {
    let code = "import datetime, random, time, uuid
class Ticket:
    def __init__(self): self.id, self.made, self.count = uuid.uuid4().hex, time.time(), 0
    def toss(self): return random.random() < 0.5
    def today(self): return datetime.date.today().isoformat()
    def address(self): return f'{object()!r} {id(self)}'
    def place(self): return __file__
    def risk(self):
        if random.random() < 0.3: raise ValueError(self.id)
    def add(self, n: int): self.count += n; return self.count
";
    let result = compare(code, code, "--json").exits(0).json();
    assert!(result["compared"].as_array().unwrap().contains(&json!("Ticket.add")), "{result}");
    let unsteady = json!({"name": "Ticket.toss", "why": "its results vary from run to run"});
    assert!(result["not_compared"].as_array().unwrap().contains(&unsteady), "{result}");
    compare(code, &code.replace("+= n", "+= abs(n)"), "").exits(1).prints("a.add(-1)");
}

#[test]
#[ignore = "needs Python"]
fn a_boundary_that_no_literal_names_is_found_by_halving() {
    let code = "def fee(x: int):\n    if x * 7 + 3 > 61_022:\n        return 1\n    return 0\n";
    let result = compare(code, &code.replace('>', ">="), "--json").exits(1).json();
    let only = json!({"cause": "fee", "calls": ["fee(8717)"], "old": "0", "new": "1"});
    assert_eq!(result["differences"], json!([only]));
}

#[test]
#[ignore = "needs Python"]
fn time_passes_for_code_that_reads_the_clock() {
    let code = "import time
class Lease:
    def __init__(self): self._end = time.monotonic() + 30
    def holds(self):
        if time.monotonic() < self._end: return True
        return False
";
    compare(code, &code.replace("30", "31"), "").exits(1).prints("wait(30000ms)");
}

#[test]
#[ignore = "needs Python"]
fn functions_that_share_state_are_called_in_sequence() {
    let code = "_items = []\ndef put(n: int): _items.append(n)\ndef take(): return _items.pop() if _items else None\n";
    compare(code, &code.replace("pop()", "pop(0)"), "").exits(1).prints("DIFFERS  take");
}

#[test]
#[ignore = "needs Python"]
fn what_is_removed_differs_and_nothing_in_common_is_no_pass() {
    let (one, two) = ("def one(): return 1\n", "def two(): return 2\n");
    compare(&format!("{one}{two}"), one, "").exits(1).prints("REMOVED  two");
    compare(one, &format!("{one}{two}"), "").exits(0).prints("two: only the new version has it");
    compare(one, two, "").exits(2).complains("nothing could be called");
    compare(one, "def one(:\n", "").exits(2).complains("new.py:1");
}

#[test]
#[ignore = "needs Python"]
fn objects_within_results_and_functions_that_are_returned_are_compared() {
    let old = "class Fee:
    def __init__(self, cents): self.cents = cents
def fees(n: int): return {'due': [Fee(1), Fee(n + 2)]}
def adder(n: int): return lambda: n + 3
";
    let partial = old.replace("lambda: n + 3", "__import__('functools').partial(lambda: n + 3)");
    compare(old, &partial, "").exits(0);
    compare(old, &old.replace("+ 2", "- 2"), "").exits(1).prints("DIFFERS  fees").prints("[1]");
    compare(old, &old.replace("+ 3", "- 3"), "").exits(1).prints("old  4");
}

#[test]
#[ignore = "needs Python"]
fn keywords_go_by_their_names_and_a_lost_one_is_a_difference() {
    let old = "def area(**given): return given.get('width', 1) * 2\n";
    let passed_on =
        "def _area(width=1): return width * 2\ndef area(**given): return _area(**given)\n";
    compare(old, passed_on, "").exits(0);
    compare(old, &old.replace("width", "wide"), "").exits(1).prints("DIFFERS  area");
    let optional = "def half(n: int, exact=False): return n // 2\n";
    compare(optional, &optional.replace(", exact=False", ""), "").exits(1).prints("half(exact)");
}

#[test]
#[ignore = "needs Python"]
fn what_cannot_be_seen_into_is_no_pass_and_new_randomness_is_a_difference() {
    let boxed = "class _Box: pass\ndef pack(n: int): return [_Box()]\n";
    compare(boxed, boxed, "").exits(2).complains("only their outline");
    let random = "import random\ndef next(n: int): return random.random()\n";
    compare("def next(n: int): return n + 1\n", random, "").exits(1).prints("DIFFERS  next");
}

#[test]
#[ignore = "needs Python"]
fn optional_parameters_match_by_name_and_a_new_spelling_is_a_removal() {
    let old = "def to_sum(a=1, b=2): return a + 10 * b\n";
    compare(old, &old.replace("b=2", "c=7, b=2"), "").exits(0);
    let variadic = "def count(*items): return len(items)\n";
    compare(variadic, variadic, "").exits(0);
    let same = "def one(): return 1\n";
    let new = old.replace("to_sum", "toSum") + same;
    compare(&format!("{old}{same}"), &new, "").exits(1).prints("REMOVED  to_sum");
}

#[test]
fn only_code_can_be_compared() {
    let sandbox = Sandbox::atm();
    sandbox.run("compare atm.py atm.sneak").exits(2).complains("lists no calls");
    sandbox.run("compare atm.py lost.py").exits(2).complains("there is no file lost.py");
}
