//! Places in a text as other tools count them: by line and column.

use serde::{Deserialize, Serialize};

use crate::runs::record::Place;

#[derive(Serialize, Deserialize)]
pub struct Location {
    pub start: Position,
    pub end: Position,
}

/// Both count from 1. Columns are UTF-16 units.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Converts between positions and byte offsets.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    /// With its line break.
    pub fn line(&self, line: usize) -> Option<(usize, &'a str)> {
        let start = *self.starts.get(line.checked_sub(1)?)?;
        Some((start, &self.text[start..*self.starts.get(line).unwrap_or(&self.text.len())]))
    }

    fn position(&self, offset: usize) -> Option<Position> {
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = self.text.get(self.starts[line - 1]..offset)?;
        Some(Position { line, column: before.encode_utf16().count() + 1 })
    }

    pub fn offset(&self, Position { line, column }: Position) -> Option<usize> {
        let ((start, text), mut reached) = (self.line(line)?, 1);
        for (at, character) in text.char_indices() {
            if reached == column {
                return Some(start + at);
            }
            reached += character.len_utf16();
        }
        (reached == column).then_some(start + text.len())
    }

    /// The whole line, where no more is known.
    pub fn location(&self, place: &Place) -> Location {
        match (self.position(place.range.start), self.position(place.range.end)) {
            (Some(start), Some(end)) if !place.range.is_empty() => Location { start, end },
            _ => {
                let line = place.line.max(1);
                let text = self.line(line).map_or("", |(_, text)| text.trim_end());
                let end = Position { line, column: text.encode_utf16().count() + 1 };
                Location { start: Position { line, column: 1 }, end }
            }
        }
    }
}
