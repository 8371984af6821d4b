//! The tools that `scripts/test` installs. The tests of the binary share this file.

use std::path::{Path, PathBuf};

/// `target/tools`, whether or not anything is installed.
pub fn tools() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    root.join(target).join("tools")
}

/// A file or folder among the tools, which must be there.
#[track_caller]
pub fn tool(path: &str) -> PathBuf {
    let tool = tools().join(path);
    assert!(tool.exists(), "{} is missing: run scripts/test", tool.display());
    tool
}
