//! Indented lines of source text.

/// A file as it is being written.
#[derive(Default)]
pub struct SourceText {
    pub text: String,
    /// How many levels new lines are indented by.
    pub depth: usize,
}

impl SourceText {
    /// Adds a line. Of a text with line breaks, only the start is indented.
    pub fn line(&mut self, line: impl AsRef<str>) {
        if !line.as_ref().is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.depth));
        }
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// Ends the text with so many blank lines.
    pub fn gap(&mut self, lines: usize) {
        self.text.truncate(self.text.trim_end().len());
        self.text.extend(std::iter::repeat_n('\n', lines + 1));
    }

    /// Adds each line of a text.
    pub fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }
}

/// An expression's text, with how tightly it binds.
pub struct Printed(pub String, pub u8);

impl Printed {
    /// The binding of what never needs brackets.
    pub const ATOM: u8 = 9;
    /// The binding of a prefix operator.
    pub const PREFIX: u8 = 8;

    /// A name, a literal or a call. A negative number binds as its sign does.
    pub fn atom(text: String) -> Self {
        let binding = if text.starts_with('-') { Self::PREFIX } else { Self::ATOM };
        Self(text, binding)
    }

    /// The text, in brackets if it binds less tightly.
    pub fn at_least(self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0) } else { self.0 }
    }
}
