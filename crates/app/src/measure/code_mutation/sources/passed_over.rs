//! The source code that gets no mutants, and why.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::files;
use crate::messages::listed;

/// A source file, or a construct in one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PassedOver {
    /// From the current folder.
    pub file: String,
    /// Where the construct starts, or what is wrong with the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub why: Why,
}

/// In the order in which they are shown: first what a user may have meant to be mutated.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Why {
    /// The one reason that is about a construct. The rest of its file is mutated.
    #[error("a construct that cannot be read as {0}")]
    Construct(&'static str),
    #[error("{0}")]
    Unreadable(String),
    #[error("not UTF-8")]
    NotUtf8,
    #[error("larger than 32 MiB")]
    TooLarge,
    #[error("{0} is not mutated")]
    OtherLanguage(&'static str),
    #[error("no tests were found for {0}")]
    Untested(&'static str),
    #[error("a page that is not the implementation")]
    OtherPage,
    #[error("excluded by a pattern")]
    Excluded,
    #[error("a link")]
    Link,
    #[error("generated")]
    Generated,
    #[error("named as a tool's settings, output or declarations")]
    NamedForTool,
    #[error("a script or tool beside the product's code")]
    Tool,
    #[error("an example, a benchmark or documentation")]
    Example,
    #[error("a test program, a fuzzer or a bundled library")]
    Extra,
    #[error("vendored")]
    Vendored,
    #[error("a build product")]
    Built,
}

impl Serialize for Why {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl PassedOver {
    /// The path is absolute.
    pub(super) fn new(file: &Path, line: Option<usize>, why: Why) -> Self {
        Self { file: files::way(Path::new(""), file).display().to_string(), line, why }
    }

    pub fn is_construct(&self) -> bool {
        matches!(self.why, Why::Construct(_))
    }

    /// A line for each reason, with no more than `limit` places.
    pub fn by_reason(all: &[Self], limit: usize) -> Vec<String> {
        let mut sorted = Vec::from_iter(all);
        sorted.sort_by_key(|it| &it.why);
        let line = |alike: &[&Self]| {
            let places = listed(&alike[..limit.min(alike.len())]);
            match alike.len().saturating_sub(limit) {
                0 => format!("{}: {places}", alike[0].why),
                more => format!("{}: {places} and {more} more", alike[0].why),
            }
        };
        sorted.chunk_by(|one, other| one.why == other.why).map(line).collect()
    }

    /// On one line of about `width`. If not all fits, only the first reason is given, and then as
    /// many places as there is room for.
    pub fn in_short(all: &[Self], width: usize) -> String {
        let mut sorted = Vec::from_iter(all);
        sorted.sort_by_key(|it| &it.why);
        let text = |places: usize, reasons: usize| {
            let alike = sorted[..places].chunk_by(|one, other| one.why == other.why).enumerate();
            let named = listed(&Vec::from_iter(alike.map(|(at, alike)| match at < reasons {
                true => format!("{} ({})", listed(alike), alike[0].why),
                false => listed(alike),
            })));
            match all.len() - places {
                0 => named,
                more => format!("{named} and {more} more"),
            }
        };
        let fits = |text: &String| text.len() <= width;
        let shorter = (2..=all.len()).map(|places| text(places, 1)).take_while(fits);
        let whole = Some(text(all.len(), usize::MAX)).filter(fits);
        whole.or_else(|| shorter.last()).unwrap_or_else(|| text(all.len().min(1), 1))
    }

    /// For the end of a message that there is nothing to mutate. It may be empty.
    pub(in crate::measure) fn as_note(all: &[Self]) -> String {
        let lines = Self::by_reason(all, 5);
        let heading = if lines.is_empty() { "" } else { "\npassed over:" };
        lines.iter().fold(heading.to_owned(), |note, line| format!("{note}\n  {line}"))
    }
}

/// `file` or `file:line`
impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
