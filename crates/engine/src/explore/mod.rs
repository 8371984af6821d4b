//! What a model can do: its graph of configurations, and searches in it.

pub(crate) mod control_graph;
pub(crate) mod findings;
pub(crate) mod guard;
pub(crate) mod monitor;
pub(crate) mod space;
pub(crate) mod structure;
pub(crate) mod tables;
pub(crate) mod witness;
