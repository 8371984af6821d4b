//! Puts the files of a copy back as they were.

use std::collections::BTreeMap;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sneakpath_process::os::{self, FileId};
use sneakpath_process::{TemporaryFolder, remove_tree, unconfined};

use super::ProjectCopy;
use super::foreign::is_among;

/// Some file systems count in whole seconds.
const COARSEST_TIME: Duration = Duration::from_secs(1);

/// The files of a copy at one moment.
pub(crate) struct Snapshot {
    entries: BTreeMap<PathBuf, Entry>,
    /// The names of folders that are left as they are.
    kept: Vec<&'static str>,
    /// The files that differ from the user's, where no mutant can reach them.
    saved: TemporaryFolder,
    saved_count: usize,
    /// Each file and folder with its last change, from a moment at which all were as they should be.
    /// To look at these costs far less than to list the folders.
    untouched: Option<Vec<(PathBuf, SystemTime)>>,
}

enum Entry {
    Folder(Permissions, SystemTime),
    Link(PathBuf, FileId),
    File { stamp: Stamp, source: PathBuf },
}

/// Any write changes it.
#[derive(PartialEq)]
struct Stamp {
    id: FileId,
    bytes: u64,
    modified: SystemTime,
    permissions: Permissions,
}

impl Stamp {
    fn of(about: &Metadata) -> io::Result<Self> {
        let (id, permissions) = (os::id_in(about), about.permissions());
        Ok(Self { id, bytes: about.len(), modified: about.modified()?, permissions })
    }
}

fn last_change(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().ok().as_ref().map(os::last_change_in)
}

impl Entry {
    fn is_as(&self, about: &Metadata) -> bool {
        match self {
            Self::Folder(..) => about.is_dir(),
            Self::Link(_, id) => about.is_symlink() && os::id_in(about) == *id,
            Self::File { stamp, .. } => Stamp::of(about).is_ok_and(|now| now == *stamp),
        }
    }
}

impl Snapshot {
    /// Where the sources never change, `keeps_compiled` spares each run from compiling them again.
    pub fn of(copy: &ProjectCopy, keeps_compiled: bool) -> io::Result<Self> {
        let kept = if keeps_compiled { copy.original.foreign.compiled.clone() } else { Vec::new() };
        let saved = unconfined(TemporaryFolder::new)?;
        let mut snapshot =
            Self { entries: BTreeMap::new(), kept, saved, saved_count: 0, untouched: None };
        snapshot.retake(copy).map(|()| snapshot)
    }

    /// Takes the copy as it is now.
    pub fn retake(&mut self, copy: &ProjectCopy) -> io::Result<()> {
        self.untouched = None;
        let (mut before, mut paths) = (std::mem::take(&mut self.entries), vec![copy.tree()]);
        while let Some(path) = paths.pop() {
            let about = path.symlink_metadata()?;
            let entry = if about.is_dir() {
                paths.extend(self.entries_of(&path)?);
                Entry::Folder(about.permissions(), about.modified()?)
            } else if before.get(&path).is_some_and(|entry| entry.is_as(&about)) {
                before.remove(&path).expect("it was just found")
            } else if about.is_symlink() {
                Entry::Link(fs::read_link(&path)?, os::id_in(&about))
            } else if about.is_file() {
                Entry::File { stamp: Stamp::of(&about)?, source: self.save(copy, &path, &about)? }
            } else {
                continue;
            };
            self.entries.insert(path, entry);
        }
        before.into_values().try_for_each(|entry| match entry {
            Entry::File { source, .. } if source.starts_with(self.saved.path()) => {
                fs::remove_file(source)
            }
            _ => Ok(()),
        })
    }

    /// Where the file can be had again.
    fn save(&mut self, copy: &ProjectCopy, file: &Path, about: &Metadata) -> io::Result<PathBuf> {
        let (users, outline) =
            (copy.original_of(file), |it: &Metadata| (it.len(), it.modified().ok()));
        if users.metadata().is_ok_and(|it| outline(&it) == outline(about)) {
            return Ok(users);
        }
        self.saved_count += 1;
        let saved = self.saved.path().join(self.saved_count.to_string());
        os::copy_with_time(file, &saved).map(|()| saved)
    }

