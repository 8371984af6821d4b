//! Phrases that several commands share.

use sneakpath_engine::{Reply, Share, Test, count_steps};
use sneakpath_model::{Model, counted, grouped};

use crate::terminal::Out;

/// How much of a long list is shown without `--all`.
const SHOWN: usize = 20;

pub fn listed(names: &[impl ToString]) -> String {
    names.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// `97.7%`, and nothing of no mutants. It rounds down, so that 100% means all.
pub fn percent(Share { killed, of }: Share) -> Option<String> {
    let tenths = (killed * 1000).checked_div(of)?;
    Some(format!("{}.{}%", tenths / 10, tenths % 10))
}

pub fn outputs_or_none(outputs: &[String]) -> String {
    if outputs.is_empty() { "no output".to_owned() } else { outputs.join(", ") }
}

/// `beep; returns true; size = 1, full = false`, with the parts that there are.
pub fn response(Reply { outputs, value, error, observed, .. }: &Reply) -> String {
    let observed: Vec<_> =
        observed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let parts = [
        (!outputs.is_empty()).then(|| listed(outputs)),
        value.as_ref().map(|value| format!("returns {value}")),
        error.as_ref().map(|error| format!("throws {error}")),
        (!observed.is_empty()).then(|| listed(&observed)),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { outputs_or_none(outputs) } else { parts.join("; ") }
}

pub fn test_name(model: &Model, test: &Test) -> String {
    test.name.clone().unwrap_or_else(|| test.id(model))
}

/// `3 tests, 41 steps`
pub fn size(tests: &[Test]) -> String {
    format!("{}, {}", counted(tests.len(), "test"), counted(count_steps(tests), "step"))
}

#[derive(clap::Args, Clone, Copy)]
pub struct Listing {
    /// List everything, not just the first 20 of each kind
    #[arg(long, display_order = 60)]
    all: bool,
}

impl Listing {
    pub const ALL: Self = Self { all: true };

    pub fn limit(self) -> usize {
        if self.all { usize::MAX } else { SHOWN }
    }

    /// Shows the first items, and says how many more there are.
    pub fn show<T>(self, out: &mut Out, items: &[T], mut show: impl FnMut(&mut Out, &T)) {
        items.iter().take(self.limit()).for_each(|item| show(out, item));
        if items.len() > self.limit() {
            out.line(format!(
                "  and {} more; --all lists them",
                grouped(items.len() - self.limit())
            ));
        }
    }
}
