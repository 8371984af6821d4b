//! What stands for the `linux` module on other systems, where its answers are unknown.

use std::time::Duration;

/// Whether [`crate::Channel::cpu_time`] means anything on this system.
pub const TELLS_CPU_TIME: bool = false;

/// Does nothing: only Linux can have children load at the same addresses each time.
pub fn fix_addresses() {}

pub(crate) fn ignores_signal(_signal: i32) -> bool {
    false
}

pub(crate) fn cpu_time_of_tree(_process: u32) -> Option<Duration> {
    None
}

pub(crate) fn group_listens(_group: u32) -> bool {
    false
}
