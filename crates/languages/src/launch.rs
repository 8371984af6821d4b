//! Puts the embedded files of a driver on disk, and starts it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use sneakpath_process::{BuildCache, BuildError, Invocation};

/// Each file is a path from `folder`, and a text.
pub(crate) fn write_files(folder: &Path, files: &[(&str, &str)]) -> Result<(), BuildError> {
    files.iter().try_for_each(|(name, text)| {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&file, text))
            .map_err(BuildError::file("write", &file))
    })
}

/// A folder of the cache that holds these files.
pub(crate) fn unpack(
    builds: &BuildCache,
    kind: &str,
    files: &[(&str, &str)],
) -> Result<PathBuf, BuildError> {
    let key = Vec::from_iter(files.iter().map(|(_, text)| text.as_bytes()));
    builds.cached(kind, &key, |folder| write_files(folder, files))
}

/// For a runtime that cannot move descriptors itself: a shell moves the protocol to 3 and 4, and
/// sends standard output to standard error. Then nothing that the code prints can disturb the protocol.
pub(crate) fn with_protocol_moved(folder: &Path, program: impl AsRef<OsStr>) -> Invocation {
    const MOVE: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#;
    Invocation::new(folder, "/bin/sh").args(["-c", MOVE, "sh"]).arg(program)
}

/// Makes the files with these endings newer than all that was built from them.
pub(crate) fn touch_sources(root: &Path, endings: &[&str]) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(root) {
        let entry = entry?;
        let ending = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file() && endings.iter().any(|it| ending == *it) {
            fs::File::open(entry.path())?.set_modified(SystemTime::now())?;
        }
    }
    Ok(())
}
