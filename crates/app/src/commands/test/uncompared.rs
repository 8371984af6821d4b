//! What the oracle asked for and never got to compare, so that a pass is not taken for more than it is.

use crate::messages::listed;
use serde::Serialize;
use sneakpath_engine::{Oracle, Unevaluated, Unseen};
use sneakpath_model::Model;

#[derive(Serialize)]
pub struct Uncompared {
    /// `observer`, `state`, `contract`, `oracle` or `test`.
    pub kind: &'static str,
    pub names: Vec<String>,
    pub message: String,
}

impl Uncompared {
    pub(super) fn all(model: &Model, unseen: &Unseen) -> Vec<Self> {
        let Unseen {
            observers,
            patchy_observers,
            state,
            states,
            contracts,
            idle_level,
            ends_of_tests,
        } = unseen;
        let mut all = Vec::new();
        let mut add = |kind, names: &[String], message| {
            all.push(Self { kind, names: names.to_vec(), message });
        };
        if !observers.is_empty() {
            let message = format!(
                "these observers were never reported, so not compared: {}. \
                 Where names differ, map them under [methods] in sneakpath.toml",
                listed(observers)
            );
            add("observer", observers, message);
        }
        if !patchy_observers.is_empty() {
            let message = format!(
                "these observers were null or left out after some steps, and not compared there: {}",
                listed(patchy_observers)
            );
            add("observer", patchy_observers, message);
        }
        if *state {
            let message = "the state was never reported, so not compared: give a class a `state` \
                attribute or a check method named after each state, or add `state` to an adapter's \
                replies";
            add("state", &[], message.to_owned());
        }
        if !states.is_empty() {
            let names = listed(states);
            add(
                "state",
                states,
                format!("these states were neither reported nor checked: {names}"),
            );
        }
        for Unevaluated { contract, span, reason } in contracts {
            let message = format!("{}: {contract} was not evaluated: {reason}", model.place(*span));
            add("contract", std::slice::from_ref(contract), message);
        }
        if let Some(level) = idle_level {
            let lack = match level {
                Oracle::Full => "no observer was compared",
                _ => "no class invariant or postcondition was evaluated",
            };
            let message = format!("the oracle `{level}` added nothing to the level below: {lack}");
            add("oracle", &[level.to_string()], message);
        }
        if *ends_of_tests {
            let message = "some tests were judged only in part: a set or a map left open which new \
                handle is which, and the next step may then be impossible";
            add("test", &[], message.to_owned());
        }
        all
    }
}
