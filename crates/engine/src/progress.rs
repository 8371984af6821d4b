//! How long work reports its progress. The engine itself knows no clock and no terminal.

pub trait Progress: Sync {
    /// A new stage starts, of this many units if that is known.
    fn begin(&self, stage: &str, total: Option<u64>);

    fn advance(&self, units: u64);
}

/// Reports nothing.
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: Option<u64>) {}

    fn advance(&self, _: u64) {}
}
