//! Ranks, and how their sums fall by chance.

use crate::distribution::{normal_critical, normal_tail};
use crate::outcome::Tail;

pub struct Ranks {
    /// From 1, in the order of the values. Tied values share their mean rank.
    pub of: Vec<f64>,
    /// The size of each run of equal values, from the smallest value up.
    pub runs: Vec<usize>,
}

impl Ranks {
    pub fn new(values: &[f64]) -> Self {
        let mut order = Vec::from_iter(0..values.len());
        order.sort_by(|&one, &other| values[one].total_cmp(&values[other]));
        let mut ranks = Self { of: vec![0.0; values.len()], runs: Vec::new() };
        let mut below = 0;
        for run in order.chunk_by(|&one, &other| values[one] == values[other]) {
            let rank = below as f64 + (run.len() + 1) as f64 / 2.0;
            run.iter().for_each(|&index| ranks.of[index] = rank);
            ranks.runs.push(run.len());
            below += run.len();
        }
        ranks
    }

    pub fn has_ties(&self) -> bool {
        self.runs.len() < self.of.len()
    }
}

/// The distribution of a rank statistic where there is no difference. It is symmetric.
pub enum Null {
    /// In how many ways each value from 0 comes about.
    Counted(Vec<i128>),
    Normal {
        mean: f64,
        variance: f64,
        continuity: f64,
    },
}

impl Null {
    /// The sum of a random subset of `ranks`.
    pub fn of_signs(ranks: impl IntoIterator<Item = usize>) -> Self {
        let mut ways = vec![1];
        for rank in ranks {
            ways.resize(ways.len() + rank, 0);
            (rank..ways.len()).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
        }
        Self::Counted(ways)
    }

    /// Mann and Whitney's U without ties: the coefficients of a Gaussian binomial.
    pub fn of_splits(first: usize, second: usize) -> Self {
        let mut ways = vec![0; first * second + 1];
        ways[0] = 1;
        for step in 1..=first {
            let factor = second + step;
            (factor..ways.len()).rev().for_each(|u| ways[u] -= ways[u - factor]);
            (step..ways.len()).for_each(|u| ways[u] += ways[u - step]);
        }
        Self::Counted(ways)
    }

    pub fn p(&self, statistic: f64, tail: Tail) -> f64 {
        match *self {
            Self::Counted(ref ways) => {
                let count = |ways: &[i128]| ways.iter().sum::<i128>() as f64;
                let (seen, all) = (statistic as usize, count(ways));
                tail.p(count(&ways[..=seen]) / all, count(&ways[seen..]) / all)
            }
            Self::Normal { mean, variance, continuity } => {
                let beyond = |excess: f64| normal_tail((excess - continuity) / variance.sqrt());
                tail.p(beyond(mean - statistic), beyond(statistic - mean))
            }
        }
    }

    /// How many of the lowest values have, together, a chance of at most `alpha`.
    pub fn rejected(&self, alpha: f64) -> u64 {
        match *self {
            Self::Counted(ref ways) => {
                let allowed = alpha * ways.iter().sum::<i128>() as f64;
                let sums = ways.iter().scan(0, |sum, ways| {
                    *sum += ways;
                    Some(*sum as f64)
                });
                sums.take_while(|&sum| sum <= allowed).count() as u64
            }
            Self::Normal { mean, variance, continuity } => {
                (mean - continuity - normal_critical(alpha) * variance.sqrt() + 1.0) as u64
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(null: Null) -> Vec<i128> {
        let Null::Counted(ways) = null else { panic!("not exact") };
        ways
    }

    fn tally(sums: impl Iterator<Item = usize>) -> Vec<i128> {
        let sums = Vec::from_iter(sums);
        let mut ways = vec![0; sums.iter().max().unwrap() + 1];
        sums.iter().for_each(|&sum| ways[sum] += 1);
        ways
    }

    fn sum_of(ranks: &[usize], subset: u32) -> usize {
        (0..ranks.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| ranks[bit]).sum()
    }

    #[test]
    fn signed_rank_counts_are_those_of_trying_every_sign() {
        let untied = (1..=12).map(|n| Vec::from_iter(1..=n));
        for ranks in untied.chain([vec![3, 3, 6, 10, 10, 10], vec![5; 4]]) {
            let tried = tally((0..1 << ranks.len()).map(|subset| sum_of(&ranks, subset)));
            assert_eq!(counts(Null::of_signs(ranks)), tried);
        }
    }

    #[test]
    fn rank_sum_counts_are_those_of_trying_every_split() {
        for (first, second) in (1..=7).flat_map(|first| (1..=7).map(move |it| (first, it))) {
            let ranks = Vec::from_iter(1..=first + second);
            let splits = (0..1u32 << ranks.len()).filter(|it| it.count_ones() as usize == first);
            let tried = tally(splits.map(|it| sum_of(&ranks, it) - first * (first + 1) / 2));
            assert_eq!(counts(Null::of_splits(first, second)), tried);
        }
    }

    #[test]
    fn the_largest_exact_case_counts_every_split() {
        let hundred_choose_fifty = 100_891_344_545_564_193_334_812_497_256;
        assert_eq!(counts(Null::of_splits(50, 50)).iter().sum::<i128>(), hundred_choose_fifty);
    }
}
