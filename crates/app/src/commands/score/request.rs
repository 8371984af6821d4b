//! What to score, and what follows from that before anything runs.

use std::path::{Path, PathBuf};

use sneakpath_engine::{Criterion, Oracle, Progress};

use super::delivery::Delivery;
use super::first_kills::Kills;
use crate::commands::parts::Context;
use crate::error::{Error, Result};
use crate::files;
use crate::measure::code_mutation::Mutation;
use crate::measure::{ClusterOptions, CodeOptions, Origin, ShardOptions};
use crate::project::Project;
use crate::project::config::{self, Config};
use crate::project::implementation::ImplementationOptions;
use crate::project::options::{self, CriteriaOptions, ModelOptions, Tested};

pub struct Request {
    pub model: ModelOptions,
    pub implementation: ImplementationOptions,
    /// In the order in which they are shown. With none, `sneakpath.toml` decides.
    pub suites: Vec<NamedSuite>,
    pub criteria: CriteriaOptions,
    /// The criteria whose coverage is shown.
    pub coverage: Vec<Criterion>,
    pub oracle: Option<Oracle>,
    pub code: CodeOptions,
    /// `None` leaves it to what the run needs.
    pub kills: Option<Kills>,
    /// Whether no stored result is reused.
    pub fresh: bool,
    pub shards: ShardOptions,
    pub cluster: ClusterOptions,
    pub delivery: Delivery,
}

/// A suite as the user names it.
pub enum NamedSuite {
    /// A suite file, or a file or folder of the user's own tests.
    Path(PathBuf),
    /// What runs the user's own tests.
    Command(Vec<String>),
    /// One that is generated.
    Criterion(Criterion),
}

impl Request {
    pub(super) fn given_origins(&self) -> Result<Vec<Origin>> {
        let origin = |suite: &NamedSuite| match suite {
            NamedSuite::Path(path) => Origin::of_path(path),
            NamedSuite::Command(words) => Ok(Origin::of_command(words)),
            NamedSuite::Criterion(criterion) => Ok(Origin::Criteria(vec![*criterion])),
        };
        self.suites.iter().map(origin).collect()
    }

    /// The project, or where no model is named or needed, just the configuration.
    pub(super) fn open(
        &self,
        given: &[Origin],
        progress: &'static dyn Progress,
    ) -> Result<(Option<Project>, Config)> {
        let folder = match self.model.place.as_deref() {
            None => Some(Path::new("")),
            Some(file) if file.ends_with(config::FILE_NAME) => Some(files::folder_of(file)),
            Some(place) => place.is_dir().then_some(place),
        };
        if let Some(folder) = folder.filter(|_| given.iter().all(|it| it.own_suite().is_some())) {
            let config = Config::of_folder(folder)?;
            let suite = config.suite.as_deref().map(Origin::of_path).transpose()?;
            let has_own = !given.is_empty()
                || config.test_command.is_some()
                || suite.is_some_and(|suite| suite.own_suite().is_some());
            let wants_model = config.model.is_some()
                || config.subject.is_some()
                || self.implementation.is_given()
                || !self.coverage.is_empty();
            // With no tests named, they are those of the project that the user is in.
            let finds_own = config.suite.is_none()
                && config.criteria.is_empty()
                && (self.code.mutate.is_some() || !config.mutate.is_empty())
                && (config.path.is_some() || self.model.place.is_none());
            if (has_own || finds_own) && !wants_model {
                return Ok((None, config));
            }
        }
        Ok((Some(self.model.open(progress)?), Config::default()))
    }

    pub(super) fn mutation(
        &self,
        origins: &[Origin],
        config: &Config,
        Context { jobs, progress }: Context,
    ) -> Result<Option<Mutation>> {
        let own_suites: Vec<_> = origins.iter().filter_map(Origin::own_suite).collect();
        let refuse = |why: &str| Err(Error::Input(why.to_owned()));
        let needs_subject = own_suites.len() < origins.len();
        let tested = if needs_subject { Tested::Otherwise } else { Tested::ByOwnTestsAlone };
        let Some(mut request) = self.code.request(&self.criteria.mutation, config, tested, jobs)?
        else {
            return match (own_suites.is_empty(), self.implementation.is_given()) {
                (true, false) => Ok(None),
                (true, true) => refuse("`score` runs an implementation only with --mutate"),
                (false, _) => refuse("your own tests are scored on the code: add --mutate PATH"),
            };
        };
        request.stops_at_kill = self.stops_at_kill(origins);
        // The configuration's implementation has no bearing on own tests of other files.
        let is_wanted = needs_subject || request.paths.is_empty();
        let subject = match self.implementation.subject_in(config) {
            Err(error) if needs_subject || self.implementation.is_given() => return Err(error),
            subject => subject.ok().filter(|_| is_wanted),
        };
        Mutation::prepare(request, config, subject.as_ref(), &own_suites, progress).map(Some)
    }

    /// The criteria whose coverage is shown. `transitions` is always the first.
    pub(super) fn measured(&self) -> Result<Vec<Criterion>> {
        if self.coverage.contains(&Criterion::Random) {
            return Err(Error::Input("`random` has no goals, so it has no coverage".to_owned()));
        }
        // The scores already say how the mutants fare, and searching for them twice takes long.
        let is_scored = |criterion: &Criterion| {
            matches!(criterion, Criterion::Default | Criterion::Mutants | Criterion::TransferFaults)
        };
        let mut named = self.criteria.criteria.clone();
        named.retain(|criterion| !is_scored(criterion));
        Ok([vec![Criterion::Transitions], options::first_given([&self.coverage, &named])].concat())
    }
}
