//! What each pair of suites kills together, and each of them alone.

use std::collections::BTreeMap;

use serde::Serialize;
use sneakpath_engine::{Overlap, Scores};

use super::record::Suite;

#[derive(Serialize)]
pub struct Pair {
    #[serde(flatten)]
    pub all: KilledBy,
    pub suites: [String; 2],
    pub operators: BTreeMap<String, KilledBy>,
}

/// Counts of mutants, by which of two suites kill them.
#[derive(Clone, Copy, Serialize)]
pub struct KilledBy {
    pub both: usize,
    pub only_first: usize,
    pub only_second: usize,
    pub either: usize,
    pub neither: usize,
}

impl From<Overlap> for KilledBy {
    fn from(Overlap { both, only: [only_first, only_second], neither }: Overlap) -> Self {
        Self { both, only_first, only_second, either: both + only_first + only_second, neither }
    }
}

/// `overlap` counts for two suites, by their places, among the mutants of one operator or of all.
pub fn pairs<'a>(
    suites: &[Suite],
    operators: impl Iterator<Item = &'a str> + Clone,
    overlap: impl Fn([usize; 2], Option<&str>) -> Overlap,
) -> Vec<Pair> {
    let count = suites.len();
    let pairs = (0..count).flat_map(|first| (first + 1..count).map(move |it| [first, it]));
    let pair = |pair: [usize; 2]| Pair {
        all: overlap(pair, None).into(),
        suites: pair.map(|suite| suites[suite].name.clone()),
        operators: operators
            .clone()
            .map(|it| (it.into(), overlap(pair, Some(it)).into()))
            .collect(),
    };
    pairs.map(pair).collect()
}

/// The same from a kill matrix, and from which mutants each operator made.
pub fn pairs_in(
    suites: &[Suite],
    scores: &Scores,
    operators: &BTreeMap<&str, Vec<bool>>,
) -> Vec<Pair> {
    pairs(suites, operators.keys().copied(), |pair, operator| {
        let members = operator.map(|name| &operators[name]);
        scores.overlap(pair, |mutant| members.is_none_or(|members| members[mutant]))
    })
}
