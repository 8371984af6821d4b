//! What only Linux tells or does, mostly through `/proc`.

mod landlock;
mod offline;
mod sockets;
mod stat;
mod strays;
mod usage;

use nix::sys::personality::{self, Persona};

pub use self::landlock::can_confine;
pub(crate) use self::landlock::spawn_confined;
pub(crate) use self::sockets::group_listens;
pub use self::sockets::is_udp_port_bound;
pub(crate) use self::strays::{has_only_zombies, processes_from};
pub(crate) use self::usage::{cpu_time_of_tree, most_memory_in_tree};

/// Whether [`crate::Channel::cpu_time`] means anything on this system.
pub const TELLS_CPU_TIME: bool = true;

/// Has this thread's children load at the same addresses each time, unless a container forbids it.
pub fn fix_addresses() {
    let _ = personality::get().and_then(|it| personality::set(it | Persona::ADDR_NO_RANDOMIZE));
}

/// Whether this process ignores the signal. Other systems tell only unsafe code.
pub(crate) fn ignores_signal(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}
