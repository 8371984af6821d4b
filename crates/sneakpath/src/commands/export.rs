//! `sneakpath export`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sneakpath_app::commands::{Context, export};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::{alternatives, size_of_suite};
use sneakpath_emit::export::Exporter;
use sneakpath_languages::{exporters, target_forms};

use crate::flags::{CriteriaArgs, ImplementationArgs, ModelArgs};
use crate::terminal::Out;

#[derive(clap::Args)]
#[command(about = about())]
#[command(mut_arg("target", |it| {
    it.help(format!("What the tests call: {}, a URL or FILE.html", target_forms()))
}))]
#[command(mut_arg("command", |it| it.hide(true)))]
#[command(after_help = "\
Examples:
  sneakpath export atm.sneak --impl atm.py:Atm -o test_atm.py
  sneakpath export atm.sneak --suite suite.json --to junit
  sneakpath export notes.sneak --impl index.html -o notes.spec.mjs")]
pub struct Export {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// Export this suite in place of a generated one; it can be repeated
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// The test framework [default: that of the output's extension, or of the implementation]
    #[arg(long, value_name = "FRAMEWORK", ignore_case = true, value_parser = exporter_parser())]
    to: Option<&'static Exporter>,

    /// Write to this file [default: print]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn about() -> String {
    let titles = Vec::from_iter(exporters().iter().map(|exporter| exporter.title));
    format!("Write a suite as stand-alone {} tests", alternatives(&titles))
}

fn exporter_parser() -> impl TypedValueParser<Value = &'static Exporter> {
    PossibleValuesParser::new(exporters().iter().map(|exporter| exporter.name)).try_map(|name| {
        let named = exporters().into_iter().find(|it| it.name.eq_ignore_ascii_case(&name));
        named.ok_or("no such framework")
    })
}

impl Export {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = export::Request {
            model: self.model.into(),
            implementation: self.implementation.into(),
            suites: self.suites,
            criteria: self.criteria.into(),
            to: self.to,
            output: self.output,
        };
        out.present(export::run(request, context)?, |out, it| match &it.file {
            Some(file) => {
                out.line(format!("{} in {}", size_of_suite(it.tests, it.steps), file.display()))
            }
            None => out.text(it.text.as_deref().unwrap_or_default()),
        })
    }
}
