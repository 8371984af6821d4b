//! The files that a build has made in one copy, kept so that no other copy needs that build.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, os};
use walkdir::{DirEntry, WalkDir};

use super::fork::Fork;
use super::sharing::copy_of;

/// Folders in which a tool keeps its books.
const NO_PRODUCTS: [&str; 6] =
    [".git", ".gradle", "build/tmp", "build/test-results", "target/surefire", "surefire-reports"];
const FILES: &str = "files";
/// Holds the path of the copy that made them. It is written last.
const ORIGIN: &str = "origin";

/// When a build ran.
pub(super) struct Span<'a> {
    pub start: SystemTime,
    /// The lives of its JVMs of tests. What changed then is no product: a mutant that fails to write
    /// a file must not find it there.
    pub tests: &'a [RangeInclusive<SystemTime>],
}

/// Keeps none if the tests may have changed one.
pub(super) fn keep(
    store: &Path,
    span: &Span<'_>,
    forks: &[Fork],
    job: &Job,
) -> Result<(), BuildError> {
    let Some(products) = find(span, &class_folders(forks, job), job) else { return Ok(()) };
    let keep_all = || {
        fs::create_dir_all(store.join(FILES))?;
        for (path, kept) in
            products.iter().map(|it| (job.root.join(it), store.join(FILES).join(it)))
        {
            if path.is_dir() {
                fs::create_dir_all(kept)?;
            } else {
                fs::create_dir_all(kept.parent().unwrap_or(store))?;
                os::copy_with_time(&path, &kept)?;
            }
        }
        fs::write(store.join(ORIGIN), copy_of(job))
    };
    keep_all().map_err(BuildError::file("write in", store))
}

/// Puts them into the job's copy, and tells whether any were kept.
pub(super) fn take(store: &Path, forks: &[Fork], job: &Job) -> Result<bool, BuildError> {
    let (copy, files) = (copy_of(job), store.join(FILES));
    let origin = fs::read(store.join(ORIGIN)).unwrap_or_default();
    if origin.len() != copy.len() {
        return Ok(false);
    }
    let take_all = || {
        // The user's last build may have left classes whose sources are gone.
        let old = class_folders(forks, job).into_iter().flat_map(WalkDir::new).flatten();
        old.filter(is_class).try_for_each(|class| fs::remove_file(class.path()))?;
        for entry in WalkDir::new(&files) {
            let entry = entry?;
            let place = job.root.join(entry.path().strip_prefix(&files).map_err(io::Error::other)?);
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(place)?,
                false => copy_replacing(entry.path(), &place, &origin, copy.as_bytes())?,
            }
        }
        Ok(true)
    };
    take_all().map_err(BuildError::file("write in", &job.root))
}

/// By their paths from the root.
fn find(span: &Span<'_>, class_folders: &BTreeSet<&Path>, job: &Job) -> Option<Vec<PathBuf>> {
    let is_by_tests = |time| span.tests.iter().any(|life| life.contains(&time));
    let may_hold = |it: &DirEntry| {
        it.depth() == 0 || !NO_PRODUCTS.iter().any(|folder| it.path().ends_with(folder))
    };
    let mut products = Vec::new();
    for entry in WalkDir::new(&job.root).into_iter().filter_entry(may_hold) {
        let entry = entry.ok()?;
        let about = entry.metadata().ok()?;
        let changed = os::last_change_in(&about);
        let born = about.created().unwrap_or(changed);
        let is_made = born >= span.start && !is_by_tests(born);
        let is_loaded = class_folders.iter().any(|folder| entry.path().starts_with(folder));
        let is_product = match () {
            () if is_by_tests(changed) && (is_loaded || is_made && about.is_file()) => return None,
            () if about.is_symlink() && is_made => return None,
            () if about.is_dir() => is_made,
            () if is_loaded && is_class(&entry) => true,
            () => about.is_file() && changed >= span.start && !is_by_tests(changed),
        };
        products.extend(
            entry.path().strip_prefix(&job.root).ok().filter(|_| is_product).map(Path::to_owned),
        );
    }
    Some(products)
}

pub(super) fn class_folders<'a>(forks: &'a [Fork], job: &Job) -> BTreeSet<&'a Path> {
    let entries = forks.iter().flat_map(|fork| &fork.jvm.class_path).map(PathBuf::as_path);
    entries.filter(|entry| entry.starts_with(&job.root)).collect()
}

fn is_class(entry: &DirEntry) -> bool {
    entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "class")
}

/// A filtered resource, or a constant of a class, may hold the path of its copy.
fn copy_replacing(from: &Path, to: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let (mut bytes, about) = (fs::read(from)?, from.metadata()?);
    for start in Vec::from_iter(memchr::memmem::find_iter(&bytes, old)) {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    sneakpath_process::remove_tree(to)?;
    fs::write(to, bytes)?;
    File::open(to)?.set_modified(about.modified()?)?;
    fs::set_permissions(to, about.permissions())
}
