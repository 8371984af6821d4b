//! Warnings about guesses. A guess that is made on every line is told once.

use indexmap::IndexMap;
use sneakpath_model::{Diagnostic, Span};

use crate::syntax::text::excerpt;

/// The first warning of each kind, and the places of the others.
#[derive(Default)]
pub(crate) struct Assumptions(IndexMap<&'static str, (Diagnostic, Vec<Span>)>);

impl Assumptions {
    /// Any `{}` in the message stands for the subject.
    pub fn add(&mut self, span: Span, message: &'static str, subject: &str) {
        if let Some((_, places)) = self.0.get_mut(message) {
            places.push(span);
        } else {
            let text = message.replace("{}", &excerpt(subject));
            self.0.insert(message, (Diagnostic::warning(span, text), Vec::new()));
        }
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        const MAX_SHOWN: usize = 3;
        let summarise = |(mut warning, mut places): (Diagnostic, Vec<Span>)| {
            places.retain(|place| *place != warning.span);
            places.sort_unstable();
            places.dedup();
            for &place in places.iter().take(MAX_SHOWN) {
                warning = warning.related(place, "likewise");
            }
            match places.len().saturating_sub(MAX_SHOWN) {
                0 => warning,
                more => warning.note(format!("the same goes for {more} more")),
            }
        };
        let mut warnings: Vec<_> = self.0.into_values().map(summarise).collect();
        warnings.sort_by_key(|warning| warning.span);
        warnings
    }
}
