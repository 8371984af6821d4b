//! Turns event descriptors, which match by prefix, into lists of the events that there are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_model::draft::{Draft, Event, Name, Signature, StateKind, Trigger};
use sneakpath_model::{Diagnostic, Span, grouped};

use super::find_all;
use crate::syntax::text::excerpt;
use crate::syntax::xml;
use crate::syntax::xml::Xml;

/// Pairs of a transition and an event that it takes.
const MAX_MATCHES: usize = 4_000_000;

const DONE: &str = "done.state";

/// What only an interpreter raises, when something goes wrong that cannot in a model.
const FAILURES: [&str; 2] = ["error.execution", "error.platform"];

pub(super) struct Events {
    /// Without their wildcards, so that `*` is the empty text.
    descriptors: IndexMap<String, Span>,
    sorted: BTreeSet<String>,
    raised: IndexMap<String, Span>,
}

impl Events {
    pub fn new(xml: &Xml) -> Self {
        let mut descriptors = IndexMap::new();
        for transition in find_all(xml, &["transition"]) {
            for word in xml.attribute(transition, "event").iter().flat_map(xml::words) {
                descriptors.entry(stem(&word.text).to_owned()).or_insert(word.span);
            }
        }
        Self { sorted: descriptors.keys().cloned().collect(), descriptors, raised: IndexMap::new() }
    }

    pub fn add_raised(&mut self, event: &Name) {
        self.raised.entry(event.text.clone()).or_insert(event.span);
    }

    /// Whether some transition takes the event.
    pub fn is_heard(&self, event: &str) -> bool {
        let ends = event.match_indices('.').map(|(at, _)| at).chain([0, event.len()]);
        ends.into_iter().any(|end| self.sorted.contains(&event[..end]))
    }

    /// Whether some transition takes some event whose name starts so.
    pub fn may_hear(&self, start: &str) -> bool {
        let mut later = self.sorted.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        self.is_heard(start) || later.next().is_some_and(|next| next.starts_with(start))
    }

    /// Declares the inputs and events, and gives each transition all those that it takes.
    pub fn resolve(self, draft: &mut Draft) -> Result<(), Diagnostic> {
        let mut known = done_events(draft);
        self.declare(draft, &known);
        let inputs = draft.inputs.iter().map(|input| &input.name);
        for name in inputs.chain(&draft.events) {
            known.entry(name.text.clone()).or_default().push(Event::Named(name.clone()));
        }
        let mut matches = 0;
        for transition in &mut draft.transitions {
            let Trigger::On(events) = &mut transition.trigger else { continue };
            let mut seen = FxHashSet::default();
            for descriptor in std::mem::take(events) {
                let (Event::Named(descriptor) | Event::Done(descriptor)) = descriptor;
                for (name, found) in matching(&known, stem(&descriptor.text)) {
                    matches += 1;
                    if seen.insert(name) {
                        events.extend(found.iter().map(|event| placed(event, descriptor.span)));
                    }
                }
                if matches > MAX_MATCHES {
                    let limit = grouped(MAX_MATCHES);
                    let message = format!("the transitions match more than {limit} events in all");
                    return Err(Diagnostic::error(descriptor.span, message));
                }
            }
        }
        Ok(())
    }

    fn declare(&self, draft: &mut Draft, done: &Known) {
        draft.events.extend(self.raised.iter().map(|(name, span)| Name::new(name, *span)));
        for (text, span) in &self.descriptors {
            let name = Name::new(text, *span);
            let is_done = is_within(text, DONE);
            if text.is_empty()
                || self.raised.contains_key(text)
                || is_done && matching(done, text).next().is_some()
            {
                continue;
            }
            if is_done || FAILURES.iter().any(|failure| is_within(text, failure)) {
                let message = format!("nothing in the model raises `{}`", excerpt(text));
                draft.warnings.push(Diagnostic::warning(*span, message));
                draft.events.push(name);
            } else {
                draft.inputs.push(Signature::plain(name));
            }
        }
        // One name stands for all that the chart does not mention. Only `*` makes it worth a test.
        let mut other = "other".to_owned();
        while self.descriptors.contains_key(&other) || self.raised.contains_key(&other) {
            other.push('_');
        }
        let wildcard = self.descriptors.get("");
        let other = Name::new(other, wildcard.copied().unwrap_or_default());
        match wildcard {
            Some(_) => draft.inputs.push(Signature::plain(other.clone())),
            None => draft.events.push(other.clone()),
        }
        draft.catch_all = Some(other);
    }
}

/// By name. A chart may itself raise an event with the name of a done event.
type Known = BTreeMap<String, Vec<Event>>;

fn done_events(draft: &Draft) -> Known {
    let parallel = draft.states.iter().filter(|state| state.kind == StateKind::Parallel);
    let parallel: FxHashSet<_> = parallel.map(|state| &state.name.text).collect();
    let mut completing = FxHashSet::default();
    let mut known = Known::new();
    // Children come after their parents.
    for state in draft.states.iter().rev() {
        let completes = completing.contains(&state.name.text);
        if completes {
            let name = format!("{DONE}.{}", state.name.text);
            known.insert(name, vec![Event::Done(state.name.clone())]);
        }
        if let Some(parent) = &state.parent {
            let in_parallel = || parallel.contains(&parent.text);
            if state.kind == StateKind::Final || completes && in_parallel() {
                completing.insert(&parent.text);
            }
        }
    }
    known
}

fn stem(descriptor: &str) -> &str {
    if descriptor == "*" {
        return "";
    }
    descriptor.strip_suffix(".*").unwrap_or(descriptor).trim_end_matches('.')
}

fn is_within(event: &str, stem: &str) -> bool {
    event.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn matching<'a>(
    known: &'a Known,
    stem: &str,
) -> impl Iterator<Item = (&'a String, &'a Vec<Event>)> {
    let prefix = if stem.is_empty() { String::new() } else { format!("{stem}.") };
    let below =
        known.range(prefix.clone()..).take_while(move |(name, _)| name.starts_with(&prefix));
    known.get_key_value(stem).into_iter().chain(below)
}

fn placed(event: &Event, span: Span) -> Event {
    match event {
        Event::Named(name) => Event::Named(Name::new(&name.text, span)),
        Event::Done(state) => Event::Done(Name::new(&state.text, span)),
    }
}

/// The name that a chart sees as `_event.name`.
pub(super) fn name_of(event: &Event) -> String {
    match event {
        Event::Named(name) => name.text.clone(),
        Event::Done(state) => format!("{DONE}.{}", state.text),
    }
}
