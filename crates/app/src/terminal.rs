//! Standard output and standard error. All text passes through here, and is made harmless.

use std::borrow::Cow;
use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use sneakpath_model::{Diagnostic, Source};

use crate::error::{Error, Result};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const HEADING: Style = Style::new().bold();

/// Spells out what could steer a terminal or is not allowed in XML. Line ends and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |letter: char| match letter {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control(),
    };
    if !text.contains(is_harmful) {
        return text.into();
    }
    let mut shown = String::new();
    for letter in text.chars() {
        if is_harmful(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown.into()
}

fn rendered(diagnostic: &Diagnostic, sources: &[Source], coloured: bool) -> String {
    // Among colours, a control character of the user's could not be told from ours.
    match harmless(&diagnostic.render(sources, false)) {
        Cow::Borrowed(_) if coloured => diagnostic.render(sources, true),
        plain => plain.into_owned(),
    }
}

/// Standard output. A command goes on after a failed write, so that its status stays true.
pub struct Out {
    stream: BufWriter<io::Stdout>,
    /// Where there is one, it takes the stream's place.
    kept: Option<Vec<u8>>,
    coloured: bool,
    failure: Option<io::Error>,
}

impl Out {
    pub fn new() -> Self {
        let coloured = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { stream: BufWriter::new(io::stdout()), kept: None, coloured, failure: None }
    }

    /// Keeps its text, without colours, for [`Self::into_text`].
    pub fn kept() -> Self {
        Self { kept: Some(Vec::new()), coloured: false, ..Self::new() }
    }

    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.kept.unwrap_or_default()).into_owned()
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = match &mut self.kept {
                Some(kept) => write(kept).err(),
                None => write(&mut self.stream).err(),
            };
        }
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.labelled(Style::new(), "", text);
    }

    pub fn labelled(&mut self, style: Style, label: &str, text: impl AsRef<str>) {
        let style = if self.coloured { style } else { Style::new() };
        let (label, text) = (harmless(label), harmless(text.as_ref().trim_end()));
        self.write(|stream| writeln!(stream, "{style}{label}{style:#}{text}"));
    }

    /// Rows under a heading. The first column is text, and the others are figures.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
        for (index, row) in rows.iter().enumerate() {
            let mut text = format!("{:<1$}", row[0], widths[0]);
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                text += &format!("  {cell:>width$}");
            }
            if index == 0 { self.labelled(HEADING, &text, "") } else { self.line(text) }
        }
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &[Source]) {
        let text = rendered(diagnostic, sources, self.coloured);
        self.write(|stream| writeln!(stream, "{text}\n"));
    }

    pub fn json(&mut self, object: &impl Serialize) {
        self.write(|stream| {
            serde_json::to_writer(&mut *stream, object)?;
            writeln!(stream)
        });
    }

    pub fn flush(&mut self) {
        self.write(|stream| stream.flush());
    }

    /// A reader that has seen enough and closed the pipe is no error.
    pub fn finish(mut self) -> Result<()> {
        self.flush();
        match self.failure.filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => Err(Error::Input(format!("cannot write the results: {error}"))),
            None => Ok(()),
        }
    }
}

/// There is nowhere to report that standard error is closed.
fn tell(text: std::fmt::Arguments<'_>) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// News of work that takes long, for a terminal or a log.
pub fn note(message: &str) {
    tell(format_args!("{}", harmless(message)));
}

pub fn warn(message: &str) {
    tell(format_args!("{DOUBTFUL}warning{DOUBTFUL:#}: {}", harmless(message)));
}

pub fn tell_diagnostics(diagnostics: &[Diagnostic], sources: &[Source]) {
    for diagnostic in diagnostics {
        tell(format_args!("{}\n", rendered(diagnostic, sources, true)));
    }
}

pub fn tell_error(error: &Error) {
    match error {
        Error::Input(message) | Error::Harness(message) | Error::Finding(message) => {
            tell(format_args!("{BAD}error{BAD:#}: {}", harmless(message)));
        }
        Error::Rejected(rejection) => tell_diagnostics(&rejection.diagnostics, &rejection.sources),
    }
}
