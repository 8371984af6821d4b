//! What Unix knows of files beyond the portable part of `std`.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The same for all paths and links that lead to one file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

/// `None` if nothing is there.
pub fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().as_ref().map(id_in)
}

/// That of the file which this is about.
pub fn id_in(about: &Metadata) -> FileId {
    FileId { device: about.dev(), inode: about.ino() }
}

/// When its content, its permissions or its entries last changed. No program can set this time.
pub fn last_change_in(about: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(about.ctime().unsigned_abs(), about.ctime_nsec() as u32)
}

/// Makes `link` a symbolic link to `target`.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Copies a file with its time, which build tools go by.
pub fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    File::open(to)?.set_modified(from.metadata()?.modified()?)
}

/// Whether the file is marked as a program.
pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

/// Lets everyone read and run the file, and its owner write it.
pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o755))
}

/// What an ordinary file is made with, before the user's mask takes some away.
pub fn new_file_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// Fills `bytes` from an offset. The file's position, which a child may share, stays.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Writes all of `bytes` at an offset. The file's position stays.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Makes every write go to the end, also those of a child.
pub fn always_append(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::APPEND)?)
}

/// A stream such as standard output as a file, which shares its position.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}
