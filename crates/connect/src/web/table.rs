//! The `[web]` table: what a model's inputs, states and observers are on a page.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_spanned::Spanned;
use sneakpath_model::{Model, Value};

use super::tokens::{SyntaxError, quoted};
use super::{Action, Pattern};
use crate::server::ConfigError;
use crate::server::template::{Template, Values, unknown};
use crate::server::written::{OrText, Seconds};

const TIMER_SCRIPT: &str = include_str!("embedded/timers.js");
const USUAL_SETTLE: Duration = Duration::from_secs(2);
const USUAL_TIMERS: Duration = Duration::from_secs(1);

/// Why the table gives no action for an input, or no lines for a state or an output.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("the input `{input}` is no action, and [web.inputs] gives it none: {why}")]
    Unmapped { input: String, why: SyntaxError },
    /// A placeholder of this name has no value.
    #[error("{}", unknown(.0))]
    Unfilled(String),
    #[error("an empty list would check nothing")]
    NoConditions,
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
}

/// The `[web]` table of `sneakpath.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub(super) browser: Option<String>,
    /// The folder that is served with an HTML file.
    pub root: Option<PathBuf>,
    settle: Option<Seconds>,
    /// A timeout of less than this runs by itself, and is waited for.
    timers: Option<Seconds>,
    /// What `rip` never presses.
    pub avoid: Vec<String>,
    inputs: IndexMap<Spanned<String>, Template>,
    pub(super) states: IndexMap<Spanned<String>, Conditions>,
    pub(super) observers: IndexMap<Spanned<String>, Reading>,
    pub(super) outputs: IndexMap<Spanned<String>, Conditions>,
}

/// Lines that must be on the page, or after `no` must not.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "OrText<Vec<Template>>")]
pub(super) struct Conditions(Vec<(bool, Pattern)>);

/// How an observer is read off the page.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Reading {
    pub pattern: Pattern,
    /// Which of its stars was written `{}`.
    pub star: Option<usize>,
}

impl Options {
    pub(super) fn settle(&self) -> Duration {
        self.settle.map_or(USUAL_SETTLE.max(2 * self.timers()), |seconds| seconds.0)
    }

    fn timers(&self) -> Duration {
        self.timers.map_or(USUAL_TIMERS, |seconds| seconds.0)
    }

    /// A model with time says itself when a timeout is due.
    pub fn for_model(mut self, has_time: bool) -> Self {
        self.timers = self.timers.or(has_time.then_some(Seconds(Duration::ZERO)));
        self
    }

    /// Holds the page's long timers until `sneakpathWait` is called.
    pub fn timer_script(&self) -> String {
        format!("{TIMER_SCRIPT}sneakpathHoldTimers({});\n", self.timers().as_millis())
    }

    /// Whether `[web.inputs]` gives the input an action.
    pub fn maps(&self, input: &str) -> bool {
        self.inputs.contains_key(input)
    }

    /// What the table says, or else the input's own name. Arguments stay text.
    pub fn action(&self, input: &str, args: &Values) -> Result<Action, TableError> {
        let Some(template) = self.inputs.get(input) else {
            return input
                .parse()
                .map_err(|why| TableError::Unmapped { input: input.to_owned(), why });
        };
        let escape = |text: String| {
            let text = quoted(&text);
            // Outside quotes, as in `#{place}`, these would start another word.
            text[1..text.len() - 1]
                .replace("\\\"", "\\u0022")
                .replace(';', "\\u003b")
                .replace(' ', "\\u0020")
        };
        Ok(template.fill(&|name| args.get(name).cloned(), escape).map_err(unfilled)?.parse()?)
    }

    /// The state's lines, each perhaps after `no`.
    pub fn conditions_of(&self, state: &str) -> Option<Vec<String>> {
        self.states.get(state).map(Conditions::written)
    }

    /// Each output's name, and its lines as [`Self::conditions_of`] writes them.
    pub fn output_conditions(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.outputs.iter().map(|(name, own)| (name.get_ref().as_str(), own.written()))
    }

    /// The observer's line, and which of its stars is the value.
    pub fn reading_of(&self, observer: &str) -> Option<(&Pattern, Option<usize>)> {
        self.observers.get(observer).map(|reading| (&reading.pattern, reading.star))
    }

