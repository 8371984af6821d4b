//! Tests of one sample or two.

pub(crate) mod comparison;
pub(crate) mod normality;
pub(crate) mod rank_tests;
pub(crate) mod t_tests;
