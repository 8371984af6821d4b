//! Where a mutant may write besides its copy.

use std::fs;
use std::path::{Path, PathBuf};

/// These caches without the project, which may lie in one, as a downloaded package does.
pub fn around(caches: Vec<PathBuf>, project: &Path) -> Vec<PathBuf> {
    let mut open = Vec::from_iter(caches.iter().filter_map(|cache| cache.canonicalize().ok()));
    let mut places = Vec::new();
    while let Some(place) = open.pop() {
        if !project.starts_with(&place) && !place.starts_with(project) {
            places.push(place);
        } else if !place.starts_with(project) {
            let entries = fs::read_dir(place).into_iter().flatten().flatten();
            open.extend(entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()));
        }
    }
    places
}
