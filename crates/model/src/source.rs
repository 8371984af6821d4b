//! The text that a model was read from, and places in it.

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// A stretch of one source file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// An index into the model's list of sources.
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because files are limited to [`MAX_FILE_BYTES`].
    pub fn new(file: u32, range: std::ops::Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One file's name and text. Every line ends in `\n`, however the file was saved.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let later_lines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Self { name: name.into(), text, line_starts }
    }

    /// Reads UTF-8, or what a byte order mark announces. Other bytes become U+FFFD.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, &encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}
