//! Whether a reply is what the model expects.

use sneakpath_model::{Model, Signature, Type, Value};

use super::simulation::Simulation;
use crate::implementation::Reply;

/// What an implementation did in place of the expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    Outputs(Vec<String>),
    State(Vec<String>),
    Error(String),
    Crash(String),
    Hang(String),
}

/// Judges the reply to the step that `expected` has just taken.
pub(super) fn judge(expected: &Simulation<'_>, reply: Reply) -> Option<Symptom> {
    let model = expected.model();
    if let Some(error) = reply.error {
        Some(Symptom::Error(error))
    } else if model.observes_state() {
        reply.state.filter(|state| !states_agree(&expected.state(), state)).map(Symptom::State)
    } else if outputs_agree(model, &expected.outputs(), &reply.outputs) {
        None
    } else {
        Some(Symptom::Outputs(reply.outputs))
    }
}

/// Whether the outputs are the model's, in order. A blank text is no output.
pub fn outputs_agree(model: &Model, expected: &[String], got: &[String]) -> bool {
    let (mut expected, mut got) = (non_blank(expected), non_blank(got));
    loop {
        match (expected.next(), got.next()) {
            (None, None) => return true,
            (Some(expected), Some(got)) if same_output(model, expected, got) => {}
            _ => return false,
        }
    }
}

/// Whether the same states are active, in any order.
pub fn states_agree(expected: &[String], got: &[String]) -> bool {
    let [mut expected, mut got] = [expected, got].map(|names| non_blank(names).collect::<Vec<_>>());
    expected.sort_unstable();
    got.sort_unstable();
    expected == got
}

fn non_blank(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty())
}

/// Only a declared parameter has a type that says which spellings mean the same. The brackets in a
/// Mealy machine's symbol are just text.
fn same_output(model: &Model, expected: &str, got: &str) -> bool {
    let mut with_parameters = model.outputs.iter().filter(|output| !output.parameters.is_empty());
    expected == got
        || with_parameters.any(|output| {
            arguments(output, expected).is_some_and(|args| arguments(output, got) == Some(args))
        })
}

fn arguments(output: &Signature, text: &str) -> Option<Vec<i64>> {
    let list =
        text.strip_prefix(&output.name)?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let texts: Vec<_> = list.split(',').map(str::trim).collect();
    if texts.len() != output.parameters.len() {
        return None;
    }
    let slots = output.parameters.iter().zip(texts).map(|(parameter, text)| {
        match (&parameter.ty, text) {
            // C has no other way to print a boolean.
            (Type::Bool, "0" | "1") => text.parse().ok(),
            (ty, _) => ty.encode(&Value::Text(text.to_owned())),
        }
    });
    slots.collect()
}
