//! Resets the object under test, performs calls on it, and runs tests.

use std::cell::Cell;
use std::future::Future;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use super::handles::forget_handles;
use super::json::{Json, joined};
use super::results::first_word;

pub enum Trouble {
    /// An `Err` or a panic, with the other names that it answers to.
    Exception { text: String, bases: Vec<String> },
    /// No input has made the object yet.
    NoObject,
    /// The type cannot be tested, which says nothing about any test.
    Harness(String),
}

/// Given the place of the object, and the arguments.
type Caller<S> = fn(&mut Option<Box<S>>, &[Json]) -> Result<Json, Trouble>;

pub struct Member<S> {
    /// As the model has it.
    pub name: &'static str,
    pub call: Caller<S>,
    pub returns_value: bool,
}

pub struct Program<S> {
    pub inputs: Vec<Member<S>>,
    pub observers: Vec<Member<S>>,
    pub checks: Vec<Member<S>>,
    pub reset: Option<Member<S>>,
    pub wait: Option<Member<S>>,
    pub state: Option<Member<S>>,
    /// Whether each test needs a process of its own.
    pub isolates: bool,
    /// For mutation, which must know where tests start, and what a copy of the process saw.
    pub before_test: fn(),
    pub after_copy: fn(),
}

/// A request to step or wait, with its member looked up.
pub struct Call<'a, S> {
    member: &'a Member<S>,
    arguments: Vec<Json>,
    is_observed: bool,
}

pub struct Subject<'a, S> {
    program: &'a Program<S>,
    object: Option<Box<S>>,
}

thread_local!(static PANIC_PLACE: Cell<String> = Cell::default());

/// A panic in a call is a reply. One in another thread is printed as usual.
pub fn note_panics() {
    let (usual, caller) = (panic::take_hook(), thread::current().id());
    panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if thread::current().id() == caller => {
            let file = place.file().rsplit('/').next().unwrap_or_default();
            PANIC_PLACE.set(format!(" ({file}:{})", place.line()));
        }
        _ => usual(panic),
    }));
}

pub fn existing<S>(object: &mut Option<Box<S>>) -> Result<&mut S, Trouble> {
    object.as_deref_mut().ok_or(Trouble::NoObject)
}

pub fn constructed<T>(made: Option<T>) -> Result<T, Trouble> {
    let text = || "the constructor returned None".to_owned();
    made.ok_or_else(|| Trouble::Exception { text: text(), bases: Vec::new() })
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    struct Sleeper(Thread);
    impl Wake for Sleeper {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(Arc::new(Sleeper(thread::current())));
    let mut future = std::pin::pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}

fn find<'a, S>(members: &'a [Member<S>], name: &str) -> Result<&'a Member<S>, String> {
    let found = members.iter().find(|member| member.name == name);
    found.ok_or_else(|| format!("`{name}` is not in the model"))
}

impl<S> Program<S> {
    pub fn prepare(&self, request: &Json) -> Result<Call<'_, S>, String> {
        let (member, arguments) = match request.field("args") {
            Json::Object(arguments) => (
                find(&self.inputs, request.field("input").text())?,
                arguments.iter().map(|(_, value)| value.clone()).collect(),
            ),
            _ => (find(self.wait.as_slice(), "wait")?, vec![request.field("ms").clone()]),
        };
        Ok(Call { member, arguments, is_observed: *request.field("observe") == Json::Null })
    }

    pub fn run_test(
        &self,
        arguments: &[Json],
        calls: &[Call<'_, S>],
        steps: &[Json],
    ) -> Result<Json, String> {
        let mut subject = Subject::new(self, arguments)?;
        let reply = |step: &Json| match *step {
            Json::Int(position) => subject.perform(&calls[position as usize]),
            _ => Err("a step is not a number".to_owned()),
        };
        let replies = steps.iter().map(reply).collect::<Result<_, _>>()?;
        Ok(subject.clean_up().unwrap_or(Json::List(replies)))
    }
}

impl<'a, S> Subject<'a, S> {
    pub fn new(program: &'a Program<S>, arguments: &[Json]) -> Result<Self, String> {
        let mut subject = Self { program, object: None };
        match program.reset.as_ref().map(|member| subject.invoke(member, arguments)) {
            Some(Err(trouble)) => Err(format!("the constructor failed: {}", trouble.text())),
            _ => Ok(subject),
        }
    }

