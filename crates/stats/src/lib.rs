//! Statistical procedures, from numbers to results. Internal to Sneakpath: nothing here is stable.
//!
//! The crate knows nothing of models or tests. Start at [`compare`] for groups of scores, at
//! [`Design`] for a regression, and at [`summary`] for one sample. The fields of a result are the
//! keys of its JSON.
//!
//! Given finite numbers of at most [`LARGEST`], no result holds a NaN or an infinity. What the data
//! do not allow is an [`Undefined`], which names the cause.

mod correlation;
mod describe;
mod distribution;
mod outcome;
mod ranks;
mod regression;
mod sample_size;
mod significance;

pub use correlation::{Correlation, pearson, spearman};
pub use describe::{Summary, summary};
pub use distribution::f_tail;
pub use outcome::{
    ALPHA, Coefficient, Computed, Estimate, LARGEST, Method, Reported, Tail, Undefined, Wald,
};
pub use regression::anova::{
    FTest, Mauchly, RankAnova, RepeatedAnova, friedman, kruskal_wallis, one_way_anova,
    repeated_anova,
};
pub use regression::design::{Design, Term, Values, Variable};
pub use regression::least_squares::{
    AnovaRow, AnovaTable, LeastSquares, least_squares, sequential_anova,
};
pub use regression::logistic::{ChiSquared, Logistic, logistic_regression};
pub use regression::logit::{Logit, logit};
pub use regression::newton::{LogisticFit, fit_logistic};
pub use regression::stepwise::{Removal, Response, TermTest, eliminate, term_tests};
pub use sample_size::{Need, PowerGoal, Requirement, sample_sizes};
pub use significance::comparison::{
    Comparison, Overall, Pair, Place, Sampling, benjamini_hochberg, compare,
};
pub use significance::normality::{ShapiroWilk, normal_quantiles, shapiro_wilk};
pub use significance::rank_tests::{RankTest, rank_sum, signed_rank};
pub use significance::t_tests::{Moments, TTest, paired_t, welch_t};
