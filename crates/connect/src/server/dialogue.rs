//! What the tables of all protocols have in common:
//! a request for each input, and patterns for replies.

use std::fmt::Debug;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde_spanned::Spanned;
use sneakpath_model::{Model, Value};

use super::Extent;
use super::error::ClientError;
use super::kept::{Kept, NAMELESS};
use super::projection::needed_names;
use super::rule::{Rule, Rules};
use super::step::{CLIENT, Step};
use super::template::{Template, Values, unknown};
use super::written::{ConfigError, OrText, Seconds};

/// The key in `inputs` for the request that lets time pass.
pub(super) const WAIT: &str = "wait";

pub(super) type Inputs<R> = IndexMap<Spanned<String>, OrText<R>>;

pub(super) trait Request: Debug + Default {
    fn templates(&self) -> Vec<&Template>;

    fn replies(&self) -> &Rules;

    /// Who sends it, if not the client that the table chooses.
    fn client(&self) -> Option<&Template>;

    fn timeout(&self) -> Option<Seconds>;

    fn starts_connection(&self) -> bool {
        false
    }

    fn ends_connection(&self) -> bool {
        false
    }

    /// Whether a pattern's templates can name this part of a reply.
    fn has_part(rule: &Rule, name: &str) -> bool;

    /// Why the pattern makes no sense in this protocol.
    fn objection(rule: &Rule) -> Option<&'static str>;
}

pub(super) struct Dialogue<'a, R> {
    pub inputs: &'a Inputs<R>,
    /// Sent before each test.
    pub reset: Option<&'a R>,
    /// Sent after each step.
    pub observe: &'a [OrText<R>],
    /// Tried after a request's own.
    pub replies: &'a Rules,
    /// Part of every request.
    pub shared: Vec<&'a Template>,
    pub kept: &'a Values,
    /// Chooses the client of each input that has the arguments for it.
    pub client: Option<&'a Template>,
    /// The values that each client starts with.
    pub clients: &'a IndexMap<String, Values>,
    /// Sent by each client before its first request.
    pub setup: &'a [OrText<R>],
    pub sync: Option<&'a R>,
    pub pushes: &'a [Spanned<Rule>],
}

impl<'a, R: Request> Dialogue<'a, R> {
    pub fn request_for(&self, input: &str) -> Option<&'a R> {
        self.inputs.get(input).map(|request| &request.0)
    }

    pub fn requests(&self) -> impl Iterator<Item = &'a R> + use<'a, R> {
        self.inputs.values().map(|it| &it.0).chain(self.requests_without_input())
    }

    fn requests_without_input(&self) -> impl Iterator<Item = &'a R> + use<'a, R> {
        self.observe.iter().chain(self.setup).map(|it| &it.0).chain(self.reset).chain(self.sync)
    }

    /// All patterns, at any depth.
    pub fn rules(&self) -> impl Iterator<Item = &'a Spanned<Rule>> + use<'a, R> {
        let own = self.requests().flat_map(R::replies);
        own.chain(self.replies).chain(self.pushes).flat_map(Rule::family)
    }

    /// Every name that is ever kept, with its value at the start of a test.
    pub fn kept_at_first(&self) -> Kept {
        let names = self.rules().flat_map(|rule| rule.get_ref().kept_names()).cloned();
        let shared = names.map(|name| (name, Value::Text(String::new()))).chain(self.kept.clone());
        Kept { shared: shared.collect(), by_client: self.clients.clone() }
    }

    /// Whether later requests may need something from the reply to this one.
    pub fn keeps_from(&self, request: &R) -> bool {
        let mut rules = request.replies().iter().chain(self.replies).flat_map(Rule::family);
        rules.any(|rule| rule.get_ref().kept_names().next().is_some())
    }

    pub fn client_for(&self, request: &R, step: &Step<'_>) -> Result<String, ClientError> {
        if let Some(own) = request.client() {
            return own.text(&|name| step.find(name)).map_err(ClientError::unfilled);
        }
        let chosen = self.client.and_then(|it| it.text(&|name| step.args.get(name).cloned()).ok());
        Ok(chosen.unwrap_or_else(|| NAMELESS.to_owned()))
    }

    /// The nameless client is spared a setup that needs a client's name or values.
    pub fn setup_of(&self, client: &str) -> &'a [OrText<R>] {
        let is_personal =
            |name: &str| name == CLIENT || self.clients.values().any(|it| it.contains_key(name));
        let templates = self.setup.iter().flat_map(|request| request.0.templates());
        let is_spared = client == NAMELESS && templates.flat_map(Template::names).any(is_personal);
        if is_spared { &[] } else { self.setup }
    }

    /// Each input that has a request, with the arguments that its templates name.
    pub fn signatures(&self) -> Vec<(String, Vec<String>)> {
        let kept = self.kept_at_first();
        let is_argument = |name: &&str| *name != CLIENT && kept.all().all(|(own, _)| own != name);
        let signature = |(input, OrText(request)): (&Spanned<String>, &OrText<R>)| {
            let templates = request.client().into_iter().chain(request.templates());
            let names = templates.flat_map(Template::names).flat_map(needed_names);
            let names = IndexSet::<_>::from_iter(names.filter(is_argument).map(str::to_owned));
            (input.get_ref().clone(), Vec::from_iter(names))
        };
        self.inputs.iter().map(signature).collect()
    }

    /// Finds names that the model lacks, and placeholders that nothing fills.
    pub fn check(&self, model: &Model, extent: Extent) -> Result<(), ConfigError> {
        let is_part = extent == Extent::Part;
        let is_observer = &|name: &str| is_part || model.observers.iter().any(|it| it.name == name);
        let kept = self.kept_at_first();
        let is_kept = |name: &str| name == CLIENT || kept.all().any(|(own, _)| own == name);
        for (input, OrText(request)) in self.inputs {
            let parameters: Vec<&str> = match model.input_named(input.get_ref()) {
                Ok(id) => model[id].parameters.iter().map(|each| each.name.as_str()).collect(),
                Err(_) if input.get_ref() == WAIT && model.wait.is_some() => vec!["ms"],
                Err(_) if is_part => continue,
                Err(why) => return ConfigError::at(input.span(), why.to_string()),
            };
            check_request(request, is_observer, &|name| {
                is_kept(name) || parameters.contains(&name)
            })?;
        }
        for request in self.requests_without_input() {
            check_request(request, is_observer, &is_kept)?;
        }
        if let Some(client) = self.client.filter(|_| !is_part) {
            check_chooser(client, model)?;
        }
        check_names(self.shared.iter().copied(), &is_kept)?;
        check_rules::<R>(self.pushes, is_observer, &is_kept)?;
        check_rules::<R>(self.replies, is_observer, &is_kept)
    }
}

