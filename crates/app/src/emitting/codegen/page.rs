//! Indented lines of source text.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Page {
    pub text: String,
    pub depth: usize,
}

impl Page {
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

    /// Copies a template. What stands between `@if a b` and `@end` needs one of those features.
    pub fn template(&mut self, template: &str, features: &BTreeSet<&str>) {
        let mut conditions = Vec::new();
        for line in template.lines() {
            if let Some(wanted) = line.strip_prefix("@if ") {
                conditions.push(wanted.split(' ').any(|feature| features.contains(feature)));
            } else if line == "@end" {
                conditions.pop();
            } else if !conditions.contains(&false) {
                self.line(line);
            }
        }
    }
}

pub fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// An expression's text, with how tightly it binds.
pub struct Printed(pub String, pub u8);

impl Printed {
    pub const ATOM: u8 = 9;
    pub const PREFIX: u8 = 8;

    pub fn atom(text: String) -> Self {
        let binding = if text.starts_with('-') { Self::PREFIX } else { Self::ATOM };
        Self(text, binding)
    }

    pub fn at_least(self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0) } else { self.0 }
    }
}
