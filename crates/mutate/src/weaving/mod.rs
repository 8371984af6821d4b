//! Weaves all mutants into one copy, and leaves out those that it turns out it cannot hold.

mod blame;
mod build;
mod uncompiled;

use std::any::Any;
use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use sneakpath_process::BuildError;
use tracing::debug;

pub(crate) use self::build::{Build, Buildable, Refusal};
pub use self::uncompiled::Uncompiled;
use crate::change::{Change, Level, covers};
use crate::copy::ProjectCopy;
use crate::harness::LabError;
use crate::mutants::Mutants;
use crate::placer::{Instrumenter, Probe, ProbeKind, Sizes, SourceFile, Woven};

/// What was woven into a copy.
#[derive(Default)]
pub(crate) struct Weave {
    pub probes: Vec<Probe>,
    /// For each change that is behind a switch, the probe of its site.
    sites: HashMap<usize, usize>,
    woven: Vec<Woven>,
}

impl Weave {
    /// Writes `files` with their probes, and with a switch for each of the `switched` changes that
    /// can have one.
    pub fn into(
        copy: &ProjectCopy,
        mutants: &Mutants,
        files: &[SourceFile],
        switched: &BTreeSet<usize>,
    ) -> Result<Self, BuildError> {
        let (mut instrumenter, mut woven) = (Instrumenter::default(), Vec::new());
        let mut by_file = vec![Vec::new(); files.len()];
        for (number, change) in switched.iter().map(|&number| (number, &mutants.changes[number])) {
            by_file[change.file].extend((change.level != Level::Class).then_some((number, change)));
        }
        for (index, (file, changes)) in files.iter().zip(by_file).enumerate() {
            file.placer.place(file, &changes, &mut instrumenter)?;
            woven.push(instrumenter.weave(&file.text));
            copy.write(&file.path, &woven[index].text)?;
        }
        let Instrumenter { probes, switches, .. } = instrumenter;
        let sizes = Sizes { probes: probes.len(), changes: mutants.changes.len() };
        by_placer(files).try_for_each(|own| own[0].placer.install(copy, &own, sizes))?;
        debug!(
            "wove {} probes and {} switches into {} files",
            probes.len(),
            switches.len(),
            files.len()
        );
        Ok(Self { probes, sites: switches.into_iter().collect(), woven })
    }

    /// The changes whose lines a compiler names.
    pub fn blame(&self, output: &str, files: &[SourceFile]) -> Vec<usize> {
        blame::blame(output, files, &self.woven)
    }

    /// `None` for a change that has no switch. It may be a constant, which acts where no probe is.
    pub fn site_of(&self, change: usize) -> Option<usize> {
        self.sites.get(&change).copied()
    }

    pub fn all_sites(&self) -> BTreeSet<usize> {
        self.sites.values().copied().collect()
    }

    /// `None` unless switches can turn all these changes on together.
    pub fn sites_of(&self, changes: &[usize]) -> Option<Vec<usize>> {
        let sites: Option<Vec<_>> = changes.iter().map(|&change| self.site_of(change)).collect();
        // A switch may span more than its change, and then cannot hold a second one.
        sites.filter(|sites| match sites[..] {
            [one, other] => !self.probes[one].overlaps(&self.probes[other]),
            _ => true,
        })
    }

    /// The probes of the innermost statements that hold these changes. They tell whether a test
    /// reached one that has no switch; every test is run on it all the same.
    pub fn statements_around(&self, mutants: &Mutants, changes: &[usize]) -> Option<Vec<usize>> {
        let around = |&change: &usize| {
            let Change { file, range, .. } = &mutants.changes[change];
            let holders = self.probes.iter().enumerate().filter(|(_, probe)| {
                probe.kind == ProbeKind::Statement
                    && probe.file == *file
                    && covers(&probe.range, range)
            });
            holders.min_by_key(|(_, probe)| probe.range.len()).map(|(number, _)| number)
        };
        changes.iter().map(around).collect()
    }
}

/// A copy in which programs find the copied code, and no installed one.
pub(crate) fn copy_of(mutants: &Mutants) -> Result<ProjectCopy, BuildError> {
    let copy = ProjectCopy::of(&mutants.original)?;
    by_placer(&mutants.files).try_for_each(|own| own[0].placer.redirect(&copy, &own))?;
    Ok(copy)
}

fn by_placer(files: &[SourceFile]) -> impl Iterator<Item = Vec<&SourceFile>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for file in files {
        groups.entry((file.placer as &dyn Any).type_id()).or_default().push(file);
    }
    groups.into_values()
}

/// Why a woven copy is of no use.
pub(crate) struct Setback {
    pub why: LabError,
    /// The changes whose switches a compiler has refused.
    pub blamed: Vec<usize>,
}

impl<E: Into<LabError>> From<E> for Setback {
    fn from(why: E) -> Self {
        Self { why: why.into(), blamed: Vec::new() }
    }
}

/// What `attempt` gives with as many of the switches as leave it content. That call is the last.
pub(crate) fn with_most_switches<T>(
    mutants: &Mutants,
    mut switched: BTreeSet<usize>,
    mut attempt: impl FnMut(&BTreeSet<usize>) -> Result<T, Setback>,
) -> Result<T, LabError> {
    let mut is_sound = false;
    loop {
        let Setback { why, mut blamed } = match attempt(&switched) {
            Ok(result) => return Ok(result),
            Err(setback) => setback,
        };
        if switched.is_empty() {
            return Err(why);
        }
        if blamed.is_empty() {
            debug!("searching by halves for the switch behind this: {why}");
            if !std::mem::replace(&mut is_sound, true) {
                attempt(&BTreeSet::new()).map_err(|setback| setback.why)?;
            }
            // The first switch that spoils those before it goes, with all others at its place.
            let order = Vec::from_iter(switched.iter().copied());
            let first = order.partition_point(|&last| {
                attempt(&switched.range(..=last).copied().collect()).is_ok()
            });
            let Some(&culprit) = order.get(first) else {
                return Err(LabError::Unrepeated(why.into()));
            };
            let culprit = &mutants.changes[culprit];
            let is_beside = |&change: &usize| {
                (mutants.changes[change].file, &mutants.changes[change].range)
                    == (culprit.file, &culprit.range)
            };
            blamed.extend(order.iter().copied().filter(is_beside));
        }
        debug!("{} changes lose their switches, and will be built alone", blamed.len());
        for change in &blamed {
            switched.remove(change);
        }
    }
}
