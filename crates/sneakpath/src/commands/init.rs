//! `sneakpath init`

use std::path::{Path, PathBuf};

use crate::terminal::Out;
use crate::terminal::PROGRESS;
use clap::ValueEnum;
use serde_json::json;
use sneakpath_app::commands::Context;
use sneakpath_app::emitting::codegen;
use sneakpath_app::emitting::spelling::{Case, Language, identifier};
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::project::config::FILE_NAME;
use sneakpath_app::project::examples::Example;
use sneakpath_app::{files, messages, project};
use sneakpath_formats::is_model_file;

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

    /// The example to copy [default: atm]
    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    example: Option<String>,

    /// The language of the implementation [default: the example's own; for a stub, python]
    #[arg(long, short, value_name = "LANGUAGE", ignore_case = true)]
    language: Option<Choice>,

    /// Write a stub for this model
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// List the examples and their languages
    #[arg(long, conflicts_with_all = ["place", "example", "language", "model"])]
    list: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    #[value(alias = "py")]
    Python,
    Java,
    #[value(alias = "js", alias = "node")]
    Javascript,
    C,
    #[value(alias = "rs")]
    Rust,
}

/// Paths within the project, and what to write there.
type Files = Vec<(String, Vec<u8>)>;

impl Choice {
    fn language(self) -> Language {
        match self {
            Self::Python => Language::Python,
            Self::Java => Language::Java,
            Self::Javascript => Language::JavaScript,
            Self::C => Language::C,
            Self::Rust => Language::Rust,
        }
    }
}

impl Init {
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        if self.list {
            list(json, out);
            return Ok(Status::Fine);
        }
        let (folder, model) = self.folder_and_model()?;
        let planned = match model {
            Some(model) => {
                stub(folder, model, self.language.map_or(Language::Python, Choice::language))?
            }
            None => self.copy_of_example()?,
        };
        let written = create(folder, planned)?;
        let next = match folder.to_string_lossy() {
            name if name.is_empty() || name == "." => "sneakpath test".to_owned(),
            name => format!("cd {} && sneakpath test", shlex::try_quote(&name).unwrap_or_default()),
        };
        if json {
            out.json(&json!({ "files": written, "next": next }));
        } else {
            written.iter().for_each(|file| out.line(format!("wrote {file}")));
            let lead = if model.is_some() { "Fill in the stub, and test it with" } else { "Next" };
            out.line(format!("{lead}: {next}"));
        }
        Ok(Status::Fine)
    }

    fn folder_and_model(&self) -> Result<(&Path, Option<&Path>)> {
        let is_model =
            |it: &Path| it.is_file() || !it.is_dir() && is_model_file(&it.to_string_lossy());
        match (self.place.as_deref(), self.model.as_deref()) {
            (Some(file), model)
                if is_model(file) && (model.is_some() || self.example.is_some()) =>
            {
                Err(Error::Input(format!("{} is no folder to start a project in", file.display())))
            }
            (Some(model), None) if is_model(model) => Ok((files::folder_of(model), Some(model))),
            (folder, model) => Ok((folder.unwrap_or(Path::new("")), model)),
        }
    }

    fn copy_of_example(&self) -> Result<Files> {
        let example = Example::named(self.example.as_deref().unwrap_or("atm"))?;
        let mut files: Files = example.files().map(|(path, it)| (path.into(), it.into())).collect();
        let Some(choice) = self.language else { return Ok(files) };
        let target = example.target(choice.language()).ok_or_else(|| {
            Error::Input(match &languages_of(example)[..] {
                [] => format!(
                    "the example `{}` tests a server or a page: leave out --language",
                    example.name
                ),
                own => {
                    format!("the example `{}` is only in {}", example.name, messages::listed(own))
                }
            })
        })?;
        files.retain(|(path, _)| path != FILE_NAME);
        files.push((FILE_NAME.to_owned(), example.configuration(target).into()));
        Ok(files)
    }
}

fn languages_of(example: Example) -> Vec<String> {
    let own = Choice::value_variants().iter().filter(|it| example.target(it.language()).is_some());
    own.filter_map(|choice| Some(choice.to_possible_value()?.get_name().to_owned())).collect()
}

fn list(json: bool, out: &mut Out) {
    if json {
        let entry = |it: Example| json!({ "name": it.name, "languages": languages_of(it) });
        return out.json(&json!({ "examples": Vec::from_iter(Example::all().map(entry)) }));
    }
    let width = Example::all().map(|example| example.name.len()).max().unwrap_or_default();
    for example in Example::all() {
        out.line(format!("{:width$}  {}", example.name, languages_of(example).join(", ")));
    }
}

fn stub(folder: &Path, model_file: &Path, language: Language) -> Result<Files> {
    let generated = codegen::stub(&project::load_model(model_file, PROGRESS)?, language);
    let (class, stem) = (&generated.class, identifier(language, &generated.class, Case::Snake));
    let file = match language {
        Language::Python => format!("{stem}.py"),
        Language::Java => format!("{class}.java"),
        Language::JavaScript => format!("{stem}.mjs"),
        Language::C => format!("{stem}.c"),
        Language::Rust => format!("{stem}.rs"),
    };
    let [model, target] =
        [path_from(folder, model_file), format!("{file}:{class}")].map(toml::Value::from);
    let settings = format!("model = {model}\nimpl = {target}\n\n{}", generated.methods_table());
    let settings = settings.trim_end().to_owned() + "\n";
    if folder.join(FILE_NAME).exists() {
        PROGRESS.warn(&format!("a stub's {FILE_NAME} would say\n{}", settings.trim_end()));
    }
    Ok(vec![(file, generated.text.into()), (FILE_NAME.to_owned(), settings.into())])
}

/// The way from a folder, which may not exist yet, to a file.
fn path_from(folder: &Path, file: &Path) -> String {
    let way = files::way(folder, &files::resolved(files::folder_of(file)));
    way.join(file.file_name().unwrap_or_default()).to_string_lossy().into_owned()
}

/// Writes all the files, or none if one of them exists.
fn create(folder: &Path, planned: Files) -> Result<Vec<String>> {
    let paths: Vec<_> = planned.iter().map(|(name, _)| folder.join(name)).collect();
    let existing = paths.iter().filter(|path| path.symlink_metadata().is_ok());
    let existing: Vec<_> = existing.map(|path| path.display()).collect();
    if !existing.is_empty() {
        let names = messages::listed(&existing);
        return Err(Error::Input(format!("nothing is written, since that would replace {names}")));
    }
    for (path, (_, bytes)) in paths.iter().zip(planned) {
        files::write(path, |file| file.write_all(&bytes))?;
        if bytes.starts_with(b"#!") {
            sneakpath_process::os::make_executable(path).map_err(|error| {
                Error::Input(format!("cannot write {}: {error}", path.display()))
            })?;
        }
    }
    Ok(paths.iter().map(|path| path.display().to_string()).collect())
}
