//! Hashes of all that a copy of the project holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use sneakpath_process::BuildError;

use super::{ForeignFolders, ProjectCopy};

/// The paths start at the project's root.
#[derive(Debug, Default)]
pub struct Fingerprint {
    /// A hash of each file, or where a link leads. These are the same in any checkout.
    pub contents: BTreeMap<PathBuf, String>,
    /// When each folder of installed libraries last changed on this machine.
    pub libraries: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Fingerprint {
    pub(crate) fn of(
        root: &Path,
        foreign: &ForeignFolders,
        is_left_out: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, BuildError> {
        let copy = ProjectCopy::of(root, foreign)?;
        let hash = || {
            let (mut found, mut paths) = (Self::default(), vec![copy.root().to_owned()]);
            while let Some(path) = paths.pop() {
                let inner = path.strip_prefix(copy.root()).unwrap_or(&path);
                if is_left_out(&root.join(inner)) {
                    continue;
                }
                let content = if path.is_file() {
                    blake3::Hasher::new()
                        .update_reader(fs::File::open(&path)?)?
                        .finalize()
                        .to_string()
                } else if path.is_symlink() {
                    let target = fs::read_link(&path)?;
                    match target.strip_prefix(copy.root()) {
                        Ok(inner) => format!("{inner:?}"),
                        Err(_) => {
                            let changed = target.metadata().and_then(|it| it.modified()).ok();
                            found.libraries.insert(inner.into(), changed);
                            continue;
                        }
                    }
                } else {
                    let entries = fs::read_dir(&path)?.map(|entry| Ok(entry?.path()));
                    paths.extend(entries.collect::<io::Result<Vec<_>>>()?);
                    continue;
                };
                found.contents.insert(inner.into(), content);
            }
            Ok::<_, io::Error>(found)
        };
        hash().map_err(BuildError::file("read", root))
    }
}
