//! What is particular to Python code with no model.

use crate::sandbox::Sandbox;
use crate::tools::tool;

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    let config = format!("[python]\ninterpreter = {:?}\n", tool("pytest/bin/python"));
    sandbox.write("sneakpath.toml", config);
    sandbox
}

/// The tests for a file, which pytest has confirmed.
fn hardened(sandbox: &Sandbox, file: &str, parts: &[&str]) -> String {
    let command =
        format!("harden --mutate {file} -o tests/test_more.py --effort 12000steps --json");
    let result = sandbox.run(&command).exits(0).json();
    assert_eq!(result["confirmed_by"], "pytest", "{result}");
    let written = sandbox.read("tests/test_more.py");
    for part in parts {
        assert!(written.contains(part), "{part} is not in\n{written}");
    }
    written
}

#[test]
#[ignore = "needs pytest"]
fn operators_iterators_sentinels_and_coroutines_are_written_as_python_has_them() {
    let code = "import itertools
from datetime import date
MISSING = object()
class List:
    def __init__(self): self._items = set()
    def __contains__(self, item: int): return item in self._items
    async def put(self, item: int): self._items.add(item)
class Once:
    def __init__(self): self._items = [7]
    def __len__(self): self._items.clear(); return 0
    def __iter__(self): return iter(self._items)
class Tape:
    def __init__(self): self._read = 0
    def _read_one(self, _): self._read += 2
    def play(self): return map(self._read_one, 'a')
    def place(self): return self._read
def counted(start: int): return itertools.count(start)
def first_of(day: date): return day.replace(day=1)
def third(x: float): return x / 3
def guarded(action):
    try: return action()
    except RuntimeError: return MISSING
";
    let sandbox = project(&[("shop/__init__.py", ""), ("shop/things.py", code)]);
    let parts = [
        "from shop.things import ",
        "await list2.put(",
        " in list2\n",
        "asyncio.run(scenario())",
        "list(islice(counted(",
        "list(iter(once)) == [7]",
        "list(tape.play())",
        ") == date(",
        "assert guarded(fail) is MISSING",
    ];
    hardened(&sandbox, "shop/things.py", &parts);
}

#[test]
#[ignore = "needs pytest"]
fn untyped_parameters_get_what_their_use_suggests_and_unittest_stays_unittest() {
    let code = "def _cost(row): return row['price'] * row['count']
def total(rows): return sum(_cost(row) for row in rows)
def one(): return 1
def taxed(**options): return options['net'] * options.get('rate', 3)
def tag(value): return [value]
";
    let stub = "from typing import Literal\ndef tag(value: Literal['sale']) -> list[str]: ...\n";
    let own = "import unittest
from bill import one
class One(unittest.TestCase):
    def test_one(self): self.assertEqual(one(), 1)
";
    let sandbox = project(&[("bill.py", code), ("bill.pyi", stub), ("tests/test_bill.py", own)]);
    let parts = [
        "(unittest.TestCase):",
        "self.assertEqual(total([{",
        "\"price\": ",
        "taxed(net=",
        "tag(\"sale\")",
    ];
    let written = hardened(&sandbox, "bill.py", &parts);
    assert!(!written.contains("pytest") && !written.contains("sys.path"), "{written}");
}

#[test]
#[ignore = "needs pytest"]
fn a_file_with_a_standard_modules_name_is_tested_but_not_where_it_waits_or_exits() {
    let code = "import os, threading, time
def double(n: int): print(n); return n * 2
def nap(): time.sleep(5); return True
def stuck(): return threading.Event().wait()
def ask(): return input()
def leave(): os._exit(os.EX_OK)
";
    let written =
        hardened(&project(&[("lib/queue.py", code)]), "lib/queue.py", &["assert double("]);
    for call in ["nap()", "stuck()", "ask()", "leave()"] {
        assert!(!written.contains(call), "{written}");
    }
}

#[test]
#[ignore = "needs Python"]
fn what_modules_and_classes_hold_is_put_back_between_sequences() {
    let code = "import functools
_seen = {}
class Ticket:
    last = 0
    def draw(self):
        Ticket.last += 1
        _seen[Ticket.last] = self
        return _square(len(_seen))
@functools.cache
def _square(n): return n * n
";
    let sandbox = Sandbox::with(&[("old.py", code), ("new.py", &code.replace("n * n", "n"))]);
    sandbox.run("compare old.py old.py --effort 2000steps").exits(0);
    sandbox.run("compare old.py new.py --effort 2000steps").exits(1).prints("old  4");
}

#[test]
#[ignore = "needs pytest"]
fn a_call_that_asks_about_the_machine_gets_no_test() {
    let code = "import gettext, os, pathlib
def purge(): return 1 if os.getenv('APP_DIR') else 2
def home(): return str(pathlib.Path.home()) + '/.rc'
def full(): return os.path.abspath('a') + 'b'
def cpus(): return os.cpu_count() + 1
def greet(): return gettext.translation('other', 'locale', fallback=True).gettext('Hello')
def _texts(): return gettext.translation('app', os.path.dirname(__file__), fallback=True)
def agree(): return _texts().gettext('Yes') + '!'
_ = _texts().gettext
def nod(): return _('Yes') + '.'
";
    let sandbox = project(&[("app.py", code)]);
    // A catalogue with one message.
    let head = [0x9504_12de, 0, 1, 28, 36, 0, 0, 3, 44, 2, 48].map(u32::to_le_bytes).concat();
    sandbox.write("de/LC_MESSAGES/app.mo", [&head[..], b"Yes\0Ja\0"].concat());
    let written = hardened(&sandbox, "app.py", &["greet()"]);
    for call in ["purge()", "home()", "full()", "cpus()", "agree()", "nod() =="] {
        assert!(!written.contains(call), "{written}");
    }
}
