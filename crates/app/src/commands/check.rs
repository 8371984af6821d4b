//! `sneakpath check`: the errors in a model that exploring it shows.

use serde::Serialize;
use sneakpath_engine::{Finding, Purpose, StateSpace, findings};
use sneakpath_model::{Diagnostic, Model, Severity};

use super::parts::{CommandResult, Context, Place};
use crate::error::{Result, Status};
use crate::project::options::ModelOptions;
use crate::project::suite_file;

pub struct Request {
    pub model: ModelOptions,
}

#[derive(Serialize)]
pub struct Checked {
    pub states: usize,
    pub transitions: usize,
    pub inputs: usize,
    pub configurations: usize,
    pub exhaustive: bool,
    /// Why the exploration was not exhaustive.
    pub shortfall: Option<String>,
    pub findings: Vec<Flaw>,
    #[serde(skip)]
    pub model: Model,
}

/// An error in the model, or a warning about it.
#[derive(Serialize)]
pub struct Flaw {
    severity: &'static str,
    message: String,
    #[serde(flatten)]
    place: Place,
    /// The shortest way to it.
    steps: Option<Vec<suite_file::Request>>,
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

impl Flaw {
    fn of(model: &Model, Finding { diagnostic, trace }: Finding) -> Self {
        Self {
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            message: diagnostic.message.clone(),
            place: Place::in_model(model, diagnostic.span),
            steps: trace.map(|trace| trace.iter().map(|step| model.call(step).into()).collect()),
            diagnostic,
        }
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }
}

impl CommandResult for Checked {
    fn conclude(self) -> Result<Status> {
        Ok(Status::finding_if(self.findings.iter().any(Flaw::is_error)))
    }
}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<Checked> {
    let project = request.model.open(progress)?;
    let model = &project.model;
    let space = StateSpace::explore(model, Purpose::Check, project.budget(), progress);
    let findings = findings(&space).into_iter().map(|it| Flaw::of(model, it)).collect();
    let (configurations, exhaustive) = (space.len(), space.is_exhaustive());
    let shortfall = space.shortfall();
    drop(space);
    Ok(Checked {
        // A history is never active, so it is no state to a user.
        states: model.states.iter().filter(|state| !state.is_history()).count(),
        transitions: model.transitions.len(),
        inputs: model.inputs.len(),
        configurations,
        exhaustive,
        shortfall,
        findings,
        model: project.model,
    })
}
