//! A message: a packet, and those after it that its pattern takes as well.

use serde_spanned::Spanned;
use sneakpath_model::Value;

use super::link::Packet;
use crate::server::layout::shown;
use crate::server::projection::{names_json, parse_json};
use crate::server::rule::Rule;
use crate::server::step::Step;
use crate::server::template::Values;
use crate::server::transcript::Form;

pub(super) struct Message<'r> {
    /// The first pattern that matches its first packet.
    pub rule: Option<&'r Rule>,
    /// The messages within it.
    pub body: Vec<Message<'r>>,
    first: Packet,
    parts: Values,
}

impl<'r> Message<'r> {
    pub fn of(first: Packet, rules: impl IntoIterator<Item = &'r Spanned<Rule>>) -> Self {
        let line = String::from_utf8_lossy(&first.bytes);
        let mut rules = rules.into_iter().map(Spanned::get_ref);
        let found = rules.find_map(|rule| Some((rule, rule.captures(&line, &first.bytes)?)));
        let (rule, parts) = found.unzip();
        Self { rule, body: Vec::new(), first, parts: parts.unwrap_or_default() }
    }

    pub fn line(&self) -> String {
        String::from_utf8_lossy(&self.first.bytes).into_owned()
    }

    pub fn quoted(&self, form: Form) -> String {
        match form {
            Form::Text => self.line(),
            Form::Binary => shown(&self.first.bytes),
        }
    }

    /// What a name in the templates of its pattern stands for.
    pub fn find(&self, name: &str, step: &Step<'_>) -> Option<Value> {
        self.rule?.find(name, |name: &str| self.part(name, step), step)
    }

    fn part(&self, name: &str, step: &Step<'_>) -> Option<Value> {
        let whole = |number: usize| number.try_into().ok().map(Value::Int);
        let packets = || self.later_packets().into_iter();
        let lines = || packets().map(|it| String::from_utf8_lossy(&it.bytes).into_owned());
        let text = || Vec::from_iter(lines()).join("\n");
        let goes_on = self.rule.is_some_and(Rule::goes_on);
        self.parts.get(name).cloned().or_else(|| match name {
            "line" => Some(Value::Text(self.line())),
            "port" => whole(self.first.port.into()),
            _ if names_json(name) => parse_json(&if goes_on { text() } else { self.line() }),
            _ if !goes_on => None,
            "lines" => Some(Value::List(lines().map(Value::Text).collect())),
            "text" => Some(Value::Text(text())),
            "values" => {
                Some(Value::List(self.body.iter().filter_map(|it| it.value(step)).collect()))
            }
            "count" => whole(self.body.len()),
            "bytes" => whole(packets().map(|it| it.size).sum()),
            _ => None,
        })
    }

    /// Its own pattern applies first, and then those of its body.
    pub fn apply(&self, form: Form, step: &mut Step<'_>) {
        let Some(rule) = self.rule else { return };
        rule.apply(|| self.quoted(form), |name, step| self.part(name, step), step);
        let own_value = step.reply.value.clone().filter(|_| rule.gathers_values());
        for inner in self.body.iter().filter(|_| !rule.each.is_empty()) {
            match inner.rule {
                Some(_) => inner.apply(form, step),
                None => step.reject(&inner.quoted(form), "matches no pattern in `each`"),
            }
        }
        step.reply.value = own_value.or(step.reply.value.take());
    }

    /// As an item of `{values}`: what its pattern gives, or with no pattern its line.
    fn value(&self, step: &Step<'_>) -> Option<Value> {
        match self.rule {
            Some(rule) => rule.value.as_ref()?.item(&|name: &str| self.find(name, step)),
            None => Some(Value::Text(self.line())),
        }
    }

    fn later_packets(&self) -> Vec<&Packet> {
        self.body
            .iter()
            .flat_map(|inner| [vec![&inner.first], inner.later_packets()].concat())
            .collect()
    }
}
