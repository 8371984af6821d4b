//! One reader per file format. Each turns text into a [`Draft`].

mod dot;
mod sneak;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::source::{MAX_FILE_BYTES, Source, Span};

/// A reader stops after this many errors.
const MAX_ERRORS: usize = 20;

struct Format {
    extensions: &'static [&'static str],
    /// Whether a text with none of the known extensions is in this format.
    recognises: fn(&str) -> bool,
    read: fn(u32, &str) -> Result<Draft, Vec<Diagnostic>>,
}

const FORMATS: &[Format] = &[
    Format { extensions: &["sneak"], recognises: sneak::recognises, read: sneak::read },
    Format { extensions: &["dot", "gv"], recognises: dot::recognises, read: dot::read },
];

/// Reads a model in the format that its file's extension, or else its content, shows.
///
/// # Panics
///
/// If there is no source, since a diagnostic would have no file to point into.
pub fn draft(sources: &[Source]) -> Result<Draft, Vec<Diagnostic>> {
    if sources.len() > 1 {
        let message = "a model in this format is one file, and this is a second";
        return Err(vec![Diagnostic::error(Span::new(1, 0..0), message)]);
    }
    let source = &sources[0];
    let format = format_of(source).map_err(|error| vec![error])?;
    (format.read)(0, source.text())
}

/// Whether the name has the extension of a format that can be read.
pub fn is_model_file(name: &str) -> bool {
    format_by_extension(name).is_some()
}

fn format_by_extension(name: &str) -> Option<&'static Format> {
    let extension = Path::new(name).extension()?;
    FORMATS
        .iter()
        .find(|format| format.extensions.iter().any(|e| extension.eq_ignore_ascii_case(e)))
}

fn format_of(source: &Source) -> Result<&'static Format, Diagnostic> {
    let refusal = |message: &str| Diagnostic::error(Span::default(), message);
    let text = source.text();
    if is_binary(text) {
        return Err(refusal("this is a binary file, not a model")
            .help("a model is text; if this is one, save it as UTF-8"));
    }
    if text.len() > MAX_FILE_BYTES {
        return Err(refusal(&format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    if text.chars().all(text::is_blank) {
        return Err(refusal("the file is empty"));
    }
    format_by_extension(source.name())
        .or_else(|| FORMATS.iter().find(|format| (format.recognises)(text)))
        .ok_or_else(|| {
            let known = FORMATS.iter().flat_map(|format| format.extensions);
            let known = known.map(|extension| format!(".{extension}")).collect::<Vec<_>>();
            refusal("this file is in no known model format")
                .help(format!("model files end in {}", known.join(", ")))
        })
}

/// About half of random bytes are not UTF-8, and far fewer in a text in some legacy encoding.
fn is_binary(text: &str) -> bool {
    text.contains('\0')
        || text.matches(char::REPLACEMENT_CHARACTER).count() * 3 > text.chars().count()
}
