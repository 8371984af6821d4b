//! Indented lines.

#[derive(Default)]
pub(crate) struct Outline {
    pub text: String,
    pub depth: usize,
}

impl Outline {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self.text.extend([line.as_ref(), "\n"]);
    }

    /// A line under which the next are indented.
    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: impl AsRef<str>) {
        self.depth -= 1;
        self.line(line);
    }
}
