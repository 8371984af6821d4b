//! `sneakpath convert`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::project::Project;
use sneakpath_app::terminal;
use sneakpath_app::terminal::Out;
use sneakpath_formats::{Conversion, Format, Loss};

/// Write a model in another format, and name what that cannot hold
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath convert door.puml -o door.sneak
  sneakpath convert atm.sneak --to mermaid")]
pub struct Convert {
    /// A model file, or a folder with a sneakpath.toml or one model [default: this folder]
    model: Option<PathBuf>,

    /// The format to write [default: that of the output's extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format_parser())]
    to: Option<Format>,

    /// Write to this file [default: print]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| {
        let mut formats = Format::ALL.into_iter();
        formats.find(|format| format.name().eq_ignore_ascii_case(&name)).ok_or("no such format")
    })
}

fn format_of(file: &Path) -> Option<Format> {
    let ending = file.extension()?;
    let has_ending = |it: &Format| it.extensions().iter().any(|it| ending.eq_ignore_ascii_case(it));
    Format::ALL.into_iter().find(has_ending)
}

impl Convert {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        let format = self.format()?;
        let project = Project::open(self.model.as_deref())?;
        let model = &project.model;
        let Conversion { text, losses } = format.convert(model);
        let kind = Kind::Conversion(format, &text);
        if let Some(output) = &self.output {
            output::spare(output, project.model_files())?;
            output::guard(output, kind)?;
        }
        let text = kind.sealed(&text);
        let warnings: Vec<_> = losses.iter().map(|loss| loss.warning(model)).collect();
        terminal::tell_diagnostics(&warnings, &model.sources);
        match &self.output {
            Some(output) => output::write_text(output, kind, &text)?,
            None if json => {}
            None => text.lines().for_each(|line| out.line(line)),
        }
        if json {
            let loss = |loss: &Loss| {
                let place = |(file, line)| json!({ "file": file, "line": line });
                let places: Vec<_> = loss.lines(model).into_iter().map(place).collect();
                json!({ "message": loss.message, "places": places })
            };
            let losses: Vec<_> = losses.iter().map(loss).collect();
            let text = self.output.is_none().then_some(text);
            out.json(&json!({ "format": format.name(), "text": text, "losses": losses }));
        }
        Ok(Status::Fine)
    }

    fn format(&self) -> Result<Format> {
        match (self.to, self.output.as_deref().and_then(format_of)) {
            (Some(asked), Some(implied)) if asked != implied => Err(Error::Input(format!(
                "the output's extension is that of {}, but --to says {}",
                implied.name(),
                asked.name()
            ))),
            (asked, implied) => asked.or(implied).ok_or_else(|| {
                let names = Format::ALL.map(Format::name).join(", ");
                Error::Input(format!("name a format with --to: {names}"))
            }),
        }
    }
}
