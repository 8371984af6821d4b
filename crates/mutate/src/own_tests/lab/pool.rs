//! Benches that wait for a worker.

use std::sync::{Mutex, PoisonError};

use sneakpath_process::BuildError;

use super::bench::Bench;

#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Bench>>);

impl Pool {
    pub fn add(&self, bench: Bench) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(bench);
    }

    /// Lends a bench for the work. If all are busy, `make` gives one more.
    pub fn lend<T>(
        &self,
        make: impl FnOnce() -> Result<Bench, BuildError>,
        work: impl FnOnce(&mut Bench) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let idle = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        // A build that fails with no mutant must not pass for a mutant that does not compile.
        let unmutated = |why| BuildError::Settings(format!("another worker cannot start: {why}"));
        let mut bench = idle.map_or_else(|| make().map_err(unmutated), Ok)?;
        let result = work(&mut bench);
        self.add(bench);
        result
    }
}
