//! `/proc/PID/stat`

use std::fs;
use std::ops::Range;
use std::path::Path;

/// Places among the fields, counted from the one after the program's name.
pub(super) const GROUP: usize = 2;
pub(super) const TERMINAL: usize = 4;
/// User and system time: its own, and that of the children that it has waited for.
pub(super) const TIMES: Range<usize> = 11..15;
pub(super) const START: usize = 19;

/// `process` is its folder in `/proc`.
pub(super) fn fields(process: &Path) -> Option<Vec<i64>> {
    let stat = fs::read(process.join("stat")).ok()?;
    // The program's name may hold spaces and brackets.
    let rest = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields = Vec::from_iter(rest.split_whitespace().map(|it| it.parse().unwrap_or(0)));
    (fields.len() > START).then_some(fields)
}
