//! `sneakpath init`: a project from an example, or a stub for a model.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_emit::Case;
use sneakpath_emit::codegen::{self, ClassFile};
use sneakpath_engine::Progress;
use sneakpath_formats::is_model_file;
use sneakpath_languages::{LANGUAGES, Language};

use super::codegen::methods_table;
use super::parts::{CommandResult, Context};
use crate::error::{Error, Result};
use crate::messages::listed;
use crate::project::config::FILE_NAME;
use crate::project::examples::Example;
use crate::{files, project};

/// The example that is copied if none is named.
pub const USUAL_EXAMPLE: &str = "atm";

/// What to start a project from, and where.
pub struct Request {
    /// The project's folder, or a model to write a stub beside. `None` is the current folder.
    pub place: Option<PathBuf>,
    pub example: Option<String>,
    /// `None` is the example's own, or [`usual_stub_language`].
    pub language: Option<&'static Language>,
    /// The model to write a stub for.
    pub model: Option<PathBuf>,
}

/// The files that were written.
#[derive(Serialize)]
pub struct NewProject {
    pub files: Vec<String>,
    /// The shell command that tests it.
    pub next: String,
    #[serde(skip)]
    pub is_stub: bool,
}

impl CommandResult for NewProject {}

/// What `init` can copy.
#[derive(Serialize)]
pub struct ExampleList {
    pub examples: Vec<ListedExample>,
}

impl CommandResult for ExampleList {}

/// An example, and the languages in which it has an implementation.
#[derive(Serialize)]
pub struct ListedExample {
    pub name: &'static str,
    pub languages: Vec<&'static str>,
}

/// Paths within the project, and what to write there.
type Files = Vec<(String, Vec<u8>)>;

/// That of a stub, if none is named.
pub fn usual_stub_language() -> &'static Language {
    LANGUAGES[0]
}

/// `init --list`
pub fn list() -> ExampleList {
    let entry = |it: Example| ListedExample { name: it.name, languages: languages_of(it) };
    ExampleList { examples: Example::all().map(entry).collect() }
}

/// Replaces no file.
pub fn run(request: Request, Context { progress, .. }: Context) -> Result<NewProject> {
    let (folder, model) = folder_and_model(&request)?;
    let planned = match model {
        Some(model) => {
            stub(folder, model, request.language.unwrap_or(usual_stub_language()), progress)?
        }
        None => {
            let example = Example::named(request.example.as_deref().unwrap_or(USUAL_EXAMPLE))?;
            copy_of(example, request.language)?
        }
    };
    let next = match folder.to_string_lossy() {
        name if name.is_empty() || name == "." => "sneakpath test".to_owned(),
        name => format!("cd {} && sneakpath test", shlex::try_quote(&name).unwrap_or_default()),
    };
    Ok(NewProject { files: create(folder, planned)?, next, is_stub: model.is_some() })
}

fn folder_and_model(request: &Request) -> Result<(&Path, Option<&Path>)> {
    let is_model = |it: &Path| it.is_file() || !it.is_dir() && is_model_file(&it.to_string_lossy());
    match (request.place.as_deref(), request.model.as_deref()) {
        (Some(file), model) if is_model(file) && (model.is_some() || request.example.is_some()) => {
            Err(Error::Input(format!("{} is no folder to start a project in", file.display())))
        }
        (Some(model), None) if is_model(model) => Ok((files::folder_of(model), Some(model))),
        (folder, model) => Ok((folder.unwrap_or(Path::new("")), model)),
    }
}

fn copy_of(example: Example, language: Option<&Language>) -> Result<Files> {
    let mut files: Files = example.files().map(|(path, it)| (path.into(), it.into())).collect();
    let Some(language) = language else { return Ok(files) };
    let target = example.target(language).ok_or_else(|| {
        let name = example.name;
        Error::Input(match &languages_of(example)[..] {
            [] => format!("the example `{name}` tests a server or a page: leave out --language"),
            own => format!("the example `{name}` is only in {}", listed(own)),
        })
    })?;
    files.retain(|(path, _)| path != FILE_NAME);
    files.push((FILE_NAME.to_owned(), example.configuration(target).into()));
    Ok(files)
}

fn languages_of(example: Example) -> Vec<&'static str> {
    LANGUAGES.iter().filter(|it| example.target(it).is_some()).map(|it| it.key).collect()
}

fn stub(
    folder: &Path,
    model_file: &Path,
    language: &Language,
    progress: &dyn Progress,
) -> Result<Files> {
    let model = project::load_model(model_file, progress)?;
    let printer = language.class_printer;
    let ClassFile { class, text, methods } = codegen::stub(&model, printer)?;
    let stem = if printer.names_file_after_class() {
        class.clone()
    } else {
        language.spelling.identifier(&class, Case::Snake)
    };
    let file = format!("{stem}.{}", language.extension());
    let [model, target] =
        [path_from(folder, model_file), format!("{file}:{class}")].map(toml::Value::from);
    let table = methods_table(&methods).map(|table| format!("\n\n{table}")).unwrap_or_default();
    let settings = format!("model = {model}\nimpl = {target}{table}");
    if folder.join(FILE_NAME).exists() {
        progress.warn(&format!("a stub's {FILE_NAME} would say\n{settings}"));
    }
    Ok(vec![(file, text.into()), (FILE_NAME.to_owned(), (settings + "\n").into())])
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
        let names = listed(&existing);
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
