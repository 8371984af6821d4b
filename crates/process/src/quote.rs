//! A child's bytes, made short and safe enough for a message.

const EXCERPT_CHARS: usize = 300;
const TAIL_BYTES: usize = 16 * 1024;
const MAX_BUILD_LINES: usize = 60;
const TAIL_LINES: usize = 12;

/// The start of a line, with control characters spelled out so that they cannot steer a terminal.
pub fn excerpt(line: &[u8]) -> String {
    let line = line.trim_ascii_end();
    let enough = line.len().min((EXCERPT_CHARS + 1) * char::MAX.len_utf8());
    let text = String::from_utf8_lossy(&line[..enough]);
    let mut letters = text.chars();
    let shown = printable(letters.by_ref().take(EXCERPT_CHARS));
    if letters.next().is_some() { shown + "..." } else { shown }
}

/// With control characters spelled out.
pub(crate) fn printable(letters: impl Iterator<Item = char>) -> String {
    let mut shown = String::new();
    for letter in letters {
        if letter.is_control() && letter != '\t' {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// The end of a child's standard error, in bounded memory.
#[derive(Debug, Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    /// Adds what the child wrote next.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        if self.0.len() > 2 * TAIL_BYTES {
            self.0.drain(..self.0.len() - TAIL_BYTES);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// `message`, followed by the last lines if there are any.
    pub fn appended_to(&self, mut message: String) -> String {
        let lines = self.0.rsplit(|&byte| byte == b'\n');
        let last: Vec<_> =
            lines.filter(|line| !line.trim_ascii().is_empty()).take(TAIL_LINES).collect();
        if !last.is_empty() {
            message += "\nits standard error ends with:";
        }
        for line in last.into_iter().rev() {
            message += "\n  ";
            message += &excerpt(line);
        }
        message
    }
}

/// Without the middle, if it is long. A compiler's first words matter most, and a build tool's last.
pub fn abridged(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > MAX_BUILD_LINES {
        lines.splice(MAX_BUILD_LINES / 2..lines.len() - MAX_BUILD_LINES / 2, ["  ..."]);
    }
    lines.join("\n")
}
