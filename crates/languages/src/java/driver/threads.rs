//! Whether a program needs the agent that puts its threads on the virtual clock.
//!
//! The agent slows a JVM's start, so the program's class files are asked first. They hold the names
//! that they use as plain text, each after its length.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

const THREAD: &str = "\0\x10java/lang/Thread";
const RUNNING: &[&str] = &["\0\x05start", "\0\x03run", "startVirtualThread"];
const POOLS: &[&str] = &[
    "java/util/concurrent/Executors",
    "ThreadPoolExecutor",
    "java/util/Timer",
    "supplyAsync",
    "runAsync",
    "delayedExecutor",
    "orTimeout",
    "completeOnTimeout",
];
/// These can wait for a time even with no other thread.
const TIMED_WAITS: &[&str] = &[
    "\0\x04wait",
    "BlockingQueue",
    "BlockingDeque",
    "DelayQueue",
    "CountDownLatch",
    "Semaphore",
    "locks/Condition",
    "LockSupport",
];
const OUTSIDE: &[&str] = &["Socket", "java/net/http/", "HttpServer", "java/lang/Process"];

/// `folders` hold the program's classes.
pub(crate) fn needs_agent(folders: &[PathBuf], has_time: bool) -> bool {
    let mut found = HashSet::new();
    for entry in folders.iter().flat_map(walkdir::WalkDir::new).flatten() {
        let is_ours = entry.path().parent().is_some_and(|it| it.ends_with("sneakpath/runtime"));
        if entry.path().extension().is_some_and(|ending| ending == "class") && !is_ours {
            let bytes = fs::read(entry.path()).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let names = [&[THREAD][..], RUNNING, POOLS, TIMED_WAITS, OUTSIDE].concat();
            found.extend(names.into_iter().filter(|name| text.contains(name)));
        }
    }
    let uses = |names: &[&str]| names.iter().any(|name| found.contains(name));
    let has_threads = (uses(&[THREAD]) && uses(RUNNING)) || uses(POOLS);
    // With no time in the model, threads that talk to the world are best left to its pace.
    if has_time { has_threads || uses(TIMED_WAITS) } else { has_threads && !uses(OUTSIDE) }
}
