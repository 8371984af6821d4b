//! Decides what a copy holds in place of each file of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use ignore::gitignore::Gitignore;
use sneakpath_process::{TEMPORARY_PREFIX, os};
use walkdir::WalkDir;

use super::{Foreign, Original};

const MAX_FILES: usize = 100_000;
const MAX_BYTES: u64 = 2 << 30;
/// A larger folder that is not the project's own is lent. It is most likely data, or an old build.
const MAX_FILES_BESIDE: usize = 20_000;
const MAX_BYTES_BESIDE: u64 = 256 << 20;
/// Of one folder above the project.
const MAX_NEIGHBOURS: usize = 10_000;
const MAX_POINTER_BYTES: u64 = 256 << 10;
/// What lies here is no user's, and may work only where it is.
const SYSTEM: &[&str] = &["/bin", "/dev", "/etc", "/lib", "/nix", "/proc", "/sbin", "/sys", "/usr"];

/// What stands for a path in the copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stand {
    Folder,
    File,
    /// A link with the same relative text, which leads to the same place in the copy.
    SameLink(PathBuf),
    /// A link to the copy of this path.
    LinkInside(PathBuf),
    /// A file of an installed library that names the project. Its copy names the copy.
    Pointer,
    /// A link to the user's own file or folder: libraries, and what is too large.
    Lent,
    /// The same for what merely lies around the project.
    Neighbour,
}

/// By the user's absolute paths, so a folder comes before what it holds.
pub(super) fn survey(original: &Original) -> io::Result<BTreeMap<PathBuf, Stand>> {
    let ignored = Gitignore::new(original.root.join(".gitignore")).0;
    let mut survey = Survey {
        original,
        ignored,
        stands: BTreeMap::new(),
        files: 0,
        bytes: 0,
        targets: Vec::new(),
    };
    survey.add_folder(&original.root)?;
    while let Some(target) = survey.targets.pop() {
        survey.add_outside(&target)?;
    }
    survey.add_surroundings();
    Ok(survey.stands)
}

struct Survey<'a> {
    original: &'a Original,
    ignored: Gitignore,
    stands: BTreeMap<PathBuf, Stand>,
    files: usize,
    bytes: u64,
    /// Where links lead out of the project.
    targets: Vec<PathBuf>,
}

