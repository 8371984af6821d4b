//! Builds all mutants into one program, and leaves out those that it turns out it cannot hold.

use std::any::Any;
use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use sneakpath_process::BuildError;
use tracing::debug;

use super::error::LabError;
use crate::change::Level;
use crate::copy::ProjectCopy;
use crate::harness::{Harness, HarnessError};
use crate::mutants::Mutants;
use crate::placer::{Instrumenter, Probe, Sizes, SourceFile, Woven};

pub(crate) struct Build<B> {
    pub built: B,
    pub probes: Vec<Probe>,
    /// For each change that is behind a switch, the probe of its site.
    pub sites: HashMap<usize, usize>,
    _copy: ProjectCopy,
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

/// `files` with their probes, and with a switch for each of the `switched` changes that can have one.
pub(crate) fn build<H: Harness>(
    harness: &H,
    mutants: &Mutants,
    files: &[SourceFile],
    switched: &BTreeSet<usize>,
) -> Result<Build<H::Built>, Refusal> {
    let copy = ProjectCopy::of(&mutants.root, &mutants.foreign)?;
    let (mut instrumenter, mut woven) = (Instrumenter::default(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let changes = switched.iter().map(|&change| (change, &mutants.changes[change]));
        let changes: Vec<_> = changes
            .filter(|(_, change)| change.file == index && change.level != Level::Class)
            .collect();
        file.placer.place(file, &changes, &mut instrumenter)?;
        woven.push(instrumenter.weave(&file.text));
        copy.write(&file.path, &woven[index].text)?;
    }
    let sizes = Sizes { probes: instrumenter.probes.len(), changes: mutants.changes.len() };
    let mut by_placer = IndexMap::<_, Vec<_>>::new();
    for file in files {
        by_placer.entry((file.placer as &dyn Any).type_id()).or_default().push(file);
    }
    for own in by_placer.values() {
        own[0].placer.install(&copy, own, sizes)?;
    }
    debug!(
        "building {} files with {} probes and {} switches",
        files.len(),
        sizes.probes,
        instrumenter.switches.len()
    );
    match harness.build(&copy) {
        Ok(built) => Ok(Build {
            built,
            probes: instrumenter.probes,
            sites: instrumenter.switches.into_iter().collect(),
            _copy: copy,
        }),
        Err(why) => Err(Refusal::Rejected { blamed: blame(&why.to_string(), files, &woven), why }),
    }
}

/// The build with as many switches as compile, and as leave `check` content with no mutant active.
pub(crate) fn build_most<H: Harness, T>(
    harness: &H,
    mutants: &Mutants,
    mut switched: BTreeSet<usize>,
    check: impl Fn(&Build<H::Built>) -> Result<T, LabError>,
) -> Result<(Build<H::Built>, T), LabError> {
    let attempt = |switched: &BTreeSet<usize>| {
        let build =
            build(harness, mutants, &mutants.files, switched).map_err(|refusal| match refusal {
                Refusal::Unprepared(why) => (LabError::Harness(why.into()), Vec::new()),
                Refusal::Rejected { why, blamed } => (why.into(), blamed),
            })?;
        let checked = check(&build).map_err(|why| (why, Vec::new()))?;
        Ok((build, checked))
    };
    let mut is_sound = false;
    loop {
        let (why, mut blamed) = match attempt(&switched) {
            Ok(result) => return Ok(result),
            Err(failure) => failure,
        };
        if switched.is_empty() {
            return Err(why);
        }
        if blamed.is_empty() {
            debug!("searching by halves for the switch behind this: {why}");
            if !std::mem::replace(&mut is_sound, true) {
                attempt(&BTreeSet::new()).map_err(|(why, _)| why)?;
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

/// The changes on the lines that a compiler names, as `FILE:12`, `FILE:[12,`, `FILE(12,` or
/// `FILE", line 12`.
fn blame(output: &str, files: &[SourceFile], woven: &[Woven]) -> Vec<usize> {
    let mut blamed = BTreeSet::new();
    let mut is_error = true;
    for line in output.lines() {
        // Some compilers say what a place is about on the line before it.
        let is_note = line.contains("note:") && !line.contains("in expansion of macro");
        if line.contains("error") || line.contains("warning") || is_note {
            is_error = line.contains("error");
        }
        for (file, woven) in files.iter().zip(woven).filter(|_| is_error) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            let Some((_, rest)) = line.split_once(&*name) else { continue };
            let rest =
                [":[", ":", "(", "\", line "].into_iter().find_map(|sign| rest.strip_prefix(sign));
            let number = rest.and_then(|rest| {
                rest.split(|sign: char| !sign.is_ascii_digit()).next()?.parse().ok()
            });
            let on_line = woven
                .lines
                .iter()
                .filter(|(lines, _)| number.is_some_and(|number| lines.contains(&number)));
            blamed.extend(on_line.map(|&(_, change)| change));
        }
    }
    if blamed.is_empty() {
        for (file, woven) in files.iter().zip(woven) {
            blamed.extend(file.placer.suspects(output, file, woven));
        }
    }
    blamed.into_iter().collect()
}
