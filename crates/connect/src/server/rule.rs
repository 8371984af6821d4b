//! Reply patterns: which replies one matches, and what it makes of them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_spanned::Spanned;
use sneakpath_engine::Reply;
use sneakpath_model::Value;
use sneakpath_process::excerpt;

use super::template::{Template, Values};
use super::written::{OrText, Pattern};
use crate::Shape;

pub(super) type Rules = Vec<Spanned<Rule>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    /// On a line, or on a body.
    #[serde(rename = "match")]
    pub pattern: Option<Pattern>,
    pub status: Option<Status>,
    /// The values that JSON pointers must lead to.
    pub json: IndexMap<String, Json>,
    /// The last line of a reply that goes on.
    pub until: Option<Pattern>,
    /// For the lines between the first and the last.
    pub each: Rules,

    pub outputs: OrText<Vec<Template>>,
    pub value: Option<Template>,
    pub state: OrText<Vec<Template>>,
    pub error: Option<Template>,
    pub observed: IndexMap<Spanned<String>, Template>,
    pub keep: IndexMap<String, Template>,
}

/// Three digits, of which `x` is any.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Status(String);

impl TryFrom<Value> for Status {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let text = written.to_string().to_ascii_lowercase();
        let is_valid = text.len() == 3 && text.bytes().all(|it| it == b'x' || it.is_ascii_digit());
        is_valid.then_some(Self(text)).ok_or("expected a status such as 404 or \"2xx\"")
    }
}

impl Status {
    pub fn admits(&self, status: &str) -> bool {
        self.0.bytes().zip(status.bytes()).all(|(own, digit)| own == b'x' || own == digit)
    }
}

/// One step under way: what its templates can name, and what it has shown so far.
pub(super) struct Step<'a> {
    pub args: &'a Values,
    pub kept: &'a mut Values,
    /// The return type, if the input declares one.
    pub returns: Option<&'a Shape>,
    pub observers: &'a [(String, Shape)],
    pub reply: Reply,
}

impl Step<'_> {
    pub fn find(&self, name: &str) -> Option<Value> {
        self.args.get(name).or_else(|| self.kept.get(name)).cloned()
    }

    /// Takes a reply for which there are no patterns.
    pub fn take_plainly(&mut self, text: &str) {
        if let Some(shape) = self.returns {
            self.reply.value = Some(shape.read(Value::Text(text.to_owned())));
        } else {
            self.reply.outputs.extend(text.lines().map(str::to_owned));
        }
    }

    /// An error, unlike an output, is compared in every model, so this cannot pass unseen.
    pub fn reject(&mut self, text: &str, why: &str) {
        let error = format!("UnexpectedReply: `{}` {why}", excerpt(text.as_bytes()));
        self.reply.error.get_or_insert(error);
    }
}

impl Rule {
    /// The groups of `match`, by number and by name, if the text matches.
    pub fn captures(&self, text: &str) -> Option<Values> {
        let Some(Pattern(regex)) = &self.pattern else { return Some(Values::new()) };
        let found = regex.captures(text)?;
        let group = |index| Value::Text(found.get(index).map_or("", |it| it.as_str()).to_owned());
        Some(self.groups().map(|(index, name)| (name, group(index))).collect())
    }

    pub fn groups(&self) -> impl Iterator<Item = (usize, String)> {
        let names = self.pattern.iter().flat_map(|pattern| pattern.0.capture_names().enumerate());
        names.flat_map(|(index, name)| {
            name.map(str::to_owned)
                .into_iter()
                .chain([index.to_string()])
                .map(move |it| (index, it))
        })
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let lists = self.outputs.0.iter().chain(&self.state.0);
        lists
            .chain(&self.value)
            .chain(&self.error)
            .chain(self.observed.values())
            .chain(self.keep.values())
    }

    /// Adds to the step's reply. `part` gives the parts of the server's, which `text` sums up.
    pub fn apply(&self, text: &str, part: impl Fn(&str) -> Option<Value>, step: &mut Step<'_>) {
        if let Err(name) = self.try_to_apply(part, step) {
            step.reject(text, &format!("has no value for {{{name}}}"));
        }
    }

    fn try_to_apply(
        &self,
        part: impl Fn(&str) -> Option<Value>,
        Step { args, kept, returns, observers, reply }: &mut Step<'_>,
    ) -> Result<(), &str> {
        let find = |name: &str| part(name).or_else(|| args.get(name).or(kept.get(name)).cloned());
        for output in &self.outputs.0 {
            reply.outputs.push(output.text(&find)?);
        }
        if !self.state.0.is_empty() {
            let states = self.state.0.iter().map(|state| state.text(&find));
            reply.state = Some(states.collect::<Result<_, _>>()?);
        }
        if let Some(value) = &self.value {
            reply.value = Some(typed(value, &find, *returns)?);
        }
        if let Some(error) = &self.error {
            reply.error.get_or_insert(error.text(&find)?);
        }
        for (name, observer) in &self.observed {
            let shape = observers.iter().find(|(own, _)| own == name.get_ref()).map(|(_, it)| it);
            reply.observed.insert(name.get_ref().clone(), typed(observer, &find, shape)?);
        }
        let mut fresh = Values::new();
        for (name, value) in &self.keep {
            fresh.insert(name.clone(), value.value(&find)?);
        }
        kept.extend(fresh);
        Ok(())
    }
}

/// Whether a placeholder stands for a JSON body, or for a part of one.
pub(super) fn names_json(name: &str) -> bool {
    name == "json" || name.starts_with('/')
}

/// JSON has types of its own, which must be the right ones. All else is text.
fn typed<'t>(
    template: &'t Template,
    find: &impl Fn(&str) -> Option<Value>,
    shape: Option<&Shape>,
) -> Result<Value, &'t str> {
    let value = template.value(find)?;
    Ok(match shape {
        Some(shape) if !template.lone_name().is_some_and(names_json) => shape.read(value),
        _ => value,
    })
}
