//! Processes that outlive their parent: in its group, or outside it, as a daemon is.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::stat::{GROUP, START, TERMINAL, fields};

/// Those that were started in a temporary folder, each with its group. They are known by their
/// `TMPDIR`, or else by working there with no terminal, which no shell of the user's does.
pub(crate) fn processes_from(folder: &Path) -> Vec<(i32, i32)> {
    let Some(own_start) = fields(Path::new("/proc/self")).map(|fields| fields[START]) else {
        return Vec::new();
    };
    let variable = [b"TMPDIR=", folder.as_os_str().as_encoded_bytes(), b"/"].concat();
    let stray = |(id, place): (i32, PathBuf)| {
        let fields = fields(&place).filter(|fields| fields[START] >= own_start)?;
        let works_there =
            || fs::read_link(place.join("cwd")).is_ok_and(|it| it.starts_with(folder));
        let has_variable = || {
            let all = fs::read(place.join("environ")).unwrap_or_default();
            all.split(|&byte| byte == 0).any(|it| it.starts_with(&variable))
        };
        (fields[TERMINAL] == 0 && works_there() || has_variable())
            .then_some((id, fields[GROUP] as i32))
    };
    living().filter_map(stray).collect()
}

/// Whether all that is left of a group has ended. In many containers nothing reaps those for a while.
pub(crate) fn has_only_zombies(group: i32) -> bool {
    living().all(|(_, place)| fields(&place).is_none_or(|it| it[GROUP] != i64::from(group)))
}

/// Each with its folder. Zombies and the kernel's threads have no program, which is quick to ask.
fn living() -> impl Iterator<Item = (i32, PathBuf)> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let (id, place) = (entry.file_name().to_str()?.parse().ok()?, entry.path());
        let program = fs::read_link(place.join("exe"));
        (!program.is_err_and(|error| error.kind() == ErrorKind::NotFound)).then_some((id, place))
    })
}
