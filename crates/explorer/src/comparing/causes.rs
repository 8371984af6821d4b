//! Groups differences by their likely cause, and keeps the shortest of each.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_connect::calls::Script;

use super::Difference;
use super::verdict::{Parting, Way};

/// Of the scripts that part alike, so many are shrunk.
const SHRUNK_OF_A_KIND: u32 = 2;
/// One mistake in a function of texts may give ever new results.
const KINDS_OF_A_CALLABLE: usize = 3;

/// A callable, and how the versions part there.
type Kind = (usize, Way, [String; 2]);

#[derive(Default)]
pub(super) struct Causes {
    /// By the callable that showed it, too.
    examined: IndexMap<(usize, Kind), u32>,
    shortest: IndexMap<Kind, (Script, Difference)>,
}

impl Causes {
    pub fn count(&self) -> usize {
        self.shortest.len()
    }

    /// Whether shrinking another such script may tell something new.
    pub fn wants(&self, (shown_by, cause): (usize, usize), parting: &Parting) -> bool {
        let most = if parting.way == Way::Loss { 1 } else { SHRUNK_OF_A_KIND };
        let of_pair = self.examined.keys().filter(|it| (it.0, it.1.0) == (shown_by, cause));
        match self.examined.get(&(shown_by, kind(cause, parting))) {
            Some(&count) => count < most,
            None => of_pair.count() < 2 * KINDS_OF_A_CALLABLE,
        }
    }

    pub fn note_examined(&mut self, (shown_by, cause): (usize, usize), parting: &Parting) {
        *self.examined.entry((shown_by, kind(cause, parting))).or_default() += 1;
    }

    pub fn add(&mut self, cause: usize, parting: &Parting, script: Script, difference: Difference) {
        let kind = kind(cause, parting);
        let is_wanted = match self.shortest.get(&kind) {
            Some((old, _)) => script.len() < old.len(),
            None => self.shortest.keys().filter(|it| it.0 == cause).count() < KINDS_OF_A_CALLABLE,
        };
        if is_wanted {
            self.shortest.insert(kind, (script, difference));
        }
    }

    /// A wrong state shows in many calls, so scripts that differ only in their last have one cause.
    pub fn into_differences(self) -> Vec<Difference> {
        let mut all = Vec::from_iter(self.shortest.into_values());
        all.sort_by_key(|(script, _)| script.len());
        let mut scripts = FxHashSet::default();
        all.retain(|(script, _)| scripts.insert(script.clone()));
        let mut run_ups = FxHashSet::default();
        all.retain(|(script, _)| {
            let calls = script[..script.len() - 1].iter().map(|it| it.call().map(|it| it.callable));
            script.len() <= 3 || run_ups.insert(Vec::from_iter(calls))
        });
        all.into_iter().map(|it| it.1).collect()
    }
}

fn kind(cause: usize, parting: &Parting) -> Kind {
    (cause, parting.way, parting.gist.clone())
}
