//! Reads git's diff, with no context and no prefix before its paths.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::ops::Range;

/// The hunks of each file, in order, by its new path. A file that was only renamed is not there.
pub type Patch = HashMap<String, Vec<Hunk>>;

#[derive(Debug, PartialEq)]
pub struct Hunk {
    /// Without their line ends.
    pub removed: Vec<String>,
    /// The lines that stand in their place, counted from 0.
    pub added: Range<usize>,
}

pub fn read(diff: impl BufRead) -> io::Result<Patch> {
    let mut files = Vec::<(String, Vec<Hunk>)>::new();
    for line in diff.split(b'\n') {
        let line = line?;
        if line.starts_with(b"diff ") {
            files.push(Default::default());
        }
        let Some((path, hunks)) = files.last_mut() else { continue };
        // Within a hunk, a line of the file may look like a header.
        match (&line[..], hunks.last_mut()) {
            ([b'@', ..], _) => {
                let added = added_lines(&String::from_utf8_lossy(&line));
                hunks.extend(added.map(|added| Hunk { removed: Vec::new(), added }));
            }
            ([b'-', text @ ..], Some(hunk)) => {
                hunk.removed.push(String::from_utf8_lossy(text).into_owned());
            }
            ([b'+', b'+', b'+', b' ', name @ ..], None) => *path = unquoted(name),
            _ => {}
        }
    }
    Ok(files.into_iter().filter(|(_, hunks)| !hunks.is_empty()).collect())
}

/// Of a header such as `@@ -3,2 +4,5 @@`. Where none is added, it names the line before the gap.
fn added_lines(header: &str) -> Option<Range<usize>> {
    let new = header.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = new.split_once(',').unwrap_or((new, "1"));
    let (first, count): (usize, usize) = (first.parse().ok()?, count.parse().ok()?);
    let start = first.checked_sub(usize::from(count > 0))?;
    Some(start..start + count)
}

/// Git puts a tab after a name with a space, and writes an unusual one as a string of C.
fn unquoted(name: &[u8]) -> String {
    let name = name.strip_suffix(b"\t").unwrap_or(name);
    let mut rest = name.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(name);
    let mut bytes = Vec::new();
    loop {
        let (byte, after) = match rest {
            [b'\\', high @ b'0'..=b'3', middle, low, after @ ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, after)
            }
            [b'\\', letter, after @ ..] => {
                let control = b"abtnvfr".iter().zip(7..).find(|(known, _)| *known == letter);
                (control.map_or(*letter, |(_, code)| code), after)
            }
            [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_looks_like_a_header_is_text_and_an_unusual_name_is_read() {
        let diff = "diff --git a b\n--- a\n+++ \"caf\\303\\251 \\\"\\t.c\"\t\n\
                    @@ -2 +2,2 @@ f\n--- x\n+++ y\n+z\n@@ -9 +9,0 @@\n-gone\n";
        let hunk = |removed: &str, added| Hunk { removed: vec![removed.into()], added };
        let hunks = vec![hunk("-- x", 1..3), hunk("gone", 9..9)];
        assert_eq!(read(diff.as_bytes()).unwrap(), [("café \"\t.c".into(), hunks)].into());
    }
}