    fn invoke(&mut self, member: &Member<S>, arguments: &[Json]) -> Result<Json, Trouble> {
        let call = AssertUnwindSafe(|| (member.call)(&mut self.object, arguments));
        panic::catch_unwind(call).unwrap_or_else(|payload| {
            let message = payload.downcast_ref::<String>().map(String::as_str);
            let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no text");
            let text = format!("panic: {message}{}", PANIC_PLACE.take());
            Err(Trouble::Exception { text, bases: vec![first_word(message).to_owned()] })
        })
    }

    /// Drops the object. Gives the reply that says so, if that panics.
    pub fn clean_up(&mut self) -> Option<Json> {
        let call: Caller<S> = |object, _| {
            forget_handles();
            drop(object.take());
            Ok(Json::Null)
        };
        let trouble =
            self.invoke(&Member { name: "drop", call, returns_value: false }, &[]).err()?;
        Some(Json::Object(vec![("error".to_owned(), Json::Text(trouble.text()))]))
    }

    /// A failure is a wrong value, which matters only where the model predicts one.
    fn read(&mut self, member: &Member<S>) -> Option<Json> {
        match self.invoke(member, &[]) {
            Ok(value) => Some(value),
            Err(Trouble::NoObject) => None,
            Err(trouble) => Some(Json::Foreign(trouble.text())),
        }
    }

    pub fn perform(&mut self, call: &Call<'_, S>) -> Result<Json, String> {
        let Call { member, arguments, is_observed } = call;
        let mut reply = Vec::new();
        let mut add = |key: &str, value| reply.push((key.to_owned(), value));
        match self.invoke(member, arguments) {
            Ok(Json::Null) => {}
            Ok(value) if member.returns_value => add("value", value),
            Ok(value) => add("outputs", texts(value, output)),
            Err(Trouble::Harness(reason)) => return Err(reason),
            Err(trouble) => {
                add("error", Json::Text(trouble.text()));
                if let Trouble::Exception { bases, .. } = trouble {
                    add("error_bases", Json::List(bases.into_iter().map(Json::Text).collect()));
                }
            }
        }
        if !is_observed {
            return Ok(Json::Object(reply));
        }
        let program = self.program;
        if !program.observers.is_empty() {
            let observe = |member: &Member<S>| Some((member.name.to_owned(), self.read(member)?));
            add("observed", Json::Object(program.observers.iter().filter_map(observe).collect()));
        }
        if let Some(state) = program.state.as_ref().and_then(|member| self.read(member)) {
            add("state", texts(state, Json::plain));
        }
        Ok(Json::Object(reply))
    }

    pub fn check(&mut self, state: &str) -> Result<Json, String> {
        let error = match self.invoke(find(&self.program.checks, state)?, &[]) {
            Ok(Json::Bool(false)) => Json::Text("its check returned false".to_owned()),
            Ok(_) | Err(Trouble::NoObject) => Json::Null,
            Err(trouble) => Json::Text(trouble.text()),
        };
        Ok(Json::Object(vec![("error".to_owned(), error)]))
    }
}

impl Trouble {
    fn text(&self) -> String {
        match self {
            Self::Exception { text, .. } | Self::Harness(text) => text.clone(),
            Self::NoObject => "there is no object yet".to_owned(),
        }
    }
}

fn texts(value: Json, show: fn(&Json) -> String) -> Json {
    let items = if let Json::List(items) = value { items } else { vec![value] };
    let shown = items.iter().filter(|item| **item != Json::Null).map(show);
    Json::List(shown.filter(|text| !text.is_empty()).map(Json::Text).collect())
}

/// `AskPin` is the output `ask_pin`, and `Pay(5)` is `pay(5)`.
fn output(value: &Json) -> String {
    let Json::Variant(name, fields) = value else { return value.plain() };
    let (mut text, mut follows_small_letter) = (String::new(), false);
    for letter in name.chars() {
        text.extend((letter.is_uppercase() && follows_small_letter).then_some('_'));
        text.extend(letter.to_lowercase());
        follows_small_letter = letter.is_lowercase() || letter.is_numeric();
    }
    if fields.is_empty() { text } else { format!("{text}({})", joined(fields)) }
}
