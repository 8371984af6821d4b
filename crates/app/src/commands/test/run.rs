//! Makes the tests and runs them.

use crate::commands::goals;
use crate::error::Result;
use crate::files::output;
use crate::files::output::Kind;
use crate::project::flag_values::Amount;
use crate::project::implementation::{Built, Typed};
use crate::project::subject::Cost;
use crate::project::{Project, suite_file};
use sneakpath_engine::{
    Helpers, Implementation, OnlineGoal, OnlineOptions, Progress, RunOptions, StateSpace, Tally,
    Test, Verdicts, count_steps, generate, run_online, run_tests,
};
use sneakpath_model::counted;

use super::effort::Allowance;
use super::online;
use super::request::{Caller, Request};
use super::uncompared::Uncompared;

pub struct Run {
    pub suite: Vec<Test>,
    /// Of the criteria, if tests were generated.
    pub goals: Option<Tally>,
    pub verdicts: Verdicts,
    pub uncompared: Vec<Uncompared>,
    /// The goals of a run that aimed at them online and passed, and whether it took a transition.
    pub online: Option<(Vec<OnlineGoal>, bool)>,
    /// The limit on handles, if that kept steps from being sent.
    pub handle_limit: Option<String>,
}

impl Run {
    /// Those that have a verdict of their own: the suite's, and a deeper one that failed.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.suite.iter().chain(&self.verdicts.deeper_test)
    }

    fn warn(&self, space: &StateSpace<'_>, progress: &dyn Progress) {
        let Self { goals: tally, verdicts, uncompared, .. } = self;
        uncompared.iter().for_each(|each| progress.warn(&each.message));
        if let Some(Tally { unknown: unknown @ 1.., .. }) = *tally {
            let (goals, reason) = (counted(unknown, "goal"), goals::why_unknown(space));
            progress.warn(&format!("no test was found for {goals}: {reason}"));
        }
        if let Some(reason) = &verdicts.absence {
            progress
                .warn(&format!("a worker did not start, so the others did its share: {reason}"));
        }
        if verdicts.workers_interfered {
            progress.warn(
                "some tests failed beside other workers and passed alone, which is their verdict; \
                 if instances share a file or a port, set `jobs = 1`",
            );
        }
        if let Some(reason) = &verdicts.shortfall {
            progress.warn(&format!("the study of the failures ended early: {reason}"));
        }
        if let Some(fault) = verdicts.depth.as_ref().and_then(|depth| depth.fault.as_ref()) {
            let model = space.model();
            let (place, error) =
                (model.place(fault.fault.span), fault.fault.diagnostic(model).message);
            progress.warn(&format!(
                "{place}: a deeper test met an error in the model after {}, and went round it: {error}",
                counted(fault.trace.len(), "step")
            ));
        }
    }
}

impl Request {
    pub(crate) fn execute(&self, project: &Project, caller: Caller<'_>) -> Result<Run> {
        let Project { model, config, progress } = project;
        let (suites, criteria) = match (&self.suites[..], &self.criteria.criteria[..]) {
            ([], []) => config.usual_tests(),
            (suites, criteria) => (suites.to_vec(), criteria.to_vec()),
        };
        let is_plain = self.suites.is_empty()
            && self.criteria.criteria.is_empty()
            && config.suite.is_none()
            && config.criteria.is_empty();
        let effort = self.effort.or(if is_plain { config.effort } else { Some(Amount::Steps(0)) });
        let settings = self.criteria.model_settings(config, &criteria, *progress)?;
        if let Some(junit) = &self.junit {
            output::guard(junit, Kind::Junit)?;
        }

        let cost = match caller {
            Caller::Owner(_) => Cost::Class,
            _ => self.implementation.subject(project)?.cost(&config.run),
        };
        let is_online = model.leaves_choices();
        let space = match cost == Cost::Class && is_plain && !effort.is_some_and(Amount::is_nothing)
        {
            _ if is_online => online::admit(&criteria).and_then(|()| project.explore_choices())?,
            true => project.explore_briefly(&criteria)?,
            false => project.explore(&criteria)?,
        };
        let mut tests = Vec::new();
        for suite in &suites {
            tests.extend(suite_file::read_for_online(suite, model)?.tests);
        }
        let mut tally = None;
        if !criteria.is_empty() && !is_online {
            let generated = generate(&space, &criteria, &settings, &tests, *progress)?;
            (tests, tally) = (generated.tests, Some(generated.coverage.tally()));
        }
        let oracle = self.oracle.or(config.oracle);
        let run = |implementation: &mut dyn Implementation,
                   helpers: Option<Helpers<'_>>,
                   tests: Vec<Test>|
         -> Result<Run> {
            let allowance = Allowance::new(effort, cost, model);
            let effort = allowance.as_ref().map(|it| it.effort(settings.seed));
            let handle_limit = space.handle_limit();
            if !is_online {
                let options = RunOptions { oracle, helpers, effort };
                let verdicts = run_tests(&space, &tests, implementation, options, *progress)?;
                let uncompared = Uncompared::all(model, &verdicts.unseen);
                return Ok(Run {
                    suite: tests,
                    goals: tally,
                    verdicts,
                    uncompared,
                    online: None,
                    handle_limit,
                });
            }
            let (seed, spare_steps) = (settings.seed, online::spare_steps(cost));
            let options =
                OnlineOptions { oracle, seed, aims: !criteria.is_empty(), spare_steps, effort };
            let run = run_online(&space, &tests, implementation, options, *progress)?;
            let mut uncompared = Uncompared::all(model, &run.verdicts.unseen);
            uncompared.extend(online::passed_over(model, &run));
            let online = run.goals.map(|goals| (goals, run.has_moved));
            Ok(Run {
                suite: run.tests,
                goals: None,
                verdicts: run.verdicts,
                uncompared,
                online,
                handle_limit,
            })
        };
        let run_built = |built: Built, jobs: Option<u16>, tests: Vec<Test>| {
            let start = &|| built.start(model);
            let count = built.workers(jobs.or(config.jobs), count_steps(&tests)) - 1;
            run(start()?.as_mut(), Some(Helpers { count, start }), tests)
        };
        let run = match caller {
            Caller::Shell { jobs } => {
                let has_suite = !self.suites.is_empty();
                let typed = Typed { model: self.model.place.as_deref(), has_suite };
                run_built(self.implementation.build(project, oracle, typed)?, jobs, tests)?
            }
            Caller::Library => {
                run_built(self.implementation.build_as_guest(project, oracle)?, None, tests)?
            }
            Caller::Owner(own) => run(own, None, tests)?,
        };
        run.warn(&space, *progress);
        Ok(run)
    }
}
