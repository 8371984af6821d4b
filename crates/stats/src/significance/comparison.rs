//! The whole comparison of groups, after El-Fakih, Alzaatreh and Türker.

use super::rank_tests::{RankTest, rank_sum, signed_rank};
use super::t_tests::{Moments, TTest, paired_t, welch_t};
use crate::describe::{mean, sorted};
use crate::outcome::{ALPHA, Computed, Tail};
use crate::regression::anova::{
    FTest, RankAnova, RepeatedAnova, friedman, kruskal_wallis, one_way_anova, repeated_anova,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Each group lists the same subjects, in one order.
    Paired,
    Independent,
}

/// Groups are named by their index.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub overall: Overall,
    pub pairs: Vec<Pair>,
    /// From the highest mean down.
    pub order: Vec<Place>,
}

/// Whether any groups differ, by their means and by their ranks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overall {
    Paired { anova: Computed<RepeatedAnova>, friedman: Computed<RankAnova> },
    Independent { anova: Computed<FTest>, kruskal_wallis: Computed<RankAnova> },
}

/// Two groups compared. A `q` is a p-value corrected for the number of pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub first: usize,
    pub second: usize,
    /// Of the means.
    pub difference: f64,
    pub t_test: Computed<TTest>,
    pub t_q: Option<f64>,
    pub rank_test: Computed<RankTest>,
    pub rank_q: Option<f64>,
}

/// Where a group stands among the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub group: usize,
    /// The groups that it is significantly above. This need not be transitive.
    pub above: Vec<usize>,
}

impl Pair {
    /// The higher and the lower group, if the t-test tells them apart. Where that test is
    /// undefined, the rank test decides.
    pub fn verdict(&self) -> Option<(usize, usize)> {
        let (q, direction) = match (self.t_test, self.rank_test) {
            (Ok(test), _) => (self.t_q?, test.t),
            (_, test) => (self.rank_q?, test.ok()?.rank_biserial),
        };
        let (first, second) = (self.first, self.second);
        (q < ALPHA).then_some(if direction > 0.0 { (first, second) } else { (second, first) })
    }
}

/// Tests every pair in both tails, or else `greater` against each other group in one.
/// No group may be empty.
pub fn compare(groups: &[Vec<f64>], sampling: Sampling, greater: Option<usize>) -> Comparison {
    let all = 0..groups.len();
    let (tail, tested): (_, Vec<_>) = match greater {
        Some(first) => {
            (Tail::Greater, all.clone().filter(|&it| it != first).map(|it| (first, it)).collect())
        }
        None => {
            let later = |first| (first + 1..groups.len()).map(move |second| (first, second));
            (Tail::Both, all.clone().flat_map(later).collect())
        }
    };
    let means = Vec::from_iter(groups.iter().map(|group| mean(&sorted(group))));
    let mut pairs = Vec::from_iter(tested.into_iter().map(|(first, second)| {
        let (one, other) = (&groups[first], &groups[second]);
        let welch = || welch_t(Moments::of(one)?, Moments::of(other)?, tail);
        let (t_test, rank_test) = match sampling {
            Sampling::Paired => (paired_t(one, other, tail), signed_rank(one, other, tail)),
            Sampling::Independent => (welch(), rank_sum(one, other, tail)),
        };
        let difference = means[first] - means[second];
        Pair { first, second, difference, t_test, t_q: None, rank_test, rank_q: None }
    }));
    adjust(pairs.iter_mut().filter_map(|pair| Some((pair.t_test.ok()?.p, &mut pair.t_q))));
    adjust(pairs.iter_mut().filter_map(|pair| Some((pair.rank_test.ok()?.p, &mut pair.rank_q))));

    let verdicts = Vec::from_iter(pairs.iter().filter_map(Pair::verdict));
    let mut ranking = Vec::from_iter(all);
    ranking.sort_by(|&one, &other| means[other].total_cmp(&means[one]));
    let place = |&group: &usize| {
        let above = ranking.iter().copied().filter(|&other| verdicts.contains(&(group, other)));
        Place { group, above: above.collect() }
    };
    let overall = match sampling {
        Sampling::Paired => {
            Overall::Paired { anova: repeated_anova(groups), friedman: friedman(groups) }
        }
        Sampling::Independent => Overall::Independent {
            anova: one_way_anova(groups),
            kruskal_wallis: kruskal_wallis(groups),
        },
    };
    Comparison { overall, pairs, order: ranking.iter().map(place).collect() }
}

/// Fills in the q-value beside each p-value of one family.
fn adjust<'a>(family: impl Iterator<Item = (f64, &'a mut Option<f64>)>) {
    let (p_values, slots): (Vec<_>, Vec<_>) = family.unzip();
    slots.into_iter().zip(benjamini_hochberg(&p_values)).for_each(|(slot, q)| *slot = Some(q));
}

/// The q-value of each p-value: the least false discovery rate at which it is significant.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&one, &other| p_values[one].total_cmp(&p_values[other]));
    let (mut q_values, mut least) = (p_values.to_vec(), 1.0_f64);
    for (below, &index) in order.iter().enumerate().rev() {
        least = least.min(p_values[index] * (order.len() as f64 / (below + 1) as f64));
        q_values[index] = least;
    }
    q_values
}
