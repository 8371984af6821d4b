//! Writes a suite with one step a line, so that it reads and diffs well.

use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_engine::{Simulation, Test};
use sneakpath_model::{Call, Machine, Model, Stimulus, Value};

use super::{FORMAT, Recipe};
use crate::error::Result;
use crate::wording::test_name;
use crate::{files, project};

/// A step with what the model expects, as in a suite file.
#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    request: Request,
    pub outputs: Vec<String>,
    pub state: Vec<String>,
}

/// A step without what the model expects.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Request {
    Input { input: String, args: IndexMap<String, Value> },
    Wait { wait_ms: u64 },
}

impl From<Call> for Request {
    fn from(call: Call) -> Self {
        match call {
            Call::Input { name, args } => Self::Input { input: name, args },
            Call::Wait { ms } => Self::Wait { wait_ms: ms },
        }
    }
}

impl Step {
    /// The step that the simulation has just taken.
    pub fn taken(stimulus: &Stimulus, simulation: &Simulation<'_>) -> Self {
        let request = simulation.model().call(stimulus).into();
        Self { request, outputs: simulation.outputs(), state: simulation.state() }
    }
}

/// The steps as far as the model takes them, which is all of a test's.
pub fn steps(start: &Simulation<'_>, stimuli: &[Stimulus]) -> impl Iterator<Item = Step> {
    let mut simulation = start.clone();
    stimuli.iter().map_while(move |stimulus| {
        simulation.step(stimulus).ok().map(|()| Step::taken(stimulus, &simulation))
    })
}

pub fn write(path: &Path, model: &Model, recipe: &Recipe, tests: &[Test]) -> Result<()> {
    let machine = Machine::new(model);
    let start = project::start(&machine)?;
    files::write(path, |file| {
        write!(file, "{{\"format\":{FORMAT},\n \"made_by\":")?;
        serde_json::to_writer(&mut *file, recipe)?;
        write!(file, ",\n \"tests\":[")?;
        for (index, test) in tests.iter().enumerate() {
            write!(file, "{}\n  ", separator(index))?;
            write_test(file, &start, test)?;
        }
        writeln!(file, "\n]}}")
    })
}

fn write_test(file: &mut dyn Write, start: &Simulation<'_>, test: &Test) -> io::Result<()> {
    write!(file, "{{\"name\":")?;
    serde_json::to_writer(&mut *file, &test_name(start.model(), test))?;
    write!(file, ",\"steps\":[")?;
    for (index, step) in steps(start, &test.steps).enumerate() {
        write!(file, "{}\n    ", separator(index))?;
        serde_json::to_writer(&mut *file, &step)?;
    }
    write!(file, "\n  ]}}")
}

fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}
