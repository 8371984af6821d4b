//! The one rule for every file that a command is asked to write: only an earlier result of the
//! same kind is replaced, and not one that was edited since.

mod kind;
mod recipe;
mod seal;
mod suite;
mod suite_outline;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub use kind::Kind;
use kind::Standing;
pub(crate) use kind::{
    LEARNED_SIGNATURE, MATRIX_COLUMNS, REPORT_SIGNATURE, SUMMARY_SIGNATURE, is_learned,
    with_comment,
};
pub use recipe::Recipe;
pub(crate) use suite_outline::is_own_name;

use crate::error::{Error, Result};
use crate::files;

/// Refuses a path whose content would be lost. A command asks before its work, and [`write`] asks
/// again.
pub fn guard(path: &Path, kind: Kind<'_>) -> Result<()> {
    let name = path.display();
    let unwritable =
        |why: &dyn ToString| Error::Input(format!("cannot write {name}: {}", why.to_string()));
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        other => other.map_err(|error| unwritable(&error))?,
    };
    if existing.is_dir() {
        return Err(unwritable(&"it is a folder"));
    }
    if existing.len() == 0 || files::is_stream(path) {
        return Ok(());
    }
    let why = match kind.standing_of(path).map_err(|error| unwritable(&error))? {
        Standing::Replaceable => return Ok(()),
        Standing::Edited => "was edited by hand after Sneakpath wrote it".to_owned(),
        Standing::HoldsOwnTest => "holds a test of your own".to_owned(),
        Standing::Foreign => format!("is not {} that Sneakpath wrote", kind.name()),
    };
    Err(Error::Input(format!(
        "{name} {why}, so it is not overwritten: name another file, or delete this one first"
    )))
}

pub fn is_result(path: &Path, kind: Kind<'_>) -> bool {
    kind.standing_of(path).is_ok_and(|standing| standing == Standing::Replaceable)
}

/// Refuses to write over what the result is made from, even if that is of the same kind.
pub fn spare<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match inputs.into_iter().find(|input| input.is_file() && files::is_same(input, path)) {
        Some(input) => Err(Error::Input(format!(
            "{} is an input of this command, so it is not overwritten: name another file",
            input.display()
        ))),
        None => Ok(()),
    }
}

pub fn write(
    path: &Path,
    kind: Kind<'_>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    guard(path, kind)?;
    files::write(path, fill)
}

pub fn write_text(path: &Path, kind: Kind<'_>, text: &str) -> Result<()> {
    write(path, kind, |file| file.write_all(text.as_bytes()))
}

/// `fill` writes the suite's fields, each with a comma after it. The seal is added as the last.
pub fn write_suite(
    path: &Path,
    kind: Kind<'_>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write(path, kind, |file| seal::write_json(file, fill))
}

/// Guards the path of a suite that is made from the files `inputs`. If it `keeps_all` their tests,
/// it may be one of them, even the user's own, which then stays the user's own.
pub fn guard_suite(path: &Path, inputs: &[PathBuf], keeps_all: bool) -> Result<Kind<'static>> {
    let Err(refusal) = guard(path, Kind::Suite) else { return Ok(Kind::Suite) };
    if !inputs.iter().any(|input| files::is_same(input, path)) {
        let safe = Vec::from_iter(inputs.iter().flat_map(|input| suite_outline::own_names(input)));
        let is_remade = !safe.is_empty()
            && is_result(path, Kind::RemadeSuite)
            && suite_outline::own_names(path).iter().all(|name| safe.contains(name));
        return if is_remade { Ok(Kind::RemadeSuite) } else { Err(refusal) };
    }
    match suite_outline::extra_field(path) {
        _ if !keeps_all => Err(refusal),
        Some(field) => Err(Error::Input(format!(
            "{} would lose its field `{field}`, so it is not overwritten: name another file",
            path.display()
        ))),
        None => Ok(Kind::OwnSuite),
    }
}
