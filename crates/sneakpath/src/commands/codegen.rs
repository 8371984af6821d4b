//! `sneakpath codegen`

use std::path::PathBuf;

use sneakpath_app::commands::{Context, codegen};
use sneakpath_app::error::{Result, Status};
use sneakpath_languages::Language;

use crate::flags::language_parser;
use crate::terminal::Out;

/// Write a model as a stand-alone class
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath codegen atm.sneak -o Atm.java
  sneakpath codegen atm.sneak --to python")]
pub struct Codegen {
    /// A model file, or a folder with a sneakpath.toml or one model [default: this folder]
    model: Option<PathBuf>,

    /// The language to write [default: that of the output's extension]
    #[arg(long, visible_alias = "language", value_name = "LANGUAGE", ignore_case = true)]
    #[arg(value_parser = language_parser(codegen::languages()))]
    to: Option<&'static Language>,

    /// Write to this file [default: print]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Codegen {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = codegen::Request { model: self.model, to: self.to, output: self.output };
        let generated = codegen::run(request, context)?;
        out.present(generated, |out, it| out.text(it.text.as_deref().unwrap_or_default()))
    }
}