/// Else all inputs would go to one client, unnoticed.
fn check_chooser(client: &Template, model: &Model) -> Result<(), ConfigError> {
    if client.names().next().is_none() {
        let why = "`client` names an argument in braces, such as \"{user}\"";
        return ConfigError::at(client.span.clone(), why);
    }
    let parameters = || model.inputs.iter().flat_map(|input| &input.parameters);
    check_names([client], &|name| parameters().any(|it| it.name == name))
}

type Known<'a> = &'a dyn Fn(&str) -> bool;

fn check_request<R: Request>(
    request: &R,
    is_observer: Known<'_>,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    check_names(request.templates().into_iter().chain(request.client()), known)?;
    check_rules::<R>(request.replies(), is_observer, known)
}

fn check_rules<R: Request>(
    rules: &[Spanned<Rule>],
    is_observer: Known<'_>,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    for written in rules {
        let (span, rule): (Range<usize>, &Rule) = (written.span(), written.get_ref());
        if let Some(objection) = R::objection(rule) {
            return ConfigError::at(span, objection);
        }
        if rule.json.keys().any(|key| !key.is_empty() && !key.starts_with('/')) {
            return ConfigError::at(span, "the keys of `json` are pointers, which start with `/`");
        }
        if let Some(name) = rule.observed.keys().find(|name| !is_observer(name.get_ref())) {
            return ConfigError::at(
                name.span(),
                format!("there is no observer `{}`", name.get_ref()),
            );
        }
        let is_part = |name: &str| rule.captures_name(name) || R::has_part(rule, name);
        check_names(rule.templates(), &|it| known(it) || is_part(it))?;
        check_rules::<R>(&rule.each, is_observer, known)?;
    }
    Ok(())
}

fn check_names<'a>(
    templates: impl IntoIterator<Item = &'a Template>,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    for template in templates {
        if let Some(name) = template.names().flat_map(needed_names).find(|name| !known(name)) {
            return ConfigError::at(template.span.clone(), unknown(name));
        }
    }
    Ok(())
}

/// Refuses a text that would end its line early, and so smuggle in a second one.
pub(super) fn one_line(text: String, place: &'static str) -> Result<String, ClientError> {
    if text.contains(['\r', '\n', '\0']) {
        return Err(ClientError::LineEnd { text, place });
    }
    Ok(text)
}
