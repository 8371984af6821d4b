//! Which member of a class stands for each name in the model. One set of rules serves every language.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_model::{closest, counted};
use sneakpath_process::BuildError;

use super::expression::{is_expression, path_in_object};
use super::interface::{InputSignature, Interface};
use super::member::{Kind, Member, Role, letters};
use super::shape::Shape;

/// The methods that let time pass, the preferred first.
pub const TIME_METHODS: [&str; 3] = ["wait", "advance", "tick"];
const GETTER_PREFIXES: [&str; 3] = ["", "get", "is"];

/// The members that a driver calls for a model's inputs, observers and states.
#[derive(Clone, Debug, Serialize)]
pub struct Binding {
    /// As the language writes it, or the prefix of functions that stand for a class.
    pub class: String,
    pub inputs: Vec<BoundInput>,
    pub wait: Option<Member>,
    /// Those that the class has.
    pub observers: Vec<(String, Shape, Member)>,
    pub state: Option<Member>,
    /// Where there is no `state`, the methods named after states.
    pub checks: Vec<(String, Member)>,
    /// Every constructor and factory, for code that makes objects without a driver.
    #[serde(skip)]
    pub makers: Vec<Member>,
    /// What a compiled driver has read of the code's types, in a form of its language's own. That is
    /// for such code too.
    #[serde(skip)]
    pub declared: Option<Arc<dyn Any + Send + Sync>>,
}

/// An input of the model, and the member that it calls.
#[derive(Clone, Debug, Serialize)]
pub struct BoundInput {
    #[serde(flatten)]
    pub signature: InputSignature,
    pub member: Member,
    /// For each argument, the name under which it is passed, unless it goes by its position.
    pub keywords: Vec<Option<String>>,
}

/// What a driver found.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Class {
    #[serde(rename = "class")]
    pub name: String,
    /// The public ones, and any that `[methods]` names. Among overloads, the preferred come first.
    pub members: Vec<Member>,
    /// Whether the driver lets time pass by itself, so that no method has to.
    pub has_clock: bool,
    /// What the driver would need for that, such as a newer version of its language.
    pub clock_needs: Option<String>,
}

/// All the ways in which a class lacks what the model needs.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{class}` does not fit the model:\n  {}\nwhere names differ, map them under [methods] in sneakpath.toml",
    problems.join("\n  ")
)]
pub struct BindError {
    pub class: String,
    pub problems: Vec<String>,
}

impl From<BindError> for BuildError {
    fn from(error: BindError) -> Self {
        Self::Unfit(error.to_string())
    }
}

/// Finds a member for each name of the model. `mapped` is the `[methods]` table.
pub fn bind(
    class: &Class,
    interface: &Interface,
    mapped: &IndexMap<String, String>,
) -> Result<Binding, BindError> {
    let mut spellings = HashMap::<_, Vec<_>>::new();
    for member in &class.members {
        spellings.entry(letters(&member.name)).or_default().push(member);
    }
    let is_listed = |name: &str| class.members.iter().any(|member| member.name == name);
    let mut mapped = mapped.clone();
    for text in mapped.values_mut().filter(|text| !is_listed(text)) {
        *text = path_in_object(text).unwrap_or(text).to_owned();
    }
    // What an input calls changes the object, so it can serve nothing else.
    let taken = interface.inputs.iter().map(|input| mapped.get(&input.name).unwrap_or(&input.name));
    let taken = taken.map(String::as_str).collect();
    let expressions = mapped.values().filter(|text| is_expression(text) && !is_listed(text));
    let mut binder = Binder {
        class,
        mapped: mapped.clone(),
        mapped_expressions: expressions.map(String::as_str).collect(),
        spellings,
        taken,
        problems: Vec::new(),
    };

    let inputs = interface.inputs.iter().filter_map(|input| binder.input(input)).collect();
    let wait = interface.has_time.then(|| binder.clock()).flatten();
    let observers = (interface.observers.iter())
        .filter_map(|(name, shape)| Some((name.clone(), shape.clone(), binder.observer(name)?)))
        .collect();
    let state = interface.states.as_ref().and_then(|_| binder.observer("state"));
    let states = interface.states.iter().flatten().filter(|_| state.is_none());
    let checks = states.filter_map(|name| Some((name.clone(), binder.check(name)?))).collect();
    if binder.problems.is_empty() {
        let makers = class.members.iter().filter(|member| member.constructs()).cloned().collect();
        let class = class.name.clone();
        return Ok(Binding {
            class,
            inputs,
            wait,
            observers,
            state,
            checks,
            makers,
            declared: None,
        });
    }
    Err(BindError { class: class.name.clone(), problems: binder.problems })
}

struct Binder<'a> {
    class: &'a Class,
    /// The entries that are not used up.
    mapped: IndexMap<String, String>,
    mapped_expressions: HashSet<&'a str>,
    spellings: HashMap<String, Vec<&'a Member>>,
    taken: HashSet<&'a str>,
    problems: Vec<String>,
}

