//! Weaves probes and switches into a source text. A placer only ever adds text around ranges of it.

use std::ops::Range;

use crate::change::overlap;

/// What a [`Probe`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ProbeKind {
    Statement,
    /// One way out of a condition, or one case. They are numbered from 0, for "true".
    Branch(u16),
    /// Where changes are switched. If it tracks infection, it hashes the values that pass.
    Site {
        tracks_infection: bool,
    },
}

/// A place in a file at which the runtime counts each pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub file: usize,
    pub range: Range<usize>,
    pub kind: ProbeKind,
}

impl Probe {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file && overlap(&self.range, &other.range)
    }
}

/// Added text, and the change that is to blame if it does not compile.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub change: Option<usize>,
}

impl<T: Into<String>> From<T> for Piece {
    fn from(text: T) -> Self {
        Self { text: text.into(), change: None }
    }
}

struct Wrap {
    range: Range<usize>,
    before: Vec<Piece>,
    after: Vec<Piece>,
}

/// Numbers probes across all files, and collects the additions to one file at a time.
#[derive(Default)]
pub struct Instrumenter {
    pub probes: Vec<Probe>,
    /// Each change that is behind a switch, with the probe of its site.
    pub switches: Vec<(usize, usize)>,
    file: usize,
    wraps: Vec<Wrap>,
}

/// A file's text with its probes and switches.
pub struct Woven {
    pub text: String,
    /// The lines, counted from 1, that each change's text takes up.
    pub lines: Vec<(std::ops::RangeInclusive<usize>, usize)>,
}

impl Instrumenter {
    /// The number that the runtime knows a new probe by.
    pub fn probe(&mut self, kind: ProbeKind, range: Range<usize>) -> usize {
        self.probes.push(Probe { file: self.file, range, kind });
        self.probes.len() - 1
    }

    /// Notes that a change is switched at a site, and gives `text` as the piece that does it.
    pub fn switch(&mut self, change: usize, site: usize, text: String) -> Piece {
        self.switches.push((change, site));
        Piece { text, change: Some(change) }
    }

    /// Ranges must nest. Of equal ones, the first given is the outermost.
    pub fn wrap(&mut self, range: Range<usize>, before: Vec<Piece>, after: Vec<Piece>) {
        self.wraps.push(Wrap { range, before, after });
    }

    /// Finishes the present file, and goes on to the next.
    pub(crate) fn weave(&mut self, source: &str) -> Woven {
        self.file += 1;
        let mut wraps = std::mem::take(&mut self.wraps);
        // An empty range is an insertion, which comes before whatever starts there.
        wraps.sort_by_key(|Wrap { range, .. }| {
            (range.start, !range.is_empty(), std::cmp::Reverse(range.end))
        });
        let mut pen = Pen {
            source,
            copied: 0,
            line: 1,
            woven: Woven { text: String::new(), lines: Vec::new() },
        };
        let mut open = Vec::<Wrap>::new();
        for wrap in wraps {
            while let Some(ended) = open.pop_if(|outer| outer.range.end <= wrap.range.start) {
                pen.insert(ended.range.end, &ended.after);
            }
            pen.insert(wrap.range.start, &wrap.before);
            open.push(wrap);
        }
        open.iter().rev().for_each(|wrap| pen.insert(wrap.range.end, &wrap.after));
        pen.insert(source.len(), &[]);
        pen.woven
    }
}

struct Pen<'a> {
    source: &'a str,
    copied: usize,
    line: usize,
    woven: Woven,
}

impl Pen<'_> {
    fn insert(&mut self, at: usize, pieces: &[Piece]) {
        let at = at.max(self.copied);
        self.write(&self.source[self.copied..at]);
        self.copied = at;
        for Piece { text, change } in pieces {
            // A piece that starts or ends a line shares nothing with its neighbour.
            let first = self.line + usize::from(text.starts_with('\n'));
            self.write(text);
            let last = self.line - usize::from(text.ends_with('\n'));
            self.woven.lines.extend(change.map(|change| (first..=last, change)));
        }
    }

    fn write(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.woven.text.push_str(text);
    }
}
