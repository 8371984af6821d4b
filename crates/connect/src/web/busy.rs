//! What has kept a page from coming to rest, and so is not waited for again.

use std::collections::BTreeSet;

use serde::Deserialize;

/// Kinds of work, as driver.js names them.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Busy {
    pub endless: BTreeSet<String>,
    /// Requests that outlasted a wait. A server's first answer may well, so it takes a second.
    slow: BTreeSet<String>,
}

impl Busy {
    pub fn is_empty(&self) -> bool {
        self.endless.is_empty() && self.slow.is_empty()
    }

    pub fn learn(&mut self, Self { endless, slow }: Self) {
        self.endless.extend(endless);
        self.endless.extend(slow.intersection(&self.slow).cloned());
        self.slow.extend(slow);
    }
}
