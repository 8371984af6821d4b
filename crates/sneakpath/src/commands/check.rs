//! `sneakpath check`

use sneakpath_app::commands::Context;
use sneakpath_app::commands::check::{self, Checked};
use sneakpath_app::error::{Result, Status};
use sneakpath_model::counted;

use crate::flags::{Listing, ModelArgs};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Out};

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
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let checked = check::run(check::Request { model: self.model.into() }, context)?;
        out.present(checked, |out, checked| show(out, checked, self.listing))
    }
}

fn show(out: &mut Out, checked: &Checked, listing: Listing) {
    let model = &checked.model;
    let (errors, warnings): (Vec<_>, Vec<_>) =
        checked.findings.iter().partition(|it| it.is_error());
    for kind in [&errors, &warnings] {
        listing.show(out, kind, |out, flaw| out.diagnostic(&flaw.diagnostic, &model.sources));
    }
    out.line(format!(
        "{}: {}, {}, {}; {}{}",
        model.name,
        counted(checked.states, "state"),
        counted(checked.transitions, "transition"),
        counted(checked.inputs, "input"),
        counted(checked.configurations, "configuration"),
        if checked.exhaustive { ", all explored" } else { " found" },
    ));
    if let Some(reason) = &checked.shortfall {
        out.labelled(DOUBTFUL, "not exhaustive", format!(": {reason}"));
    }
    let (errors, warnings) = (errors.len(), warnings.len() + model.warnings.len());
    let style = match (errors, warnings) {
        (0, 0) => GOOD,
        (0, _) => DOUBTFUL,
        _ => BAD,
    };
    let counts = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    out.labelled(style, &counts, "");
}
