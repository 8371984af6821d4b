//! A `runner` for cargo that writes down how it was started. `cargo/recording.rs` reads that.
//!
//! Its arguments are the folder of the records, the target folder, and a test's own command.
//! It is no script, since a shell drops a variable such as `CARGO_BIN_EXE_my-tool`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> io::Result<()> {
    let mut arguments = env::args_os().skip(1);
    let mut path = || arguments.next().map(PathBuf::from).ok_or(io::ErrorKind::InvalidInput);
    let (records, target, mut program) = (path()?, path()?, path()?);
    let number = fs::read_dir(&records)?.count();
    let own = records.join(number.to_string());
    fs::create_dir(&own)?;
    if !program.starts_with(target) {
        program = keep(&program, &own)?;
    }

    let words = Vec::from_iter([program.into_os_string()].into_iter().chain(arguments));
    let mut fields = vec![env::current_dir()?.into_os_string(), words.len().to_string().into()];
    fields.extend(words);
    fields
        .extend(env::vars_os().map(|(name, value)| OsString::from_iter([name, "=".into(), value])));
    let bytes = fields.iter().flat_map(|field| field.as_bytes().iter().copied().chain([0]));
    fs::write(own.join("record"), Vec::from_iter(bytes))?;
    let mut log = fs::OpenOptions::new().append(true).open(records.join("log"))?;
    writeln!(log, "sneakpath-record:{number}")
}

/// rustdoc deletes the program of a documentation test as soon as it has run.
fn keep(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    let kept = folder.join(program.file_name().unwrap_or_default());
    fs::hard_link(program, &kept).or_else(|_| fs::copy(program, &kept).map(drop))?;
    Ok(kept)
}
