//! Limits where a child may write, by Landlock.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::{io, thread};

use landlock::{
    ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    path_beneath_rules,
};

/// Whether the kernel keeps a confined child from writing elsewhere.
pub fn can_confine() -> bool {
    static CAN: OnceLock<bool> = OnceLock::new();
    *CAN.get_or_init(|| {
        let status = thread::spawn(|| restrict_thread(&[])).join();
        matches!(status, Ok(Ok(RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced)))
    })
}

/// A thread can never lift its limits, so the child is started by one that ends straight away.
pub(crate) fn spawn_confined(
    command: &mut Command,
    writable: &[PathBuf],
    is_offline: bool,
) -> io::Result<Child> {
    let spawn = || {
        if can_confine() {
            restrict_thread(writable).map_err(io::Error::other)?;
        }
        if is_offline {
            super::offline::refuse_sockets()?;
        }
        command.spawn()
    };
    thread::scope(|scope| scope.spawn(spawn).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Its children also cannot signal any process but their own. An older kernel does what it can.
fn restrict_thread(places: &[PathBuf]) -> Result<RulesetStatus, RulesetError> {
    // Later versions add rights that are no writes, such as to control a terminal.
    let writes = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default().handle_access(writes)?.scope(Scope::Signal)?.create()?;
    Ok(ruleset.add_rules(path_beneath_rules(places, writes))?.restrict_self()?.ruleset)
}
