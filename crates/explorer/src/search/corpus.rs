//! The scripts that did something new: for each such thing, the shortest.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use indexmap::IndexMap;
use rand::RngExt;
use rustc_hash::{FxBuildHasher, FxHashSet};
use sneakpath_connect::calls::{Datum, Script, Step};
use sneakpath_mutate::Seen;

use crate::Random;

/// Most objects have ever more states, and those must not crowd out the branches.
const MAX_STATES: usize = 1500;
const MAX_RESULTS: usize = 3000;

/// A script, and what it did on the original.
pub struct Entry {
    pub script: Script,
    /// The steps after so many only look at its objects.
    pub body: usize,
    pub seen: Seen,
    /// The same for all scripts that hit the same probes.
    pub path: u64,
}

impl Entry {
    pub fn new(script: Script, body: usize, seen: Seen) -> Self {
        let path = seen
            .trace
            .hits
            .keys()
            .map(hash)
            .fold(0, |all, it| all ^ it.rotate_left(23).wrapping_mul(it | 1));
        Self { script, body, seen, path }
    }

    pub fn hits(&self, probe: usize) -> bool {
        self.seen.trace.hits.contains_key(&probe)
    }
}

type Shortest = IndexMap<u64, Rc<Entry>, FxBuildHasher>;

#[derive(Default)]
pub struct Corpus {
    by_probe: Shortest,
    by_state: Shortest,
    by_result: Shortest,
    probes: FxHashSet<usize>,
    /// All that were ever kept, in order.
    pub entries: Vec<Rc<Entry>>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// 0, 1, 2, 3, then one for each power of two.
fn size_class(size: u64) -> u32 {
    if size < 4 { size as u32 } else { size.ilog2() + 2 }
}

/// The same for values that code seldom tells apart.
fn kind_of(value: &Datum, has_parts: bool) -> u64 {
    match value.bare() {
        Datum::Int(whole) => hash((whole.signum(), size_class(whole.unsigned_abs()).min(9))),
        Datum::Real(real) => hash(real.get().partial_cmp(&0.0)),
        Datum::Text(text)
            if text.len() < 16 && text.chars().all(|it| it.is_alphabetic() || it == '_') =>
        {
            hash(if text.len() > 3 { text } else { "" })
        }
        Datum::Text(text) => hash(text.is_empty()),
        Datum::Bytes(bytes) => hash(size_class(bytes.len() as u64)),
        Datum::Raised(raised) => hash(&raised.class),
        Datum::Object(object) => hash(&object.class),
        Datum::Record(fields) if has_parts => {
            fields.iter().fold(0, |all, (_, it)| hash((all, kind_of(it, true))))
        }
        whole @ (Datum::List(_)
        | Datum::Tuple(_)
        | Datum::Set(_)
        | Datum::Map(_)
        | Datum::Record(_)) => hash(size_class(whole.parts().len() as u64)),
        other => hash(other),
    }
}

/// In order, each with how often it was hit.
fn probes_of(seen: &Seen) -> Vec<(usize, u32)> {
    let hits = seen.trace.hits.iter();
    let mut probes = Vec::from_iter(hits.map(|(&it, hits)| (it, size_class(hits.values.0))));
    probes.sort_unstable();
    probes
}

impl Corpus {
    /// What another version has done, as the `more` of [`Self::offer`].
    pub fn marks_of_other(seen: &Seen) -> Vec<u64> {
        probes_of(seen).into_iter().map(|it| !hash(it)).collect()
    }

    /// Whether it is kept.
    pub fn offer(&mut self, entry: &Rc<Entry>, more: &[u64]) -> bool {
        let probes = probes_of(&entry.seen);
        self.probes.extend(probes.iter().map(|it| it.0));
        let probes = probes.into_iter().map(hash).chain(more.iter().copied()).collect();
        let (mut states, mut results, mut before) = (Vec::new(), Vec::new(), 0);
        for (place, (step, result)) in entry.script.iter().zip(&entry.seen.run.results).enumerate()
        {
            match step {
                Step::Inspect(_) => states.push(kind_of(result, true)),
                Step::Call(call) => {
                    let own = hash((call.callable, kind_of(result, false)));
                    results.extend([own, hash((before, call.callable, result.raised().is_some()))]);
                    before = if place < entry.body { own } else { before };
                }
                Step::Wait(_) => before = 1,
            }
        }
        let mut is_kept = false;
        for (known, marks, most) in [
            (&mut self.by_probe, probes, usize::MAX),
            (&mut self.by_state, states, MAX_STATES),
            (&mut self.by_result, results, MAX_RESULTS),
        ] {
            for mark in marks {
                let old = known.get(&mark).map(|it| it.body);
                // One that is only a little shorter is not worth its runs on every mutant.
                if old.map_or(known.len() < most, |old| 3 * entry.body < 2 * old) {
                    known.insert(mark, entry.clone());
                    is_kept = true;
                }
            }
        }
        self.entries.extend(is_kept.then(|| entry.clone()));
        is_kept
    }

    /// For one that is worth having, though it does nothing new.
    pub fn keep(&mut self, entry: Rc<Entry>) {
        self.by_probe.insert(hash(&entry.script), entry.clone());
        self.entries.push(entry);
    }

    pub fn has_unknown_probe(&self, entry: &Entry) -> bool {
        entry.seen.trace.hits.keys().any(|it| !self.probes.contains(it))
    }

    pub fn probes_hit(&self) -> usize {
        self.probes.len()
    }

    pub fn has_probe(&self, probe: usize) -> bool {
        self.probes.contains(&probe)
    }

    /// The latest findings are the likeliest.
    pub fn choose(&self, random: &mut Random) -> Option<Rc<Entry>> {
        let kinds = [&self.by_probe, &self.by_probe, &self.by_state, &self.by_result];
        let known = Some(kinds[random.random_range(0..kinds.len())]).filter(|it| !it.is_empty());
        let known = known.or(Some(&self.by_result).filter(|it| !it.is_empty()))?;
        let start = if random.random_bool(0.4) { known.len() * 4 / 5 } else { 0 };
        // The shorter of two, since each child pays for all its parent's steps.
        let two = [(); 2].map(|()| &known[random.random_range(start..known.len())]);
        two.into_iter().min_by_key(|it| it.body).cloned()
    }
}
