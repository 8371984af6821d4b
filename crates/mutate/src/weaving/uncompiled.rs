//! Finds the code that a build leaves out, such as that for another system.
//!
//! Each part that may be left out, and that no test has run, gets a line that cannot compile. The
//! lines that the compiler names are taken out again. When it is content, it has seen none of the rest.

use std::cmp::Reverse;
use std::ops::Range;

use tracing::debug;

use crate::change::covers;
use crate::mutants::Mutants;
use crate::placer::{OptionalPart, Probe, SourceFile};

/// The parts of the sources that are proved not to be in the build.
#[derive(Debug, Default)]
pub struct Uncompiled(Vec<(usize, Range<usize>)>);

struct Suspect {
    file: usize,
    part: OptionalPart,
    word: String,
}

impl Uncompiled {
    /// Why a mutant there counts in no score.
    pub const REASON: &str = "the build leaves this code out";

    /// `is_compiled` tells of each file whether that is known already of all of it.
    /// `build` gets all the files, and gives the compiler's words if it refuses them.
    pub(crate) fn find(
        mutants: &Mutants,
        hit: &[&Probe],
        is_compiled: &[bool],
        mut build: impl FnMut(&[SourceFile]) -> Result<(), String>,
    ) -> Self {
        let mut hit_in = vec![Vec::new(); mutants.files.len()];
        hit.iter().for_each(|probe| hit_in[probe.file].push(&probe.range));
        let mut suspects = Vec::new();
        let files = mutants.files.iter().enumerate();
        for (file, source) in files.filter(|(file, _)| is_compiled.get(*file) != Some(&true)) {
            for part in source.placer.optional_parts(source) {
                if !hit_in[file].iter().any(|range| covers(&part.range, range)) {
                    let word = format!("sneakpath_part_{}_is_compiled", suspects.len());
                    suspects.push(Suspect { file, part, word });
                }
            }
        }
        suspects.sort_by_key(|suspect| Reverse(suspect.part.start));
        while !suspects.is_empty() {
            debug!(
                "checking whether the build leaves out {} parts that no test runs",
                suspects.len()
            );
            let mut files = mutants.files.clone();
            for Suspect { file, part, word } in &suspects {
                files[*file].text.insert_str(part.start, &(part.refusal)(word));
            }
            let Err(output) = build(&files) else { break };
            let before = suspects.len();
            suspects.retain(|suspect| !output.contains(&suspect.word));
            if suspects.len() == before {
                suspects.clear();
            }
        }
        Self(suspects.into_iter().map(|it| (it.file, it.part.range)).collect())
    }

    pub fn holds(&self, file: usize, range: &Range<usize>) -> bool {
        self.0.iter().any(|(own, part)| *own == file && covers(part, range))
    }

    pub fn holds_mutant(&self, mutants: &Mutants, mutant: usize) -> bool {
        mutants.changes_of(mutant).all(|change| self.holds(change.file, &change.range))
    }
}
