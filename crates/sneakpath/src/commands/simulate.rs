//! `sneakpath simulate`

use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::messages::response;
use sneakpath_app::project::Project;
use sneakpath_app::project::suite_file::Step;
use sneakpath_app::terminal::Out;
use sneakpath_app::{project, terminal};
use sneakpath_engine::{Refusal, Simulation};
use sneakpath_formats::is_model_file;
use sneakpath_model::{Call, Machine, Model, Stimulus};

/// Step through a model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sneakpath simulate atm.sneak card 'pin(1234)' 'withdraw(30)'")]
pub struct Simulate {
    /// A model file, or a folder with a sneakpath.toml or one model [default: this folder]
    model: Option<PathBuf>,

    /// An input as `name` or `name(1,2)`, or time as `wait(2s)`
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
}

impl Simulate {
    pub fn run(mut self, json: bool, out: &mut Out) -> Result<Status> {
        if let Some(first) = self.model.take_if(|first| is_step(first)) {
            self.steps.insert(0, first.to_string_lossy().into_owned());
        }
        let Project { model, .. } = &Project::open(self.model.as_deref())?;
        let in_step = |index: usize, why| Error::Input(format!("step {}: {why}", index + 1));
        let stimuli = (self.steps.iter().enumerate()).map(|(index, text)| {
            model.parse_step(text).map_err(|why| in_step(index, why.to_string()))
        });
        let stimuli: Vec<_> = stimuli.collect::<Result<_>>()?;

        let machine = Machine::new(model);
        let mut simulation = project::start(&machine)?;
        let (initial, mut steps) = (simulation.state(), Vec::new());
        let calls = stimuli.iter().zip(&self.steps).map(|(step, text)| as_typed(model, step, text));
        let calls: Vec<_> = calls.collect();
        let widths = calls.iter().map(|call| call.to_string().chars().count());
        let width = widths.fold("start".len(), usize::max);
        if !json {
            out.line(format!(
                "{:width$}  {}",
                "start",
                model.show_configuration(simulation.config())
            ));
        }
        let mut status = Status::Fine;
        for (index, (stimulus, call)) in stimuli.iter().zip(calls).enumerate() {
            let before = simulation.config().to_vec();
            match simulation.step(stimulus) {
                Ok(()) if json => steps.push(Step::new(call, simulation.reply())),
                Ok(()) => out.line(describe(&call, &before, &simulation, width)),
                Err(Refusal::Fault(fault)) => {
                    let trace = model.show_steps(&stimuli[..=index]);
                    let error = fault.diagnostic(model).note(format!("trace: {trace}"));
                    out.flush();
                    terminal::tell_diagnostics(&[error], &model.sources);
                    status = Status::Finding;
                    break;
                }
                Err(refusal) => return Err(in_step(index, simulation.explain(stimulus, &refusal))),
            }
        }
        if json {
            out.json(&json!({ "initial": initial, "steps": steps }));
        }
        Ok(status)
    }
}

/// In a project's folder the model may be left out, and then the first word is already a step.
fn is_step(first: &Path) -> bool {
    let text = first.to_string_lossy();
    !first.exists() && !is_model_file(&text) && !text.contains('/') && project::is_here()
}

/// A model with a catch-all takes any name for one of its inputs, which would hide what was typed.
fn as_typed(model: &Model, stimulus: &Stimulus, text: &str) -> Call {
    match model.call(stimulus) {
        Call::Input { args, .. } if model.catch_all.is_some() => {
            let name = text.split_once('(').filter(|_| !args.is_empty()).map_or(text, |it| it.0);
            Call::Input { name: name.trim().to_owned(), args }
        }
        call => call,
    }
}

/// `pin(0)  AwaitPin, tries = 1  / retry`, with only the variables that changed.
fn describe(call: &Call, before: &[i64], after: &Simulation<'_>, width: usize) -> String {
    let model = after.model();
    let changes = model.variable_ids().filter_map(|variable| {
        let value = model.value_of(variable, after.config());
        (value != model.value_of(variable, before))
            .then(|| format!("{} = {value}", model[variable].name))
    });
    let reached: Vec<_> = after.state().into_iter().chain(changes).collect();
    format!("{:width$}  {}  / {}", call.to_string(), reached.join(", "), response(&after.reply()))
}
