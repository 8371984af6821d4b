//! A model with variables and guards, learned from the code of a class.

use std::cell::Cell;

use sneakpath_connect::{Code, Settings};
use sneakpath_engine::{Criterion, Silent, StateSpace, count_steps};
use sneakpath_learner::class::{ClassError, Judged, LearnedClass, Task, learn};
use sneakpath_model::grouped;
use sneakpath_mutate::{CallLab, LabError};

use super::{Job, Learned, LeftOpen, Round};
use crate::commands::test;
use crate::error::{Error, Result};
use crate::files::output::LEARNED_SIGNATURE;
use crate::measure::code_mutation::unmutated;
use crate::project::config::Config;
use crate::project::{Project, implementation};

/// `code` is that of the job's subject.
pub fn run(job: &Job<'_>, code: &Code) -> Result<Learned> {
    if job.config.run.construct.is_some() {
        let advice = "name a function that makes the object as the target, or give --input";
        return Err(Error::Input(format!(
            "variables cannot be learned with `construct`: {advice}"
        )));
    }
    implementation::end_children_on_signal()?;
    let usual = job.request.implementation.deadlines.settings(job.config);
    let (files, target) = unmutated(job.subject, code, job.config, usual.clone())?;
    job.progress.begin("building the class", None);
    let refusal = Cell::new(None);
    let task = Task {
        class: code.name.as_deref().and_then(|it| it.rsplit('.').next()),
        settings: &Settings { methods: job.config.methods(), ..usual },
        seed: job.seed,
        judge: &|text| judge(job, text).map_err(|why| refusal.set(Some(why))).ok(),
        progress: job.progress,
    };
    let learned =
        learn(&mut CallLab::open(&target, &files)?, &task).map_err(|error| match error {
            ClassError::Unfit(why) => Error::Input(why),
            ClassError::Harness(why) => LabError::from(why).into(),
            other => refusal.take().unwrap_or_else(|| Error::Harness(other.to_string())),
        })?;
    let LearnedClass { text, model, left_open, rounds, steps, resets, steps_passed } = learned;
    let passed = grouped(steps_passed as usize);
    let caution = format!(
        "# It has passed {passed} steps of its own tests, which is no proof. The ranges of its inputs are guesses."
    );
    Ok(Learned {
        text: format!("{caution}\n{}", text.trim_end()),
        states: model.states.len(),
        transitions: model.transitions.len(),
        rounds: rounds
            .into_iter()
            .map(|(states, steps, resets)| Round { states, steps, resets })
            .collect(),
        left_open: left_open
            .into_iter()
            .map(|it| LeftOpen { name: it.name, why: it.why })
            .collect(),
        steps,
        resets,
        ..Learned::default()
    })
}

/// Does what `test` will do with the model once it is written.
fn judge(job: &Job<'_>, text: &str) -> Result<Judged> {
    let model = job.load(&format!("# {LEARNED_SIGNATURE}\n{text}"))?;
    let mut config = Config::of_folder(job.config.folder())?;
    (config.suite, config.criteria, config.oracle) = (None, Vec::new(), None);
    let (implementation, effort) = (job.request.implementation.clone(), job.request.effort);
    let request = test::Request { implementation, effort, ..test::Request::default() };
    let project = Project { model, config, progress: &Silent };
    let run = match request.execute(&project, test::Caller::Library) {
        // The way to the error is wanted, and not its wording.
        Err(Error::Rejected(why)) => {
            let purpose = Criterion::purpose(&[Criterion::Default], &project.model);
            let space = StateSpace::explore_briefly(&project.model, purpose, &Silent);
            let fault = space.faults().first().ok_or(Error::Rejected(why))?;
            return Ok(Judged { fault: Some(fault.trace.clone()), ..Judged::default() });
        }
        run => run?,
    };
    let depth = run.verdicts.depth.as_ref();
    Ok(Judged {
        steps: (count_steps(&run.suite) + depth.map_or(0, |it| it.steps)) as u64,
        tests: (run.suite.len() + depth.map_or(0, |it| it.tests)) as u64,
        fault: depth.and_then(|it| Some(it.fault.as_ref()?.trace.clone())),
        failures: run.verdicts.failures,
    })
}
