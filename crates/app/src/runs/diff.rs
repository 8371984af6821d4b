//! A mutant's change as a short diff.

use super::record::{Change, Record};

const DIFF_LINES: usize = 6;
const DIFF_WIDTH: usize = 200;

/// The whole lines that differ, without the indentation that they share.
pub struct Diff {
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Diff {
    /// `None` where an imported report only describes the change, in its `new`.
    pub(crate) fn of(record: &Record, Change { place, old, new, .. }: &Change) -> Option<Self> {
        if record.is_imported && place.range.is_empty() {
            return None;
        }
        let source = record.sources.iter().find(|source| source.file == place.file);
        let text = source.map_or("", |source| &source.text);
        let before = text.get(..place.range.start).and_then(|it| it.rsplit('\n').next());
        let after = text.get(place.range.end..).and_then(|it| it.split('\n').next());
        let whole = |it: &str| format!("{}{it}{}", before.unwrap_or(""), after.unwrap_or(""));
        let (old, new) = (whole(old), whole(new));
        let [mut old, mut new] = [&old, &new].map(|text| {
            text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>()
        });
        while !old.is_empty() && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let indent = |line: &&str| line.chars().take_while(|it| it.is_whitespace()).count();
        let indent = old[same..].iter().chain(&new[same..]).map(indent).min().unwrap_or(0);
        let shown = |lines: &[&str]| {
            let cut = |line: &&str| line.chars().skip(indent).take(DIFF_WIDTH).collect();
            let more = (lines.len() > DIFF_LINES).then(|| "...".to_owned());
            lines.iter().take(DIFF_LINES).map(cut).chain(more).collect()
        };
        Some(Self { removed: shown(&old[same..]), added: shown(&new[same..]) })
    }

    /// With at most so many lines on each side. The last ends in `...` if others followed it.
    pub fn shortened(&self, most: usize) -> Self {
        let shorten = |lines: &[String]| {
            let mut kept = Vec::from_iter(lines.iter().take(most).cloned());
            if let Some(last) = kept.last_mut().filter(|_| lines.len() > most) {
                *last += " ...";
            }
            kept
        };
        Self { removed: shorten(&self.removed), added: shorten(&self.added) }
    }

    /// Each after its `-` or `+`.
    pub(crate) fn lines(&self) -> Vec<String> {
        let removed = self.removed.iter().map(|line| format!("- {line}"));
        removed.chain(self.added.iter().map(|line| format!("+ {line}"))).collect()
    }
}
