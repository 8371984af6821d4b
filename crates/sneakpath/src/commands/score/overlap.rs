//! What each pair of suites kills together, and each of them alone.

use serde_json::{Value as Json, json};
use sneakpath_app::messages::Listing;
use sneakpath_app::runs::record::{Mutant, Record};
use sneakpath_app::terminal::Out;
use sneakpath_engine::{Operator, Overlap, Scores, Scoring, Share};

use super::code_report::{operators, operators_of};
use super::report::share;

/// Without `--all`, more pairs than these are shown only in sum.
const DETAILED_PAIRS: usize = 1;

pub struct Pair<'a> {
    names: [&'a str; 2],
    all: Overlap,
    by_operator: Vec<(String, Overlap)>,
}

pub fn pairs<'a>(record: &'a Record, mutants: &[Mutant], scores: &Scores) -> Vec<Pair<'a>> {
    pairs_by(record, mutants, |pair, operator| {
        let has = |mutant: usize, name| operators_of(&mutants[mutant]).any(|own| own == name);
        scores.overlap(pair, |mutant| operator.is_none_or(|name| has(mutant, name)))
    })
}

pub fn model_pairs<'a>(record: &'a Record, scoring: &Scoring) -> Vec<Pair<'a>> {
    pairs_by(record, &record.model_mutants, |pair, name| {
        scoring
            .whole_overlap(pair, Operator::ALL.iter().copied().find(|it| Some(it.name()) == name))
    })
}

/// `overlap` counts for one operator, or for all.
fn pairs_by<'a>(
    record: &'a Record,
    mutants: &[Mutant],
    overlap: impl Fn([usize; 2], Option<&str>) -> Overlap,
) -> Vec<Pair<'a>> {
    let (suites, operators) = (record.suites.len(), operators(mutants));
    let pairs = (0..suites).flat_map(|first| (first + 1..suites).map(move |it| [first, it]));
    let pair = |pair: [usize; 2]| {
        let of_operator = |operator: &String| (operator.clone(), overlap(pair, Some(operator)));
        Pair {
            names: pair.map(|suite| record.suites[suite].name.as_str()),
            all: overlap(pair, None),
            by_operator: operators.iter().map(of_operator).collect(),
        }
    };
    pairs.map(pair).collect()
}

fn counts(Overlap { both, only: [first, second], neither }: Overlap) -> [usize; 5] {
    [both, first, second, both + first + second, neither]
}

pub fn as_json(pairs: &[Pair<'_>]) -> Json {
    let object = |overlap: Overlap| {
        let names = ["both", "only_first", "only_second", "either", "neither"];
        Json::from_iter(names.into_iter().zip(counts(overlap)))
    };
    let of_pair = |pair: &Pair<'_>| {
        let mut all = object(pair.all);
        all["suites"] = json!(pair.names);
        all["operators"] = pair.by_operator.iter().map(|(name, it)| (name, object(*it))).collect();
        all
    };
    pairs.iter().map(of_pair).collect()
}

/// `kind` is `model` or `code`.
pub fn show(out: &mut Out, kind: &str, pairs: &[Pair<'_>], listing: Listing) {
    if pairs.is_empty() {
        return;
    }
    let row = |name: String, overlap| {
        let counts @ [.., either, neither] = counts(overlap);
        let shares = counts.map(|killed| share(Share { killed, of: either + neither }));
        [name].into_iter().chain(shares).collect()
    };
    let title = format!("{kind} mutants killed by");
    let heading = [&title, "both", "only first", "only second", "either", "neither"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for pair in pairs {
        rows.push(row(pair.names.join(", "), pair.all));
        if pairs.len() <= DETAILED_PAIRS || listing.limit() == usize::MAX {
            rows.extend(pair.by_operator.iter().map(|(name, it)| row(format!("  {name}"), *it)));
        }
    }
    out.line("");
    out.table(&rows);
}