impl Survey<'_> {
    fn add_folder(&mut self, top: &Path) -> io::Result<()> {
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            let entries = match fs::read_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    self.stands.insert(folder, Stand::Lent);
                    continue;
                }
                entries => entries?,
            };
            self.stands.insert(folder, Stand::Folder);
            for entry in entries {
                let entry = entry?;
                let (path, kind) = (entry.path(), entry.file_type()?);
                match self.original.foreign.kind_of(&path) {
                    Some(Foreign::Installed) => self.add_installed(&path, &path),
                    // Builds ask it for a version, but only the kernel can keep them from writing.
                    Some(Foreign::History) if os::can_confine() => self.add(path, Stand::Neighbour),
                    Some(Foreign::History | Foreign::Made) => {}
                    None if is_temporary(&path)
                        || self.original.overlay.as_ref().is_some_and(|it| it.file == path) => {}
                    None if kind.is_symlink() => self.add_link(path)?,
                    None if kind.is_dir() && self.is_ignored(&path) && self.is_large(&path) => {
                        self.add(path, Stand::Lent);
                    }
                    None if kind.is_dir() => folders.push(path),
                    None if kind.is_file() => self.add_file(path)?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, stand: Stand) {
        self.stands.insert(path, stand);
    }

    fn add_file(&mut self, path: PathBuf) -> io::Result<()> {
        self.files += 1;
        self.bytes += path.metadata().map_or(0, |about| about.len());
        if self.files > MAX_FILES || self.bytes > MAX_BYTES {
            return Err(io::Error::other("it has more than 100,000 files or 2 GiB"));
        }
        self.add(path, Stand::File);
        Ok(())
    }

    fn add_link(&mut self, link: PathBuf) -> io::Result<()> {
        let text = fs::read_link(&link)?;
        let named = without_dots(&link.with_file_name(&text));
        let target = link.canonicalize().unwrap_or_else(|_| named.clone());
        let is_plain = text.is_relative() && named == target;
        self.targets.push(target.clone());
        self.add(link, if is_plain { Stand::SameLink(text) } else { Stand::LinkInside(target) });
        Ok(())
    }

    /// Tests may write through a link, so what it leads to is copied if that can be done.
    fn add_outside(&mut self, target: &Path) -> io::Result<()> {
        let Original { root, foreign, .. } = self.original;
        let is_known = self.stands.contains_key(target) || target.starts_with(root);
        if is_known || root.starts_with(target) || !target.exists() {
            return Ok(());
        }
        let above = || target.ancestors().skip(1);
        if above().any(|folder| self.stands.get(folder).is_some_and(|it| *it != Stand::Folder)) {
            return Ok(());
        }
        let is_foreign = SYSTEM.iter().any(|folder| target.starts_with(folder))
            || target.ancestors().any(|it| !root.starts_with(it) && foreign.kind_of(it).is_some());
        let is_program = target.is_file() && os::is_executable(target);
        if is_foreign || is_program || self.is_large(target) {
            self.add(target.into(), Stand::Lent);
        } else if target.is_dir() {
            self.add_folder(target)?;
        } else if target.is_file() {
            self.add_file(target.into())?;
        }
        Ok(())
    }

    /// Libraries are lent, but for the few entries that lead back to the project.
    fn add_installed(&mut self, path: &Path, top: &Path) {
        let Original { root, foreign, .. } = self.original;
        let inner = path.strip_prefix(top).unwrap_or(path);
        let is_link = path.is_symlink();
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        if foreign.is_library_cache(inner) {
            return;
        }
        if is_link && path != top && self.is_projects_own(&target) {
            self.add(path.into(), Stand::LinkInside(target));
        } else if is_link && path != top && target.is_dir() && target.parent() == path.parent() {
            // As `lib64` beside `lib`.
            self.add(path.into(), Stand::LinkInside(target));
        } else if path.is_dir() && foreign.may_hold_pointers(inner) && (!is_link || path == top) {
            self.add(path.into(), Stand::Folder);
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                self.add_installed(&entry.path(), top);
            }
        } else if !is_link && foreign.may_be_pointer(inner) && names(path, root) {
            self.add(path.into(), Stand::Pointer);
        } else {
            self.add(path.into(), Stand::Lent);
        }
    }

    fn is_projects_own(&self, path: &Path) -> bool {
        let Original { root, foreign, .. } = self.original;
        let mut inside = path.ancestors().take_while(|it| it != root);
        path.starts_with(root) && inside.all(|it| foreign.kind_of(it) != Some(Foreign::Installed))
    }

    /// The folders above what is copied, with their other entries lent. So `../common` and the
    /// settings that tools look for upwards are found.
    fn add_surroundings(&mut self) {
        let mut above = BTreeSet::new();
        for path in self.stands.keys() {
            let missing = path.ancestors().skip(1).take_while(|it| !self.stands.contains_key(*it));
            above.extend(missing.map(Path::to_owned));
        }
        self.stands.extend(above.iter().map(|folder| (folder.clone(), Stand::Folder)));
        for folder in above {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            for path in entries.take(MAX_NEIGHBOURS).map(|entry| entry.path()) {
                if self.stands.contains_key(&path) || is_temporary(&path) {
                    continue;
                }
                if self.original.foreign.is_inherited(&path) {
                    self.add_installed(&path, &path);
                } else {
                    self.add(path, Stand::Neighbour);
                }
            }
        }
    }

    fn is_ignored(&self, folder: &Path) -> bool {
        folder.starts_with(&self.original.root) && self.ignored.matched(folder, true).is_ignore()
    }

    fn is_large(&self, path: &Path) -> bool {
        let is_own = |it: &walkdir::DirEntry| self.original.foreign.kind_of(it.path()).is_none();
        let mut bytes = 0;
        WalkDir::new(path).into_iter().filter_entry(is_own).flatten().zip(1..).any(|(it, count)| {
            bytes += it.metadata().map_or(0, |about| about.len());
            count > MAX_FILES_BESIDE || bytes > MAX_BYTES_BESIDE
        })
    }
}

/// A folder of this run or of another.
fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(TEMPORARY_PREFIX.as_bytes())
        && path.parent().and_then(os::file_id) == os::file_id(&std::env::temp_dir())
}

/// Whether a small text file holds this path.
fn names(file: &Path, folder: &Path) -> bool {
    file.metadata().is_ok_and(|about| about.is_file() && about.len() <= MAX_POINTER_BYTES)
        && fs::read_to_string(file).is_ok_and(|text| text.contains(&*folder.to_string_lossy()))
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
