//! A hash of all that a copy of the project holds.

use std::path::Path;
use std::{fs, io};

use super::copy::ProjectCopy;
use super::mutants::Mutants;

impl Mutants {
    /// `is_left_out` gets absolute paths. Of a folder of installed libraries, only the time of its
    /// last change counts.
    pub fn fingerprint(&self, is_left_out: &dyn Fn(&Path) -> bool) -> Result<String, String> {
        let copy = ProjectCopy::of(&self.root)?;
        let hash = || {
            let (mut hasher, mut paths) = (blake3::Hasher::new(), vec![copy.root().to_owned()]);
            while let Some(path) = paths.pop() {
                let inner = path.strip_prefix(copy.root()).unwrap_or(&path);
                if is_left_out(&self.root.join(inner)) {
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
                            format!("{:?}", target.metadata().and_then(|it| it.modified()).ok())
                        }
                    }
                } else {
                    let entries = fs::read_dir(&path)?.map(|entry| Ok(entry?.path()));
                    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
                    entries.sort();
                    paths.extend(entries);
                    continue;
                };
                hasher.update(format!("{inner:?} {content}\n").as_bytes());
            }
            Ok::<_, io::Error>(hasher.finalize().to_string())
        };
        hash().map_err(|error| format!("cannot read {}: {error}", self.root.display()))
    }
}
