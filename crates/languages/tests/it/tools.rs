//! The tools that `scripts/test` installs. The tests of the binary share this file.

use std::path::{Path, PathBuf};

/// A file or folder under `target/tools`, which must be there.
#[track_caller]
pub fn tool(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let tool = root.join(target).join("tools").join(path);
    assert!(tool.exists(), "{} is missing: run scripts/test", tool.display());
    tool
}
