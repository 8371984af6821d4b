//! Linear and logistic models, and the analysis of variance.

pub(crate) mod anova;
pub(crate) mod design;
pub(crate) mod least_squares;
pub(crate) mod logistic;
pub(crate) mod logit;
pub(crate) mod newton;
pub(crate) mod qr;
pub(crate) mod stepwise;
