//! What `[tcp]` and `[http]` have in common: a request for each input, and patterns for replies.

use std::fmt::Debug;
use std::ops::Range;

use indexmap::IndexMap;
use serde_spanned::Spanned;
use sneakpath_model::{Model, Value};

use super::error::ClientError;
use super::rule::{Rule, Rules};
use super::template::{Template, Values, unknown};
use super::written::{ConfigError, OrText};

/// The key in `inputs` for the request that lets time pass.
pub(super) const WAIT: &str = "wait";

pub(super) type Inputs<R> = IndexMap<Spanned<String>, OrText<R>>;

pub(super) trait Request: Debug + Default {
    fn templates(&self) -> Vec<&Template>;

    fn replies(&self) -> &Rules;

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
}

impl<'a, R: Request> Dialogue<'a, R> {
    pub fn request_for(&self, input: &str) -> Option<&'a R> {
        self.inputs.get(input).map(|request| &request.0)
    }

    /// Every name that is ever kept, with its value at the start of a test.
    pub fn kept_at_first(&self) -> Values {
        let requests = self.inputs.values().chain(self.observe).map(|it| &it.0).chain(self.reset);
        let names = requests.flat_map(R::replies).chain(self.replies).flat_map(kept_by).cloned();
        names.map(|name| (name, Value::Text(String::new()))).chain(self.kept.clone()).collect()
    }

    /// Whether later requests may need something from the reply to this one.
    pub fn keeps_from(&self, request: &R) -> bool {
        request.replies().iter().chain(self.replies).flat_map(kept_by).next().is_some()
    }

    /// Finds names that the model lacks, and placeholders that nothing fills.
    pub fn check(&self, model: &Model) -> Result<(), ConfigError> {
        let kept = self.kept_at_first();
        let is_kept = |name: &str| kept.contains_key(name);
        for (input, OrText(request)) in self.inputs {
            let parameters: Vec<&str> = match model.input_named(input.get_ref()) {
                Ok(id) => model[id].parameters.iter().map(|each| each.name.as_str()).collect(),
                Err(_) if input.get_ref() == WAIT && model.wait.is_some() => vec!["ms"],
                Err(why) => return ConfigError::at(input.span(), why.to_string()),
            };
            check_request(request, model, &|name| is_kept(name) || parameters.contains(&name))?;
        }
        for request in self.observe.iter().map(|it| &it.0).chain(self.reset) {
            check_request(request, model, &is_kept)?;
        }
        check_names(self.shared.iter().copied(), &is_kept)?;
        check_rules::<R>(self.replies, model, &is_kept)
    }
}

fn kept_by(rule: &Spanned<Rule>) -> impl Iterator<Item = &String> {
    rule.get_ref().each.iter().chain([rule]).flat_map(|rule| rule.get_ref().keep.keys())
}

type Known<'a> = &'a dyn Fn(&str) -> bool;

fn check_request<R: Request>(
    request: &R,
    model: &Model,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    check_names(request.templates(), known)?;
    check_rules::<R>(request.replies(), model, known)
}

fn check_rules<R: Request>(
    rules: &Rules,
    model: &Model,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    for written in rules {
        let (span, rule): (Range<usize>, &Rule) = (written.span(), written.get_ref());
        if let Some(objection) = R::objection(rule) {
            return ConfigError::at(span, objection);
        }
        let is_observer = |name: &str| model.observers.iter().any(|each| each.name == name);
        if let Some(name) = rule.observed.keys().find(|name| !is_observer(name.get_ref())) {
            return ConfigError::at(
                name.span(),
                format!("there is no observer `{}`", name.get_ref()),
            );
        }
        let is_group = |name: &str| rule.groups().any(|(_, group)| group == name);
        check_names(rule.templates(), &|it| known(it) || is_group(it) || R::has_part(rule, it))?;
        check_rules::<R>(&rule.each, model, known)?;
    }
    Ok(())
}

fn check_names<'a>(
    templates: impl IntoIterator<Item = &'a Template>,
    known: Known<'_>,
) -> Result<(), ConfigError> {
    for template in templates {
        if let Some(name) = template.names().find(|name| !known(name)) {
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
