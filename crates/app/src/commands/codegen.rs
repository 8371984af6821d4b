//! `sneakpath codegen`: a model as a stand-alone class.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_emit::codegen::{self, ClassFile};
use sneakpath_languages::{LANGUAGES, Language};
use sneakpath_model::Diagnostic;

use super::parts::{CommandResult, Context};
use crate::error::{Error, Result};
use crate::files::output::{self, Kind};
use crate::messages::listed;
use crate::project::Project;

/// Which model to write, and in which language.
pub struct Request {
    /// A model's file or a project's folder. `None` is the current folder.
    pub model: Option<PathBuf>,
    /// One of [`languages`]. `None` leaves the choice to the output's extension.
    pub to: Option<&'static Language>,
    pub output: Option<PathBuf>,
}

/// The class that was written.
#[derive(Serialize)]
pub struct GeneratedClass {
    pub class: String,
    /// Its source code, if no file holds it.
    pub text: Option<String>,
    /// The entries of `[methods]`, without which a driver would miss a member.
    pub methods: IndexMap<String, String>,
}

impl CommandResult for GeneratedClass {}

/// Those in which whole classes can be written, sorted by name.
pub fn languages() -> Vec<&'static Language> {
    let mut languages = LANGUAGES.to_vec();
    languages.retain(|language| language.class_printer.prints_bodies());
    languages.sort_by_key(|language| language.name);
    languages
}

/// Warns of what the class cannot show, and of what testing it needs.
pub fn run(request: Request, Context { progress, .. }: Context) -> Result<GeneratedClass> {
    let language = choose_language(&request)?;
    let printer = language.class_printer;
    let Project { model, .. } = &Project::open(request.model.as_deref(), progress)?;
    let file = request.output.as_deref();
    let namesake =
        file.filter(|it| printer.names_file_after_class() && Language::of(it) == Some(language));
    let stem = namesake.and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
    let ClassFile { class, text, methods } =
        codegen::class(model, printer, stem.as_deref().unwrap_or(&model.name))?;
    if stem.is_some_and(|stem| stem != class) {
        let (name, extension) = (language.name, language.extension());
        return Err(Error::Input(format!(
            "a {name} file is named after its class: try {class}.{extension}"
        )));
    }

    let message = "a method that gives a result or throws cannot also return this output";
    let lost = codegen::lost_outputs(model).into_iter();
    let warnings: Vec<_> = lost.map(|span| Diagnostic::warning(span, message)).collect();
    progress.diagnose(&warnings, &model.sources);
    if let Some(table) = methods_table(&methods) {
        progress.warn(&format!("to test the class, sneakpath.toml needs\n{table}"));
    }

    let kind = Kind::Class(language);
    let text = kind.sealed(&text);
    if let Some(file) = file {
        output::write_text(file, kind, &text)?;
    }
    Ok(GeneratedClass { class, text: file.is_none().then_some(text), methods })
}

fn choose_language(request: &Request) -> Result<&'static Language> {
    let possible = languages();
    let of_output = request.output.as_deref().and_then(Language::of);
    Err(Error::Input(match request.to.or(of_output) {
        Some(chosen) if of_output.is_some_and(|other| other != chosen) => {
            "the output's extension is that of another language than --to names".to_owned()
        }
        Some(chosen) if possible.contains(&chosen) => return Ok(chosen),
        Some(_) => {
            let names = Vec::from_iter(possible.iter().map(|it| it.name)).join(" and ");
            format!("codegen writes {names}; `init` writes stubs in the others")
        }
        None => {
            let keys = Vec::from_iter(possible.iter().map(|it| it.key));
            format!("name a language with --to: {}", listed(&keys))
        }
    }))
}

/// The table for a `sneakpath.toml`, with no line break at its end, if one is needed.
pub(super) fn methods_table(methods: &IndexMap<String, String>) -> Option<String> {
    let entries = methods.iter().map(|(name, member)| (name.clone(), member.clone().into()));
    let table = toml::Table::from_iter(entries);
    (!table.is_empty()).then(|| format!("[methods]\n{}", table.to_string().trim_end()))
}
