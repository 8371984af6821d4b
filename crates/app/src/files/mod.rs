//! Reading files within a limit, and writing them whole or not at all.

pub mod csv_writer;
pub mod output;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use sneakpath_model::{MAX_FILE_BYTES, Source, closest};
use sneakpath_process::os;

use crate::error::{Error, Result};

/// How the name of a file starts while it is being written.
const DRAFT: &str = ".sneakpath-draft-";
/// The system gives up on a longer chain too.
const MAX_LINKS: usize = 40;

pub fn read(path: &Path) -> Result<Source> {
    let name = path.display().to_string();
    match read_within_limit(path) {
        Ok(bytes) => Ok(Source::decode(name, &bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(not_found(path)),
        Err(error) => Err(Error::Input(format!("cannot read {name}: {error}"))),
    }
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_BYTES as u64;
    let too_large = || io::Error::other(format!("it is larger than {} MiB", limit >> 20));
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no size to ask for.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn not_found(path: &Path) -> Error {
    let siblings = names_in(folder_of(path)).unwrap_or_default();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let hint = closest(&name, siblings.iter().map(String::as_str))
        .map(|close| format!("; did you mean {}?", path.with_file_name(close).display()));
    Error::Input(format!("there is no file {}{}", path.display(), hint.unwrap_or_default()))
}

/// The folder that holds a file. It is empty for the current one, so that joined paths stay short.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The names of the files in a folder, sorted.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(Path::new(".").join(folder))?.flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let mut names: Vec<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

/// Whether both exist and are one file or folder, by whatever paths and links.
pub fn is_same(one: &Path, other: &Path) -> bool {
    os::file_id(one).is_some_and(|one| Some(one) == os::file_id(other))
}

/// The path, and then each that a symbolic link leads to. The last need not exist.
fn chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    std::iter::successors(Some(Path::new(".").join(path)), next).take(MAX_LINKS)
}

/// A pipe, a device, or an open descriptor such as `/dev/stdout`, which a shell may have pointed
/// at a file. It is added to, never replaced.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|existing| !existing.is_file())
        || chain(path).any(|link| is_same(folder_of(&link), Path::new("/dev/fd")))
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, a file would have a position of its own, and what is printed would overwrite it.
    if is_same(path, Path::new("/dev/stdout")) {
        os::duplicate(io::stdout())
    } else if is_same(path, Path::new("/dev/stderr")) {
        os::duplicate(io::stderr())
    } else {
        File::options().append(true).open(path)
    }
}

/// Without links or `..`, although its last parts may not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let found = path
        .ancestors()
        .find_map(|known| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?)));
    found.unwrap_or(path)
}

/// The relative path from a folder to a place whose path is resolved.
pub fn way(from: &Path, to: &Path) -> PathBuf {
    let from = resolved(from);
    let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}

/// The top of the git working tree that holds a resolved path.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT.as_bytes()))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| Error::Input(format!("cannot make {}: {error}", path.display())))
}

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_atomically(path, fill)
        .map_err(|error| Error::Input(format!("cannot write {}: {error}", path.display())))
}

fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill_file = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    if is_stream(path) {
        return fill_file(&open_stream(path)?);
    }
    let existing = fs::metadata(path).ok();
    // A symbolic link stays, and leads to the new text.
    let path = chain(path).last().expect("a chain starts with the path");
    fs::create_dir_all(folder_of(&path))?;
    let permissions = existing.map_or_else(os::new_file_permissions, |old| old.permissions());
    let mut builder = tempfile::Builder::new();
    let draft = builder.prefix(DRAFT).permissions(permissions).tempfile_in(folder_of(&path))?;
    fill_file(draft.as_file())?;
    draft.persist(&path)?;
    Ok(())
}

/// A short hash, of sixteen hex digits.
pub(crate) fn id_of(key: impl AsRef<[u8]>) -> String {
    blake3::hash(key.as_ref()).to_hex()[..16].to_owned()
}
