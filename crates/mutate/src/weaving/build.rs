//! A copy of the project that is woven and built.

use std::collections::BTreeSet;

use sneakpath_process::BuildError;

use super::{Setback, Weave, copy_of};
use crate::copy::ProjectCopy;
use crate::harness::HarnessError;
use crate::mutants::Mutants;
use crate::placer::SourceFile;

/// What makes a program of a copy.
pub(crate) trait Buildable {
    type Program;

    /// The error holds all the compiler's words.
    fn build(&self, copy: &ProjectCopy) -> Result<Self::Program, HarnessError>;
}

pub(crate) struct Build<P> {
    pub program: P,
    pub weave: Weave,
    pub copy: ProjectCopy,
}

pub(crate) enum Refusal {
    /// The copy could not be made or instrumented, so no compiler saw it.
    Unprepared(BuildError),
    /// With the changes whose lines the compiler named.
    Rejected { why: HarnessError, blamed: Vec<usize> },
}

impl From<BuildError> for Refusal {
    fn from(why: BuildError) -> Self {
        Self::Unprepared(why)
    }
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unprepared(why) => why.into(),
            Refusal::Rejected { why, blamed } => Self { why: why.into(), blamed },
        }
    }
}

impl<P> Build<P> {
    pub fn woven(
        target: &impl Buildable<Program = P>,
        mutants: &Mutants,
        files: &[SourceFile],
        switched: &BTreeSet<usize>,
    ) -> Result<Self, Refusal> {
        let copy = copy_of(mutants)?;
        let weave = Weave::into(&copy, mutants, files, switched)?;
        match target.build(&copy) {
            Ok(program) => Ok(Self { program, weave, copy }),
            Err(why) => {
                Err(Refusal::Rejected { blamed: weave.blame(&why.to_string(), files), why })
            }
        }
    }

    /// With no probes.
    pub fn plain(
        target: &impl Buildable<Program = P>,
        mutants: &Mutants,
        files: &[SourceFile],
    ) -> Result<Self, HarnessError> {
        let copy = copy_of(mutants)?;
        files.iter().try_for_each(|file| copy.write(&file.path, &file.text))?;
        Ok(Self { program: target.build(&copy)?, weave: Weave::default(), copy })
    }
}
