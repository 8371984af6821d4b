//! Python's parameters that can be passed only by name.

use crate::sandbox::Sandbox;

const MODEL: &str = "machine Box\nenum Size { Small, Large }
input make(limit: 1..2), put(extra_load: 0..1, x: 2..3, size: Size): int
input tag(from: 0..1, x: 2..3): int, plain(flag: 0..1): int
var most: 0..2 = 0\ninitial New
New -> Made : make / most = limit
Made : put / return most * 1000 + (size == Large ? 100 : 0) + x * 10 + extra_load
Made : tag / return x * 10 + from
Made : plain / return flag
";

const CLASS: &str = "import enum
class Bulk(enum.Enum): SMALL, LARGE = 0, 100
class Box:
    def __init__(self, *, limit): self.limit = limit
    def put(self, x, /, unused=0, *, size: Bulk, extraLoad=0):
        return self.limit * 1000 + size.value + x * 10 + extraLoad
    def tag(self, x, **rest): return x * 10 + rest['from']
    def plain(self, value, *, flag=None): return value
";

const RUN_EXPORT: &str = "python3 -c \"import test_box; \
    [it() for name, it in vars(test_box).items() if name[:5] == 'test_']\"";

fn sandbox() -> Sandbox {
    let settings = "impl = 'box.py:Box'\n[methods]\nmake = 'new'\n";
    Sandbox::with(&[("box.sneak", MODEL), ("box.py", CLASS), ("sneakpath.toml", settings)])
}

#[test]
#[ignore = "needs Python"]
fn keywords_are_passed_by_name_in_any_order_and_spelling() {
    sandbox().run("test --criterion default").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn exported_tests_pass_keywords_too() {
    let sandbox = sandbox();
    sandbox.run("export -o test_box.py").exits(0);
    assert!(sandbox.read("test_box.py").contains("Box(limit="));
    sandbox.shell(RUN_EXPORT).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_keyword_that_the_model_lacks_is_shown_with_its_star() {
    let sandbox = sandbox();
    sandbox.edit("box.py", "size: Bulk", "colour");
    sandbox.run("test").exits(3).complains(
        "3 arguments (extra_load, x, size), which `put(x, /, unused=0, *, colour, extraLoad=0)`",
    );
}

#[test]
#[ignore = "needs Python"]
fn the_constructor_s_arguments_fill_its_keywords_in_order() {
    let model = "machine Box\ninput get: int\ninitial S\nS : get / return 12\n";
    for parameters in
        ["*, a, b", "a, *, b=0, c=0", "a, c=0, *, b", "*, c=0, a, b", "a, *rest, c=0, b"]
    {
        let class = format!(
            "class Box:\n    def __init__(self, {parameters}): self.n = a * 10 + b\n    \
             def get(self): return self.n\n"
        );
        let settings = "impl = 'box.py'\narguments = [1, 2]\n";
        let sandbox = Sandbox::with(&[
            ("box.sneak", model),
            ("box.py", &class),
            ("sneakpath.toml", settings),
        ]);
        sandbox.run("test --criterion default").exits(0);
        sandbox.run("export -o test_box.py").exits(0);
        sandbox.shell(RUN_EXPORT).exits(0);
    }
}
