//! The class that exported tests call: as its driver found it, or as convention would name it.

use std::path::PathBuf;

use indexmap::IndexMap;
use sneakpath_connect::driver::is_expression;
use sneakpath_connect::{Binding, BoundInput, Interface, Kind, Member, Role, Settings, Shape};
use sneakpath_model::{Model, Value};

use crate::identifiers::MethodNames;
use crate::{Case, EmitError, Result, Spelling, mentions};

/// A class, with the member for each of the model's names and the way to make an object.
pub struct ClassUnderTest {
    pub binding: Binding,
    /// The source file or the package's manifest, if there is an implementation.
    pub file: Option<PathBuf>,
    /// What the class is imported from, where it has no file.
    pub library: Option<String>,
    /// The text of that file, or nothing.
    pub source: String,
    /// Those that the implementation runs with, from which a language reads its own table.
    pub settings: Settings,
    /// The class, or the function that makes an object of it.
    pub maker: String,
    /// For the maker.
    pub arguments: Vec<(Value, Shape)>,
    /// The name of each of those, if they go by name; else empty.
    pub keywords: Vec<Option<String>>,
    /// Those of `[methods]` and `construct`. A member that stands for one has its function's name.
    pub expressions: Vec<Expression>,
    /// Stands for `construct`.
    pub construct: Option<Member>,
    /// Whether the tests depend on time, and no method lets it pass.
    pub needs_clock: bool,
}

/// Code from the settings, of which the tests make a function.
pub struct Expression {
    pub function: String,
    pub text: String,
    /// By their names in the model. The object comes before them, unless this makes it.
    pub parameters: Vec<(String, Shape)>,
    pub purpose: Purpose,
}

/// What the tests want of an [`Expression`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Object,
    Value,
    /// Its outputs, if it gives anything.
    Effect,
}

impl ClassUnderTest {
    /// The class that an implementation would have if it followed the model's names and `[methods]`.
    pub fn by_convention(spelling: &Spelling, model: &Model, settings: &Settings) -> Result<Self> {
        let expressions = settings.methods.values().filter(|text| is_expression(text));
        if let Some(text) = settings.construct.iter().chain(expressions).next() {
            return Err(EmitError::Expression(text.clone()));
        }
        Self::new(spelling, usual_binding(spelling, model, &settings.methods), None, settings)
    }

    /// With no file yet. Without a `maker`, the class itself takes the settings' arguments.
    pub fn new(
        spelling: &Spelling,
        mut binding: Binding,
        maker: Option<String>,
        settings: &Settings,
    ) -> Result<Self> {
        let mut construct = settings.construct.as_deref().map(Member::expression);
        let expressions = name_expressions(spelling, &mut binding, construct.as_mut());
        let argument = |json: &serde_json::Value| {
            let value: Value = serde_json::from_value(json.clone())
                .map_err(|_| EmitError::ConstructorArgument(json.clone()))?;
            let element = match &value {
                Value::List(items) => items.first().map_or(Kind::Int, kind_of),
                scalar => kind_of(scalar),
            };
            let shape = Shape { kind: kind_of(&value), element, ..Shape::default() };
            Ok((value, shape))
        };
        let maker = maker.unwrap_or_else(|| binding.class.clone());
        let arguments = settings.all_arguments().map(argument).collect::<Result<_>>()?;
        Ok(Self {
            binding,
            file: None,
            library: None,
            source: String::new(),
            settings: Settings::default(),
            maker,
            arguments,
            keywords: settings.keywords.keys().cloned().map(Some).collect(),
            expressions,
            construct,
            needs_clock: false,
        })
    }

    /// Whether an expression has this name in it.
    pub fn expressions_mention(&self, name: &str) -> bool {
        self.expressions.iter().any(|expression| mentions(&expression.text, name))
    }

    /// For tests that cannot have the clock that they need.
    pub fn no_clock(&self, why: &'static str) -> EmitError {
        EmitError::NoClock { class: self.binding.class.clone(), why }
    }

    /// Whether its names are those of convention.
    pub fn is_guessed(&self) -> bool {
        self.file.is_none() && self.library.is_none()
    }

    /// Whether a type, as the language writes it, is the class itself.
    pub fn is_own(&self, type_name: &str) -> bool {
        let name = simple_name(type_name);
        !name.is_empty() && (name == "Self" || name == simple_name(&self.binding.class))
    }

    /// The constructor or factory that takes a collection.
    pub fn collector(&self) -> Option<&Member> {
        let inputs = self.binding.inputs.iter().map(|input| &input.member);
        inputs.chain(&self.binding.makers).find(|member| {
            member.constructs() && matches!(&member.parameters[..], [it] if it.kind == Kind::Collection && !self.is_own(&it.type_name))
        })
    }

    /// The constructor that a reset calls, if the driver lists it.
    pub fn reset(&self) -> Option<&Member> {
        if self.construct.is_some() {
            return self.construct.as_ref();
        }
        let count = self.arguments.len();
        let fits = |member: &&Member| {
            if !self.keywords.is_empty() {
                return true;
            }
            let keywords = keywords_of(member, count);
            let (named, in_order) = (keywords.iter().flatten().count(), &member.parameters);
            let required = member.keyword_only.iter().filter(|it| !it.is_optional).count();
            required <= named
                && in_order
                    .get(count - named..)
                    .is_some_and(|rest| rest.iter().all(|it| it.is_optional))
        };
        let named = |name| self.binding.makers.iter().filter(fits).find(|it| it.name == name);
        if self.is_own(&self.maker) {
            named("new").or_else(|| named("default"))
        } else {
            named(simple_name(&self.maker)).filter(|member| member.handle["callee"].is_string())
        }
    }

