//! The files of a project that its own authors wrote.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use sneakpath_languages::foreign_folders;

/// Those below `top`, in order, without hidden files, foreign folders and what git ignores. Links are listed, not
/// followed. A file or folder that is not `wanted` is left out with all that it holds.
pub fn own_files(
    top: &Path,
    is_wanted: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> {
    let foreign = foreign_folders();
    let walk = WalkBuilder::new(top)
        .standard_filters(false)
        .hidden(true)
        .git_ignore(true)
        .git_exclude(true)
        .parents(true)
        // In a repository, no file above its top applies.
        .require_git(top.ancestors().any(|folder| folder.join(".git").exists()))
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |it| foreign.kind_of(it.path()).is_none() && is_wanted(it.path()))
        .build();
    walk.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type()?.is_dir()).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(error)),
    })
}
