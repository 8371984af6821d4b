//! Keeps children from writing outside the places that are meant for them.
//!
//! It belongs to a thread and not to a command, so that no way of starting a child can forget it.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::rc::Rc;

use crate::os;

/// Devices and the like, which hold none of a user's files.
const SYSTEM: &[&str] = &[
    "/dev/full",
    "/dev/null",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/random",
    "/dev/shm",
    "/dev/tty",
    "/dev/urandom",
    "/dev/zero",
    "/proc",
];

thread_local! {
    static CURRENT: RefCell<Option<Rc<Confinement>>> = const { RefCell::new(None) };
}

/// What holds for each child that a thread starts during [`Self::apply`].
#[derive(Clone, Debug)]
pub struct Confinement {
    /// Children may write here, and the thread's temporary files are made here.
    pub folder: PathBuf,
    /// Where else they may write. It is enforced only if [`os::can_confine`].
    pub writable: Vec<PathBuf>,
    /// Variables that they get, unless their command sets them.
    pub environment: Vec<(OsString, OsString)>,
    /// A child that is [captured](crate::capture()) is killed when one of its processes has more bytes.
    pub memory: Option<u64>,
    /// Whether they can open no socket. It is enforced only on Linux.
    pub is_offline: bool,
}

impl Confinement {
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        with(Some(Rc::new(self)), work)
    }
}

/// For a child that runs no mutated code, or has a sandbox of its own.
pub fn unconfined<T>(work: impl FnOnce() -> T) -> T {
    with(None, work)
}

fn with<T>(confinement: Option<Rc<Confinement>>, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.replace(confinement);
    let result = work();
    CURRENT.set(outer);
    result
}

pub(crate) fn current() -> Option<Rc<Confinement>> {
    CURRENT.with_borrow(Clone::clone)
}

/// What a child of this thread gets for a variable, unless its command sets it.
pub fn variable(name: &str) -> Option<OsString> {
    let own =
        |it: Rc<Confinement>| Some(it.environment.iter().find(|(own, _)| own == name)?.1.clone());
    current().and_then(own).or_else(|| std::env::var_os(name))
}

pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
    let Some(confinement) = current() else { return command.spawn() };
    for (name, value) in &confinement.environment {
        if command.get_envs().all(|(own, _)| own != name) {
            command.env(name, value);
        }
    }
    let mut writable = Vec::from_iter(SYSTEM.iter().map(PathBuf::from));
    writable.extend(confinement.writable.iter().chain([&confinement.folder]).cloned());
    os::spawn_confined(command, &writable, confinement.is_offline)
}
