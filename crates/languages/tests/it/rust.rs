use sneakpath_connect::Interface;
use sneakpath_connect::Kind::{Bool, Collection, Int, Real, Text};
use sneakpath_engine::ImplementationError::{Crash, Harness};
use sneakpath_engine::StepRequest;

use crate::project::{Project, assert_breaks, configure, signatures};
use crate::script::{assert_replies, colour, input, shape, start, step};

const LAMP: &str = r#"//! A lone file.
use std::sync::atomic::{AtomicU32, Ordering};
static CALLS: AtomicU32 = AtomicU32::new(0);
pub enum Colour { Red, DarkRed }
pub enum State { Off, On { level: u8 } }
pub enum Output { AskPin, Pay(u32, Colour) }
pub enum Fault { TooHot }
pub struct Clock;
impl Clock {
    pub fn advance(&mut self, by: std::time::Duration) -> String { format!("{by:?}") }
}
pub struct Lamp { pub state: crate::State, pub clock: Clock }
impl Lamp {
    pub fn new(level: u8) -> Result<Self, Fault> { Ok(Self { state: State::On { level }, clock: Clock }) }
    pub fn r#type(&mut self) -> &mut Self { println!("noise"); self.state = State::Off; self }
    pub fn echo(&self, a: &'static str, b: impl Into<String>) -> [String; 2] { [a.into(), b.into()] }
    pub fn ask(&self, aloud: bool) -> Option<Vec<Output>> {
        aloud.then(|| vec![Output::AskPin, Output::Pay(5, Colour::Red)])
    }
    pub fn same(&self, colour: &Colour) -> Colour { match colour { Colour::Red => Colour::Red, _ => Colour::DarkRed } }
    pub async fn half(&self, whole: f32) -> f32 { whole / 2.0 }
    pub fn heat(&self) -> Result<(), Fault> { Err(Fault::TooHot) }
    pub fn parse(&self) -> Result<u8, Box<dyn std::error::Error>> { Ok("".parse()?) }
    pub fn less(&self, number: u8) -> u8 { number - 1 }
    pub fn count(&self) -> u32 { CALLS.fetch_add(1, Ordering::Relaxed) }
    pub fn crash(&self) { std::process::abort() }
}
fn main() {}
"#;

#[test]
fn a_lone_rust_file_is_called_by_its_types_and_its_statics_are_restored() {
    let mut project =
        Project::new(&[("my lamp.rs", &format!("\u{feff}{}", LAMP.replace('\n', "\r\n")))]);
    project.settings.arguments = vec![3.into()];
    project.settings.methods.insert("wait".into(), "clock.advance".into());
    let inputs = vec![
        input("type", &[], None),
        input("echo", &[shape(Text), shape(Text)], None),
        input("ask", &[shape(Bool)], None),
        input("same", &[colour()], Some(colour())),
        input("half", &[shape(Real)], Some(shape(Real))),
        input("heat", &[], None),
        input("parse", &[], None),
        input("less", &[shape(Int)], Some(shape(Int))),
        input("count", &[], Some(shape(Int))),
        input("crash", &[], None),
    ];
    let states = Some(vec!["Off".into(), "On".into()]);
    let interface = Interface { inputs, states, has_time: true, ..Interface::default() };
    let mut lamp = start(&project, "my lamp.rs:Lamp", &interface).unwrap();
    let script = [
        (r#"echo ["é\"\\\u0001", "b"]"#, "é\"\\\u{1} b @On"),
        ("type", "@Off"),
        ("ask [true]", "ask_pin pay(5,Red) @Off"),
        ("ask [false]", "@Off"),
        (r#"same ["dark_red"]"#, "=DarkRed @Off"),
        ("half [0.2]", "=0.1 @Off"),
        ("heat", "!TooHot @Off"),
        ("parse", "!ParseIntError: cannot parse integer from empty string @Off"),
        ("less [0]", "!panic: attempt to subtract with overflow (my lamp.rs:24) @Off"),
        ("count", "=0 @Off"),
        ("wait [20]", "20ms @Off"),
    ];
    assert_replies(&mut *lamp, &script);
    assert_breaks(lamp.step(StepRequest::of(&step("crash"))), Crash, &["SIGABRT"]);
    lamp.reset().unwrap();
    assert_breaks(
        lamp.step(StepRequest::of(&step("less [256]"))),
        Harness,
        &["cannot take 256 as `u8`"],
    );
}

const BAG: &str = r#"
use std::collections::HashSet;
#[derive(Default)]
pub struct Bag<T>(Vec<T>);
pub trait Grow<T> { fn add(&mut self, item: T); }
impl<T> Grow<T> for Bag<T> { fn add(&mut self, item: T) { self.0.push(item) } }
impl<T: Copy + Eq + std::hash::Hash> Bag<T> {
    pub fn of(items: &[T]) -> Self { Self(items.to_vec()) }
    pub fn items(&self) -> impl Iterator<Item = &T> { self.0.iter() }
    pub fn join(&self, other: &Self) -> Self { Self([&self.0[..], &other.0].concat()) }
    #[cfg(feature = "sets")]
    pub fn distinct(&self) -> HashSet<T> { self.0.iter().copied().collect() }
}
"#;

#[test]
fn a_rust_crate_in_a_workspace_is_built_without_writing_to_it() {
    let manifest = "[package]\nname = 'my-bag'\nedition.workspace = true\n[features]\nsets = []";
    let mut project = Project::new(&[
        ("Cargo.toml", "[workspace]\nmembers = ['bag']\npackage.edition = '2021'"),
        ("bag/Cargo.toml", manifest),
        ("bag/src/lib.rs", "mod inner;\npub use inner::{Bag, Grow};"),
        ("bag/src/inner/mod.rs", BAG),
    ]);
    project.settings.cache = Some(project.path("bag/.sneakpath/build"));
    configure(&mut project.settings, "rust", serde_json::json!({"features": "sets"}));
    let inputs = vec![
        input("of", &[shape(Collection)], None),
        input("add", &[shape(Int)], None),
        input("join", &[shape(Collection)], Some(shape(Collection))),
        input("distinct", &[], Some(shape(Collection))),
    ];
    let observers = vec![("items".into(), shape(Collection))];
    let interface = Interface { inputs, observers, ..Interface::default() };
    let script = [
        ("add [1]", "items=[1]"),
        ("of [[10,2,10]]", "items=[10,2,10]"),
        ("join [[7]]", "=[10,2,10,7] items=[10,2,10]"),
        ("distinct", "=[2,10] items=[10,2,10]"),
    ];
    assert_replies(&mut *start(&project, "bag", &interface).unwrap(), &script);
    for name in ["Cargo.lock", "target", "bag/Cargo.lock", "bag/target"] {
        assert!(!project.path(name).exists(), "{name}");
    }
    assert_breaks(start(&project, "Cargo.toml", &interface), Harness, &["is a workspace"]);
}

#[test]
fn rust_that_cannot_be_tested_is_refused_with_the_cause() {
    for (source, part) in [
        ("pub struct A;\nimpl A { pub fn go(&mut self) { oops } }", "a.rs:2"),
        ("struct A;", "`A` is not public"),
        ("", "no type or public function `A`"),
        ("pub struct A; impl A { pub fn go(&mut self) {} }", "no public `new` or `Default`"),
        ("pub struct A; impl A { pub fn go(&mut self, far: u8) {} }", "`go(&mut self, far: u8)`"),
    ] {
        let project = Project::new(&[("a.rs", source)]);
        assert_breaks(start(&project, "a.rs:A", &signatures(&[("go", 0)])), Harness, &[part]);
    }
}
