//! `sneakpath export`

use std::path::{Path, PathBuf};

use crate::flags::{CriteriaArgs, ImplementationArgs, ModelArgs};
use crate::terminal::Out;
use crate::terminal::PROGRESS;
use indexmap::IndexMap;
use serde_json::json;
use sneakpath_app::commands::Context;
use sneakpath_app::emitting::export;
use sneakpath_app::emitting::export::playwright::PageLocation;
use sneakpath_app::emitting::export::{Callee, Framework, Listing, Script, playwright};
use sneakpath_app::emitting::spelling::Language;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::messages::size;
use sneakpath_app::project::implementation::{Built, ImplementationOptions, Typed};
use sneakpath_app::project::{Project, subject, suite_file};
use sneakpath_app::{commands::goals, project};
use sneakpath_connect::{Code, Interface, Target};
use sneakpath_engine::{Test, count_steps, generate};
use sneakpath_model::{Machine, counted};

/// Compilers take minutes over more.
const MAX_STEPS: usize = 200_000;

/// Write a suite as stand-alone JUnit 5, pytest, node:test, Rust, C or Playwright tests
#[derive(clap::Args)]
#[command(mut_arg("target", |it| it.help(
    "What the tests call: FILE.py:Class, FILE.mjs:Class, FILE.ts:Class, Class.java, FILE.c:prefix, \
     a Rust crate, a URL or FILE.html"
)))]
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
    #[arg(long, value_name = "FRAMEWORK", ignore_case = true)]
    to: Option<Framework>,

    /// Write to this file [default: print]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        let project = sneakpath_app::project::options::ModelOptions::from(self.model.clone())
            .open(PROGRESS)?;
        let site = self.site(&project)?;
        let code = if site.is_some() { None } else { self.code(&project)? };
        let of_code = code
            .as_ref()
            .map(|(code, _)| Framework::of(Language::of(&code.file).expect("code has a language")));
        let framework = self.framework(site.as_ref().map(|_| Framework::Playwright).or(of_code))?;
        let output = self.output.as_deref();
        let kind = Kind::Export(framework.language());
        output.map_or(Ok(()), |output| output::guard(output, kind))?;
        let subject = match framework {
            Framework::Playwright => None,
            _ => Some(self.subject(&project, code, framework.language())?),
        };
        let tests = self.tests(&project)?;
        let machine = Machine::new(&project.model);
        let script = Script::of(&project::start(&machine)?, &tests)?;
        let Listing { text, gaps } = match subject {
            Some(subject) => framework.print(&script, &subject, output)?,
            None => {
                let Project { model, config, .. } = &project;
                config.check_requests(model)?;
                let site = site.unwrap_or_else(PageLocation::unknown);
                playwright::print(&script, model, &config.run.web, &site, output)?
            }
        };

        gaps.iter().for_each(|gap| PROGRESS.warn(&format!("the tests do not check {gap}")));
        let text = kind.sealed(&text);
        if let Some(output) = output {
            output::write_text(output, kind, &text)?;
        }
        match output {
            _ if json => out.json(&json!({
                "framework": framework.name(),
                "tests": tests.len(),
                "steps": count_steps(&tests),
                "unchecked": gaps,
                "text": output.is_none().then_some(text),
            })),
            Some(output) => out.line(format!("{} in {}", size(&tests), output.display())),
            None => text.lines().for_each(|line| out.line(line)),
        }
        Ok(Status::Fine)
    }

    /// Where the implementation is, if it is a page.
    fn site(&self, project: &Project) -> Result<Option<PageLocation>> {
        if !ImplementationOptions::from(self.implementation.clone()).is_given()
            && project.config.subject.is_none()
        {
            return Ok(None);
        }
        let settings = &project.config.run;
        Ok(match ImplementationOptions::from(self.implementation.clone()).subject(project)? {
            subject::Subject::Program { target, folder } if settings.is_page(&target) => {
                let root = settings.web.root.as_ref().map(|root| folder.join(root));
                match target {
                    Target::Page(file) => Some(PageLocation::of_file(&folder.join(file), root)?),
                    Target::Server(url) => Some(PageLocation::of_url(&url.to_string(), &url.path)),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// The implementation and its file, if it is source code.
    fn code(&self, project: &Project) -> Result<Option<(Code, PathBuf)>> {
        if !ImplementationOptions::from(self.implementation.clone()).is_given()
            && project.config.subject.is_none()
        {
            return Ok(None);
        }
        match ImplementationOptions::from(self.implementation.clone()).subject(project)? {
            subject::Subject::Program { target: Target::Code(code), folder } => {
                let file = folder.join(&code.file);
                Ok(Some((code, file)))
            }
            _ if ImplementationOptions::from(self.implementation.clone()).is_given() => {
                Err(Error::Input(
                    "the implementation of exported tests must be source code or a page, not an \
                 adapter, a server or a model"
                        .to_owned(),
                ))
            }
            _ => Ok(None),
        }
    }

    fn framework(&self, implemented: Option<Framework>) -> Result<Framework> {
        // Two frameworks share JavaScript's extensions.
        let implied = self.output.as_deref().and_then(Language::of).map(|language| {
            let named = self.to.or(implemented).filter(|it| it.language() == language);
            named.unwrap_or(Framework::of(language))
        });
        let chosen = self.to.or(implied).or(implemented).ok_or_else(|| {
            let advice = "name a framework with --to: junit, pytest, node, rust, c or playwright";
            Error::Input(advice.to_owned())
        })?;
        let given = implemented
            .filter(|_| ImplementationOptions::from(self.implementation.clone()).is_given());
        for (what, fitting) in [("the output's extension", implied), ("the implementation", given)]
        {
            if let Some(fitting) = fitting.filter(|&fitting| fitting != chosen) {
                let (fitting, chosen) = (fitting.name(), chosen.name());
                return Err(Error::Input(format!("{what} calls for {fitting}, not {chosen}")));
            }
        }
        Ok(chosen)
    }

    fn subject(
        &self,
        project: &Project,
        code: Option<(Code, PathBuf)>,
        language: Language,
    ) -> Result<Callee> {
        let Project { model, config, .. } = project;
        let Some((code, file)) =
            code.filter(|(code, _)| Language::of(&code.file) == Some(language))
        else {
            PROGRESS.warn(
                "there is no implementation in this language, so the names of the class and its \
                 members are guessed; give --impl to use the real ones",
            );
            // The table and the arguments are those of the configured implementation.
            let (mapped, arguments) = match config.subject {
                None => (config.methods_for(model)?, &config.run.arguments[..]),
                Some(_) => (IndexMap::new(), &[][..]),
            };
            let binding =
                export::by_convention(language, &model.name, &Interface::of(model), &mapped);
            return Callee::new(binding, None, None, arguments);
        };
        let settings = ImplementationOptions::from(self.implementation.clone())
            .settings(config, Some(model))?;
        if settings.has_server() {
            refuse_placeholders(&settings.arguments)?;
            PROGRESS.warn(
                "the exported tests run nothing of [server]: start and reset the server yourself, \
                 and set SNEAKPATH_PORT if the client reads it",
            );
        }
        let built = ImplementationOptions::from(self.implementation.clone()).build(
            project,
            None,
            Typed::default(),
        )?;
        drop(built.start(model)?);
        let binding = match &built {
            Built::Program { program, .. } => program.binding().cloned(),
            Built::Model(_) => None,
        };
        let binding = binding.ok_or_else(|| unlisted(&file))?;
        let import_paths =
            match ImplementationOptions::from(self.implementation.clone()).subject(project)? {
                subject::Subject::Program { folder, .. } if language == Language::Python => {
                    sneakpath_languages::import_paths(&settings, &folder)
                        .map_err(|error| Error::Input(error.to_string()))?
                }
                _ => Vec::new(),
            };
        let subject = Callee::new(binding, Some(file), code.name, &config.run.arguments)?;
        Ok(Callee { import_paths, ..subject })
    }

    fn tests(&self, project: &Project) -> Result<Vec<Test>> {
        let (suites, criteria) = match (&self.suites[..], &self.criteria.criteria[..]) {
            ([], []) => project.config.usual_tests(),
            (suites, criteria) => (suites.to_vec(), criteria.to_vec()),
        };
        let settings =
            sneakpath_app::project::options::CriteriaOptions::from(self.criteria.clone())
                .model_settings(&project.config, &criteria, PROGRESS)?;
        let mut tests = Vec::new();
        for suite in &suites {
            tests.extend(suite_file::read(suite, &project.model)?.tests);
        }
        if !criteria.is_empty() {
            let bar = PROGRESS;
            let space = project.explore(&criteria)?;
            let generated = generate(&space, &criteria, &settings, &tests, bar)?;
            if let unknown @ 1.. = generated.coverage.tally().unknown {
                let (goals, reason) = (counted(unknown, "goal"), goals::why_unknown(&space));
                PROGRESS.warn(&format!("no test was found for {goals}: {reason}"));
            }
            tests = generated.tests;
        }
        tests.retain(|test| !test.steps.is_empty());
        if tests.iter().any(|test| !test.asides.is_empty()) {
            PROGRESS.warn("the steps for a second instance are not exported");
        }
        match count_steps(&tests) {
            0 => Err(Error::Input("there is no step to export".to_owned())),
            1..=MAX_STEPS => Ok(tests),
            _ => Err(Error::Input(format!(
                "the suite has {}, and at most {} can be exported",
                size(&tests),
                counted(MAX_STEPS, "step")
            ))),
        }
    }
}

/// Only a server that Sneakpath starts gives them a value.
fn refuse_placeholders(arguments: &[serde_json::Value]) -> Result<()> {
    let arguments = json!(arguments).to_string();
    match ["{port}", "{folder}"].into_iter().find(|it| arguments.contains(it)) {
        Some(placeholder) => Err(Error::Input(format!(
            "exported tests start no server, so {placeholder} in `arguments` would have no value: \
             write a fixed one, or name a function that makes the client"
        ))),
        None => Ok(()),
    }
}

fn unlisted(file: &Path) -> Error {
    Error::Harness(format!("the driver did not list the members of {}", file.display()))
}