    /// Finds names that the model lacks, and actions that cannot be read.
    pub(crate) fn check(&self, model: &Model) -> Result<(), ConfigError> {
        for (input, template) in &self.inputs {
            let parameters: Vec<_> = match model.input_named(input.get_ref()) {
                Ok(id) => model[id].parameters.iter().map(|each| each.name.clone()).collect(),
                Err(why) => return ConfigError::at(input.span(), why.to_string()),
            };
            // A digit can stand in a text, after `#`, and for a key.
            let args = parameters.into_iter().map(|name| (name, Value::Int(1))).collect();
            if let Err(why) = self.action(input.get_ref(), &args) {
                return ConfigError::at(template.span.clone(), why.to_string());
            }
        }
        let states = Vec::from_iter(model.states.iter().map(|state| state.shown_name()));
        let observers = Vec::from_iter(model.observers.iter().map(|each| each.name.as_str()));
        let outputs = Vec::from_iter(model.outputs.iter().map(|each| each.name.as_str()));
        check_names("output", self.outputs.keys(), &outputs)?;
        check_names("state", self.states.keys(), &states)?;
        if let Some(state) = self.states.keys().next().filter(|_| !model.observes_state()) {
            let why = "this would never be checked: add `observe state` to the model";
            return ConfigError::at(state.span(), why.to_owned());
        }
        check_names("observer", self.observers.keys(), &observers)
    }
}

fn unfilled(name: &str) -> TableError {
    TableError::Unfilled(name.to_owned())
}

fn check_names<'a>(
    kind: &str,
    mut names: impl Iterator<Item = &'a Spanned<String>>,
    known: &[&str],
) -> Result<(), ConfigError> {
    match names.find(|name| !known.contains(&name.get_ref().as_str())) {
        Some(name) => {
            ConfigError::at(name.span(), format!("there is no {kind} `{}`", name.get_ref()))
        }
        None => Ok(()),
    }
}

impl Conditions {
    fn written(&self) -> Vec<String> {
        let prefix = |is_wanted: bool| if is_wanted { "" } else { "no " };
        self.0.iter().map(|(is_wanted, line)| format!("{}{line}", prefix(*is_wanted))).collect()
    }

    pub fn hold_in(&self, lines: &[String]) -> bool {
        self.broken_by(lines) == Default::default()
    }

    /// The patterns that are missing, and the lines that should not be there.
    pub fn broken_by(&self, lines: &[String]) -> (Vec<String>, Vec<String>) {
        let (mut missing, mut unexpected) = (Vec::new(), Vec::new());
        for (is_wanted, pattern) in &self.0 {
            let mut found = lines.iter().filter(|line| pattern.find_in(line).is_some());
            if !is_wanted {
                unexpected.extend(found.cloned());
            } else if found.next().is_none() {
                missing.push(pattern.to_string());
            }
        }
        (missing, unexpected)
    }
}

impl TryFrom<OrText<Vec<Template>>> for Conditions {
    type Error = TableError;

    fn try_from(OrText(lines): OrText<Vec<Template>>) -> Result<Self, TableError> {
        if lines.is_empty() {
            return Err(TableError::NoConditions);
        }
        let read = |line: &Template| {
            let line = line.text(&|_| None).map_err(unfilled)?;
            let denied = line.trim_start().strip_prefix("no ");
            Ok((denied.is_none(), denied.unwrap_or(&line).parse()?))
        };
        lines.iter().map(read).collect::<Result<_, TableError>>().map(Self)
    }
}

impl TryFrom<String> for Reading {
    type Error = SyntaxError;

    fn try_from(text: String) -> Result<Self, SyntaxError> {
        let Some((before, after)) = text.split_once("{}") else {
            return Ok(Self { pattern: text.parse()?, star: None });
        };
        let start = format!("{before}\"").parse::<Pattern>().ok().filter(|_| !after.contains("{}"));
        let advice = "write `{}` once, inside quotes, as in `text \"{} left\"`";
        let start = start.ok_or(SyntaxError::Malformed(advice))?;
        Ok(Self { pattern: format!("{before}*{after}").parse()?, star: Some(start.star_count()) })
    }
}
