//! The calls that depend on the operating system, each named for its purpose. Other crates make none
//! themselves.

pub(crate) mod exit;
mod files;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other_unix.rs")]
mod system;

use std::time::Duration;

use rustix::process::{geteuid, getuid};
use rustix::time::{ClockId, clock_gettime};

pub use self::exit::exit_status;
pub use self::files::{
    FileId, always_append, copy_with_time, duplicate, file_id, id_in, is_executable,
    last_change_in, make_executable, new_file_permissions, read_at, symlink, write_at,
};
pub use self::system::{TELLS_CPU_TIME, can_confine, fix_addresses, is_udp_port_bound};
pub(crate) use self::system::{
    cpu_time_of_tree, group_listens, has_only_zombies, ignores_signal, most_memory_in_tree,
    processes_from, spawn_confined,
};

/// Whether this process has the rights of root.
pub fn is_root() -> bool {
    geteuid().is_root()
}

pub(crate) fn user_id() -> u32 {
    getuid().as_raw()
}

/// The processor time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
