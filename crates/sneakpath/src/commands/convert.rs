//! `sneakpath convert`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sneakpath_app::commands::{Context, convert};
use sneakpath_app::error::{Result, Status};
use sneakpath_formats::Format;

use crate::terminal::Out;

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

impl Convert {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = convert::Request { model: self.model, to: self.to, output: self.output };
        let converted = convert::run(request, context)?;
        out.present(converted, |out, it| out.text(it.text.as_deref().unwrap_or_default()))
    }
}