impl<'a> Binder<'a> {
    fn named(&self, name: &str) -> Vec<&'a Member> {
        let spelt_alike = self.spellings.get(&letters(name)).into_iter().flatten();
        spelt_alike.copied().filter(|member| member.name == name).collect()
    }

    /// The free members that differ from the name only in spelling, the name itself first.
    fn alike(&self, name: &str) -> Vec<&'a Member> {
        let spelt_alike = self.spellings.get(&letters(name)).into_iter().flatten().copied();
        let mut free: Vec<_> =
            spelt_alike.filter(|member| !self.taken.contains(member.name.as_str())).collect();
        free.sort_by_key(|member| member.name != name);
        free
    }

    fn require(&mut self, what: &str, name: &str, arguments: &[Kind]) -> Option<Member> {
        self.require_named(what, name, arguments, &[]).map(|(member, _)| member)
    }

    /// The overload of `name` that takes the arguments best, and their keywords. It is a problem if
    /// none does.
    fn require_named(
        &mut self,
        what: &str,
        name: &str,
        arguments: &[Kind],
        names: &[String],
    ) -> Option<(Member, Vec<Option<String>>)> {
        if self.mapped_expressions.contains(name) {
            return Some((Member::expression(name), vec![None; arguments.len()]));
        }
        let (fields, callable): (Vec<_>, Vec<_>) =
            self.named(name).into_iter().partition(|member| member.role == Role::Field);
        let fitting = callable
            .iter()
            .rev()
            .filter_map(|&member| Some((member.fit_named(arguments, names)?, member)));
        // Constructors go by `new`, which a method may really be called.
        let rank =
            |&((fit, _), member): &((usize, _), &Member)| (member.role != Role::Constructor, fit);
        if let Some(((_, keywords), member)) = fitting.max_by_key(rank) {
            self.taken.insert(&member.name);
            return Some((member.clone(), keywords));
        }
        let mut signatures = Vec::from_iter(callable.iter().map(|it| it.signature.as_str()));
        signatures.dedup();
        self.problems.push(if !callable.is_empty() {
            let arguments = counted(arguments.len(), "argument");
            let has_keywords = callable.iter().any(|member| !member.keyword_only.is_empty());
            let names = if has_keywords && !names.is_empty() {
                format!(" ({})", names.join(", "))
            } else {
                String::new()
            };
            format!(
                "{what} has {arguments}{names}, which `{}` cannot take",
                signatures.join("` and `")
            )
        } else if fields.is_empty() {
            let close = closest(name, self.class.members.iter().map(|member| member.name.as_str()));
            let hint = close.map(|close| format!(" (did you mean `{close}`?)")).unwrap_or_default();
            format!("{what} has no method `{name}`{hint}")
        } else {
            format!("{what} has no method: `{name}` is a field")
        });
        None
    }

    fn input(&mut self, input: &InputSignature) -> Option<BoundInput> {
        let is_callable = |member: &&Member| member.role != Role::Field;
        let what = format!("the input `{}`", input.name);
        let mut name = input.name.clone();
        if let Some(mapped) = self.mapped.swap_remove(&name) {
            name = mapped;
        } else if !self.named(&name).iter().any(is_callable) {
            let mut alike: Vec<_> = self
                .alike(&name)
                .into_iter()
                .filter(is_callable)
                .map(|member| member.name.as_str())
                .collect();
            alike.sort_unstable();
            alike.dedup();
            match alike[..] {
                [] => {}
                [only] => name = only.to_owned(),
                _ => {
                    self.problems.push(format!("{what} could mean `{}`", alike.join("` or `")));
                    return None;
                }
            }
        }
        let arguments: Vec<_> = input.parameters.iter().map(|shape| shape.kind).collect();
        let (member, keywords) =
            self.require_named(&what, &name, &arguments, &input.parameter_names)?;
        Some(BoundInput { signature: input.clone(), member, keywords })
    }

    fn clock(&mut self) -> Option<Member> {
        if let Some(name) = self.mapped.swap_remove("wait") {
            return self.require("a wait", &name, &[Kind::Int]);
        }
        let mut methods = TIME_METHODS.into_iter().flat_map(|name| self.alike(name));
        let method = methods
            .find(|member| member.role == Role::Method && member.fit(&[Kind::Int]).is_some());
        self.taken.extend(method.map(|member| member.name.as_str()));
        if method.is_none() && !self.class.has_clock {
            let needs = self.class.clock_needs.as_ref();
            let hint =
                needs.map(|it| format!("; or use {it}, where the driver has a virtual clock"));
            self.problems.push(
                "the model has time, but no method `wait(ms)`, `advance(ms)` or `tick(ms)` lets it \
                 pass; add one, or name another under [methods], as in wait = \"clock.advance\""
                    .to_owned() + &hint.unwrap_or_default(),
            );
        }
        method.cloned()
    }

    fn observer(&mut self, name: &str) -> Option<Member> {
        let is_readable = |member: &&Member| {
            matches!(member.role, Role::Field | Role::Method) && member.fit(&[]).is_some()
        };
        if let Some(mapped) = self.mapped.swap_remove(name) {
            let found = self.named(&mapped).into_iter().find(is_readable).cloned();
            return found.or_else(|| self.require(&format!("the observer `{name}`"), &mapped, &[]));
        }
        let mut members =
            GETTER_PREFIXES.into_iter().flat_map(|prefix| self.alike(&format!("{prefix}{name}")));
        members.find(is_readable).cloned()
    }

    fn check(&mut self, state: &str) -> Option<Member> {
        if let Some(mapped) = self.mapped.swap_remove(state) {
            return self.require(&format!("the state `{state}`"), &mapped, &[]);
        }
        self.alike(state)
            .into_iter()
            .find(|member| member.role == Role::Method && member.fit(&[]).is_some())
            .cloned()
    }
}