    fn entries_of(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        paths.filter(|path| !path.as_ref().is_ok_and(|it| is_among(it, &self.kept))).collect()
    }

    /// Whether a file has been made or removed since, even if that was taken back.
    pub fn has_other_entries(&self) -> bool {
        self.entries.iter().any(|(path, entry)| match entry {
            Entry::Folder(_, then) => {
                path.metadata().and_then(|it| it.modified()).ok() != Some(*then)
            }
            _ => false,
        })
    }

    /// Tells whether anything had changed.
    pub fn restore(&mut self, copy: &ProjectCopy) -> io::Result<bool> {
        let is_as_then = |(path, then): &(PathBuf, _)| last_change(path) == Some(*then);
        if self.untouched.as_ref().is_some_and(|all| all.iter().all(is_as_then)) {
            return Ok(false);
        }
        let has_changed = self.restore_each(copy)?;
        self.untouched = if has_changed { None } else { self.last_changes() };
        Ok(has_changed)
    }

    /// `None` if one is so recent that the next change could get the same time.
    fn last_changes(&self) -> Option<Vec<(PathBuf, SystemTime)>> {
        let mut paths = Vec::new();
        for (path, entry) in &self.entries {
            match entry {
                Entry::Link(..) => continue,
                Entry::File { .. } => {}
                Entry::Folder(..) => {
                    paths.extend(self.kept.iter().map(|it| path.join(it)).filter(|it| it.exists()));
                }
            }
            paths.push(path.clone());
        }
        let settled = SystemTime::now() - COARSEST_TIME;
        let dated =
            |path: PathBuf| last_change(&path).filter(|it| *it < settled).map(|it| (path, it));
        paths.into_iter().map(dated).collect()
    }

    fn restore_each(&mut self, copy: &ProjectCopy) -> io::Result<bool> {
        let (mut paths, mut unchanged, mut has_changed) = (vec![copy.tree()], 0, false);
        while let Some(path) = paths.pop() {
            let Ok(about) = path.symlink_metadata() else { continue };
            let Some(entry) = self.entries.get(&path).filter(|entry| entry.is_as(&about)) else {
                has_changed = true;
                remove_tree(&path)?;
                continue;
            };
            unchanged += 1;
            if let Entry::Folder(permissions, _) = entry {
                if about.permissions() != *permissions {
                    fs::set_permissions(&path, permissions.clone())?;
                }
                self.remove_stale_products(&path)?;
                paths.extend(self.entries_of(&path)?);
            }
        }
        if unchanged < self.entries.len() {
            self.make_missing()?;
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// A test may write a source file and load it. What was compiled from that is its leaving too.
    fn remove_stale_products(&self, folder: &Path) -> io::Result<()> {
        let kept = self.kept.iter().map(|name| folder.join(name)).filter(|it| !it.is_symlink());
        let products = kept.filter_map(|it| fs::read_dir(it).ok());
        for product in products.flatten() {
            let product = product?.path();
            let stem = product.file_prefix().unwrap_or_default();
            let is_alike = |path: &Path| {
                path.as_os_str()
                    .as_encoded_bytes()
                    .starts_with(folder.join(stem).as_os_str().as_encoded_bytes())
            };
            let mut sources =
                self.entries.range(folder.join(stem)..).take_while(|it| is_alike(it.0));
            let has_source = sources.any(|(path, entry)| {
                path.parent() == Some(folder)
                    && path.file_prefix() == Some(stem)
                    && path.symlink_metadata().is_ok_and(|it| it.is_file() && entry.is_as(&it))
            });
            if !has_source {
                remove_tree(&product)?;
            }
        }
        Ok(())
    }

    fn make_missing(&mut self) -> io::Result<()> {
        for (path, entry) in &mut self.entries {
            if path.symlink_metadata().is_ok() {
                continue;
            }
            match entry {
                Entry::Folder(..) => fs::create_dir(path)?,
                Entry::Link(target, id) => {
                    os::symlink(target, path)?;
                    *id = os::id_in(&path.symlink_metadata()?);
                }
                Entry::File { stamp, source } => {
                    os::copy_with_time(source, path)?;
                    *stamp = Stamp::of(&path.metadata()?)?;
                }
            }
        }
        Ok(())
    }
}
