//! Text of a known size: monospaced, wrapped, and cut short where it is very long.

use sneakpath_formats::printable;
use unicode_width::UnicodeWidthChar;

use super::geometry::Size;

/// At 12 pixels, the common monospaced fonts advance by at most this much.
const COLUMN_WIDTH: f64 = 7.25;
pub const LINE_HEIGHT: f64 = 15.0;

pub const LABEL_COLUMNS: usize = 36;
/// Inside a state, long lines push no arrows apart.
pub const BODY_COLUMNS: usize = 64;
const MAX_LINES: usize = 16;
/// Of the lines that go on with an entry.
const INDENT: usize = 2;

/// Whether the tests reach something, if the drawing shows that.
pub type Covered = Option<bool>;

pub struct Line {
    pub text: String,
    /// In pixels.
    pub indent: f64,
    pub covered: Covered,
}

#[derive(Default)]
pub struct Text {
    pub lines: Vec<Line>,
    /// The entries in full, if the lines leave some out.
    pub whole: Vec<String>,
}

impl Text {
    pub fn plain(text: &str) -> Self {
        Self::listing(vec![(text.to_owned(), None)], LABEL_COLUMNS)
    }

    /// Each entry starts a line. What is not covered comes first, so that it is cut last.
    pub fn listing(mut entries: Vec<(String, Covered)>, columns: usize) -> Self {
        entries.sort_by_key(|&(_, covered)| covered == Some(true));
        let mut lines: Vec<_> = entries
            .iter()
            .flat_map(|(entry, covered)| wrap(&printable(entry), columns, *covered))
            .collect();
        if lines.len() <= MAX_LINES {
            return Self { lines, whole: Vec::new() };
        }
        let hidden = lines.split_off(MAX_LINES - 1);
        let text = format!("… {} more lines", hidden.len());
        let covered = least(hidden.iter().map(|line| line.covered));
        lines.push(Line { text, indent: 0.0, covered });
        Self { lines, whole: entries.into_iter().map(|(entry, _)| entry).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn size(&self) -> Size {
        let widths = self.lines.iter().map(|line| line.indent + width(&line.text));
        let height = self.lines.len() as f64 * LINE_HEIGHT;
        Size { width: widths.fold(0.0, f64::max).ceil(), height }
    }
}

/// Several things are covered if each is.
pub fn least(each: impl Iterator<Item = Covered>) -> Covered {
    each.flatten().min()
}

pub fn width(text: &str) -> f64 {
    columns(text) as f64 * COLUMN_WIDTH
}

fn columns(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

fn wrap(text: &str, columns: usize, covered: Covered) -> Vec<Line> {
    let text = text.trim();
    let (mut lines, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let indent = if lines.is_empty() { 0 } else { INDENT };
        let has_trigger = !text[..text.len() - rest.len()].contains('/');
        let (line, later) = rest.split_at(line_end(rest, columns - indent, has_trigger));
        let indent = indent as f64 * COLUMN_WIDTH;
        lines.push(Line { text: line.trim_end().to_owned(), indent, covered });
        rest = later.trim_start();
    }
    lines
}

/// Where best to break: between the parts of a label, else at a space, else after a sign.
fn line_end(text: &str, room: usize, has_trigger: bool) -> usize {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, character)| {
        used += character.width().unwrap_or(0);
        used > room
    });
    let Some((overflow, first_out)) = overflow else { return text.len() };
    let fitting = &text[..overflow + usize::from(first_out == ' ')];
    let after = |sign: &str| fitting.rfind(sign).map(|at| at + sign.len());
    let breaks = [
        // A later slash divides, and would pass for the start of the action.
        fitting.find(" /").filter(|_| has_trigger),
        fitting.rfind(" ["),
        after("; "),
        after("&& ").max(after("|| ")),
        after(", "),
        after(" "),
        fitting.rfind(|sign: char| sign.is_ascii_punctuation()).map(|at| at + 1),
    ];
    breaks.into_iter().flatten().find(|&at| at >= overflow / 4 && at > 0).unwrap_or(overflow)
}
