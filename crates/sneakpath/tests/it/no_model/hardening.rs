//! What `harden` with no model promises, whatever the language.

use std::net::TcpListener;

use serde_json::json;

use crate::sandbox::{Sandbox, quoted};
use crate::tools::tool;

const HARDEN: &str = "harden --mutate shop.py -o test_more.py --effort 5000steps";
const SHOP: &str = "def price(count: int) -> int:
    if count > 10:
        return count * 4
    return count * 5


def first(items: list[int]) -> int:
    return items[0]
";

fn project(code: &str) -> Sandbox {
    let config = format!("[python]\ninterpreter = {:?}\n", tool("pytest/bin/python"));
    Sandbox::with(&[("shop.py", code), ("sneakpath.toml", &config)])
}

#[test]
#[ignore = "needs pytest"]
fn only_what_the_own_tests_miss_gets_a_test_and_a_second_run_loses_none() {
    let sandbox = project(SHOP);
    sandbox.write("test_shop.py", "import shop\ndef test_few(): assert shop.price(2) == 10\n");
    let result = sandbox.run(&format!("{HARDEN} --json")).exits(0).json();
    assert!(result["code_mutants"]["killed_before"].as_u64() > Some(0), "{result}");
    assert_eq!(result["code_mutants"]["survivors"], json!([]));
    assert_eq!(result["confirmed_by"], "pytest");
    assert_eq!(result["crashes"][0]["calls"], json!(["first([])"]));
    let written = sandbox.read("test_more.py");
    assert!(written.contains("what the code does today") && !written.contains("IndexError"));

    sandbox.run(HARDEN).exits(0);
    assert_eq!(sandbox.read("test_more.py"), written);
    sandbox.write("other.py", SHOP);
    sandbox.run(&HARDEN.replace("shop", "other")).exits(2).complains("holds the tests of shop.py");
    sandbox.write("test_more.py", written + "# Mine now.\n");
    sandbox.run(HARDEN).exits(2).complains("was edited by hand");
}

#[test]
#[ignore = "needs pytest"]
fn nothing_unsteady_or_private_is_asserted() {
    let sandbox = project(
        "import itertools, random, time
_ids = itertools.count(1)
class Order:
    def __init__(self): self._secret = 41 + 1
    def number(self): return next(_ids) + 1
    def year(self): return time.gmtime().tm_year + 1
    def luck(self): return random.randint(0, 1) + 1
    def total(self, n: int): return n + 1
",
    );
    sandbox.run(HARDEN).exits(0);
    let written = sandbox.read("test_more.py");
    assert!(written.contains("total("), "{written}");
    for word in ["_secret", "number() ==", "year() ==", "luck() =="] {
        assert!(!written.contains(word), "{written}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn explored_code_reaches_neither_a_server_nor_a_file() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, outside) = (listener.local_addr().unwrap().port(), Sandbox::with(&[("kept", "1")]));
    let sandbox = project(&format!(
        "import os, socket
def send(n: int):
    try: socket.create_connection(('127.0.0.1', {port}), 1)
    except OSError: pass
    return n + 1
def tidy(n: int):
    try: os.remove({:?})
    except OSError: pass
    return n + 2
def add(n: int): return n + 3
",
        outside.path("kept")
    ));
    sandbox.run(HARDEN).exits(0).prints("not called");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
    assert_eq!(outside.read("kept"), "1");
    let written = sandbox.read("test_more.py");
    assert!(!written.contains("send(") && !written.contains("tidy("), "{written}");
}

#[test]
#[ignore = "needs pytest"]
fn code_with_nothing_public_is_no_success() {
    let sandbox = project("def _hidden(n): return n + 1\n");
    sandbox.run(HARDEN).exits(2).complains("nothing public");
    sandbox.run("harden --mutate shop.py -o suite.json").exits(2).complains("is no source file");
    assert!(!sandbox.path("test_more.py").exists());
}

#[test]
#[ignore = "needs pytest"]
fn tests_that_did_not_run_are_kept_only_for_want_of_a_framework() {
    let sandbox = project("def double(n: int): return n * 2\n");
    let file = sandbox.path("test_more.py");
    // The user's folder has no new file while the framework runs.
    sandbox.write("conftest.py", format!("import os\nraise OSError(os.path.exists({file:?}))\n"));
    sandbox.run(HARDEN).exits(3).complains("are not kept").complains("OSError: False");
    assert!(!file.exists());

    let python = quoted(&tool("pytest/bin/python"));
    sandbox.shell(&format!("{python} -m venv --without-pip bare")).exits(0);
    sandbox.write("sneakpath.toml", "[python]\ninterpreter = \"bare/bin/python\"\n");
    // The second run does not take the file that it replaces for the project's tests.
    for _ in 0..2 {
        sandbox.run(HARDEN).exits(0).complains("no framework has run test_more.py");
    }
}

#[test]
#[ignore = "needs pytest"]
fn own_tests_that_kill_count_though_they_hit_no_probe() {
    let sandbox = project("def double(n: int): return n * 2\n");
    let text = "def double(n: int): return n * 2";
    let test = format!("def test_text(): assert open('shop.py').read().strip() == {text:?}\n");
    sandbox.write("test_shop.py", test);
    let result = sandbox.run(&format!("{HARDEN} --operators aor --json")).exits(0).json();
    assert_eq!(result["code_mutants"]["killed_before"], result["code_mutants"]["total"]);
}

#[test]
#[ignore = "needs pytest"]
fn what_depends_on_a_setting_that_is_read_at_load_gets_no_test() {
    let sandbox = project(
        "import shutil, settings
def purge():
    if settings.FOLDER: shutil.rmtree(settings.FOLDER)
    return 'purged'
def limit(): return settings.LIMIT + 1
def double(n: int): return n * 2
",
    );
    sandbox.write(
        "settings.py",
        "import os
def setting(name, usual=None): return os.environ.get('SHOP_' + name, usual)
FOLDER, LIMIT = setting('FOLDER'), int(setting('LIMIT', 20))
RATE = {'low': 2}[setting('RATE', 'low')]
",
    );
    sandbox.run(HARDEN).exits(0);
    let written = sandbox.read("test_more.py");
    assert!(written.contains("double("), "{written}");
    assert!(!written.contains("purge(") && !written.contains("limit() =="), "{written}");
}

#[test]
#[ignore = "needs pytest"]
fn a_test_is_named_for_its_condition_and_reaches_into_a_list() {
    let sandbox = project(
        "class Line:
    def __init__(self, cents: int): self.cents = cents
def lines(count: int):
    if count > 10:
        return [Line(count * 4)]
    return []
",
    );
    let result = sandbox.run(&format!("{HARDEN} --json")).exits(0).json();
    assert_eq!(result["code_mutants"]["survivors"], json!([]));
    let written = sandbox.read("test_more.py");
    assert!(written.contains("_when_count_is_at_most_10("), "{written}");
    assert!(written.contains("[0]") && written.contains(".cents == "), "{written}");
    assert!(!written.contains("len("), "{written}");
}
