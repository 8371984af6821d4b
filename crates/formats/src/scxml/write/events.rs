//! The names of events, and descriptors that match just the events meant.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sneakpath_model::{InputId, Model, SignalKind, TimerId};

use super::token;
use crate::script::write::text_literal;
use crate::write::names::Names;

pub(super) struct Events<'m> {
    model: &'m Model,
    /// Empty for the signals that are no event in SCXML.
    names: Vec<String>,
    by_name: BTreeMap<String, Option<InputId>>,
    /// For each timer, the event that it sends and the id of its `<send>`.
    timers: Vec<(String, String)>,
}

/// `*` and a final dot have a meaning in a descriptor.
fn event_name(name: &str) -> String {
    let name = token(name).replace('*', "_");
    if name.ends_with('.') { name + "_" } else { name }
}

impl<'m> Events<'m> {
    pub fn new(model: &'m Model, states: &[String], ids: &mut Names) -> Self {
        let is_named =
            |&event: &InputId| matches!(model.signal(event), None | Some(SignalKind::Event));
        let mut taken = Names::default();
        let named = model.event_ids().filter(is_named).map(|event| model[event].name.as_str());
        let mut named = taken.respell(named, event_name).into_iter();
        let name = |event| match model.signal(event) {
            None | Some(SignalKind::Event) => named.next().unwrap_or_default(),
            Some(SignalKind::Done(state)) => format!("done.state.{}", states[state.index()]),
            Some(SignalKind::Timeout(timer)) => {
                taken.fresh(&format!("timeout{}", timer.index() + 1))
            }
            Some(SignalKind::Eventless | SignalKind::Wait) => String::new(),
        };
        let names: Vec<_> = model.event_ids().map(name).collect();
        let timer = |id: TimerId| {
            let event = match model[id].periodic {
                true => taken.fresh(&format!("period{}", id.index() + 1)),
                false => names[model[id].event.index()].clone(),
            };
            (event, ids.fresh(&format!("timer{}", id.index() + 1)))
        };
        let timers = model.timer_ids().map(timer).collect();
        // A state announces its completion even where nothing waits for that.
        let completions = model.state_ids().filter(|&state| !model[state].children.is_empty());
        let completions =
            completions.map(|it| (format!("done.state.{}", states[it.index()]), None));
        let by_name = completions.chain(names.iter().cloned().zip(model.event_ids().map(Some)));
        Self { model, by_name: by_name.collect(), names, timers }
    }

    pub fn name(&self, event: InputId) -> &str {
        &self.names[event.index()]
    }

    pub fn sent_by(&self, timer: TimerId) -> &str {
        &self.timers[timer.index()].0
    }

    pub fn send_id(&self, timer: TimerId) -> &str {
        &self.timers[timer.index()].1
    }

    /// A transition's `event`, and a condition if that matches too much, as `a` does `a.b`.
    pub fn descriptors(&self, triggers: &[InputId]) -> (String, Option<String>) {
        let model = self.model;
        let meant: FxHashSet<_> = triggers.iter().copied().collect();
        let is_meant = |event: Option<InputId>| event.is_some_and(|it| meant.contains(&it));
        let others = triggers.iter().filter(|&&event| Some(event) != model.catch_all);
        let takes_all =
            || model.event_ids().all(|it| meant.contains(&it) || self.name(it).is_empty());
        if is_meant(model.catch_all) && takes_all() {
            // Naming the others keeps them known where nothing else does.
            let names: Vec<_> = others.map(|&it| self.name(it)).chain(["*"]).collect();
            return (names.join(" "), None);
        }
        let names: Vec<_> = triggers.iter().map(|&event| self.name(event)).collect();
        let matches_more = |name: &&str| {
            // `/` is the character after `.`.
            let mut longer = self.by_name.range(format!("{name}.")..format!("{name}/"));
            !name.is_empty() && longer.any(|(_, &event)| !is_meant(event))
        };
        let filter = names.iter().any(matches_more).then(|| {
            let tests = names.iter().map(|name| format!("_event.name == {}", text_literal(name)));
            tests.collect::<Vec<_>>().join(" || ")
        });
        (names.join(" "), filter)
    }
}
