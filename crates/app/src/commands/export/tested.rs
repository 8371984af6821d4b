//! Finds what the exported tests are to call.

use std::path::{Path, PathBuf};

use sneakpath_connect::{Code, Settings, Target};
use sneakpath_emit::export::{ClassUnderTest, PageLocation};
use sneakpath_languages::Language;

use crate::error::{Error, Result};
use crate::files;
use crate::project::Project;
use crate::project::implementation::{Built, ImplementationOptions, Typed};
use crate::project::subject::Subject;

/// The implementation, as far as stand-alone tests can reach it.
pub enum Tested {
    Page(PageLocation),
    Code {
        code: Code,
        language: &'static Language,
        folder: PathBuf,
    },
    /// There is none, or the configured one is of another kind.
    Unknown,
}

impl Tested {
    pub fn find(implementation: &ImplementationOptions, project: &Project) -> Result<Self> {
        if !implementation.is_given() && project.config.subject.is_none() {
            return Ok(Self::Unknown);
        }
        let settings = &project.config.run;
        match implementation.subject(project)? {
            Subject::Program { target: Target::Code(code), folder } => {
                let language = Language::of_code(&code);
                Ok(Self::Code { code, language, folder })
            }
            Subject::Program { target: Target::Page(file), folder } => {
                let root = settings.web.root.as_ref().map(|root| folder.join(root));
                locate_file(&folder.join(file), root.as_deref()).map(Self::Page)
            }
            Subject::Program { target: ref target @ Target::Server(ref url), .. }
                if settings.is_page(target) =>
            {
                Ok(Self::Page(PageLocation::of_url(&url.to_string(), &url.path)))
            }
            _ if implementation.is_given() => Err(Error::Input(
                "the implementation of exported tests must be source code or a page, not an \
                 adapter, a server or a model"
                    .to_owned(),
            )),
            _ => Ok(Self::Unknown),
        }
    }

    /// The class as its driver lists it, if it is in this language, or else as convention names it.
    pub fn into_class(
        self,
        implementation: &ImplementationOptions,
        project: &Project,
        wanted: &Language,
    ) -> Result<ClassUnderTest> {
        match self {
            Self::Code { code, language, folder } if language == wanted => {
                listed_class(implementation, project, code, folder)
            }
            _ => guessed_class(project, wanted),
        }
    }
}

fn listed_class(
    implementation: &ImplementationOptions,
    project: &Project,
    code: Code,
    folder: PathBuf,
) -> Result<ClassUnderTest> {
    let Project { model, config, progress } = project;
    let settings = implementation.settings(config, Some(model))?;
    if settings.has_server() {
        refuse_placeholders(&settings)?;
        progress.warn(
            "the exported tests run nothing of [server]: start and reset the server yourself, and \
             set SNEAKPATH_PORT if the client reads it",
        );
    }
    let built = implementation.build(project, None, Typed::default())?;
    drop(built.start(model)?);
    let file = code.file().map(|file| folder.join(file));
    let binding = match &built {
        Built::Program { program, .. } => program.binding().cloned(),
        Built::Model(_) => None,
    };
    let binding = binding
        .ok_or_else(|| Error::Harness(format!("the driver did not list the members of {code}")))?;
    let source = file.as_deref().and_then(|file| files::read(file).ok());
    let class = ClassUnderTest::new(
        Language::of_code(&code).spelling,
        binding,
        code.name.clone(),
        &settings,
    )?;
    Ok(ClassUnderTest {
        source: source.map(|source| source.text().to_owned()).unwrap_or_default(),
        file,
        library: code.library().map(str::to_owned),
        settings: Settings { folder, ..settings },
        ..class
    })
}

fn guessed_class(project: &Project, language: &Language) -> Result<ClassUnderTest> {
    let Project { model, config, progress } = project;
    progress.warn(
        "there is no implementation in this language, so the names of the class and its members \
         are guessed; give --impl to use the real ones",
    );
    // The table and the arguments are those of the configured implementation.
    let settings = match config.subject {
        None => Settings { methods: config.methods_for(model)?, ..config.run.clone() },
        Some(_) => Settings::default(),
    };
    Ok(ClassUnderTest::by_convention(language.spelling, model, &settings)?)
}

/// Only a server that Sneakpath starts gives them a value.
fn refuse_placeholders(settings: &Settings) -> Result<()> {
    let arguments = String::from_iter(settings.all_arguments().map(ToString::to_string));
    match ["{port}", "{folder}"].into_iter().find(|it| arguments.contains(it)) {
        Some(placeholder) => Err(Error::Input(format!(
            "exported tests start no server, so {placeholder} in `arguments` would have no value: \
             write a fixed one, or name a function that makes the client"
        ))),
        None => Ok(()),
    }
}

/// Without a `root`, the tests serve the page's own folder.
fn locate_file(file: &Path, root: Option<&Path>) -> Result<PageLocation> {
    if !file.is_file() {
        return Err(Error::Input(format!("there is no file {}", file.display())));
    }
    let page = files::resolved(file);
    let root = files::resolved(root.unwrap_or(files::folder_of(&page)));
    let path = page.strip_prefix(&root).map_err(|_| {
        Error::Input(format!("{} is not inside the `root` of [web]", file.display()))
    })?;
    Ok(PageLocation::File { path: path.to_owned(), root })
}
