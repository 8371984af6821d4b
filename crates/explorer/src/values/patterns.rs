//! Texts that match a regular expression of the code.

use rand::RngExt;
use rand::seq::IndexedRandom;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::Random;

/// `None` unless it has some of the signs of a pattern, and can be read.
pub fn read(text: &str) -> Option<Hir> {
    let signs =
        ["\\d", "\\s", "\\w", "]+", "]*", "]{", ")?", ".*", ".+", "(?", "[^", "|", "^", "a-z"];
    signs.iter().any(|it| text.contains(it)).then(|| regex_syntax::parse(text).ok())?
}

pub fn sample(pattern: &Hir, random: &mut Random) -> String {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(bytes) => String::from_utf8_lossy(&bytes.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let is_in =
                |it: &char| class.iter().any(|range| (range.start()..=range.end()).contains(it));
            let plain = Vec::from_iter((' '..='~').filter(is_in));
            let first = class.iter().next().map(|it| it.start());
            plain.choose(random).copied().or(first).map(String::from).unwrap_or_default()
        }
        HirKind::Repetition(repeated) => {
            let most = repeated.max.unwrap_or(u32::MAX).min(repeated.min.saturating_add(2));
            let times = random.random_range(repeated.min..=most).min(20);
            (0..times).map(|_| sample(&repeated.sub, random)).collect()
        }
        HirKind::Capture(group) => sample(&group.sub, random),
        HirKind::Concat(parts) => parts.iter().map(|it| sample(it, random)).collect(),
        HirKind::Alternation(ways) => {
            ways.choose(random).map(|it| sample(it, random)).unwrap_or_default()
        }
    }
}
