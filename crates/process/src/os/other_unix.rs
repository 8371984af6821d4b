//! What stands for the `linux` module on other systems, where its answers are unknown.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

/// Whether [`crate::Channel::cpu_time`] means anything on this system.
pub const TELLS_CPU_TIME: bool = false;

/// Does nothing: only Linux can have children load at the same addresses each time.
pub fn fix_addresses() {}

/// Only Linux can keep a child from writing elsewhere.
pub fn can_confine() -> bool {
    false
}

pub(crate) fn spawn_confined(command: &mut Command, _: &[PathBuf], _: bool) -> io::Result<Child> {
    command.spawn()
}

pub(crate) fn has_only_zombies(_group: i32) -> bool {
    false
}

pub(crate) fn processes_from(_folder: &Path) -> Vec<(i32, i32)> {
    Vec::new()
}

pub(crate) fn most_memory_in_tree(_process: u32) -> u64 {
    0
}

pub(crate) fn ignores_signal(_signal: i32) -> bool {
    false
}

pub(crate) fn cpu_time_of_tree(_process: u32) -> Option<Duration> {
    None
}

pub(crate) fn group_listens(_group: u32) -> bool {
    false
}

/// Whether a socket is bound there.
pub fn is_udp_port_bound(place: std::net::SocketAddr) -> bool {
    std::net::UdpSocket::bind(place).is_err_and(|it| it.kind() == std::io::ErrorKind::AddrInUse)
}
