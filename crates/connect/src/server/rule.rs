//! Reply patterns: which replies one matches, and what it makes of them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_spanned::Spanned;
use sneakpath_engine::Reply;
use sneakpath_model::Value;

use super::document::Document;
use super::layout::BytePattern;
use super::projection::{Find, root};
use super::step::Step;
use super::template::{Template, Values};
use super::written::{OrText, Pattern};

/// The parts of a reply that give way to an argument or a kept value of the same name.
const COMMON_NAMES: [&str; 4] = ["port", "json", "text", "values"];

pub(super) type Rules = Vec<Spanned<Rule>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    /// On a line, or on a body.
    #[serde(rename = "match")]
    pub pattern: Option<Pattern>,
    pub bytes: Option<BytePattern>,
    pub status: Option<Status>,
    /// The values that JSON pointers must lead to.
    pub json: IndexMap<String, Json>,
    /// The last line of a reply that goes on.
    pub until: Option<Pattern>,
    /// How many more lines the reply has, each with those that its pattern in `each` takes.
    pub count: Option<Template>,
    /// The bytes of the one further line that the reply has.
    pub length: Option<Template>,
    /// For the lines after the first.
    pub each: Rules,

    pub outputs: OrText<Vec<Template>>,
    pub value: Option<Document>,
    pub state: OrText<Vec<Template>>,
    pub error: Option<Template>,
    pub observed: IndexMap<Spanned<String>, Document>,
    keep: IndexMap<String, Template>,
    /// Kept for all clients.
    share: IndexMap<String, Template>,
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

impl Rule {
    /// The groups of `match` and the fields of `bytes`, if the reply fits those and `json`.
    pub fn captures(&self, text: &str, bytes: &[u8]) -> Option<Values> {
        let mut parts = self.bytes.as_ref().map_or(Some(Values::new()), |it| it.captures(bytes))?;
        if let Some(Pattern(regex)) = &self.pattern {
            let found = regex.captures(text)?;
            let group = |index| found.get(index).map_or("", |it| it.as_str()).to_owned();
            parts.extend(self.groups().map(|(index, name)| (name, Value::Text(group(index)))));
        }
        if self.json.is_empty() {
            return Some(parts);
        }
        let document: Json = serde_json::from_str(text).ok()?;
        self.json.iter().all(|(at, value)| document.pointer(at) == Some(value)).then_some(parts)
    }

    fn groups(&self) -> impl Iterator<Item = (usize, String)> {
        let names = self.pattern.iter().flat_map(|pattern| pattern.0.capture_names().enumerate());
        names.flat_map(|(index, name)| {
            name.map(str::to_owned)
                .into_iter()
                .chain([index.to_string()])
                .map(move |it| (index, it))
        })
    }

    /// Whether [`Self::captures`] gives this name.
    pub fn captures_name(&self, name: &str) -> bool {
        self.groups().any(|(_, group)| group == name)
            || self.bytes.iter().flat_map(BytePattern::names).any(|field| field == name)
    }

    /// Whether the reply has more than the line that matches.
    pub fn goes_on(&self) -> bool {
        self.until.is_some() || self.count.is_some() || self.length.is_some()
    }

    /// Whether its value is made of those that `each` gives.
    pub fn gathers_values(&self) -> bool {
        let mut names = self.value.iter().flat_map(Document::templates).flat_map(Template::names);
        names.any(|name| root(name) == "values")
    }

    /// Itself, and the patterns within it.
    pub fn family(written: &Spanned<Self>) -> Vec<&Spanned<Self>> {
        [written].into_iter().chain(written.get_ref().each.iter().flat_map(Self::family)).collect()
    }

    pub fn kept_names(&self) -> impl Iterator<Item = &String> {
        self.keep.keys().chain(self.share.keys())
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let documents = self.value.iter().chain(self.observed.values());
        (self.outputs.0.iter().chain(&self.state.0))
            .chain(documents.flat_map(Document::templates))
            .chain([&self.error, &self.count, &self.length].into_iter().flatten())
            .chain(self.keep.values().chain(self.share.values()))
    }

    /// What a name in its templates stands for. `part` gives the parts of the server's reply.
    pub fn find(&self, name: &str, part: impl Find, step: &Step<'_>) -> Option<Value> {
        let gives_way = COMMON_NAMES.contains(&name)
            && !self.captures_name(name)
            && (step.args.contains_key(name) || self.kept_names().all(|it| it != name));
        match gives_way {
            true => step.find(name).or_else(|| part(name)),
            false => part(name).or_else(|| step.find(name)),
        }
    }

    /// Adds to the step's reply. `text` sums up the server's.
    pub fn apply(
        &self,
        text: impl Fn() -> String,
        part: impl Fn(&str, &Step<'_>) -> Option<Value>,
        step: &mut Step<'_>,
    ) {
        let mut reply = std::mem::take(&mut step.reply);
        let find = |name: &str| self.find(name, |name: &str| part(name, step), step);
        let kept = self.show(&find, step, &mut reply);
        step.reply = reply;
        match kept {
            Ok([own, shared]) => {
                own.into_iter().for_each(|(name, it)| step.kept.keep(&step.client, name, it));
                step.kept.shared.extend(shared);
            }
            Err(name) => step.reject(&text(), &format!("has no value for {{{name}}}")),
        }
    }

    /// Gives the values of `keep` and of `share`.
    fn show(
        &self,
        find: &impl Find,
        step: &Step<'_>,
        reply: &mut Reply,
    ) -> Result<[Values; 2], &str> {
        for output in &self.outputs.0 {
            reply.outputs.push(output.text(find)?);
        }
        if !self.state.0.is_empty() {
            let states = self.state.0.iter().map(|state| state.text(find));
            reply.state = Some(states.collect::<Result<_, _>>()?);
        }
        if let Some(value) = &self.value {
            reply.value = Some(value.fill(find, step.returns)?);
        }
        if let Some(error) = &self.error {
            reply.error.get_or_insert(error.text(find)?);
        }
        for (name, observer) in &self.observed {
            let shape = step.observers.iter().find(|(own, _)| own == name.get_ref());
            let value = observer.fill(find, shape.map(|(_, it)| it))?;
            reply.observed.insert(name.get_ref().clone(), value);
        }
        Ok([filled(&self.keep, find)?, filled(&self.share, find)?])
    }
}

fn filled<'t>(
    templates: &'t IndexMap<String, Template>,
    find: &impl Find,
) -> Result<Values, &'t str> {
    templates.iter().map(|(name, it)| Ok((name.clone(), it.value(find)?))).collect()
}
