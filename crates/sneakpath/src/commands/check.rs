//! `sneakpath check`

use serde_json::json;
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::Listing;
use sneakpath_app::progress::Bar;
use sneakpath_app::project::options::ModelArgs;
use sneakpath_app::project::suite_file::Request;
use sneakpath_app::terminal::{BAD, DOUBTFUL, GOOD, Out};
use sneakpath_engine::{Finding, Purpose, StateSpace, findings};
use sneakpath_model::{Model, Severity, counted};

/// Find errors in a model by exploring it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sneakpath check atm.sneak")]
pub struct Check {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    listing: Listing,
}

impl Check {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let model = &project.model;
        let space = StateSpace::explore(model, Purpose::Check, project.budget(), &Bar::new());
        let findings = findings(&space);
        let is_error = |finding: &&Finding| finding.diagnostic.severity == Severity::Error;
        let (errors, warnings): (Vec<_>, Vec<_>) = findings.iter().partition(is_error);
        if json {
            out.json(&json!({
                "states": count_states(model),
                "transitions": model.transitions.len(),
                "inputs": model.inputs.len(),
                "configurations": space.len(),
                "exhaustive": space.is_exhaustive(),
                "shortfall": space.shortfall(),
                "findings": findings.iter().map(|each| as_json(model, each)).collect::<Vec<_>>(),
            }));
        } else {
            for kind in [&errors, &warnings] {
                let show = |out: &mut Out, each: &&Finding| {
                    out.diagnostic(&each.diagnostic, &model.sources)
                };
                self.listing.show(out, kind, show);
            }
            summarise(out, &space, errors.len(), warnings.len() + model.warnings.len());
        }
        Ok(Status::finding_if(!errors.is_empty()))
    }
}

/// A history is never active, so it is no state to a user.
fn count_states(model: &Model) -> usize {
    model.states.iter().filter(|state| !state.is_history()).count()
}

fn as_json(model: &Model, Finding { diagnostic, trace }: &Finding) -> serde_json::Value {
    let (file, line) = model.locate(diagnostic.span);
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "message": diagnostic.message,
        "file": file,
        "line": line,
        "steps": trace.as_ref().map(|trace| {
            trace.iter().map(|step| Request::from(model.call(step))).collect::<Vec<_>>()
        }),
    })
}

fn summarise(out: &mut Out, space: &StateSpace<'_>, errors: usize, warnings: usize) {
    let model = space.model();
    out.line(format!(
        "{}: {}, {}, {}; {}{}",
        model.name,
        counted(count_states(model), "state"),
        counted(model.transitions.len(), "transition"),
        counted(model.inputs.len(), "input"),
        counted(space.len(), "configuration"),
        if space.is_exhaustive() { ", all explored" } else { " found" },
    ));
    if let Some(reason) = space.shortfall() {
        out.labelled(DOUBTFUL, "not exhaustive", format!(": {reason}"));
    }
    let style = match (errors, warnings) {
        (0, 0) => GOOD,
        (0, _) => DOUBTFUL,
        _ => BAD,
    };
    out.labelled(
        style,
        &format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        "",
    );
}