    /// The name that convention gives the class's file, before the extension.
    pub fn stem(&self, spelling: &Spelling) -> String {
        spelling.identifier(simple_name(&self.binding.class), Case::Snake)
    }

    /// The variable that holds the object under test. `taken` are the template's own names.
    pub fn variable(&self, spelling: &Spelling, taken: &[&str]) -> String {
        let class = simple_name(&self.binding.class);
        let name = spelling.method_name(class);
        let is_taken = name == class || self.maker.split('.').any(|part| part == name);
        if is_taken || taken.contains(&name.as_str()) { "subject".to_owned() } else { name }
    }
}

/// For each of so many arguments, the keyword that it needs. Those go last, and one with a default
/// gets only what the parameters before it have no room for.
pub(super) fn keywords_of(member: &Member, count: usize) -> Vec<Option<String>> {
    let required = member.keyword_only.iter().filter(|it| !it.is_optional).count();
    let room = if member.is_variadic { count } else { member.parameters.len() };
    let mut spare = 0..count.saturating_sub(room + required);
    let filled = member.keyword_only.iter().filter(|it| !it.is_optional || spare.next().is_some());
    let keywords = Vec::from_iter(filled.take(count).map(|it| Some(it.name.clone())));
    [vec![None; count - keywords.len()], keywords].concat()
}

fn name_expressions(
    spelling: &Spelling,
    binding: &mut Binding,
    construct: Option<&mut Member>,
) -> Vec<Expression> {
    let (mut names, mut all) = (MethodNames::new(spelling, &[]), Vec::new());
    let mut name = |member: &mut Member, wish: &str, parameters, purpose| {
        if member.role == Role::Expression {
            let function = names.claim(wish);
            let text = std::mem::replace(&mut member.name, function.clone());
            all.push(Expression { function, text, parameters, purpose });
        }
    };
    construct.into_iter().for_each(|it| name(it, "make subject", Vec::new(), Purpose::Object));
    for BoundInput { signature, member, .. } in &mut binding.inputs {
        let parameters =
            signature.parameter_names.iter().cloned().zip(signature.parameters.clone());
        let purpose = if signature.returns.is_some() { Purpose::Value } else { Purpose::Effect };
        name(member, &format!("do {}", signature.name), parameters.collect(), purpose);
    }
    if let Some(wait) = &mut binding.wait {
        name(wait, "do wait", vec![("ms".to_owned(), Shape::plain(Kind::Int))], Purpose::Effect);
    }
    let observers = binding.observers.iter_mut().map(|(own, _, member)| (own.as_str(), member));
    for (own, member) in observers.chain(binding.state.iter_mut().map(|it| ("state", it))) {
        name(member, &format!("read {own}"), Vec::new(), Purpose::Value);
    }
    for (state, member) in &mut binding.checks {
        name(member, &format!("check {state}"), Vec::new(), Purpose::Effect);
    }
    all
}

fn usual_binding(spelling: &Spelling, model: &Model, mapped: &IndexMap<String, String>) -> Binding {
    let interface = Interface::of(model);
    let mut names = MethodNames::new(spelling, spelling.reserved_methods);
    let mut member = |key: &str, usual: &str| {
        let name = mapped.get(key).cloned();
        let name = name.unwrap_or_else(|| names.claim(usual));
        let role = if name == "new" { Role::Constructor } else { Role::Method };
        Member { name, role, ..Member::default() }
    };
    let inputs = interface.inputs.iter().map(|input| BoundInput {
        member: member(&input.name, &input.name),
        signature: input.clone(),
        keywords: vec![None; input.parameters.len()],
    });
    let inputs = inputs.collect();
    let wait = interface.has_time.then(|| member("wait", "advance"));
    let mut reader = |name: &str| {
        let method = member(name, name);
        if spelling.has_properties { Member { role: Role::Field, ..method } } else { method }
    };
    let observers = interface.observers.iter();
    let observers = observers.map(|(name, shape)| (name.clone(), shape.clone(), reader(name)));
    let observers = observers.collect();
    let state = interface.states.as_ref().map(|_| reader("state"));
    let class = spelling.identifier(&model.name, spelling.class_case);
    Binding {
        class,
        inputs,
        wait,
        observers,
        state,
        checks: Vec::new(),
        makers: Vec::new(),
        declared: None,
    }
}

/// `Set` of `util.Set<Integer>`, `&mut std::Set<u8>` or `'Set'`.
pub fn simple_name(type_name: &str) -> &str {
    let head = type_name.split('<').next().unwrap_or(type_name);
    head.trim_matches(['\'', '"', ' ', '*'])
        .rsplit(['.', ':', ' ', '&', '$'])
        .next()
        .unwrap_or(head)
}

fn kind_of(value: &Value) -> Kind {
    match value {
        Value::Bool(_) => Kind::Bool,
        Value::Int(_) => Kind::Int,
        Value::Real(_) => Kind::Real,
        Value::Text(_) => Kind::Text,
        Value::List(_) => Kind::Collection,
        Value::Object(_) => Kind::Record,
        Value::Null | Value::Foreign(_) => Kind::Other,
    }
}
