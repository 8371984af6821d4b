//! How a callable is written. The harness and the tests write the same, so both compile or neither.

use serde::{Deserialize, Serialize};

use super::ty::Ty;

/// Marks the place of an argument in a template. No type has it.
pub(super) const HOLE: char = '$';

/// The handle of a callable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Form {
    /// An expression with one hole for each parameter, in their order.
    pub template: String,
    /// The receiver comes first, if there is one.
    pub parameters: Vec<Parameter>,
    /// Of the result, inside any `Result`.
    pub gives: Ty,
    pub failure: Option<Failure>,
    pub notation: Notation,
    /// Whether the compiler may warn if the result is not used.
    pub must_use: bool,
    /// The path of a trait that must be imported.
    pub needs: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Notation {
    Call,
    /// It needs parentheses before a method.
    Operator,
    /// A field or an item, which must not be moved.
    Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub ty: Ty,
    /// Whether the compiler lends it unasked, as it does a receiver.
    pub is_implicit: bool,
    /// Whether the argument must show its type, since the call does not.
    pub is_inferred: bool,
    /// Whether a reference to an array turns into the slice that it takes.
    pub is_coerced: bool,
    /// Whether it is declared to live for ever.
    pub is_static: bool,
}

/// What an `Err` holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub class: String,
    /// The name and a pattern for each, if it is an enum.
    pub variants: Vec<(String, String)>,
    pub has_debug: bool,
    pub has_display: bool,
}

/// The notes of a catalogue.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// How the paths of the code start.
    pub root: String,
    pub edition: String,
    /// Whether tests that run at once could meet in a static variable.
    pub shares_state: bool,
    /// From the project's root: the manifest, or a file that is in no crate. Empty for a dependency.
    pub home: std::path::PathBuf,
}

impl Form {
    pub fn filled(&self, arguments: impl IntoIterator<Item = String>) -> String {
        let arguments = arguments.into_iter().chain([String::new()]);
        self.template.split(HOLE).zip(arguments).map(|(text, it)| format!("{text}{it}")).collect()
    }
}

impl Parameter {
    /// What goes before the argument, and the type of what follows. A text is a reference already.
    pub fn lending(&self) -> (&'static str, &Ty) {
        match &self.ty {
            Ty::Ref(inner) if **inner != Ty::Str => {
                (if self.is_implicit { "" } else { "&" }, inner)
            }
            Ty::Mut(inner) => (if self.is_implicit { "" } else { "&mut " }, inner),
            other => ("", other),
        }
    }
}

impl Failure {
    /// The code for the text of `error`, if it has one.
    pub fn message(&self, error: &str) -> Option<String> {
        let debugged = || self.has_debug.then(|| format!("format!(\"{{:?}}\", {error})"));
        self.has_display.then(|| format!("{error}.to_string()")).or_else(debugged)
    }
}
