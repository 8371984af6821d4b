//! Do any of several groups differ? In a paired design, each group lists the subjects in one order.

use serde::Serialize;

use super::qr::Qr;
use crate::describe::{centred, differences, dot, exceeds_rounding, mean, squares, variation};
use crate::distribution::{chi_squared_tail, f_tail, variance_share};
use crate::outcome::{Computed, Estimate, Method, Undefined, reported, require};
use crate::ranks::Ranks;

/// The variance that an effect explains, against that of the error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FTest {
    pub f: f64,
    pub df: f64,
    pub error_df: f64,
    pub p: f64,
    /// Partial: the effect's share of the variance of effect and error.
    pub eta_squared: Estimate,
}

/// An analysis of variance within subjects, with the corrections for a lack of sphericity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RepeatedAnova {
    /// With the degrees of freedom that Greenhouse and Geisser's epsilon leaves.
    #[serde(flatten)]
    pub corrected: FTest,
    pub greenhouse_geisser_epsilon: f64,
    pub huynh_feldt_epsilon: f64,
    pub huynh_feldt_p: f64,
    pub uncorrected_p: f64,
    /// Two groups need none.
    #[serde(serialize_with = "reported")]
    pub mauchly: Computed<Option<Mauchly>>,
}

/// Mauchly's test of sphericity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mauchly {
    pub w: f64,
    pub p: f64,
}

/// Friedman's test, or Kruskal and Wallis's, corrected for ties.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankAnova {
    pub statistic: f64,
    pub df: f64,
    pub p: f64,
    pub method: Method,
    /// The groups' share of the variance of the ranks: Kendall's W, or epsilon squared. Its
    /// interval is that of an ANOVA of the ranks, and so approximate.
    pub effect: Estimate,
}

/// Sums of squares, each with its degrees of freedom.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub effect: f64,
    pub df: f64,
    pub error: f64,
    pub error_df: f64,
}

impl Split {
    fn p(self) -> f64 {
        f_tail(self.f(), self.df, self.error_df)
    }

    fn f(self) -> f64 {
        (self.effect / self.df) / (self.error / self.error_df)
    }

    fn share(self) -> Estimate {
        variance_share(self.effect / (self.effect + self.error), self.df, self.error_df)
    }

    fn corrected(self, epsilon: f64) -> Self {
        Self { df: self.df * epsilon, error_df: self.error_df * epsilon, ..self }
    }

    pub fn test(self) -> FTest {
        let Self { df, error_df, .. } = self;
        FTest { f: self.f(), df, error_df, p: self.p(), eta_squared: self.share() }
    }

    /// Of ranks, either statistic is the effect over the total's mean square.
    fn rank_test(self) -> Computed<RankAnova> {
        require(self.effect + self.error > 0.0, Undefined::AllTied)?;
        let (df, effect) = (self.df, self.share());
        let statistic = effect.estimate * (df + self.error_df);
        let p = chi_squared_tail(statistic, df);
        Ok(RankAnova { statistic, df, p, method: Method::ChiSquared, effect })
    }
}

/// Whether independent groups differ in their means.
pub fn one_way_anova(groups: &[Vec<f64>]) -> Computed<FTest> {
    let split = between_groups(groups)?;
    require(exceeds_rounding(split.error, &groups.concat()), Undefined::ZeroVariance)?;
    Ok(split.test())
}

/// Whether independent groups differ in their ranks.
pub fn kruskal_wallis(groups: &[Vec<f64>]) -> Computed<RankAnova> {
    let mut ranks = Ranks::new(&groups.concat()).of.into_iter();
    let ranked = groups.iter().map(|group| ranks.by_ref().take(group.len()).collect());
    between_groups(&Vec::from_iter(ranked))?.rank_test()
}

fn between_groups(groups: &[Vec<f64>]) -> Computed<Split> {
    let all = groups.concat();
    let is_enough = (2..all.len()).contains(&groups.len()) && !groups.iter().any(Vec::is_empty);
    require(is_enough, Undefined::TooFewObservations)?;
    let grand = mean(&all);
    Ok(Split {
        effect: groups.iter().map(|it| it.len() as f64 * (mean(it) - grand).powi(2)).sum(),
        df: (groups.len() - 1) as f64,
        error: groups.iter().map(|group| variation(group)).sum(),
        error_df: (all.len() - groups.len()) as f64,
    })
}

