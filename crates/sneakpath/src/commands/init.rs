//! `sneakpath init`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::init::{self, ExampleList, ListedExample, NewProject};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::listed;
use sneakpath_languages::{LANGUAGES, Language};

use crate::flags::language_parser;
use crate::terminal::Out;

/// Start a project from an example, or write a stub for a model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath init demo --language java
  sneakpath init door.puml --language rust")]
pub struct Init {
    /// The project's folder, or a model to write a stub beside [default: this folder]
    #[arg(value_name = "DIR|MODEL")]
    place: Option<PathBuf>,

    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    #[arg(help = format!("The example to copy [default: {}]", init::USUAL_EXAMPLE))]
    example: Option<String>,

    #[arg(long, short, value_name = "LANGUAGE", ignore_case = true)]
    #[arg(value_parser = language_parser(LANGUAGES.to_vec()))]
    #[arg(help = format!(
        "The language of the implementation [default: the example's own; for a stub, {}]",
        init::usual_stub_language().key
    ))]
    language: Option<&'static Language>,

    /// Write a stub for this model
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// List the examples and their languages
    #[arg(long, conflicts_with_all = ["place", "example", "language", "model"])]
    list: bool,
}

impl Init {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let Self { place, example, language, model, list } = self;
        if list {
            return out.present(init::list(), show_examples);
        }
        let request = init::Request { place, example, language, model };
        out.present(init::run(request, context)?, show_project)
    }
}

fn show_examples(out: &mut Out, ExampleList { examples }: &ExampleList) {
    let width = examples.iter().map(|example| example.name.len()).max().unwrap_or_default();
    for ListedExample { name, languages } in examples {
        out.line(format!("{name:width$}  {}", listed(languages)));
    }
}

fn show_project(out: &mut Out, NewProject { files, next, is_stub }: &NewProject) {
    files.iter().for_each(|file| out.line(format!("wrote {file}")));
    let lead = if *is_stub { "Fill in the stub, and test it with" } else { "Next" };
    out.line(format!("{lead}: {next}"));
}
