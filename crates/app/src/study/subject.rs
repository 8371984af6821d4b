//! Opens a subject of a study: its configuration, its model, and where its suites come from.

use std::path::Path;

use sneakpath_connect::Target;
use sneakpath_engine::Progress;
use sneakpath_model::Model;
use sneakpath_mutate::OwnSuite;
use sneakpath_process::{BuildCache, Invocation};

use super::plan::{Plan, PlannedSubject, Source};
use crate::error::{Error, Result};
use crate::files;
use crate::measure::Origin;
use crate::project::Project;
use crate::project::config::Config;
use crate::project::implementation::end_children_on_signal;
use crate::project::subject::Subject;
use crate::runs::record::Family;

/// A subject that is ready to run.
pub struct OpenSubject {
    pub name: String,
    /// One for each technique of the plan, and `None` for one that covers the code.
    pub origins: Vec<Option<Origin>>,
    basis: Basis,
}

enum Basis {
    WithModel(Box<Project>),
    /// Own tests alone need no model.
    CodeOnly(Box<Config>),
}

impl OpenSubject {
    pub fn new(
        plan: &Plan,
        planned: &PlannedSubject,
        progress: &'static dyn Progress,
    ) -> Result<Self> {
        let path = &planned.path;
        let folder: &Path = if path.is_dir() { path } else { files::folder_of(path) };
        let mut plain = Config::of_folder(folder)?;
        let origins = plan.techniques.iter().map(|it| it.origin(folder, &plain));
        let origins: Vec<_> = origins.collect::<Result<_>>()?;
        let needs_model = plain.model.is_some()
            || !path.is_dir()
            || plan.has_random_twins
            || plan.detection.is_some()
            || plan.families.contains(&Family::Model)
            || plan.techniques.iter().any(|it| matches!(it.source, Source::Criteria(_)))
            || origins.iter().flatten().any(|origin| origin.own_suite().is_none());
        let basis = if needs_model {
            let mut project = Project::open(Some(path), progress)?;
            planned.overrule(&mut project.config);
            Basis::WithModel(project.into())
        } else {
            planned.overrule(&mut plain);
            Basis::CodeOnly(plain.into())
        };
        let subject = Self { name: planned.name.clone(), origins, basis };
        if let Some(technique) = plan.techniques.iter().find(|it| it.code_criterion().is_some())
            && !subject.has_code()
        {
            let why = format!("`{}` has no code to cover: set `impl` or `mutate`", technique.name);
            return Err(Error::Input(why));
        }
        fetch_code(subject.config(), progress)?;
        Ok(subject)
    }

    pub fn config(&self) -> &Config {
        match &self.basis {
            Basis::WithModel(project) => &project.config,
            Basis::CodeOnly(config) => config,
        }
    }

    pub fn project(&self) -> Option<&Project> {
        match &self.basis {
            Basis::WithModel(project) => Some(project),
            Basis::CodeOnly(_) => None,
        }
    }

    pub fn model(&self) -> Option<&Model> {
        self.project().map(|project| &project.model)
    }

    /// Subjects with the same texts share a model.
    pub fn model_texts(&self) -> Option<Vec<&str>> {
        Some(self.model()?.sources.iter().map(|it| it.text()).collect())
    }

    pub fn own_suites(&self) -> Vec<&OwnSuite> {
        self.origins.iter().flatten().filter_map(Origin::own_suite).collect()
    }

    pub fn has_code(&self) -> bool {
        let Config { subject, mutate, .. } = self.config();
        matches!(subject, Some(Subject::Program { target: Target::Code(_) | Target::Page(_), .. }))
            || !mutate.is_empty()
            || !self.own_suites().is_empty()
    }
}

/// Code that others wrote is not there until the subject's `build` has taken it from its registry.
fn fetch_code(config: &Config, progress: &dyn Progress) -> Result<()> {
    let mut files = config.mutate.clone();
    if let Some(subject @ Subject::Program { target: Target::Code(_), .. }) = &config.subject {
        files.extend(subject.files());
    }
    let Some(build) = config.run.build.as_ref().filter(|_| files.iter().any(|it| !it.exists()))
    else {
        return Ok(());
    };
    progress.begin("fetching the code", None);
    end_children_on_signal()?;
    let deadline = config.build_timeout.unwrap_or(config.run.build_deadline);
    let command = Invocation::of_words(&files::resolved(config.folder()), &build.0);
    let built = command.and_then(|it| BuildCache::open(None, deadline)?.run(&it));
    built.map(drop).map_err(|why| Error::Harness(why.to_string()))
}

impl PlannedSubject {
    fn overrule(&self, config: &mut Config) {
        if self.implementation.is_some() || !self.mutate.is_empty() {
            config.mutate = self.mutate.clone();
        }
        config.subject = self.implementation.clone().or(config.subject.take());
        config.ignore = self.ignore.clone().or(config.ignore.take());
        config.budget = self.budget.or(config.budget);
    }
}
