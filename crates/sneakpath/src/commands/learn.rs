//! `sneakpath learn`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::learn::{self, Change, Learned, LeftOpen};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::project::flag_values::{self, Amount};
use sneakpath_model::{counted, grouped};

use crate::flags::ImplementationArgs;
use crate::terminal::{DOUBTFUL, HEADING, Out};

/// So many changes are printed. The JSON has them all.
const LISTED: usize = 20;

/// Run a program, and write a model of what it does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath learn --impl atm.py:Atm -o learned.sneak
  sneakpath learn --input card --input 'pin(code=1234)' --input cancel -o learned.sneak -- python3 adapter.py")]
pub struct Learn {
    /// Write the model to this .sneak or .dot file
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    /// Learn a Mealy machine over this input, such as quit, 'pin(1234)' or 'wait(2s)'. Repeat it
    /// for more [default: those of sneakpath.toml; with none, a class is learned from its code]
    #[arg(long = "input", value_name = "NAME", allow_hyphen_values = true)]
    inputs: Vec<String>,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// Start from this older model, and show what has changed [default: the one learned last]
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,

    /// The most to spend: a time such as 30s or 2h, or a count such as 100000steps [default: by
    /// the cost of a step and the size of the model]
    #[arg(long, value_name = "AMOUNT", value_parser = flag_values::amount)]
    effort: Option<Amount>,

    /// The seed of the random tests [default: 0]
    #[arg(long, value_name = "N", value_parser = flag_values::whole)]
    seed: Option<u64>,

    /// Ask everything anew, with no stored observation and no help from an earlier run
    #[arg(long)]
    fresh: bool,
}

impl Learn {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = learn::Request {
            implementation: self.implementation.into(),
            inputs: self.inputs,
            output: self.output,
            from: self.from,
            effort: self.effort,
            seed: self.seed,
            is_fresh: self.fresh,
        };
        let implementation = request.implementation.words();
        out.present(learn::run(request, context)?, |out, it| show(out, it, &implementation))
    }
}

fn show(out: &mut Out, learned: &Learned, implementation: &[String]) {
    let Learned { model, states, transitions, steps, resets, rounds, left_open, machine, .. } =
        learned;
    let Some(model) = model else { return };
    if let Some(changes) = machine.as_ref().and_then(|it| it.changes.as_ref()) {
        show_changes(out, changes);
    }
    if !left_open.is_empty() {
        out.labelled(DOUBTFUL, "Left open", ":");
        left_open.iter().for_each(|LeftOpen { name, why }| out.line(format!("  {name}: {why}")));
        out.line("");
    }
    let size = format!(": {}, {}", counted(*states, "state"), counted(*transitions, "transition"));
    out.labelled(HEADING, "Learned", size);
    let [steps, resets] =
        [(steps, "step"), (resets, "reset")].map(|(it, noun)| counted(*it as usize, noun));
    let reused = machine.as_ref().map(|it| it.reused_steps as usize).filter(|&steps| steps > 0);
    let reused = reused.map(|steps| format!("; {} more were in the store", grouped(steps)));
    let rounds = counted(rounds.len(), "round");
    out.labelled(
        HEADING,
        "Sent",
        format!(": {resets} and {steps}{}, in {rounds}", reused.unwrap_or_default()),
    );
    if let Some(machine) = machine {
        out.text(&machine.claim());
        if machine.guarantee.is_none() {
            out.line(machine.ending.reason_and_advice().1);
        }
    }
    let words =
        ["sneakpath", "test", model].into_iter().chain(implementation.iter().map(String::as_str));
    out.line(format!("Wrote {model}. Run it with: {}", shlex::try_join(words).unwrap_or_default()));
}

fn show_changes(out: &mut Out, changes: &[Change]) {
    if changes.is_empty() {
        out.line("Nothing has changed since the older model, over the inputs that both have.");
    }
    for Change { inputs, old, new } in changes.iter().take(LISTED) {
        out.labelled(DOUBTFUL, "CHANGED", format!("  {}", inputs.join(", ")));
        out.line(format!("    was  {old}"));
        out.line(format!("    now  {new}"));
    }
    if changes.len() > LISTED {
        out.line(format!("and {} more; --json lists them", grouped(changes.len() - LISTED)));
    }
    out.line("");
}
