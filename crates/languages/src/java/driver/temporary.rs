//! Java ignores `TMPDIR`, and in a copy it may not write to `/tmp`.
//!
//! One variable reaches every JVM, but each then announces it among its output, which a test may
//! compare. So a JVM that Sneakpath starts itself gets a flag, and the user's value of the variable.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use sneakpath_mutate::ProjectCopy;
use sneakpath_process::{Invocation, variable};

pub(crate) const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

pub(crate) fn users_tool_options() -> Option<OsString> {
    env::var_os(TOOL_OPTIONS)
}

pub(crate) fn temporary_option(folder: &Path) -> String {
    format!("-Djava.io.tmpdir={}", folder.display())
}

/// As one word, for the JVM and for Surefire alike.
pub(crate) fn quoted_option(option: &str) -> String {
    let quote = if option.contains('"') { '\'' } else { '"' };
    format!("{quote}{option}{quote}")
}

/// For the JVMs of a command that is the user's.
pub(crate) fn export_temporary(copy: &ProjectCopy) {
    let mut options = users_tool_options().unwrap_or_default();
    options.push(format!(" {}", quoted_option(&temporary_option(&copy.temporary()))));
    copy.export(TOOL_OPTIONS, options);
}

/// `prefix` is what the tool wants before a flag for its JVM. Outside a copy, nothing changes.
pub(super) fn with_temporary(tool: Invocation, prefix: &str) -> Invocation {
    match variable("TMPDIR").filter(|_| variable(TOOL_OPTIONS) != env::var_os(TOOL_OPTIONS)) {
        Some(folder) => (tool.env_or_none(TOOL_OPTIONS, users_tool_options()))
            .arg(format!("{prefix}{}", temporary_option(folder.as_ref()))),
        None => tool,
    }
}
