//! What is learned from a class alone.

use crate::sandbox::Sandbox;

const LEARN: &str = "learn -o learned.sneak --effort 5000steps";

/// The model's text.
fn learned(sandbox: &Sandbox, target: &str, parts: &[&str]) -> String {
    sandbox.run(&format!("{LEARN} --impl {target}")).exits(0);
    let text = sandbox.read("learned.sneak");
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
    text
}

#[test]
#[ignore = "needs Java and Python"]
fn the_atm_gets_its_five_states_and_the_model_tells_right_code_from_wrong() {
    let sandbox = Sandbox::atm();
    let parts = ["bugs included", "pin [code == PIN] / emit menu", "balance -= requested"];
    let text = learned(&sandbox, "Atm.java", &parts);
    assert_eq!(text.lines().filter(|it| it.contains(" : ")).count(), 11, "{text}");
    sandbox.run("test learned.sneak --impl atm.py --effort 5000steps").exits(0);
    sandbox.run("test learned.sneak --impl faulty_atm.py --effort 0").exits(1);
    sandbox.run("test atm.sneak --impl learned.sneak --effort 5000steps").exits(0);
}

#[test]
#[ignore = "needs Node"]
fn a_deadline_becomes_a_timer_and_a_list_with_no_bound_gets_one() {
    let code = "export class Gate {
  #until = null;
  #notes = [];
  enter(word) {
    if (this.#until !== null && Date.now() < this.#until) return 'wait';
    if (word === 'please') return 'welcome';
    this.#until = Date.now() + 30000;
    return 'refused';
  }
  /** @param {number} note */
  push(note) { this.#notes.push(note); }
  pop() { return this.#notes.pop(); }
}
";
    let parts =
        ["until_timer = 30s", "word == \"please\"", "notes += [note]", "notes: no bound was seen"];
    learned(&Sandbox::with(&[("gate.mjs", code)]), "gate.mjs", &parts);
}

#[test]
#[ignore = "needs Python"]
fn an_enum_names_the_states_and_what_has_no_explanation_is_left_open() {
    let code = "import enum, random, uuid
class Mode(enum.Enum):
    OFF = 'dark'
    ON = 'lit'
class Shelf:
    def __init__(self, room: int):
        self.mode, self._room, self._items = Mode.OFF, room, {}
        self.id = str(uuid.uuid4())
    def switch(self):
        self.mode = Mode.ON if self.mode is Mode.OFF else Mode.OFF
    def __setitem__(self, key: int, value: int):
        if self.mode is Mode.OFF: raise PermissionError
        if key not in self._items and len(self._items) == self._room: raise OverflowError
        self._items[key] = value
    def __getitem__(self, key: int): return self._items[key]
    def roll(self, sides: int): return random.randint(0, sides + 5)
    def watch(self, listener):
        listener()
";
    let parts = [
        "Unbuilt -> Dark : new",
        "Dark -> Lit : switch",
        "items[key] = value",
        "Left open: roll: its result is not predicted",
        "Left open: shelf.py: no test has reached",
        "Left open: watch: a model has no values for `listener`",
    ];
    learned(&Sandbox::with(&[("shelf.py", code)]), "shelf.py:Shelf", &parts);
}

#[test]
#[ignore = "needs Python"]
fn code_with_no_class_is_refused() {
    let sandbox = Sandbox::with(&[("plain.py", "def double(n: int): return 2 * n\n")]);
    sandbox.run(&format!("{LEARN} --impl plain.py")).exits(2).complains("no class");
}
