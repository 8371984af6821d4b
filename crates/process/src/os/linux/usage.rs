//! The processor time and the memory of a child.

use std::fs;
use std::time::Duration;

use super::stat;

/// The unit of the times in `/proc/PID/stat`, whatever the kernel's own tick is.
const TICK: Duration = Duration::from_millis(10);

/// Of the process and all that it started, whether those have ended or not.
pub(crate) fn cpu_time_of_tree(process: u32) -> Option<Duration> {
    let ticks: i64 = stat::fields(format!("/proc/{process}").as_ref())?[stat::TIMES].iter().sum();
    let own = (TICK * ticks as u32).max(time_of_main_thread(process).unwrap_or_default());
    Some(own + children(process).into_iter().filter_map(cpu_time_of_tree).sum::<Duration>())
}

/// Exact, where ticks would count nothing for each of many short children.
fn time_of_main_thread(process: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/schedstat")).ok()?;
    stat.split_whitespace().next()?.parse().ok().map(Duration::from_nanos)
}

/// The most bytes that the process, or one that it started, has in memory.
pub(crate) fn most_memory_in_tree(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    children(process)
        .into_iter()
        .map(most_memory_in_tree)
        .fold(kibibytes.unwrap_or(0) << 10, u64::max)
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(|child| child.parse().ok()).collect()
}
