//! Keys and attributes that a format does not have. Most are slips that would lose behaviour.

use rustc_hash::FxHashSet;
use sneakpath_model::{Diagnostic, Span};

use super::MAX_ERRORS;
use crate::syntax::json::{Json, JsonKind};
use crate::syntax::text::excerpt;

/// A warning for each such name, at its first use.
#[derive(Default)]
pub(crate) struct UnknownKeys {
    seen: FxHashSet<String>,
    pub warnings: Vec<Diagnostic>,
}

impl UnknownKeys {
    /// `known` lists the keys that `owner` can have, with spaces between.
    pub fn check(&mut self, key: &str, span: Span, owner: &str, known: &str) {
        let is_known = known.split_whitespace().any(|it| it == key);
        if !is_known && self.warnings.len() < MAX_ERRORS && self.seen.insert(key.to_owned()) {
            let message = format!("`{}` means nothing in {owner}, and is left out", excerpt(key));
            let warning = Diagnostic::warning(span, message);
            self.warnings.push(warning.suggest(key, known.split_whitespace()));
        }
    }

    /// Keys such as `$schema` and `_comment` are marked as remarks.
    pub fn check_object(&mut self, json: &Json, owner: &str, known: &str) {
        let JsonKind::Object(members) = &json.kind else { return };
        for (key, _) in members.iter().filter(|(key, _)| !key.text.starts_with(['$', '_'])) {
            self.check(&key.text, key.span, owner, known);
        }
    }
}
