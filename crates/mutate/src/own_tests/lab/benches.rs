//! Benches that wait for a worker.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sneakpath_process::BuildError;

use super::bench::Bench;
use crate::mutants::Mutants;
use crate::own_tests::{OwnTests, Role};

pub(super) struct Benches<'a> {
    tests: &'a OwnTests,
    pub mutants: &'a Mutants,
    /// The changes that have a switch in a woven copy.
    pub switched: BTreeSet<usize>,
    idle: Mutex<Vec<(Role, Bench)>>,
}

impl<'a> Benches<'a> {
    pub fn new(tests: &'a OwnTests, mutants: &'a Mutants) -> Self {
        Self { tests, mutants, switched: BTreeSet::new(), idle: Mutex::default() }
    }

    pub fn add(&self, role: Role, bench: Bench) {
        self.idle().push((role, bench));
    }

    /// Lends a bench for the work. If all of that role are busy, one more is built.
    pub fn lend<T>(
        &self,
        role: Role,
        work: impl FnOnce(&mut Bench) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let found = self.idle().extract_if(.., |(own, _)| *own == role).next();
        // A build that fails with no mutant must not pass for a mutant that does not compile.
        let unmutated = |why| BuildError::Settings(format!("another worker cannot start: {why}"));
        let mut bench = match found {
            Some((_, bench)) => bench,
            None => self.build(role).map_err(unmutated)?,
        };
        let result = work(&mut bench);
        self.add(role, bench);
        result
    }

    fn build(&self, role: Role) -> Result<Bench, BuildError> {
        let mut bench = Bench::new(self.tests, self.mutants, role)?;
        if role == Role::Woven {
            bench.weave(self.mutants, &self.switched)?;
        }
        bench.build().map(|_| bench)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Role, Bench)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
