//! `sneakpath codegen`

use std::path::{Path, PathBuf};

use crate::terminal::Out;
use crate::terminal::PROGRESS;
use indexmap::IndexMap;
use serde_json::json;
use sneakpath_app::commands::Context;
use sneakpath_app::emitting::codegen;
use sneakpath_app::emitting::spelling::Language;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::project::Project;
use sneakpath_model::Diagnostic;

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
    to: Option<Written>,

    /// Write to this file [default: print]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Written {
    Java,
    #[value(alias = "py")]
    Python,
}

impl Codegen {
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        let language = self.language()?;
        let project = Project::open(self.model.as_deref(), PROGRESS)?;
        let model = &project.model;
        // Java wants a public class to be named as its file.
        let file = self.output.as_deref().filter(|it| Language::of(it) == Some(Language::Java));
        let stem = file.and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let generated = codegen::class(model, language, stem.as_deref().unwrap_or(&model.name))?;
        if stem.is_some_and(|stem| stem != generated.class) {
            let class = &generated.class;
            return Err(Error::Input(format!(
                "a Java file is named after its class: try {class}.java"
            )));
        }
        let message = "a method that gives a result or throws cannot also return this output";
        let lost = codegen::lost_outputs(model).into_iter();
        let warnings: Vec<_> = lost.map(|span| Diagnostic::warning(span, message)).collect();
        PROGRESS.diagnose(&warnings, &model.sources);
        if !generated.methods.is_empty() {
            let table = generated.methods_table();
            PROGRESS
                .warn(&format!("to test the class, sneakpath.toml needs\n{}", table.trim_end()));
        }
        let kind = Kind::Class(language);
        let text = kind.sealed(&generated.text);
        match &self.output {
            Some(output) => output::write_text(output, kind, &text)?,
            None if json => {}
            None => text.lines().for_each(|line| out.line(line)),
        }
        if json {
            let methods: IndexMap<_, _> = generated.methods.into_iter().collect();
            let text = self.output.is_none().then_some(text);
            out.json(&json!({ "class": generated.class, "text": text, "methods": methods }));
        }
        Ok(Status::Fine)
    }

    fn language(&self) -> Result<Language> {
        let asked = self.to.map(|written| match written {
            Written::Java => Language::Java,
            Written::Python => Language::Python,
        });
        let problem = match (asked, self.output.as_deref().and_then(Language::of)) {
            (Some(asked), Some(implied)) if asked != implied => {
                "the output's extension is that of another language than --to names"
            }
            (Some(language), _) | (_, Some(language @ (Language::Java | Language::Python))) => {
                return Ok(language);
            }
            (None, Some(_)) => "codegen writes Java and Python; `init` writes stubs in the others",
            (None, None) => "name a language with --to: java, python",
        };
        Err(Error::Input(problem.to_owned()))
    }
}
