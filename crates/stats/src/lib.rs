//! Internal to Sneakpath: statistical procedures, from numbers to results.
//!
//! Given finite numbers of at most [`LARGEST`], no result holds a NaN or an infinity. What the data
//! do not allow is an [`Undefined`], which names the cause.

mod anova;
mod comparison;
mod correlation;
mod describe;
mod design;
mod distribution;
mod least_squares;
mod logistic;
mod logit;
mod newton;
mod normality;
mod outcome;
mod qr;
mod rank_tests;
mod ranks;
mod sample_size;
mod stepwise;
mod t_tests;

pub use anova::{FTest, Mauchly, RankAnova, RepeatedAnova};
pub use anova::{friedman, kruskal_wallis, one_way_anova, repeated_anova};
pub use comparison::{Comparison, Overall, Pair, Place, Sampling, benjamini_hochberg, compare};
pub use correlation::{Correlation, pearson, spearman};
pub use describe::{Summary, summary};
pub use design::{Design, Term, Values, Variable};
pub use distribution::f_tail;
pub use least_squares::{AnovaRow, AnovaTable, LeastSquares, least_squares, sequential_anova};
pub use logistic::{ChiSquared, Logistic, logistic_regression};
pub use logit::{Logit, logit};
pub use newton::{LogisticFit, fit_logistic};
pub use normality::{ShapiroWilk, normal_quantiles, shapiro_wilk};
pub use outcome::{ALPHA, Coefficient, Estimate, LARGEST, Method, Outcome, Reported, Tail};
pub use outcome::{Undefined, Wald};
pub use rank_tests::{RankTest, rank_sum, signed_rank};
pub use sample_size::{Need, PowerGoal, Requirement, sample_sizes};
pub use stepwise::{Removal, Response, TermTest, eliminate, term_tests};
pub use t_tests::{Moments, TTest, paired_t, welch_t};
