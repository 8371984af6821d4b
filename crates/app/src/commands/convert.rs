//! `sneakpath convert`: a model in another format, and what that cannot hold.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_formats::{Conversion, Format};

use super::parts::{CommandResult, Context, Place};
use crate::error::{Error, Result};
use crate::files::output::{self, Kind};
use crate::project::Project;

pub struct Request {
    pub model: Option<PathBuf>,
    /// `None` leaves it to the output's extension.
    pub to: Option<Format>,
    pub output: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Converted {
    format: &'static str,
    /// The model, if no file holds it.
    pub text: Option<String>,
    losses: Vec<Lost>,
}

/// Something of the model that the format cannot hold.
#[derive(Serialize)]
struct Lost {
    message: String,
    places: Vec<Place>,
}

impl CommandResult for Converted {}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<Converted> {
    let format = chosen_format(&request)?;
    let project = Project::open(request.model.as_deref(), progress)?;
    let model = &project.model;
    let Conversion { text, losses } = format.convert(model);
    let kind = Kind::Conversion(format, &text);
    if let Some(output) = &request.output {
        output::spare(output, project.model_files())?;
        output::guard(output, kind)?;
    }
    let text = kind.sealed(&text);
    let warnings = Vec::from_iter(losses.iter().map(|loss| loss.warning(model)));
    progress.diagnose(&warnings, &model.sources);
    if let Some(output) = &request.output {
        output::write_text(output, kind, &text)?;
    }
    let losses = losses.iter().map(|loss| {
        let lines = loss.lines(model).into_iter();
        let places = lines.map(|(file, line)| Place { file: file.to_owned(), line }).collect();
        Lost { message: loss.message.to_string(), places }
    });
    let text = request.output.is_none().then_some(text);
    Ok(Converted { format: format.name(), text, losses: losses.collect() })
}

fn chosen_format(request: &Request) -> Result<Format> {
    match (request.to, request.output.as_deref().and_then(format_of)) {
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

pub(super) fn format_of(file: &Path) -> Option<Format> {
    let ending = file.extension()?;
    let has_ending = |it: &Format| it.extensions().iter().any(|it| ending.eq_ignore_ascii_case(it));
    Format::ALL.into_iter().find(has_ending)
}
