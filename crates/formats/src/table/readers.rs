//! The table of readers. Each turns text into a [`Draft`].

use std::path::Path;

use sneakpath_model::draft::Draft;
use sneakpath_model::{Diagnostic, MAX_FILE_BYTES, Model, Rejection, Source, Span};

use crate::diagram::{mermaid, plantuml};
use crate::syntax::text::is_blank;
use crate::{dot, graphwalker, kiss2, scxml, sneak, xstate};

pub(super) struct Reader {
    pub extensions: &'static [&'static str],
    /// Those that other files have too, so that only the content marks a model.
    common_extensions: &'static [&'static str],
    /// Whether a text with none of the known extensions is in this format.
    recognises: fn(&str) -> bool,
    read: fn(u32, &str) -> Result<Draft, Vec<Diagnostic>>,
}

const MARKDOWN: &[&str] = &["md", "markdown"];

/// The surer a format is to recognise, the later it stands: prose around a diagram can begin as a
/// `.sneak` file does, and JSON or XML can quote a diagram.
pub(super) const READERS: &[Reader] = &[
    Reader {
        extensions: sneak::EXTENSIONS,
        common_extensions: &[],
        recognises: sneak::recognises,
        read: sneak::read,
    },
    Reader {
        extensions: dot::EXTENSIONS,
        common_extensions: &[],
        recognises: dot::recognises,
        read: dot::read,
    },
    Reader {
        extensions: &["kiss2", "kiss"],
        common_extensions: &[],
        recognises: kiss2::recognises,
        read: kiss2::read,
    },
    Reader {
        extensions: mermaid::EXTENSIONS,
        common_extensions: MARKDOWN,
        recognises: mermaid::recognises,
        read: mermaid::read,
    },
    Reader {
        extensions: plantuml::EXTENSIONS,
        common_extensions: MARKDOWN,
        recognises: plantuml::recognises,
        read: plantuml::read,
    },
    Reader {
        extensions: &[],
        common_extensions: &["json"],
        recognises: xstate::recognises,
        read: xstate::read,
    },
    Reader {
        extensions: &[],
        common_extensions: &["json"],
        recognises: graphwalker::is_json,
        read: graphwalker::read_json,
    },
    Reader {
        extensions: &["graphml"],
        common_extensions: &["xml"],
        recognises: graphwalker::is_graphml,
        read: graphwalker::read_graphml,
    },
    Reader {
        extensions: scxml::EXTENSIONS,
        common_extensions: &["xml"],
        recognises: scxml::recognises,
        read: scxml::read,
    },
];

/// Reads and checks a model. Its format is told by the file's extension, or else by its content.
/// Several sources are GraphWalker files that shared states join.
///
/// # Panics
///
/// If there is no source, since a diagnostic would have no file to point into.
pub fn load(sources: Vec<Source>) -> Result<Model, Rejection> {
    match draft(&sources) {
        Ok(draft) => sneakpath_model::check(draft, sources),
        Err(diagnostics) => Err(Rejection { sources, diagnostics }),
    }
}

/// What the files say, before it is checked.
pub(crate) fn draft(sources: &[Source]) -> Result<Draft, Vec<Diagnostic>> {
    if sources.len() > 1 {
        let Some((_, file)) = sources.iter().zip(0..).find(|(source, _)| !can_join(source)) else {
            return graphwalker::read_together(sources);
        };
        let message = "only GraphWalker files join into one model, and this is none";
        return Err(vec![Diagnostic::error(Span::new(file, 0..0), message)]);
    }
    let source = &sources[0];
    let format = format_of(source).map_err(|error| vec![error])?;
    (format.read)(0, source.text())
}

/// Whether a model can have this name. One that ends in `.json`, say, need not hold one.
pub fn is_model_file(name: &str) -> bool {
    let mut extensions = READERS.iter().flat_map(|it| [it.extensions, it.common_extensions]);
    extensions.any(|extensions| ends_in(name, extensions))
}

/// Whether the file is meant as a model, be it sound or not.
pub fn holds_model(source: &Source) -> bool {
    READERS.iter().any(|format| {
        ends_in(source.name(), format.extensions)
            || ends_in(source.name(), format.common_extensions)
                && (format.recognises)(source.text())
    })
}

/// Whether the file is prose, in which a diagram may be no more than an illustration.
pub fn is_document(source: &Source) -> bool {
    ends_in(source.name(), MARKDOWN)
}

/// Whether the file can be one of several that make up a model.
pub fn can_join(source: &Source) -> bool {
    graphwalker::is_graphml(source.text()) || graphwalker::is_json(source.text())
}

fn ends_in(name: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn format_of(source: &Source) -> Result<&'static Reader, Diagnostic> {
    let refusal = |message: &str| Diagnostic::error(Span::default(), message);
    let text = source.text();
    if is_binary(text) {
        return Err(refusal("this is a binary file, not a model")
            .help("a model is text; if this is one, save it as UTF-8"));
    }
    if text.len() > MAX_FILE_BYTES {
        return Err(refusal(&format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    if text.chars().all(is_blank) {
        return Err(refusal("the file is empty"));
    }
    (READERS.iter().find(|format| ends_in(source.name(), format.extensions)))
        .or_else(|| READERS.iter().rfind(|format| (format.recognises)(text)))
        .ok_or_else(|| {
            let known = READERS.iter().flat_map(|format| format.extensions);
            let known = known.map(|extension| format!(".{extension}")).collect::<Vec<_>>();
            refusal("this file is in no known model format")
                .help(format!("model files end in {}, or hold XState or GraphWalker JSON, or a state diagram in Markdown", known.join(", ")))
        })
}

/// About half of random bytes are not UTF-8, and far fewer in a text in some legacy encoding.
fn is_binary(text: &str) -> bool {
    text.contains('\0')
        || text.matches(char::REPLACEMENT_CHARACTER).count() * 3 > text.chars().count()
}
