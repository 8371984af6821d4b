//! `sneakpath draw`

use std::path::PathBuf;

use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::progress::Bar;
use sneakpath_app::project::options::{CriteriaArgs, ModelArgs};
use sneakpath_app::project::{Project, suite_file};
use sneakpath_app::report::drawing;
use sneakpath_app::report::drawing::Visits;
use sneakpath_app::terminal::Out;
use sneakpath_engine::{Test, generate};

/// Draw a model as SVG, coloured by what some tests cover if you name any
#[derive(clap::Args)]
#[command(mut_arg(CriteriaArgs::ID, |it| it.help("Colour by a suite generated for this criterion")))]
#[command(after_help = "\
Example:
  sneakpath draw atm.sneak --suite mine.json -o atm.svg")]
pub struct Draw {
    #[command(flatten)]
    model: ModelArgs,

    /// Write the picture to this file [default: print it]
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,

    /// Colour by what this suite covers; it can be repeated
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,
}

impl Draw {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let model = &project.model;
        if let Some(output) = &self.output {
            output::guard(output, Kind::Picture)?;
            if output.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
                let name = output.display();
                return Err(Error::Input(format!(
                    "the picture is SVG, so {name} should end in .svg"
                )));
            }
        }
        let is_coloured = !self.suites.is_empty() || !self.criteria.criteria.is_empty();
        let tests = self.tests(&project)?;
        let visits = is_coloured.then(|| Visits::of(model, &tests));
        let svg = Kind::Picture.sealed(&drawing::svg(model, visits.as_ref())?);
        match &self.output {
            Some(output) => output::write_text(output, Kind::Picture, &svg)?,
            None if json => {}
            None => svg.lines().for_each(|line| out.line(line)),
        }
        if json {
            let counts = |covered| {
                let [states, transitions] = visits.as_ref()?.count(covered);
                Some(json!({ "states": states, "transitions": transitions }))
            };
            let svg = self.output.is_none().then_some(svg);
            out.json(&json!({ "svg": svg, "covered": counts(true), "not_covered": counts(false) }));
        }
        Ok(Status::Fine)
    }

    fn tests(&self, project: &Project) -> Result<Vec<Test>> {
        let criteria = &self.criteria.criteria;
        let settings = self.criteria.model_settings(&project.config, criteria)?;
        let mut tests = Vec::new();
        for path in &self.suites {
            tests.extend(suite_file::read(path, &project.model)?.tests);
        }
        if !criteria.is_empty() {
            let bar = Bar::new();
            tests.extend(
                generate(&project.explore(criteria, &bar)?, criteria, &settings, &[], &bar)?.tests,
            );
        }
        Ok(tests)
    }
}
