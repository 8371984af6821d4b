//! Processes that have left their group, as a daemon does.

use std::fs;
use std::path::Path;

use super::stat::{GROUP, START, TERMINAL, fields};

/// Those that were started in a temporary folder, each with its group. They are known by their
/// `TMPDIR`, or else by working there with no terminal, which no shell of the user's does.
pub(crate) fn processes_from(folder: &Path) -> Vec<(i32, i32)> {
    let Some(own_start) = fields(Path::new("/proc/self")).map(|fields| fields[START]) else {
        return Vec::new();
    };
    let variable = [b"TMPDIR=", folder.as_os_str().as_encoded_bytes(), b"/"].concat();
    let stray = |entry: fs::DirEntry| {
        let (id, place) = (entry.file_name().to_str()?.parse().ok()?, entry.path());
        // A thread of the kernel has no program, and most processes are such. This is quick to ask.
        fs::read_link(place.join("exe")).ok()?;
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
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(stray).collect()
}
