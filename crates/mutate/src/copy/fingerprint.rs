//! Hashes of all that a copy of the project holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use ignore::WalkBuilder;
use sneakpath_process::BuildError;
use walkdir::WalkDir;

use super::survey::{Stand, survey};
use super::{Foreign, Original};

/// Of one large folder, the files whose times are looked at.
const MAX_FILES_DATED: usize = 200_000;

/// The paths start at the project's root.
#[derive(Debug, Default)]
pub struct Fingerprint {
    /// A hash of each file, or where a link leads. These are the same in any checkout.
    pub contents: BTreeMap<PathBuf, String>,
    /// When each library, and all else that is not copied, last changed on this machine.
    pub libraries: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Original {
    /// `inputs` are further files and folders that the program uses. All paths are absolute.
    pub fn fingerprint(
        &self,
        inputs: &[PathBuf],
        is_left_out: &dyn Fn(&Path) -> bool,
    ) -> Result<Fingerprint, BuildError> {
        let hash = || {
            let (mut found, mut left_out) = (Fingerprint::default(), None::<PathBuf>);
            let mut installed = None::<PathBuf>;
            for (path, stand) in survey(self)? {
                let is_in = |folder: &Option<PathBuf>| folder.iter().any(|it| path.starts_with(it));
                if stand == Stand::Neighbour || self.root.starts_with(&path) || is_in(&left_out) {
                    continue;
                }
                if is_left_out(&path) {
                    left_out = Some(path);
                    continue;
                }
                if !is_in(&installed) && self.foreign.kind_of(&path) == Some(Foreign::Installed) {
                    installed = Some(path.clone());
                }
                let content = match stand {
                    Stand::Folder | Stand::Neighbour => continue,
                    // Nothing of what is installed need be the same in another checkout.
                    _ if stand == Stand::Lent || is_in(&installed) => {
                        let depth = if is_in(&installed) { 0 } else { usize::MAX };
                        found.libraries.insert(self.way_to(&path), last_change(&path, depth));
                        continue;
                    }
                    Stand::SameLink(text) => format!("{text:?}"),
                    Stand::LinkInside(target) => format!("{:?}", self.way_to(&target)),
                    _ => match fs::File::open(&path) {
                        Ok(file) => {
                            blake3::Hasher::new().update_reader(file)?.finalize().to_string()
                        }
                        Err(error) => error.kind().to_string(),
                    },
                };
                found.contents.insert(self.way_to(&path), content);
            }
            if let Some((file, text)) = self.added_file() {
                found.contents.insert(file.into(), blake3::hash(text.as_bytes()).to_string());
            }
            let is_apart =
                |it: &&PathBuf| !it.starts_with(&self.root) && !self.root.starts_with(it);
            for path in inputs.iter().filter(is_apart) {
                found.libraries.insert(self.way_to(path), last_change(path, usize::MAX));
            }
            found.libraries.insert("..".into(), self.last_change_around(is_left_out));
            Ok::<_, io::Error>(found)
        };
        hash().map_err(BuildError::file("read", &self.root))
    }

    /// In the rest of its repository, if it is only a part of one.
    fn last_change_around(&self, is_left_out: &dyn Fn(&Path) -> bool) -> Option<SystemTime> {
        let top = self.root.ancestors().find(|folder| folder.join(".git").exists());
        let (root, foreign) = (self.root.clone(), self.foreign.clone());
        let entries = WalkBuilder::new(top.filter(|top| *top != self.root)?)
            .filter_entry(move |it| it.path() != root && foreign.kind_of(it.path()).is_none())
            .build();
        let files = entries.flatten().filter(|it| it.path().is_file() && !is_left_out(it.path()));
        files.take(MAX_FILES_DATED).filter_map(|it| it.metadata().ok()?.modified().ok()).max()
    }

    fn way_to(&self, path: &Path) -> PathBuf {
        let shared = self.root.iter().zip(path).take_while(|(one, other)| one == other).count();
        let up = self.root.iter().skip(shared).map(|_| "..".as_ref());
        up.chain(path.iter().skip(shared)).collect()
    }
}

fn last_change(path: &Path, depth: usize) -> Option<SystemTime> {
    let entries = WalkDir::new(path).follow_root_links(false).max_depth(depth).into_iter();
    entries
        .flatten()
        .take(MAX_FILES_DATED)
        .filter_map(|it| it.metadata().ok()?.modified().ok())
        .max()
}
