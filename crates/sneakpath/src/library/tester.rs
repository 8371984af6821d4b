//! The settings of a run, and the run itself.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use sneakpath_app::commands::test::{self, Caller, Tested};
use sneakpath_app::error;
use sneakpath_app::project::options::{CriteriaOptions, ModelOptions};
use sneakpath_app::project::{Project, flag_values};
use sneakpath_engine::Implementation;
use sneakpath_model::Source;

use super::own_value::OwnValue;
use super::{Error, Reply, Step};
use crate::cli::on_workers;
use crate::commands::test::show;
use crate::flags::Listing;
use crate::terminal::{Out, Stderr};

/// What the report calls a model that has no file.
const TEXT_NAME: &str = "model.sneak";

/// Tests an implementation against a model, as `sneakpath test` does.
///
/// The settings override those of `sneakpath.toml`, as flags do. Nothing is read or checked before
/// [`test`](Self::test) or [`test_configured`](Self::test_configured).
#[derive(Clone, Debug)]
#[must_use = "nothing runs before `test` or `test_configured`"]
pub struct Tester {
    model: Origin,
    criteria: Vec<String>,
    suites: Vec<PathBuf>,
    seed: Option<u64>,
    oracle: Option<String>,
    effort: Option<String>,
}

#[derive(Clone, Debug)]
enum Origin {
    Path(PathBuf),
    Text(String),
}

impl Tester {
    /// For a model file in any format, or a project's folder.
    pub fn new(model: impl Into<PathBuf>) -> Self {
        Self::of(Origin::Path(model.into()))
    }

    /// For a model in the `.sneak` language. No `sneakpath.toml` applies.
    pub fn from_text(model: impl Into<String>) -> Self {
        Self::of(Origin::Text(model.into()))
    }

    fn of(model: Origin) -> Self {
        let (criteria, suites) = (Vec::new(), Vec::new());
        Self { model, criteria, suites, seed: None, oracle: None, effort: None }
    }

    /// Adds a criterion to cover, by a name that `--criterion` takes.
    pub fn criterion(mut self, name: &str) -> Self {
        self.criteria.push(name.to_owned());
        self
    }

    /// Adds a suite file to run. Tests are then generated only for criteria that are named too.
    pub fn suite(mut self, file: impl Into<PathBuf>) -> Self {
        self.suites.push(file.into());
        self
    }

    /// Sets the seed of random walks and samples.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Sets what is compared after each step, by a name that `--oracle` takes.
    pub fn oracle(mut self, level: &str) -> Self {
        self.oracle = Some(level.to_owned());
        self
    }

    /// Sets how far to go after the short suite, as `--effort` does: `"30s"`, `"100000 steps"` or `"0"`.
    pub fn effort(mut self, amount: &str) -> Self {
        self.effort = Some(amount.to_owned());
        self
    }

    /// Tests a Rust value. `new` makes one for each test, and `step` performs a step on it.
    ///
    /// Both run on one thread, which is not the caller's. A panic in `step` fails that test. A step
    /// has no deadline.
    ///
    /// # Errors
    ///
    /// If a test fails, with the shrunk report; or if the run cannot take place.
    pub fn test<T, R: Into<Reply>>(
        &self,
        mut new: impl FnMut() -> T + Send,
        mut step: impl FnMut(&mut T, &Step) -> R + Send,
    ) -> Result<(), Error> {
        conclude(move || {
            let step = &mut |subject: &mut T, next: &Step| step(subject, next).into();
            self.run(Some(&mut OwnValue { new: &mut new, step, current: None }))
        })
    }

    /// Tests the implementation that `sneakpath.toml` names, in any language.
    ///
    /// # Errors
    ///
    /// As [`test`](Self::test).
    pub fn test_configured(&self) -> Result<(), Error> {
        conclude(|| self.run(None))
    }

    fn run(&self, own: Option<&mut dyn Implementation>) -> error::Result<Tested> {
        let criteria = self.criteria.iter().map(|name| named(name)).collect::<Result<_, _>>()?;
        let oracle = self.oracle.as_deref().map(named).transpose()?;
        let effort = self.effort.as_deref().map(flag_values::amount).transpose();
        let effort = effort.map_err(unusable)?;
        let progress = &Stderr { shows_bars: false };
        let (place, mut project) = match &self.model {
            Origin::Path(path) => (Some(path.clone()), Project::open(Some(path), progress)?),
            Origin::Text(text) => {
                (None, Project::of(Source::new(TEXT_NAME, text.as_str()), progress)?)
            }
        };
        project.config.seed = self.seed.or(project.config.seed);
        let request = test::Request {
            model: ModelOptions { place, budget: None },
            suites: self.suites.clone(),
            criteria: CriteriaOptions { criteria, ..CriteriaOptions::default() },
            oracle,
            effort,
            ..test::Request::default()
        };
        test::run_for(own.map_or(Caller::Library, Caller::Owner), &request, &project)
    }
}

fn named<T: FromStr<Err: Display>>(name: &str) -> error::Result<T> {
    name.parse().map_err(unusable)
}

fn unusable(why: impl Display) -> error::Error {
    error::Error::Input(why.to_string())
}

fn conclude(run: impl FnOnce() -> error::Result<Tested> + Send) -> Result<(), Error> {
    let tested = on_workers(None, run).map_err(Error::of)?;
    let report = Out::text_of(|out| show(out, &tested, Listing::ALL));
    if tested.failed > 0 {
        return Err(Error::failed(report));
    }
    // A test's runner holds back only what goes through the macro.
    print!("{report}");
    Ok(())
}
