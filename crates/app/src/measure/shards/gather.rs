//! Finds the result files, and holds them to being whole rounds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Shard;
use super::file::ResultFile;
use super::inputs::first_of;
use crate::error::{Error, Result};
use crate::files;

/// A CI system unpacks each job's files into a folder of its own.
const DEPTH: usize = 3;

pub(super) type Found = (PathBuf, ResultFile);

pub fn is_result_file(path: &Path) -> bool {
    path.file_name().and_then(|name| Shard::of_file_name(name.to_str()?)).is_some()
}

/// By round and shard, so that the order of the paths makes no difference. A shard passes over
/// its `own_folder`, which the others of its round are filling.
pub(super) fn read(named: &[PathBuf], own_folder: Option<&Path>) -> Result<Vec<Found>> {
    let is_own = |file: &PathBuf| {
        let folder = Path::new(".").join(files::folder_of(file));
        own_folder.is_some_and(|own| files::is_same(own, &folder))
    };
    let mut found = Vec::new();
    for path in named {
        let mut paths = if path.is_dir() { files_under(path)? } else { vec![path.clone()] };
        paths.retain(|it| it == path || is_result_file(it));
        if paths.is_empty() {
            let why = format!("there is no shard-K-of-N.json in {}", path.display());
            return Err(Error::Input(why));
        }
        paths.retain(|it| !is_own(it));
        if paths.is_empty() {
            return Err(Error::Input(format!(
                "this shard would write among the results in {}; give each round its own --shard-dir",
                path.display()
            )));
        }
        for path in paths {
            found.push((path.clone(), ResultFile::read(&path)?));
        }
    }
    found.sort_by_key(|(path, file)| (file.round, file.shard, path.clone()));
    Ok(found)
}

/// A campaign on a cluster tags its folder, and merges its own results.
fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    let is_campaign = |it: &DirEntry| it.depth() > 0 && it.path().join("CACHEDIR.TAG").exists();
    let walk = WalkDir::new(top).follow_links(true).max_depth(DEPTH + 1).into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !is_campaign(entry)) {
        let entry = entry
            .map_err(|error| Error::Input(format!("cannot read {}: {error}", top.display())))?;
        found.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Ok(found)
}

/// Gives the number of rounds. A shard may be there twice.
pub(super) fn count_rounds(found: &[Found]) -> Result<usize> {
    let mut rounds = BTreeMap::<usize, Vec<&Found>>::new();
    found.iter().for_each(|it| rounds.entry(it.1.round).or_default().push(it));
    let refuse = |why: String| Err(Error::Input(format!("{why}; nothing is merged")));
    for (expected, (&round, files)) in (1..).zip(&rounds) {
        let (first, of) = (files[0].0.display(), files[0].1.of);
        if round != expected {
            return refuse(format!("{first} is of round {round}, and round {expected} is missing"));
        }
        if let Some((path, other)) = files.iter().find(|(_, file)| file.of != of) {
            let (path, other) = (path.display(), other.of);
            return refuse(format!("{path} is one of {other} shards, but {first} is one of {of}"));
        }
        let absent = (1..=of).filter(|&it| !files.iter().any(|(_, file)| file.shard == it));
        let absent: Vec<_> = absent.map(|number| Shard { number, of }.file_name()).collect();
        if !absent.is_empty() {
            let verb = if absent.len() == 1 { "is" } else { "are" };
            let round = if rounds.len() > 1 { format!(" in round {round}") } else { String::new() };
            return refuse(format!("{} {verb} missing{round}", first_of(&absent)));
        }
    }
    Ok(rounds.len())
}