/// Whether groups differ in their means, where each lists the same subjects in one order.
pub fn repeated_anova(groups: &[Vec<f64>]) -> Computed<RepeatedAnova> {
    let (split, residuals) = within_subjects(groups)?;
    require(exceeds_rounding(split.error, &groups.concat()), Undefined::ZeroVariance)?;
    let (n, df) = (groups[0].len() as f64, split.df);
    let products = residuals.iter().flat_map(|one| residuals.iter().map(|other| dot(one, other)));
    let spread: f64 = products.map(|product| (product / split.error).powi(2)).sum();
    let epsilon = (df * spread).recip().min(1.0);
    // With very few subjects the denominator reaches zero, where the estimate has long passed 1.
    let room = df * (n - 1.0 - df * epsilon);
    let huynh_feldt =
        if room > 1e-9 { ((n * df * epsilon - 2.0) / room).clamp(epsilon, 1.0) } else { 1.0 };
    Ok(RepeatedAnova {
        corrected: split.corrected(epsilon).test(),
        greenhouse_geisser_epsilon: epsilon,
        huynh_feldt_epsilon: huynh_feldt,
        huynh_feldt_p: split.corrected(huynh_feldt).p(),
        uncorrected_p: split.p(),
        mauchly: (groups.len() > 2).then(|| mauchly(&residuals, split.error)).transpose(),
    })
}

/// Whether groups differ in their ranks, where each lists the same subjects in one order.
pub fn friedman(groups: &[Vec<f64>]) -> Computed<RankAnova> {
    let ranks = Vec::from_iter(subjects(groups)?.iter().map(|subject| Ranks::new(subject).of));
    within_subjects(&transposed(&ranks))?.0.rank_test()
}

/// Each subject's values.
fn subjects(groups: &[Vec<f64>]) -> Computed<Vec<Vec<f64>>> {
    require(groups.len() >= 2 && groups[0].len() >= 2, Undefined::TooFewObservations)?;
    require(groups.iter().all(|group| group.len() == groups[0].len()), Undefined::InvalidInput)?;
    Ok(transposed(groups))
}

fn transposed(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

/// Also each group's residuals, once the means of subjects and groups are taken out.
fn within_subjects(groups: &[Vec<f64>]) -> Computed<(Split, Vec<Vec<f64>>)> {
    let levels = Vec::from_iter(subjects(groups)?.iter().map(|subject| mean(subject)));
    let relative = Vec::from_iter(groups.iter().map(|group| differences(group, &levels)));
    let residuals = Vec::from_iter(relative.iter().map(|group| centred(group)));
    let (n, df) = (levels.len() as f64, (groups.len() - 1) as f64);
    let effect = relative.iter().map(|group| n * mean(group).powi(2)).sum();
    let error = residuals.iter().map(|group| squares(group)).sum();
    Ok((Split { effect, df, error, error_df: df * (n - 1.0) }, residuals))
}

fn mauchly(residuals: &[Vec<f64>], error: f64) -> Computed<Mauchly> {
    let (k, error_df) = (residuals.len() as f64, (residuals[0].len() - 1) as f64);
    let d = k - 1.0;
    // The groups' residuals sum to zero. So the determinant for orthonormal contrasts is k times
    // that for all groups but one.
    let qr = Qr::new(&residuals[1..]);
    let logs = Vec::from_iter(qr.diagonal().map(|it| (it * it / (error / d)).ln()));
    let is_regular = logs.len() == residuals.len() - 1 && logs.iter().all(|&log| log > -40.0);
    require(is_regular, Undefined::SingularCovariance)?;
    let log_w = (k.ln() + logs.iter().sum::<f64>()).min(0.0);

    // Box's expansion to its second term, in the form that R and pingouin use.
    let scale = error_df - (2.0 * d * d + d + 2.0) / (6.0 * d);
    let cubic = 2.0 * d.powi(3) + 6.0 * d * d + 3.0 * k + 2.0;
    let weight = (d + 2.0) * (d - 1.0) * (d - 2.0) * cubic / (288.0 * (d * scale).powi(2));
    let df = d * (d + 1.0) / 2.0 - 1.0;
    let [first, second] = [df, df + 4.0].map(|df| chi_squared_tail(-scale * log_w, df));
    Ok(Mauchly { w: log_w.exp(), p: (first + weight * (second - first)).min(1.0) })
}
