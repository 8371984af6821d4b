//! A line with a hash of all the others, which shows whether a file was edited.
//!
//! Carriage returns do not count, since git may add them.

use std::io::{self, BufWriter, Write};

use crate::files::id_of;

const CLAIM: &str = "replaces this file only while it is unedited: ";
/// What begins or ends a comment in any of the formats.
const COMMENT_MARKS: [char; 9] = ['#', '/', '%', '\'', '<', '!', '-', '>', ' '];
const JSON_FIELD: &str = " \"seal\":\"";
/// As long as a hash of [`id_of`].
const DIGITS: usize = 16;

/// The words of the comment with which `command` seals a text.
pub fn words(command: &str, text: &str) -> String {
    format!("{}{}", opening(command), id_of(text.replace('\r', "")))
}

fn opening(command: &str) -> String {
    format!("`sneakpath {command}` {CLAIM}")
}

/// Whether the text is as `command` sealed it. `None` if it has no such seal.
pub fn is_intact(command: &str, text: &str) -> Option<bool> {
    let (opening, mut lines) = (opening(command), Vec::from_iter(text.split_inclusive('\n')));
    let comment = |line: &str| line.trim_end().trim_matches(COMMENT_MARKS).to_owned();
    let place = lines.iter().position(|line| comment(line).starts_with(&opening))?;
    let seal = comment(lines.remove(place));
    Some(seal == words(command, &lines.concat()))
}

/// `fill` writes an object up to a comma and a line's end. The seal is the last field.
pub fn write_json(
    file: &mut dyn Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut hashing = Hashing { file, hasher: blake3::Hasher::new() };
    let mut buffered = BufWriter::with_capacity(1 << 16, &mut hashing);
    fill(&mut buffered)?;
    buffered.into_inner()?;
    writeln!(hashing.file, "{JSON_FIELD}{}\"}}", &hashing.hasher.finalize().to_hex()[..DIGITS])
}

/// As [`is_intact`], for the lines of [`write_json`].
#[derive(Default)]
pub struct JsonCheck {
    hasher: blake3::Hasher,
    pub is_intact: Option<bool>,
}

impl JsonCheck {
    /// Takes it without its end.
    pub fn add_line(&mut self, line: &str) {
        if self.is_intact.is_some() {
            self.is_intact = Some(self.is_intact == Some(true) && line.trim().is_empty());
        } else if let Some(seal) = line.strip_prefix(JSON_FIELD) {
            let hash = self.hasher.finalize().to_hex();
            self.is_intact = Some(seal.trim_end().strip_suffix("\"}") == Some(&hash[..DIGITS]));
        } else {
            self.hasher.update(line.as_bytes()).update(b"\n");
        }
    }
}

struct Hashing<'a> {
    file: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
