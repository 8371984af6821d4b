//! One line of the catalogue.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::form::Form;

/// A callable, or why there is none.
pub(super) struct Entry {
    pub name: String,
    pub owner: String,
    pub file: PathBuf,
    pub found: Result<Found, String>,
    pub is_helper: bool,
}

pub(super) struct Found {
    pub form: Form,
    /// As the protocol has it.
    pub usage: &'static str,
    pub words: Option<&'static str>,
}

impl Entry {
    pub fn title(&self) -> String {
        if self.owner.is_empty() {
            self.name.clone()
        } else {
            format!("{}.{}", self.owner, self.name)
        }
    }

    /// Whether it makes an object or shows one, which the code under test may need.
    pub fn can_help(&self) -> bool {
        self.found.as_ref().is_ok_and(|it| {
            it.usage == "getter" || !it.has_receiver() && it.form.gives.has_objects()
        })
    }

    pub fn callable(&self) -> Option<Value> {
        let found @ Found { form, usage, words } = self.found.as_ref().ok()?;
        let inputs = form.parameters.iter().skip(found.has_receiver().into());
        let inputs = inputs.map(|it| json!({"name": it.name, "sort": it.ty.sort()}));
        Some(json!({
            "name": if *usage == "constructor" { "new" } else { &self.name },
            "words": words,
            "owner": self.owner,
            "usage": usage,
            "inputs": Vec::from_iter(inputs),
            "returns": form.gives.sort_of_result(),
            "is_helper": self.is_helper,
            "handle": form,
        }))
    }
}

impl Found {
    pub fn has_receiver(&self) -> bool {
        !["constructor", "function"].contains(&self.usage)
    }
}
