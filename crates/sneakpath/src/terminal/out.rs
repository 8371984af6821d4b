//! Standard output.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::ColorChoice;
use anstyle::Style;
use serde::Serialize;
use sneakpath_app::commands::{CommandResult, Listed};
use sneakpath_app::document::{Block, Section};
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::messages::harmless;
use sneakpath_model::{Diagnostic, Source, grouped};

use super::{DOUBTFUL, HEADING, bar, rendered};

/// Standard output. A command goes on after a failed write, so that its status stays true.
pub struct Out {
    stream: BufWriter<io::Stdout>,
    /// Where there is one, it takes the stream's place.
    kept: Option<Vec<u8>>,
    coloured: bool,
    is_json: bool,
    failure: Option<io::Error>,
}

impl Out {
    pub fn new(is_json: bool) -> Self {
        let coloured = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { stream: BufWriter::new(io::stdout()), kept: None, coloured, is_json, failure: None }
    }

    /// What `show` would print, without colours.
    pub fn text_of(show: impl FnOnce(&mut Self)) -> String {
        let mut out = Self { kept: Some(Vec::new()), coloured: false, ..Self::new(false) };
        show(&mut out);
        String::from_utf8_lossy(&out.kept.unwrap_or_default()).into_owned()
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints a result, as JSON or else with `show`, and lets its command conclude.
    pub fn present<T: CommandResult>(
        &mut self,
        result: T,
        show: impl FnOnce(&mut Self, &T),
    ) -> Result<Status> {
        bar::clear();
        if self.is_json {
            self.json(&result)
        } else {
            show(self, &result)
        }
        self.flush();
        result.conclude()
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

    /// The whole text of a file.
    pub fn text(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// Shows the items, and says how many more there are.
    pub fn list<T>(&mut self, listed: &Listed<T>, mut show: impl FnMut(&mut Self, &T)) {
        listed.first.iter().for_each(|item| show(self, item));
        if let more @ 1.. = listed.total - listed.first.len() {
            self.line(format!("  and {} more; --all lists them", grouped(more)));
        }
    }

    /// Plots are for the report alone.
    pub fn section(&mut self, section: &Section) {
        self.labelled(HEADING, &section.title, "");
        for block in &section.blocks {
            match block {
                Block::Sentence(text) => self.line(text),
                Block::Caveat(text) => self.labelled(DOUBTFUL, "note", format!(": {text}")),
                Block::Table(rows) => {
                    self.table(rows);
                    self.line("");
                }
                Block::Plot(_) => {}
            }
        }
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
