//! The kinds of result, and how an earlier one of each is recognised.
//!
//! What people go on to edit has a seal. The first release sealed only what `rip` wrote, so its
//! other files are known by their form.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sneakpath_connect::web::rip::is_flow_graph;
use sneakpath_formats::Format;
use sneakpath_languages::Language;
use sneakpath_model::Source;

use super::{seal, suite};

/// Enough to recognise a kind that has no seal.
const HEAD_BYTES: u64 = 1024;
/// Far more than any text with a seal in a comment.
const MAX_SEALED_BYTES: u64 = 1 << 30;

/// It stands in the first lines, and tells a report from a page that the user wrote.
pub const REPORT_SIGNATURE: &str = r#"<meta name="generator" content="Sneakpath">"#;
/// The first line of a summary in Markdown. A script can find its earlier comment by it.
pub const SUMMARY_SIGNATURE: &str = "<!-- sneakpath score -->";
/// The first words of a learned model's head.
pub const LEARNED_SIGNATURE: &str = "Learned by `sneakpath learn`";
/// The header of a kill matrix as CSV.
pub const MATRIX_COLUMNS: [&str; 12] = [
    "kind",
    "mutant",
    "operator",
    "file",
    "line",
    "function",
    "suite",
    "test",
    "test_name",
    "result",
    "step",
    "cause",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind<'a> {
    /// Of `generate`, `harden` or `select`.
    Suite,
    /// A suite that has every test of the user's own suite, and takes its place.
    OwnSuite,
    /// A suite in place of one of the first release, whose named tests are all in its inputs too.
    RemadeSuite,
    SavedFailure,
    /// With the format, and the new text before it is sealed.
    Conversion(Format, &'a str),
    RippedModel,
    LearnedModel(Format),
    FlowGraph,
    Class(&'static Language),
    Export(&'static Language),
    /// Tests that pin down what code does, with the command that writes them.
    Pinned(&'static Language, &'static str),
    Picture,
    Junit,
    Sarif,
    Summary,
    Matrix,
    Report,
    StudyTable,
    ShardResults,
}

/// Whether a model still has the head that `learn` gave it, however it was edited.
pub fn is_learned(sources: &[Source]) -> bool {
    sources.iter().any(|source| source.text().contains(LEARNED_SIGNATURE))
}

/// A model of whole lines with a comment, in a place where its format allows one.
pub fn with_comment(format: Format, text: &str, comment: &str) -> String {
    let (place, opening, closing) = match format {
        Format::Sneak => (text.len(), "#", ""),
        Format::Scxml => (text.len(), "<!--", " -->"),
        Format::Dot => (text.len(), "//", ""),
        Format::Mermaid => (text.len(), "%%", ""),
        Format::PlantUml => (text.find('\n').map_or(0, |end| end + 1), "'", ""),
    };
    let lines = String::from_iter(comment.lines().map(|it| format!("{opening} {it}{closing}\n")));
    format!("{}{lines}{}", &text[..place], &text[place..])
}

/// What a file that exists is, to a new result.
#[derive(PartialEq, Eq)]
pub(super) enum Standing {
    Replaceable,
    Edited,
    /// A suite of the first release with a test that the user named.
    HoldsOwnTest,
    Foreign,
}

impl Kind<'_> {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Suite | Self::OwnSuite | Self::RemadeSuite => "a generated suite",
            Self::SavedFailure => "a failure",
            Self::Conversion(..) => "a converted model",
            Self::RippedModel => "a ripped model",
            Self::LearnedModel(_) => "a learned model",
            Self::FlowGraph => "an event-flow graph",
            Self::Class(_) => "a generated class",
            Self::Export(_) => "an export",
            Self::Pinned(..) => "a file of tests",
            Self::Picture => "a picture",
            Self::Junit => "JUnit XML",
            Self::Sarif => "SARIF",
            Self::Summary => "a summary",
            Self::Matrix => "a matrix",
            Self::Report => "a report",
            Self::StudyTable => "a table of a study",
            Self::ShardResults => "a shard's result",
        }
    }

    /// The command that seals it in a comment.
    fn sealer(self) -> Option<&'static str> {
        match self {
            Self::Conversion(..) => Some("convert"),
            Self::RippedModel | Self::FlowGraph => Some("rip"),
            Self::LearnedModel(_) => Some("learn"),
            Self::Class(_) => Some("codegen"),
            Self::Export(_) => Some("export"),
            Self::Pinned(_, command) => Some(command),
            Self::Picture => Some("draw"),
            _ => None,
        }
    }

    /// A text of whole lines, with its seal where the format allows a comment.
    pub fn sealed(self, text: &str) -> String {
        let Some(command) = self.sealer() else { return text.to_owned() };
        let words = seal::words(command, text);
        let second_line = text.find('\n').map_or(0, |end| end + 1);
        let (place, line) = match self {
            Self::Class(language) | Self::Export(language) | Self::Pinned(language, _) => {
                (0, language.spelling.comment(&words))
            }
            Self::Picture => (second_line, format!("<!-- {words} -->")),
            Self::Conversion(format, _) | Self::LearnedModel(format) => {
                return with_comment(format, text, &words);
            }
            _ => (text.len(), format!("# {words}")),
        };
        format!("{}{line}\n{}", &text[..place], &text[place..])
    }

    pub(super) fn standing_of(self, file: &Path) -> io::Result<Standing> {
        if matches!(self, Self::Suite | Self::RemadeSuite | Self::SavedFailure) {
            return suite::standing_of(file, self);
        }
        let mut bytes = Vec::new();
        let limit = if self.sealer().is_some() { MAX_SEALED_BYTES } else { HEAD_BYTES };
        File::open(file)?.take(limit).read_to_end(&mut bytes)?;
        bytes.retain(|&byte| byte != b'\r');
        let text = &*String::from_utf8_lossy(&bytes);
        let is_intact = match self.sealer() {
            Some(_) if is_flow_graph(text) != (self == Self::FlowGraph) => None,
            Some(command) => seal::is_intact(command, text),
            None => None,
        };
        Ok(match is_intact {
            Some(true) => Standing::Replaceable,
            Some(false) => Standing::Edited,
            None if self.has_form(text) => Standing::Replaceable,
            None => Standing::Foreign,
        })
    }

    /// Whether a text with no seal is a result of this kind.
    fn has_form(self, text: &str) -> bool {
        let line = |index: usize| text.lines().nth(index).unwrap_or_default();
        match self {
            Self::OwnSuite => true,
            Self::Suite | Self::RemadeSuite | Self::SavedFailure => false,
            Self::RippedModel | Self::LearnedModel(_) | Self::FlowGraph | Self::Pinned(..) => false,
            // Nothing else tells it from a model that was written by hand.
            Self::Conversion(_, new) => text == new,
            Self::Class(_) => line(1).ends_with(" Generating it again discards any edits."),
            Self::Export(_) => line(0).contains("Delete this line to keep `export` from replacing"),
            Self::Picture => {
                text.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" class="sneakpath" "#)
                    && line(1).starts_with("<title>")
                    && text.ends_with("</svg>\n")
            }
            Self::Junit => line(1).starts_with(r#"<testsuites name="sneakpath" "#),
            Self::Sarif => text.contains(r#""runs":[{"tool":{"driver":{"name":"Sneakpath","#),
            Self::Summary => line(0) == SUMMARY_SIGNATURE,
            Self::Matrix => {
                line(0) == MATRIX_COLUMNS.join(",")
                    || text.starts_with(r#"{"schemaVersion":"#)
                        && text.contains(r#""framework":{"name":"Sneakpath","#)
            }
            Self::Report => text.contains(REPORT_SIGNATURE),
            // A table with no rows has no header either.
            Self::StudyTable => {
                text.starts_with("subject,mutants,operators,oracle,") || text == "\"\"\n"
            }
            Self::ShardResults => {
                text.starts_with(r#"{"format":"#) && text.contains(r#","shard":"#)
            }
        }
    }
}
