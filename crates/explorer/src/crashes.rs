//! The crashes that a search meets. They may be bugs, so they are shown and never asserted.

use indexmap::IndexMap;
use sneakpath_connect::calls::{Blame, Catalogue, Datum, Loss, Script, Step};
use sneakpath_mutate::{CallLab, Seen};

use crate::budget::Budget;
use crate::search::Entry;
use crate::shrink::shrink;
use crate::wording::datum_in_words;
use crate::{Result, Search};

/// More are no more likely to be read.
const MAX_KINDS: usize = 20;
const HUGE: u64 = 100_000;

pub struct Crash {
    /// Its last call crashes, unless the process was lost.
    pub script: Script,
    /// As in `throws IndexError("...")`.
    pub what: String,
}

/// The name of a callable, which classes may inherit, and what it throws. A lost process has neither.
type Kind = Option<(String, String)>;

/// The shortest script of each kind.
#[derive(Default)]
pub(crate) struct Crashes(IndexMap<Kind, Crash>);

fn crash_in(catalogue: &Catalogue, script: &Script, seen: &Seen) -> Option<(Kind, Crash)> {
    // That a huge count takes long is no bug.
    let is_huge = |it: &Datum| matches!(it, Datum::Int(whole) if whole.unsigned_abs() > HUGE);
    let mut arguments = script.iter().filter_map(Step::call).flat_map(|it| &it.arguments);
    if seen.trace.overran || seen.loss == Some(Loss::Hang) && arguments.any(|it| it.any(&is_huge)) {
        return None;
    }
    if let Some(loss) = &seen.loss {
        let what = loss.to_string().lines().next().unwrap_or_default().to_owned();
        return Some((None, Crash { script: script.clone(), what }));
    }
    let (result, steps) = (seen.run.results.last()?, seen.run.results.len());
    let raised = result.raised().filter(|it| it.blame == Blame::Crash)?;
    let kind = (
        catalogue.callables[script[steps - 1].call()?.callable].name.clone(),
        raised.class.clone(),
    );
    Some((Some(kind), Crash { script: script[..steps].to_vec(), what: datum_in_words(result) }))
}

impl Crashes {
    pub fn note(&mut self, search: &Search, Entry { script, seen, .. }: &Entry) {
        let Some((kind, crash)) = crash_in(&search.catalogue, script, seen) else { return };
        let is_better = match self.0.get(&kind) {
            Some(old) => crash.script.len() < old.script.len(),
            None => self.0.len() < MAX_KINDS,
        };
        if is_better && search.trusts(&crash.script) {
            self.0.insert(kind, crash);
        }
    }

    /// Without those that do not come back.
    pub fn shrunk(self, lab: &mut CallLab<'_>, budget: &Budget) -> Result<Vec<Crash>> {
        let (catalogue, mut crashes) = (lab.catalogue().clone(), Vec::new());
        for (kind, Crash { mut script, .. }) in self.0 {
            let mut again = |script: &Script| -> Result<_> {
                let entry = budget.on_original(lab, script.clone())?;
                Ok(crash_in(&catalogue, script, &entry.seen)
                    .filter(|it| it.0 == kind)
                    .map(|it| it.1))
            };
            script =
                shrink(
                    (&catalogue, budget),
                    script,
                    |it| Ok(again(it)?.map(|it| it.script.len())),
                )?;
            crashes.extend(again(&script)?);
        }
        Ok(crashes)
    }
}
