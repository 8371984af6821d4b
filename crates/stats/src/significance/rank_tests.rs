//! Wilcoxon's two tests. Ties and zeros are treated as in SciPy.

use serde::Serialize;

use crate::describe::{differences, sorted, squares, variation};
use crate::outcome::{Computed, Estimate, Method, Tail, Undefined, require};
use crate::ranks::{Null, Ranks};

/// The most pairs, or observations in each group, for an exact test without ties.
const MAX_EXACT: usize = 50;
/// The most pairs for which SciPy tries every sign where there are ties or zeros.
const MAX_PERMUTED: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankTest {
    /// The sum of the ranks of the positive differences, or U of the first sample.
    pub statistic: f64,
    pub p: f64,
    pub method: Method,
    pub ties: bool,
    /// Pairs with no difference, which the signed-rank test leaves out.
    pub zeros: usize,
    /// Hodges and Lehmann's estimate of first minus second. Ties make its interval conservative.
    pub shift: Estimate,
    /// From -1 to 1. For independent samples, Vargha and Delaney's A is half of one more than this.
    pub rank_biserial: f64,
}

pub fn signed_rank(first: &[f64], second: &[f64], tail: Tail) -> Computed<RankTest> {
    require(first.len() == second.len(), Undefined::InvalidInput)?;
    require(!first.is_empty(), Undefined::TooFewObservations)?;
    let all = sorted(&differences(first, second));
    let nonzero = Vec::from_iter(all.iter().copied().filter(|&it| it != 0.0));
    require(!nonzero.is_empty(), Undefined::AllTied)?;
    let (n, zeros) = (all.len(), all.len() - nonzero.len());
    let ranks = Ranks::new(&Vec::from_iter(nonzero.iter().map(|it| it.abs())));
    let negative = nonzero.partition_point(|&it| it < 0.0);
    let statistic = ranks.of[negative..].iter().fold(0.0, |sum, rank| sum + rank);
    let total: f64 = ranks.of.iter().sum();

    let normal = |ranks: &[f64], continuity| {
        let mean = ranks.iter().sum::<f64>() / 2.0;
        Null::Normal { mean, variance: squares(ranks) / 4.0, continuity }
    };
    let untied = if n <= MAX_EXACT { Null::of_signs(1..=n) } else { normal(&up_to(n), 0.5) };
    let (method, p) = if n <= MAX_EXACT && zeros == 0 && !ranks.has_ties() {
        (Method::Exact, untied.p(statistic, tail))
    } else if n <= MAX_PERMUTED {
        // Doubled, since a shared rank may end in a half.
        let null = Null::of_signs(ranks.of.iter().map(|rank| (2.0 * rank) as usize));
        (Method::Permutation, null.p(2.0 * statistic, tail))
    } else {
        (Method::Normal, normal(&ranks.of, 0.0).p(statistic, tail))
    };
    let walsh_averages_up_to = |limit: f64| {
        let with = |at: usize| all[at..].partition_point(|it| (all[at] + it) / 2.0 <= limit);
        (0..n).map(|at| with(at) as u64).sum()
    };
    Ok(RankTest {
        statistic,
        p,
        method,
        ties: ranks.has_ties(),
        zeros,
        shift: shift(walsh_averages_up_to, &untied, tail),
        rank_biserial: 2.0 * statistic / total - 1.0,
    })
}

/// Also known as Mann and Whitney's U test.
pub fn rank_sum(first: &[f64], second: &[f64], tail: Tail) -> Computed<RankTest> {
    require(!first.is_empty() && !second.is_empty(), Undefined::TooFewObservations)?;
    let ranks = Ranks::new(&[first, second].concat());
    require(ranks.runs.len() > 1, Undefined::AllTied)?;
    let (m, n) = (first.len() as f64, second.len() as f64);
    let statistic = ranks.of[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;

    let normal = |ranks: &[f64]| {
        let variance = m * n * variation(ranks) / ((m + n) * (m + n - 1.0));
        Null::Normal { mean: m * n / 2.0, variance, continuity: 0.5 }
    };
    let is_small = first.len().max(second.len()) <= MAX_EXACT;
    let untied = if is_small {
        Null::of_splits(first.len(), second.len())
    } else {
        normal(&up_to(ranks.of.len()))
    };
    let (method, p) = if is_small && !ranks.has_ties() {
        (Method::Exact, untied.p(statistic, tail))
    } else {
        (Method::Normal, normal(&ranks.of).p(statistic, tail))
    };
    let first = sorted(first);
    let differences_up_to = |limit: f64| {
        second.iter().map(|other| first.partition_point(|it| it - other <= limit) as u64).sum()
    };
    Ok(RankTest {
        statistic,
        p,
        method,
        ties: ranks.has_ties(),
        zeros: 0,
        shift: shift(differences_up_to, &untied, tail),
        rank_biserial: 2.0 * statistic / (m * n) - 1.0,
    })
}

fn up_to(n: usize) -> Vec<f64> {
    (1..=n).map(|rank| rank as f64).collect()
}

/// The median of a set, and the members that bound its interval. The set is quadratic in the
/// sample, so it is only ever counted.
fn shift(count_up_to: impl Fn(f64) -> u64, null: &Null, tail: Tail) -> Estimate {
    let (size, outside) = (count_up_to(f64::MAX), null.rejected(tail.alpha()));
    let member = |rank: u64| least_where(|limit| count_up_to(limit) >= rank);
    Estimate {
        estimate: (member(size.div_ceil(2)) + member(size / 2 + 1)) / 2.0,
        low: (outside > 0).then(|| member(outside)),
        high: (outside > 0).then(|| member(size + 1 - outside)),
    }
    .for_tail(tail)
}

/// Bisects the bit patterns, which are ordered like the magnitudes, and so ends on the very number.
fn least_where(holds: impl Fn(f64) -> bool) -> f64 {
    let number = |key: i64| f64::from_bits(key.unsigned_abs()).copysign(key as f64);
    let mut high = f64::MAX.to_bits() as i64;
    let mut low = -high;
    while low + 1 < high {
        let middle = low.midpoint(high);
        if holds(number(middle)) { high = middle } else { low = middle }
    }
    number(high)
}
