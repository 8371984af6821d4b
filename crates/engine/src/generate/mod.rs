//! From criteria to tests.

pub(crate) mod candidates;
pub(crate) mod deep;
pub(crate) mod event_pool;
pub(crate) mod goal;
pub(crate) mod plan;
pub(crate) mod pool;
pub(crate) mod random;
pub mod suites;
pub(crate) mod tour;
